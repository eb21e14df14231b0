"""A counterexample, and the one gate through which every candidate must pass to become one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from symbolic.language.exact import holds_at
from symbolic.language.reals import Number, Unsettled
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.rule import Rule

ONE_ON_EACH_ARM = Population((1, 1))


@dataclass(frozen=True, kw_only=True)
class Counterexample:
    """A bandit and a state in which expected improvement (3) is negative. Make one with `confirm`.

    The state is `counts` under random sampling, `placement` (node to arm, from 1) on a graph, or
    `shares` in an infinite population. For a family, `parameters` picks the member.
    """

    arms: Bandit
    counts: tuple[int, ...] | None = None
    placement: Mapping[str, int] | None = None
    shares: tuple[Fraction, ...] | None = None
    expected_improvement: Number
    parameters: Mapping[str, Number] | None = None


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
        allowed = (
            holds_at(member.where, {})
            and member.actions in (None, len(bandit))
            and low < high
            and all(low <= arm.payoffs[0] and arm.payoffs[-1] <= high for arm in bandit)
        )
        if not allowed or (improvement := expected_improvement(member, bandit, state)) >= 0:
            return None
    except Unsettled:
        return None
    finite = isinstance(state, Population)
    placement = None
    if nodes and isinstance(state, Population):
        placement = {node: arm + 1 for node, arm in zip(nodes, state.individuals, strict=True)}
    return Counterexample(
        arms=bandit,
        counts=state.counts if isinstance(state, Population) and not placement else None,
        placement=placement,
        shares=None if finite else state.shares,
        expected_improvement=improvement,
        parameters=parameters or None,
    )
