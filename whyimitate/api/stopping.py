"""A timeout for the functions that compute rather than judge, and so have no verdict to fall back on."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

from symbolic.deadline import Deadline

P = ParamSpec("P")
T = TypeVar("T")


def stoppable(function: Callable[P, T]) -> Callable[P, T]:
    """Honour the function's keyword `timeout`, which its own body ignores."""

    @functools.wraps(function)
    def stopped_on_time(*args: P.args, **options: P.kwargs) -> T:
        if (timeout := options.pop("timeout", None)) is None:
            return function(*args, **options)
        return finish_within(timeout, functools.partial(stopped_on_time, *args, **options))

    return stopped_on_time


def finish_within(timeout: object, job: Callable[[], T]) -> T:
    """Do the job in a worker, or raise `TimeoutError`. With no timeout it is done here."""
    if timeout is None:
        return job()
    from whyimitate.isolation import TimedOut, read_timeout, run_isolated

    seconds = read_timeout(timeout)
    try:
        return cast(T, run_isolated(_in_folder, Path.cwd(), job, seconds=seconds))
    except TimedOut:
        raise TimeoutError(f"the work was not finished within the timeout of {seconds:g} s") from None


def _in_folder(folder: Path, job: Callable[[], T], _deadline: Deadline) -> T:
    """The caller may have changed folder since the worker started."""
    with contextlib.chdir(folder):
        return job()
