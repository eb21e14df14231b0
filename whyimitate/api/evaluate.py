"""A rule on the user's own bandit and state, exactly."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import Unpack

from symbolic.dynamics.continuous import IntegratedRound
from symbolic.dynamics.expected import ExpectedRound, as_float, rounded_graph
from symbolic.dynamics.threshold import integrated_stretches, reversals, scans_in_floats, stretches
from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from symbolic.language.reals import Number, tidy
from symbolic.model.bandit import Bandit
from symbolic.model.cached import CachedRule, has_few_payoffs
from symbolic.model.improvement import expected_improvement
from symbolic.model.population import Population
from whyimitate.api.setting import SettingOptions, is_together, read_setting, settled
from whyimitate.api.stopping import stoppable
from whyimitate.results.evaluate import Evaluation, WithMeanPayoffs
from whyimitate.results.setting import BanditSetting
from whyimitate.results.takeover import Takeover, takeover
from whyimitate.simulator.crosscheck import cross_check

_MOST_CROSS_CHECKED = 1_000_000
_MOST_DRAWN_ONE_BY_ONE = 100_000
_UNSEEN_ERROR = 1e-4
"""A cross-check takes the figure to be exact, and could mistake a larger error for a fault."""
_ROUNDED_GRAPH = (
    "Exact figures on this graph would run to thousands of digits, so its chances of sampling are rounded "
    "to 16 digits, and the figures that depend on them are approximate."
)
_SCANNED_IN_FLOATS = "With this many payoffs the scan is in floating point, and gives eight digits."
_SCANNED_BY_QUADRATURE = "With continuous arms the scan is by quadrature, and gives up to five digits."
_IN_FLOATS = "With this many payoffs the exact figures would fill pages, so they are in floating point."


@stoppable
@settled()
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
    setting = given = read_setting(rule, arms, counts, options, seed, few_payoffs=fixation)
    if setting.chances and not together:
        raise InputError("--schedule is for a population, not for one learner")
    if rounded := rounded_graph(given.state):
        setting = _remarking(replace(given, state=rounded), _ROUNDED_GRAPH)
    if len(setting.arms.parameters.union(setting.rule.parameters)) == 1 and not (fixation or compare_means):
        return _scanned(setting, schedule)
    if fixation and not setting.arms.is_finite:
        raise InputError(
            "--fixation does not take continuous arms", hint="simulate estimates who takes over."
        )
    if not (fixation or has_few_payoffs(setting.arms)):
        return _integrated(setting, schedule, compare_means, seed)
    bandit, state = setting.arms, setting.state
    behaviour = CachedRule(setting.rule, bandit)

    def figure(value: Number | float) -> Number | float:
        return as_float(value) if rounded else value

    def long_run(on: Bandit) -> Takeover:
        if not fixation:
            return Takeover()
        if setting.rule.degrees:
            hint = "simulate estimates who takes over."
            raise InputError("--fixation does not take a rule that mentions degrees", hint=hint)
        from symbolic.dynamics import fixation as chains

        return takeover(chains.fixation(behaviour, on, given.population("--fixation"), together=together))

    ending, by_means = long_run(bandit), None
    if compare_means:
        sure = Bandit(bandit.means)
        gain = expected_improvement(behaviour, sure, state)
        by_means = WithMeanPayoffs(**vars(long_run(sure)), expected_improvement=figure(gain))
    expected, simulation = ExpectedRound.of(setting.rule, behaviour, bandit, state), None
    if not isinstance(state, Population) or state.size <= _MOST_CROSS_CHECKED:
        simulation = cross_check(expected.behaviour, bandit, state, expected.improvement, seed)
    variance, after = expected.variance, tuple(figure(tidy(share)) for share in expected.shares)
    return Evaluation(
        **vars(setting if expected.behaviour is behaviour else _remarking(setting, _IN_FLOATS)),
        **vars(ending),
        schedule=schedule,
        expected_improvement=figure(expected.improvement),
        variance=None if variance is None else figure(variance),
        switching=expected.switching,
        next_shares=None if setting.chances else after,
        next_chances=after if setting.chances else None,
        favoured=expected.favoured,
        simulation=simulation,
        with_mean_payoffs=by_means,
    )


def _integrated(setting: BanditSetting, schedule: str, compare_means: bool, seed: int) -> Evaluation:
    rule, bandit, state = setting.rule, setting.arms, setting.state
    expected, simulation, by_means = IntegratedRound.of(rule, bandit, state), None, None
    is_small = not isinstance(state, Population) or state.size <= _MOST_DRAWN_ONE_BY_ONE
    if is_small and expected.chance_error <= _UNSEEN_ERROR:
        simulation = cross_check(rule, bandit, state, Fraction(expected.improvement), seed)
    if compare_means:
        gain = expected_improvement(rule, Bandit(bandit.means), state)
        by_means = WithMeanPayoffs(expected_improvement=as_float(gain))
    return Evaluation(
        **vars(setting),
        schedule=schedule,
        expected_improvement=expected.improvement,
        error=expected.error,
        switching=expected.switching,
        next_shares=None if setting.chances else expected.shares,
        next_chances=expected.shares if setting.chances else None,
        favoured=expected.favoured,
        simulation=simulation,
        with_mean_payoffs=by_means,
    )


def _remarking(setting: BanditSetting, remark: str) -> BanditSetting:
    return replace(setting, readings=(*setting.readings, remark))


def _scanned(setting: BanditSetting, schedule: str) -> Evaluation:
    rule = setting.rule
    if not setting.arms.is_finite:
        setting = _remarking(setting, _SCANNED_BY_QUADRATURE)
        found = integrated_stretches(rule, setting.arms, setting.state)
    else:
        if in_floats := scans_in_floats(rule, setting.arms):
            setting = _remarking(setting, _SCANNED_IN_FLOATS)
        found = stretches(rule, setting.arms, setting.state, in_floats)
    if not found:
        raise InputError(f"no value of {rule.parameters[0]} was found that meets {rule.where}")
    return Evaluation(**vars(setting), schedule=schedule, thresholds=reversals(found), stretches=found)
