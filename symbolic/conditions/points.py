"""Trying a claim at single points, and finding points that a person would choose."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product
from typing import TypeVar

from symbolic.conditions.outcome import Domain
from symbolic.language.exact import Point, Undefined, holds_at
from symbolic.language.reals import Number, Unsettled, approximate
from symbolic.language.terms import Term

Rational = TypeVar("Rational", Fraction, float)

_POSITIONS = tuple(map(Fraction, ("0", "1", "1/2", "1/3", "3/4")))
_UNBOUNDED_VALUES = tuple(map(Fraction, ("1", "0", "1/2", "2", "-1")))
_MAX_GRID_POINTS = 125
_DENOMINATORS = (1, 2, 4, 10, 100, 10**3, 10**4, 10**6, 10**9, 10**13, 10**20, 10**30)


def lies_in(domain: Domain, point: Point) -> bool:
    try:
        inside = all(low <= point[key] <= high for key, (low, high) in domain.box.items())
        return inside and holds_at(domain.where, point)
    except (Undefined, Unsettled):
        return False


def violates(claim: Term, domain: Domain, point: Point) -> bool:
    """Whether exact evaluation is sure that the claim is false or undefined at this point of the domain."""
    try:
        return lies_in(domain, point) and not holds_at(claim, point)
    except Undefined:
        return True
    except Unsettled:
        return False


def grid(domain: Domain, names: Iterable[str]) -> Iterator[Point]:
    """A few simple points in and around the domain, corners first."""
    axes: dict[str, Iterable[Fraction]] = dict.fromkeys(
        sorted({*names, *domain.where.names}), _UNBOUNDED_VALUES
    )
    axes |= {key: _axis(*ends) for key, ends in domain.box.items()}
    width = len(_POSITIONS)
    while width > 2 and width ** len(axes) > _MAX_GRID_POINTS:
        width -= 1
    values = [list(axis) for axis in axes.values()]
    for choice in sorted(islice(product(range(width), repeat=len(axes)), _MAX_GRID_POINTS), key=sum):
        yield {key: axis[index] for key, axis, index in zip(axes, values, choice, strict=True)}


@lru_cache
def _axis(low: Fraction, high: Fraction) -> tuple[Fraction, ...]:
    return tuple(low + (high - low) * t for t in _POSITIONS)


def rounded(point: Point, acceptable: Callable[[Point], bool]) -> Point:
    """The point with each coordinate rounded as far as stays acceptable, in turn and then all at once."""
    for denominator in _DENOMINATORS:
        candidate = {key: _rounded(value, denominator) for key, value in point.items()}
        if acceptable(candidate):
            point = candidate
            break
    for key in point:
        for denominator in _DENOMINATORS:
            value = _rounded(point[key], denominator)
            if value is point[key] or acceptable({**point, key: value}):
                point = {**point, key: value}
                break
    return point


def _rounded(value: Number, denominator: int) -> Number:
    if isinstance(value, Fraction) and value.denominator <= denominator:
        return value
    try:
        return approximate(value, 120).limit_denominator(denominator)
    except Unsettled:
        return value


def simple_middle(low: Fraction, high: Fraction) -> Fraction:
    """A simple fraction in the middle half of the interval."""
    quarter = (high - low) / 4
    return simplest_between(low + quarter, high - quarter) if quarter > 0 else high


def simplest_between(low: Rational, high: Rational) -> Fraction:
    """The fraction with the least denominator strictly between low and high. Of whole ones, the least."""
    (a, b), (c, d) = low.as_integer_ratio(), high.as_integer_ratio()
    p, q, p_before, q_before = 1, 0, 0, 1
    while True:  # the two ends' continued fractions, as far as they agree
        whole = a // b
        if d == 0 or (whole + 1) * d < c:
            return Fraction((whole + 1) * p + p_before, (whole + 1) * q + q_before)
        p, q, p_before, q_before = whole * p + p_before, whole * q + q_before, p, q
        a, b, c, d = d, c - whole * d, b, a - whole * b
