"""Rational functions from SymPy, written as they are in print: factored, with 1 − δ rather than δ − 1."""

from __future__ import annotations

import math
from fractions import Fraction

import sympy

from symbolic.language.sympy_terms import Expression, from_sympy, to_sympy
from symbolic.language.terms import ONE, ZERO, Term, add, scaled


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
