"""Pieces of documents that the Gittins results share."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor, log10
from typing import Any

from symbolic.language.reals import significant
from symbolic.language.terms import Term
from whyimitate.render.document import Block, Inline, Math, Para, Table, counted, math, quantity

TWO_SCALES: tuple[Inline, ...] = (
    "The flow index is a reward per period. The retirement value is the same index as a lump sum, ",
    Math("M = m/(1 - δ)", r"M = m/(1 - \delta)"),
    ".",
)
_MOST_NAMED = 12


def shown(value: Term | Fraction | float) -> Inline:
    if isinstance(value, Term):
        return math(value)
    return quantity(value, 10) if isinstance(value, Fraction) else significant(value, 12)


def listed(names: Sequence[str], last: str = "") -> str:
    if len(names) > _MOST_NAMED:
        return f"{', '.join(names[:_MOST_NAMED])} and {len(names) - _MOST_NAMED:,} more"
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if last and len(names) > 1 else ", ".join(names)


def rescaling_note(states: Sequence[str]) -> list[Block]:
    sentence = (
        f"Rounded probabilities were rescaled to sum to 1 for state {listed(list(dict.fromkeys(states)))}."
    )
    return [Para(sentence)] if states else []


def in_turn(rewards: Sequence[Fraction]) -> str:
    """A sequence arm in words."""
    *first, last = map(str, rewards)
    return f"{', '.join(first)}, then {last} for ever" if first else f"{last} for ever"


def departures(switching_cost: Fraction, plays: int, horizon: int | None) -> str:
    """How a problem differs from the index theorem's, as a clause that starts with a comma."""
    features = []
    if switching_cost:
        features.append(f"a switching cost of {switching_cost}")
    if plays > 1:
        features.append(f"{plays} plays at once")
    if horizon:
        features.append(f"a horizon of {counted(horizon, 'period')}")
    return f", with {listed(features, 'and')}" if features else ""


def decimals_for(width: float) -> int:
    """As many as leave the rounded middle of a bracket within one unit of the last."""
    return max(0, floor(1e-9 - log10(width)))


def rounded_outward(lower: Fraction, upper: Fraction, width: float) -> tuple[str, str]:
    digits = decimals_for(width) + 2
    low, high = floor(lower * 10**digits), ceil(upper * 10**digits)
    return f"{Decimal(f'{low}e-{digits}'):f}", f"{Decimal(f'{high}e-{digits}'):f}"


def bracket_table(
    lower: float, upper: float, width: float, mean: Fraction, discount: Fraction | None
) -> Table:
    """With no discount given, there is no retirement value."""
    low, high = Fraction(lower), Fraction(upper)
    rows = {"flow index": (low, high)}
    if discount is not None:
        rows["retirement value"] = low / (1 - discount), high / (1 - discount)
    rows["value of experimenting"] = max(low, mean) - mean, high - mean
    return Table(
        ["", "at least", "at most"], [[what, *rounded_outward(*ends, width)] for what, ends in rows.items()]
    )


def look_ahead_note(depth: int) -> Para:
    return Para(f"The bounds allow for rounding, and for all that lies beyond {counted(depth, 'more pull')}.")


def as_list(values: Any) -> Sequence[Any]:
    """A tuple as it is, and a NumPy array as Python's own floats."""
    return values if isinstance(values, tuple) else list(values.tolist())
