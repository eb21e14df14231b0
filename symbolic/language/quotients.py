"""Quotients of polynomials whose unknowns, the atoms, are terms. FLINT does the arithmetic."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from symbolic.language.balls import to_fmpq, to_fraction
from symbolic.language.terms import ONE, Term, add, call, scaled

_MAX_MONOMIALS = 20_000
MAX_DEGREE = 2_000
_MAX_BITS = 200_000
MAX_FACTORED_MONOMIALS = 60


class StartAgain(Exception):
    """More atoms are needed than the ring has, or an exponential needs a finer unit."""


class KeepWhole(Exception):
    """No law applies to this subterm, or expanding it would cost too much, so it becomes an atom."""


class Ratio(NamedTuple):
    """In lowest terms, with a monic denominator."""

    top: fmpq_mpoly
    bottom: fmpq_mpoly

    @property
    def constant(self) -> Fraction | None:
        if not (self.top.is_constant() and self.bottom.is_one()):
            return None
        return self.leading

    @property
    def leading(self) -> Fraction:
        """The numerator's first coefficient."""
        return Fraction(0) if self.top.is_zero() else to_fraction(self.top.leading_coefficient())


class Quotients:
    def __init__(self, capacity: int) -> None:
        self._ring = fmpq_mpoly_ctx.get(("a", capacity), "deglex")
        self._one = self._ring.constant(1)
        self._atoms: list[Term] = []
        self._indices: dict[Term, int] = {}
        self._radicands: dict[int, tuple[int, fmpq_mpoly]] = {}
        """For an atom r that is a root: q and the polynomial equal to r^q."""

    @property
    def is_full(self) -> bool:
        return len(self._atoms) == self._ring.nvars()

    def number(self, value: Fraction | int) -> Ratio:
        return Ratio(self._ring.constant(to_fmpq(value)), self._one)

    def atom(self, term: Term) -> Ratio:
        if term not in self._indices:
            if self.is_full:
                raise StartAgain
            self._indices[term] = len(self._atoms)
            self._atoms.append(term)
        return Ratio(self._ring.gen(self._indices[term]), self._one)

    def _ratio(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> Ratio:
        top, bottom = self._reduce_roots(top), self._reduce_roots(bottom)
        if bottom.is_one():
            return Ratio(top, bottom)
        if bottom.is_zero():
            raise KeepWhole
        common = top.gcd(bottom)
        common *= (bottom / common).leading_coefficient()
        return Ratio(top / common, bottom / common)

    def _reduce_roots(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        # A radicand holds only earlier atoms, so one pass from the last is enough.
        for index, (order, radicand) in reversed(self._radicands.items()):
            while polynomial.degrees()[index] >= order:
                quotient, remainder = divmod(polynomial, self._ring.gen(index) ** order)
                polynomial = _times(quotient, radicand) + remainder
        return polynomial

    def sum(self, parts: Iterable[Ratio]) -> Ratio:
        def plus(a: Ratio, b: Ratio) -> Ratio:
            if a.bottom == b.bottom:
                return self._ratio(a.top + b.top, a.bottom)
            return self._ratio(_times(a.top, b.bottom) + _times(b.top, a.bottom), _times(a.bottom, b.bottom))

        # Like denominators first, so that terms cancel before they are multiplied out.
        groups: dict[str, Ratio] = {}
        for part in parts:
            key = str(part.bottom)
            groups[key] = plus(groups[key], part) if key in groups else part
        return reduce(plus, groups.values(), self.number(0))

    def negate(self, a: Ratio) -> Ratio:
        return Ratio(-a.top, a.bottom)

    def product(self, parts: Iterable[Ratio]) -> Ratio:
        def times(a: Ratio, b: Ratio) -> Ratio:
            return self._ratio(_times(a.top, b.top), _times(a.bottom, b.bottom))

        return reduce(times, parts, self.number(1))

    def power(self, base: Ratio, exponent: int) -> Ratio:
        top, bottom = base if exponent >= 0 else reversed(base)
        return self._ratio(_raised(top, abs(exponent)), _raised(bottom, abs(exponent)))

    def radical(self, term: Term, order: int, radicand: Ratio) -> Ratio:
        atom = self.atom(term)
        if radicand.bottom.is_one():
            self._radicands[self._indices[term]] = (order, radicand.top)
        return atom

    def factors(self, a: Ratio) -> tuple[Fraction, list[tuple[Ratio, int]]]:
        """A constant, and monic factors with their multiplicities, negative for the denominator's."""
        factors = []
        for polynomial, direction in ((a.top, 1), (a.bottom, -1)):
            cheap = len(polynomial) <= MAX_FACTORED_MONOMIALS and polynomial.total_degree() <= 40
            for factor, count in polynomial.factor()[1] if cheap else [(polynomial, 1)]:
                factors.append((Ratio(factor / factor.leading_coefficient(), self._one), direction * count))
        return a.leading, factors

    def monomials(self, polynomial: fmpq_mpoly) -> Iterator[tuple[Fraction, list[tuple[Term, int]]]]:
        for exponents, coefficient in polynomial.terms():
            powers = [(atom, int(n)) for atom, n in zip(self._atoms, exponents, strict=False) if n]
            yield to_fraction(coefficient), powers

    def polynomial_term(self, polynomial: fmpq_mpoly) -> Term:
        parts = [
            scaled(coefficient, monomial_term(powers)) for coefficient, powers in self.monomials(polynomial)
        ]
        return add(sorted(parts, key=lambda part: part.has_minus_sign))

    def term(self, a: Ratio) -> Term:
        """Written as 1/(b − a), and not as −1/(a − b)."""
        direction = -1 if len(a.bottom) > 1 and all(c < 0 for c in a.top.coeffs()) else 1
        return self.polynomial_term(direction * a.top) / self.polynomial_term(direction * a.bottom)


def monomial_term(powers: list[tuple[Term, int]]) -> Term:
    factors = (
        call("exp", scaled(Fraction(n), atom.args[0])) if atom.op == "exp" and n > 1 else atom**n
        for atom, n in powers
    )
    return reduce(Term.__mul__, factors, ONE)


def _times(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    if len(a) * len(b) > _MAX_MONOMIALS or a.total_degree() + b.total_degree() > MAX_DEGREE:
        raise KeepWhole
    return a * b


def _raised(base: fmpq_mpoly, exponent: int) -> fmpq_mpoly:
    if exponent <= 1 or base.is_zero():
        return base**exponent
    bits = max(c.height_bits() for c in base.coeffs())
    if (
        exponent * bits > _MAX_BITS
        or exponent * base.total_degree() > MAX_DEGREE
        or math.comb(exponent + len(base) - 1, exponent) > _MAX_MONOMIALS // 10
    ):
        raise KeepWhole
    return base**exponent
