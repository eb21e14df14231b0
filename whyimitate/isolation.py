"""Running a computation in a worker process, so that it can be stopped.

Solvers sometimes ignore their own time limits, and no Python thread can interrupt them. The worker is a
fresh interpreter, not a fork or a `multiprocessing` child: it never imports the caller's script, needs
no `__main__` guard, and works from any thread. Idle workers are kept, and end with the caller.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias, TypeVar, cast

from symbolic.deadline import Deadline
from symbolic.errors import InputError, InternalError

T = TypeVar("T")
Listener: TypeAlias = Callable[[Any], None]

MAX_TIMEOUT = 1_000_000
_GRACE = 0.25
"""Seconds past the deadline in which a computation that stopped by itself can hand over what it has."""
_LONG_GRACE = 2
"""Seconds past a `time_limit` in which an `undecided` from a worker can still be shown and saved."""
_RING_AGAIN = 0.5
"""Seconds. Python drops an exception that lands in a destructor."""


class TimedOut(Exception):
    """The computation did not stop by itself, and its process was ended."""


class _Crashed(InternalError):
    """A native library brought the worker down, or it ended before it had the job."""


class _Alarm(BaseException):
    """Like `KeyboardInterrupt`, it passes through code that catches `Exception`."""


def read_timeout(timeout: object) -> float:
    from symbolic.language.reading import read_number

    seconds = read_number(timeout, "timeout")
    if not 0 < seconds <= MAX_TIMEOUT:
        raise InputError(f"timeout must be above 0 and at most {MAX_TIMEOUT:,} seconds, not {timeout}")
    return float(seconds)


def out_of_time(seconds: float) -> TimeoutError:
    return TimeoutError(f"the work was not finished within the timeout of {seconds:g} s")


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `TimeoutError` in work that is done in this process, such as reading a file, if it overruns.

    It takes the timer that only a Unix process's main thread has, and does nothing if that is in use.
    """
    if not _has_free_timer():
        yield
        return

    def ring(*_: object) -> None:
        raise _Alarm

    signal.signal(signal.SIGALRM, ring)
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds + _LONG_GRACE, _RING_AGAIN)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except _Alarm:
        raise out_of_time(seconds) from None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)  # again, in case it rang as it was being stopped
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


def _has_free_timer() -> bool:
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        return False
    return signal.getsignal(signal.SIGALRM) == signal.SIG_DFL and not any(
        signal.getitimer(signal.ITIMER_REAL)
    )


def run_isolated(
    function: Callable[..., T], *args: object, seconds: float, on_progress: Listener | None = None
) -> T:
    """`function(*args, deadline)` in a worker. The function must be importable, and the rest must pickle.

    What the function raises is raised here. If it overruns the deadline, this raises `TimedOut`.
    With `on_progress`, it gets one more argument before the deadline: a function that sends a value there.
    """
    deadline = Deadline.after(seconds)  # the monotonic clock is the same in every process
    with contextlib.suppress(_Crashed):  # Z3 can, once in a while, when its time limit interrupts it
        return _attempt(function, args, on_progress, deadline)
    return _attempt(function, args, on_progress, deadline)


def run_within(effort: float, function: Callable[..., T], *args: object) -> T:
    """As `run_isolated`, for work that has no timeout of the user's, and so is limited by effort alone."""
    return cast(T, run_isolated(_with_effort, effort, function, args, seconds=MAX_TIMEOUT))


def _with_effort(effort: float, function: Callable[..., T], args: tuple[object, ...], whole: Deadline) -> T:
    return function(*args, whole.within(effort))


def _attempt(
    function: Callable[..., T], args: tuple[object, ...], listener: Listener | None, deadline: Deadline
) -> T:
    worker = _take_worker()
    try:
        raised, outcome = worker.run(function, args, listener, deadline)
    except BaseException:  # Ctrl-C too
        worker.stop()
        raise
    _idle.append(worker)
    if raised:
        raise outcome
    return cast(T, outcome)


class _Worker:
    def __init__(self) -> None:
        self.owner = os.getpid()
        # Our own import path, so that the worker runs this very copy of the package.
        start = f"import sys; sys.path[:] = sys.argv[1:]; from {__package__}.worker import serve; serve()"
        self._process = subprocess.Popen(
            [sys.executable, "-c", start, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C reaches the caller alone, which then stops the worker
        )
        _running.add(self)
        self._replies: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_usable(self) -> bool:
        return self.owner == os.getpid() and self._process.poll() is None

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._replies.put(pickle.load(replies))
        self._replies.put(None)

    def run(
        self,
        function: Callable[..., object],
        args: tuple[object, ...],
        listener: Listener | None,
        deadline: Deadline,
    ) -> tuple[bool, Any]:
        assert self._process.stdin
        try:
            pickle.dump((pickle.dumps((function, args, bool(listener))), deadline.end), self._process.stdin)
            self._process.stdin.flush()
        except BrokenPipeError:
            raise _Crashed("the worker process ended before it had the job") from None
        raised, value = self._reply(deadline)
        while raised is None and listener:
            listener(value)
            raised, value = self._reply(deadline)
        return bool(raised), value

    def _reply(self, deadline: Deadline) -> tuple[bool | None, Any]:
        """Whether the job raised, or None if it goes on, and the value."""
        try:
            reply = self._replies.get(timeout=deadline.remaining + _GRACE)
        except queue.Empty:
            raise TimedOut from None
        if reply is None:
            status = self._process.wait()
            crashed = status in (-signal.SIGSEGV, -signal.SIGABRT)
            raise (_Crashed if crashed else InternalError)(f"the worker process ended with status {status}")
        return cast(tuple[bool | None, Any], pickle.loads(reply))

    def stop(self) -> None:
        assert self._process.stdin
        _running.discard(self)
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._process.stdin.close()


_running: set[_Worker] = set()
_idle: list[_Worker] = []


def start_worker() -> None:
    """Start a worker now, for a job that is sure to come."""
    _idle.append(_take_worker())


def _take_worker() -> _Worker:
    with contextlib.suppress(IndexError):
        while True:
            if (worker := _idle.pop()).is_usable:
                return worker
    return _Worker()


@atexit.register
def stop_workers() -> None:
    for worker in list(_running):
        if worker.is_usable:
            worker.stop()
