"""A rule's values on a bandit in floats, for bandits with too many payoffs to go through one by one."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import cast

import numpy as np

from symbolic.language.floats import Floats, float_values
from symbolic.language.reals import Number, Unsettled
from symbolic.model.bandit import Bandit
from symbolic.model.cached import has_few_payoffs
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.rule import Rule

MANY_CHOICES = 1_000
"""Above this many payoffs² × arms, figures that need not be exact rest on the rule's values in floats."""

_ROUNDING = 1e-13
"""A sum that is this small beside its terms could have either sign."""
_LARGEST = 10**100
_MOST_DOUBTS = 4
"""For each payoff of two arms that meet: ties are about that rare, and each is evaluated exactly."""


def floats_serve(rule: Rule, bandit: Bandit) -> bool:
    numbers = [number for arm in bandit for outcome in arm for number in outcome]
    return (
        rule.samples == 1
        and not (rule.general or rule.degrees or rule.reinforcement)
        and all(
            isinstance(n, Fraction) and (not n or Fraction(1, _LARGEST) < abs(n) < _LARGEST) for n in numbers
        )
    )


class FloatBandit:
    """Its methods raise `Unsettled` where floats fail, and `NotARule` as the exact evaluation does."""

    def __init__(self, bandit: Bandit) -> None:
        self._bandit = bandit
        self._payoffs, self._chances = zip(
            *(np.array(list(arm), dtype=float).T for arm in bandit), strict=True
        )
        self._leads = [np.array([mean - own for mean in bandit.means], dtype=float) for own in bandit.means]

    def choices(self, rule: Rule, own: int, other: int) -> Floats:
        """(1), by own payoff, sampled payoff and next arm."""
        xs, ys, arms = self._payoffs[own], self._payoffs[other], len(self._bandit)
        point = {"x": xs[:, None], "y": ys[None, :], "i": own + 1, "j": other + 1}
        copying = _as_chances(float_values(rule.formula, point)) if own != other else 0.0
        noise = _as_chances(float_values(rule.mutation, point))
        laws = np.zeros((len(xs), len(ys), arms))
        laws += noise[..., None] / arms
        laws[:, :, other] += (1 - noise) * copying
        laws[:, :, own] += (1 - noise) * (1 - copying)
        doubts = np.argwhere(np.isnan(laws[:, :, own]))
        too_many = len(doubts) > _MOST_DOUBTS * (len(xs) + len(ys))
        mine, hers = self._bandit[own].payoffs, self._bandit[other].payoffs
        for row, column in doubts[: 1 if too_many else None]:  # one may show that it is no rule
            laws[row, column] = [float(p) for p in rule.choice(own, mine[row], other, hers[column], arms)]
        if too_many:
            raise Unsettled("floats cannot evaluate the rule here")
        return laws

    def improvement_sign(self, rule: Rule, state: Population | InfinitePopulation) -> int:
        """Of (3), which is summed as gains so that the average payoff need not cancel."""
        terms = [
            float(weight) * self._chances[i] @ (self.choices(rule, i, j) @ self._leads[i]) @ self._chances[j]
            for (i, j), weight in state.meetings.items()
            if j is not None and weight
        ]
        if not abs(sum(terms)) > _ROUNDING * sum(map(abs, terms)):
            raise Unsettled("expected improvement is too near zero for floats")
        return 1 if sum(terms) > 0 else -1


class Tabulated:
    """A rule on one bandit. Its chances are floats, and so is whatever the definitions make of them."""

    def __init__(self, rule: Rule, bandit: Bandit) -> None:
        floats, arms = FloatBandit(bandit), range(len(bandit))
        self._laws = {(i, j): floats.choices(rule, i, j).tolist() for i, j in product(arms, arms)}
        self._places = [{_ratio(x): place for place, x in enumerate(arm.payoffs)} for arm in bandit]

    def choice(self, own: int, x: Number, other: int, y: Number, actions: int) -> Sequence[Number]:
        row, column = self._places[own][_ratio(x)], self._places[other][_ratio(y)]
        return cast(Sequence[Number], self._laws[own, other][row][column])


def _ratio(payoff: Number) -> tuple[int, int]:
    """It is much quicker to hash than the fraction."""
    return cast(Fraction, payoff).as_integer_ratio()


def _as_chances(values: Floats) -> Floats:
    return np.where((values >= 0) & (values <= 1), values, np.nan)


def tabulated(rule: Rule, bandit: Bandit) -> Tabulated | None:
    """None unless the bandit has many payoffs, and floats can evaluate the rule on them."""
    if has_few_payoffs(bandit) and choice_count(bandit) > MANY_CHOICES and floats_serve(rule, bandit):
        with suppress(Unsettled, OverflowError):
            return Tabulated(rule, bandit)
    return None


def choice_count(bandit: Bandit) -> int:
    return sum(map(len, bandit)) ** 2 * len(bandit)
