"""A rule's chances at many drawn points, in floats."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import combinations
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbolic.errors import InputError
from symbolic.language.algebra import simplify
from symbolic.language.calculus import NotSmooth, derivative
from symbolic.language.enclosure import SIGNS_OF
from symbolic.language.floats import Floats, float_values
from symbolic.language.operators import OPERATORS, implementation
from symbolic.language.terms import Term, add, name, subterms
from symbolic.model.degrees import DEGREE_NAMES
from symbolic.model.rule import Rule

_ROUNDING, _TIE = 1e-12, 1e-15
_MOST_DOUBTS = 5_000


class Overflows(InputError):
    """The formula may well be a rule, but floats cannot evaluate it."""


def chances_at(rule: Rule, term: Term, point: Mapping[str, Floats]) -> Floats:
    """`term` is the rule's formula or its mutation. Raises `NotARule` where it is no probability."""
    values = simulated_values(term, point)
    if not values.size or (values.min() >= 0 and values.max() <= 1):
        return values
    if (doubts := is_no_chance(values)).any():
        values[doubts] = _second_look(rule, term, _at(point, doubts))
    return values.clip(0, 1)


def copying_and_mutation(
    rule: Rule, own: NDArray[np.int64], x: Floats, other: NDArray[np.int64], y: Floats, *degrees: Floats
) -> tuple[Floats, Floats]:
    """The chances that she copies another arm, and that she takes a random one. Arms count from 0."""
    labels = {"i": (own + 1).astype(float), "j": (other + 1).astype(float)} if rule.uses_actions else {}
    point = {"x": x, "y": y} | labels | dict(zip(DEGREE_NAMES, degrees, strict=False))
    shape = np.broadcast_shapes(x.shape, y.shape)
    if np.all(own != other):
        copying = chances_at(rule, rule.formula, point)
    else:
        differs, copying = np.broadcast_to(own != other, shape), np.zeros(shape)
        if differs.any():
            copying[differs] = chances_at(rule, rule.formula, _at(point, differs))
    if rule.only_copies:
        return copying, np.broadcast_to(0.0, shape)
    noise = chances_at(rule, rule.mutation, point)
    return (1 - noise) * copying, noise


def _at(point: Mapping[str, Floats], chosen: NDArray[np.bool_]) -> dict[str, Floats]:
    return {key: np.broadcast_to(array, chosen.shape)[chosen] for key, array in point.items()}


def is_no_chance(values: Floats) -> NDArray[np.bool_]:
    return ~(np.abs(values - 0.5) <= 0.5 + _ROUNDING)


def simulated_values(term: Term, point: Mapping[str, NDArray[np.floating]]) -> Floats:
    """Drawn points are too many to settle exactly, so what only rounding keeps apart counts as a tie.

    It is NaN or infinite where the term is undefined or overflows.
    """
    return np.broadcast_to(_parts(term, point)[term], np.broadcast(*point.values()).shape).astype(float)


def signs_within(terms: Sequence[Term], point: Mapping[str, Floats]) -> Floats:
    """Along a first axis, the signs of the parts at whose roots the terms could have a narrow peak."""
    shape = np.broadcast(*point.values()).shape
    signs = [np.nan_to_num(_sign(root, point)) for root in _turning_parts(add(terms))]
    return np.array([np.zeros(shape), *(np.broadcast_to(sign, shape) for sign in signs)])


def _sign(part: Term, point: Mapping[str, Floats]) -> Floats:
    """A floor stands for itself, since each of its steps matters as a change of sign does."""
    value = _parts(part, point)[part]
    return value if part.op == "floor" else np.sign(value)


@lru_cache(maxsize=64)
def _turning_parts(term: Term) -> set[Term]:
    """Two things make a peak: an operation that is not monotone, or two uses of a name that pull apart."""
    parts: set[Term] = set()
    for node in subterms(term):
        if node.op in ("abs", "pow", "div"):
            parts.add(node.args[node.op == "div"])
        elif node.op in OPERATORS and (operator := OPERATORS[node.op]).sinusoid and operator.derivative:
            parts.add(cast(Term, operator.derivative(*node.args)))
        elif node.op in ("==", "!="):
            parts.add(node.args[0] - node.args[1])
        if _shared_names(node):
            parts.update(root for inner in subterms(node) for root in _changes_at(inner))
        parts.update(slope for inner in _sharpened_by(node) for slope in _slopes(inner))
    return {part for part in parts if part.names}


def _shared_names(node: Term) -> set[str]:
    return {key for first, second in combinations(node.args, 2) for key in first.names & second.names}


def _gaps(node: Term) -> list[Term]:
    has_cases = node.op in SIGNS_OF or node.op in ("min", "max", "clip")
    return [first - second for first, second in combinations(node.args, 2)] if has_cases else []


def _changes_at(node: Term) -> list[Term]:
    return [node] if node.op in ("add", "log", "name", "floor") else _gaps(node)


def _sharpened_by(node: Term) -> Sequence[Term]:
    """The parts of whose gentlest hump this operation could make a narrow peak."""
    if node.op in ("add", "neg", "mul", "div"):
        return node.args[1:] if node.op == "div" else ()
    return _gaps(node) or [arg for arg in node.args if node.op in OPERATORS]


def _slopes(term: Term) -> Iterator[Term]:
    """They change sign at the top of a hump, as that of x^2 − x, where no part of the term need do so."""
    for key in {key for node in subterms(term) for key in _shared_names(node)}:
        with suppress(NotSmooth):
            yield simplify(derivative(term, key))


def _parts(term: Term, point: Mapping[str, NDArray[np.floating]]) -> dict[Term, Floats]:
    values: dict[Term, Floats] = {}
    with np.errstate(all="ignore"):
        for node in subterms(term):
            values[node] = np.asarray(point[str(node.label)] if node.op == "name" else _value(node, values))
    return values


def _size(node: Term, values: Mapping[Term, Floats]) -> Floats:
    """What its rounding error is in proportion to. That is more than its value if a sum has cancelled."""
    sizes: dict[Term, Floats] = {}
    for part in subterms(node):
        args = [sizes[arg] for arg in part.args]
        match part.op:
            case "add" | "neg" | "abs":
                sizes[part] = reduce(np.add, args)
            case "mul":
                sizes[part] = args[0] * args[1]
            case "div":
                sizes[part] = args[0] / np.abs(values[part.args[1]])
            case "min" | "max" | "clip" | "if":
                sizes[part] = np.select([values[arg] == values[part] for arg in part.args], args)
            case _:
                sizes[part] = np.abs(values[part])
    return np.nan_to_num(sizes[node], posinf=0)


def _value(node: Term, values: Mapping[Term, Floats]) -> ArrayLike:
    args = [values[arg] for arg in node.args]
    match node.op:
        case "number" | "polyroot" | "root_between":
            return float_values(node, {})
        case "if" if not args[0].ndim and args[0] in (0, 1):
            return args[1 if args[0] else 2]
        case "if" | "not" | "and" | "or":
            parts = {f"part {position}": arg for position, arg in enumerate(args)}
            return float_values(node.with_args(map(name, parts)), parts)
        case relation if relation in SIGNS_OF:
            gap, sizes = args[0] - args[1], [_size(arg, values) for arg in node.args]
            tie = _TIE * max(np.max(size, initial=0) for size in sizes)
            if (is_above := np.min(gap, initial=np.inf) > tie) or np.max(gap, initial=-np.inf) < -tie:
                return float((1 if is_above else -1) in SIGNS_OF[relation])
            side = np.where(np.abs(gap) <= _TIE * np.maximum(*sizes), 0, np.sign(gap))
            return np.where(np.isnan(gap), np.nan, np.isin(side, list(SIGNS_OF[relation])))
        case "floor":
            return np.floor(args[0] + _TIE * _size(node.args[0], values))
        case "div":
            quotient = args[0] / args[1]
            return quotient if args[1].all() else np.where(args[1] == 0, np.nan, quotient)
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
        raise Overflows("floating point cannot evaluate the rule at these payoffs", hint=hint)
    values[doubts] = np.array(exact)[places.ravel()]
    return values
