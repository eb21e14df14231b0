"""The runs of the paper's process."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from symbolic.model.bandit import Bandit
from whyimitate.render.document import Block, Document, Para, Table
from whyimitate.results.experiment import Experiment, runs_summary
from whyimitate.results.result import UNSAVED, Result
from whyimitate.results.setting import BanditSetting, error_blocks
from whyimitate.simulator.draws import Integers
from whyimitate.simulator.estimate import Estimate

_LARGEST_PAYOFF_SHOWN = 10**300


@dataclass(frozen=True, kw_only=True)
class SimulatedRuns:
    final_counts: list[list[int]] = field(repr=False)
    """One list for each run."""
    final_shares: list[Estimate]
    """Each arm's, averaged over the runs."""
    mean_dynamic: list[float]
    """The shares that (18) gives after as many revisions for each individual."""
    trajectories: Integers | None = field(default=None, repr=False, compare=False)
    """Counts by run, round (0 is the start) and arm, if they were asked for."""
    experiment: Experiment = field(metadata=UNSAVED, repr=False, compare=False)

    def outcome_blocks(self, bandit: Bandit) -> list[Block]:
        final, experiment = np.array(self.final_counts), self.experiment
        columns = experiment.shares, self.final_shares, self.mean_dynamic, experiment.takeovers(final)
        rows = [
            [name, f"{float(start):.6g}", str(end), f"{mean:.6g}", won]
            for name, start, end, mean, won in zip(experiment.names, *columns, strict=True)
        ]
        blocks: list[Block] = [
            Table(["", "first share", "last share", "mean dynamic", "ends with everyone"], rows)
        ]
        if max(map(abs, bandit.means)) < _LARGEST_PAYOFF_SHOWN:
            change = Estimate.of((final - experiment.start) / experiment.size @ np.array(bandit.means, float))
            blocks.append(Para(f"The average expected payoff changed by {change}."))
        return blocks


@dataclass(frozen=True, kw_only=True)
class Simulation(SimulatedRuns, BanditSetting, Result):
    kind = "simulate"

    schedule: str
    rounds: int
    runs: int
    seed: int
    with_mean_payoffs: SimulatedRuns | None = None
    """The same rule fed each arm's mean, as other packages do, in place of a realized payoff."""
    error: float | None = None
    """With continuous arms: an estimate of the most by which a chance in the mean dynamic is wrong."""

    def document(self) -> Document:
        blocks = [
            *self.setting_blocks(self.schedule),
            runs_summary(self.runs, self.rounds, self.seed),
            *self.outcome_blocks(self.arms),
            *error_blocks(self.error),
        ]
        if self.with_mean_payoffs:
            blocks.append(Para("If the rule saw mean payoffs in place of realized ones:"))
            blocks += self.with_mean_payoffs.outcome_blocks(self.arms)
        shown = [0] if len(self.arms) == 2 else list(range(len(self.arms)))
        return Document("Simulation", [*blocks, self.experiment.figure(shown)])

    def table(self) -> Table:
        return self.experiment.table()
