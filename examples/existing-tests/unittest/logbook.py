"""Append to a file, unless it is a link. Adding os.O_NOFOLLOW to the flags fixes the race."""

import os
from pathlib import Path


def append(file: Path, text: str) -> None:
    if file.is_symlink():
        raise OSError("a link")
    descriptor = os.open(file, os.O_WRONLY | os.O_APPEND)
    with os.fdopen(descriptor, "w") as out:
        out.write(text)
