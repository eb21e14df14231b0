"""The exact value of a term at a point. This reading is what a formula means.

Conditionals, `and` and `or` are lazy, as in Python. 0^0 is 1. A negative base takes whole exponents only.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from operator import eq, ge, gt, le, lt, ne
from typing import TypeAlias, cast

from flint import fmpz

from symbolic.language.balls import root_ball
from symbolic.language.operators import operator_named
from symbolic.language.reals import Number, Real, sign, term_of, tidy
from symbolic.language.terms import Term, call, name

Point: TypeAlias = Mapping[str, Number]

_MAX_POWER_BITS = 200_000
_WORTH_REMEMBERING = 5
"""Nodes. Smaller subterms are quicker to compute again than to look up."""
COMPARE = {"<": lt, "<=": le, "==": eq, "!=": ne, ">=": ge, ">": gt}
_OUTSIDE = {-1: "is negative", 0: "is 0", 1: "is too large"}
_T = name("t")


class Undefined(ArithmeticError):
    """The formula has no value at the point, because `culprit` is what `remark` says."""

    def __init__(self, culprit: Term, remark: str) -> None:
        super().__init__(culprit, remark)
        self.culprit = culprit
        self.remark = remark

    def __str__(self) -> str:
        subject = "a divisor or argument" if self.culprit.op == "number" else self.culprit
        return f"{subject} {self.remark}"


def value_at(term: Term, point: Point) -> Number:
    """May raise `Undefined`, or `Unsettled` if the value hangs on a sign that cannot be told."""
    return _Evaluator(point).value(term)


def holds_at(condition: Term, point: Point) -> bool:
    return _Evaluator(point).truth(condition)


class _Evaluator:
    def __init__(self, point: Point) -> None:
        self._point = point
        self._known: dict[Term, Number] = {}

    def value(self, term: Term) -> Number:
        if not term.args:
            return self._point[term.label] if isinstance(term.label, str) else term.value
        if term.size < _WORTH_REMEMBERING:
            return self._compute(term)
        if (known := self._known.get(term)) is None:
            known = self._known[term] = self._compute(term)
        return known

    def truth(self, term: Term) -> bool:
        match term.op:
            case "and":
                return all(map(self.truth, term.args))
            case "or":
                return any(map(self.truth, term.args))
            case "not":
                return not self.truth(term.args[0])
        return bool(COMPARE[term.op](self.value(term.args[0]), self.value(term.args[1])))

    def _compute(self, term: Term) -> Number:
        if term.op == "if":
            return self.value(term.args[1 if self.truth(term.args[0]) else 2])
        args = [self.value(arg) for arg in term.args]
        operator = operator_named(term.op)
        if operator.exact:
            return cast("Number", operator.exact(*args))
        match term.op:
            case "div":
                if not args[1]:
                    raise Undefined(term.args[1], "is 0")
                return args[0] / args[1]
            case "pow" | "sqrt":
                return _power(term.args[0], args[0], tidy(args[1]) if term.op == "pow" else Fraction(1, 2))
            case "polyroot" | "root_between":
                if root_ball(term) is None:
                    raise Undefined(term, "names a root that does not exist")
                return Real.of(term)
        (argument,) = args
        if operator.domain and (needed := operator.domain(_T)) and not holds_at(needed, {"t": argument}):
            raise Undefined(term.args[0], _OUTSIDE[sign(argument)])
        known = operator.values.get(term_of(argument))
        return self.value(known) if known else Real.of(call(term.op, term_of(argument)))


def _power(base_term: Term, base: Number, exponent: Number) -> Number:
    whole = exponent.denominator == 1 if isinstance(exponent, Fraction) else exponent == math.floor(exponent)
    if whole:
        exponent = Fraction(math.floor(exponent))
    if not (whole and exponent >= 0):
        if sign(base) < 0 and not whole:
            raise Undefined(base_term, "is negative")
        if not base:
            if exponent < 0:
                raise Undefined(base_term, "is 0")
            return Fraction(0)
    if isinstance(base, Fraction) and base in (0, 1):
        return base if exponent else Fraction(1)
    if isinstance(exponent, Fraction):
        if isinstance(base, Real) and whole:
            return base**exponent.numerator
        if isinstance(base, Fraction) and (result := _rational_power(base, exponent)) is not None:
            return result
    if isinstance(exponent, Fraction) and exponent == Fraction(1, 2):
        if isinstance(base, Fraction):
            return Real.of(call("sqrt", base.numerator * base.denominator)) / base.denominator
        return Real.of(call("sqrt", base.term))
    return Real.of(call("pow", term_of(base), term_of(exponent)))


def _rational_power(base: Fraction, exponent: Fraction) -> Fraction | None:
    bits = max(map(int.bit_length, base.as_integer_ratio()))
    if bits * abs(exponent.numerator) > _MAX_POWER_BITS or exponent.denominator > bits:
        return None
    if exponent.denominator > 1:
        root = Fraction(*(int(fmpz(part).root(exponent.denominator)) for part in base.as_integer_ratio()))
        if root**exponent.denominator != base:
            return None
        base = root
    return base**exponent.numerator
