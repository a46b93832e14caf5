"""The plug-in for pytest: say when each test starts and ends, and run single tests again."""

from __future__ import annotations

import os
import re
import traceback
from collections import Counter
from collections.abc import Generator
from typing import Any, NamedTuple

import pytest
from swaprace_tests import ALL_FILES, ONLY, SERVE, Speaker, fork_for_each_file, now, serve

LEADER = "SWAPRACE_TEST_LEADER_OF_PYTEST"

# A rerun starts the process that started a worker of pytest-xdist.
if "PYTEST_XDIST_WORKER" not in os.environ:
    os.environ[LEADER] = str(os.getpid())

speaker = Speaker("pytest", int(os.environ.get(LEADER, os.getpid())))
running = speaker.running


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

# The seconds that each fixture took which outlives its test.
shared: dict[str, float] = {}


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


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, Any, None]:
    if SERVE and not running:
        # Nobody reads a rerun's coverage, and pytest-cov starts to measure it in this hook.
        early_config.known_args_namespace.no_cov = True
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, Any, None]:
    if not running:
        # The tests' directories must lie in TMPDIR, which is the sandbox's.
        config.option.basetemp = None
    if SERVE and not running:
        # Other styles of traceback parse each frame's source, which takes longer than most tests.
        config.option.tbstyle = "native"
    if SERVE and not ALL_FILES and not running:
        config.args = [SERVE]
        config.option.pyargs = False
    if (SERVE or ONLY) and not running:
        vars(config.option).update(numprocesses=0, dist="no", tx=[], lf=False)
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    if SERVE and not ALL_FILES and not running:
        session.config.args = [fork_for_each_file()]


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


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(request: pytest.FixtureRequest) -> Generator[None, Any, None]:
    start = now()
    yield
    if request.scope != "function":
        shared[request.fixturename or ""] = now() - start


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, Any, None]:
    file = os.path.abspath(item.path)
    place = place_of(item)
    running.append(
        {"id": str(place), "name": place.name, "file": file, "outcome": "passed", "failure": ""}
    )
    # A test may run pytest itself.
    if len(running) == 1:
        speaker.say("start", running[0])
    before = {name: shared[name] for name in getattr(item, "fixturenames", ()) if name in shared}
    yield
    test = running.pop()
    if not running:
        # One that was set up again for this test is part of the test's own time.
        speaker.say("end", test, sum(took for name, took in before.items() if shared[name] == took))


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
def pytest_runtestloop(session: pytest.Session) -> None:
    def run(wanted: str) -> None:
        item = select(session.items, wanted)[0]
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)

    if SERVE and not running:
        serve(run)
