"""The value of a term at many points at once, in floats. No verdict rests on this reading.

It is NaN wherever the term is undefined, or rounding could have put a point on the wrong side of a jump.
The exact reading has to settle those points.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbolic.language.balls import root_ball
from symbolic.language.exact import COMPARE
from symbolic.language.operators import implementation
from symbolic.language.terms import NAMED_ROOTS, Term, subterms

Floats: TypeAlias = NDArray[np.float64]

_ROUNDING = 1e-12
_LOGIC: dict[str, Callable[..., Floats]] = {
    "not": lambda truth: 1 - truth,
    "if": lambda truth, then, otherwise: np.where(truth == 1, then, np.where(truth == 0, otherwise, np.nan)),
    "and": lambda *truths: reduce(lambda left, right: np.where(left == 1, right, left), truths, np.ones(())),
    "or": lambda *truths: reduce(lambda left, right: np.where(left == 0, right, left), truths, np.zeros(())),
}


def float_values(term: Term, point: Mapping[str, ArrayLike]) -> Floats:
    """The arrays of `point` are broadcast together. A condition is 1 where it holds, and 0 where not."""
    given = {name: np.asarray(value, dtype=float) for name, value in point.items()}
    scale = max((np.abs(array).max() for array in given.values() if array.ndim), default=0.0)
    values: dict[Term, Floats] = {}
    with np.errstate(all="ignore"):
        for node in subterms(term):
            if node.op == "name":
                values[node] = given[str(node.label)]
            else:
                values[node] = np.asarray(_value(node, [values[arg] for arg in node.args], scale))
    return values[term]


def _value(node: Term, args: list[Floats], scale: float) -> ArrayLike:
    if node.op == "number":
        return float(node.value)
    if node.op in NAMED_ROOTS:
        root = root_ball(node)
        return np.nan if root is None else float(root)
    if node.op in _LOGIC:
        return _LOGIC[node.op](*args)

    def apart(a: Floats, b: Floats | float) -> NDArray[np.bool_]:
        """Only what varies over the points can carry the rounding of their coordinates."""
        size = np.maximum(np.minimum(np.abs(a), np.abs(b)), scale if (a - b).ndim else 0)
        return np.abs(a - b) > _ROUNDING * size

    first, last = args[0], args[-1]
    if node.op in COMPARE:
        return np.where(apart(first, last), COMPARE[node.op](first, last), np.nan)
    value: Floats = implementation(node.op, "numpy")(*args)
    match node.op:
        case "div" | "log":
            return np.where(apart(last, 0), value, np.nan)
        case "floor":
            return np.where(apart(first, np.round(first)), value, np.nan)
        case "pow":
            tame = (last >= 1) | ((first == 0) & (last > 0))
            return np.where((apart(first, 0) | tame) & ~np.isnan(last), value, np.nan)
    return value
