"""The results of `check`, and a counterexample written by hand."""

from __future__ import annotations

from counterexamples.advice import harm_bound
from counterexamples.scope import CheckScope
from counterexamples.verdict import Verdict
from symbolic.conditions.outcome import Fails, Holds
from symbolic.conditions.prove import prove
from symbolic.conditions.theorem1 import payoff_domain
from symbolic.errors import InputError
from symbolic.language.reading import read_fraction, read_term
from symbolic.language.reals import show
from symbolic.language.terms import Term, all_of, any_of, call, compare
from symbolic.model.bandit import Bandit
from symbolic.model.rule import Rule
from whyimitate.api.check import check
from whyimitate.api.recheck import witnesses
from whyimitate.api.recheck.audit import Audit
from whyimitate.api.recheck.inputs import as_network, rule_options, saved_class, saved_graph, saved_rule
from whyimitate.results.check import CheckResult

_CLOSED_FORMS = ("dominance", "rates", "expected_improvement", "mean_dynamic")
_PROVED = ("sigma", *_CLOSED_FORMS, "region", "necessary", "member")


def answer(audit: Audit) -> None:
    """A rule with several counterexamples or one, whose keys may also stand beside the rule."""
    audit.pass_over("name", "comment")
    rule, scope = saved_rule(audit), CheckScope(saved_class(audit), saved_graph(audit))
    if "counterexamples" in audit:
        for position, part in enumerate(audit.parts("counterexamples"), start=1):
            witnesses.counterexample(part, rule, scope, f"counterexample {position}")
    else:
        witnesses.counterexample(
            audit.part("counterexample") if "counterexample" in audit else audit, rule, scope
        )


def verdict(audit: Audit) -> None:
    claimed = audit.need("verdict", str)
    if claimed not in tuple(Verdict):
        raise InputError(f"there is no verdict {claimed!r}")
    audit.get("line", int)
    if claimed == Verdict.ERROR or (claimed == Verdict.UNDECIDED and "error" in audit):
        audit.pass_over("formula")
        audit.doubt(f"there is no verdict, since the rule could not be checked: {audit.need('error', str)}")
        return
    audit.pass_over("method", "theorems", "obligations", "still_holds", "nearby")
    rule, scope = saved_rule(audit), CheckScope(saved_class(audit), saved_graph(audit))
    _typed_formula(audit, rule)
    if claimed == Verdict.UNDECIDED:
        audit.doubt(f"the verdict is undecided: {audit.need('reason', str)}")
    audit.pass_over("reason")
    _witness(audit, rule, scope, Verdict(claimed))
    if claimed == Verdict.IMPROVING or (rule.parameters and claimed != Verdict.UNDECIDED):
        _proof(audit, rule, scope, Verdict(claimed))
    elif claimed == Verdict.UNDECIDED:
        audit.pass_over("necessary", "member")
    elif claimed == Verdict.DEPENDS or any(key in audit for key in _PROVED):
        audit.deny(f"the file does not hold together: it is not that of a rule with the verdict {claimed}")


def _typed_formula(audit: Audit, rule: Rule) -> None:
    """A line of a batch has the formula as it was typed, with the options that it was read under."""
    if (typed := audit.get("formula", str)) is None:
        return
    again = Rule(typed, **(rule_options(audit.part("options")) if "options" in audit else {}))
    as_saved = Audit({"rule": again.as_options()}, audit.deadline)  # saving respells signs and fractions
    if saved_rule(as_saved) != rule:
        audit.deny(f"the formula {typed}, under the line's options, is not the rule {rule.formula}")


def _witness(audit: Audit, rule: Rule, scope: CheckScope, claimed: Verdict) -> None:
    family = bool(rule.parameters)
    if "counterexample" in audit or (claimed is Verdict.NOT_IMPROVING and not family):
        saved = audit.part("counterexample")
        if rule.samples > 1:
            saved.need("shares")  # the verdict is for an infinite population
        found = witnesses.counterexample(saved, rule, scope)
        witnesses.simulation(audit, found.improvement)
        if "worst_found" in audit:
            _worst_found(audit, rule, scope, found.bandit)
        if not (family or rule.degrees):
            witnesses.probe(rule)
    audit.pass_over("simulation")
    if "point" in audit or claimed is Verdict.NOT_A_RULE:
        witnesses.failing_point(audit, rule, scope)
        if not (family or claimed is Verdict.NOT_A_RULE):
            audit.deny(f"a formula that is not a rule cannot have the verdict {claimed}")


def _worst_found(audit: Audit, rule: Rule, scope: CheckScope, shown: Bandit) -> None:
    """With the bound on the harm, which is for the same member and is proved afresh."""
    saved = audit.part("worst_found")
    _, improvement = witnesses.counterexample(saved, rule, scope, "the worst bandit found")
    if "bound" not in audit:
        return
    bound = read_fraction(audit.get("bound"), "bound")
    claim = f"no bandit has an expected improvement below {bound}"
    member = witnesses.member_at(rule, saved.get("parameters", dict) or {})
    if improvement < bound:
        audit.deny(f"it is not so that {claim}: the worst one found has {show(improvement)}")
    elif (proved := harm_bound(member, scope, shown, audit.deadline)) is not None and bound <= proved:
        audit.confirm(f"{claim}, proved again")
    else:
        audit.doubt(f"it was not proved again that {claim}")


def _check_again(audit: Audit, rule: Rule, scope: CheckScope) -> CheckResult:
    bandits, graph = scope.bandits, scope.graph and as_network(scope.graph)
    return check(rule, bandits=bandits.name, support=bandits.support, graph=graph, timeout=audit.timeout)


def _proof(audit: Audit, rule: Rule, scope: CheckScope, claimed: Verdict) -> None:
    """What no witness can show is proved afresh from the rule. The saved obligations play no part."""
    fresh = _check_again(audit, rule, scope)
    if fresh.verdict is not claimed:
        audit.pass_over(*_PROVED)
        if fresh.verdict is Verdict.UNDECIDED:
            audit.doubt(f"the verdict {claimed} was not proved again: {fresh.reason}")
        else:
            audit.deny(f"the verdict is {fresh.verdict}, but the file says {claimed}")
        return
    audit.confirm(f"the verdict is {claimed} on {scope.bandits.description}, by {fresh.method}")
    data = fresh.to_dict()
    figures: tuple[str, ...] = _CLOSED_FORMS if rule.parameters else (*_CLOSED_FORMS, "sigma")
    if "reason" in audit:  # only a part was settled, and so only that part is claimed
        figures = tuple(key for key in figures if key in audit)
    elif rule.parameters:
        audit.require(data, "region", "sigma", "member")
        if "point" not in audit:
            audit.require(data, "counterexample" if fresh.counterexample else "point")
    for key in audit.compare(data, *figures):
        audit.confirm(f"{key} is {data[key]}")
    if rule.parameters:
        _family(audit, fresh, scope)


def _family(audit: Audit, fresh: CheckResult, scope: CheckScope) -> None:
    rule = fresh.rule

    def condition(key: str) -> Term:
        term = read_term(audit.need(key, str), key, "condition")
        if not (term.is_condition and term.names <= set(rule.parameters)):
            raise InputError(f"{key} must be a condition on the rule's parameters")
        return term

    def settle(claim: Term | None, words: str, *given: Term) -> None:
        outcome = claim and prove(claim, payoff_domain(rule, ()).given(*given), audit.deadline)
        if isinstance(outcome, Holds):
            audit.confirm(words)
        elif isinstance(outcome, Fails) and fresh.region is not None:
            audit.deny(f"at {witnesses.listed(outcome.point)} it is not so that {words}")
        else:
            audit.doubt(f"it was not proved again that {words}")

    if "region" in audit:
        saved = condition("region")
        same = fresh.region and any_of(
            [all_of([saved, fresh.region]), call("not", any_of([saved, fresh.region]))]
        )
        settle(same, f"a member is an improving rule exactly when {saved}")
    if "necessary" in audit:
        saved, known = condition("necessary"), fresh.region or fresh.necessary
        settle(known and any_of([call("not", known), saved]), f"every improving member has {saved}")
    if "sigma" in audit:
        old, new = (
            rates if isinstance(rates, dict) else {"": rates} for rates in (audit.get("sigma"), fresh.sigma)
        )
        if missing := [pair for pair in new if pair and pair not in old]:
            audit.deny(f"sigma.{missing[0]} is missing")
        for pair, rate in old.items():
            term = read_term(rate, "sigma")
            equal = None if new.get(pair) is None else compare(term, "==", read_term(new[pair], "sigma"))
            settle(equal, f"sigma is {term}", *filter(None, [fresh.region]))
    if (values := audit.get("member", dict)) is not None:
        _improving_member(audit, witnesses.member_at(rule, values), scope)


def _improving_member(audit: Audit, member: Rule, scope: CheckScope) -> None:
    subject, found = f"the member with {witnesses.listed(member.fixed)}", _check_again(audit, member, scope)
    if found.verdict is Verdict.IMPROVING:
        audit.confirm(f"{subject} is improving")
    elif found.verdict is Verdict.UNDECIDED:
        audit.doubt(f"{subject} was not proved improving again: {found.reason}")
    else:
        audit.deny(f"{subject} has the verdict {found.verdict}, but the file says that it is improving")
