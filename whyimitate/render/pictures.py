"""Pictures of a rule. Each samples a grid of exact values, so it illustrates a verdict and proves nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, TypeAlias

from symbolic.language.exact import Undefined, holds_at, value_at
from symbolic.language.latex import name_to_latex
from symbolic.language.reals import Number, Unsettled, approximate
from symbolic.language.terms import COMPARISONS, Term, subterms
from symbolic.model.bandit import Bandit
from symbolic.model.rule import NotARule, Rule
from whyimitate.render.document import Figure, Math

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_Actions: TypeAlias = tuple[int, int]

_STEPS = 120
_JUMP = 0.1
"""A change between neighbouring samples of a probability that is drawn as a gap, not as a steep line."""
_X, _Y = Math("x", "x"), Math("y", "y")
_NO_VALUE = (NotARule, Undefined, Unsettled)
_LEGEND = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 2, "frameon": False}


def net_switching_picture(rule: Rule, pair: _Actions = (0, 1)) -> Figure:
    """Net switching between two actions of a single rule, against the line of Theorem 1."""

    def draw(axes: Axes) -> None:
        low, high = rule.interval
        net, payoffs = _net_switching(rule, pair), _grid(low, high)
        for own, marker in zip(payoffs[:: _STEPS // 2], "os^", strict=True):
            gaps, values = _with_gaps([float(y - own) for y in payoffs], [net(own, y) for y in payoffs])
            label = f"$x$ = {float(own):.3g}"
            axes.plot(gaps, values, marker=marker, markevery=0.12, fillstyle="none", label=label)
        reach, top = float(high - low), net(low, high)
        axes.plot([-reach, reach], [-top, top], color="0.8", ls="-", lw=5, zorder=0, label="a line through 0")
        axes.set(xlabel="difference in payoffs, $y - x$", ylabel="net switching")
        axes.grid(color="0.93")
        axes.set_axisbelow(True)
        axes.legend(**(_LEGEND | {"ncols": 4}))

    caption = (
        *("Net switching: the chance of copying someone paid ", _Y, " when one is paid ", _X, ", less the "),
        "chance that she copies in return. For a rule to be improving over all bandits, the curves for ",
        *("every ", _X, " must lie on one straight line through 0 that does not fall."),
    )
    return Figure(caption, draw)


def worse_arm_picture(rule: Rule, bandit: Bandit, pair: _Actions = (0, 1)) -> Figure:
    """Among bandits of a sure arm and a two-prize arm, those in which net switching runs the wrong way.

    If `bandit` is of that shape, the picture uses its prizes and marks it.
    """
    marked = sorted(bandit, key=len) if sorted(map(len, bandit)) == [1, 2] else None
    facing = (pair[1], pair[0]) if marked and len(bandit[0]) == 2 else pair

    def draw(axes: Axes) -> None:
        low, high = marked[1].payoffs if marked else rule.interval
        net, payoffs = _net_switching(rule, facing), _grid(*rule.interval)
        ends = [(net(x, low), net(x, high), float((x - low) / (high - low))) for x in payoffs]
        chances = [step / _STEPS for step in range(_STEPS + 1)]
        # Equation (6), with a margin for rounding.
        wrong = [[((1 - p) * a + p * b) * (p - even) < -1e-13 for a, b, even in ends] for p in chances]
        _shade(axes, payoffs, chances, wrong, "moves to the worse arm")
        axes.plot([float(low), float(high)], [0, 1], color="black", ls="--", label="equal means")
        if marked:
            point = float(marked[0].mean), float(marked[1].outcomes[1][1])
            axes.plot(*point, "o", color="black", mfc="white", clip_on=False, label="the counterexample")
        axes.set_xlabel("payoff of the sure arm")
        axes.set_ylabel(f"chance that the other arm pays {float(high):.3g}, not {float(low):.3g}")
        axes.legend(**(_LEGEND | {"ncols": 3, "fontsize": "small"}))

    caption = (
        "Each point is a bandit with one sure arm and one that pays one of two prizes. Above the dashed line "
        "the risky arm is better. In the hatched part, more individuals leave the better arm than join it."
    )
    return Figure(caption, draw)


def region_picture(rule: Rule, region: Term) -> Figure | None:
    """Where a family is improving, if it has one or two parameters."""
    names = rule.parameters
    if len(names) not in (1, 2):
        return None

    def draw(axes: Axes) -> None:
        grids = [_grid(*_window(name, [region, rule.where])) for name in names]
        rows = grids[1] if len(names) == 2 else [Fraction(0), Fraction(1)]
        points = [[dict(zip(names, (a, b), strict=False)) for a in grids[0]] for b in rows]
        for condition, words, inside in ((region, "improving", True), (rule.where, "not allowed", False)):
            cells = [[_holds(condition, point) == inside for point in row] for row in points]
            if inside or any(map(any, cells)):
                _shade(axes, grids[0], rows, cells, words, hatch="///" if inside else "..")
        axes.set_xlabel(f"${name_to_latex(names[0])}$")
        if len(names) == 2:
            axes.set_ylabel(f"${name_to_latex(names[1])}$")
        else:
            axes.set_yticks([])
            axes.figure.figure.set_figheight(1.5)
            axes.spines["left"].set_visible(False)
        axes.legend(**_LEGEND)

    parameters = Math(", ".join(names), ", ".join(map(name_to_latex, names)))
    return Figure(
        ["The values of ", parameters, " for which the formula is an improving rule, on a grid."], draw
    )


def _net_switching(rule: Rule, pair: _Actions) -> Callable[[Number, Number], float]:
    i, j = pair
    actions = rule.actions or max(pair) + 1

    @cache
    def net(x: Number, y: Number) -> float:
        try:
            return float(rule.choice(i, x, j, y, actions)[j] - rule.choice(j, y, i, x, actions)[i])
        except _NO_VALUE:
            return math.nan

    return net


def _grid(low: Number, high: Number) -> list[Number]:
    return [low + (high - low) * Fraction(step, _STEPS) for step in range(_STEPS + 1)]


def _with_gaps(places: Sequence[float], values: Sequence[float]) -> tuple[list[float], list[float]]:
    points = [(places[0], values[0])]
    for (_, before), (place, value) in pairwise(zip(places, values, strict=True)):
        if abs(value - before) > _JUMP:
            points.append((place, math.nan))
        points.append((place, value))
    return [place for place, _ in points], [value for _, value in points]


def _shade(
    axes: Axes,
    across: Sequence[Number],
    up: Sequence[Number | float],
    cells: Sequence[Sequence[bool]],
    words: str,
    hatch: str = "///",
) -> None:
    """An outline is drawn too, so that a region as thin as a line still shows."""
    fill = "#CFE3F0" if hatch == "///" else "0.92"
    grid = [float(value) for value in across], [float(value) for value in up], cells
    if any(map(any, cells)):
        axes.contourf(*grid, levels=[0.5, 1.5], colors=[fill], hatches=[hatch])
        if not all(map(all, cells)):
            axes.contour(*grid, levels=[0.5], colors="black", linewidths=0.7)
    else:
        words += ": nowhere on this grid"
    axes.fill([], [], facecolor=fill, edgecolor="black", hatch=hatch, label=words)
    axes.set(xlim=(grid[0][0], grid[0][-1]), ylim=(grid[1][0], grid[1][-1]))


def _holds(condition: Term, point: dict[str, Number]) -> bool:
    try:
        return holds_at(condition, point)
    except _NO_VALUE:
        return False


def _window(name: str, conditions: Sequence[Term]) -> tuple[Fraction, Fraction]:
    """A range that holds 0 and each value at which a comparison that is linear in the name can turn."""
    turns = {Fraction(0)}
    for node in (node for condition in conditions for node in subterms(condition)):
        for rest in (0, 1) if node.op in COMPARISONS and name in node.names else ():
            gap, others = node.args[0] - node.args[1], dict.fromkeys(node.names, Fraction(rest))
            try:
                start, end = (approximate(value_at(gap, others | {name: Fraction(t)})) for t in (0, 1))
            except _NO_VALUE:
                continue
            if start != end:
                turns.add(start / (start - end))
    margin = (max(turns) - min(turns)) / 4 or Fraction(1)
    return min(turns) - margin, max(turns) + margin
