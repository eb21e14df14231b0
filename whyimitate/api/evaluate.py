"""A rule on the user's own bandit and state, exactly."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Unpack

from symbolic.dynamics.in_floats import floats_serve
from symbolic.dynamics.mean import Switching, switching_table
from symbolic.dynamics.threshold import Effect, Stretch, reversals, stretches
from symbolic.errors import InputError
from symbolic.language.exact import value_at
from symbolic.language.reading import read_whole
from symbolic.language.reals import Number, Real, tidy
from symbolic.language.terms import subterms
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import Behaviour, expected_improvement, improvement_to, next_shares
from symbolic.model.population import MatrixSampling, Population
from symbolic.model.variance import variance
from whyimitate.api.setting import (
    MANY_CHOICES,
    MAX_CHOICES,
    SCHEDULES,
    Remembered,
    Setting,
    SettingOptions,
    choices,
    is_together,
    read_setting,
    require_modest,
    settled,
    tabulated,
)
from whyimitate.api.stopping import stoppable
from whyimitate.api.takeover import Takeover, takeover, takeover_blocks
from whyimitate.render.document import Block, Document, Inline, Prose, Table, Text, quantity
from whyimitate.render.result import Result
from whyimitate.simulator.crosscheck import CrossCheck, cross_check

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
_EFFECTS = {
    Effect.RISES: "positive",
    Effect.FALLS: "negative",
    Effect.STAYS: "zero",
    Effect.NO_RULE: "none: the formula is no rule on this bandit",
    Effect.UNSETTLED: "its sign could not be told",
}


@dataclass(frozen=True, kw_only=True)
class WithMeanPayoffs(Takeover):
    """The same rule fed each arm's mean, as other packages do, in place of a realized payoff."""

    expected_improvement: Number | float


@dataclass(frozen=True, kw_only=True)
class Evaluation(Takeover, Setting, Result):
    """With a free parameter there are `thresholds` and `stretches` in place of the figures."""

    kind = "evaluate"

    schedule: str
    """It bears on fixation alone: the one-round figures are for everyone revising together."""
    expected_improvement: Number | float | None = None
    """Like `next_shares` and `variance`, it is a float on a graph whose chances had to be rounded."""
    variance: Number | float | None = None
    """Of next round's average expected payoff. It is a float where the exact formula would fill pages."""
    switching: Switching | None = None
    next_shares: tuple[Number | float, ...] | None = None
    favoured: int | None = None
    """The arm, from 1, whose share is expected to grow the most, if there is one such."""
    simulation: CrossCheck | None = None
    with_mean_payoffs: WithMeanPayoffs | None = None
    thresholds: Sequence[float] | None = None
    stretches: Sequence[Stretch] | None = None

    def document(self) -> Document:
        blocks = [*self.setting_blocks(), *self._round()]
        if self.solved:
            by_means = self.with_mean_payoffs.solved if self.with_mean_payoffs else None
            blocks += [Prose(f"In the long run. {SCHEDULES[self.schedule]}")]
            blocks += takeover_blocks(self.arm_names, self.solved, by_means)
        return Document("A rule on a bandit", blocks)

    def table(self) -> Table | None:
        return next(block for block in reversed(self.document().blocks) if isinstance(block, Table))

    def _round(self) -> list[Block]:
        if self.next_shares is None or self.expected_improvement is None:
            return self._scan()
        names = self.arm_names
        moves: list[list[Text]] = [
            [names[i], names[j], names[k], _shown(self.switching[i][j][k])]
            for i, j, k in product(range(len(names)), repeat=3)
            if self.switching and k != i and (k == j or self.switching[i][j][k])
        ]
        shares: list[list[Text]] = [
            [name, quantity(now), _shown(then)]
            for name, now, then in zip(names, self.state.shares, self.next_shares, strict=True)
        ]
        figures: list[Inline] = ["Expected improvement is ", _shown(self.expected_improvement)]
        figures.append(f" in a round in which everyone revises together. {self._favour()}")
        blocks: list[Block] = [
            *([Table(["plays", "samples", "moves to", "with chance"], moves)] if moves else []),
            Table(["arm", "share", "expected next round"], shares),
            Prose(*figures),
        ]
        if self.variance is not None:
            spread = _shown(self.variance)
            blocks.append(Prose("Next round's average expected payoff has variance ", spread, "."))
        if self.simulation:
            blocks.append(Prose(str(self.simulation)))
        if self.with_mean_payoffs:
            by_means = _shown(self.with_mean_payoffs.expected_improvement)
            blocks.append(
                Prose("If the rule saw mean payoffs, expected improvement would be ", by_means, ".")
            )
        return blocks

    def _favour(self) -> str:
        if self.favoured is None:
            return "No one arm is favoured."
        mean, means = self.arms.means[self.favoured - 1], self.arms.means
        rank = "which has the highest mean" if mean == max(means) else "although another has a higher mean"
        return f"Arm {self.arm_names[self.favoured - 1]} is favoured, {rank}."

    def _scan(self) -> list[Block]:
        (parameter,) = self.rule.parameters
        points = ", ".join(f"{value:.5g}" for value in self.thresholds or ())
        rows = [[f"{s.low:.10g}", f"{s.high:.10g}", _EFFECTS[s.effect]] for s in self.stretches or ()]
        return [
            Prose(f"Selection reverses at {parameter} = {points}." if points else "No reversal was found."),
            Table([f"{parameter} from", "to", "expected improvement"], rows),
            Prose("The values were scanned, so a narrow stretch could be missed."),
        ]


def _shown(figure: Number | float) -> Inline:
    return f"about {figure:.4g}" if isinstance(figure, float) else quantity(figure)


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
        node.op in ("exp", "expm1", "log", "tanh", "sqrt")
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
