"""What the result of a check claims, in the terms that the two exports share."""

from __future__ import annotations

from counterexamples.decision import Verdict
from counterexamples.networks import Graph
from counterexamples.scope import Scope
from symbolic.conditions.classes import BanditClass
from symbolic.language.terms import TRUE, all_of
from symbolic.model.rule import Rule
from whyimitate.api.check import CheckResult


def scope_of(result: CheckResult) -> Scope:
    network = result.network
    return Scope(
        BanditClass(result.bandits, result.support),
        Graph(network.nodes, network.sampling) if network else None,
    )


def improving_members(result: CheckResult) -> Rule | None:
    """The rule, or the part of a family, that is said to be improving."""
    rule = result.rule
    if result.verdict is Verdict.IMPROVING:
        return rule
    if result.verdict is not Verdict.DEPENDS or result.region is None:
        return None
    return rule.replace(where=all_of(part for part in (rule.where, result.region) if part != TRUE))


def failing_member(result: CheckResult) -> Rule | None:
    """The rule, or the member of a family, that has a witness against it."""
    if result.verdict is Verdict.UNDECIDED:
        return None
    if result.counterexample:
        return result.rule.member(result.counterexample.parameters or {})
    if result.point:
        return result.rule.member({key: result.point[key] for key in result.rule.parameters})
    return None
