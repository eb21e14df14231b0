"""The values of the one free parameter at which selection reverses, on a given bandit and state.

Where signs are exact, each reversal found is real. The search is a scan, and may miss a narrow stretch.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from functools import cache
from itertools import groupby, pairwise

from symbolic.dynamics.continuous import TOLERANCE, IntegratedRound, require_integrable
from symbolic.dynamics.drawn import Overflows
from symbolic.dynamics.in_floats import MANY_CHOICES, FloatBandit, choice_count, floats_serve
from symbolic.errors import InputError
from symbolic.language.exact import Undefined, holds_at, value_at
from symbolic.language.reals import Number, Unsettled, sign
from symbolic.language.terms import subterms
from symbolic.model.bandit import Bandit, ContinuousArm
from symbolic.model.cached import MAX_CHOICES, require_few_payoffs
from symbolic.model.improvement import improvement_to, next_shares
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.rule import NotARule, Rule

_MOST_SCANNED_EXACTLY = 150
"""Payoffs × payoffs × arms. A scan evaluates the rule on them hundreds of times."""
_DECADES = range(-9, 9)
_STEPS_IN_A_DECADE = (10, 15, 20, 30, 40, 50, 70)
_DIGITS, _DIGITS_IN_FLOATS, _DIGITS_BY_QUADRATURE = 12, 8, 5
_TOLERANCES = (1e-4, 1e-7, TOLERANCE)
"""Each is tried only if the last left the sign in doubt."""
_NARROW = 1e-2
_LARGEST = 10**300
"""The ends of a stretch are floats."""


class Effect(StrEnum):
    """On the population's average expected payoff."""

    RISES = "rises"
    FALLS = "falls"
    STAYS = "stays"
    NO_RULE = "no rule"
    NO_BANDIT = "no bandit"
    EXCLUDED = "excluded"
    UNSETTLED = "unsettled"
    OVERFLOWS = "overflows"


@dataclass(frozen=True)
class Stretch:
    """Its ends are right to twelve digits, eight in floats or up to five by quadrature, or end the scan."""

    low: float
    high: float
    effect: Effect


def scans_in_floats(rule: Rule, bandit: Bandit) -> bool:
    return choice_count(bandit) > _MOST_SCANNED_EXACTLY and floats_serve(rule, bandit)


def stretches(
    rule: Rule, bandit: Bandit, state: Population | InfinitePopulation, in_floats: bool = False
) -> list[Stretch]:
    """The scanned values, in order, cut where the effect changes."""
    require_few_payoffs(sum(map(len, bandit)), len(bandit), MAX_CHOICES if in_floats else MANY_CHOICES)
    floats = FloatBandit(bandit) if in_floats else None
    digits = _DIGITS_IN_FLOATS if floats else _DIGITS

    def way(member: Rule, arms: Bandit) -> int:
        if floats:
            return floats.improvement_sign(member, state)
        return sign(improvement_to(next_shares(member, arms, state), arms, state))

    spread = max(arm.payoffs[-1] for arm in bandit) - min(arm.payoffs[0] for arm in bandit)
    effect = cache(_Effects(rule, bandit, way))
    return _scan(effect, _grid(rule, spread), digits, lambda low, high: in_floats and 0 in (low, high))


def integrated_stretches(rule: Rule, bandit: Bandit, state: Population | InfinitePopulation) -> list[Stretch]:
    """`stretches` for continuous arms, which may hold the parameter themselves."""
    (parameter,) = bandit.parameters.union(rule.parameters)
    require_integrable(rule)
    if rule.degrees:
        hint = f"Give it a value, as in --set {parameter}=1."
        raise InputError(f"with --degrees and continuous arms, {parameter} cannot be left free", hint=hint)

    def way(member: Rule, arms: Bandit) -> int | None:
        signs = (IntegratedRound.of(member, arms, state, tolerance).sign for tolerance in _TOLERANCES)
        return next((found for found in signs if found is not None), None)

    effects = _Effects(rule, bandit, way)
    effect, faults = cache(effects), effects.faults
    fixed = [
        arm.mean for arm in bandit if not (isinstance(arm, ContinuousArm) and arm.distribution.parameters)
    ]
    grid = _grid(rule, max(map(abs, fixed), default=Fraction(1)))
    in_doubt = {v for pair in pairwise(grid) if set(map(effect, pair)) == {Effect.UNSETTLED} for v in pair}
    found = _scan(effect, grid, _DIGITS_BY_QUADRATURE, lambda *ends: not {0, *in_doubt}.isdisjoint(ends))
    if faults and not any(s.effect in (Effect.RISES, Effect.FALLS) and s.low < s.high for s in found):
        raise faults[len(faults) // 2]
    return _without_narrow_doubts(found)


class _Effects:
    """The effect at each value of the parameter. `way` gives the sign of (3), or None if it is in doubt."""

    def __init__(self, rule: Rule, bandit: Bandit, way: Callable[[Rule, Bandit], int | None]) -> None:
        if not (bandit.parameters or rule.low.names or rule.high.names):
            bandit.require_within(value_at(rule.low, {}), value_at(rule.high, {}))
        self._rule, self._bandit, self._way = rule, bandit, way
        self.faults: list[NotARule] = []

    def __call__(self, value: Fraction) -> Effect:
        """An error that is no fault of the value, such as an arm with too many payoffs, ends the scan."""
        rule, values, arms = self._rule, dict.fromkeys(self._rule.parameters, value), None
        try:
            if not holds_at(rule.where, values):
                return Effect.EXCLUDED
            arms = self._bandit.member(dict.fromkeys(self._bandit.parameters, value))
            member = rule.member(values)
            arms.require_within(*member.interval)
        except (InputError, Undefined):
            return Effect.NO_BANDIT if arms is None and self._bandit.parameters else Effect.NO_RULE
        except Unsettled:
            return Effect.UNSETTLED
        try:
            way = self._way(member, arms)
        except NotARule as error:
            self.faults.append(error)
            return Effect.NO_RULE
        except Unsettled:
            return Effect.UNSETTLED
        except (Overflows, OverflowError):
            return Effect.OVERFLOWS
        return Effect.UNSETTLED if way is None else (Effect.STAYS, Effect.RISES, Effect.FALLS)[way]


def _without_narrow_doubts(found: list[Stretch]) -> list[Stretch]:
    """Quadrature cannot tell the sign close to a reversal. The shortest decimal there is taken for it."""
    kept = [s for s in found if s.low < s.high or s.effect is not Effect.UNSETTLED]
    clear = [n for n, s in enumerate(kept) if s.low < s.high and s.effect is not Effect.UNSETTLED]
    for before, after in reversed(list(pairwise(clear))):
        low, high = kept[before].high, kept[after].low
        is_reversal = {kept[before].effect, kept[after].effect} == {Effect.RISES, Effect.FALLS}
        if is_reversal and after > before + 1 and high - low < _NARROW * max(1, abs(high)):
            rounded = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, _DIGITS))
            cut = next(value for value in (0.0, *rounded) if low <= value <= high)
            kept[before : after + 1] = replace(kept[before], high=cut), replace(kept[after], low=cut)
    return kept


def _scan(
    effect: Callable[[Fraction], Effect],
    grid: list[Fraction],
    digits: int,
    lost_in_rounding: Callable[[Fraction, Fraction], bool],
) -> list[Stretch]:
    points, halvings = [grid[0]], math.ceil(digits * math.log2(10)) + 4
    for low, high in pairwise(grid):
        points += _refined(effect, low, high, 0 if lost_in_rounding(low, high) else halvings)
    runs = [list(run) for _, run in groupby(points, effect)]
    cuts = [float(grid[0]), *(_between(effect, a[-1], b[0], digits) for a, b in pairwise(runs))]
    cuts.append(float(grid[-1]))
    found = [Stretch(*ends, effect(run[0])) for ends, run in zip(pairwise(cuts), runs, strict=True)]
    return [stretch for stretch in found if stretch.effect is not Effect.EXCLUDED]


def reversals(found: list[Stretch]) -> list[float]:
    """Where a rise gives way to a fall or a fall to a rise, with no more than a point between them."""
    wide = [stretch for stretch in found if stretch.low < stretch.high]
    opposite = {Effect.RISES, Effect.FALLS}
    return [a.high for a, b in pairwise(wide) if a.high == b.low and {a.effect, b.effect} == opposite]


def _grid(rule: Rule, spread: Number) -> list[Fraction]:
    """Both signs over eighteen decades, with the numbers that the user wrote and a few between those.

    It is finer where a parameter is likeliest to matter: near 1, the payoffs' spread, and its reciprocal.
    """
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
    if halvings and effect(low) is not effect(high) and Effect.OVERFLOWS not in (effect(low), effect(high)):
        yield from _refined(effect, low, (low + high) / 2, halvings - 1)
        yield from _refined(effect, (low + high) / 2, high, halvings - 1)
    else:
        yield high


def _between(effect: Callable[[Fraction], Effect], low: Fraction, high: Fraction, digits: int) -> float:
    """Near an overflow each value takes long and tells little, so a stretch ends at its last known one."""
    if Effect.OVERFLOWS in (effect(low), effect(high)):
        return float(high if effect(low) is Effect.OVERFLOWS else low)
    return 0.0 if low <= 0 <= high else float(f"{float((low + high) / 2):.{digits}g}")
