"""The decision for a family: exactly which of its members are rules, and improving."""

from __future__ import annotations

from dataclasses import replace

from counterexamples.decide import decide, probability_obligations
from counterexamples.decision import Decision, Verdict, undecided
from counterexamples.families.region import Refinement
from counterexamples.scope import Scope
from symbolic.conditions import theorem1
from symbolic.conditions.outcome import Domain, Holds, Undecided
from symbolic.conditions.plainest import plainest
from symbolic.conditions.prove import find_point, joined_methods
from symbolic.conditions.region import readable
from symbolic.deadline import Deadline
from symbolic.errors import InputError, InternalError
from symbolic.language.exact import Point, Undefined
from symbolic.language.reals import Unsettled, term_of
from symbolic.language.terms import FALSE, all_of, any_of, compare, name
from symbolic.model.rule import Rule

_MEMBERS_TRIED = 25


def decide_family(rule: Rule, scope: Scope, deadline: Deadline) -> Decision:
    allowed = theorem1.payoff_domain(rule, ()).where
    if isinstance(find_point(allowed, deadline.share(0.3)), Holds):
        raise InputError(
            f"no values of the parameters satisfy {allowed}: the conditions contradict each other"
        )
    obligations = scope.obligations(rule)
    if obligations is None:
        return undecided("no pointwise test is known for this sampling. Fix the parameters with --set")
    search = Refinement(rule, probability_obligations(rule) + obligations)
    try:
        outcome = search.run(deadline.share(0.6))
        exact = scope.is_characterised(rule) or all(kind == "probability" for kind, _ in search.exclusions)
        if isinstance(outcome, Holds) and exact:
            return _settled(rule, scope, search, deadline)
        reason = outcome.reason if isinstance(outcome, Undecided) else "only a sufficient condition is known"
        return _partly_settled(rule, scope, search, reason, deadline)
    except (Undefined, Unsettled) as error:
        return undecided(f"a condition on the parameters could not be evaluated: {error}")


def _settled(rule: Rule, scope: Scope, search: Refinement, deadline: Deadline) -> Decision:
    sample = find_point(search.remaining, deadline.share(0.3))
    if isinstance(sample, Undecided):
        return _partly_settled(rule, scope, search, sample.reason, deadline)
    failure = _failing_member(rule, scope, search, deadline.share(0.5))
    method = "a failing point for each member outside the region"
    if isinstance(sample, Holds):
        return replace(failure, verdict=Verdict.NOT_IMPROVING, region=FALSE, method=method)
    region, member = readable(search.remaining, deadline.share(0.7)), search.member(sample)
    sigma = None
    if scope.bandits.is_everything and rule.samples == 1:
        pairs = theorem1.action_pairs(rule)
        sigma = {
            pair: plainest(theorem1.switching_rate(rule, *pair), Domain({}, region), deadline)
            for pair in pairs
        }
    inside = joined_methods([entry.method for entry in search.record.discharged])
    theorem = scope.theorem(rule)
    proof = search.record.improving(theorem, sigma)
    if not search.exclusions:
        return replace(proof, region=region, member=member)
    method = f"{theorem}, with its conditions proved inside the region by {inside}; and {method}"
    return replace(
        failure,
        verdict=Verdict.DEPENDS,
        region=region,
        sigma=sigma,
        member=member,
        method=method,
        discharged=proof.discharged,
    )


def _failing_member(rule: Rule, scope: Scope, search: Refinement, deadline: Deadline) -> Decision:
    """A refuted member; or if the members outside the region seem all to be no rules, one of those."""
    allowed = theorem1.payoff_domain(rule, ()).where
    suspect = any_of(condition for kind, condition in search.exclusions if kind != "probability")
    rules = Refinement(rule, probability_obligations(rule))
    rules.exclusions = [exclusion for exclusion in search.exclusions if exclusion[0] == "probability"]
    for _ in range(_MEMBERS_TRIED):
        sample = find_point(all_of([rules.remaining, suspect]), deadline.share(0.5))
        if isinstance(sample, Holds | Undecided):
            break
        member = rules.member(sample)
        if rules.rule_out(member):
            continue
        decision = _decide_member(rule, scope, member, deadline.share(0.7))
        if decision.verdict is Verdict.NOT_IMPROVING:
            return decision
        if decision.verdict is Verdict.IMPROVING and scope.is_characterised(rule):
            raise InternalError(f"the member {member} was ruled out, but is improving")
        suspect = all_of(
            [suspect, any_of(compare(name(key), "!=", term_of(value)) for key, value in member.items())]
        )
    for _, condition in rules.exclusions[:1]:
        sample = find_point(all_of([allowed, condition]), deadline.share(0.5))
        if not isinstance(sample, Holds | Undecided):
            return _decide_member(rule, scope, rules.member(sample), deadline)
    return Decision(verdict=Verdict.UNDECIDED)


def _decide_member(rule: Rule, scope: Scope, member: Point, deadline: Deadline) -> Decision:
    decision = decide(rule.member(member), deadline, scope.criterion)
    found = decision.counterexample if decision.verdict is Verdict.NOT_IMPROVING else None
    return Decision(
        verdict=decision.verdict,
        counterexample=found and replace(found, parameters=member),
        fault=decision.fault,
        point=decision.point and {**decision.point, **member},
    )


def _partly_settled(
    rule: Rule, scope: Scope, search: Refinement, reason: str, deadline: Deadline
) -> Decision:
    """No exact region: give what is necessary, and a member on each side if they can be found."""
    necessary = None
    if scope.is_characterised(rule):
        alone = Refinement(rule, scope.obligations(rule) or ())
        if isinstance(alone.run(deadline.share(0.4)), Holds):
            necessary = readable(alone.remaining, deadline.share(0.4))
            reason = (
                "the members that are rules were not settled; among them the necessary condition is exact"
            )
        elif search.exclusions:
            necessary = readable(search.remaining, deadline.share(0.3))
    failure = _failing_member(rule, scope, search, deadline.share(0.5))
    sample = find_point(search.remaining, deadline.share(0.3))
    member = None if isinstance(sample, Holds | Undecided) else search.member(sample)
    if member is not None and _decide_member(rule, scope, member, deadline).verdict is not Verdict.IMPROVING:
        member = None
    partial = replace(failure, reason=reason, necessary=necessary, member=member)
    if member is not None and failure.verdict in (Verdict.NOT_IMPROVING, Verdict.NOT_A_RULE):
        return replace(
            partial, verdict=Verdict.DEPENDS, method="one member proved improving, and one that fails"
        )
    return replace(partial, verdict=Verdict.UNDECIDED)
