"""A rule on the user's own bandit and state, exactly."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Unpack

from symbolic.dynamics.in_floats import floats_serve
from symbolic.dynamics.mean import Switching, switching_table
from symbolic.dynamics.threshold import reversals, stretches
from symbolic.errors import InputError
from symbolic.language.exact import value_at
from symbolic.language.operators import TRANSCENDENTAL
from symbolic.language.reading import read_whole
from symbolic.language.reals import Number, Real, tidy
from symbolic.language.terms import subterms
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import Behaviour, expected_improvement, improvement_to, next_shares
from symbolic.model.population import MatrixSampling, Population
from symbolic.model.variance import variance
from whyimitate.api.setting import (
    MANY_CHOICES,
    Remembered,
    SettingOptions,
    choices,
    is_together,
    read_setting,
    require_modest,
    settled,
    tabulated,
)
from whyimitate.api.stopping import stoppable
from whyimitate.files.limits import MAX_CHOICES
from whyimitate.results.evaluate import Evaluation, WithMeanPayoffs
from whyimitate.results.setting import Setting
from whyimitate.results.takeover import Takeover, takeover
from whyimitate.simulator.crosscheck import cross_check

_MOST_SCANNED_EXACTLY = 150
"""Payoffs × payoffs × arms. A scan evaluates the rule on them hundreds of times."""
_MOST_CROSS_CHECKED = 1_000_000
_MOST_PAYOFFS_IN_A_FORMULA = 8
_LARGEST_GRAPH_DENOMINATOR = 10**1000
_LEAST_IN_FLOATS = 1e-9
"""Beside the largest mean: a smaller expected improvement would lose too many digits."""
_ROUNDED_GRAPH = (
    "Exact figures on this graph would run to thousands of digits, so its chances of sampling are rounded "
    "to 16 digits, and the figures that depend on them are approximate."
)
_SCANNED_IN_FLOATS = "With this many payoffs the scan is in floating point, and gives eight digits."
_IN_FLOATS = "With this many payoffs the exact figures would fill pages, so they are in floating point."


@stoppable
def evaluate(
    rule: object,
    arms: object = None,
    counts: object = None,
    *,
    fixation: bool = False,
    schedule: str = "together",
    compare_means: bool = False,
    seed: int = 0,
    timeout: float | None = None,
    **options: Unpack[SettingOptions],
) -> Evaluation:
    """Switching probabilities, expected improvement and its variance, and on request who takes over.

    If the rule has one free parameter, this finds instead the values at which selection reverses.
    """
    together, seed = is_together(schedule), read_whole(seed, "seed")
    with settled():
        given = read_setting(rule, arms, counts, options, seed)
        setting = _with_short_chances(given)
        if len(setting.rule.parameters) == 1 and not (fixation or compare_means):
            return _scanned(setting, schedule)
        bandit, state = setting.arms, setting.state
        behaviour = Remembered(setting.rule, bandit)

        def figure(value: Number) -> Number | float:
            return value if setting is given else _as_float(value)

        def long_run(on: Bandit) -> Takeover:
            if not fixation:
                return Takeover()
            from symbolic.dynamics import fixation as chains

            return takeover(chains.fixation(behaviour, on, given.population("--fixation"), together=together))

        ending, by_means = long_run(bandit), None
        if compare_means:
            sure = Bandit(bandit.means)
            gain = expected_improvement(behaviour, sure, state)
            by_means = WithMeanPayoffs(**vars(long_run(sure)), expected_improvement=figure(gain))
        in_round, shares = _round_in_floats(setting) or (behaviour, next_shares(behaviour, bandit, state))
        readings = setting.readings if in_round is behaviour else (*setting.readings, _IN_FLOATS)
        improvement, shares = tidy(improvement_to(shares, bandit, state)), tuple(map(tidy, shares))
        table = switching_table(in_round, bandit) if setting.rule.samples == 1 else None
        too_many = isinstance(state, Population) and state.size > _MOST_CROSS_CHECKED
        return Evaluation(
            **vars(replace(setting, readings=readings)),
            **vars(ending),
            schedule=schedule,
            expected_improvement=figure(improvement),
            variance=_variance(in_round, bandit, state, table, figure)
            if table and isinstance(state, Population)
            else None,
            switching=table,
            next_shares=tuple(map(figure, shares)),
            favoured=_favoured([then - now for now, then in zip(state.shares, shares, strict=True)]),
            simulation=None if too_many else cross_check(in_round, bandit, state, improvement, seed),
            with_mean_payoffs=by_means,
        )


def _round_in_floats(setting: Setting) -> tuple[Behaviour, tuple[Number, ...]] | None:
    """For irrational values at many payoffs, unless rounding could turn the sign of expected improvement."""
    rule, bandit, state = setting.rule, setting.arms, setting.state
    irrational = any(
        node.op in {*TRANSCENDENTAL, "sqrt"}
        or (node.op == "pow" and not (node.args[1].op == "number" and node.args[1].value.denominator == 1))
        for node in subterms(rule.formula)
    )
    if not (irrational and (in_floats := tabulated(rule, bandit))):
        return None
    shares = next_shares(in_floats, bandit, state)
    noise = _LEAST_IN_FLOATS * float(max(map(abs, bandit.means)))
    return (in_floats, shares) if float(abs(improvement_to(shares, bandit, state))) > noise else None


def _with_short_chances(setting: Setting) -> Setting:
    """Weights such as 0.8473921 give each node a denominator of her own, and a sum has them all."""
    state = setting.state
    if not (isinstance(state, Population) and isinstance(state.sampling, MatrixSampling)):
        return setting
    if state.sampling.has_common_denominator(_LARGEST_GRAPH_DENOMINATOR):
        return setting
    rounded = replace(state, sampling=state.sampling.rounded())
    return replace(setting, state=rounded, readings=(*setting.readings, _ROUNDED_GRAPH))


def _variance(
    rule: Behaviour,
    bandit: Bandit,
    population: Population,
    table: Switching,
    figure: Callable[[Number], Number | float],
) -> Number | float:
    irrational = any(isinstance(chance, Real) for row in table for law in row for chance in law)
    if not irrational or sum(map(len, bandit)) <= _MOST_PAYOFFS_IN_A_FORMULA:
        return figure(variance(rule, bandit, population))
    return _as_float(variance(_Rounded(rule), bandit, population))


def _as_float(value: Number) -> Number | float:
    return float(value) if abs(value) < 10**300 else value


@dataclass(frozen=True)
class _Rounded:
    """A rule whose chances are rounded to rationals, and still sum to 1."""

    rule: Behaviour

    def choice(self, own: int, x: Number, other: int, y: Number, actions: int) -> Sequence[Number]:
        law = [Fraction(float(chance)) for chance in self.rule.choice(own, x, other, y, actions)]
        law[law.index(max(law))] += 1 - sum(law)
        return law


def _favoured(gains: Sequence[Number]) -> int | None:
    most = max(gains)
    return gains.index(most) + 1 if gains.count(most) == 1 else None


def _scanned(setting: Setting, schedule: str) -> Evaluation:
    rule = setting.rule
    in_floats = choices(setting.arms) > _MOST_SCANNED_EXACTLY and floats_serve(rule, setting.arms)
    require_modest(setting.arms, MAX_CHOICES if in_floats else MANY_CHOICES)
    if in_floats:
        setting = replace(setting, readings=(*setting.readings, _SCANNED_IN_FLOATS))
    if not (rule.low.names or rule.high.names):
        setting.arms.require_within(value_at(rule.low, {}), value_at(rule.high, {}))
    found = stretches(rule, setting.arms, setting.state, in_floats)
    if not found:
        raise InputError(f"no value of {rule.parameters[0]} was found that meets {rule.where}")
    return Evaluation(**vars(setting), schedule=schedule, thresholds=reversals(found), stretches=found)
