"""The index straight from its definition, by trying every set of states in which to play on."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations

from symbolic.gittins.arm import MarkovArm
from symbolic.gittins.programme import discounted_values


@dataclass(frozen=True)
class Spell:
    """One play from a state, and then more for as long as the arm is in a given set, until the time τ."""

    reward: Fraction
    time: Fraction
    """Both are sums from 0 to τ − 1, discounted and in expectation."""
    exits: dict[int, Fraction]
    """For each state in which the spell can end: E δ^τ over the paths that end there."""

    @property
    def discounting(self) -> Fraction:
        """E δ^τ."""
        return sum(self.exits.values(), Fraction(0))


def earned(
    arm: MarkovArm, discount: Fraction, start: int, playing: Collection[int], rewards: Sequence[Fraction]
) -> Fraction:
    """What a spell collects, if each state pays its entry in `rewards`."""
    steps = {s: (rewards[s], [(to, arm.transitions[s][to]) for to in playing]) for s in {start, *playing}}
    return discounted_values(steps, discount)[start]


def spell(arm: MarkovArm, discount: Fraction, start: int, playing: Collection[int]) -> Spell:
    total = partial(earned, arm, discount, start, playing)
    outside = (end for end in range(len(arm)) if end not in playing)
    exits = {end: discount * total([row[end] for row in arm.transitions]) for end in outside}
    return Spell(total(arm.rewards), total([Fraction(1)] * len(arm)), {s: w for s, w in exits.items() if w})


def all_spells(arm: MarkovArm, discount: Fraction, start: int) -> Iterator[Spell]:
    for size in range(len(arm) + 1):
        for playing in combinations(range(len(arm)), size):
            yield spell(arm, discount, start, playing)


def one_period_longer(arm: MarkovArm, discount: Fraction, start: int) -> Fraction:
    """The best rate if the sums run to τ itself, so that the state which ends a spell is played as well."""
    rates = (
        (s.reward + sum(weight * arm.rewards[end] for end, weight in s.exits.items()))
        / (s.time + s.discounting)
        for s in all_spells(arm, discount, start)
    )
    return max(arm.rewards[start], *rates)
