"""A whole check, as one job: the decision, what follows from it, and a bandit to test it on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction

from counterexamples.advice import Advice, advise
from counterexamples.criteria.two_samples import ClosedForms, closed_forms
from counterexamples.decide import decide
from counterexamples.scope import CheckScope
from counterexamples.verdict import Decision, Verdict
from counterexamples.witness import Counterexample
from symbolic.deadline import TIME_RAN_OUT, Deadline, Effort
from symbolic.errors import InternalError
from symbolic.language.algebra import simplify
from symbolic.language.exact import value_at
from symbolic.language.reals import Number, Unsettled, tidy
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement, in_state, next_shares, switching
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.reinforcement import MixedAction
from symbolic.model.rule import Rule


@dataclass(frozen=True)
class Example:
    """A single rule on one bandit in one state, with (3) from the definitions, for the simulator to check."""

    rule: Rule
    bandit: Bandit
    population: Population | InfinitePopulation
    expected_improvement: Number

    @property
    def reaches_unplayed_arm(self) -> bool:
        unplayed = [arm for arm, share in enumerate(self.population.shares) if not share]
        after = next_shares(self.rule, self.bandit, self.population) if unplayed else ()
        return any(after[arm] != 0 for arm in unplayed)

    @property
    def strays(self) -> bool:
        """Whether somebody may take up an action that she neither played nor saw."""
        if self.rule.samples > 1 or self.rule.reinforcement:
            return self.reaches_unplayed_arm
        meetings = [(own, other) for own, other in self.population.meetings if other is not None]
        rule = in_state(self.rule, self.population)
        laws = ((meeting, switching(rule, self.bandit, *meeting)) for meeting in meetings)
        return any(chance != 0 for meeting, law in laws for k, chance in enumerate(law) if k not in meeting)


@dataclass(frozen=True)
class Analysis:
    decision: Decision
    example: Example | None = None
    dominance: str | None = None
    closed_forms: ClosedForms | None = None
    worst_found: Counterexample | None = None
    advice: Advice = field(default_factory=Advice)


def analyse(rule: Rule, scope: CheckScope, send: Callable[[Analysis], None], deadline: Deadline) -> Analysis:
    """What it has is sent on before the advice is begun, so that the verdict is not lost if that overruns."""
    analysis = _without_advice(rule, scope, deadline)
    if analysis.worst_found is None:
        return analysis
    send(replace(analysis, advice=Advice(left_open=("under narrower assumptions",))))
    return replace(analysis, advice=advise(rule, scope, analysis.decision, deadline))


def _without_advice(rule: Rule, scope: CheckScope, deadline: Deadline) -> Analysis:
    if rule.parameters:
        from counterexamples.families.decide import decide_family

        decision = decide_family(rule, scope, deadline)
    else:
        decision = decide(rule, deadline, scope)
    example, forms, worst = None, None, None
    if decision.counterexample and rule.samples == 1 and not rule.reinforcement:
        from counterexamples.harm import visible_harm

        shown, worst = visible_harm(rule, scope, decision.counterexample, deadline.within(Effort.MODERATE))
        decision = replace(decision, counterexample=shown)
    if decision.counterexample:
        example = _harmful_example(rule, scope, decision.counterexample)
    elif decision.verdict is Verdict.IMPROVING:
        example = _sample_example(rule.member(decision.member or {}), scope)
        if rule.samples > 1 and not rule.parameters:
            forms = closed_forms(rule, deadline)
            if deadline.timed_out:  # so the forms may not be the plainest
                decision = replace(decision, reason=TIME_RAN_OUT, timed_out=True)
    return Analysis(decision, example, _dominance(rule, scope, decision), forms, worst)


def _dominance(rule: Rule, scope: CheckScope, decision: Decision) -> str | None:
    """Corollary 1 and Proposition 1. For a family it is said only if it is the same for all members."""
    if not (decision.sigma and decision.criterion):
        return None
    parts = [simplify(rate * (rule.high - rule.low)) for rate in decision.sigma.values()]
    if any(part.names for part in parts):
        return None
    try:
        fractions = [tidy(value_at(part, {})) for part in parts]
        if all(fraction == 1 for fraction in fractions):
            return "dominant" if decision.criterion.ranks_by_sigma and scope.bandits.is_everything else None
        return "neither" if any(fractions) else "degenerate"
    except Unsettled:
        return None


def _harmful_example(rule: Rule, scope: CheckScope, found: Counterexample) -> Example:
    population: Population | InfinitePopulation
    if found.chances:
        population = MixedAction(found.chances)
    elif found.shares:
        population = InfinitePopulation(found.shares)
    elif scope.graph:
        population = scope.graph.state_of(found)
    else:
        population = Population(found.counts or ())
    return Example(rule.member(found.parameters or {}), found.arms, population, found.expected_improvement)


def _sample_example(rule: Rule, scope: CheckScope) -> Example | None:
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
    bandit = next(filter(scope.bandits.contains, (Bandit([*arms, *spare]) for arms in samples)))
    population: Population | InfinitePopulation = Population((1, 1, *[0] * len(spare)))
    if rule.samples > 1:
        population = InfinitePopulation(population.shares)
    if rule.reinforcement:
        population = MixedAction(population.shares)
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
    return Example(rule, bandit, population, improvement)
