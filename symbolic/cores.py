"""How many computations can run at once, and how our own processes use the machine."""

from __future__ import annotations

import ctypes
import gc
import os
import sys
import threading
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

_OBJECTS_PER_COLLECTION = 100_000
"""A proof keeps millions of terms alive. At the default of 700, walking them takes an eighth of its time."""
_COLLECTIONS_PER_SWEEP = 100
"""What survives one collection is seldom garbage, so it is seldom looked at again."""
_KEPT_BYTES = 64 * 2**20
"""A context of Z3 takes some 16 MB. It costs eight times as much if glibc gives that back each time."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_SET_ON_IMPORT = "KMP_DUPLICATE_LIB_OK"
"""threadpoolctl sets this variable, which would hide a clash of OpenMP libraries from the caller."""


def free_memory_seldom() -> None:
    """For a process of our own. A caller's garbage collector and allocator are left as they are."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION, _COLLECTIONS_PER_SWEEP)
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, _KEPT_BYTES // 2)
        mallopt(_M_TRIM_THRESHOLD, _KEPT_BYTES)


def usable_cores() -> int:
    """Those that this process may use, which `taskset` or a cluster's scheduler can limit."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def one_blas_thread() -> AbstractContextManager[object]:
    return _ONE_BLAS_THREAD


class _OneBlasThread:
    """The setting is the whole process's, so it is put back only when the last of our threads is done."""

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = _libraries("numpy" in sys.modules, "scipy.linalg" in sys.modules).limit(
                    limits=1
                )
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


_ONE_BLAS_THREAD = _OneBlasThread()


@cache
def _libraries(*_loaded: bool) -> Any:
    """To find them takes milliseconds, so it is done again only after NumPy or SciPy has loaded its own."""
    was_set = _SET_ON_IMPORT in os.environ
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

    if not was_set:
        os.environ.pop(_SET_ON_IMPORT, None)
    return ThreadpoolController().select(user_api="blas")
