"""A rule on one bandit, with each of its values worked out once, and the limit on how many there may be."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from symbolic.errors import InputError
from symbolic.language.reals import Number
from symbolic.model.bandit import Bandit
from symbolic.model.degrees import Degrees
from symbolic.model.panels import require_few_panels
from symbolic.model.rule import Rule

MAX_CHOICES = 500_000
"""Payoffs × payoffs × arms, over the whole bandit: the values of the rule that are computed exactly."""


def has_few_payoffs(bandit: Bandit) -> bool:
    """Whether a rule can be evaluated at each two of them, one by one."""
    return bandit.is_finite and are_few(sum(map(len, bandit)), len(bandit))


def are_few(payoffs: int, arms: int, limit: int = MAX_CHOICES) -> bool:
    return payoffs**2 * arms <= limit


def require_few_payoffs(payoffs: int, arms: int, limit: int = MAX_CHOICES) -> None:
    if not are_few(payoffs, arms, limit):
        raise InputError(
            f"{payoffs:,} payoffs on {arms} arms are past the limit of {limit:,} for payoffs² × arms",
            hint="Round the payoffs, so that fewer are distinct.",
        )


class CachedRule:
    """A rule that works out each of its values once, however many computations ask for it."""

    def __init__(self, rule: Rule, bandit: Bandit) -> None:
        rule.require_single()
        rule.require_actions(len(bandit))
        bandit.require_within(*rule.interval)
        require_few_payoffs(sum(map(len, bandit)), len(bandit))
        if rule.samples > 1:
            require_few_panels(bandit, rule.samples)
        self.samples, self.response = rule.samples, cache(rule.response)
        self.degrees, self.new_chance = rule.degrees, rule.new_chance
        self._choice = cache(rule.choice)

    def choice(
        self, own: int, x: Number, other: int, y: Number, actions: int, degrees: Degrees | None = None
    ) -> Sequence[Number]:
        return self._choice(own, x, other, y, actions, degrees)
