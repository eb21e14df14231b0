"""When probabilities that do not sum to 1 may be rescaled."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from numbers import Rational, Real

MAX_ROUNDING = Fraction(1, 1000)
"""How far from 1 a sum of rounded probabilities may be."""

_FLOAT_PRECISION = Fraction(1, 2**52)
_SINGLE_PRECISION = Fraction(1, 2**23)


def is_float_noise(chance: object) -> bool:
    """Whether it is no further below 0 than 1 - 0.9 - 0.1 comes out in floats. Then it stands for 0."""
    return isinstance(chance, Fraction) and chance < 0 and -chance <= 4 * _FLOAT_PRECISION


def without_float_error(chances: Sequence[Fraction], given: Sequence[object]) -> Sequence[Fraction]:
    """Rescaled to sum to 1, if they were given as floats that miss it only as floats do, like thirds."""
    inexact = [value for value in given if isinstance(value, Real) and not isinstance(value, Rational)]
    if not inexact:
        return chances
    is_single = any(getattr(value, "itemsize", 8) < 8 for value in inexact)
    precision = _SINGLE_PRECISION if is_single else _FLOAT_PRECISION
    cleaned = [Fraction(0) if is_float_noise(chance) else chance for chance in chances]
    whole = sum(cleaned, Fraction(0))
    if abs(whole - 1) <= 4 * len(inexact) * precision:
        return [chance / whole for chance in cleaned]
    return chances


def rounding_allowance(last_places: Iterable[Fraction]) -> Fraction:
    """From the worth of each entry's last decimal digit, which is 0 for an integer or a fraction.

    A decimal printed from a float is no better than the float, however many digits it has.
    """
    errors = (max(place / 2, _FLOAT_PRECISION) for place in last_places if place)
    return min(MAX_ROUNDING, sum(errors, Fraction(0)))
