"""A timeout for the functions that compute rather than judge, and so have no verdict to fall back on."""

from __future__ import annotations

import contextlib
import functools
import io
import os
import pickle
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from symbolic.deadline import Deadline
from whyimitate.files.text import read_bytes
from whyimitate.isolation import TimedOut, out_of_time, read_timeout, run_isolated, time_limit
from whyimitate.results.result import R, spares_inputs

P = ParamSpec("P")
T = TypeVar("T")

_OWN_DESCRIPTORS = ("/dev/stdin", "/dev/fd/", "/proc/self/")


def stoppable(function: Callable[P, R]) -> Callable[P, R]:
    """Honour the function's keyword `timeout`, which its own body ignores. It `spares_inputs` too."""

    @spares_inputs
    @functools.wraps(function)
    def stopped_on_time(*args: P.args, **options: P.kwargs) -> R:
        if (timeout := options.pop("timeout", None)) is None:
            return function(*args, **options)
        return finish_within(timeout, functools.partial(stopped_on_time, *args, **options))

    return stopped_on_time


def finish_within(timeout: object, job: functools.partial[T]) -> T:
    """Do the job in a worker, or raise `TimeoutError`. With no timeout it is done here."""
    if timeout is None:
        return job()
    seconds = read_timeout(timeout)
    deadline = Deadline.after(seconds)
    with contextlib.ExitStack() as copies:
        with time_limit(seconds):
            args = [_with_streams_copied(value, copies) for value in job.args]
            options = {key: _with_streams_copied(value, copies) for key, value in job.keywords.items()}
            pickled = _pickled(functools.partial(job.func, *args, **options))
        try:
            return cast(T, run_isolated(_in_folder, Path.cwd(), pickled, seconds=deadline.remaining))
        except TimedOut:
            raise out_of_time(seconds) from None


def _in_folder(folder: Path, job: bytes, _deadline: Deadline) -> object:
    """The caller may have changed folder since the worker started."""
    with contextlib.chdir(folder):
        return pickle.loads(job)()


def _pickled(job: object) -> bytes:
    """Cloudpickle can also send what the caller's own script defines, which the worker cannot import."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> Any:
            if isinstance(value, Iterator) and not isinstance(value, io.IOBase):
                return iter, (list(value),)
            return super().reducer_override(value)

    Pickler(file := io.BytesIO()).dump(job)
    return file.getvalue()


@dataclass(frozen=True)
class _Copy(os.PathLike[str]):
    """A file that is opened at one path, and in messages goes by another."""

    path: str
    name: str

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        return self.name


def _with_streams_copied(value: object, copies: contextlib.ExitStack) -> object:
    """A path such as /dev/stdin, or that of the shell's `<(...)`, means something else in a worker."""
    if type(value) in (list, tuple):
        items = cast(list[object], value)
        return type(items)(_with_streams_copied(item, copies) for item in items)
    if not (isinstance(value, str | os.PathLike) and _is_own_descriptor(value)):
        return value
    copy = Path(copies.enter_context(tempfile.TemporaryDirectory()), Path(value).name)
    copy.write_bytes(read_bytes(value))
    return _Copy(str(copy), str(value))


def _is_own_descriptor(path: str | os.PathLike[str]) -> bool:
    target = os.readlink(path) if os.path.islink(path) else path
    return any(os.path.abspath(name).startswith(_OWN_DESCRIPTORS) for name in (path, target))
