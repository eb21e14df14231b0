"""A whole check, as one job: the decision, a sample bandit to test it on, and advice."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from counterexamples.advice import Reading, classes_that_hold, nearby_rule, nonlinear_readings, present_arms
from counterexamples.decide import decide
from counterexamples.decision import Decision, Verdict
from counterexamples.scope import Scope
from counterexamples.two_samples import ClosedForms, closed_forms
from symbolic.deadline import Deadline
from symbolic.errors import InternalError
from symbolic.language.reals import Number, Unsettled
from symbolic.language.terms import ZERO, Term
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.rule import Rule

_ADVICE_SECONDS = 1.5


@dataclass(frozen=True)
class Trial:
    """A single rule on one bandit in one state, with (3) from the definitions, for the simulator to check."""

    rule: Rule
    bandit: Bandit
    population: Population | InfinitePopulation
    expected_improvement: Number

    @property
    def strays(self) -> bool:
        """Whether somebody may take up an action that she neither played nor saw. For one sample."""
        arms = self.bandit
        return any(
            chance != 0
            for own, other in self.population.meetings
            if other is not None
            for x, y in product(arms[own].payoffs, arms[other].payoffs)
            for chosen, chance in enumerate(self.rule.choice(own, x, other, y, len(arms)))
            if chosen not in (own, other)
        )


@dataclass(frozen=True)
class Examination:
    decision: Decision
    trial: Trial | None = None
    closed_forms: ClosedForms | None = None
    readings: tuple[Reading, ...] = ()
    nearby: Term | None = None
    still_holds: tuple[str, ...] | None = None
    """Narrower classes of bandits, or `without mutation`, or `symmetric sampling`."""


def examine(rule: Rule, scope: Scope, deadline: Deadline) -> Examination:
    if rule.parameters:
        from counterexamples.families.decide import decide_family

        decision = decide_family(rule, scope, deadline.share(0.9))
    else:
        decision = decide(rule, deadline.share(0.9), scope.criterion)
    if decision.verdict is Verdict.IMPROVING:
        forms = closed_forms(rule, deadline) if rule.samples > 1 and not rule.parameters else None
        return Examination(
            decision, _sample_trial(rule.member(decision.member or {}), scope), closed_forms=forms
        )
    found = decision.counterexample
    if found is None:
        return Examination(decision)
    member = rule.member(found.parameters or {})
    population: Population | InfinitePopulation
    if found.shares:
        population = InfinitePopulation(found.shares)
    elif scope.graph and found.placement:
        population = Population.placed(
            (arm - 1 for arm in found.placement.values()), len(found.arms), scope.graph.sampling
        )
    else:
        population = Population(found.counts or ())
    result = Examination(decision, Trial(member, found.arms, population, found.expected_improvement))
    if rule.parameters or rule.samples > 1 or decision.verdict is not Verdict.NOT_IMPROVING:
        return result
    try:
        return _with_advice(result, rule, scope, deadline.share(0.5, at_most=_ADVICE_SECONDS))
    except Unsettled:
        return result


def _with_advice(result: Examination, rule: Rule, scope: Scope, deadline: Deadline) -> Examination:
    def is_improving(variant: Rule, within: Scope) -> bool:
        return decide(variant, deadline.share(0.5), within.criterion).verdict is Verdict.IMPROVING

    found = result.decision.counterexample
    assert found
    if scope.graph and scope.graph.one_way_edge and is_improving(rule, Scope(scope.bandits)):
        return replace(result, still_holds=("symmetric sampling",))
    imitative = rule.replace(mutation=ZERO)
    if rule != imitative and is_improving(imitative, scope):
        return replace(result, still_holds=("without mutation",), nearby=rule.formula)
    first, second, *_ = dict.fromkeys([*present_arms(found), 0, 1])
    imitating = rule == imitative and not rule.general
    return replace(
        result,
        readings=tuple(nonlinear_readings(rule, found)) if scope.bandits.name == "all" else (),
        nearby=nearby_rule(imitative, first, second),
        still_holds=classes_that_hold(rule, deadline) if imitating and scope == Scope() else None,
    )


def _sample_trial(rule: Rule, scope: Scope) -> Trial | None:
    low, high = rule.interval
    if scope.bandits.support:
        low, high = scope.bandits.support[0], scope.bandits.support[-1]
    quarter = (high - low) / 4
    spare = [low] * ((rule.actions or 2) - 2)
    samples = (
        [low + quarter, {low: Fraction(1, 4), high: Fraction(3, 4)}],
        [low + quarter, high],
        [low, high],
    )
    bandit = next(b for arms in samples if scope.bandits.contains(b := Bandit([*arms, *spare])))
    population: Population | InfinitePopulation = Population((1, 1, *[0] * len(spare)))
    if rule.samples > 1:
        population = InfinitePopulation(population.shares)
    if scope.graph:
        population = Population.placed(
            (n % 2 for n in range(len(scope.graph.nodes))), len(bandit), scope.graph.sampling
        )
    try:
        improvement = expected_improvement(rule, bandit, population)
        if improvement < 0:
            raise InternalError(f"the rule was proved improving, but on {bandit} it loses {-improvement}")
    except Unsettled:
        return None
    return Trial(rule, bandit, population, improvement)
