"""The runs of one learner who follows a reinforcement rule."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from symbolic.dynamics.continuous import require_rule_on
from symbolic.errors import InputError
from symbolic.model.cached import has_few_payoffs
from symbolic.model.reinforcement import MixedAction
from whyimitate.render.document import Document, Figure, Para, Table, label
from whyimitate.results.experiment import MAX_DRAWS, MAX_KEPT, runs_summary
from whyimitate.results.result import Result
from whyimitate.results.setting import BanditSetting
from whyimitate.simulator.draws import Floats
from whyimitate.simulator.estimate import Estimate
from whyimitate.simulator.learners import learning

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NEARLY_SURE = 0.99


@dataclass(frozen=True, kw_only=True)
class Learning(BanditSetting, Result):
    kind = "simulate"

    rounds: int
    runs: int
    seed: int
    final_chances: list[list[float]] = field(repr=False)
    """One list for each run."""
    mean_chances: list[Estimate]
    """Each arm's last chance, averaged over the runs."""
    trajectories: Floats | None = field(repr=False, compare=False)
    """Chances by run, round (0 is the start) and arm, if they were asked for."""

    @classmethod
    def simulated(cls, setting: BanditSetting, rounds: int, runs: int, seed: int, keep: bool) -> Learning:
        setting.rule.require_single()
        setting.arms.require_within(*setting.rule.interval)
        if not has_few_payoffs(setting.arms):
            require_rule_on(setting.rule, setting.arms)
        states = deque(_states(setting, rounds, runs, seed, keep), maxlen=None if keep else 1)
        return cls(
            **vars(setting),
            rounds=rounds,
            runs=runs,
            seed=seed,
            final_chances=states[-1].tolist(),
            mean_chances=[Estimate.of(chances) for chances in states[-1].T],
            trajectories=np.stack(states, axis=1) if keep else None,
        )

    def document(self) -> Document:
        final, first = np.array(self.final_chances), np.array(self.chances, dtype=float)
        sure = (final > _NEARLY_SURE).sum(axis=0)
        rows = [
            [f"arm {name}", f"{start:.6g}", str(end), f"{runs:,} of {self.runs:,} runs"]
            for name, start, end, runs in zip(self.arm_names, first, self.mean_chances, sure, strict=True)
        ]
        change = Estimate.of((final - first) @ np.array(self.arms.means, dtype=float))
        blocks = [
            *self.setting_blocks(),
            runs_summary(self.runs, self.rounds, self.seed),
            Table(["", "first chance", "last chance", f"ends above {_NEARLY_SURE}"], rows),
            Para(f"Her expected payoff changed by {change}."),
            Figure("Each arm's chance, averaged over the runs.", self._draw),
        ]
        return Document("Simulation", blocks)

    def table(self) -> Table:
        states = np.stack(list(_states(self, self.rounds, self.runs, self.seed, keep=True)), axis=1)
        rows = [
            tuple(map(str, (run, played, *chances)))
            for run, trajectory in enumerate(states, start=1)
            for played, chances in enumerate(trajectory.tolist())
        ]
        return Table(["run", "round", *(f"arm {name}" for name in self.arm_names)], rows)

    def _draw(self, axes: Axes) -> None:
        means = [state.mean(axis=0) for state in _states(self, self.rounds, self.runs, self.seed, keep=False)]
        axes.plot(means, label=[label(f"arm {name}") for name in self.arm_names])
        axes.set(xlabel="round", ylabel="chance", ylim=(-0.02, 1.02))
        axes.legend(frameon=False)


def _states(setting: BanditSetting, rounds: int, runs: int, seed: int, keep: bool) -> Iterator[Floats]:
    """The seed fixes the runs, so a file or a picture plays them again."""
    width = runs * len(setting.arms)
    for count, limit in ((rounds * width, MAX_DRAWS), ((rounds + 1 if keep else 1) * width, MAX_KEPT)):
        if count > limit:
            raise InputError(
                f"{count:,} chances are past the limit of {limit:,}", hint="Use fewer runs or rounds."
            )
    assert isinstance(setting.state, MixedAction)
    return learning(setting.rule, setting.arms, setting.state, rounds, runs, seed)
