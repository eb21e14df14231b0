"""Figures that were saved as floats."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from symbolic.errors import InputError
from symbolic.language.reading import read_fraction
from whyimitate.api.recheck.audit import RELATIVE_TOLERANCE, Audit

ROUNDING = 1e-14


def read_float(value: object, what: str) -> float:
    try:
        return float(read_fraction(value, what))
    except OverflowError:
        raise InputError(f"{what} is too large for a float") from None


def compare_float_indices(audit: Audit, states: Sequence[str], fresh: Any, largest_reward: float) -> Any:
    """Returns the saved ones, as an array."""
    import numpy as np

    saved = np.array([read_float(index, "an index") for index in audit.need("indices", list)])
    if len(saved) != len(states):
        raise InputError(f"there are {len(states)} states, but {len(saved)} indices")
    misses, allowed = np.abs(saved - fresh), RELATIVE_TOLERANCE * np.abs(fresh)
    for state in np.flatnonzero(misses > allowed).tolist():
        # Large rewards that cancel leave a rounding error, which may differ from machine to machine.
        report = audit.deny if misses[state] > allowed[state] + ROUNDING * largest_reward else audit.doubt
        report(f"the index of state {states[state]} is {fresh[state]}, but the file says {saved[state]}")
    if (misses <= allowed).all():
        audit.confirm(f"the indices come out again in floats, each to {RELATIVE_TOLERANCE:g} of its size")
    return saved
