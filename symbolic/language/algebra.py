"""Exact cancellation.

A term becomes a quotient of polynomials whose unknowns ("atoms") are its names and whatever is not
arithmetic: exponentials, logarithms, roots, absolute values, conditionals. Atoms are normalised so
that the usual laws (exp(a+b) = exp(a)·exp(b), log(ab) = log|a| + log|b|, sqrt(a)² = a,
max(a, b) = (a + b + |a − b|)/2) become polynomial identities, which FLINT decides.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import TypeVar

from flint import fmpq_mpoly, fmpz

from symbolic.language.addends import addends
from symbolic.language.calculus import derivative
from symbolic.language.operators import EIGHTH_TURN, TRANSCENDENTAL, Operator, operator_named
from symbolic.language.quotients import (
    MAX_DEGREE,
    MAX_FACTORED_MONOMIALS,
    KeepWhole,
    Quotients,
    Ratio,
    StartAgain,
    monomial_term,
)
from symbolic.language.terms import NAMED_ROOTS, Term, add, call, name, rewrite, scaled, substitute, subterms

T = TypeVar("T")

_MOST_ANGLES = 4
_SINUSOIDS = {op for op in TRANSCENDENTAL if operator_named(op).sinusoid}


def simplify(term: Term) -> Term:
    """A term that is defined, and equal to this one, wherever this one is defined.

    It may be defined in more places (`x/x` becomes 1), so definedness must be shown on the original.
    """
    if term.op in ("number", "name"):
        return term
    spellings = dict.fromkeys([term, with_single_angles(term)])
    return min((_computed(_Algebra.canonical, spelling) for spelling in spellings), key=lambda t: t.size)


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
                algebra.atom(name(word))
            return method(algebra, term)
        except StartAgain:
            capacity *= 4 if algebra.is_full else 1


def cancels(term: Term) -> bool:
    """Whether the term is shown to be zero wherever it is defined. False means only "not shown"."""
    return any(_computed(_Algebra.is_zero, t) for t in dict.fromkeys([term, with_single_angles(term)]))


def with_single_angles(term: Term) -> Term:
    """An equal term, by f(a + b) = f(a)·cos(b) + f′(a)·sin(b), which holds of every sinusoid."""
    return rewrite(term, _split_angle) if any(node.op in _SINUSOIDS for node in subterms(term)) else term


def _split_angle(term: Term) -> Term:
    if term.op not in _SINUSOIDS:
        return term
    angles = []
    for coefficient, part in addends(term.args[0]):
        times = (
            abs(coefficient.numerator)
            if part != EIGHTH_TURN and abs(coefficient.numerator) <= _MOST_ANGLES
            else 1
        )
        angles += [scaled(coefficient / times, part)] * times if times else []
    if not 1 < len(angles) <= _MOST_ANGLES:
        return term
    first, rest = angles[0], add(angles[1:])
    slope = substitute(derivative(call(term.op, name("t")), "t"), {"t": first})
    cosine, sine = (_split_angle(call(op, rest)) for op in ("cos", "sin"))
    return call(term.op, first) * cosine + slope * sine


class _Algebra(Quotients):
    def __init__(self, capacity: int, units: dict[Term, Fraction]) -> None:
        super().__init__(capacity)
        self._units = units
        """The atom for the exponentials of a term t is exp(units[t]·t); the others are its powers."""
        self._forms: dict[Term, Ratio] = {}

    def canonical(self, term: Term) -> Term:
        if term.is_condition:
            return term.with_args([self.canonical(arg) for arg in term.args])
        return self.term(self._form(term))

    def is_zero(self, term: Term) -> bool:
        return self._form(term).top.is_zero()

    def factorised(self, term: Term) -> tuple[Fraction, list[tuple[Term, int]]]:
        form = self._form(term)
        scale, factors = (Fraction(0), []) if form.top.is_zero() else self.factors(form)
        return scale, [(self.term(factor), count) for factor, count in factors if factor.constant is None]

    def _form(self, term: Term) -> Ratio:
        if term not in self._forms:
            try:
                self._forms[term] = self._expand(term)
            except KeepWhole:
                self._forms[term] = self.atom(term.with_args([self.canonical(arg) for arg in term.args]))
        return self._forms[term]

    def _expand(self, term: Term) -> Ratio:
        if term.op == "number":
            return self.number(term.value)
        if term.op in ("name", "apply", "sum", "if", "floor", *NAMED_ROOTS):
            raise KeepWhole
        operator = operator_named(term.op)
        if operator.definition:
            return self._form(operator.definition(*term.args))
        args = [self._form(arg) for arg in term.args]
        match term.op:
            case "add":
                return self.sum(args)
            case "neg":
                return self.negate(args[0])
            case "mul":
                return self.product(args)
            case "div":
                return self.product([args[0], self.power(args[1], -1)])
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
        raise KeepWhole

    def _real_power(self, base: Ratio, exponent: Ratio) -> Ratio:
        value = exponent.constant
        if value is None:
            if (base.constant or 0) <= 0:
                raise KeepWhole
            return self._exponential(self.product([exponent, self._logarithm(base)]))
        return self.power(self._root(base, value.denominator), value.numerator)

    def _root(self, radicand: Ratio, order: int) -> Ratio:
        if order == 1 or radicand.top.is_zero():
            return radicand
        if order > MAX_DEGREE or (radicand.constant or 0) < 0:
            raise KeepWhole
        scale, factors = self.factors(radicand)
        rest = self.product([radicand, self.number(1 / abs(scale))])
        outside = []
        # All or nothing: sqrt(x²·y) is defined at x = 0, y < 0, where |x|·sqrt(y) is not.
        if all(count % order == 0 for _, count in factors):
            outside = [self.power(self._absolute(factor), count // order) for factor, count in factors]
            rest = self.number(1)
        for prime, count in _prime_factors(abs(scale)):
            outside.append(self.number(Fraction(prime) ** (count // order)))
            if count % order:
                outside.append(self.power(self._root_atom(self.number(prime), order), count % order))
        return self.product(outside if rest.constant == 1 else [*outside, self._root_atom(rest, order)])

    def _root_atom(self, radicand: Ratio, order: int) -> Ratio:
        inner = self.term(radicand)
        term = call("sqrt", inner) if order == 2 else inner ** Fraction(1, order)
        return self.radical(term, order, radicand)

    def _absolute(self, a: Ratio) -> Ratio:
        if a.top.is_zero():
            return a
        scale = a.leading
        monic = self.product([a, self.number(1 / scale)])
        if not all(map(self._is_plainly_non_negative, monic)):
            term = call("abs", self.term(monic))
            small = len(monic.top) <= MAX_FACTORED_MONOMIALS // 6
            monic = self.radical(term, 2, self.power(monic, 2)) if small else self.atom(term)
        return self.product([self.number(abs(scale)), monic])

    def _is_plainly_non_negative(self, polynomial: fmpq_mpoly) -> bool:
        return all(
            coefficient > 0 and all(n % 2 == 0 or atom.op in ("exp", "abs", "sqrt") for atom, n in powers)
            for coefficient, powers in self.monomials(polynomial)
        )

    def _extreme(self, parts: list[Ratio], direction: int) -> Ratio:
        def of_two(a: Ratio, b: Ratio) -> Ratio:
            gap = self.product([self.number(direction), self._absolute(self.sum([a, self.negate(b)]))])
            return self.product([self.number(Fraction(1, 2)), self.sum([a, b, gap])])

        return reduce(of_two, sorted(parts, key=str) if len(parts) > 2 else parts)

    def _exponential(self, exponent: Ratio) -> Ratio:
        below = self.polynomial_term(exponent.bottom)
        factors = []
        for coefficient, powers in self.monomials(exponent.top):
            base = monomial_term(powers) / below
            if base.op == "log":
                inner = self._form(base.args[0])
                factors.append(self._real_power(inner, self.number(coefficient)))
                continue
            unit = self._units.setdefault(base, abs(coefficient))
            finer = _common_unit(unit, coefficient)
            if max(unit, abs(coefficient)) / finer > MAX_DEGREE // 10:
                unit = abs(coefficient)
            elif finer != unit:
                self._units[base] = finer
                raise StartAgain
            factors.append(self.power(self.atom(call("exp", scaled(unit, base))), int(coefficient / unit)))
        return self.product(factors)

    def _logarithm(self, a: Ratio) -> Ratio:
        if a.top.is_zero():
            raise KeepWhole
        scale, factors = self.factors(a)
        parts = [(self.atom(call("log", prime)), count) for prime, count in _prime_factors(abs(scale))]
        for factor, count in factors:
            term = self.term(factor)
            if term.op == "exp":
                parts.append((self._form(term.args[0]), count))
            else:
                parts.append((self.atom(call("log", self.term(self._absolute(factor)))), count))
        return self.sum(self.product([part, self.number(count)]) for part, count in parts)

    def _by_symmetry(self, operator: Operator, argument: Ratio) -> Ratio:
        """Arguments that a symmetry of the function relates are given one atom."""
        if operator.parity and argument.leading < 0:
            mirrored = self._by_symmetry(operator, self.negate(argument))
            return self.product([self.number(operator.parity), mirrored])
        inner = self.term(argument)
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
            return self.radical(term, 2, self._form(operator.square(inner)))
        return self.atom(term)


def _common_unit(a: Fraction, b: Fraction) -> Fraction:
    return Fraction(math.gcd(a.numerator, b.numerator), math.lcm(a.denominator, b.denominator))


def _prime_factors(value: Fraction) -> list[tuple[int, int]]:
    """Small primes only: a large cofactor is left whole, which loses identities but no truth."""
    return [
        (int(prime), direction * int(count))
        for whole, direction in ((value.numerator, 1), (value.denominator, -1))
        for prime, count in fmpz(whole).factor_smooth(12)
    ]
