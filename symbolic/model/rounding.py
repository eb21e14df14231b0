"""When probabilities that do not sum to 1 may be rescaled."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

MAX_ROUNDING = Fraction(1, 1000)
"""How far from 1 a sum of rounded probabilities may be."""

_FLOAT_PRECISION = Fraction(1, 2**52)


def rounding_allowance(last_places: Iterable[Fraction]) -> Fraction:
    """From the worth of each entry's last decimal digit, which is 0 for an integer or a fraction.

    A decimal printed from a float is no better than the float, however many digits it has.
    """
    errors = (max(place / 2, _FLOAT_PRECISION) for place in last_places if place)
    return min(MAX_ROUNDING, sum(errors, Fraction(0)))
