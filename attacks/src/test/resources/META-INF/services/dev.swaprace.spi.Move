dev.swaprace.MovesTest$Empty
dev.swaprace.ExtendingTest$Redirect
