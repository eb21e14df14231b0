"""Equations (2) and (4) for a rule that observes several others: different individuals, drawn at random."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, combinations_with_replacement, product
from typing import Protocol, TypeAlias, TypeVar

from symbolic.errors import InputError
from symbolic.language.reals import Number, total
from symbolic.model.bandit import Bandit
from symbolic.model.population import InfinitePopulation, Population, RandomSampling

T = TypeVar("T")

Panel: TypeAlias = tuple[tuple[int, Number], ...]
"""The arm and the payoff of each sample, in rising order."""
PanelSwitching: TypeAlias = Mapping[tuple[int, tuple[int, ...]], Mapping[int, Number]]
"""(2): by own arm and the arms of the samples, in rising order, the chance of each next arm."""

MAX_PANELS = 100_000
"""Situations that an individual can be in: her own payoff, and the samples' in any order."""


class Observer(Protocol):
    @property
    def samples(self) -> int: ...

    def response(self, own: int, x: Number, seen: Panel, actions: int) -> Mapping[int, Number]:
        """The probability of each action in the next round. One that is left out has none."""


def samples_of(rule: object) -> int:
    return int(getattr(rule, "samples", 1))


def require_few_panels(bandit: Bandit, samples: int) -> None:
    cells = sum(map(len, bandit))
    if cells * math.comb(cells + samples - 1, samples) > MAX_PANELS:
        raise InputError(
            f"{cells} payoffs and {samples} samples make more than the limit of {MAX_PANELS:,} situations",
            hint="Use fewer distinct payoffs, or fewer samples.",
        )


def require_random(state: Population | InfinitePopulation, samples: int) -> None:
    if isinstance(state, Population) and type(state.sampling) is not RandomSampling:
        raise InputError("a rule that observes several others needs random sampling")
    if isinstance(state, Population) and state.size <= samples:
        raise InputError(f"to sample {samples} others there must be more than {state.size} individuals")


def orderings(items: Sequence[T]) -> int:
    return math.factorial(len(items)) // math.prod(map(math.factorial, Counter(items).values()))


def switching(rule: Observer, bandit: Bandit) -> PanelSwitching:
    require_few_panels(bandit, rule.samples)
    table = {}
    for arms in combinations_with_replacement(range(len(bandit)), rule.samples):
        panels = list(_panels(bandit, arms))
        for own, arm in enumerate(bandit):
            flows: dict[int, list[Number]] = {}
            for (x, p), (seen, q) in product(arm, panels):
                for chosen, chance in rule.response(own, x, seen, len(bandit)).items():
                    flows.setdefault(chosen, []).append(p * q * chance)
            table[own, arms] = {chosen: total(parts) for chosen, parts in flows.items()}
    return table


def _panels(bandit: Bandit, arms: tuple[int, ...]) -> Iterator[tuple[Panel, Number]]:
    """What players of these arms may have got, with its chance."""
    by_arm = [
        [
            [(arm, outcome) for outcome in outcomes]
            for outcomes in combinations_with_replacement(bandit[arm], n)
        ]
        for arm, n in Counter(arms).items()
    ]
    for groups in product(*by_arm):
        chance: Number = Fraction(math.prod(map(orderings, groups)))
        for _, (_, probability) in chain(*groups):
            chance *= probability
        yield tuple((arm, payoff) for arm, (payoff, _) in chain(*groups)), chance


def next_shares(table: PanelSwitching, state: Population | InfinitePopulation) -> tuple[Number, ...]:
    shares = state.shares
    flows: list[list[Number]] = [[] for _ in shares]
    for (own, arms), law in table.items():
        if shares[own] and (weight := shares[own] * _chance_of_seeing(state, own, arms)):
            for chosen, chance in law.items():
                flows[chosen].append(weight * chance)
    return tuple(map(total, flows))


def _chance_of_seeing(state: Population | InfinitePopulation, own: int, arms: tuple[int, ...]) -> Fraction:
    if isinstance(state, InfinitePopulation):
        return math.prod((state.shares[arm] for arm in arms), start=Fraction(orderings(arms)))
    require_random(state, len(arms))
    ways = math.prod(math.comb(state.counts[arm] - (arm == own), n) for arm, n in Counter(arms).items())
    return Fraction(ways, math.comb(state.size - 1, len(arms)))
