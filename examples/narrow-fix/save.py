"""Save a state and append to a log. The race on the state has a fix; that on the log has none.

Usage: save.py vulnerable|fixed ROOT
"""

import os
import sys
from pathlib import Path


def save_state(file: Path, flags: int) -> None:
    if file.is_symlink():
        raise OSError("a link")
    with open(os.open(file, os.O_WRONLY | os.O_CREAT | flags, 0o600), "w") as state:
        state.write("new")


def append_log(file: Path) -> None:
    if file.is_symlink():
        raise OSError("a link")
    with file.open("a") as log:
        log.write("saved\n")


version, root = sys.argv[1:]
save_state(Path(root, "state"), os.O_NOFOLLOW if version == "fixed" else 0)
append_log(Path(root, "log"))
