"""Seeded runs of a finite process beside its mean dynamic, as simulate and game both report them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from symbolic.dynamics.mean import RoundMap, path
from symbolic.errors import InputError
from whyimitate.render.document import Figure, Para, Table, counted
from whyimitate.render.paths import draw_paths
from whyimitate.simulator.draws import Integers
from whyimitate.simulator.engines import Process
from whyimitate.simulator.estimate import Estimate
from whyimitate.simulator.runs import PlayedRuns, play

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_DRAWS = 10**11
"""Rounds × runs × the individuals, or the cells × arms, that a round handles."""
MAX_KEPT = 10_000_000
"""Rounds × runs × arms, when trajectories are kept."""

_MOST_RUNS_DRAWN = 10


def runs_summary(runs: int, rounds: int, seed: int) -> Para:
    note = " Each ± is a standard error." if runs > 1 else ""
    return Para(f"{counted(runs, 'run')} of {counted(rounds, 'round')}, with seed {seed}.{note}")


@dataclass(frozen=True)
class Experiment:
    """The seed fixes the runs, so trajectories need not be kept: a file or a picture plays them again."""

    engine: Process
    step: RoundMap
    """That of the mean dynamic."""
    names: Sequence[str]
    start: Sequence[int]
    size: int
    rounds: int
    runs: int
    seed: int

    def __post_init__(self) -> None:
        if self.rounds * self.runs * self.engine.width > MAX_DRAWS:
            cause = f"{self.runs:,} runs of {self.rounds:,} rounds are past the limit of {MAX_DRAWS:,} draws"
            raise InputError(cause, hint="Use fewer runs or rounds.")

    @property
    def shares(self) -> list[Fraction]:
        return [Fraction(count, self.size) for count in self.start]

    def play(self, keep: bool = False) -> PlayedRuns:
        if (kept := (self.rounds + 1 if keep else 1) * self.runs * len(self.names)) > MAX_KEPT:
            raise InputError(
                f"keeping {kept:,} counts is past the limit of {MAX_KEPT:,}", hint="Use fewer runs or rounds."
            )
        return play(self.engine, np.random.default_rng(self.seed), self.rounds, self.runs, keep)

    def mean_shares(self, final: Integers) -> list[Estimate]:
        return [Estimate.of(counts / self.size) for counts in final.T]

    def takeovers(self, final: Integers) -> list[str]:
        """In what share of the runs everybody ends on each arm. None or all has no error bar to trust."""
        return [
            str(Estimate.of(won.astype(float)))
            if 0 < won.sum() < len(won)
            else f"{won.sum():,} of {len(won):,} runs"
            for won in (final == self.size).T
        ]

    def table(self) -> Table:
        trajectories = self.play(keep=True).trajectories
        assert trajectories is not None
        text = cache(str)  # millions of rows share a few numbers
        rows = [
            tuple(map(text, (run, played, *counts)))
            for run, trajectory in enumerate(trajectories, start=1)
            for played, counts in enumerate(trajectory.tolist())
        ]
        return Table(["run", "round", *self.names], rows)

    def figure(self, shown: Sequence[int]) -> Figure:
        """`shown` picks the columns to draw."""
        runs = max(1, min(self.runs, _MOST_RUNS_DRAWN, MAX_KEPT // (self.rounds + 1) // len(self.names)))

        def draw(axes: Axes) -> None:
            trajectories = replace(self, runs=runs).play(keep=True).trajectories
            assert trajectories is not None
            mean = path(self.step, self.shares, self.rounds)
            draw_paths(
                axes, [self.names[n] for n in shown], mean[:, shown], trajectories[:, :, shown] / self.size
            )

        which = "The runs" if runs == self.runs else f"{runs} more runs of the same process"
        return Figure(f"{which}, against the mean dynamic of an infinite, well-mixed population.", draw)
