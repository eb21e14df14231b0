"""Equations (2) to (4), evaluated as they are defined. Nothing here knows Theorem 1 or uses a solver."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, cast

from symbolic.language.reals import Number, tidy, total
from symbolic.model import panels
from symbolic.model.bandit import Bandit
from symbolic.model.degrees import AveragedOverDegrees, OnDegrees, sees_degrees
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.reinforcement import Learner, MixedAction, next_chances


class Behaviour(Protocol):
    """A behavioural rule in the general form (1)."""

    def choice(self, own: int, x: Number, other: int, y: Number, actions: int) -> Sequence[Number]:
        """F(own, x, other, y): the probability of each action in the next round."""


def in_state(rule: Behaviour, state: Population | InfinitePopulation) -> Behaviour:
    """The rule itself, unless it mentions degrees. Those are averaged over the meetings of the state."""
    return AveragedOverDegrees.in_state(cast(OnDegrees, rule), state) if sees_degrees(rule) else rule


def switching(rule: Behaviour, bandit: Bandit, own: int, other: int) -> tuple[Number, ...]:
    """(2): the law of the next action of a player of `own` who samples a player of `other`."""
    cases = [
        (p * q, rule.choice(own, x, other, y, len(bandit))) for x, p in bandit[own] for y, q in bandit[other]
    ]
    return tuple(total(weight * law[k] for weight, law in cases) for k in range(len(bandit)))


def next_shares(
    rule: Behaviour, bandit: Bandit, state: Population | InfinitePopulation
) -> tuple[Number, ...]:
    """(4): the expected share of each action in the next round."""
    if isinstance(state, MixedAction):
        return next_chances(cast(Learner, rule), bandit, state)
    if panels.samples_of(rule) > 1:
        return panels.next_shares(panels.switching(cast(panels.Observer, rule), bandit), state)
    rule = in_state(rule, state)
    flows: list[list[Number]] = [[] for _ in bandit]
    for (own, other), weight in state.meetings.items():
        if other is None:
            flows[own].append(weight)
        else:
            for flow, chance in zip(flows, switching(rule, bandit, own, other), strict=True):
                flow.append(weight * chance)
    return tuple(map(total, flows))


def average_payoff(bandit: Bandit, shares: Sequence[Number]) -> Number:
    return total(share * mean for share, mean in zip(shares, bandit.means, strict=True))


def expected_improvement(rule: Behaviour, bandit: Bandit, state: Population | InfinitePopulation) -> Number:
    """(3): next round's expected payoff, less this round's average."""
    return tidy(improvement_to(next_shares(rule, bandit, state), bandit, state))


def improvement_to(
    shares: Sequence[Number], bandit: Bandit, state: Population | InfinitePopulation
) -> Number:
    """Not tidied, which takes far longer than finding its sign."""
    return average_payoff(bandit, shares) - average_payoff(bandit, state.shares)
