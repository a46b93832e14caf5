"""Tell Swaprace when each test starts and ends, and run single tests again on request.

It speaks by looking for a path that does not exist, which Swaprace intercepts.
RunnerPlugins.java is the other end.
"""

from __future__ import annotations

import atexit
import functools
import gc
import json
import os
import re
import sys
import threading
import traceback
from collections import Counter
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from types import FunctionType
from typing import Any, NamedTuple

import pytest

MARK = "/proc/self/swaprace-test:"
COMMAND = "SWAPRACE_TEST_COMMAND"
ONLY = os.environ.pop("SWAPRACE_TEST_ONLY", None)
SERVE = os.environ.pop("SWAPRACE_TEST_SERVE", None)
STANDARD = (os.path.dirname(threading.__file__) + "/", "<")
RELAY = (lambda work, /, *args, **named: work(*args, **named)).__code__

# Taken now, before a test can replace them or pytest captures the standard streams.
access, basename, dumps = os.access, os.path.basename, json.dumps
pipes = (os.dup(0), os.dup(1)) if SERVE else (-1, -1)

# A worker of pytest-xdist inherits the command of the process that started it.
if "PYTEST_XDIST_WORKER" not in os.environ:
    with open("/proc/self/cmdline", "rb") as own:
        words = [os.fsdecode(word) for word in own.read().split(b"\0")[1:-1]]
    os.environ[COMMAND] = dumps([sys.executable, *words])

unsaid = [
    {
        "runner": "pytest",
        "command": json.loads(os.environ[COMMAND]),
        "classPath": [],
        "properties": {},
        "parameters": {},
        "directory": os.getcwd(),
        "environment": dict(os.environ),
    }
]
running: list[dict[str, str]] = []


class Place(NamedTuple):
    """Say what a test was called when it was collected, before a plug-in renamed it.

    The id of a parameter may hold a random value, a time or an address, and the order of
    parameters from a set may change. So a test is known by its name, or else by its number.
    """

    name: str
    number: int

    @classmethod
    def parse(cls, text: str) -> Place:
        numbered = re.fullmatch(r"(?s)(.*])#(\d+)", text)
        return cls(numbered[1], int(numbered[2])) if numbered else cls(text, 0)

    def __str__(self) -> str:
        return f"{self.name}#{self.number}" if self.number else self.name

    def function(self) -> str:
        file, _, inside = self.name.partition("::")
        return f"{file}::{inside.partition('[')[0]}"


PLACE = pytest.StashKey[Place]()
invocations: Counter[str] = Counter()


def place_of(item: pytest.Item) -> Place:
    return item.stash.get(PLACE, Place(item.nodeid, 0))


def select(items: list[pytest.Item], wanted: str) -> list[pytest.Item]:
    """Find the test with an id of an earlier run, and have it go by that id."""
    place = Place.parse(wanted)
    found = [item for item in items if place_of(item).name == place.name] or [
        item
        for item in items
        if place_of(item).number == place.number and place_of(item).function() == place.function()
    ]
    for item in found:
        item.stash[PLACE] = place
    return found


def say(event: str, test: dict[str, str]) -> None:
    access(MARK + dumps({"event": event, "process": unsaid, **test}), os.F_OK)
    unsaid.clear()


def handed_over(work: Callable[..., Any]) -> Callable[..., Any]:
    """Put the project's line that gives work to a thread on that thread's stack."""
    for frame, line in traceback.walk_stack(sys._getframe(1)):
        file, name = frame.f_code.co_filename, frame.f_code.co_name
        if line and not is_library(file):
            # ProjectCode.java knows this ending.
            name = name.partition(" (")[0] + " (on a thread)"
            names: dict[str, Any] = {"co_name": name}
            if hasattr(RELAY, "co_qualname"):
                names["co_qualname"] = name
            code = RELAY.replace(co_filename=file, co_firstlineno=line, **names)
            return functools.partial(FunctionType(code, {}), work)
    return work


def follow_threads() -> None:
    submit, start = ThreadPoolExecutor.submit, threading.Thread.start

    def submitting(
        pool: ThreadPoolExecutor, work: Callable[..., object], /, *args: object, **named: object
    ) -> object:
        # A subclass may pickle its work.
        plain = type(pool) is ThreadPoolExecutor
        return submit(pool, handed_over(work) if plain else work, *args, **named)

    def starting(thread: threading.Thread) -> None:
        # A library's loop goes on to serve others than the one who started it.
        fields = vars(thread)
        work = "function" if isinstance(thread, threading.Timer) else "_target"
        if fields.get(work) and not is_library(sys._getframe(1).f_code.co_filename):
            fields[work] = handed_over(fields[work])
        start(thread)

    setattr(ThreadPoolExecutor, "submit", submitting)  # noqa: B010
    setattr(threading.Thread, "start", starting)  # noqa: B010


def follow_exit() -> None:
    register, unregister = atexit.register, atexit.unregister
    relays: list[tuple[object, Callable[..., object]]] = []

    def registering(work: Callable[..., object], /, *args: object, **named: object) -> object:
        own = not is_library(sys._getframe(1).f_code.co_filename)
        relays.append((work, handed_over(work) if own else work))
        register(relays[-1][1], *args, **named)
        return work

    def unregistering(work: Callable[..., object], /) -> None:
        unregister(work)
        for pair in [pair for pair in relays if pair[0] == work]:
            unregister(pair[1])
            relays.remove(pair)

    setattr(atexit, "register", registering)  # noqa: B010
    setattr(atexit, "unregister", unregistering)  # noqa: B010


def collecting(phase: str, info: dict[str, int]) -> None:
    """Say which line the garbage collector interrupts, since its calls are not that line's."""
    if running:
        frame = sys._getframe(0).f_back
        line = f"{basename(frame.f_code.co_filename)}:{frame.f_lineno}" if frame else ""
        say("collect", {**running[0], "name": line if phase == "start" else ""})


def is_library(file: str) -> bool:
    return file == __file__ or file.startswith(STANDARD) or "-packages/" in file


follow_threads()
follow_exit()
if not SERVE:
    gc.callbacks.append(collecting)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, Any, None]:
    if not running:
        # The tests' directories must lie in TMPDIR, which is the sandbox's.
        config.option.basetemp = None
    if SERVE and not running:
        config.args = [SERVE]
        # Other styles of traceback parse each frame's source, which takes longer than most tests.
        vars(config.option).update(pyargs=False, tbstyle="native")
    if (SERVE or ONLY) and not running:
        vars(config.option).update(numprocesses=0, dist="no", tx=[], lf=False)
    yield


def pytest_itemcollected(item: pytest.Item) -> None:
    if running:
        return
    place = Place(item.nodeid, 0)
    if item.nodeid.endswith("]"):
        invocations[place.function()] += 1
        place = Place(item.nodeid, invocations[place.function()])
    item.stash[PLACE] = place


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    if ONLY and not running:
        items[:] = select(items, ONLY)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, Any, None]:
    file = os.path.abspath(item.path)
    place = place_of(item)
    running.append(
        {"id": str(place), "name": place.name, "file": file, "outcome": "passed", "failure": ""}
    )
    # A test may run pytest itself.
    if len(running) == 1:
        say("start", running[0])
    yield
    test = running.pop()
    if not running:
        say("end", test)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if running and running[-1]["outcome"] != "failed" and not report.passed:
        failure = "it did not pass"
        if call.excinfo:
            frames = traceback.extract_tb(call.excinfo.tb)
            lines = " ".join(f"{os.path.basename(at.filename)}:{at.lineno}" for at in frames)
            failure = f"{call.excinfo.exconly().splitlines()[0][:300]}\n{lines}"
        running[-1]["failure"] = failure
        if report.failed:
            running[-1]["outcome"] = "failed"


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    # Only here does the report of a subtest show what it is, by its context.
    skipped = report.skipped and not hasattr(report, "context")
    if skipped and running and running[-1]["outcome"] == "passed":
        running[-1]["outcome"] = "skipped"


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool | None:
    if not SERVE or running:
        return None
    for line in os.fdopen(pipes[0]):
        child = os.fork()
        if child == 0:
            try:
                item = select(session.items, json.loads(line))[0]
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        os.write(pipes[1], b"\0")
    # Before pytest writes its caches and reports.
    os._exit(0)
