"""Bandits that harm a rule which observes several others, in an infinite population.

As with one sample, between arms of equal means nothing may flow. Where something does, making the arm
that gains a little worse gives a counterexample.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, product

from counterexamples.construct import Lottery, mixed
from counterexamples.witness import Counterexample, confirm
from symbolic.conditions.points import simplest_between
from symbolic.deadline import Deadline
from symbolic.language.reals import Number, Unsettled, approximate, total
from symbolic.model import panels
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import average_payoff
from symbolic.model.population import InfinitePopulation
from symbolic.model.rule import Rule

Trial = tuple[Sequence[Lottery], Sequence[Sequence[Fraction]]]
"""Arms, and the shares to try them with."""

_CERTAIN = Fraction(1)
_NUDGES = tuple(Fraction(1, 10**k) for k in (1, 2, 3, 4, 6, 9, 12, 16, 24, 32, 64, 128))
_TWO_SHARES = [(p, 1 - p) for p in map(Fraction, ("1/2", "3/4", "1/4"))]


class Hunt:
    """Tries bandits on a rule whose responses are remembered, and confirms the harmful ones afresh."""

    def __init__(self, rule: Rule, deadline: Deadline) -> None:
        self._rule, self._deadline = rule, deadline
        self.samples = rule.samples
        self.response = cache(rule.response)

    def harmful(self, trials: Iterable[Trial]) -> Iterator[Counterexample]:
        for arms, states in trials:
            if self._deadline.passed:
                return
            spare = (self._rule.actions or len(arms)) - len(arms)
            bandit = Bandit([*arms, *[self._rule.interval[0]] * spare])
            try:
                table = panels.switching(self, Bandit(arms))
                for shares in states:
                    after = panels.next_shares(table, InfinitePopulation(tuple(shares)))
                    if self._gain(arms, shares, after) < 0:
                        state = InfinitePopulation((*shares, *[Fraction(0)] * spare))
                        if found := confirm(self._rule, bandit, state):
                            yield found
                            break
            except Unsettled:
                continue

    def _gain(self, arms: Sequence[Lottery], before: Sequence[Number], after: Sequence[Number]) -> Number:
        return average_payoff(Bandit(arms), [b - a for a, b in zip(before, after, strict=True)])


def small_bandits(rule: Rule, denominator: int, support: Sequence[Number] | None = None) -> Iterator[Trial]:
    """A sure arm against a sure arm or a lottery, the simplest first."""
    low, high = rule.interval
    seen: set[tuple[Number, ...]] = set()
    for limit in range(1, denominator + 1):
        fractions = sorted({Fraction(k, d) for d in range(1, limit + 1) for k in range(d + 1)})
        payoffs = support or [low + (high - low) * fraction for fraction in fractions]
        for pair in combinations(payoffs, 2):
            if pair not in seen:
                seen.add(pair)
                yield [[(payoff, _CERTAIN)] for payoff in pair], [*_TWO_SHARES, (Fraction(0), _CERTAIN)]
        for (bottom, sure, top), chance in product(combinations(payoffs, 3), fractions[1:-1]):
            if (bottom, sure, top, chance) not in seen:
                seen.add((bottom, sure, top, chance))
                yield [[(sure, _CERTAIN)], [(bottom, 1 - chance), (top, chance)]], _TWO_SHARES


def close_calls(payoffs: Sequence[Number]) -> Iterator[Trial]:
    """A sure arm against a lottery of almost the same mean."""
    for gap, (bottom, sure, top) in product(_NUDGES[:4], combinations(sorted(dict.fromkeys(payoffs)), 3)):
        tie = approximate((sure - bottom) / (top - bottom))
        for chance in (simplest_between(tie * (1 - gap), tie), simplest_between(tie, tie + (1 - tie) * gap)):
            yield [[(sure, _CERTAIN)], [(bottom, 1 - chance), (top, chance)]], _TWO_SHARES


def nearly_tied(rule: Rule, payoffs: Sequence[Number], arms: int) -> Iterator[Trial]:
    """Arms drawn from these payoffs and a few more, with their means tied and then the first one's nudged."""
    low, high = rule.interval
    stock = [*payoffs, *payoffs, low, high, *(low + (high - low) / n for n in (2, 3))]
    weights = [(1, 1), (3, 1), (1, 3)] if arms == 2 else [(2, 1, 1), (1, 2, 1), (1, 1, 2)]
    states = [[Fraction(w, sum(ws)) for w in ws] for ws in weights]
    rng = random.Random(0)
    for nudges, width in product((_NUDGES[:2], _NUDGES[2:6:2], _NUDGES[6::2]), (2, 2, 2, 3, 3, 4, 6, None)):
        drawn = [
            rng.choices(stock, k=width) if width else rng.choices(stock, k=6) + stock for _ in range(arms)
        ]
        lotteries: list[Lottery] = [[(payoff, Fraction(1, len(arm))) for payoff in arm] for arm in drawn]
        shortfalls = [high - total(arm) / len(arm) for arm in drawn]
        if not min(shortfalls):
            continue
        for nudge, end in product(nudges, (low, high)):
            keep = [
                approximate(min(shortfalls) / s, 600).limit_denominator(nudge.denominator**2)
                for s in shortfalls
            ]
            first, *rest = (mixed(arm, high, 1 - kept) for arm, kept in zip(lotteries, keep, strict=True))
            yield [mixed(first, end, nudge), *rest], states


def crowds(rule: Rule, x: Number, arms: Iterable[int]) -> Iterator[Trial]:
    """All but a few individuals on sure arms that pay x. The few then move at the rates s(x) and t(x)."""
    for count, other in product(arms, rule.interval):
        if other != x:
            states = [
                [few, *[(1 - few) / (count - 1)] * (count - 1)] for few in (Fraction(1, count), *_NUDGES)
            ]
            yield [[(other, _CERTAIN)], *[[(x, _CERTAIN)]] * (count - 1)], states
