"""Weitzman's search (1979): boxes with random prizes, a cost for opening each, and one prize to be kept.

It is best to open boxes from the highest reservation value down, and to stop once a prize in hand is at
least the reservation value of every box that is still shut.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from typing import TypeAlias

from symbolic.errors import InputError
from symbolic.gittins.elimination import check_digits

MAX_BOXES = 1_000
MAX_PRIZES = 20_000
"""In all the boxes together."""

Prizes: TypeAlias = Sequence[tuple[Fraction, Fraction]]
"""Each prize with its chance, which is positive. The prizes rise."""


def reservation_value(prizes: Prizes, cost: Fraction) -> Fraction:
    """The least z at which E max(prize − z, 0) is the cost.

    This is the best ratio of gain to chance of success, over the choices of which prizes count as a success.
    """
    gain, success, ratios = -cost, Fraction(0), []
    for prize, chance in reversed(prizes):
        gain, success = gain + chance * prize, success + chance
        check_digits([gain, success])
        ratios.append(gain / success)
    return max(ratios)


def search_value(
    boxes: Sequence[Prizes], reservation_values: Sequence[Fraction], fallback: Fraction
) -> Fraction:
    """The expected prize less the costs.

    It is E max(fallback, each prize capped at its reservation value) (Kleinberg, Waggoner and Weyl 2016).
    """
    capped = [
        (min(prize, cap), box, chance)
        for box, (prizes, cap) in enumerate(zip(boxes, reservation_values, strict=True))
        for prize, chance in prizes
    ]
    # Working down through the levels: the chance that each box, and that every box, is at or below this one.
    below, all_below, value = [Fraction(1)] * len(boxes), Fraction(1), fallback
    for level, outcomes in groupby(sorted(capped, reverse=True), key=lambda outcome: outcome[0]):
        if level <= fallback or not all_below:
            break
        before = all_below
        for _, box, chance in outcomes:
            all_below *= 1 - chance / below[box]
            below[box] -= chance
        value += (level - fallback) * (before - all_below)
        check_digits([value])
    return value


def check_search_size(boxes: int, prizes: int = 0) -> None:
    if boxes > MAX_BOXES or prizes > MAX_PRIZES:
        raise InputError(f"the limits are {MAX_BOXES:,} boxes, and {MAX_PRIZES:,} prizes in all")
