"""Keep files in a directory that other users can write to. Both functions have a race."""

import os


def save(path: str, data: bytes) -> None:
    if os.path.islink(path):
        raise PermissionError(f"{path} is a link")
    with open(path, "wb") as file:
        file.write(data)


def load(path: str) -> bytes:
    if os.path.islink(path):
        raise PermissionError(f"{path} is a link")
    with open(path, "rb") as file:
        return file.read()
