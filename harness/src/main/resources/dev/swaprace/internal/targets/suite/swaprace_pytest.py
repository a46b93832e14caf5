"""Tell Swaprace when each test starts and ends, and run single tests again on request.

It speaks by looking for a path that does not exist, which Swaprace intercepts.
RunnerPlugins.java is the other end.
"""

from __future__ import annotations

import functools
import json
import os
import sys
import threading
import traceback
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from types import FunctionType
from typing import Any

import pytest

MARK = "/proc/self/swaprace-test:"
COMMAND = "SWAPRACE_TEST_COMMAND"
ONLY = os.environ.pop("SWAPRACE_TEST_ONLY", None)
SERVE = os.environ.pop("SWAPRACE_TEST_SERVE", None)
STANDARD = (os.path.dirname(threading.__file__) + "/", "<")
RELAY = (lambda work, /, *args, **named: work(*args, **named)).__code__

# Taken now, before a test can replace them or pytest captures the standard streams.
access, dumps = os.access, json.dumps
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
        "directory": os.getcwd(),
        "environment": dict(os.environ),
    }
]
running: list[dict[str, str]] = []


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
        if fields.get("_target") and not is_library(sys._getframe(1).f_code.co_filename):
            fields["_target"] = handed_over(fields["_target"])
        start(thread)

    setattr(ThreadPoolExecutor, "submit", submitting)  # noqa: B010
    setattr(threading.Thread, "start", starting)  # noqa: B010


def is_library(file: str) -> bool:
    return file == __file__ or file.startswith(STANDARD) or "-packages/" in file


follow_threads()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, Any, None]:
    if not running:
        # The tests' directories must lie in TMPDIR, which is the sandbox's.
        config.option.basetemp = None
    if SERVE and not running:
        config.args = [SERVE]
        vars(config.option).update(numprocesses=0, dist="no", tx=[], pyargs=False, lf=False)
        # Its other styles parse the source of each frame, which takes longer than most tests.
        config.option.tbstyle = "native"
    yield


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    if ONLY:
        items[:] = [item for item in items if item.nodeid == ONLY]


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, Any, None]:
    file = os.path.abspath(item.path)
    running.append({"id": item.nodeid, "file": file, "outcome": "passed", "failure": ""})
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
        running[-1].update(outcome="skipped" if report.skipped else "failed", failure=failure)


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool | None:
    if not SERVE or running:
        return None
    items = {item.nodeid: item for item in session.items}
    for line in os.fdopen(pipes[0]):
        child = os.fork()
        if child == 0:
            try:
                item = items[json.loads(line)]
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        os.write(pipes[1], b"\0")
    # Before pytest writes its caches and reports.
    os._exit(0)
