dev.swaprace.MovesTest$Empty
