"""What the plug-ins for Python's test runners share.

They speak by looking for a path that does not exist, which Swaprace intercepts.
RunnerPlugins.java is the other end.
"""

from __future__ import annotations

import gc
import json
import os
import sys
from collections.abc import Callable
from typing import NoReturn

from swaprace_handovers import follow_exit, follow_threads

MARK = "/proc/self/swaprace-test:"
ONLY = os.environ.get("SWAPRACE_TEST_ONLY")
SERVE = os.environ.pop("SWAPRACE_TEST_SERVE", None)
NOTHING = {"runner": "", "leader": 0, "command": [], "outcome": "passed", "failure": ""}

# Taken now, before a test can replace them or a runner captures the standard streams.
access, basename, dumps = os.access, os.path.basename, json.dumps
pipes = (os.dup(0), os.dup(1)) if SERVE else (-1, -1)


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
        follow_exit()
        if not SERVE:
            gc.callbacks.append(self.collecting)

    def say(self, event: str, test: dict[str, str]) -> None:
        announce(event, runner=self.runner, leader=self.leader, **test)

    def collecting(self, phase: str, info: dict[str, int]) -> None:
        """Say which line the garbage collector interrupts, since its calls are not that line's."""
        if self.running:
            frame = sys._getframe(0).f_back
            line = f"{basename(frame.f_code.co_filename)}:{frame.f_lineno}" if frame else ""
            announce("collect", name=line if phase == "start" else "")


def serve(run: Callable[[str], object]) -> NoReturn:
    """Run each test that Swaprace asks for, in a fork of this process."""
    # A collection in the child would otherwise copy each page that it shares with this process.
    gc.collect()
    gc.freeze()
    for line in os.fdopen(pipes[0]):
        child = os.fork()
        if child == 0:
            try:
                announce("fork")
                run(json.loads(line))
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        announce("done")
        os.write(pipes[1], b"\n")
    # Before the runner writes its caches and reports.
    os._exit(0)
