"""The decision for a family: exactly which of its members are rules, and improving."""

from __future__ import annotations

from dataclasses import replace

from counterexamples.criteria import criteria_for
from counterexamples.criteria.criterion import Criterion
from counterexamples.decide import decide
from counterexamples.families.region import RegionSearch
from counterexamples.scope import CheckScope
from counterexamples.verdict import Decision, Verdict, improving, methods_of, undecided
from symbolic.conditions import theorem1
from symbolic.conditions.outcome import Domain, Holds, Undecided
from symbolic.conditions.plainest import plainest
from symbolic.conditions.prove import find_point
from symbolic.deadline import TIME_RAN_OUT, Deadline, Effort
from symbolic.errors import InputError, InternalError
from symbolic.language.exact import Point, Undefined
from symbolic.language.reals import Unsettled, term_of
from symbolic.language.terms import FALSE, all_of, any_of, compare, name
from symbolic.model.rule import Rule

_MEMBERS_TRIED = 25


def decide_family(rule: Rule, scope: CheckScope, deadline: Deadline) -> Decision:
    allowed = theorem1.payoff_domain(rule, ()).where
    if isinstance(find_point(allowed, deadline.within(Effort.MODERATE)), Holds):
        raise InputError(
            f"no values of the parameters satisfy {allowed}: the conditions contradict each other"
        )
    criterion = criteria_for(rule, scope)[0]
    search = RegionSearch(rule, criterion.probability_obligations() + criterion.obligations())
    try:
        outcome = search.run(deadline.within(Effort.THOROUGH))
        if isinstance(outcome, Undecided):
            decision = _partly_settled(criterion, search, outcome.reason, deadline)
        elif criterion.is_necessary or all(kind == "probability" for kind, _ in search.exclusions):
            decision = _settled(criterion, search, deadline)
        else:
            decision = _partly_settled(criterion, search, "only a sufficient condition is known", deadline)
    except (Undefined, Unsettled) as error:
        decision = undecided(f"a condition on the parameters could not be evaluated: {error}")
    return replace(decision, reason=TIME_RAN_OUT, timed_out=True) if deadline.timed_out else decision


def _settled(criterion: Criterion, search: RegionSearch, deadline: Deadline) -> Decision:
    sample = find_point(search.remaining, deadline.within(Effort.MODERATE))
    if isinstance(sample, Undecided):
        return _partly_settled(criterion, search, sample.reason, deadline)
    failure = _failing_member(criterion, search, deadline)
    outside = "a failing point for each member outside the region"
    if isinstance(sample, Holds):
        return replace(failure, verdict=Verdict.NOT_IMPROVING, region=FALSE, method=outside)
    region = search.region(deadline.within(Effort.THOROUGH))
    rates = (criterion.sigma() or {}).items()
    sigma = {pair: plainest(rate, Domain({}, region), deadline) for pair, rate in rates} or None
    inside = replace(
        improving(criterion, search.discharged), region=region, member=search.member(sample), sigma=sigma
    )
    if not search.exclusions:
        return inside
    proved = f"with its conditions proved inside the region by {methods_of(search.discharged)}"
    return replace(
        inside,
        verdict=Verdict.DEPENDS,
        method=f"{criterion.citation}, {proved}; and {outside}",
        counterexample=failure.counterexample,
        fault=failure.fault,
        point=failure.point,
    )


def _failing_member(criterion: Criterion, search: RegionSearch, deadline: Deadline) -> Decision:
    """A refuted member; or if the members outside the region seem all to be no rules, one of those."""
    rule, deadline = criterion.rule, deadline.within(Effort.THOROUGH)
    allowed = theorem1.payoff_domain(rule, ()).where
    suspect = any_of(condition for kind, condition in search.exclusions if kind != "probability")
    no_rules = [exclusion for exclusion in search.exclusions if exclusion.kind == "probability"]
    rules = RegionSearch(rule, criterion.probability_obligations(), no_rules)
    for _ in range(_MEMBERS_TRIED):
        sample = find_point(all_of([rules.remaining, suspect]), deadline.within(Effort.MODERATE))
        if isinstance(sample, Holds | Undecided):
            break
        member = rules.member(sample)
        if rules.rule_out(member):
            continue
        decision = _decide_member(criterion, member, deadline)
        if decision.verdict is Verdict.NOT_IMPROVING:
            return decision
        if decision.verdict is Verdict.IMPROVING and criterion.is_necessary:
            raise InternalError(f"the member {member} was ruled out, but is improving")
        suspect = all_of(
            [suspect, any_of(compare(name(key), "!=", term_of(value)) for key, value in member.items())]
        )
    for _, condition in rules.exclusions[:1]:
        sample = find_point(all_of([allowed, condition]), deadline.within(Effort.MODERATE))
        if not isinstance(sample, Holds | Undecided):
            return _decide_member(criterion, rules.member(sample), deadline)
    return Decision(verdict=Verdict.UNDECIDED)


def _decide_member(criterion: Criterion, member: Point, deadline: Deadline) -> Decision:
    decision = decide(criterion.rule.member(member), deadline.within(Effort.MODERATE), criterion.scope)
    found = decision.counterexample
    return Decision(
        verdict=decision.verdict,
        counterexample=found and replace(found, parameters=member),
        fault=decision.fault,
        point=decision.point and {**decision.point, **member},
    )


def _partly_settled(criterion: Criterion, search: RegionSearch, reason: str, deadline: Deadline) -> Decision:
    """No exact region: give what is necessary, and a member on each side if they can be found."""
    necessary = None
    if criterion.is_necessary:
        alone = RegionSearch(criterion.rule, criterion.obligations())
        if isinstance(alone.run(deadline.within(Effort.MODERATE)), Holds):
            necessary = alone.region(deadline.within(Effort.MODERATE))
            reason = (
                "the members that are rules were not settled; among them the necessary condition is exact"
            )
        elif search.exclusions:
            necessary = search.region(deadline.within(Effort.MODERATE))
    failure = _failing_member(criterion, search, deadline)
    sample = find_point(search.remaining, deadline.within(Effort.MODERATE))
    member = None if isinstance(sample, Holds | Undecided) else search.member(sample)
    if member is not None and _decide_member(criterion, member, deadline).verdict is not Verdict.IMPROVING:
        member = None
    partial = replace(failure, reason=reason, necessary=necessary, member=member)
    if member is not None and failure.verdict in (Verdict.NOT_IMPROVING, Verdict.NOT_A_RULE):
        return replace(
            partial, verdict=Verdict.DEPENDS, method="one member proved improving, and one that fails"
        )
    return replace(partial, verdict=Verdict.UNDECIDED)
