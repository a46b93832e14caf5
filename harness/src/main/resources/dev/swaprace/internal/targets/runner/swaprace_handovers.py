"""Keep the project's lines on the stack of work that it gives to a thread, a task or the exit."""

from __future__ import annotations

import asyncio
import atexit
import functools
import itertools
import os
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from types import CodeType, CoroutineType, FunctionType
from typing import Any, NamedTuple, TypeVar

NOT_THE_PROJECTS = (os.path.dirname(threading.__file__) + "/", os.path.dirname(__file__) + "/", "<")
RELAY = (lambda work, /, *args, **named: work(*args, **named)).__code__
# Work that hands itself on would otherwise get a longer stack each time.
MOST_LINES = 8
Function = TypeVar("Function", bound="Callable[..., object]")


def is_library(file: str) -> bool:
    return file.startswith(NOT_THE_PROJECTS) or "-packages/" in file


class Line(NamedTuple):
    file: str
    number: int
    function: str


async def awaiting(work: Awaitable[object]) -> object:
    return await work


def unseen(function: Function) -> Function:
    """Have it pass for the standard library's, since a plug-in's frame ends a stack."""
    function.__code__ = function.__code__.replace(co_filename="<frozen swaprace>")
    return function


def projects_lines() -> Iterator[Line]:
    for frame, number in traceback.walk_stack(sys._getframe(1)):
        code = frame.f_code
        if number and not is_library(code.co_filename):
            yield Line(code.co_filename, number, code.co_name.partition(" (")[0])


@functools.lru_cache(maxsize=1024)
def posing(code: CodeType, line: Line) -> FunctionType:
    """Make a function whose frame seems to start at a line."""
    names: dict[str, Any] = {"co_name": line.function}
    if hasattr(code, "co_qualname"):
        names["co_qualname"] = line.function
    moved = code.replace(co_filename=line.file, co_firstlineno=line.number, **names)
    return FunctionType(moved, {})


@unseen
def relay(
    lines: list[Line], work: Callable[..., object], /, *args: object, **named: object
) -> object:
    for line in lines:
        # Frame.java knows this ending.
        marked = line._replace(function=line.function + " (on a thread)")
        work = functools.partial(posing(RELAY, marked), work)
    return work(*args, **named)


def handed_over(work: Callable[..., Any]) -> Callable[..., Any]:
    """Put the project's lines that give work away on the stack that does it, in any process."""
    lines = list(itertools.islice(projects_lines(), MOST_LINES))
    return functools.partial(relay, lines, work) if lines else work


def follow_tasks() -> None:
    create: Callable[..., asyncio.Task[object]] = asyncio.BaseEventLoop.create_task

    @unseen
    def creating(loop: asyncio.BaseEventLoop, coro: object, **named: object) -> object:
        # The stack of a task leads to whoever runs the loop, and not to whoever made the task.
        if not (
            isinstance(coro, CoroutineType)
            and is_library(coro.cr_code.co_filename)
            and (line := next(projects_lines(), None))
        ):
            return create(loop, coro, **named)
        outer = posing(awaiting.__code__, line._replace(number=line.number - 1))(coro)
        task = create(loop, outer, **named)
        # Python warns of a coroutine that is cancelled before anything has awaited it.
        task.add_done_callback(lambda _: coro.close())
        return task

    setattr(asyncio.BaseEventLoop, "create_task", creating)  # noqa: B010


def follow_processes() -> None:
    submit = ProcessPoolExecutor.submit

    @unseen
    def submitting(
        pool: ProcessPoolExecutor, work: Callable[..., object], /, *args: object, **named: object
    ) -> object:
        plain = type(pool) is ProcessPoolExecutor
        return submit(pool, handed_over(work) if plain else work, *args, **named)

    setattr(ProcessPoolExecutor, "submit", submitting)  # noqa: B010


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
