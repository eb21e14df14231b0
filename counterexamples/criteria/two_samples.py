"""Rules that observe two others in an infinite population, and their closed forms when they are improving."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

from counterexamples.candidates import infinite
from counterexamples.candidates.near_ties import uniform
from counterexamples.candidates.numbers import spread
from counterexamples.criteria.criterion import Criterion, FailingPoint
from counterexamples.witness import CandidateWitness
from symbolic.conditions import two_samples
from symbolic.conditions.outcome import Domain, Fails, Holds
from symbolic.conditions.plainest import plainest
from symbolic.conditions.prove import prove
from symbolic.conditions.theorem1 import Obligation, payoff_domain
from symbolic.deadline import Deadline, Effort
from symbolic.language.algebra import simplify
from symbolic.language.exact import Point
from symbolic.language.parser import parse
from symbolic.language.terms import Term, compare, name, substitute
from symbolic.model.bandit import Arm
from symbolic.model.rule import Rule, X

_SMALL_DENOMINATOR = 4
_CROWDS = (3, 4, 5, 6, 8, 12, 20, 40)
"""Numbers of arms."""
_WEIGHT = "p(i)*S(i) + p(j)*S(j) + sum(k: [k != i and k != j]*p(k)*T(k))"


class TwoSamples(Criterion):
    samples = 2
    name = "The two-sample theorem"
    conditions: ClassVar[Mapping[str, str]] = {
        "two against one": "where two actions meet, the net flow is linear, with rate s",
        "pair rate": "s ≥ 0",
        "three apart": "where three actions meet, the net flow is linear, with rate t",
        "triple rate": "t ≥ 0",
    }
    sampling = "in an infinite population"
    states = "in any state of an infinite population with random sampling"
    ledger_ids = ("two-samples.sufficiency",)

    @property
    def applies(self) -> bool:
        return self.scope.bandits.is_everything and self.scope.graph is None

    @property
    def is_necessary(self) -> bool:
        return self.rule.actions in (None, 2)

    def probability_obligations(self) -> list[Obligation]:
        return two_samples.probability_obligations(self.rule)

    def obligations(self) -> list[Obligation]:
        return two_samples.improvement_obligations(self.rule)

    def candidates(self, at: FailingPoint, deadline: Deadline) -> Iterator[CandidateWitness]:
        return infinite.harmful(self.rule, self._trials(at.obligation.kind, at.point, deadline), deadline)

    def _trials(self, kind: str, point: Point, deadline: Deadline) -> Iterator[infinite.Trial]:
        rule, (low, high) = self.rule, self.rule.interval
        x, payoffs = point["x"], [point[key] for key in "xyz" if key in point]
        match kind:
            case "imitation":
                for best in ([high], [x, high]):
                    yield [uniform(best), Arm(low)], infinite.states((1, 0))
            case "two against one":
                yield from infinite.small_bandits(rule, _SMALL_DENOMINATOR)
                yield from infinite.sure_against_near_tie([low, high, low + (high - low) / 3, *payoffs])
                yield from infinite.nearly_tied(rule, payoffs, 2)
            case "pair rate":
                yield from infinite.crowds(rule, x, [2])
            case "three apart":
                yield from infinite.three_sure_arms(rule, payoffs)
                yield from infinite.nearly_tied(rule, payoffs, 3)
            case "triple rate":
                # With n actions a crowd does harm exactly where s + (n − 2)t < 0. Unequal arms may elsewhere.
                sizes = (rule.actions,) if rule.actions else _CROWDS
                rate = two_samples.pair_rate(rule) + (sizes[-1] - 2) * two_samples.triple_rate(rule)
                claim, domain = compare(rate, ">=", 0), payoff_domain(rule, "x")
                outcome = prove(claim, domain, deadline.within(Effort.MODERATE), defined=True)
                x = outcome.point["x"] if isinstance(outcome, Fails) else x
                if not isinstance(outcome, Holds):
                    yield from infinite.crowds(rule, x, sizes)
                yield from infinite.three_sure_arms(rule, [x, *spread(low, high, _SMALL_DENOMINATOR)])

    def why_open(self, obligation: Obligation) -> str:
        if obligation.kind != "triple rate":
            return super().why_open(obligation)
        if actions := self.rule.actions:
            gap = f"and for exactly {actions} actions no test is known then. A search found no harm"
        else:
            gap = (
                f"so the rule does harm with enough actions, but a search up to {_CROWDS[-1]} arms found none"
            )
        return f"t is negative somewhere, {gap}"


@dataclass(frozen=True)
class ClosedForms:
    """`pi_bar` and `variance` are the mean and the variance of the arms' means π over the population.

    Where the rates differ or are curved, S(i) and T(i) are the means of `s` and `t` under arm i.
    """

    s: Term
    t: Term | None
    expected_improvement: Term
    mean_dynamic: Term
    """The change in the share p(i) in one round."""


def closed_forms(rule: Rule, deadline: Deadline) -> ClosedForms:
    """For a single rule that is proved improving."""
    domain = payoff_domain(rule, "x")
    s = plainest(two_samples.pair_rate(rule), domain, deadline.within(Effort.BRIEF))
    t = (
        None
        if rule.actions == 2
        else plainest(two_samples.triple_rate(rule), domain, deadline.within(Effort.BRIEF))
    )
    at_low, at_high = (substitute(s, {"x": end}) for end in (rule.low, rule.high))
    line = at_low + (at_high - at_low) * (X - rule.low) / (rule.high - rule.low)
    if all(_equal(rate, line, domain, deadline) for rate in (s, t or s)):
        speed = simplify(substitute(line, {"x": name("pi_bar")}))
        growth = parse("p(i)*(pi(i) - pi_bar)", "proof")
        return ClosedForms(s, t, speed * name("variance"), speed * growth.args[0] * growth.args[1])
    weight = _WEIGHT if t else _WEIGHT.partition(" + sum")[0]
    improvement = parse(f"sum(i, j: p(i)*p(j)*(pi(i) - pi(j))^2*({weight}))/2", "proof")
    return ClosedForms(s, t, improvement, parse(f"p(i)*sum(j: p(j)*(pi(i) - pi(j))*({weight}))", "proof"))


def _equal(left: Term, right: Term, domain: Domain, deadline: Deadline) -> bool:
    return isinstance(
        prove(compare(left, "==", right), domain, deadline.within(Effort.BRIEF), defined=True), Holds
    )
