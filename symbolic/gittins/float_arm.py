"""Reading an arm into arrays of floats. A row that looks wrong goes to the exact reader, which says why."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from symbolic.errors import InputError
from symbolic.gittins.arm import Entry
from symbolic.gittins.reading import read_reward, read_row
from symbolic.model.rounding import MAX_ROUNDING

Floats: TypeAlias = NDArray[np.float64]

_NEGLIGIBLE = 1e-14
"""A row that sums this near 1 is taken as it is."""


def read_floats(
    states: tuple[str, ...], rows: Sequence[Sequence[object]], rewards: Sequence[object]
) -> tuple[Floats, Floats, tuple[str, ...]]:
    """Copies of the transitions and the rewards, and the states whose rows were rescaled."""
    paid = _floats(rewards)
    if not math.isfinite(sum(paid.tolist())):
        paid = np.array(list(map(_float_reward, states, rewards)))
    transitions = _floats(rows) if _is_numeric(rows) else np.array([_floats(row) for row in rows])
    sums = np.add.reduce(transitions, 1).tolist()
    least = transitions.item(transitions.argmin())  # NaN, if there is one
    if least >= 0 and min(sums) >= 1 - _NEGLIGIBLE and max(sums) <= 1 + _NEGLIGIBLE:
        return transitions, paid, ()
    errors = np.abs(np.array(sums) - 1)
    rescaled = []
    for state in np.flatnonzero(~((errors <= _NEGLIGIBLE) & (transitions.min(axis=1) >= 0))).tolist():
        row, changed = transitions[state], True
        if is_nearly_distribution(row, getattr(rows[state], "dtype", float)):
            row /= row.sum()
        else:
            exact, changed = read_row(states[state], rows[state], states)
            row[:] = _from_exact(exact)
        if changed:
            rescaled.append(states[state])
    return transitions, paid, tuple(rescaled)


def _is_numeric(values: object) -> bool:
    return isinstance(values, np.ndarray) and values.dtype.kind in "biuf"


def _floats(values: Sequence[object]) -> Floats:
    """NaN stands for whatever needs a closer look."""
    if _is_numeric(values):
        return np.array(values, dtype=float, order="C")
    if all(isinstance(value, float | int | Fraction) for value in values):
        with contextlib.suppress(OverflowError):
            return np.array(values, dtype=float)
    return np.full(len(values), math.nan)


def _float_reward(state: str, value: object) -> float:
    try:
        return float(_from_exact([read_reward(state, value)])[0])
    except OverflowError:
        raise InputError(f"the reward of state {state} is too large for a float") from None


def _from_exact(entries: Sequence[Entry]) -> Floats:
    if named := [entry for entry in entries if not isinstance(entry, Fraction)]:
        raise InputError(f"floats cannot hold {named[0]}, which has a name in it", named[0].place)
    return np.array(entries, dtype=float)


def is_nearly_distribution(row: Floats, given_as: object = float) -> bool:
    """Whether it misses 1 by no more than floats do, or than rounding to the decimals that it has."""
    error = abs(row.sum() - 1)
    if not (error <= float(MAX_ROUNDING) and row.min() >= 0):
        return False
    if error <= math.sqrt(np.finfo(np.float32 if given_as == np.float32 else np.float64).eps) / 10:
        return True
    decimals = math.floor(math.log10(np.count_nonzero(row) / (2 * error)))  # the most that would explain it
    return np.array_equal(row.round(decimals), row)
