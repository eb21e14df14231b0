"""Cancelling whole addends, which leaves the rest as it was written.

`algebra.simplify` cancels more, but multiplies everything out, and that ruins enclosures and solvers.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from symbolic.language.terms import ONE, Term, add, rewrite, scaled

_COMMUTATIVE = frozenset({"add", "mul", "min", "max", "==", "!="})


def addends(term: Term, coefficient: Fraction = Fraction(1)) -> Iterator[tuple[Fraction, Term]]:
    """The term as a sum of rational multiples."""
    match term.op, term.args:
        case "number", _:
            yield coefficient * term.value, ONE
        case "add", parts:
            for part in parts:
                yield from addends(part, coefficient)
        case "neg", [inner]:
            yield from addends(inner, -coefficient)
        case ("mul", [Term(op="number") as factor, inner]) | ("mul", [inner, Term(op="number") as factor]):
            yield from addends(inner, coefficient * factor.value)
        case "div", [inner, Term(op="number") as divisor] if divisor.value:
            yield from addends(inner, coefficient / divisor.value)
        case _:
            yield coefficient, term


def uncancelled(term: Term) -> Term:
    """A term equal to this one wherever this one is defined, less the addends that cancel."""
    totals: dict[Term, Fraction] = defaultdict(Fraction)
    spellings: dict[Term, Term] = {}
    for coefficient, part in addends(term):
        totals[spellings.setdefault(rewrite(part, _in_order), part)] += coefficient
    return add(scaled(coefficient, part) for part, coefficient in totals.items() if coefficient)


def _in_order(term: Term) -> Term:
    return term.with_args(sorted(term.args, key=hash)) if term.op in _COMMUTATIVE else term
