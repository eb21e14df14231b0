"""An arm with finitely many states."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, Generic, TypeAlias, TypeVar

from symbolic.errors import InputError
from symbolic.language.terms import Term

Entry: TypeAlias = Fraction | Term
"""A term has names; anything else is read as a fraction."""
E = TypeVar("E", bound=Entry, covariant=True)


@dataclass(frozen=True)
class Chain(Generic[E]):
    """Played in state s, the arm pays `rewards[s]` and moves to t with chance `transitions[s][t]`.

    In a bandit, each arm starts in its first state.
    """

    states: tuple[str, ...]
    transitions: tuple[tuple[E, ...], ...]
    rewards: tuple[E, ...]
    durations: tuple[Fraction, ...] | None = None
    """How many periods each play takes, if not 1. Its reward is paid at the start."""

    def __len__(self) -> int:
        return len(self.rewards)


MarkovArm: TypeAlias = Chain[Fraction]


@lru_cache(maxsize=16)
def numbered(size: int) -> tuple[str, ...]:
    return tuple(map(str, range(1, size + 1)))


def deterministic_arm(successors: Sequence[int], rewards: Iterable[Fraction | int]) -> MarkovArm:
    """The arm that moves from each state to its successor, for sure."""
    moves = tuple(tuple(Fraction(to == after) for to in range(len(successors))) for after in successors)
    return Chain(numbered(len(successors)), moves, tuple(map(Fraction, rewards)))


def sequence_arm(rewards: Sequence[Fraction | int]) -> MarkovArm:
    """The arm that pays these rewards in turn, and then the last one for ever."""
    return deterministic_arm([*range(1, len(rewards)), len(rewards) - 1], rewards)


def box_arm(chance: Fraction, prize: Fraction) -> MarkovArm:
    """Pandora's box. Opening it shows whether it holds the prize, which it then pays in every period."""
    no, yes = Fraction(0), Fraction(1)
    moves = ((no, chance, 1 - chance), (no, yes, no), (no, no, yes))
    return Chain(("closed", "full", "empty"), moves, (chance * prize, prize, no))


def numeric(chain: Chain[Entry]) -> MarkovArm | None:
    """The same arm, if it has no names."""
    rows = [tuple(e for e in row if isinstance(e, Fraction)) for row in (chain.rewards, *chain.transitions)]
    if any(len(row) < len(chain) for row in rows):
        return None
    return Chain(chain.states, tuple(rows[1:]), rows[0], chain.durations)


def end_states(transitions: Sequence[Sequence[object]], rewards: Sequence[object]) -> set[int]:
    """Those in which a job is over: they pay nothing and are never left."""
    return {state for state, row in enumerate(transitions) if row[state] == 1 and rewards[state] == 0}


def check_job_ends(states: Sequence[str], transitions: Any, rewards: Any) -> None:
    """What a discount of 1 needs."""
    ending = list(end_states(transitions, rewards))
    others = set(range(len(states))).difference(ending)
    for target in ending:
        leading = {state for state in others if transitions[state][target]}
        others -= leading
        ending += leading
    if others:
        raise InputError(
            "the discount must be at least 0 and below 1, not 1, because the job never ends "
            f"from state {states[min(others)]}",
            hint="A job ends in a state that pays 0 and is never left.",
        )


def over_common_denominator(fractions: Sequence[Fraction]) -> tuple[list[int], int]:
    ratios = [fraction.as_integer_ratio() for fraction in fractions]
    common = math.lcm(*(bottom for _, bottom in ratios))
    return [top * (common // bottom) for top, bottom in ratios], common
