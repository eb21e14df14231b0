"""Rigorous bounds on a term over a box.

Arb's midpoint-radius balls overshoot (the ball for [0, 1] dips below 0, and its square root is NaN),
so an interval keeps two exact ends and Arb is only asked about the ends.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from symbolic.language.balls import Precision, root_ball, to_fmpq
from symbolic.language.operators import Operator, implementation, operator_named
from symbolic.language.terms import Term

_ZERO = arb(0)


class Interval(NamedTuple):
    """Both ends are finite and have radius zero, so comparing them is exact."""

    low: arb
    high: arb

    @classmethod
    def between(cls, low: Fraction, high: Fraction) -> Interval:
        with Precision():
            return _outward(arb(to_fmpq(low)), arb(to_fmpq(high)))


class _Unbounded(Exception):
    """The term may be undefined somewhere in the box, or is too large to bound."""


def enclose(term: Term, box: Mapping[str, Interval]) -> Interval | None:
    """Bounds on the term, which also prove it defined throughout the box; None if there are none."""
    return Encloser(box).bounds(term)


class Encloser:
    """Bounds over one box, each subterm's computed once. A name that is not in the box is unbounded."""

    def __init__(self, box: Mapping[str, Interval]) -> None:
        self._box = box
        self._known: dict[Term, Interval] = {}

    def bounds(self, term: Term) -> Interval | None:
        try:
            with Precision():
                return self._interval(term)
        except _Unbounded:
            return None

    def truth(self, condition: Term) -> bool | None:
        """True or False if the condition is defined and is that throughout the box."""
        try:
            with Precision():
                return self._truth(condition)
        except _Unbounded:
            return None

    def _interval(self, term: Term) -> Interval:
        known = self._known.get(term)
        if known is None:
            known = self._known[term] = self._compute(term)
        return known

    def _compute(self, term: Term) -> Interval:
        match term.op:
            case "number":
                value = arb(to_fmpq(term.value))
                return Interval(value.lower(), value.upper())
            case "name":
                if term.label not in self._box:
                    raise _Unbounded
                return self._box[str(term.label)]
            case "polyroot" | "root_between":
                root = root_ball(term)
                if root is None:
                    raise _Unbounded
                return _outward(root, root)
            case "if":
                taken = self._truth(term.args[0])
                if taken is not None:
                    return self._interval(term.args[1 if taken else 2])
                then, otherwise = self._interval(term.args[1]), self._interval(term.args[2])
                return Interval(min(then.low, otherwise.low), max(then.high, otherwise.high))
            case "mul" if term.args[0] == term.args[1]:
                return _whole_power(self._interval(term.args[0]), 2)
            case "pow" if term.args[1].op == "number" and term.args[1].value.denominator == 1:
                return _whole_power(self._interval(term.args[0]), int(term.args[1].value))
        if term.op in _ARITHMETIC:
            return _ARITHMETIC[term.op](*map(self._interval, term.args))
        operator = operator_named(term.op)
        if operator.definition and not operator.arb:
            return self._interval(operator.definition(*term.args))
        return _image(operator, [self._interval(arg) for arg in term.args])

    def _truth(self, term: Term) -> bool | None:
        match term.op:
            case "not":
                inner = self._truth(term.args[0])
                return None if inner is None else not inner
            case "and" | "or":
                decisive, result = term.op == "or", term.op == "and"
                unknown = False
                for arg in term.args:
                    truth = self._truth(arg)
                    if truth is decisive:
                        return decisive
                    unknown |= truth is None
                return None if unknown else result
        left, right = self._interval(term.args[0]), self._interval(term.args[1])
        signs = {-1} if left.low < right.high else set()
        signs |= {1} if left.high > right.low else set()
        signs |= {0} if left.low <= right.high and right.low <= left.high else set()
        wanted = SIGNS_OF[term.op]
        return True if signs <= wanted else False if signs.isdisjoint(wanted) else None


SIGNS_OF = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
"""For each comparison, the signs of left − right that make it true."""


def _outward(low: arb, high: arb) -> Interval:
    if not (low.is_finite() and high.is_finite()):
        raise _Unbounded
    return Interval(low.lower(), high.upper())


def _hull(*values: arb) -> Interval:
    if not all(map(arb.is_finite, values)):
        raise _Unbounded
    return Interval(min(map(arb.lower, values)), max(map(arb.upper, values)))


def _image(operator: Operator, args: list[Interval]) -> Interval:
    """Outside its domain an Arb function gives NaN or an infinity, which `_outward` refuses."""
    function, (lows, highs) = implementation(operator.name, "arb"), zip(*args, strict=True)
    if operator.increasing:
        image = _outward(function(*lows), function(*highs))
    else:
        image = _hull(function(*map(arb.union, lows, highs)))
    if not operator.bounds:
        return image
    return Interval(max(image.low, arb(operator.bounds[0])), min(image.high, arb(operator.bounds[1])))


def _add(first: Interval, *others: Interval) -> Interval:
    low, high = first
    for other in others:
        low, high = low + other.low, high + other.high
    return _outward(low, high)


def _negate(a: Interval) -> Interval:
    return _outward(-a.high, -a.low)


def _multiply(a: Interval, b: Interval) -> Interval:
    if a.low >= _ZERO and b.low >= _ZERO:
        return _outward(a.low * b.low, a.high * b.high)
    return _hull(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high)


def _divide(a: Interval, b: Interval) -> Interval:
    if b.low <= _ZERO <= b.high:
        raise _Unbounded
    return _hull(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high)


def _absolute(a: Interval) -> Interval:
    if a.low >= _ZERO:
        return a
    flipped = _negate(a)
    return Interval(max(flipped.low, _ZERO), max(flipped.high, a.high))


def _whole_power(a: Interval, exponent: int) -> Interval:
    if exponent < 0:
        return _divide(Interval(arb(1), arb(1)), _whole_power(a, -exponent))
    base = a if exponent % 2 else _absolute(a)
    return _outward(base.low**exponent, base.high**exponent)


def _power(base: Interval, exponent: Interval) -> Interval:
    if exponent.low == exponent.high and exponent.low.is_integer() and abs(exponent.low) < 2**30:
        return _whole_power(base, round(float(exponent.low)))
    if base.low < _ZERO or (base.low == _ZERO and exponent.low < _ZERO):
        raise _Unbounded
    # Monotone in each argument separately, so the extremes are at the corners; 0^0 is 1.
    return _hull(*[b**e if b > _ZERO else arb(0 if e > _ZERO else 1) for b in base for e in exponent])


_ARITHMETIC: dict[str, Callable[..., Interval]] = {
    "add": _add,
    "neg": _negate,
    "mul": _multiply,
    "div": _divide,
    "pow": _power,
    "abs": _absolute,
}
