"""An explorable figure at one setting, for print. Its coordinates come from the exact reading."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING

from symbolic.language.exact import Point, Undefined, holds_at, value_at
from symbolic.language.reals import show
from symbolic.language.terms import as_term
from whyimitate.render.document import Math, Text, inlines, label
from whyimitate.render.interactive.plot import Area, Dots, Handle, Mark, Note, Plot, Polyline, tick_text
from whyimitate.render.text import plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_POINTS_IN_A_PIXEL = 0.6
_MARGIN = 0.03
_FINEST = 10**12
"""A recurrence's fractions are rounded to this denominator, or their digits could double at each step."""


def draw_plots(plots: Sequence[Plot], setting: Point, axes: Axes) -> None:
    """Side by side, in the place of the axes."""
    canvas, is_crowded = axes.figure.figure, len(plots) > 2
    canvas.set_figheight(canvas.get_figwidth() * (0.42 if is_crowded else 0.52))
    axes.remove()
    for plot, panel in zip(plots, canvas.subplots(1, len(plots), squeeze=False)[0], strict=True):
        _draw_plot(panel, plot, setting, 7.5 if is_crowded else 9)


def coordinates(mark: Mark, setting: Point) -> list[tuple[float, float]]:
    points = []
    for state in _states(mark, setting):
        for x, y in mark.points if holds_at(mark.when, state) else ():
            with suppress(Undefined):
                points.append((float(value_at(as_term(x), state)), float(value_at(as_term(y), state))))
    return points


def _states(mark: Mark, setting: Point) -> Iterator[Point]:
    if not mark.along:
        yield setting
        return
    state = dict(setting)
    for terms in (mark.along.start, *[mark.along.following] * mark.along.steps):
        values = {name: float(value_at(as_term(term), state)) for name, term in terms.items()}
        state = state | {name: Fraction(value).limit_denominator(_FINEST) for name, value in values.items()}
        yield state


def _draw_plot(axes: Axes, plot: Plot, setting: Point, size: float) -> None:
    axes.set_title(_mathtext(plot.title), fontsize=size + 0.5)
    axes.spines[["top", "right"]].set_visible(False)
    for mark in plot.marks:
        if points := coordinates(mark, setting):
            words = _mathtext(mark.label)
            if isinstance(mark, Note) and mark.value is not None:
                words += f": {show(value_at(mark.value, setting), 3)}"
            _draw_mark(axes, mark, points, words, size)
    for axis, drawn, side in ((plot.across, axes.xaxis, "bottom"), (plot.up, axes.yaxis, "left")):
        ticks = axis.ticks if axis.label else []
        drawn.set_ticks(list(map(float, ticks)), list(map(tick_text, ticks)), fontsize=size - 1)
        drawn.set_label_text(_mathtext(axis.label), fontsize=size)
        axes.spines[side].set_visible(bool(axis.label))
        axes.spines[side].set_bounds(float(axis.ticks[0]), float(axis.ticks[-1]))
    left, right, bottom, top = plot.window
    across, up = (right - left) * _MARGIN, (top - bottom) * _MARGIN
    axes.set(xlim=(left - across, right + across), ylim=(bottom - up, top + up))
    if axes.get_legend_handles_labels()[0]:
        axes.legend(
            loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=4, frameon=False, fontsize=size - 1
        )


def _draw_mark(axes: Axes, mark: Mark, points: list[tuple[float, float]], words: str, size: float) -> None:
    xs, ys = zip(*points, strict=True)
    ink = mark.ink.value
    match mark:
        case Polyline(width=width, dashed=dashed):
            axes.plot(xs, ys, "--" if dashed else "-", color=ink, lw=width * _POINTS_IN_A_PIXEL, label=words)
        case Area(opacity=opacity):
            axes.fill(xs, ys, color=ink, alpha=opacity, lw=0, label=words)
        case Dots(width=width):
            axes.plot(
                xs, ys, "o", color=ink, ms=width * _POINTS_IN_A_PIXEL, mew=0, clip_on=False, label=words
            )
        case Handle():
            axes.plot(xs, ys, "o", color=ink, mfc="white", mew=1.5, clip_on=False, zorder=4, label=words)
        case Note(side=(across, up)):
            alignment = {"ha": ("center", "left", "right")[across], "va": ("center", "bottom", "top")[up]}
            offset = 5 * across, 5 * up
            axes.annotate(words, points[0], offset, textcoords="offset points").set(
                color=ink, fontsize=size - 1, **alignment
            )


def _mathtext(text: Text) -> str:
    return "".join(f"${p.latex}$" if isinstance(p, Math) else label(plain(p)) for p in inlines(text))
