"""Pairs of arms with at most two payoffs each, and the steps from one pair to another.

Such pairs are enough. With the means held fixed, the improvement of two individuals on different arms
is linear in each arm's distribution, so it is least at an extreme point, which has at most two payoffs.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from counterexamples.candidates.near_ties import chances_beside_tie
from counterexamples.candidates.numbers import HALVINGS, complexity, nearly, roundings, unit_fractions
from symbolic.language.reals import Number
from symbolic.model.bandit import Arm

CHANCES = tuple(unit_fractions(10)[2:])


class Lottery(NamedTuple):
    """Pays `high` with probability `chance`, and otherwise `low`. Make one with `lottery` or `sure`."""

    low: Number
    high: Number
    chance: Number

    @property
    def outcomes(self) -> list[tuple[Number, Number]]:
        if not self.chance:
            return [(self.low, Fraction(1))]
        return [(self.low, 1 - self.chance), (self.high, self.chance)]

    @property
    def mean(self) -> Number:
        return self.low + (self.high - self.low) * self.chance if self.chance else self.low

    @property
    def size(self) -> int:
        return sum(map(complexity, self)) if self.chance else complexity(self.low)

    @property
    def arm(self) -> Arm:
        return Arm(self.outcomes)


Pair: TypeAlias = tuple[Lottery, Lottery]


def sure(payoff: Number) -> Lottery:
    return Lottery(payoff, payoff, Fraction(0))


def lottery(payoff: Number, other: Number, chance_of_other: Number) -> Lottery:
    """Equal distributions come out equal, however they are given."""
    if payoff == other or not chance_of_other:
        return sure(payoff)
    if chance_of_other == 1:
        return sure(other)
    if payoff < other:
        return Lottery(payoff, other, chance_of_other)
    return Lottery(other, payoff, 1 - chance_of_other)


def worse_first(pair: Pair) -> Pair:
    return pair if pair[0].mean <= pair[1].mean else (pair[1], pair[0])


def pair_size(pair: Pair) -> int:
    return pair[0].size + pair[1].size


@dataclass(frozen=True)
class PayoffGrid:
    """The payoffs on offer, simplest first, and the least gap between the means."""

    payoffs: Sequence[Number]
    gap: Fraction = Fraction(0)
    closed: bool = False
    """Whether no other payoff may be used."""

    def around(self, mean: Number) -> tuple[list[Number], list[Number]]:
        """The payoffs up to the mean, and those above it."""
        return [p for p in self.payoffs if p <= mean], [p for p in self.payoffs if p > mean]

    def rivals(
        self, mean: Number, low: Number, high: Number, side: int, closeness: Iterable[int]
    ) -> Iterator[Lottery]:
        """Arms that pay `low` or `high`, with a mean just over the gap away on that side of `mean`."""
        target = mean + side * self.gap
        if self.gap and low <= target <= high:
            yield lottery(low, high, nearly((target - low) / (high - low)))
        for chance in chances_beside_tie(target, low, high, side, closeness):
            yield Lottery(low, high, chance)

    def neighbours(self, pair: Pair) -> Iterator[Pair]:
        """The pair with one number changed, both as it is and with the means brought close again."""
        yield from self.rebalanced(pair, pair_size(pair))
        for changed in (0, 1):
            for arm in self._variations(pair[changed]):
                varied = (arm, pair[1]) if changed == 0 else (pair[0], arm)
                yield varied
                yield from self.rebalanced(varied, pair_size(pair))

    def rebalanced(self, pair: Pair, size: int) -> Iterator[Pair]:
        """The pair with one arm's chance moved towards a tie, about as finely as a pair of that size can."""
        tuned = 1 if pair[1].chance else 0
        (low, high, chance), fixed = pair[tuned], pair[1 - tuned]
        mean = fixed.mean
        if chance and low <= mean <= high:
            closeness = [halvings for halvings in HALVINGS if halvings < size.bit_length() + 4]
            for side in (-1, 1):
                for rival in self.rivals(mean, low, high, side, closeness):
                    yield (fixed, rival) if tuned else (rival, fixed)

    def _variations(self, arm: Lottery) -> Iterator[Lottery]:
        low, high, chance = arm
        for payoff in dict.fromkeys([*self.payoffs, low, high, *self._near(low), *self._near(high)]):
            yield sure(payoff)
            yield lottery(low, payoff, chance or Fraction(1, 2))
            if chance:
                yield lottery(payoff, high, chance)
        if chance:
            chances = [*CHANCES[:11], *roundings(chance)]
            yield from (lottery(low, high, other) for other in chances if 0 < other < 1)

    def _near(self, payoff: Number) -> list[Fraction]:
        return [] if self.closed else roundings(payoff)
