"""Numbers that a person can check by hand, simplest first."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from symbolic.conditions.points import simplest_between
from symbolic.language.balls import ball, to_fraction
from symbolic.language.reals import Number, Real, Unsettled, approximate
from symbolic.language.terms import Term, subterms

HALVINGS = (*range(1, 11), 12, 14, 17, 20, 24, 28, 34, 40, 48, 64, 80)
"""The scales at which one number is set beside another: 2 to the minus these."""
_BITS = 160
_NEGLIGIBLE = 2.0 ** (20 - _BITS)
_IRRATIONAL = 10**6
"""The complexity of an irrational number: only the longest fractions are worse."""


def complexity(value: Number) -> int:
    return value.denominator if isinstance(value, Fraction) else _IRRATIONAL


def nearly(value: Number) -> Fraction:
    """A fraction to guide a search. Its error is absolute, so it is cheap even where the value is 0."""
    if not isinstance(value, Real):
        return value
    around = ball(value.term, _BITS)
    if not around.rad() < _NEGLIGIBLE * (1 + abs(around)):
        raise Unsettled("a number needs more digits than a search can spend")
    return to_fraction(around.mid()) if abs(float(around)) > _NEGLIGIBLE else Fraction(0)


def unit_fractions(max_denominator: int) -> list[Fraction]:
    """0, 1, 1/2, 1/3, 2/3, 1/4, ..."""
    every = (Fraction(top, bottom) for bottom in range(1, max_denominator + 1) for top in range(bottom + 1))
    return list(dict.fromkeys(every))


def spread(low: Number, high: Number, max_denominator: int) -> list[Number]:
    """The ends, then a simple number near each point that cuts the interval in a simple ratio."""
    return [low, high, *_cuts(approximate(low), approximate(high - low), max_denominator)]


@lru_cache
def _cuts(start: Fraction, width: Fraction, max_denominator: int) -> tuple[Fraction, ...]:
    points = (start + width * share for share in unit_fractions(max_denominator)[2:])
    return tuple(sorted((_rounded(p, width / (2 * max_denominator**2)) for p in points), key=complexity))


def _rounded(value: Fraction, slack: Fraction) -> Fraction:
    return value.limit_denominator(simplest(value - slack, value + slack).denominator)


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """A fraction of least denominator in [low, high]."""
    if low == high:
        return low
    if low.numerator < 0:
        return -simplest(-high, -low) if high.numerator <= 0 else Fraction(0)
    return min(low, high, simplest_between(low, high), key=complexity)


def beside(value: Fraction, reach: Fraction) -> Fraction:
    """A simple fraction that differs from the value by between half the reach and all of it."""
    near, far = value + reach / 2, value + reach
    return simplest(far, near) if reach.numerator < 0 else simplest(near, far)


def roundings(value: Number) -> list[Fraction]:
    """Fractions, no more complex than the value, that close in on it from both sides."""
    near, limit = approximate(value), complexity(value)
    reaches = [Fraction(side, 2**k) for k in HALVINGS if k < 2 * limit.bit_length() for side in (-1, 1)]
    bands = (beside(near, reach) for reach in reaches)
    return [rounded for rounded in dict.fromkeys(bands) if rounded.denominator <= limit]


def landmarks(*terms: Term) -> list[Fraction]:
    """The numbers written in the terms, and one between each two: a rule may change its ways at them."""
    nodes = [node for term in terms for node in subterms(term)]
    written = sorted({node.value for node in nodes if node.op == "number"})
    return sorted([*written, *(beside(a, (b - a) * 2 / 3) for a, b in pairwise(written))], key=complexity)
