"""Rational functions from SymPy, written as they are in print: factored, with 1 − δ rather than δ − 1."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple

import sympy

from symbolic.errors import InputError
from symbolic.language.sympy_terms import Expression, from_sympy, to_sympy
from symbolic.language.terms import ONE, ZERO, Term, add, scaled, subterms

MAX_NAMES = 20
MAX_DEGREE = 60
MAX_MONOMIALS = 2_000
_SHORTER = "Put one name in place of a long formula."


def factors(polynomial: Expression) -> tuple[Fraction, list[tuple[Term, int]]]:
    """A constant, and the irreducible factors with their powers. Each starts with a positive lowest term."""
    constant, powers = sympy.factor_list(polynomial)
    written = []
    for factor, power in powers:
        addends = factor.as_ordered_terms(order="rev-grlex")
        sign = -1 if addends[0].could_extract_minus_sign() else 1
        constant *= sign**power
        written.append((add(from_sympy(sign * addend) for addend in addends), int(power)))
    return Fraction(constant.p, constant.q), sorted(written, key=lambda pair: pair[0].size)


def quotient(expression: Expression) -> Term:
    (above, top), (below, bottom) = map(factors, sympy.fraction(sympy.cancel(expression)))
    if above / below < 0 and [(factor.op, power) for factor, power in top] == [("add", 1)]:
        above, top = -above, [(from_sympy(-to_sympy(top[0][0])), 1)]  # a − 2 rather than −(2 − a)
    return scaled(above / below, product(top) / product(bottom)) if above else ZERO


def product(powers: list[tuple[Term, int]]) -> Term:
    return math.prod((factor**power for factor, power in powers), start=ONE)


class _Size(NamedTuple):
    """Bounds for a polynomial that is multiplied out."""

    degree: int = 0
    monomials: int = 1

    def times(self, other: _Size) -> _Size:
        return _Size(self.degree + other.degree, self.monomials * other.monomials)

    def plus(self, other: _Size) -> _Size:
        return _Size(max(self.degree, other.degree), self.monomials + other.monomials)

    def power(self, exponent: int) -> _Size:
        return _Size(self.degree * exponent, math.comb(self.monomials + exponent - 1, exponent))

    def in_names(self, count: int) -> _Size:
        return _Size(self.degree, min(self.monomials, math.comb(self.degree + count, count)))


def check_expansion(formula: Term) -> None:
    """Refuse a rational function that could be too large to factor, without multiplying it out."""
    if len(formula.names) > MAX_NAMES:
        raise InputError(f"{len(formula.names)} names are past the limit of {MAX_NAMES}", hint=_SHORTER)
    sizes: dict[Term, list[_Size]] = {}
    for node in subterms(formula):
        quotient = _quotient_size(node, [sizes[arg] for arg in node.args])
        sizes[node] = [size.in_names(len(node.names)) for size in quotient]
        if any(size.degree > MAX_DEGREE or size.monomials > MAX_MONOMIALS for size in sizes[node]):
            raise InputError(
                f"multiplied out, the result could pass the limit of degree {MAX_DEGREE} "
                f"or of {MAX_MONOMIALS:,} terms",
                hint=_SHORTER,
            )


def _quotient_size(node: Term, parts: list[list[_Size]]) -> tuple[_Size, _Size]:
    """The sizes of the numerator and the denominator, from those of the operands."""
    if not node.names or node.op == "name":
        return _Size(degree=len(node.names)), _Size()
    (top, bottom), *others = parts
    if node.op == "pow":
        exponent = int(node.args[1].value)
        top, bottom = top.power(abs(exponent)), bottom.power(abs(exponent))
        return (top, bottom) if exponent >= 0 else (bottom, top)
    for above, below in others:
        if node.op == "add":
            top, bottom = top.times(below).plus(above.times(bottom)), bottom.times(below)
        elif node.op == "div":
            top, bottom = top.times(below), bottom.times(above)
        else:
            top, bottom = top.times(above), bottom.times(below)
    return top, bottom
