"""Adding a matrix product to a large table, on two cores.

BLAS's own threads spin while they wait for each other, which on a busy machine is slower than one thread. So
a thread of ours takes half of the rows. It does so on any number of cores, so that rounding is the same.
"""

from __future__ import annotations

import ctypes
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import LowLevelCallable, show_config
from scipy.linalg import cython_blas

from symbolic.gittins.float_arm import Floats

_WORTH_A_THREAD = 250_000
"""Entries of the table."""

# `scipy.linalg.blas.dgemm` holds Python's lock, and `numpy.matmul` cannot add in place. This does both jobs.
_address = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
_routine = LowLevelCallable.from_cython(cython_blas, "dgemm")
_dgemm = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 13)(
    _address(_routine.function, _routine.signature.encode())
)
_build = show_config(mode="dicts")["Build Dependencies"]["blas"]
_Integer = ctypes.c_int64 if _build.get("cython blas ilp64") else ctypes.c_int


def add_product(table: Floats, left: Floats, right: Floats, factor: float = 1) -> None:
    """`table += factor * left.T @ right`, for arrays whose rows are contiguous."""
    if table.shape != (left.shape[1], right.shape[1]) or len(left) != len(right):
        raise ValueError("the shapes do not fit")
    if table.size < _WORTH_A_THREAD:
        _add(table, left, right, factor)
        return
    half = len(table) // 2
    with ThreadPoolExecutor(1) as pool:
        lower = pool.submit(_add, table[half:], left[:, half:], right, factor)
        _add(table[:half], left[:, :half], right, factor)
        lower.result()


def _add(table: Floats, left: Floats, right: Floats, factor: float) -> None:
    """Fortran sees each array transposed, and takes every argument by reference."""
    sizes = map(_whole, (table.shape[1], len(table), len(left)))
    scale, one = (ctypes.byref(ctypes.c_double(value)) for value in (factor, 1))
    _dgemm(b"N", b"T", *sizes, scale, *_matrix(right), *_matrix(left), one, *_matrix(table))


def _matrix(array: Floats) -> tuple[object, object]:
    """Its address, and the distance between its rows."""
    between_rows, between_entries = array.strides
    if array.dtype != np.float64 or between_entries != array.itemsize or between_rows < array[0].nbytes:
        raise ValueError("BLAS needs contiguous rows of floats")
    return array.ctypes.data, _whole(between_rows // array.itemsize)


def _whole(value: int) -> object:
    return ctypes.byref(_Integer(value))
