"""The exact law of one round in a finite population, by enumeration.

Each individual realizes one payoff, and whoever samples her sees that same payoff. Given all the payoffs and
who samples whom, the individuals choose independently. Everyone updates together.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from typing import TypeAlias, TypeVar

from symbolic.errors import InputError
from symbolic.language.reals import Number, tidy, total
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import Behaviour
from symbolic.model.population import MatrixSampling, PairSampling, Population, SamplingRow

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

State: TypeAlias = tuple[int, ...]
"""Each individual's arm."""

Draw: TypeAlias = tuple[int, ...]
"""Whom each individual samples: the paper's f."""

MAX_CASES = 2_000_000
"""Samples times payoffs times outcomes, the most that a law may enumerate."""


@dataclass(frozen=True)
class JointSampling(MatrixSampling):
    """Any sampling procedure z of Section 3, correlated or not. `rows` are its marginals."""

    draws: Mapping[Draw, Fraction]

    @classmethod
    def of(cls, draws: Mapping[Draw, Fraction]) -> JointSampling:
        if sum(draws.values()) != 1 or min(draws.values()) < 0:
            raise InputError("the chances of the draws must be non-negative and sum to 1")
        size = len(next(iter(draws)))
        for draw in draws:
            if len(draw) != size or any(d == c or d not in range(size) for c, d in enumerate(draw)):
                raise InputError(f"in the draw {draw}, each of {size} individuals must sample another")
        possible = {draw: chance for draw, chance in draws.items() if chance}
        rows: list[dict[int, Fraction]] = [defaultdict(Fraction) for _ in range(size)]
        for draw, chance in possible.items():
            for row, other in zip(rows, draw, strict=True):
                row[other] += chance
        return cls(tuple(map(dict, rows)), possible)

    @classmethod
    def rotation(cls, size: int) -> JointSampling:
        """On a circle, one fair coin makes everyone look left or everyone look right."""
        draws = {tuple((c + step) % size for c in range(size)) for step in (-1, 1)}
        return cls.of(dict.fromkeys(sorted(draws), Fraction(1, len(draws))))


@dataclass(frozen=True)
class Situation:
    """What has happened by the time that the individuals choose, independently of each other."""

    chance: Number
    payoffs: tuple[Number, ...]
    choices: tuple[Mapping[int, Number], ...]
    """The law of each individual's next arm."""


def situations(rule: Behaviour, bandit: Bandit, population: Population) -> Iterator[Situation]:
    seats = population.individuals

    @cache
    def choice(own: int, x: Number, other: int, y: Number) -> Sequence[tuple[int, Number]]:
        return [item for item in enumerate(rule.choice(own, x, other, y, len(bandit))) if item[1]]

    for weight, rows in _independent_parts(population):
        for outcomes in product(*(bandit[arm] for arm in seats)):
            payoffs, chances = zip(*outcomes, strict=True)
            choices = tuple(
                gathered(
                    (arm, sampled * chance)
                    for d, sampled in row.items()
                    for arm, chance in choice(seats[c], payoffs[c], seats[d], payoffs[d])
                )
                or {seats[c]: Fraction(1)}
                for c, row in enumerate(rows)
            )
            yield Situation(math.prod(chances, start=weight), payoffs, choices)


def next_states(rule: Behaviour, bandit: Bandit, population: Population) -> dict[State, Number]:
    """The law of each individual's next arm, jointly."""
    _require_small(bandit, population, lambda size: len(bandit) ** size)
    return _law(situations(rule, bandit, population), (), lambda state, arm: (*state, arm))


def next_counts(rule: Behaviour, bandit: Bandit, population: Population) -> dict[tuple[int, ...], Number]:
    """The law of how many play each arm next round."""
    _require_small(bandit, population, lambda size: size * math.comb(size + len(bandit) - 1, size))
    return _law(
        situations(rule, bandit, population),
        (0,) * len(bandit),
        lambda counts, arm: (*counts[:arm], counts[arm] + 1, *counts[arm + 1 :]),
    )


def change_in_average(
    rule: Behaviour, bandit: Bandit, population: Population, *, realized: bool = False
) -> dict[Number, Number]:
    """The law of the change in the average expected payoff, or in the average realized payoff."""
    values = sum(map(len, bandit)) if realized else len(bandit)
    _require_small(bandit, population, lambda size: size * math.comb(size + values - 1, size))
    return gathered(
        (change, situation.chance * chance)
        for situation in situations(rule, bandit, population)
        for change, chance in change_given(situation, bandit, population, realized=realized).items()
    )


def change_given(
    situation: Situation, bandit: Bandit, population: Population, *, realized: bool = False
) -> dict[Number, Number]:
    """That law, once the situation is known."""
    arms = [arm.outcomes if realized else [(arm.mean, Fraction(1))] for arm in bandit]
    now = situation.payoffs if realized else [bandit[arm].mean for arm in population.individuals]
    changes: dict[Number, Number] = {-total(now): Fraction(1)}
    for choices in situation.choices:
        payoffs = gathered((payoff, p * q) for arm, p in choices.items() for payoff, q in arms[arm])
        changes = _combined(changes, payoffs, lambda change, payoff: change + payoff)
    return {change / population.size: chance for change, chance in changes.items()}


def chance_of_rise(changes: Mapping[Number, Number], *, strictly: bool = True) -> Number:
    return total(chance for change, chance in changes.items() if (change > 0 if strictly else change >= 0))


def expectation(law: Mapping[K, Number], value: Callable[[K], Number | int]) -> Number:
    return tidy(total(chance * value(outcome) for outcome, chance in law.items()))


def covariance(
    law: Mapping[K, Number], first: Callable[[K], Number | int], second: Callable[[K], Number | int]
) -> Number:
    both = expectation(law, lambda outcome: first(outcome) * second(outcome))
    return tidy(both - expectation(law, first) * expectation(law, second))


def gathered(cases: Iterable[tuple[K, Number]]) -> dict[K, Number]:
    """A law, from outcomes that may repeat."""
    law: dict[K, Number] = {}
    for outcome, chance in cases:
        law[outcome] = law[outcome] + chance if outcome in law else chance
    return law


def _combined(
    law: Mapping[K, Number], other: Mapping[V, Number], join: Callable[[K, V], K]
) -> dict[K, Number]:
    return gathered((join(a, b), p * q) for a, p in law.items() for b, q in other.items())


def _law(cases: Iterable[Situation], start: K, with_arm: Callable[[K, int], K]) -> dict[K, Number]:
    def outcomes(situation: Situation) -> dict[K, Number]:
        law = {start: situation.chance}
        for choices in situation.choices:
            law = _combined(law, choices, with_arm)
        return law

    return gathered(case for situation in cases for case in outcomes(situation).items())


def _independent_parts(population: Population) -> Iterator[tuple[Fraction, Sequence[SamplingRow]]]:
    """The procedure as a mixture of procedures in which the individuals sample independently."""
    sampling, size = population.sampling, population.size
    if isinstance(sampling, JointSampling):
        draws: Iterable[tuple[Draw, Fraction]] = sampling.draws.items()
    elif isinstance(sampling, PairSampling):
        chance = Fraction(1, _count_parts(population))
        draws = ((tuple(pairs[c] for c in range(size)), chance) for pairs in _matchings(tuple(range(size))))
    else:
        yield Fraction(1), [sampling.row(c, size) for c in range(size)]
        return
    for draw, weight in draws:
        yield weight, [{other: Fraction(1)} for other in draw]


def _count_parts(population: Population) -> int:
    if isinstance(population.sampling, PairSampling):
        return math.prod(range(1, population.size, 2))
    return len(population.sampling.draws) if isinstance(population.sampling, JointSampling) else 1


def _matchings(single: tuple[int, ...]) -> Iterator[dict[int, int]]:
    if not single:
        yield {}
    for position, partner in enumerate(single[1:], start=1):
        for rest in _matchings(single[1:position] + single[position + 1 :]):
            yield {single[0]: partner, partner: single[0], **rest}


def _require_small(bandit: Bandit, population: Population, outcomes: Callable[[int], int]) -> None:
    size = population.size
    if size * size <= MAX_CASES:
        payoffs = math.prod(len(arm) ** count for arm, count in zip(bandit, population.counts, strict=True))
        if _count_parts(population) * payoffs * (size * size + outcomes(size)) <= MAX_CASES:
            return
    raise InputError(
        f"the exact law of a round for {size} individuals is past the limit of {MAX_CASES:,} cases",
        hint="Use fewer individuals or payoffs, or simulate.",
    )
