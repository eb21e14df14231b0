"""The mean dynamic (18) of an infinite population."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Unpack

import numpy as np

from symbolic.dynamics.mean import RestPoint, Shares, Switching, mean_step, path, rest_points, switching_table
from symbolic.model.population import InfinitePopulation
from symbolic.model.rule import Rule, RuleOptions
from whyimitate.api.experiment import MAX_KEPT, MAX_ROUNDS, read_limited
from whyimitate.api.setting import Remembered, Setting, setting_of, settled
from whyimitate.api.stopping import stoppable
from whyimitate.files.bandits import read_bandit
from whyimitate.render.document import Block, Document, Figure, Prose, Table, Text, quantity
from whyimitate.render.paths import draw_paths, draw_phase_line, draw_simplex
from whyimitate.render.result import Result

_ROUNDS_SHOWN = [0, *(step * 10**power for power in range(6) for step in (1, 2, 5))]


@dataclass(frozen=True, kw_only=True)
class Dynamic(Setting, Result):
    kind = "dynamic"

    switching: Switching
    path: Shares = field(repr=False, compare=False)
    """Shares by round (0 is the start) and arm."""
    rest_points: tuple[RestPoint, ...] | None
    """For two arms. It is empty if every state is at rest."""

    def document(self) -> Document:
        last = len(self.path) - 1
        shown = [*(played for played in _ROUNDS_SHOWN if played < last), last]
        blocks = [
            *self.setting_blocks(),
            Prose("Shares under the mean dynamic (18):"),
            self._shares(shown, ".6g"),
        ]
        return Document("The mean dynamic", [*blocks, *self._rest(), *self._pictures()])

    def table(self) -> Table:
        return self._shares(list(range(len(self.path))), "")

    def _shares(self, rounds: list[int], style: str) -> Table:
        rows = [[str(n), *(format(share, style) for share in self.path[n].tolist())] for n in rounds]
        return Table(["round", *self._columns], rows)

    @property
    def _columns(self) -> list[str]:
        return [f"arm {name}" for name in self.arm_names]

    def _rest(self) -> list[Block]:
        if not self.rest_points:
            return [] if self.rest_points is None else [Prose("Every state is a rest point.")]
        rows: list[list[Text]] = [
            [quantity(p.shares[0]), p.stability, quantity(p.slope)] for p in self.rest_points
        ]
        return [Prose("Rest points:"), Table([f"share of {self._columns[0]}", "stability", "slope"], rows)]

    def _pictures(self) -> list[Figure]:
        over_time = Figure(
            "Shares, round by round.", partial(draw_paths, names=self._columns, mean=self.path)
        )
        step = mean_step(self.switching)
        if self.rest_points is not None:
            draw = partial(draw_phase_line, names=self.arm_names, step=step, rest=self.rest_points)
            return [Figure("The change in a round, by the state, with the rest points.", draw), over_time]
        if len(self.arms) == 3:
            caption = "The simplex of shares. Arrows are in proportion to the change in a round."
            return [
                Figure(caption, partial(draw_simplex, names=self.arm_names, step=step, path=self.path)),
                over_time,
            ]
        return [over_time]


@stoppable
def dynamic(
    rule: object,
    arms: object = None,
    shares: object = None,
    *,
    bandit: object = None,
    rounds: int = 100,
    timeout: float | None = None,
    **options: Unpack[RuleOptions],
) -> Dynamic:
    """The path from `shares` (equal by default), and for two arms the rest points with their stability."""
    with settled():
        named = read_bandit(arms, bandit)
        size = len(named.bandit)
        start = [Fraction(1, size)] * size if shares is None else shares
        setting = setting_of(Rule.read(rule, **options), named, InfinitePopulation.read(start, size))
        rounds = read_limited(rounds, "rounds", 0, min(MAX_ROUNDS, MAX_KEPT // size))
        table = switching_table(Remembered(setting.rule, setting.arms), setting.arms)
        return Dynamic(
            **vars(setting),
            switching=table,
            path=np.array(list(path(mean_step(table), setting.state.shares, rounds))),
            rest_points=rest_points(table) if size == 2 else None,
        )
