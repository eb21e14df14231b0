"""What to tell the owner of a rule that is not improving: why, what still holds, and what to use instead."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from statistics import fmean
from typing import NamedTuple

from counterexamples.construct import Duel
from counterexamples.witness import Counterexample
from symbolic.conditions.classes import BanditClass
from symbolic.conditions.outcome import Holds
from symbolic.conditions.prove import prove
from symbolic.deadline import Deadline
from symbolic.language.reals import Number, Unsettled, term_of, tidy
from symbolic.language.terms import Term, call, scaled
from symbolic.model.rule import Rule, X, Y

_POSITIONS = tuple(Fraction(k, 4) for k in range(5))
_NESTED_CLASSES = ("deterministic", "common-noise", "ordered")
"""Each lies within the next."""


class Reading(NamedTuple):
    """Net switching at one pair of payoffs."""

    x: Number
    y: Number
    net: Number


def present_arms(found: Counterexample) -> list[int]:
    if found.placement:
        return sorted({arm - 1 for arm in found.placement.values()})
    return [arm for arm, weight in enumerate(found.counts or found.shares or ()) if weight]


def nonlinear_readings(rule: Rule, found: Counterexample) -> list[Reading]:
    """One or two readings from the counterexample that no σ >= 0 fits. Empty if the fault lies elsewhere."""
    arms = present_arms(found)
    if len(arms) != 2:
        return []
    duel = Duel(rule, *arms)
    pairs = product(found.arms[arms[0]].payoffs, found.arms[arms[1]].payoffs)
    readings = [
        Reading(x, y, tidy(duel.net(x, y))) for x, y in (p if rule.uses_actions else sorted(p) for p in pairs)
    ]
    try:
        for reading in readings:
            if reading.net * (reading.y - reading.x) < 0 or (reading.x == reading.y and reading.net):
                return [reading]
        first, *others = [reading for reading in readings if reading.x != reading.y]
        return next(
            ([first, r] for r in others if r.net * (first.y - first.x) != first.net * (r.y - r.x)), []
        )
    except (Unsettled, ValueError):
        return []


def classes_that_hold(rule: Rule, deadline: Deadline) -> tuple[str, ...]:
    """The classes within which an imitating rule is proved improving, the narrowest first."""
    for depth in range(len(_NESTED_CLASSES), 0, -1):
        allowance = deadline.share(1 / depth)
        obligations = BanditClass(_NESTED_CLASSES[depth - 1]).obligations(rule)
        if all(isinstance(prove(o.claim, o.domain, allowance, defined=True), Holds) for o in obligations):
            return _NESTED_CLASSES[:depth]
    return ()


def nearby_rule(rule: Rule, own: int, other: int) -> Term:
    """A simple improving rule: the constant plus a multiple of a dominant rule that fits this one best."""
    low, high = rule.interval
    duel, payoffs = Duel(rule, own, other), {float(s): low + (high - low) * s for s in _POSITIONS}
    table = {(s, t): float(duel.copying(payoffs[s], payoffs[t])) for s, t in product(payoffs, repeat=2)}
    slope = sum((f - table[t, s]) * (t - s) for (s, t), f in table.items()) / sum(
        (t - s) ** 2 for s, t in table
    )
    weight = _simple(slope, Fraction(1)) or Fraction(1)
    fits: list[tuple[float, int, tuple[Fraction, Term], Fraction]] = []
    for shape, formula in _dominant_shapes(rule):
        gaps = [f - float(weight) * shape(s, t) for (s, t), f in table.items()]
        level = _simple(fmean(gaps), 1 - weight)
        fits.append((round(sum((gap - level) ** 2 for gap in gaps), 9), len(fits), formula, level))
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
