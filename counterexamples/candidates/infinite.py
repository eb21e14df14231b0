"""Bandits and shares for an infinite population, in which a rule may observe several others.

As with one sample, between arms of equal means nothing may flow. Where something does, making the arm
that gains a little worse gives a counterexample.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple, TypeAlias

from counterexamples.candidates.lotteries import Lottery
from counterexamples.candidates.near_ties import chances_beside_tie, mixed, uniform
from counterexamples.candidates.numbers import unit_fractions
from counterexamples.witness import CandidateWitness
from symbolic.deadline import Deadline
from symbolic.language.reals import Number, Unsettled, approximate
from symbolic.model import panels
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.improvement import improvement_to
from symbolic.model.population import InfinitePopulation
from symbolic.model.rule import Rule

Trial: TypeAlias = tuple[Sequence[Arm], Sequence[Sequence[Fraction]]]
"""Arms, and the shares to try them with."""

_NUDGES = tuple(Fraction(1, 10**k) for k in (1, 2, 3, 4, 6, 9, 12, 16, 24, 32, 64, 128))


def states(*weights: Sequence[int]) -> list[list[Fraction]]:
    return [[Fraction(weight, sum(state)) for weight in state] for state in weights]


_TWO_SHARES = states((1, 1), (3, 1), (1, 3))


class _CachedRule(NamedTuple):
    samples: int
    response: Callable[[int, Number, panels.Panel, int], Mapping[int, Number]]


def harmful(rule: Rule, trials: Iterable[Trial], deadline: Deadline) -> Iterator[CandidateWitness]:
    """For each trial, the first state in which the rule loses. Arms that nobody plays make up the number."""
    cached = _CachedRule(rule.samples, cache(rule.response))
    for arms, shares_to_try in trials:
        if deadline.passed:
            return
        played, idle = Bandit(arms), (rule.actions or len(arms)) - len(arms)
        with suppress(Unsettled):
            table = panels.switching(cached, played)
            for shares in shares_to_try:
                state = InfinitePopulation(tuple(shares))
                if improvement_to(panels.next_shares(table, state), played, state) < 0:
                    bandit = Bandit([*arms, *[rule.interval[0]] * idle])
                    yield CandidateWitness(bandit, InfinitePopulation((*shares, *[Fraction(0)] * idle)))
                    break


def small_bandits(rule: Rule, denominator: int, support: Sequence[Number] | None = None) -> Iterator[Trial]:
    """A sure arm against a sure arm or a lottery, the simplest first."""
    low, high = rule.interval
    seen: set[tuple[Number, ...]] = set()
    for limit in range(1, denominator + 1):
        fractions = sorted(unit_fractions(limit))
        payoffs = support or [low + (high - low) * fraction for fraction in fractions]
        for pair in combinations(payoffs, 2):
            if pair not in seen:
                seen.add(pair)
                yield [*map(Arm, pair)], _TWO_SHARES + states((0, 1))
        for (bottom, sure, top), chance in product(combinations(payoffs, 3), fractions[1:-1]):
            if (bottom, sure, top, chance) not in seen:
                seen.add((bottom, sure, top, chance))
                yield [Arm(sure), Lottery(bottom, top, chance).arm], _TWO_SHARES


def sure_against_near_tie(payoffs: Sequence[Number]) -> Iterator[Trial]:
    triples = combinations(sorted(dict.fromkeys(payoffs)), 3)
    for halvings, (bottom, sure, top), side in product((4, 7, 11, 15), triples, (-1, 1)):
        for chance in chances_beside_tie(sure, bottom, top, side, [halvings]):
            yield [Arm(sure), Lottery(bottom, top, chance).arm], _TWO_SHARES


def nearly_tied(rule: Rule, payoffs: Sequence[Number], arms: int) -> Iterator[Trial]:
    """Arms drawn from these payoffs and a few more, with their means tied and then the first one's nudged."""
    low, high = rule.interval
    stock = [*payoffs, *payoffs, low, high, *(low + (high - low) / n for n in (2, 3))]
    shares = _TWO_SHARES if arms == 2 else states((2, 1, 1), (1, 2, 1), (1, 1, 2))
    rng = random.Random(0)
    for nudges, width in product((_NUDGES[:2], _NUDGES[2:6:2], _NUDGES[6::2]), (2, 2, 2, 3, 3, 4, 6, None)):
        drawn = [uniform(rng.choices(stock, k=width or 6) + ([] if width else stock)) for _ in range(arms)]
        shortfalls = [high - arm.mean for arm in drawn]
        if not min(shortfalls):
            continue
        for nudge, end in product(nudges, (low, high)):
            keep = [
                approximate(min(shortfalls) / s, 600).limit_denominator(nudge.denominator**2)
                for s in shortfalls
            ]
            first, *rest = (mixed(arm, high, 1 - kept) for arm, kept in zip(drawn, keep, strict=True))
            yield [mixed(first, end, nudge), *rest], shares


def three_sure_arms(rule: Rule, payoffs: Sequence[Number]) -> Iterator[Trial]:
    low, high = rule.interval
    shares = states(*product((1, 2, 8), repeat=3))
    for arms in combinations_with_replacement(dict.fromkeys([low, high, (low + high) / 2, *payoffs]), 3):
        yield [*map(Arm, arms)], shares


def crowds(rule: Rule, x: Number, arms: Iterable[int]) -> Iterator[Trial]:
    """All but a few individuals on sure arms that pay x. The few then move at the rates s(x) and t(x)."""
    for count, other in product(arms, rule.interval):
        if other != x:
            rest = count - 1
            shares = [[few, *[(1 - few) / rest] * rest] for few in (Fraction(1, count), *_NUDGES)]
            yield [Arm(other), *[Arm(x)] * rest], shares
