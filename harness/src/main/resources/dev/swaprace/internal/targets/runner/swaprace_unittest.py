"""The plug-in for unittest: say when each test starts and ends, and run single tests again."""

from __future__ import annotations

import functools
import os
import re
import sys
import unittest
from collections.abc import Iterator

from swaprace_tests import ONLY, SERVE, Speaker, now, serve

run_suite, run_case = unittest.TestSuite.run, unittest.TestCase.run
suites: list[unittest.TestSuite] = []

# When the latest test ended, and the seconds from then to the first test of each class.
idle_since = [now()]
set_up: dict[type, float] = {}


@functools.lru_cache(maxsize=None)  # noqa: UP033
def speaker() -> Speaker:
    """Start to speak only once tests run, since many programs merely import unittest."""
    return Speaker("unittest", os.getpid())


def cases(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from cases(test)
        elif isinstance(test, unittest.TestCase):
            yield test


def file_of(test: unittest.TestCase) -> str:
    """A doctest's class is the standard library's, so it has no file of its own."""
    module = type(test).__module__
    file = None if module == "doctest" else getattr(sys.modules.get(module), "__file__", None)
    return os.path.abspath(file) if file else ""


def alone(suite: unittest.TestSuite, wanted: str) -> unittest.TestSuite:
    return unittest.TestSuite(test for test in cases(suite) if test.id() == wanted)


def running_suite(
    suite: unittest.TestSuite, result: unittest.TestResult, debug: bool = False
) -> object:
    # pytest runs the tests of unittest too, and speaks of them itself.
    if suites or "swaprace_pytest" in sys.modules:
        return run_suite(suite, result, debug)
    suites.append(suite)
    idle_since[0] = now()
    try:
        speaker().say("start", {})
        if SERVE is not None and any(file_of(test) == SERVE for test in cases(suite)):
            serve(lambda wanted: run_suite(alone(suite, wanted), result))
        others_only = ONLY is not None or SERVE is not None
        return run_suite(alone(suite, ONLY or "") if others_only else suite, result, debug)
    finally:
        suites.pop()


def failure(trace: str) -> str:
    """Give the error, and on the next line the places that it came through."""
    places = re.findall(r'File "(?:[^"]*/)?([^"/]*)", line (\d+)', trace)
    errors = re.findall(r"(?m)^(?!Traceback|During|The above)\S.*", trace) or ["it did not pass"]
    return f"{errors[0][:300]}\n" + " ".join(f"{file}:{line}" for file, line in places)


def running_case(test: unittest.TestCase, result: unittest.TestResult | None = None) -> object:
    if not suites or speaker().running or not isinstance(result, unittest.TestResult):
        return run_case(test, result)
    said = {"id": test.id(), "name": test.id(), "file": file_of(test)}
    lists = (result.errors, result.failures, result.expectedFailures, result.skipped)
    before = [len(each) for each in lists]
    shared = set_up.setdefault(type(test), now() - idle_since[0])
    speaker().running.append(said)
    speaker().say("start", said)
    try:
        return run_case(test, result)
    finally:
        speaker().running.pop()
        errors, failures, expected, skipped = (
            each[before[index] :] for index, each in enumerate(lists)
        )
        if errors or failures:
            said.update(outcome="failed", failure=failure((errors + failures)[0][1]))
        elif expected or any(which is test for which, _ in skipped):
            said.update(outcome="skipped", failure="it was skipped")
        speaker().say("end", said, shared)
        idle_since[0] = now()


setattr(unittest.TestSuite, "run", running_suite)  # noqa: B010
setattr(unittest.TestCase, "run", running_case)  # noqa: B010
