"""Small bandits, states, sampling procedures and dominant rules, simplest first, for payoffs in [0, 1]."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from random import Random

from counterexamples.candidates.numbers import unit_fractions
from symbolic.language.terms import all_of, call, compare
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.one_round import JointSampling
from symbolic.model.population import CircleSampling, PairSampling, Population, RandomSampling, Sampling
from symbolic.model.rule import Rule, X, Y

_FINEST_LOTTERY = 2
"""Past this denominator an arm is only ever a coin, or there would be too many."""


@dataclass(frozen=True)
class Case:
    rule: Rule
    bandit: Bandit
    population: Population


def small_cases(
    sizes: Sequence[int],
    actions: Sequence[int] = (2, 3),
    finest: int = 2,
    samplings: Sequence[Sampling] | None = None,
    rules: Sequence[Rule] | None = None,
) -> Iterator[Case]:
    """By default with every kind of sampling, and dominant rules that rival proportional imitation."""
    for denominator, size, count in product(range(2, finest + 1), sizes, actions):
        for bandit in _bandits(denominator, count):
            rivals = rules or _rivals(bandit)
            for sampling in samplings or _samplings(size):
                for population in _states(count, size, sampling):
                    yield from (Case(rule, bandit, population) for rule in rivals)


def random_bandit(random: Random, actions: int) -> Bandit:
    def number() -> Fraction:
        return random.choice(sorted(unit_fractions(6)))

    chances = [number() for _ in range(actions)]
    return Bandit([(number(), chance), (number(), 1 - chance)] for chance in chances)


def _bandits(denominator: int, actions: int) -> Iterator[Bandit]:
    """Those that are new at this denominator."""
    numbers = sorted(unit_fractions(denominator))
    if denominator <= _FINEST_LOTTERY:
        lotteries = [Arm({u: p, v: 1 - p}) for u, v in combinations(numbers, 2) for p in numbers[1:-1]]
        yield from map(Bandit, combinations_with_replacement([*map(Arm, numbers), *lotteries], actions))
        return
    for chances in combinations(numbers, actions):
        if any(chance.denominator == denominator for chance in chances):
            yield Bandit({0: 1 - chance, 1: chance} for chance in chances)


def _samplings(size: int) -> list[Sampling]:
    """Without those that coincide at this size."""
    samplings: list[Sampling] = [RandomSampling()]
    if size > 2:
        samplings.append(JointSampling.rotation(size))
    if size > 3:
        samplings += [CircleSampling()] if size % 2 else [CircleSampling(), PairSampling()]
    return samplings


def _states(actions: int, size: int, sampling: Sampling) -> Iterator[Population]:
    """Every arm is in use. Under random sampling the order of the seats does not matter."""
    is_anonymous = isinstance(sampling, RandomSampling)
    for seats in product(range(actions), repeat=size):
        if len(set(seats)) == actions and not (is_anonymous and list(seats) != sorted(seats)):
            yield Population.placed(seats, actions, sampling)


def _rivals(bandit: Bandit) -> list[Rule]:
    """A dominant rule is max(y − x, 0) plus a symmetric part of at most 1 − |y − x| (Corollary 2).

    These are two of the literature's, and the largest part at one pair of payoffs at a time.
    """
    meetings = sorted(
        {(min(pair), max(pair)) for a, b in combinations(bandit, 2) for pair in product(a.payoffs, b.payoffs)}
    )
    rules = [*_named_rules(), *(_readiest_at(*pair) for pair in meetings)]
    distinct: dict[object, Rule] = {}
    for rule in rules:
        distinct.setdefault(tuple(rule.choice(0, low, 1, high, 2)[1] for low, high in meetings), rule)
    return list(distinct.values())[1:]


@cache
def _named_rules() -> list[Rule]:
    return [Rule(f"proportional-{kind}") for kind in ("imitation", "reviewing", "observation")]


@cache
def _readiest_at(low: Fraction, high: Fraction) -> Rule:
    here = all_of([compare(call("min", X, Y), "==", low), compare(call("max", X, Y), "==", high)])
    return Rule(call("if", here, 1 - call("max", X - Y, 0), call("max", Y - X, 0)))
