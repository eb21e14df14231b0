"""The values of a rule's one free parameter at which selection reverses, on a given bandit and state.

Where signs are exact, each reversal found is real. The search is a scan, and may miss a narrow stretch.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cache
from itertools import groupby, pairwise

from symbolic.dynamics.in_floats import MANY_CHOICES, FloatBandit, choice_count, floats_serve
from symbolic.errors import InputError
from symbolic.language.exact import Undefined, holds_at, value_at
from symbolic.language.reals import Unsettled, sign
from symbolic.language.terms import subterms
from symbolic.model.bandit import Bandit
from symbolic.model.cached import MAX_CHOICES, require_few_payoffs
from symbolic.model.improvement import improvement_to, next_shares
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.rule import Rule

_MOST_SCANNED_EXACTLY = 150
"""Payoffs × payoffs × arms. A scan evaluates the rule on them hundreds of times."""
_DECADES = range(-9, 9)
_STEPS_IN_A_DECADE = (10, 15, 20, 30, 40, 50, 70)
_DIGITS, _DIGITS_IN_FLOATS = 12, 8
_LARGEST = 10**300
"""The ends of a stretch are floats."""


class Effect(StrEnum):
    """On the population's average expected payoff."""

    RISES = "rises"
    FALLS = "falls"
    STAYS = "stays"
    NO_RULE = "no rule"
    EXCLUDED = "excluded"
    UNSETTLED = "unsettled"


@dataclass(frozen=True)
class Stretch:
    """Its ends are right to twelve digits, eight in floats, or are the ends of the scan."""

    low: float
    high: float
    effect: Effect


def scans_in_floats(rule: Rule, bandit: Bandit) -> bool:
    return choice_count(bandit) > _MOST_SCANNED_EXACTLY and floats_serve(rule, bandit)


def stretches(
    rule: Rule, bandit: Bandit, state: Population | InfinitePopulation, in_floats: bool = False
) -> list[Stretch]:
    """The scanned values, in order, cut where the effect changes."""
    (parameter,) = rule.parameters
    require_few_payoffs(sum(map(len, bandit)), len(bandit), MAX_CHOICES if in_floats else MANY_CHOICES)
    if not (rule.low.names or rule.high.names):
        bandit.require_within(value_at(rule.low, {}), value_at(rule.high, {}))
    floats = FloatBandit(bandit) if in_floats else None
    digits = _DIGITS_IN_FLOATS if floats else _DIGITS

    @cache
    def effect(value: Fraction) -> Effect:
        try:
            if not holds_at(rule.where, {parameter: value}):
                return Effect.EXCLUDED
            member = rule.member({parameter: value})
            bandit.require_within(*member.interval)
            if floats:
                way = floats.improvement_sign(member, state)
            else:
                way = sign(improvement_to(next_shares(member, bandit, state), bandit, state))
            return (Effect.STAYS, Effect.RISES, Effect.FALLS)[way]
        except (InputError, Undefined):
            return Effect.NO_RULE
        except (Unsettled, OverflowError):
            return Effect.UNSETTLED

    grid = _grid(rule, bandit)
    points = [grid[0]]
    for low, high in pairwise(grid):
        lost_in_rounding = floats and 0 in (low, high)
        points += _refined(
            effect, low, high, 0 if lost_in_rounding else math.ceil(digits * math.log2(10)) + 4
        )
    runs = [list(run) for _, run in groupby(points, effect)]
    cuts = [float(grid[0]), *(_between(a[-1], b[0], digits) for a, b in pairwise(runs)), float(grid[-1])]
    found = [Stretch(*ends, effect(run[0])) for ends, run in zip(pairwise(cuts), runs, strict=True)]
    return [stretch for stretch in found if stretch.effect is not Effect.EXCLUDED]


def reversals(found: list[Stretch]) -> list[float]:
    """Where a rise gives way to a fall or a fall to a rise, with no more than a point between them."""
    wide = [stretch for stretch in found if stretch.low < stretch.high]
    opposite = {Effect.RISES, Effect.FALLS}
    return [a.high for a, b in pairwise(wide) if a.high == b.low and {a.effect, b.effect} == opposite]


def _grid(rule: Rule, bandit: Bandit) -> list[Fraction]:
    """Both signs over eighteen decades, with the numbers that the user wrote and a few between those.

    It is finer where a parameter is likeliest to matter: near 1, the payoffs' spread, and its reciprocal.
    """
    spread = max(arm.payoffs[-1] for arm in bandit) - min(arm.payoffs[0] for arm in bandit)
    scale = sum(spread >= Fraction(10) ** decade for decade in _DECADES) + _DECADES.start
    fine = {middle + offset for middle in (0, scale, -scale) for offset in range(-2, 3)}
    sizes = [
        step * Fraction(10) ** (decade - 1)
        for decade in _DECADES
        for step in (_STEPS_IN_A_DECADE if decade in fine else _STEPS_IN_A_DECADE[:1])
    ]
    bounds = sorted({node.value for node in subterms(rule.where) if node.op == "number"})
    written = {node.value for node in subterms(rule.formula) if node.op == "number"}
    between = [low + (high - low) * Fraction(n, 16) for low, high in pairwise(bounds) for n in range(16)]
    ends = [Fraction(0), Fraction(10) ** _DECADES.stop]
    within = [size for size in (*sizes, *bounds, *written, *between, *ends) if abs(size) < _LARGEST]
    return sorted({side * size for size in within for side in (-1, 1)})


def _refined(
    effect: Callable[[Fraction], Effect], low: Fraction, high: Fraction, halvings: int
) -> Iterator[Fraction]:
    """Points in (low, high], crowding in on each change of effect."""
    if halvings and effect(low) is not effect(high):
        yield from _refined(effect, low, (low + high) / 2, halvings - 1)
        yield from _refined(effect, (low + high) / 2, high, halvings - 1)
    else:
        yield high


def _between(low: Fraction, high: Fraction, digits: int) -> float:
    return 0.0 if low <= 0 <= high else float(f"{float((low + high) / 2):.{digits}g}")
