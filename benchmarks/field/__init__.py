"""Run swaprace test on the unedited tests of public projects, and tabulate what it races."""
