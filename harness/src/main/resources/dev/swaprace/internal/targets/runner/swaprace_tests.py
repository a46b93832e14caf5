"""What the plug-ins for Python's test runners share.

They speak by looking for a path that does not exist, which Swaprace intercepts.
RunnerPlugins.java is the other end.
"""

from __future__ import annotations

import contextlib
import faulthandler
import functools
import gc
import itertools
import json
import os
import shutil
import signal
import sys
import time
from collections.abc import Callable
from typing import NoReturn

from swaprace_handovers import follow_exit, follow_processes, follow_tasks, follow_threads

MARK = "/proc/self/swaprace-test:"
ONLY = os.environ.get("SWAPRACE_TEST_ONLY")
SERVE = os.environ.pop("SWAPRACE_TEST_SERVE", None)
NO_FORK = os.environ.pop("SWAPRACE_TEST_TO_EXIT", None)
ALL_FILES = os.environ.pop("SWAPRACE_TEST_ALL_FILES", None)
NOTHING = {"runner": "", "leader": 0, "command": [], "outcome": "passed", "failure": ""}

# Taken now, before a test can replace them or a runner captures the standard streams.
access, basename, dumps = os.access, os.path.basename, json.dumps
now = functools.partial(time.clock_gettime, time.CLOCK_MONOTONIC)
pipes = (os.dup(0), os.dup(1)) if SERVE else (-1, -1)

# A fork for one file hands its last request to its parent, and the next fork finds that waiting.
to_parent: list[int] = []
waiting: list[str] = []


def announce(event: str, **said: object) -> None:
    words = {**NOTHING, "id": "", "name": "", "file": "", "event": event, **said}
    access(MARK + dumps(words), os.F_OK)


class Speaker:
    """Speak of the tests of one runner, which a rerun starts as the leading process was."""

    def __init__(self, runner: str, leader: int) -> None:
        self.runner = runner
        self.leader = leader
        # A test may run tests itself.
        self.running: list[dict[str, str]] = []
        os.environ.pop("SWAPRACE_TEST_ONLY", None)
        follow_threads()
        follow_tasks()
        follow_processes()
        follow_exit()
        if not SERVE:
            gc.callbacks.append(self.collecting)

    def say(self, event: str, test: dict[str, str], shared: float = 0) -> None:
        """Take the seconds of the set-up that the test shares with those before it."""
        millis = round(1000 * shared)
        announce(event, runner=self.runner, leader=self.leader, sharedMillis=millis, **test)

    def collecting(self, phase: str, info: dict[str, int]) -> None:
        """Say which line the garbage collector interrupts, since its calls are not that line's."""
        if self.running:
            frame = sys._getframe(0).f_back
            line = f"{basename(frame.f_code.co_filename)}:{frame.f_lineno}" if frame else ""
            announce("collect", name=line if phase == "start" else "")


def before_forks() -> None:
    # A fork lacks the watchdog's thread, and pytest would wait for that when a test fails.
    faulthandler.cancel_dump_traceback_later()
    if len(os.listdir("/proc/self/task")) > 1:
        announce("threads")


def fork_for_each_file() -> str:
    """Return in a new fork for each file that Swaprace asks for, with that file's name.

    So the runner starts only once, and yet no file of tests sees what another has loaded.
    """
    file = SERVE or ""
    if NO_FORK:
        return file
    before_forks()
    announce("started")
    while True:
        reading, writing = os.pipe()
        child = os.fork()
        if child == 0:
            os.close(reading)
            os.setpgid(0, 0)
            to_parent.append(writing)
            # To load the file is part of the first run, and may need a thread that this fork lacks.
            announce("fork")
            return file
        os.close(writing)
        os.waitpid(child, 0)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
        os.set_blocking(reading, False)
        with open(reading, "rb") as pipe:
            request = pipe.read()
        if not request:
            os._exit(0)
        file, test = json.loads(request)
        waiting[:] = [json.dumps(test)]


def keep_temp_files() -> Callable[[], object]:
    """Copy what the tests have put in the temp directory as they were loaded.

    That directory is emptied after each run. The function that this gives fills it again.
    """
    temp = os.environ["TMPDIR"]
    kept = os.path.join(os.environ["SWAPRACE_TEST_SCRATCH"], f"temp-{os.getpid()}")
    names = os.listdir(temp)

    def copy(source: str, to: str) -> None:
        for name in names:
            old, new = os.path.join(source, name), os.path.join(to, name)
            # Each run gets a new runner if its test misses what cannot be copied, such as a socket.
            with contextlib.suppress(OSError):
                if os.path.isdir(old) and not os.path.islink(old):
                    shutil.copytree(old, new, symlinks=True)
                elif not os.path.lexists(new):
                    shutil.copy2(old, new, follow_symlinks=False)

    os.makedirs(kept, exist_ok=True)
    copy(temp, kept)
    return lambda: copy(kept, temp)


def serve(run: Callable[[str], object]) -> NoReturn:
    """Run each test that Swaprace asks for, in a fork of this process.

    A request is a line of JSON: a test's id, or a list of another file and an id in that file.
    """
    if NO_FORK:
        run(json.loads(os.fdopen(pipes[0]).readline()))
        announce("spent")
        os._exit(0)
    fill_temp_directory = keep_temp_files()
    before_forks()
    # A collection in the child would otherwise copy each page that it shares with this process.
    gc.collect()
    gc.freeze()
    for line in itertools.chain(waiting, os.fdopen(pipes[0])):
        if line.startswith("["):
            os.write(to_parent[0], line.encode())
            break
        child = os.fork()
        if child == 0:
            try:
                announce("fork")
                fill_temp_directory()
                run(json.loads(line))
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        announce("done")
        os.write(pipes[1], b"\n")
    # Before the runner writes its caches and reports.
    os._exit(0)
