"""What a rule does on the user's own bandit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from symbolic.dynamics.mean import Switching
from symbolic.dynamics.threshold import Effect, Stretch
from symbolic.language.reals import Number
from whyimitate.render.document import Block, Document, Inline, Para, Table, Text, quantity
from whyimitate.results.result import Result
from whyimitate.results.setting import SCHEDULES, BanditSetting, error_blocks
from whyimitate.results.takeover import Takeover, takeover_blocks
from whyimitate.simulator.crosscheck import CrossCheck

_EFFECTS = {
    Effect.RISES: "positive",
    Effect.FALLS: "negative",
    Effect.STAYS: "zero",
    Effect.NO_RULE: "none: the formula is no rule on this bandit",
    Effect.NO_BANDIT: "none: an arm does not take such a value",
    Effect.UNSETTLED: "its sign could not be told",
    Effect.OVERFLOWS: "unknown: a part of the formula is too large for floating point",
}


@dataclass(frozen=True, kw_only=True)
class WithMeanPayoffs(Takeover):
    """The same rule fed each arm's mean, as other packages do, in place of a realized payoff."""

    expected_improvement: Number | float


@dataclass(frozen=True, kw_only=True)
class Evaluation(Takeover, BanditSetting, Result):
    """With a free parameter there are `thresholds` and `stretches` in place of the figures."""

    kind = "evaluate"

    schedule: str
    """It bears on fixation alone: the one-round figures are for everyone revising together."""
    expected_improvement: Number | float | None = None
    """Like `next_shares` and `variance`, it is a float on a graph whose chances had to be rounded."""
    error: float | None = None
    """With continuous arms: an estimate of the most by which any figure is wrong."""
    variance: Number | float | None = None
    """Of next round's average expected payoff. It is a float where the exact formula would fill pages."""
    switching: Switching | None = None
    next_shares: tuple[Number | float, ...] | None = None
    next_chances: tuple[Number | float, ...] | None = None
    """In place of `next_shares`, for one learner."""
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
            blocks += [Para(f"In the long run. {SCHEDULES[self.schedule]}")]
            blocks += takeover_blocks(self.arm_names, self.solved, by_means)
        return Document("A rule on a bandit", blocks)

    def table(self) -> Table | None:
        return next(block for block in reversed(self.document().blocks) if isinstance(block, Table))

    def _round(self) -> list[Block]:
        after = self.next_shares or self.next_chances
        if after is None or self.expected_improvement is None:
            return self._scan()
        names = self.arm_names
        moves: list[list[Text]] = [
            [names[i], names[j], names[k], quantity(self.switching[i][j][k])]
            for i, j, k in product(range(len(names)), repeat=3)
            if self.switching and k != i and (k == j or self.switching[i][j][k])
        ]
        shares: list[list[Text]] = [
            [name, quantity(now), quantity(then)]
            for name, now, then in zip(names, self.state.shares, after, strict=True)
        ]
        figures: list[Inline] = ["Expected improvement is ", quantity(self.expected_improvement)]
        figures += [" in a round" if self.chances else " in a round in which everyone revises together"]
        figures += [f". {self._favour()}"]
        blocks: list[Block] = [
            *([Table(["plays", "samples", "moves to", "with chance"], moves)] if moves else []),
            Table(["arm", "chance" if self.chances else "share", "expected next round"], shares),
            Para(*figures),
            *error_blocks(self.error),
        ]
        if self.variance is not None:
            spread = quantity(self.variance)
            blocks.append(Para("Next round's average expected payoff has variance ", spread, "."))
        if self.simulation:
            blocks.append(Para(str(self.simulation)))
        if self.with_mean_payoffs:
            by_means = quantity(self.with_mean_payoffs.expected_improvement)
            blocks.append(Para("If the rule saw mean payoffs, expected improvement would be ", by_means, "."))
        return blocks

    def _favour(self) -> str:
        if self.favoured is None:
            return "No one arm is favoured."
        mean, means = self.arms.means[self.favoured - 1], self.arms.means
        rank = "which has the highest mean" if mean == max(means) else "although another has a higher mean"
        return f"Arm {self.arm_names[self.favoured - 1]} is favoured, {rank}."

    def _scan(self) -> list[Block]:
        (parameter,) = self.arms.parameters.union(self.rule.parameters)
        points = ", ".join(f"{value:.5g}" for value in self.thresholds or ())
        rows = [[f"{s.low:.10g}", f"{s.high:.10g}", _EFFECTS[s.effect]] for s in self.stretches or ()]
        return [
            Para(f"Selection reverses at {parameter} = {points}." if points else "No reversal was found."),
            Table([f"{parameter} from", "to", "expected improvement"], rows),
            Para("The values were scanned, so a narrow stretch could be missed."),
        ]
