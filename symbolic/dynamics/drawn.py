"""A rule's chances at many drawn points, in floats."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbolic.errors import InputError
from symbolic.language.enclosure import SIGNS_OF
from symbolic.language.floats import Floats, float_values
from symbolic.language.operators import implementation
from symbolic.language.terms import Term, name, subterms
from symbolic.model.rule import Rule

_ROUNDING, _TIE = 1e-12, 1e-15
_MOST_DOUBTS = 5_000


def chances_at(rule: Rule, term: Term, point: Mapping[str, Floats]) -> Floats:
    """`term` is the rule's formula or its mutation. Raises `NotARule` where it is no probability."""
    values = simulated_values(term, point)
    if (doubts := is_no_chance(values)).any():
        doubted = {key: np.broadcast_to(array, values.shape)[doubts] for key, array in point.items()}
        values[doubts] = _second_look(rule, term, doubted)
    return values.clip(0, 1)


def is_no_chance(values: Floats) -> NDArray[np.bool_]:
    return ~(np.abs(values - 0.5) <= 0.5 + _ROUNDING)


def simulated_values(term: Term, point: Mapping[str, NDArray[np.floating]]) -> Floats:
    """Drawn points are too many to settle exactly, so what only rounding keeps apart counts as a tie.

    It is NaN or infinite where the term is undefined or overflows.
    """
    scale = reduce(np.maximum, map(np.abs, point.values()))
    values: dict[Term, Floats] = {}
    with np.errstate(all="ignore"):
        for node in subterms(term):
            args = [values[arg] for arg in node.args]
            values[node] = np.asarray(
                point[str(node.label)] if node.op == "name" else _value(node, args, scale)
            )
        return np.broadcast_to(values[term], np.shape(scale)).astype(float)


def _value(node: Term, args: list[Floats], scale: NDArray[np.floating]) -> ArrayLike:
    match node.op:
        case "number" | "polyroot":
            return float_values(node, {})
        case "if" | "not" | "and" | "or":
            parts = {f"part {position}": arg for position, arg in enumerate(args)}
            return float_values(node.with_args(map(name, parts)), parts)
        case relation if relation in SIGNS_OF:
            gap = args[0] - args[1]
            side = np.where(np.abs(gap) <= _TIE * scale, 0, np.sign(gap))
            return np.where(np.isnan(gap), np.nan, np.isin(side, list(SIGNS_OF[relation])))
        case "floor":
            return np.floor(args[0] + _TIE * np.abs(args[0]))
        case "div":
            return np.where(args[1] == 0, np.nan, args[0] / args[1])
    value: Floats = implementation(node.op, "numpy")(*args)
    return value


def _second_look(rule: Rule, term: Term, point: Mapping[str, Floats]) -> Floats:
    """Wider floats cure most overflows, as of exp(y)/(exp(x) + exp(y)). The rest is evaluated exactly."""
    values = np.full(len(point["x"]), np.nan)
    with suppress(TypeError):  # SciPy's functions take no wider floats
        values = simulated_values(term, {key: array.astype(np.longdouble) for key, array in point.items()})
    doubts = is_no_chance(values)
    rows, places = np.unique(np.column_stack(list(point.values()))[doubts], axis=0, return_inverse=True)
    exact = [
        float(rule.probability(term, {key: Fraction(str(v)) for key, v in zip(point, row, strict=True)}))
        for row in rows[: 1 if len(rows) > _MOST_DOUBTS else None]  # one may show that it is no rule
    ]
    if len(exact) < len(rows):
        hint = "Write it so that no part overflows, as 1/(1 + exp(x - y)) does not."
        raise InputError("floating point cannot evaluate the rule at these payoffs", hint=hint)
    values[doubts] = np.array(exact)[places.ravel()]
    return values
