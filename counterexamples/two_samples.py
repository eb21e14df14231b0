"""The decision for a rule that observes two others, and its closed forms when it is improving."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, combinations_with_replacement, product

from counterexamples.candidates.numbers import spread
from counterexamples.decision import Decision, Record, refuted, undecided
from counterexamples.panels import Hunt, Trial, close_calls, crowds, nearly_tied, small_bandits
from symbolic.conditions import two_samples
from symbolic.conditions.outcome import Domain, Fails, Holds, Undecided
from symbolic.conditions.plainest import plainest
from symbolic.conditions.prove import prove
from symbolic.conditions.theorem1 import Obligation, payoff_domain
from symbolic.deadline import Deadline
from symbolic.language.algebra import simplify
from symbolic.language.exact import Point
from symbolic.language.parser import parse
from symbolic.language.reals import Number
from symbolic.language.terms import Term, compare, name, substitute
from symbolic.model.rule import Rule, X

THEOREM = "The two-sample theorem"
_SMALL_DENOMINATOR = 4
_CROWDS = (3, 4, 5, 6, 8, 12, 20, 40)
"""Numbers of arms."""
_WEIGHT = "p(i)*S(i) + p(j)*S(j) + sum(k: [k != i and k != j]*p(k)*T(k))"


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


def over_two_samples(rule: Rule, record: Record, deadline: Deadline) -> Decision:
    doubt = None
    for obligation in two_samples.improvement_obligations(rule):
        outcome = record.prove(obligation.kind, obligation.claim, obligation.domain, deadline.share(0.6))
        if isinstance(outcome, Undecided):
            doubt = undecided(f"a condition for improving was not settled: {outcome.reason}")
        if isinstance(outcome, Fails):
            if obligation.kind == "triple rate":
                return _with_negative_t(rule, outcome.point, deadline)
            return refuted(next(Hunt(rule, deadline).harmful(_trials(rule, obligation, outcome.point)), None))
    return doubt or record.improving(THEOREM)


def _with_negative_t(rule: Rule, point: Point, deadline: Deadline) -> Decision:
    """With n actions a crowd does harm exactly where s + (n − 2)t < 0. Unequal arms may do harm elsewhere."""
    sizes = (rule.actions,) if rule.actions else _CROWDS
    crowd_rate = two_samples.pair_rate(rule) + (sizes[-1] - 2) * two_samples.triple_rate(rule)
    outcome = prove(compare(crowd_rate, ">=", 0), payoff_domain(rule, "x"), deadline.share(0.5), defined=True)
    payoff = (outcome.point if isinstance(outcome, Fails) else point)["x"]
    trials = chain(
        () if isinstance(outcome, Holds) else crowds(rule, payoff, sizes),
        _three_sure_arms(rule, [payoff, *spread(*rule.interval, _SMALL_DENOMINATOR)]),
    )
    found = next(Hunt(rule, deadline).harmful(trials), None)
    if found or isinstance(outcome, Fails):
        return refuted(found)
    if rule.actions:
        gap = f"and for exactly {rule.actions} actions no test is known then. A search found no harm"
    else:
        gap = f"so the rule does harm with enough actions, but a search of up to {sizes[-1]} arms found none"
    return undecided(f"t is negative somewhere, {gap}")


def _trials(rule: Rule, obligation: Obligation, point: Point) -> Iterator[Trial]:
    payoffs = [point[key] for key in "xyz" if key in point]
    low, high = rule.interval
    match obligation.kind:
        case "imitation":
            for best in ([high], [point["x"], high]):
                arm = [(payoff, Fraction(1, len(best))) for payoff in best]
                yield [arm, [(low, Fraction(1))]], [(Fraction(1), Fraction(0))]
        case "two against one":
            yield from small_bandits(rule, _SMALL_DENOMINATOR)
            yield from close_calls([low, high, low + (high - low) / 3, *payoffs])
            yield from nearly_tied(rule, payoffs, 2)
        case "pair rate":
            yield from crowds(rule, point["x"], [2])
        case _:
            yield from _three_sure_arms(rule, payoffs)
            yield from nearly_tied(rule, payoffs, 3)


def _three_sure_arms(rule: Rule, payoffs: list[Number]) -> Iterator[Trial]:
    low, high = rule.interval
    states = [[Fraction(w, sum(ws)) for w in ws] for ws in product((1, 2, 8), repeat=3)]
    for arms in combinations_with_replacement(dict.fromkeys([low, high, (low + high) / 2, *payoffs]), 3):
        yield [[(payoff, Fraction(1))] for payoff in arms], states


def closed_forms(rule: Rule, deadline: Deadline) -> ClosedForms:
    """For a single rule that is proved improving."""
    domain = payoff_domain(rule, "x")
    s = plainest(two_samples.pair_rate(rule), domain, deadline.share(0.3))
    t = None if rule.actions == 2 else plainest(two_samples.triple_rate(rule), domain, deadline.share(0.3))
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
    return isinstance(prove(compare(left, "==", right), domain, deadline.share(0.3), defined=True), Holds)
