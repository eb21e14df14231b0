"""Where a variable over Nat stops mattering, so that a formula about it can be written out."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache
from itertools import product

from symbolic.language.terms import COMPARISONS, QUANTIFIERS, Term, name, opposite

_Interval = tuple[Fraction, Fraction]


def limits(binder: Term) -> Iterator[tuple[Term, int]]:
    """Terms e and numbers k such that only values up to e + k can settle this `all`, `some` or `choose`."""
    variable = name(str(binder.label))
    for comparison in _necessary(binder.args[0], binder.op != "all"):
        small, large = comparison.args[:: -1 if comparison.op in (">", ">=") else 1]
        summands = small.args if small.op == "add" else (small,)
        is_shifted = variable in summands and all(s == variable or s.op == "number" for s in summands)
        if is_shifted and comparison.op != "!=" and binder.label not in large.names:
            numbers = [summand.value for summand in summands if summand != variable]
            yield large, max(0, math.ceil(-sum(numbers)))


def _necessary(condition: Term, truth: bool) -> Iterator[Term]:
    """Comparisons that hold wherever the condition has that truth value."""
    match condition.op, truth:
        case ("and", True) | ("or", False):
            for part in condition.args:
                yield from _necessary(part, truth)
        case "implies", False:
            yield from _necessary(condition.args[0], True)
            yield from _necessary(condition.args[1], False)
        case "not", _:
            yield from _necessary(condition.args[0], not truth)
        case op, _ if op in QUANTIFIERS:
            yield from (c for c in _necessary(condition.args[0], truth) if condition.label not in c.names)
        case op, _ if op in COMPARISONS:
            yield condition if truth else opposite(condition)


def largest(term: Term, naturals: Mapping[str, int]) -> int | None:
    """A whole number that the floor of a written-out term never exceeds. `naturals` bounds some names."""

    @cache
    def interval(term: Term) -> _Interval | None:
        if term.op == "number":
            return term.value, term.value
        if term.op == "name":
            return (Fraction(0), Fraction(naturals[str(term.label)])) if term.label in naturals else None
        if term.op not in ("add", "mul", "neg", "if", "min", "max"):
            return None
        parts = [interval(arg) for arg in (term.args[1:] if term.op == "if" else term.args)]
        known = [part for part in parts if part]
        if len(known) < len(parts):
            return None
        match term.op:
            case "add":
                ends = [sum(side, Fraction(0)) for side in zip(*known, strict=True)]
            case "mul":
                ends = [a * b for a, b in product(*known)]
            case _:
                ends = [-end if term.op == "neg" else end for part in known for end in part]
        return min(ends), max(ends)

    return math.floor(ends[1]) if (ends := interval(term)) else None
