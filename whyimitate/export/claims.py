"""What a verdict on a rule claims, in the terms that the two exports share."""

from __future__ import annotations

from counterexamples.verdict import Decision, Verdict
from symbolic.language.terms import TRUE, all_of
from symbolic.model.rule import Rule


def improving_members(rule: Rule, decision: Decision) -> Rule | None:
    """The rule, or the part of a family, that is said to be improving."""
    if decision.verdict is Verdict.IMPROVING:
        return rule
    if decision.verdict is not Verdict.DEPENDS or decision.region is None:
        return None
    return rule.replace(where=all_of(part for part in (rule.where, decision.region) if part != TRUE))


def failing_member(rule: Rule, decision: Decision) -> Rule | None:
    """The rule, or the member of a family, that has a witness against it."""
    if decision.verdict is Verdict.UNDECIDED:
        return None
    if decision.counterexample:
        return rule.member(decision.counterexample.parameters or {})
    if decision.point:
        return rule.member({key: decision.point[key] for key in rule.parameters})
    return None
