"""Numbers that a person can check by hand, simplest first."""

from __future__ import annotations

import math
from fractions import Fraction

from symbolic.language.reals import Number, tidy

_IRRATIONAL = 10**6
"""The complexity of an irrational number: only the longest fractions are worse."""


def complexity(value: Number) -> int:
    return value.denominator if isinstance(value, Fraction) else _IRRATIONAL


def unit_fractions(max_denominator: int) -> list[Fraction]:
    """0, 1, 1/2, 1/3, 2/3, 1/4, ..."""
    every = (Fraction(top, bottom) for bottom in range(1, max_denominator + 1) for top in range(bottom + 1))
    return list(dict.fromkeys(every))


def spread(low: Number, high: Number, max_denominator: int) -> list[Number]:
    """The ends, then a simple number near each point that cuts the interval in a simple ratio."""
    width = high - low
    slack = width / (2 * max_denominator**2)
    points = [low + width * share for share in unit_fractions(max_denominator)[2:]]
    if isinstance(slack, Fraction):
        points = [simplest(p - slack, p + slack) if isinstance(p, Fraction) else p for p in points]
    return [low, high, *sorted(map(tidy, points), key=complexity)]


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction of least denominator in [low, high], from the ends' continued fractions."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest(-high, -low)
    (a, b), (c, d) = low.as_integer_ratio(), high.as_integer_ratio()
    top, bottom, last_top, last_bottom = 1, 0, 0, 1
    while (ceiling := -(-a // b)) * d > c:
        whole = ceiling - 1
        top, bottom, last_top, last_bottom = whole * top + last_top, whole * bottom + last_bottom, top, bottom
        a, b, c, d = d, c - whole * d, b, a - whole * b
    return Fraction(ceiling * top + last_top, ceiling * bottom + last_bottom)


def roundings(value: Fraction) -> list[Fraction]:
    """Simpler fractions that close in on the value from both sides."""
    reaches = (Fraction(1, 2**step) for step in range(2 * value.denominator.bit_length()))
    sides = (simplest(*sorted((value, value + side * reach))) for reach in reaches for side in (-1, 1))
    return [near for near in dict.fromkeys([Fraction(math.trunc(value)), *sides]) if near != value]
