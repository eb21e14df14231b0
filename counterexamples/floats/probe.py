"""Calling a user's function, and trusting its values only up to a margin."""

from __future__ import annotations

import math
import reprlib
import struct
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, TypeAlias

from symbolic.deadline import Deadline
from symbolic.errors import InputError

SwitchingFunction: TypeAlias = Callable[[float, float], Any]
FloatPair: TypeAlias = tuple[float, float]

NOT_RANDOM = "It should return the probability of switching, and not make the draw."
DOUBLE_MARGIN, SINGLE_MARGIN = 1e-9, 1e-5
NUDGE = 10
"""Each payoff is moved by this many margins, as a part of the interval."""
_OVERSHOOT = 1 / 50
"""A value outside [0, 1] by this part of the margin is put down to rounding."""


class Fault(Exception):
    """At (x, y) the function gave no probability."""

    def __init__(self, x: float, y: float, what: str, hint: str = "") -> None:
        super().__init__(f"the function {what} at x = {x}, y = {y}. {hint}".strip())
        self.x, self.y = x, y


class OutOfTime(Exception):
    """The deadline passed between two calls of the function."""


class Probe:
    """A switching function on an interval, with the margin by which its values are trusted."""

    def __init__(
        self, function: SwitchingFunction, interval: FloatPair, clip: bool, deadline: Deadline
    ) -> None:
        self._function, self._clip, self._deadline = function, clip, deadline
        self.low, self.high = interval
        self.margin = DOUBLE_MARGIN
        self.calls = 0

    def calibrate(self, payoffs: Sequence[float], margin: float | None) -> None:
        """Refuse a function that is random, and fit the margin to the precision in which it computes."""
        values = {point: self._value(*point) for point in product(payoffs, repeat=2)}
        for (x, y), value in values.items():
            if (again := self._value(x, y)) != value:
                cause = f"the function returned {value} and then {again} at x = {x}, y = {y}"
                raise InputError(cause, hint=NOT_RANDOM)
        chances = [value for value in values.values() if 0 <= value <= 1]
        single = _fit("f", chances) and not _fit("e", chances)  # 0, 1/2 and 1 fit in any precision
        magnification = max(1, max(-self.low, self.high) / (self.high - self.low))
        self.margin = margin or (SINGLE_MARGIN if single else DOUBLE_MARGIN) * magnification

    def chance(self, x: float, y: float) -> float:
        value = self._value(x, y)
        clipped = min(1.0, max(0.0, value))
        if abs(value - clipped) > self.margin * _OVERSHOOT and not self._clip:
            hint = "If your simulation tests random() < p, which clips p to [0, 1], pass clip=True."
            raise Fault(x, y, f"returns {value}, which is {'below 0' if value < 0 else 'above 1'},", hint)
        return clipped

    def net_range(self, x: float, y: float) -> FloatPair:
        """The least and greatest net switching, as each payoff is nudged down, left alone or nudged up."""
        nets = [self.chance(u, v) - self.chance(v, u) for u, v in product(self._nudged(x), self._nudged(y))]
        return min(nets), max(nets)

    def _nudged(self, payoff: float) -> set[float]:
        step = NUDGE * self.margin * (self.high - self.low)
        return {self.within(payoff - step), payoff, self.within(payoff + step)}

    def within(self, payoff: float) -> float:
        return min(self.high, max(self.low, payoff + 0.0))

    def _value(self, x: float, y: float) -> float:
        if self._deadline.passed:
            raise OutOfTime
        self.calls += 1
        try:
            value = self._function(x, y)
        except Exception as error:
            raise Fault(x, y, f"raises {type(error).__name__} ({error})") from error
        try:
            if not math.isnan(value):
                return float(value)
        except (TypeError, OverflowError):
            raise Fault(x, y, f"returns {reprlib.repr(value)}, which is no probability,") from None
        raise Fault(x, y, "returns NaN")


def _fit(precision: str, values: Sequence[float]) -> bool:
    return all(struct.unpack(precision, struct.pack(precision, value)) == (value,) for value in values)
