"""Exact points on a boundary, such as x = log(2) for exp(x) == 2, which no solver returns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, pairwise

from symbolic.conditions.points import simple_middle
from symbolic.language.balls import ball, is_smooth, root_ball
from symbolic.language.exact import Point, Undefined, value_at
from symbolic.language.operators import requirement
from symbolic.language.reals import Number, Unsettled, approximate, term_of, tidy
from symbolic.language.terms import (
    COMPARISONS,
    ROOT_VARIABLE,
    ZERO,
    Term,
    add,
    call,
    name,
    root_between,
    substitute,
    subterms,
)

_MAX_NODES = 60
_REACHES = tuple(Fraction(1, 4**k) for k in (10, 6, 3, 2, 1, 0))
"""How far from the given point a change of sign is looked for."""
_HALVINGS = 30
_SIMPLE = 12


def boundary_points(claim: Term, near: Point) -> Iterator[Point]:
    """Solutions for one name at a time, the others staying near those given. They are only candidates."""
    edges = sorted(filter(None, map(_edge, subterms(claim))), key=lambda edge: edge.op not in ("==", "!="))
    differences = dict.fromkeys(part for edge in edges for part in _vanishing(edge.args[0] - edge.args[1]))
    simple: Point = {key: approximate(value).limit_denominator(_SIMPLE) for key, value in near.items()}
    for start in [near] if simple == near else [simple, near]:
        alone: dict[str, list[Number]] = defaultdict(list)
        for difference in differences:
            for key, value in _on_boundary(difference, start):
                yield {**start, key: value}
                if len(difference.names) == 1:  # equations in different names may have to hold at once
                    yield from (
                        {**start, key: value, word: v} for word in alone for v in alone[word] if word != key
                    )
                    alone[key].append(value)


def _edge(node: Term) -> Term | None:
    """The comparison at which the node changes its case, or stops being defined."""
    edge = node if node.op in COMPARISONS else requirement(node)
    return edge if edge and edge.names and edge.size <= _MAX_NODES else None


def _vanishing(term: Term) -> list[Term]:
    """Terms whose zeros are zeros of this one. Unlike a square, they change sign there."""
    if term.op in ("abs", "neg", "sqrt", "pow"):
        return _vanishing(term.args[0])
    return [part for arg in term.args for part in _vanishing(arg)] if term.op == "mul" else [term]


def _on_boundary(difference: Term, point: Point) -> Iterator[tuple[str, Number]]:
    """Closed forms come first, though it may be only the isolated root that can be confirmed."""
    equations = {
        key: substitute(difference, {word: term_of(value) for word, value in point.items() if word != key})
        for key in sorted(difference.names)
    }
    closed = ((key, found) for key, equation in equations.items() for found in _inverted(equation, ZERO))
    isolated = ((key, root) for key in equations for root in _isolated(equations[key], key, point[key]))
    for key, solution in chain(closed, isolated):
        with suppress(Undefined, Unsettled):
            yield key, tidy(value_at(solution, {}))


def _inverted(term: Term, value: Term) -> Iterator[Term]:
    """What the term's one name may be for the term to have that value, if it occurs just once."""
    if term.op == "name":
        yield value
    if len(varying := [arg for arg in term.args if arg.names]) != 1:
        return
    (inner,), others = varying, [arg for arg in term.args if not arg.names]
    is_first, values = term.args[0] is inner, []
    match term.op:
        case "add":
            values = [value - add(others)]
        case "neg":
            values = [-value]
        case "abs":
            values = [value, -value]
        case "mul":
            values = [value / others[0]]
        case "div":
            values = [value * others[0] if is_first else others[0] / value]
        case "pow" if is_first:
            values = [value ** (1 / others[0]), -(call("abs", value) ** (1 / others[0]))]
        case "pow":
            values = [call("log", value) / call("log", others[0])]
        case "sqrt":
            values = [value**2]
        case "exp":
            values = [call("log", value)]
        case "log":
            values = [call("exp", value)]
    for each in values:
        yield from _inverted(inner, each)


def _isolated(equation: Term, key: str, value: Number) -> Iterator[Term]:
    """The zero that is nearest to that value, between two simple numbers."""
    function, near = substitute(equation, {key: name(ROOT_VARIABLE)}), approximate(value)
    if not is_smooth(function):
        return

    def changes_sign(*ends: Fraction) -> bool:
        first, second = (ball(substitute(function, {ROOT_VARIABLE: end}), 128) for end in ends)
        return bool(first < 0 < second or second < 0 < first)

    spans = (span for reach in _REACHES for span in pairwise((near - reach, near, near + reach)))
    if not (span := next((span for span in spans if changes_sign(*span)), None)):
        return
    low, high = Fraction(span[0] // 1), Fraction(-(-span[1] // 1))
    low, high = (low, high) if changes_sign(low, high) else span
    for _ in range(_HALVINGS):
        if root_ball(root := root_between(function, low, high)) is not None:
            yield root
            return
        middle = simple_middle(low, high)
        low, high = (low, middle) if changes_sign(low, middle) else (middle, high)
