"""Exact cancellation.

A term becomes a quotient of polynomials whose unknowns ("atoms") are its names and whatever is not
arithmetic: exponentials, logarithms, roots, absolute values, conditionals. Atoms are normalised so
that the usual laws (exp(a+b) = exp(a)·exp(b), log(ab) = log|a| + log|b|, sqrt(a)² = a,
max(a, b) = (a + b + |a − b|)/2) become polynomial identities, which FLINT decides.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, TypeVar

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from symbolic.language.addends import addends
from symbolic.language.calculus import derivative
from symbolic.language.operators import EIGHTH_TURN, TRANSCENDENTAL, Operator, operator_named
from symbolic.language.terms import ONE, Term, add, call, name, scaled, substitute

T = TypeVar("T")

_MAX_MONOMIALS = 20_000
_MAX_DEGREE = 2_000
_MAX_BITS = 200_000
_MAX_FACTORED_MONOMIALS = 60


def simplify(term: Term) -> Term:
    """A term that is defined, and equal to this one, wherever this one is defined.

    It may be defined in more places (`x/x` becomes 1), so definedness must be shown on the original.
    """
    return _computed(_Algebra.canonical, term)


def factorise(term: Term) -> tuple[Fraction, list[tuple[Term, int]]]:
    """`simplify(term)` as a constant and factors, with negative multiplicities in the denominator."""
    return _computed(_Algebra.factorised, term)


def _computed(method: Callable[[_Algebra, Term], T], term: Term) -> T:
    capacity = 8
    units: dict[Term, Fraction] = {}
    while True:
        algebra = _Algebra(capacity, units)
        try:
            for word in sorted(term.names):  # so that a polynomial has one spelling, whatever its source
                algebra.declare(word)
            return method(algebra, term)
        except _StartAgain:
            capacity *= 4 if algebra.is_full else 1


def cancels(term: Term) -> bool:
    """Whether the term is shown to be zero wherever it is defined. False means only "not shown"."""
    return _computed(_Algebra.is_zero, term)


class _StartAgain(Exception):
    """More atoms are needed than the ring has, or an exponential needs a finer unit."""


class _KeepWhole(Exception):
    """No law applies to this subterm, or expanding it would cost too much, so it becomes an atom."""


class _Ratio(NamedTuple):
    """In lowest terms, with a monic denominator."""

    top: fmpq_mpoly
    bottom: fmpq_mpoly

    @property
    def constant(self) -> Fraction | None:
        if not (self.top.is_constant() and self.bottom.is_one()):
            return None
        return Fraction(0) if self.top.is_zero() else _fraction(self.top.leading_coefficient())


class _Algebra:
    def __init__(self, capacity: int, units: dict[Term, Fraction]) -> None:
        self._ring = fmpq_mpoly_ctx.get(("a", capacity), "deglex")
        self._one = self._ring.constant(1)
        self._units = units
        """The atom for the exponentials of a term t is exp(units[t]·t); the others are its powers."""
        self._atoms: list[Term] = []
        self._indices: dict[Term, int] = {}
        self._radicands: dict[int, tuple[int, fmpq_mpoly]] = {}
        """For an atom r that is a root: q and the polynomial equal to r^q."""
        self._forms: dict[Term, _Ratio] = {}

    @property
    def is_full(self) -> bool:
        return len(self._atoms) == self._ring.nvars()

    def canonical(self, term: Term) -> Term:
        if term.is_condition:
            return term.with_args([self.canonical(arg) for arg in term.args])
        return self._term(self._form(term))

    def declare(self, word: str) -> None:
        self._form(name(word))

    def is_zero(self, term: Term) -> bool:
        return self._form(term).top.is_zero()

    def factorised(self, term: Term) -> tuple[Fraction, list[tuple[Term, int]]]:
        form = self._form(term)
        scale, factors = (Fraction(0), []) if form.top.is_zero() else self._factors(form)
        return scale, [(self._term(factor), count) for factor, count in factors if factor.constant is None]

    def _form(self, term: Term) -> _Ratio:
        if term not in self._forms:
            try:
                self._forms[term] = self._expand(term)
            except _KeepWhole:
                self._forms[term] = self._atom(term.with_args([self.canonical(arg) for arg in term.args]))
        return self._forms[term]

    def _expand(self, term: Term) -> _Ratio:
        if term.op == "number":
            return self._number(term.value)
        if term.op in ("name", "if", "floor", "polyroot"):
            raise _KeepWhole
        operator = operator_named(term.op)
        if operator.definition:
            return self._form(operator.definition(*term.args))
        args = [self._form(arg) for arg in term.args]
        match term.op:
            case "add":
                return self._sum(args)
            case "neg":
                return self._negate(args[0])
            case "mul":
                return self._product(args)
            case "div":
                return self._product([args[0], self._power(args[1], -1)])
            case "pow":
                return self._real_power(*args)
            case "sqrt":
                return self._root(args[0], 2)
            case "abs":
                return self._absolute(args[0])
            case "min" | "max":
                return self._extreme(args, 1 if term.op == "max" else -1)
            case "exp":
                return self._exponential(args[0])
            case "log":
                return self._logarithm(args[0])
        if term.op in TRANSCENDENTAL:
            return self._by_symmetry(operator, args[0])
        raise _KeepWhole

    # Arithmetic on quotients

    def _number(self, value: Fraction | int) -> _Ratio:
        return _Ratio(self._ring.constant(fmpq(*value.as_integer_ratio())), self._one)

    def _atom(self, term: Term) -> _Ratio:
        if term not in self._indices:
            if self.is_full:
                raise _StartAgain
            self._indices[term] = len(self._atoms)
            self._atoms.append(term)
        return _Ratio(self._ring.gen(self._indices[term]), self._one)

    def _ratio(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> _Ratio:
        top, bottom = self._reduce_roots(top), self._reduce_roots(bottom)
        if bottom.is_one():
            return _Ratio(top, bottom)
        if bottom.is_zero():
            raise _KeepWhole
        common = top.gcd(bottom)
        common *= (bottom / common).leading_coefficient()
        return _Ratio(top / common, bottom / common)

    def _reduce_roots(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        # A radicand holds only earlier atoms, so one pass from the last is enough.
        for index, (order, radicand) in reversed(self._radicands.items()):
            while polynomial.degrees()[index] >= order:
                quotient, remainder = divmod(polynomial, self._ring.gen(index) ** order)
                polynomial = _times(quotient, radicand) + remainder
        return polynomial

    def _sum(self, parts: Iterable[_Ratio]) -> _Ratio:
        def plus(a: _Ratio, b: _Ratio) -> _Ratio:
            if a.bottom == b.bottom:
                return self._ratio(a.top + b.top, a.bottom)
            return self._ratio(_times(a.top, b.bottom) + _times(b.top, a.bottom), _times(a.bottom, b.bottom))

        # Like denominators first, so that terms cancel before they are multiplied out.
        groups: dict[str, _Ratio] = {}
        for part in parts:
            key = str(part.bottom)
            groups[key] = plus(groups[key], part) if key in groups else part
        return reduce(plus, groups.values(), self._number(0))

    def _negate(self, a: _Ratio) -> _Ratio:
        return _Ratio(-a.top, a.bottom)

    def _product(self, parts: Iterable[_Ratio]) -> _Ratio:
        def times(a: _Ratio, b: _Ratio) -> _Ratio:
            return self._ratio(_times(a.top, b.top), _times(a.bottom, b.bottom))

        return reduce(times, parts, self._number(1))

    def _power(self, base: _Ratio, exponent: int) -> _Ratio:
        top, bottom = base if exponent >= 0 else reversed(base)
        return self._ratio(_raised(top, abs(exponent)), _raised(bottom, abs(exponent)))

    # Normalising atoms

    def _real_power(self, base: _Ratio, exponent: _Ratio) -> _Ratio:
        value = exponent.constant
        if value is None:
            if (base.constant or 0) <= 0:
                raise _KeepWhole
            return self._exponential(self._product([exponent, self._logarithm(base)]))
        return self._power(self._root(base, value.denominator), value.numerator)

    def _root(self, radicand: _Ratio, order: int) -> _Ratio:
        if order == 1 or radicand.top.is_zero():
            return radicand
        if order > _MAX_DEGREE or (radicand.constant or 0) < 0:
            raise _KeepWhole
        scale, factors = self._factors(radicand)
        rest = self._product([radicand, self._number(1 / abs(scale))])
        outside = []
        # All or nothing: sqrt(x²·y) is defined at x = 0, y < 0, where |x|·sqrt(y) is not.
        if all(count % order == 0 for _, count in factors):
            outside = [self._power(self._absolute(factor), count // order) for factor, count in factors]
            rest = self._number(1)
        for prime, count in _prime_factors(abs(scale)):
            outside.append(self._number(Fraction(prime) ** (count // order)))
            if count % order:
                outside.append(self._power(self._root_atom(self._number(prime), order), count % order))
        return self._product(outside if rest.constant == 1 else [*outside, self._root_atom(rest, order)])

    def _root_atom(self, radicand: _Ratio, order: int) -> _Ratio:
        inner = self._term(radicand)
        term = call("sqrt", inner) if order == 2 else inner ** Fraction(1, order)
        return self._radical(term, order, radicand)

    def _radical(self, term: Term, order: int, radicand: _Ratio) -> _Ratio:
        atom = self._atom(term)
        if radicand.bottom.is_one():
            self._radicands[self._indices[term]] = (order, radicand.top)
        return atom

    def _absolute(self, a: _Ratio) -> _Ratio:
        if a.top.is_zero():
            return a
        scale = _fraction(a.top.leading_coefficient())
        monic = self._product([a, self._number(1 / scale)])
        if not all(map(self._is_plainly_non_negative, monic)):
            term = call("abs", self._term(monic))
            small = len(monic.top) <= _MAX_FACTORED_MONOMIALS // 6
            monic = self._radical(term, 2, self._power(monic, 2)) if small else self._atom(term)
        return self._product([self._number(abs(scale)), monic])

    def _is_plainly_non_negative(self, polynomial: fmpq_mpoly) -> bool:
        return all(
            coefficient > 0 and all(n % 2 == 0 or atom.op in ("exp", "abs", "sqrt") for atom, n in powers)
            for coefficient, powers in self._monomials(polynomial)
        )

    def _extreme(self, parts: list[_Ratio], direction: int) -> _Ratio:
        def of_two(a: _Ratio, b: _Ratio) -> _Ratio:
            gap = self._product([self._number(direction), self._absolute(self._sum([a, self._negate(b)]))])
            return self._product([self._number(Fraction(1, 2)), self._sum([a, b, gap])])

        return reduce(of_two, sorted(parts, key=str) if len(parts) > 2 else parts)

    def _exponential(self, exponent: _Ratio) -> _Ratio:
        below = self._polynomial_term(exponent.bottom)
        factors = []
        for coefficient, powers in self._monomials(exponent.top):
            base = _monomial_term(powers) / below
            if base.op == "log":
                inner = self._form(base.args[0])
                factors.append(self._real_power(inner, self._number(coefficient)))
                continue
            unit = self._units.setdefault(base, abs(coefficient))
            finer = _common_unit(unit, coefficient)
            if max(unit, abs(coefficient)) / finer > _MAX_DEGREE // 10:
                unit = abs(coefficient)
            elif finer != unit:
                self._units[base] = finer
                raise _StartAgain
            factors.append(self._power(self._atom(call("exp", scaled(unit, base))), int(coefficient / unit)))
        return self._product(factors)

    def _logarithm(self, a: _Ratio) -> _Ratio:
        if a.top.is_zero():
            raise _KeepWhole
        scale, factors = self._factors(a)
        parts = [(self._atom(call("log", prime)), count) for prime, count in _prime_factors(abs(scale))]
        for factor, count in factors:
            term = self._term(factor)
            if term.op == "exp":
                parts.append((self._form(term.args[0]), count))
            else:
                parts.append((self._atom(call("log", self._term(self._absolute(factor)))), count))
        return self._sum(self._product([part, self._number(count)]) for part, count in parts)

    def _by_symmetry(self, operator: Operator, argument: _Ratio) -> _Ratio:
        """Arguments that a symmetry of the function relates are given one atom."""
        if (
            operator.parity
            and not argument.top.is_zero()
            and _fraction(argument.top.leading_coefficient()) < 0
        ):
            mirrored = self._by_symmetry(operator, self._negate(argument))
            return self._product([self._number(operator.parity), mirrored])
        inner = self._term(argument)
        eighths = next((c for c, part in addends(inner) if part == EIGHTH_TURN), Fraction(0))
        if operator.sinusoid and abs(eighths) > 1:
            quarters, turned = round(eighths / 2), call(operator.name, name("t"))
            for _ in range(quarters % 4):
                turned = derivative(turned, "t")
            return self._form(substitute(turned, {"t": inner - 2 * quarters * EIGHTH_TURN}))
        if inner in operator.values:
            return self._form(operator.values[inner])
        term = call(operator.name, inner)
        if operator.square:
            return self._radical(term, 2, self._form(operator.square(inner)))
        return self._atom(term)

    def _factors(self, a: _Ratio) -> tuple[Fraction, list[tuple[_Ratio, int]]]:
        """A constant, and monic factors with their multiplicities, negative for the denominator's."""
        factors = []
        for polynomial, direction in ((a.top, 1), (a.bottom, -1)):
            cheap = len(polynomial) <= _MAX_FACTORED_MONOMIALS and polynomial.total_degree() <= 40
            for factor, count in polynomial.factor()[1] if cheap else [(polynomial, 1)]:
                factors.append((_Ratio(factor / factor.leading_coefficient(), self._one), direction * count))
        return _fraction(a.top.leading_coefficient()), factors

    # Back to terms

    def _monomials(self, polynomial: fmpq_mpoly) -> Iterator[tuple[Fraction, list[tuple[Term, int]]]]:
        for exponents, coefficient in polynomial.terms():
            powers = [(atom, int(n)) for atom, n in zip(self._atoms, exponents, strict=False) if n]
            yield _fraction(coefficient), powers

    def _polynomial_term(self, polynomial: fmpq_mpoly) -> Term:
        parts = [
            scaled(coefficient, _monomial_term(powers)) for coefficient, powers in self._monomials(polynomial)
        ]
        return add(sorted(parts, key=lambda part: part.has_minus_sign))

    def _term(self, a: _Ratio) -> Term:
        """Written as 1/(b − a), and not as −1/(a − b)."""
        direction = -1 if len(a.bottom) > 1 and all(c < 0 for c in a.top.coeffs()) else 1
        return self._polynomial_term(direction * a.top) / self._polynomial_term(direction * a.bottom)


def _monomial_term(powers: list[tuple[Term, int]]) -> Term:
    factors = (
        call("exp", scaled(Fraction(n), atom.args[0])) if atom.op == "exp" and n > 1 else atom**n
        for atom, n in powers
    )
    return reduce(Term.__mul__, factors, ONE)


def _times(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    if len(a) * len(b) > _MAX_MONOMIALS or a.total_degree() + b.total_degree() > _MAX_DEGREE:
        raise _KeepWhole
    return a * b


def _raised(base: fmpq_mpoly, exponent: int) -> fmpq_mpoly:
    if exponent <= 1 or base.is_zero():
        return base**exponent
    bits = max(c.height_bits() for c in base.coeffs())
    if (
        exponent * bits > _MAX_BITS
        or exponent * base.total_degree() > _MAX_DEGREE
        or math.comb(exponent + len(base) - 1, exponent) > _MAX_MONOMIALS // 10
    ):
        raise _KeepWhole
    return base**exponent


def _fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _common_unit(a: Fraction, b: Fraction) -> Fraction:
    return Fraction(math.gcd(a.numerator, b.numerator), math.lcm(a.denominator, b.denominator))


def _prime_factors(value: Fraction) -> list[tuple[int, int]]:
    """Small primes only: a large cofactor is left whole, which loses identities but no truth."""
    return [
        (int(prime), direction * int(count))
        for whole, direction in ((value.numerator, 1), (value.denominator, -1))
        for prime, count in fmpz(whole).factor_smooth(12)
    ]
