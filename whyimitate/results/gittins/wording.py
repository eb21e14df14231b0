"""Pieces of documents that the Gittins results share."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symbolic.language.reals import significant
from symbolic.language.terms import Term
from whyimitate.render.document import Block, Inline, Math, Prose, math, quantity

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
    sentence = f"Rounded probabilities were rescaled to sum to 1 for state {listed(states)}."
    return [Prose(sentence)] if states else []


def in_turn(rewards: Sequence[Fraction]) -> str:
    """A sequence arm in words."""
    *first, last = map(str, rewards)
    return f"{', '.join(first)}, then {last} for ever" if first else f"{last} for ever"


def departures(switching_cost: Fraction, plays: int, horizon: int | None) -> str:
    """How a problem differs from the index theorem's, as a clause that starts with a comma."""
    features = [
        *[f"a switching cost of {switching_cost}"] * bool(switching_cost),
        *[f"{plays} plays at once"] * (plays > 1),
        *([f"a horizon of {horizon} period{'s' * (horizon > 1)}"] if horizon else []),
    ]
    return f", with {listed(features, 'and')}" if features else ""
