"""The decision for a single rule over all bandits: is it a rule, and is it improving?"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from counterexamples.construct import Duel, bandit_on, unseen_action_bandit
from counterexamples.decision import Decision, Record, Verdict, refuted, undecided
from counterexamples.shrink import small_bandit
from counterexamples.witness import Counterexample
from symbolic.conditions import theorem1, two_samples
from symbolic.conditions.bisection import peak
from symbolic.conditions.outcome import Fails, Undecided
from symbolic.conditions.theorem1 import Obligation
from symbolic.deadline import Deadline
from symbolic.errors import InternalError
from symbolic.language.addends import uncancelled
from symbolic.language.exact import Point, value_at
from symbolic.language.reals import Unsettled, term_of, tidy
from symbolic.model.rule import NotARule, Rule

Criterion: TypeAlias = Callable[[Rule, Record, Deadline], Decision]
"""Decides whether something that is known to be a rule is improving, in some sense."""

_TOO_FAINT = 1e-30


def decide(rule: Rule, deadline: Deadline, criterion: Criterion | None = None) -> Decision:
    record = Record()
    try:
        doubt = probability_failure(rule, record, deadline.share(0.8))
        if doubt and doubt.verdict is Verdict.NOT_A_RULE:
            return doubt
        decision = (criterion or over_all_bandits)(rule, record, deadline)
    except NotARule as fault:  # a search met a point that the proof of the range had no time to find
        if doubt is None:
            raise InternalError(f"the formula was proved to be a rule, but {fault.cause}") from None
        return _not_a_rule(fault)
    except Unsettled as error:
        return undecided(str(error))
    return undecided(str(doubt.reason), decision.counterexample) if doubt else decision


def probability_obligations(rule: Rule) -> list[Obligation]:
    if rule.samples > 1:
        return two_samples.probability_obligations(rule)
    return theorem1.probability_obligations(rule)


def probability_failure(rule: Rule, record: Record, deadline: Deadline) -> Decision | None:
    """None if the formula is proved to be a rule."""
    doubt = None
    for obligation in probability_obligations(rule):
        outcome = record.prove(obligation.kind, obligation.claim, obligation.domain, deadline)
        if isinstance(outcome, Fails):
            seen = zip((obligation.other, obligation.third), "yz"[: rule.samples], strict=False)
            try:
                panel = tuple((action, outcome.point[payoff]) for action, payoff in seen)
                rule.response(obligation.own, outcome.point["x"], panel, obligation.actions)
            except NotARule as fault:
                return _not_a_rule(fault)
            raise InternalError(f"{obligation.claim} fails at {outcome.point}, where the rule is sound")
        if isinstance(outcome, Undecided):
            doubt = undecided(f"the formula was not shown to be a probability everywhere: {outcome.reason}")
    return doubt


def _not_a_rule(fault: NotARule) -> Decision:
    return Decision(
        verdict=Verdict.NOT_A_RULE, method="exact evaluation at a point", fault=fault, point=fault.point
    )


def imitation_failure(rule: Rule, record: Record, deadline: Deadline) -> Decision | None:
    """None if the rule is proved to be imitating."""
    doubt = None
    for obligation in theorem1.imitation_obligations(rule):
        outcome = record.prove(obligation.kind, obligation.claim, obligation.domain, deadline)
        if isinstance(outcome, Fails):
            return refuted(unseen_action_bandit(rule, obligation, outcome.point))
        if isinstance(outcome, Undecided):
            doubt = undecided(f"the rule was not shown to be imitating: {outcome.reason}")
    return doubt


def over_all_bandits(rule: Rule, record: Record, deadline: Deadline) -> Decision:
    if failure := imitation_failure(rule, record, deadline):
        return failure
    sigma, doubt = {}, None
    low, high = rule.interval
    for own, other in theorem1.action_pairs(rule):
        duel = Duel(rule, own, other)
        rate = sigma[own, other] = term_of(tidy(duel.net(low, high) / (high - low)))
        for obligation in reversed(theorem1.linearity_obligations(rule, own, other, rate)):
            outcome = record.prove(obligation.kind, obligation.claim, obligation.domain, deadline)
            if isinstance(outcome, Fails):
                return refuted(_bandit(duel, obligation, outcome.point, deadline))
            if isinstance(outcome, Undecided):
                doubt = undecided(f"net switching was not shown to be σ(y − x) with σ ≥ 0: {outcome.reason}")
    return doubt or record.improving("Theorem 1", sigma)


def _bandit(duel: Duel, obligation: Obligation, point: Point, deadline: Deadline) -> Counterexample | None:
    if found := small_bandit(duel, deadline.share(0.5)):
        return found
    low, high = duel.rule.interval
    points = [point]
    residual = uncancelled(obligation.claim.args[0] - obligation.claim.args[1])
    if obligation.domain.box and abs(float(value_at(residual, point))) < _TOO_FAINT:
        # The tail of a narrow bump would need absurdly fine probabilities, so look for its top.
        points.insert(0, peak(residual, obligation.domain.box, deadline.share(0.2)))
    for place in points:
        payoffs = [low, high, place["x"], place["y"], low + (high - low) * Fraction(1, 2)]
        if found := bandit_on(duel, payoffs, deadline.share(0.8)):
            return found
    return None
