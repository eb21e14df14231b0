"""A counterexample, and the one gate through which every candidate must pass to become one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from symbolic.language.reals import Number, Unsettled
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.reinforcement import MixedAction
from symbolic.model.rule import Rule

ONE_ON_EACH_ARM = Population((1, 1))


class CandidateWitness(NamedTuple):
    """A bandit and a state in which the rule may do harm."""

    bandit: Bandit
    state: Population | InfinitePopulation


@dataclass(frozen=True, kw_only=True)
class Counterexample:
    """A bandit and a state in which expected improvement (3) is negative. Make one with `confirm`.

    The state is `counts` under random sampling, `placement` (node to arm, from 1) on a graph,
    `shares` in an infinite population, or one learner's `chances`.
    For a family, `parameters` picks the member.
    """

    arms: Bandit
    counts: tuple[int, ...] | None = None
    placement: Mapping[str, int] | None = None
    shares: tuple[Fraction, ...] | None = None
    chances: tuple[Fraction, ...] | None = None
    expected_improvement: Number
    parameters: Mapping[str, Number] | None = None


def present_arms(found: Counterexample) -> list[int]:
    if found.placement:
        return sorted({arm - 1 for arm in found.placement.values()})
    return [arm for arm, weight in enumerate(found.counts or found.shares or found.chances or ()) if weight]


def confirm(
    rule: Rule,
    bandit: Bandit,
    state: Population | InfinitePopulation = ONE_ON_EACH_ARM,
    *,
    parameters: Mapping[str, Number] | None = None,
    nodes: Sequence[str] | None = None,
) -> Counterexample | None:
    """Evaluate a candidate from the definitions alone. `nodes` names the individuals of a graph."""
    member = rule.member(parameters or {})
    low, high = member.interval
    try:
        if member.actions not in (None, len(bandit)):
            return None
        if not all(low <= arm.payoffs[0] and arm.payoffs[-1] <= high for arm in bandit):
            return None
        improvement = expected_improvement(member, bandit, state)
        if improvement >= 0:
            return None
    except Unsettled:
        return None
    found = Counterexample(arms=bandit, expected_improvement=improvement, parameters=parameters or None)
    if isinstance(state, MixedAction):
        return replace(found, chances=state.shares)
    if isinstance(state, InfinitePopulation):
        return replace(found, shares=state.shares)
    if nodes:
        seats = zip(nodes, state.individuals, strict=True)
        return replace(found, placement={node: arm + 1 for node, arm in seats})
    return replace(found, counts=state.counts)
