"""Exact real numbers: `Fraction` where that is enough, and `Real` for sqrt(2), log(2) and the like.

The two mix freely in arithmetic and comparisons. A comparison is never a guess: it is settled by a
ball that excludes zero, by exact cancellation, or by a separation bound, or it raises `Unsettled`.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, TypeAlias

from flint import arb

from symbolic.language.algebra import cancels, simplify
from symbolic.language.balls import Precision, ball, separation_bits, to_fraction
from symbolic.language.terms import (
    ONE,
    ROOT_VARIABLE,
    ZERO,
    Term,
    add,
    call,
    number,
    scaled,
    substitute,
    subterms,
)
from symbolic.language.text import fraction_text, to_text

Number: TypeAlias = "Fraction | Real"
_Operand: TypeAlias = "Fraction | Real | int"

_PRECISIONS = (64, 256, 2048, 16384)
_MAX_SEPARATION_BITS = 400_000
_MAX_SIMPLIFIED_NODES = 2_000
_MAX_TIDIED_PARTS = 30
_LONGEST_PLAIN, _LONGEST_READABLE = 20, 60


class Unsettled(ArithmeticError):
    """A number is too close to zero to tell its sign, and is not shown to be zero."""


def _is_multiple_of_equation(term: Term, root: Term) -> bool:
    nought = substitute(root.equation, {ROOT_VARIABLE: root})
    factor = simplify(term / nought)
    return ball(factor, _PRECISIONS[1]).is_finite() and cancels(term - factor * nought)


class Real:
    """A rational combination of closed terms, each of which is defined and has no cases."""

    def __init__(self, parts: Mapping[Term, Fraction]) -> None:
        self.parts = parts

    @classmethod
    def of(cls, term: Term) -> Real:
        return cls({term: Fraction(1)})

    @cached_property
    def term(self) -> Term:
        return add(scaled(coefficient, part) for part, coefficient in self.parts.items())

    @cached_property
    def _simplified(self) -> Term:
        if self.term.size > _MAX_SIMPLIFIED_NODES:
            return self.term
        roots = (node for node in subterms(self.term) if node.op == "root_between")
        return (
            ZERO if any(_is_multiple_of_equation(self.term, root) for root in roots) else simplify(self.term)
        )

    def ball(self, bits: int = 53) -> arb:
        """A ball with that many correct leading bits, or failing that the tightest one tried."""
        for precision in _PRECISIONS:
            value = ball(self.term if precision == _PRECISIONS[0] else self._simplified, precision + bits)
            if value.rel_accuracy_bits() >= bits:
                break
        return value

    @cached_property
    def sign(self) -> int:
        value = self.ball(2)
        if value.is_zero() or not value.contains(0):
            return _ball_sign(value)
        bits = separation_bits(self._simplified)
        if bits <= _MAX_SEPARATION_BITS:
            value = ball(self._simplified, 2 * math.ceil(bits) + 64)
            if value.is_finite() and not value.contains(0):
                return _ball_sign(value)
            with Precision():
                if abs(value) < arb(2) ** -math.ceil(bits):
                    return 0
        raise Unsettled("a number is too close to 0 for its sign to be certain")

    def __repr__(self) -> str:
        return to_text(term_of(tidy(self)))

    def __float__(self) -> float:
        return float(self.ball())

    def __floor__(self) -> int:
        value = self.ball()
        if not -(2**50) < value < 2**50:
            raise Unsettled("a number is too large for its floor to be certain")
        nearest = round(float(value))
        return nearest if self >= nearest else nearest - 1

    def __bool__(self) -> bool:
        return self.sign != 0

    def __hash__(self) -> int:
        return hash(float(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Real | Fraction | int) and sign(self - other) == 0

    def __lt__(self, other: _Operand) -> bool:
        return sign(self - other) < 0

    def __le__(self, other: _Operand) -> bool:
        return sign(self - other) <= 0

    def __gt__(self, other: _Operand) -> bool:
        return sign(self - other) > 0

    def __ge__(self, other: _Operand) -> bool:
        return sign(self - other) >= 0

    def __add__(self, other: _Operand) -> Number:
        return total([self, other])

    def __radd__(self, other: _Operand) -> Number:
        return total([other, self])

    def __neg__(self) -> Number:
        return self * -1

    def __abs__(self) -> Number:
        return self * self.sign

    def __sub__(self, other: _Operand) -> Number:
        return total([self, -other])

    def __rsub__(self, other: _Operand) -> Number:
        return total([other, -self])

    def __mul__(self, other: _Operand) -> Number:
        if isinstance(other, Real):
            return Real.of(call("mul", self.term, other.term))
        return Real({part: c * other for part, c in self.parts.items()}) if other else Fraction(0)

    __rmul__ = __mul__

    def __truediv__(self, other: _Operand) -> Number:
        return self * (Fraction(1) / other)

    def __rtruediv__(self, other: Fraction | int) -> Number:
        if not self:
            raise ZeroDivisionError("division by zero")
        return Real.of(call("div", 1, self.term)) * other

    def __pow__(self, exponent: int) -> Number:
        if exponent < 0:
            return 1 / self**-exponent
        return Real.of(self.term**exponent) if exponent else Fraction(1)


def _ball_sign(value: arb) -> int:
    return (value > 0) - (value < 0)


def sign(value: _Operand) -> int:
    return value.sign if isinstance(value, Real) else (value > 0) - (value < 0)


def total(values: Iterable[_Operand]) -> Number:
    """Like `sum`, in time linear in the number of irrational parts."""
    rational = Fraction(0)
    parts: dict[Term, Fraction] = {}
    for value in values:
        if isinstance(value, Real):
            for part, coefficient in value.parts.items():
                parts[part] = parts[part] + coefficient if part in parts else coefficient
        else:
            rational += value
    if not parts:
        return rational
    rational += parts.pop(ONE, 0)
    parts = {part: coefficient for part, coefficient in parts.items() if coefficient}
    return Real({ONE: rational, **parts} if rational else parts) if parts else rational


def term_of(value: _Operand) -> Term:
    return value.term if isinstance(value, Real) else number(value)


def tidy(value: Number) -> Number:
    """The same number in its shorter spelling: a `Fraction` if it cancels to one.

    A long sum is left as it is unless it is 0, since putting it over one denominator is slow.
    """
    if not isinstance(value, Real):
        return value
    if len(value.parts) > _MAX_TIDIED_PARTS and not ball(value.term, _PRECISIONS[1]).contains(0):
        return value
    short = value._simplified
    if short.op == "number":
        return short.value
    return Real.of(short) if short.size <= value.term.size else value


def approximate(value: Number, bits: int = 53) -> Fraction:
    """A rational within a relative error of 2^−bits; the number itself if it is rational."""
    if not isinstance(value, Real):
        return value
    if not value:
        return Fraction(0)
    middle = value.ball(bits).mid()
    with Precision():
        if not arb(2) ** -_MAX_SEPARATION_BITS < abs(middle) < arb(2) ** _MAX_SEPARATION_BITS:
            raise Unsettled("a number is too large or too small to write as a fraction")
    return to_fraction(middle)


class Shown(NamedTuple):
    """A number for people to read. Either part may be empty."""

    exact: str
    decimal: str

    @property
    def is_long(self) -> bool:
        """Then the decimal comes first."""
        return len(self.exact) > _LONGEST_PLAIN

    def __str__(self) -> str:
        if self.is_long:
            return f"about {self.decimal} (exactly {self.exact})"
        return " ≈ ".join(filter(None, self)) if self.exact else f"about {self.decimal}"


def show(value: Number | float, digits: int = 4) -> Shown:
    """Exact where that can be read, and as a decimal too unless it is a short fraction."""
    exact = (
        "" if isinstance(value, float) else str(value) if isinstance(value, Real) else fraction_text(value)
    )
    if isinstance(value, Fraction) and len(exact) <= _LONGEST_PLAIN:
        return Shown(exact, "")
    return Shown(exact if len(exact) <= _LONGEST_READABLE else "", significant(value, digits))


def distinct(values: Iterable[Number]) -> list[Number]:
    """In increasing order. A set would not do: a `Real` may equal a `Fraction` and hash differently."""
    return [value for value, _ in groupby(sorted(values))]


def significant(value: Number | float, digits: int = 4) -> str:
    """A decimal approximation for reading, with no overflow or underflow."""
    if isinstance(value, float):
        return f"{value:.{digits}g}"
    around = value.ball() if isinstance(value, Real) else ball(number(value), 64)
    if around.contains(0):
        return "0"
    rounded = float(around)
    return f"{rounded:.{digits}g}" if 1e-300 < abs(rounded) < 1e300 else around.str(digits, radius=False)
