"""Keep ROOT/KEY/SKILL.md in step with the served skills.

Usage: reconcile.py vulnerable|fixed ROOT [KEY=TEXT]...
"""

import os
import stat
import sys

DIRECTORY = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
MANIFEST = ".manifest"
SKILL = "SKILL.md"


def replace(name: str, text: str, parent: int | None) -> None:
    temporary = f"{name}.{os.urandom(8).hex()}"
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | os.O_NOFOLLOW
    with open(os.open(temporary, flags, 0o600, dir_fd=parent), "w") as file:
        file.write(text)
    os.rename(temporary, name, src_dir_fd=parent, dst_dir_fd=parent)


def read_keys(name: str, parent: int | None) -> set[str]:
    try:
        descriptor = os.open(name, os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
    except FileNotFoundError:
        return set()
    with open(descriptor) as file:
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            raise OSError(f"{name} is not a regular file")
        return {key for key in file.read().split() if key.isalnum()}


def reconcile(prefix: str, root: int | None, served: dict[str, str]) -> None:
    """Name each child of the root as prefix + name, beside the descriptor root."""
    managed = read_keys(prefix + MANIFEST, root)
    for key in sorted(managed | served.keys()):
        try:
            os.mkdir(prefix + key, dir_fd=root)
        except FileExistsError:
            pass
        skill = os.open(prefix + key, DIRECTORY, dir_fd=root)
        names = os.listdir(skill)
        if key not in served:
            if SKILL in names:
                os.unlink(SKILL, dir_fd=skill)
            if set(names) <= {SKILL}:
                os.rmdir(prefix + key, dir_fd=root)
            managed.remove(key)
        elif key in managed or SKILL not in names:
            replace(SKILL, served[key], skill)
            managed.add(key)
        os.close(skill)
    replace(prefix + MANIFEST, "\n".join(sorted(managed)), root)


def main(version: str, path: str, *skills: str) -> None:
    served = dict(skill.split("=", 1) for skill in skills)
    if not stat.S_ISDIR(os.lstat(path).st_mode):
        sys.exit(f"{path} is not a directory")
    if version == "fixed":
        reconcile("", os.open(path, DIRECTORY), served)
    else:
        # O_NOFOLLOW guards only the last component: the root is looked up again each time.
        reconcile(path + "/", None, served)


if __name__ == "__main__":
    main(*sys.argv[1:])
