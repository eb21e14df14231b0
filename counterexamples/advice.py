"""What to tell the owner of a rule that is not improving: why, what still holds, and what to use instead."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Context
from fractions import Fraction
from itertools import product
from statistics import fmean
from typing import NamedTuple

from counterexamples.candidates.two_arms import ActionPair
from counterexamples.criteria import criteria_for
from counterexamples.criteria.classes import SymmetricArms
from counterexamples.decide import EVERYWHERE, ProofState, decide, require_rule
from counterexamples.scope import CheckScope
from counterexamples.verdict import Decision, Verdict
from counterexamples.witness import Counterexample, present_arms
from symbolic.conditions.outcome import Holds
from symbolic.conditions.prove import prove
from symbolic.conditions.theorem1 import payoff_domain
from symbolic.deadline import Deadline, Effort
from symbolic.errors import InputError, InternalError
from symbolic.language.addends import addends
from symbolic.language.limits import check_exponents
from symbolic.language.operators import TRANSCENDENTAL
from symbolic.language.reals import Number, Unsettled, term_of, tidy
from symbolic.language.terms import ZERO, Term, add, call, compare, scaled, substitute, subterms
from symbolic.model.bandit import Bandit
from symbolic.model.bandit_class import DESCRIPTIONS, BanditClass
from symbolic.model.rule import NotARule, Rule, X, Y

_POSITIONS = tuple(Fraction(k, 4) for k in range(5))
_HARD = TRANSCENDENTAL | {"sqrt", "pow", "floor"}
_CLASSES = {
    "deterministic": (),
    "common-noise": ("deterministic",),
    "ordered": ("deterministic", "common-noise"),
    "symmetric": ("deterministic",),
}
"""Each class of bandits, with those that lie within it."""


class NetSwitchingAt(NamedTuple):
    """Net switching at one pair of payoffs."""

    x: Number
    y: Number
    net: Number


@dataclass(frozen=True, kw_only=True)
class Advice:
    readings: tuple[NetSwitchingAt, ...] = ()
    nearby: Term | None = None
    holds_if_symmetric: bool = False
    holds_without_mutation: bool = False
    classes: tuple[str, ...] | None = None
    """Those within which it is proved improving."""
    family_classes: tuple[str, ...] | None = None
    """For a family: those within which every member that is a rule is. The rest is of one member."""
    bound: Fraction | None = None
    """Expected improvement is proved to be at least this, on every bandit and in every state."""
    left_open: tuple[str, ...] = ()
    """Where it is undecided whether the rule is improving."""

    @property
    def still_holds(self) -> tuple[str, ...] | None:
        if self.family_classes is not None:
            return self.family_classes
        if self.holds_if_symmetric:
            return ("symmetric sampling",)
        return ("without mutation",) if self.holds_without_mutation else self.classes


def advise(family: Rule, scope: CheckScope, decision: Decision, deadline: Deadline) -> Advice:
    """For a rule that observes one other individual, or for the member of a family that does the harm."""
    found = decision.counterexample
    assert found
    rule = family.member(found.parameters or {})
    try:
        check_exponents(rule.formula)
    except InputError:  # a member may have powers on which Z3 would never finish
        return Advice()
    advice, is_rule = _advise(rule, scope, found, deadline), not (family.parameters or decision.reason)
    advice = replace(advice, bound=harm_bound(rule, scope, found.arms, deadline, is_rule=is_rule))
    if advice.bound is not None and found.expected_improvement < advice.bound:
        raise InternalError(f"a bandit does worse than the proved bound {advice.bound}")
    if family.parameters:
        return replace(
            advice, family_classes=_within_classes(family, scope, advice.classes or (), deadline).classes
        )
    return advice


def harm_bound(
    rule: Rule, scope: CheckScope, harmful: Bandit, deadline: Deadline, *, is_rule: bool = False
) -> Fraction | None:
    """One that is quick to prove, and rounded to two digits. The fit starts from that bandit.

    `is_rule` says that the formula has been proved to be one.
    """
    from counterexamples.search.bound import QUICK, bound
    from counterexamples.search.space import Constraints, SearchSpace

    if not (scope.is_as_for_two(rule) and scope.bandits.name == "all" and (rule.actions or rule.only_copies)):
        return None
    step, payoffs = deadline.within(Effort.BRIEF), [payoff for arm in harmful for payoff in arm.payoffs]
    constraints = Constraints(rule.actions or 2, scope.bandits.support)
    space = SearchSpace(_without_symmetric_part(rule, deadline), constraints, step)
    with suppress(Unsettled, NotARule, OverflowError):
        is_rule = is_rule or require_rule(rule, step) is None
        if is_rule and (proved := bound(space, (), payoffs, step, QUICK)):
            least = proved.least_improvement
            rounded = Context(prec=2, rounding=ROUND_FLOOR).divide(*least.as_integer_ratio())
            return Fraction(rounded) if proved.inequalities else None
    return None


def _advise(rule: Rule, scope: CheckScope, found: Counterexample, deadline: Deadline) -> Advice:
    left_open = []

    def is_improving(variant: Rule, within: CheckScope, words: str) -> bool:
        verdict = decide(variant, deadline.within(Effort.BRIEF), within).verdict
        if verdict is Verdict.UNDECIDED:
            left_open.append(words)
        return verdict is Verdict.IMPROVING

    if rule.degrees:
        return _within_classes(rule, scope, _CLASSES if scope.bandits.is_everything else (), deadline)
    if not scope.is_symmetric and is_improving(rule, CheckScope(scope.bandits), "under symmetric sampling"):
        return Advice(holds_if_symmetric=True)
    imitative = rule.replace(mutation=ZERO)
    if rule != imitative and is_improving(imitative, scope, "without the mutation"):
        return Advice(holds_without_mutation=True, nearby=rule.formula)
    advice = Advice(left_open=tuple(left_open))
    if rule.only_copies and scope == EVERYWHERE:
        promising = _promising_classes(rule, found, deadline)
        advice = _within_classes(_without_symmetric_part(rule, deadline), scope, promising, deadline)
    first, second, *_ = dict.fromkeys([*present_arms(found), 0, 1])
    try:
        readings = _nonlinear_readings(rule, found) if scope.bandits.name == "all" else []
        return replace(advice, readings=tuple(readings), nearby=_nearby_rule(imitative, first, second))
    except (Unsettled, NotARule):  # the formula need not have been proved to be a rule
        return advice


def _without_symmetric_part(rule: Rule, deadline: Deadline) -> Rule:
    """The same net switching, from a formula that need be no probability.

    What is the same for the two who meet moves as many one way as the other, but can be hard for Z3.
    """

    def is_idle(part: Term) -> bool:
        if _HARD.isdisjoint(node.op for node in subterms(part)):
            return False
        claim = compare(part, "==", substitute(part, {"x": Y, "y": X}))
        half = payoff_domain(rule).given(compare(X, "<", Y))
        return isinstance(prove(claim, half, deadline.within(Effort.GLANCE), defined=True), Holds)

    parts = list(addends(rule.formula)) if rule.only_copies and not rule.uses_actions else []
    kept = [scaled(coefficient, part) for coefficient, part in parts if len(parts) == 1 or not is_idle(part)]
    return rule.replace(formula=add(kept)) if len(kept) < len(parts) else rule


def _promising_classes(rule: Rule, found: Counterexample, deadline: Deadline) -> list[str]:
    from counterexamples.harm import harmed_classes

    harmed = harmed_classes(rule, _CLASSES, found, deadline.within(Effort.BRIEF))
    return [key for key, narrower in _CLASSES.items() if harmed.isdisjoint([key, *narrower])]


def _within_classes(rule: Rule, scope: CheckScope, classes: Iterable[str], deadline: Deadline) -> Advice:
    """The wider classes are tried first, since they settle those within them."""
    proved: set[str] = set()
    left_open: list[str] = []
    for bandits in reversed([*classes]):
        if bandits in proved:
            continue
        criterion = criteria_for(rule, CheckScope(BanditClass(bandits), scope.graph))[0]
        proof = ProofState(criterion, criterion.obligations)
        stronger = [obligation.stronger and obligation.stronger[0] for obligation in proof.waiting]
        fails = any(proof.failures(deadline.within(Effort.BRIEF), Effort.BRIEF))
        if proof.holds:
            proved |= {bandits, *_CLASSES[bandits]}
            # By the stronger claim an odd g rises with y, which is all that ordered arms ask.
            is_odd = isinstance(criterion, SymmetricArms) and not rule.uses_actions
            if is_odd and stronger == [entry.claim for entry in proof.discharged]:
                proved |= {*_CLASSES}
        elif not fails:
            left_open.insert(0, f"on {DESCRIPTIONS[bandits]}")
    return Advice(classes=tuple(key for key in _CLASSES if key in proved), left_open=tuple(left_open))


def _nonlinear_readings(rule: Rule, found: Counterexample) -> list[NetSwitchingAt]:
    """One or two readings from the counterexample that no σ >= 0 fits. Empty if the fault lies elsewhere."""
    arms = present_arms(found)
    if len(arms) != 2:
        return []
    pair = ActionPair(rule, *arms)
    readings = []
    for payoffs in product(found.arms[arms[0]].payoffs, found.arms[arms[1]].payoffs):
        x, y = payoffs if rule.uses_actions else sorted(payoffs)
        reading = NetSwitchingAt(x, y, tidy(pair.net(x, y)))
        if reading.net * (y - x) < 0 or (x == y and reading.net):
            return [reading]
        if x != y:
            readings.append(reading)
    for first, other in product(readings[:1], readings[1:]):
        if other.net * (first.y - first.x) != first.net * (other.y - other.x):
            return [first, other]
    return []


def _nearby_rule(rule: Rule, own: int, other: int) -> Term:
    """A simple improving rule: the constant plus a multiple of a dominant rule that fits this one best."""
    low, high = rule.interval
    pair, payoffs = ActionPair(rule, own, other), {float(s): low + (high - low) * s for s in _POSITIONS}
    table = {(s, t): float(pair.copying(payoffs[s], payoffs[t])) for s, t in product(payoffs, repeat=2)}
    slope = sum((f - table[t, s]) * (t - s) for (s, t), f in table.items()) / sum(
        (t - s) ** 2 for s, t in table
    )
    weight = _simple(slope, Fraction(1)) or Fraction(1)
    rate = float(weight)
    fits: list[tuple[float, int, tuple[Fraction, Term], Fraction]] = []
    for shape, formula in _dominant_shapes(rule):
        gaps = [f - rate * shape(s, t) for (s, t), f in table.items()]
        level = _simple(fmean(gaps), 1 - weight)
        misfit = math.dist(gaps, [float(level)] * len(gaps)) ** 2
        fits.append((round(misfit, 9), len(fits), formula, level))
    *_, (offset, varying), level = min(fits)
    return level + weight * offset + scaled(weight, varying / term_of((high - low) / (1 - offset)))


def _dominant_shapes(rule: Rule) -> Iterator[tuple[Callable[[float, float], float], tuple[Fraction, Term]]]:
    """Each on the unit square, and as c plus a term that is still to be multiplied by (1 − c)/(ω − α)."""
    yield (lambda s, t: max(t - s, 0)), (Fraction(0), call("max", Y - X, 0))
    yield (lambda s, t: (1 + t - s) / 2), (Fraction(1, 2), Y - X)
    yield (lambda s, _: 1 - s), (Fraction(0), rule.high - X)
    yield (lambda _, t: t), (Fraction(0), Y - rule.low)


def _simple(value: float, most: Fraction) -> Fraction:
    return min(most, max(Fraction(0), Fraction(value).limit_denominator(10)))
