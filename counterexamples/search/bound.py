"""A proved bound on the harm that a rule can do, on any bandit and in any state.

Suppose that λ(y − x) − g(x, y) ≤ M at all payoffs. Take expectations on two arms whose means differ by d:
the worse arm's net gain in players is at most M − λd, so two individuals lose at most d(M − λd)/2.
Under symmetric sampling any other state loses an average of what such pairs lose.
λ and M are fitted at sample points, and then the inequality is proved.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from counterexamples.candidates.numbers import simplest, spread
from counterexamples.search.members import ParameterValues
from counterexamples.search.space import ArmAssignment, SearchSpace
from symbolic.conditions.outcome import Domain, Fails, Holds
from symbolic.conditions.points import Rational
from symbolic.conditions.prove import joined_methods, prove
from symbolic.conditions.theorem1 import payoff_domain
from symbolic.deadline import Deadline, Effort
from symbolic.language.addends import uncancelled
from symbolic.language.exact import Point, Undefined, value_at
from symbolic.language.floats import Floats, float_values
from symbolic.language.reals import Number, Unsettled, approximate, term_of
from symbolic.language.terms import ZERO, Term, add, any_of, compare, scaled
from symbolic.model.rule import X, Y

TIGHT = (0, 0, 0, 1e-3, 1e-3, 1e-2, 1e-2, 1e-2, 0.1, 0.1, 0.1, 0.5, 1, 4)
"""By what part M is set above the samples, attempt by attempt. A claim with room is easier to prove."""
QUICK = (0.1, 0.1, 0.1, 0.1, 0.5)
_CLOSE = Fraction(1, 2_000)
_ROUNDING = Fraction(1, 10**14)
_HAIR = Fraction(1, 10**15)
"""One sample lies this near an end, since many rules jump where the two payoffs are equal."""
_HALVINGS = 60
_STEEPEST = 1_000
"""The range of λ that is tried, times the width of the interval."""


@dataclass(frozen=True)
class HarmBound:
    least_improvement: Fraction
    inequalities: tuple[Term, ...]
    """What was proved for all payoffs x and y."""
    method: str


def bound(
    space: SearchSpace,
    values: ParameterValues,
    payoffs: Sequence[Number],
    deadline: Deadline,
    slacks: Sequence[float] = TIGHT,
) -> HarmBound | None:
    """The fit starts from that member and those payoffs. None if the ends of the interval are left free."""
    if space.low.names or space.high.names:
        return None
    prover = _Prover(space, values, payoffs, deadline, slacks)
    loss = min(prover.width, max(Fraction(0), *map(prover.loss_in, space.assignments)))
    method = joined_methods(prover.methods) if prover.methods else "the width of the interval"
    return HarmBound(
        -simplest(loss, loss * (1 + _CLOSE / 10)), tuple(c for c in prover.proved if c.names), method
    )


class _Prover:
    def __init__(
        self,
        space: SearchSpace,
        values: ParameterValues,
        payoffs: Sequence[Number],
        deadline: Deadline,
        slacks: Sequence[float],
    ) -> None:
        self._space, self._deadline, self._slacks = space, deadline, slacks
        low, high = value_at(space.low, {}), value_at(space.high, {})
        exact = approximate(high - low)
        self.width = (
            exact if exact == high - low else simplest(exact * (1 + _CLOSE / 2), exact * (1 + _CLOSE))
        )
        """At least the widest gap between two means."""
        payoffs = space.constraints.support or [*spread(low, high, 7), low + (high - low) * _HAIR, *payoffs]
        self._parameters, self._payoffs = space.members.point(values), list(dict.fromkeys(payoffs))
        self.proved: dict[Term, None] = {}
        self.methods: list[str] = []

    def loss_in(self, assignment: ArmAssignment) -> Fraction:
        """Moves between the two arms, and moves to an arm that neither plays, are bounded apart."""
        arrivals, loss = self._space.arrivals(assignment), Fraction(0)
        if not assignment.together:
            net = uncancelled(arrivals.pop(assignment.second, ZERO))
            orders = [(Y - X, net), (X - Y, -net)] if self._space.rule.uses_actions else [(Y - X, net)]
            loss = max(self._loss(lead, gain, most_lost=1) for lead, gain in orders)
        if arrivals:
            loss += self._loss(ZERO, -add(arrivals.values()), most_lost=2)
        return loss

    def _loss(self, lead: Term, gain: Term, most_lost: int) -> Fraction:
        """`gain` is the better arm's gain in players, and `lead` is by how much more it paid."""
        loss = self._parabola(Fraction(0), Fraction(most_lost))
        if self._deadline.passed:
            return loss
        samples = _samples(lead, gain, self._parameters, self._payoffs, self._payoffs)
        tried: set[Term] = set()
        for slack in self._slacks:
            if not len(samples) or self._deadline.passed:
                break
            slope = self._best_slope(samples) if lead != ZERO else Fraction(0)
            sampled = Fraction(_height(samples, float(slope)))
            least = sampled + abs(sampled) * Fraction(slack)
            if tried and slack:  # the samples may have lost the excess to rounding
                least += 2 * _ROUNDING
            height = simplest(least - _ROUNDING, least + abs(sampled) * _CLOSE + _ROUNDING)
            if self._parabola(slope, height) >= loss:
                break
            claim = compare(scaled(slope, lead) - gain if slope else -gain, "<=", height)
            if claim in tried:
                continue
            tried.add(claim)
            outcome = prove(claim, self._domain(), self._deadline.within(Effort.MODERATE))
            if isinstance(outcome, Holds):
                self.proved[claim] = None
                self.methods.append(outcome.method)
                return self._parabola(slope, height)
            if isinstance(outcome, Fails):
                point = {**self._parameters, **dict.fromkeys("xy", self._payoffs[0]), **outcome.point}
                if self._space.is_rule(tuple(point[key] for key in self._space.rule.parameters)):
                    samples = np.vstack([samples, _samples(lead, gain, point, [point["x"]], [point["y"]])])
        return loss

    def _domain(self) -> Domain:
        space = self._space
        domain = payoff_domain(space.rule)
        if support := space.constraints.support:
            domain = domain.given(*(any_of(compare(p, "==", term_of(s)) for s in support) for p in (X, Y)))
        return domain.given(*space.members.necessary) if space.rule.parameters else domain

    def _parabola(self, slope: Fraction, height: Fraction) -> Fraction:
        return _greatest_loss(slope, height, self._space.constraints.gap, self.width)

    def _best_slope(self, samples: Floats) -> Fraction:
        """By bisection: the bound is convex in λ, and falls while the highest sample's lead is below d."""
        gaps = float(self._space.constraints.gap), float(self.width)

        def bound_at(slope: float) -> float:
            return _greatest_loss(slope, _height(samples, slope), *gaps)

        high = _STEEPEST / float(self.width)
        low = -high
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            lead, gain = samples[samples.dot((middle, -1.0)).argmax()].tolist()
            gap = _worst_gap(middle, middle * lead - gain, *gaps)
            low, high = (middle, high) if gap and lead < gap else (low, middle)
        near = (Fraction(low).limit_denominator(3**power) for power in range(25))
        good_enough = bound_at(low) + abs(bound_at(low)) * float(_CLOSE) + float(_ROUNDING)
        return next((slope for slope in near if bound_at(float(slope)) <= good_enough), Fraction(low))


def _greatest_loss(slope: Rational, height: Rational, least: Rational, most: Rational) -> Rational:
    """The greatest value of d(M − λd)/2 over the gaps d between the least and the most."""
    gap = _worst_gap(slope, height, least, most)
    return gap * (height - slope * gap) / 2


def _worst_gap(slope: Rational, height: Rational, least: Rational, most: Rational) -> Rational:
    if slope > 0:
        return min(max(height / (2 * slope), least), most)
    return most if height > slope * (least + most) else least


def _height(samples: Floats, slope: float) -> float:
    return float((samples @ (slope, -1)).max())


def _samples(lead: Term, gain: Term, parameters: Point, xs: Sequence[Number], ys: Sequence[Number]) -> Floats:
    """A row of the two values for each pair of those payoffs at which they are defined."""
    terms, samples = (lead, gain), np.full((len(xs), len(ys), 2), np.nan)
    with suppress(OverflowError):
        point = {key: np.array(float(value)) for key, value in parameters.items()}
        point |= {"x": np.array([*map(float, xs)])[:, None], "y": np.array([*map(float, ys)])}
        for column, term in enumerate(terms):
            samples[:, :, column] = float_values(term, point)
    for i, j, column in np.argwhere(~np.isfinite(samples)).tolist():
        with suppress(Undefined, Unsettled):
            samples[i, j, column] = float(value_at(terms[column], {**parameters, "x": xs[i], "y": ys[j]}))
    return np.compress(np.isfinite(samples).all(axis=2).ravel(), samples.reshape(-1, 2), axis=0)
