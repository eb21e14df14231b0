"""Pictures of populations on the move. Lines differ in dash and weight, so none depends on colour."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from symbolic.dynamics.mean import RestPoint, RoundMap, Shares, Stability
from whyimitate.render.document import label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_POINTS = 1_000
_ARROWS_ON_A_SIDE = 14
_CORNERS = np.array([[0, 0], [1, 0], [0.5, math.sqrt(3) / 2]])
_FILLS = {Stability.STABLE: "black", Stability.UNSTABLE: "white", Stability.NEUTRAL: "0.6"}


def draw_paths(axes: Axes, names: Sequence[str], mean: Shares, runs: Shares | None = None) -> None:
    """`mean` is by round and arm, and `runs` by run, round and arm."""
    rounds = np.unique(np.linspace(0, len(mean) - 1, _MOST_POINTS).astype(int))
    for arm, name in enumerate(names):
        (line,) = axes.plot(rounds, mean[rounds, arm], lw=2.2, label=label(name), zorder=3)
        if runs is not None:
            axes.plot(
                rounds,
                runs[:, rounds, arm].T,
                color=line.get_color(),
                ls=line.get_linestyle(),
                lw=0.6,
                alpha=0.45,
            )
    axes.set(xlabel="round", ylabel="share", ylim=(-0.02, 1.02))
    axes.locator_params(axis="x", integer=True)
    title = "mean dynamic" if runs is None else "thick: mean dynamic; thin: runs"
    axes.figure.legend(title=title, loc="outside upper center", ncols=min(len(names), 4), frameon=False)


def draw_phase_line(axes: Axes, names: Sequence[str], step: RoundMap, rest: Sequence[RestPoint]) -> None:
    grid = np.linspace(0, 1, 101)
    axes.axhline(0, color="0.7", lw=0.8, ls="-")
    axes.plot(grid, [step(np.array([p, 1 - p]))[0] - p for p in grid], color="black", label="mean dynamic")
    for stability, fill in _FILLS.items():
        if points := [float(point.shares[0]) for point in rest if point.stability is stability]:
            axes.plot(
                points, [0] * len(points), "o", color="black", mfc=fill, ms=8, label=f"{stability} rest point"
            )
    axes.set(xlabel=f"share of arm {label(names[0])}", ylabel="its change in a round")
    axes.legend(frameon=False)


def draw_simplex(axes: Axes, names: Sequence[str], step: RoundMap, path: Shares) -> None:
    side = _ARROWS_ON_A_SIDE
    states = np.array([(a, b, side - a - b) for a in range(side + 1) for b in range(side + 1 - a)]) / side
    moves = (np.array([step(state) for state in states]) - states) @ _CORNERS
    if (longest := np.hypot(*moves.T).max()) > 1e-14:
        axes.quiver(
            *(states @ _CORNERS).T,
            *(moves / longest).T,
            color="0.5",
            scale=side,
            scale_units="xy",
            angles="xy",
            width=0.004,
        )
    axes.fill(*_CORNERS.T, fill=False, edgecolor="black", lw=0.8)
    axes.plot(*(path @ _CORNERS).T, color="black", ls="-", lw=1.8, label="path")
    axes.plot(*(path[0] @ _CORNERS), "o", color="black", mfc="white", label="start")
    axes.plot(*(path[-1] @ _CORNERS), "s", color="black", label=f"round {len(path) - 1:,}")
    for name, corner, lift in zip(names, _CORNERS, (-14, -14, 8), strict=True):
        axes.annotate(f"all on arm {label(name)}", corner, (0, lift), textcoords="offset points", ha="center")
    axes.set_aspect("equal")
    axes.set_axis_off()
    axes.legend(loc="upper right", frameon=False)
