"""The far end of `isolation.py`: run each job that arrives, and send back its outcome."""

from __future__ import annotations

import os
import pickle
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from typing import BinaryIO

from symbolic.cores import free_memory_seldom
from symbolic.deadline import Deadline
from symbolic.errors import InputError


def serve() -> None:
    free_memory_seldom()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # nor may a job that reads /dev/stdin take the next job
    jobs: queue.SimpleQueue[tuple[bytes, float]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    import counterexamples.check

    if jobs.empty():  # so there is time for what a refutation needs, which includes NumPy
        import counterexamples.harm  # noqa: F401

    def reply(message: bytes) -> None:
        pickle.dump(message, replies)
        replies.flush()

    while True:
        reply(_outcome(*jobs.get(), lambda value: reply(pickle.dumps((None, value)))))
        if jobs.empty() and (solver := sys.modules.get("symbolic.conditions.solver")):
            solver.prepare_context()


def _listen(requests: BinaryIO, jobs: queue.SimpleQueue[tuple[bytes, float]]) -> None:
    """The pipe closes when the caller ends, however it ends. Then so do we, even in the middle of a job."""
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        os._exit(0)


def _outcome(job: bytes, end: float, send: Callable[[object], None]) -> bytes:
    try:
        function, args, reports_progress = pickle.loads(job)
        args = (*args, send) if reports_progress else args
        return pickle.dumps((False, function(*args, Deadline(end))))
    except Exception as error:
        if not isinstance(error, InputError):
            error.add_note(f"In the worker process:\n{traceback.format_exc()}")
        return pickle.dumps((True, error))
