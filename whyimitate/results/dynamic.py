"""A path of the mean dynamic, and its rest points."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

from symbolic.dynamics.mean import RestPoint, Shares, Switching, mean_step
from whyimitate.render.document import Block, Document, Figure, Para, Table, Text, quantity
from whyimitate.render.paths import draw_paths, draw_phase_line, draw_simplex
from whyimitate.results.result import Result
from whyimitate.results.setting import BanditSetting, error_blocks

_ROUNDS_SHOWN = [0, *(step * 10**power for power in range(6) for step in (1, 2, 5))]


@dataclass(frozen=True, kw_only=True)
class Dynamic(BanditSetting, Result):
    kind = "dynamic"

    switching: Switching
    path: Shares = field(repr=False, compare=False)
    """Shares by round (0 is the start) and arm."""
    rest_points: tuple[RestPoint, ...] | None
    """For two arms. It is empty if every state is at rest."""
    error: float | None = None
    """With continuous arms: an estimate of the most by which a chance of switching is wrong."""

    def document(self) -> Document:
        last = len(self.path) - 1
        shown = [*(played for played in _ROUNDS_SHOWN if played < last), last]
        blocks = [
            *self.setting_blocks(),
            Para("Shares under the mean dynamic (18):"),
            self._shares(shown, ".6g"),
            *error_blocks(self.error),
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
            return [] if self.rest_points is None else [Para("Every state is a rest point.")]
        rows: list[list[Text]] = [
            [quantity(p.shares[0]), p.stability, quantity(p.slope)] for p in self.rest_points
        ]
        return [Para("Rest points:"), Table([f"share of {self._columns[0]}", "stability", "slope"], rows)]

    def _pictures(self) -> list[Figure]:
        step, pictures = mean_step(self.switching), []
        if self.rest_points is not None:
            draw = partial(draw_phase_line, names=self.arm_names, step=step, rest=self.rest_points)
            pictures.append(Figure("The change in a round, by the state, with the rest points.", draw))
        elif len(self.arms) == 3:
            draw = partial(draw_simplex, names=self.arm_names, step=step, path=self.path)
            caption = "The simplex of shares. Arrows are in proportion to the change in a round."
            pictures.append(Figure(caption, draw))
        draw = partial(draw_paths, names=self._columns, mean=self.path)
        return [*pictures, Figure("Shares, round by round.", draw)]
