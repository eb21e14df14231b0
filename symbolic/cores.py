"""How many computations can run at once."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager
from typing import cast

_SET_ON_IMPORT = "KMP_DUPLICATE_LIB_OK"
"""threadpoolctl sets this variable, which would hide a clash of OpenMP libraries from the caller."""


def usable_cores() -> int:
    """Those that this process may use, which `taskset` or a cluster's scheduler can limit."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def one_blas_thread() -> AbstractContextManager[object]:
    was_set = _SET_ON_IMPORT in os.environ
    from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

    if not was_set:
        os.environ.pop(_SET_ON_IMPORT, None)
    return cast(AbstractContextManager[object], threadpool_limits(1, "blas"))
