"""The obligations behind a verdict as one standard SMT-LIB query: can any of them fail?"""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from counterexamples.criteria import criteria_for
from counterexamples.scope import CheckScope
from counterexamples.verdict import Decision
from symbolic.certificates.piecewise import NoCertificate, normal_form
from symbolic.conditions import theorem1
from symbolic.conditions.outcome import Domain
from symbolic.conditions.theorem1 import Obligation
from symbolic.deadline import Deadline, Effort
from symbolic.errors import InputError
from symbolic.language.exact import Point
from symbolic.language.reals import term_of
from symbolic.language.smt import Encoding
from symbolic.language.terms import ONE, Term, call, compare, rewrite, substitute
from symbolic.model.rule import Rule
from whyimitate.export.claims import failing_member, improving_members
from whyimitate.isolation import run_within

_EXPORTABLE = (
    "SMT-LIB takes the verdict of `check` on a rule made of arithmetic, cases and roots. "
    "`recheck` confirms any saved .json."
)
_STAND_INS = (
    "The theory has no floor or transcendental function. Each is a constant here, of which only true facts "
    "are asserted, so unsat still proves the claim."
)


def to_smtlib(family: Rule, scope: CheckScope, decision: Decision) -> str:
    if rule := improving_members(family, decision):
        status, claim = "unsat", f"none can fail, so the rule is improving on {scope.bandits.description}"
        assert decision.criterion
        criterion = replace(decision.criterion, rule=rule)
        obligations = [
            *criterion.probability_obligations(),
            *criterion.obligations(),
            *_rates(rule, decision.sigma or {}),
        ]
        if decision.member:
            obligations.append(_has_member(rule, decision.member))
            values = ", ".join(f"{key} = {value}" for key, value in decision.member.items())
            claim += f". The last obligation shows that the parameters can be {values}"
    elif rule := failing_member(family, decision):
        criterion, status = criteria_for(rule, scope)[0], "sat"
        if decision.counterexample:
            claim, obligations = "a condition for improving fails", criterion.obligations()
        else:
            claim, obligations = "the formula is not a rule", criterion.probability_obligations()
    else:
        raise refusal(f"the verdict is {decision.verdict}, with nothing to check")
    encoding = _query(obligations)
    if not (
        encoding.is_exact or (status == "unsat" and run_within(Effort.THOROUGH, _is_unsatisfiable, encoding))
    ):
        raise refusal("the verdict rests on values of exp, floor or the like, which its theory lacks")
    described = "; ".join(f"{key}: {value}" for key, value in rule.as_options().items())
    return "\n".join(
        [
            _comment(f"Written by whyimitate. Can one of this rule's obligations fail? {described}"),
            _comment(f"The expected answer is {status}: {claim}. {'' if encoding.is_exact else _STAND_INS}"),
            "(set-info :smt-lib-version 2.6)",
            "(set-logic QF_NRA)",
            f"(set-info :status {status})",
            encoding.script,
            "(check-sat)",
            "",
        ]
    )


def refusal(cause: str) -> InputError:
    return InputError(f"this result cannot be exported to SMT-LIB: {cause}", hint=_EXPORTABLE)


def _has_member(rule: Rule, member: Point) -> Obligation:
    """That the parameters' conditions can be met. If they could not, nothing could fail."""
    values = {key: term_of(value) for key, value in member.items()}
    allowed = substitute(theorem1.payoff_domain(rule, ()).where, values)
    return Obligation("domain", allowed, Domain({}), 0, 1, 2)


def _rates(rule: Rule, sigma: Mapping[tuple[int, int], Term]) -> list[Obligation]:
    """That each σ is the one reported."""
    return [
        replace(
            theorem1.linearity_obligations(rule, *pair)[0],
            claim=compare(theorem1.switching_rate(rule, *pair), "==", rate),
        )
        for pair, rate in sigma.items()
    ]


def _query(obligations: list[Obligation]) -> Encoding:
    encoding, failures = Encoding(), []
    for position, obligation in enumerate(obligations, start=1):
        inside = obligation.domain.condition
        encoding.commands += ["", _comment(f"Obligation {position}: {obligation.claim}, where {inside}")]
        failure = f"(and {encoding.holds(inside)} (not {encoding.holds(_for_solvers(obligation))}))"
        failures.append(encoding.define(f"obligation{position}.fails", failure, "Bool"))
    encoding.commands.append("")
    encoding.require(f"(or false {' '.join(failures)})")
    return encoding


def _for_solvers(obligation: Obligation) -> Term:
    """The same claim, with a floor of few steps as cases, and one reciprocal for each divisor.

    The theory has no floor, and a solver makes a new unknown of every different quotient.
    """

    def respelled(term: Term) -> Term:
        if term.op == "div" and term.args[1].names and term.args[0] != ONE:
            return call("mul", term.args[0], call("div", ONE, term.args[1]))
        with suppress(NoCertificate):
            return normal_form(term, obligation.domain) if term.op == "floor" else term
        return term

    return rewrite(obligation.claim, respelled)


def _is_unsatisfiable(encoding: Encoding, deadline: Deadline) -> bool:
    from symbolic.conditions.solver import Session

    return Session(encoding).solve(deadline) == "unsat"


def _comment(text: str) -> str:
    plain = text.encode("ascii", "backslashreplace").decode()
    return textwrap.fill(
        plain, 110, initial_indent="; ", subsequent_indent="; ", max_lines=8, placeholder=" ..."
    )
