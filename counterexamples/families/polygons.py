"""Convex polygons of payoffs, whose sides may slide with the parameters, and quadratics on them.

A quadratic is least at a corner, or where it is stationary along a side or inside. It is enough to look
where it is strictly convex, since otherwise it is as low somewhere on the boundary. All else is arithmetic.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations, product

from flint import fmpq, fmpq_mpoly

from counterexamples.families.cells import Bound, NoCells, coefficients, degree
from symbolic.language.terms import FALSE, TRUE, Term, all_of, any_of


def is_side(bound: Bound) -> bool:
    """Whether it is a half-plane of a fixed direction."""
    slopes = (bound.polynomial.derivative(axis) for axis in (0, 1))
    return degree(bound.polynomial) == 1 and all(slope.is_constant() for slope in slopes)


def both(conditions: Iterable[Term]) -> Term:
    joined = all_of(conditions)
    return FALSE if joined.op == "and" and FALSE in joined.args else joined


def either(conditions: Iterable[Term]) -> Term:
    joined = any_of(conditions)
    return TRUE if joined.op == "or" and TRUE in joined.args else joined


class Polygon:
    def __init__(self, bounds: Iterable[Bound]) -> None:
        """Of the bounds that are half-planes. They must keep each payoff within an interval."""
        self.sides = list(filter(is_side, bounds))
        if not {*map(_normal, self.sides)}.issuperset([(1, 0), (-1, 0), (0, 1), (0, -1)]):
            raise NoCells

    @property
    def is_not_empty(self) -> Term:
        """By Fourier–Motzkin elimination."""
        bounds = self.sides
        for axis in (0, 1):
            slopes = [(_normal(bound)[axis], bound) for bound in bounds]
            lower = [Bound(b.polynomial / slope, b.strict) for slope, b in slopes if slope > 0]
            upper = [Bound(b.polynomial / -slope, b.strict) for slope, b in slopes if slope < 0]
            bounds = [b for slope, b in slopes if slope == 0] + [a.plus(b) for a, b in product(lower, upper)]
        return both(bound.condition for bound in bounds)

    @property
    def closure(self) -> Term:
        return all_of(Bound(side.polynomial, False).condition for side in self.sides)

    def at_corners(self, quadratic: fmpq_mpoly) -> Term:
        """That it is not negative there."""
        return both(
            either([*self._misses(corner), Bound(_at(quadratic, corner), False).condition])
            for corner in _crossings(self.sides)
        )

    def between_corners(self, quadratic: fmpq_mpoly) -> Term:
        """That it is not negative at a stationary point. With `at_corners`, that it is nowhere negative."""
        return both([*(self._along(side, quadratic) for side in self.sides), self._inside(quadratic)])

    def _misses(self, point: list[fmpq_mpoly]) -> Iterator[Term]:
        return (Bound(-_at(side.polynomial, point), True).condition for side in self.sides)

    def _along(self, side: Bound, quadratic: fmpq_mpoly) -> Term:
        (p, q), t = _normal(side), side.polynomial.context().gen(0)
        offset = _at(side.polynomial, [0 * t, 0 * t])
        line = [t, -(p * t + offset) / q] if q else [-offset / p, t]
        c, b, a = _coefficients(_at(quadratic, line), (0, 0), (1, 0), (2, 0))
        escapes = [Bound(-a, False)]
        for other in self.sides:
            start, slope = _coefficients(_at(other.polynomial, line), (0, 0), (1, 0))
            beyond = Bound(slope * b - 2 * a * start, False)  # at t = −b/2a
            escapes.append(Bound(-start, True) if slope.is_zero() else beyond)
        return either(bound.condition for bound in [*escapes, Bound(4 * a * c - b * b, False)])

    def _inside(self, quadratic: fmpq_mpoly) -> Term:
        a, b, c, d, e, f = _coefficients(quadratic, (2, 0), (1, 1), (0, 2), (1, 0), (0, 1), (0, 0))
        # The stationary point is (x, y)/hessian.
        hessian, x, y = 4 * a * c - b * b, b * e - 2 * c * d, b * d - 2 * a * e
        escapes = [-a, -c, -hessian]
        for side in self.sides:
            p, q, offset = _coefficients(side.polynomial, (1, 0), (0, 1), (0, 0))
            escapes.append(-(p * x + q * y + offset * hessian))
        return either(Bound(p, False).condition for p in [*escapes, f * hessian + (d * x + e * y) / 2])


def _normal(bound: Bound) -> tuple[fmpq, fmpq]:
    p, q = (bound.polynomial.derivative(axis).leading_coefficient() for axis in (0, 1))
    return p, q


def _crossings(sides: list[Bound]) -> Iterator[list[fmpq_mpoly]]:
    for pair in combinations(sides, 2):
        (a, b, e), (c, d, f) = (_coefficients(side.polynomial, (1, 0), (0, 1), (0, 0)) for side in pair)
        if not (determinant := a * d - b * c).is_zero():
            yield [(b * f - d * e) / determinant, (c * e - a * f) / determinant]


def _at(polynomial: fmpq_mpoly, payoffs: list[fmpq_mpoly]) -> fmpq_mpoly:
    return polynomial.compose(*payoffs, *polynomial.context().gens()[2:])


def _coefficients(polynomial: fmpq_mpoly, *powers: tuple[int, int]) -> list[fmpq_mpoly]:
    found = coefficients(polynomial)
    return [found.get(pair, 0 * polynomial) for pair in powers]
