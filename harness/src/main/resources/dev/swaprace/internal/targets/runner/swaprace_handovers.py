"""Keep the project's line on the stack of work that it gives to a thread, or to the exit."""

from __future__ import annotations

import atexit
import functools
import os
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from types import FunctionType
from typing import Any

NOT_THE_PROJECTS = (os.path.dirname(threading.__file__) + "/", os.path.dirname(__file__) + "/", "<")
RELAY = (lambda work, /, *args, **named: work(*args, **named)).__code__


def is_library(file: str) -> bool:
    return file.startswith(NOT_THE_PROJECTS) or "-packages/" in file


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
