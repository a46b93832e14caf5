"""Change a tree in seeded ways, and tell all that was seen.

Usage: changes.py make|change SEED TREE. Every link that it makes stays inside the tree.
"""

import ctypes
import errno
import fcntl
import os
import random
import shutil
import socket
import stat
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

NAMES = ["a", "b", "c"]
LONG_AGO = 1_000_000_000
LIBC = ctypes.CDLL(None, use_errno=True)
GET_FLAGS, SET_FLAGS, NO_DUMP = 0x80086601, 0x40086602, 0x40
OPENAT2, BENEATH, EXCHANGE, DELETED = 437, 8, 2, 0x200


def make(draw, directory, top):
    os.mkdir(directory)
    depth = os.path.relpath(directory, top).count("/") + (directory != top)
    for name in NAMES:
        path = f"{directory}/{name}"
        kind = draw.choice(["dfd", "ddfl-", "dffl-", "ff"][depth])
        if kind == "d":
            make(draw, path, top)
        elif kind == "f":
            write(path, "x", f"first {draw.random()}")
            os.chmod(path, draw.choice([0o600, 0o644, 0o444, 0o755]))
        elif kind == "l":
            os.symlink(f"{top}/{draw.choice(NAMES)}", path)


def write(path, mode, text):
    with open(path, mode) as out:
        out.write(text)


def held(path, use, flags=os.O_RDONLY):
    descriptor = os.open(path, flags | os.O_NONBLOCK)
    try:
        return use(descriptor)
    finally:
        os.close(descriptor)


def native(function, *arguments):
    encoded = [os.fsencode(each) if isinstance(each, str) else each for each in arguments]
    result = getattr(LIBC, function)(*encoded)
    if result < 0:
        raise OSError(ctypes.get_errno(), function)
    return result


def beneath(directory, name):
    how = struct.pack("QQQ", os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NONBLOCK, 0o644, BENEATH)
    opened = held(directory, lambda at: native("syscall", OPENAT2, at, name, how, len(how)))
    os.write(opened, b"beneath")
    os.close(opened)


def unnamed(directory, path):
    opened = os.open(directory, os.O_TMPFILE | os.O_WRONLY, 0o644)
    try:
        os.write(opened, b"unnamed")
        native("linkat", -100, f"/proc/self/fd/{opened}", -100, path, 0x400)
    finally:
        os.close(opened)


def unchecked(change):
    """Not every file system has these attributes, so only their effect on the original counts."""
    try:
        change()
    except OSError:
        pass


def set_flag(descriptor):
    flags = struct.unpack("l", fcntl.ioctl(descriptor, GET_FLAGS, bytes(8)))[0]
    fcntl.ioctl(descriptor, SET_FLAGS, struct.pack("l", flags | NO_DUMP))


def bind(path):
    with socket.socket(socket.AF_UNIX) as server, socket.socket(socket.AF_UNIX) as client:
        server.bind(path)
        try:
            server.listen()
            client.connect(path)
        finally:
            os.unlink(path)


def through_fifo(path):
    os.mkfifo(path)
    with ThreadPoolExecutor() as pool:
        pool.submit(write, path, "w", "sent")
        with open(path) as source:
            text = source.read()
    os.unlink(path)
    return text


def watched(directory):
    events = native("inotify_init1", os.O_NONBLOCK)
    try:
        native("inotify_add_watch", events, directory, DELETED)
        os.mkdir(f"{directory}/brief")
        os.rmdir(f"{directory}/brief")
        return b"brief" in os.read(events, 4096)
    finally:
        os.close(events)


def child(script, *arguments, **options):
    done = subprocess.run(["sh", "-c", script, *arguments], capture_output=True, **options)
    return done.returncode, done.stdout.decode()


def run_new_script(path):
    write(path, "x", "#!/bin/sh\necho ran\n")
    os.chmod(path, 0o755)
    return subprocess.run([path], capture_output=True).stdout


def steps(p, q, name, top):
    times = (LONG_AGO, LONG_AGO)
    return {
        "write": lambda: write(p, "w", "written"),
        "append": lambda: write(p, "a", "appended"),
        "create": lambda: write(p, "x", "created"),
        "truncate": lambda: os.truncate(p, 2),
        "ftruncate": lambda: held(p, lambda it: os.ftruncate(it, 1), os.O_WRONLY),
        "read-only truncate": lambda: held(p, lambda _: None, os.O_TRUNC),
        "unlink": lambda: os.unlink(p),
        "mkdir": lambda: os.mkdir(p),
        "makedirs": lambda: os.makedirs(p, exist_ok=True),
        "rmdir": lambda: os.rmdir(p),
        "rmtree": lambda: shutil.rmtree(p),
        "rename": lambda: os.rename(p, q),
        "link": lambda: os.link(p, q),
        "symlink": lambda: os.symlink(f"{top}/{name}", p),
        "relative symlink": lambda: os.symlink(name, p),
        "chmod": lambda: os.chmod(p, 0o750),
        "chown": lambda: os.chown(p, os.getuid(), os.getgid()),
        "lchown": lambda: os.lchown(p, os.getuid(), -1),
        "utime": lambda: os.utime(p, times),
        "xattr": lambda: unchecked(lambda: os.setxattr(p, "user.a", b"1")),
        "fchmod": lambda: held(p, lambda it: os.fchmod(it, 0o700)),
        "fchown": lambda: held(p, lambda it: os.fchown(it, os.getuid(), -1)),
        "futimens": lambda: held(p, lambda it: os.utime(it, times)),
        "fsetxattr": lambda: unchecked(lambda: held(p, lambda it: os.setxattr(it, "user.b", b"1"))),
        "chattr": lambda: unchecked(lambda: held(p, set_flag)),
        "chmod through proc": lambda: held(p, lambda it: os.chmod(f"/proc/self/fd/{it}", 0o711)),
        "write through proc": lambda: held(p, lambda it: write(f"/proc/self/fd/{it}", "a", "!")),
        "unlinkat": lambda: held(p, lambda it: os.unlink(name, dir_fd=it)),
        "mkdirat": lambda: held(p, lambda it: os.mkdir(name, dir_fd=it)),
        "native exchange": lambda: native("renameat2", -100, p, -100, q, EXCHANGE),
        "native remove": lambda: native("remove", p),
        "native openat2": lambda: beneath(p, name),
        "native empty path": lambda: held(
            p, lambda it: native("fchownat", it, "", os.getuid(), -1, 0x1000), os.O_PATH
        ),
        "native tmpfile": lambda: unnamed(top, p),
        "socket": lambda: bind(f"{top}/socket"),
        "fifo": lambda: through_fifo(p),
        "watch": lambda: watched(p),
        "script": lambda: run_new_script(p),
        "child rm": lambda: child('rm -r "$0"', p),
        "child mv": lambda: child('mv -T "$0" "$1"', p, q),
        "child chmod": lambda: child('chmod -R g+w "$0"', p),
        "child inside": lambda: child('echo in >"$0"; ls; ls ..; pwd -P', name, cwd=p),
        "child mkdir": lambda: child('mkdir -p "$0/x/y" && cd "$0/x" && rmdir y && pwd -P', p),
        "look": lambda: describe(p),
        "resolve": lambda: os.path.exists(p) and os.path.realpath(p),
    }


def describe(path):
    about = os.lstat(path)
    if stat.S_ISLNK(about.st_mode):
        return os.readlink(path)
    facts = [oct(about.st_mode), about.st_mtime == LONG_AGO]
    if stat.S_ISDIR(about.st_mode):
        return facts, {name: describe(f"{path}/{name}") for name in sorted(os.listdir(path))}
    with open(path) as source:
        return facts, source.read()


def change(seed, top):
    """Take each step three times, in an order and on paths that the seed decides."""
    draw = random.Random(seed)
    kinds = [*steps("", "", "", top)] * 3
    draw.shuffle(kinds)
    start = os.getcwd()
    os.chdir(top)
    seen = []
    for kind in kinds:
        p, q = (
            draw.choice(["", f"{top}/"])
            + "/".join(draw.choices(NAMES, k=draw.choice([1, 2, 2, 3])))
            for _ in range(2)
        )
        try:
            result = steps(p, q, draw.choice(NAMES), top)[kind]()
        except OSError as error:
            result = errno.errorcode.get(error.errno)
        seen.append(f"{kind} {p} {q}: {result}")
    os.chdir(start)
    return "\n".join([*seen, str(describe(top))]).replace(top, "<tree>")


if __name__ == "__main__":
    job, seed, tree = sys.argv[1:]
    if job == "make":
        make(random.Random(seed), tree, tree)
    else:
        print(change(seed, tree))
