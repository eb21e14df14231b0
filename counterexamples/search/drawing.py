"""Letting Hypothesis draw pairs of arms and shrink them.

While it runs, Hypothesis reseeds the global random generators and changes the recursion limit, and we
take its storage folder away. So this is for a worker process, never for the caller's own.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from typing import TypeVar

from hypothesis import Phase, Verbosity, find, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import NoSuchExample, Unsatisfiable
from hypothesis.strategies import DrawFn, SearchStrategy

from counterexamples.candidates.lotteries import CHANCES, Pair, PayoffGrid, lottery, sure
from counterexamples.candidates.numbers import HALVINGS
from counterexamples.search.members import ParameterValues, replaced
from symbolic.deadline import Deadline

T = TypeVar("T")


class _OutOfTime(BaseException):
    """Not an `Exception`, which Hypothesis would take for a failure and shrink."""


@st.composite
def pairs(draw: DrawFn, grid: PayoffGrid) -> Pair:
    """Any arm, against a sure payoff or a lottery whose mean is close to the first arm's."""
    payoffs = st.sampled_from(grid.payoffs)
    first = sure(draw(payoffs))
    if draw(st.booleans()):
        first = lottery(first.low, draw(payoffs), draw(st.sampled_from(CHANCES)))
    side, mean = draw(st.sampled_from([1, -1])), first.mean
    below, above = grid.around(mean + side * grid.gap)
    rivals = []
    if below and above and draw(st.integers(0, 7)) > 0:
        low, high = draw(st.sampled_from(below)), draw(st.sampled_from(above))
        rivals = list(grid.rivals(mean, low, high, side, [draw(st.sampled_from(HALVINGS))]))
    return first, draw(st.sampled_from(rivals)) if rivals else sure(draw(payoffs))


def shrunk_example(
    strategy: SearchStrategy[T], condition: Callable[[T], bool], tries: int, seed: int, deadline: Deadline
) -> T | None:
    """Hypothesis's simplest example that meets the condition, or the last one it had when time ran out."""
    met: list[T] = []

    def timely(example: T) -> bool:
        if deadline.passed:
            raise _OutOfTime
        if meets := condition(example):
            met.append(example)
        return meets

    set_hypothesis_home_dir(os.devnull)  # else it caches our source's constants in the working folder
    quietly = settings(
        settings.get_profile("default"),
        max_examples=tries,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        verbosity=Verbosity.quiet,
    )
    try:
        return find(strategy, timely, settings=quietly, random=Random(seed))
    except (NoSuchExample, Unsatisfiable, _OutOfTime):
        return met[-1] if met else None


@st.composite
def parameter_values(
    draw: DrawFn,
    anchor: ParameterValues,
    choices: Sequence[Fraction],
    admits: Callable[[ParameterValues], bool],
) -> ParameterValues:
    """Values that are admitted, as `anchor` is. Filtering would starve on a narrow region, so a drawn point
    that is refused is approached from the anchor instead, one parameter at a time and as far as is admitted.
    """
    target = tuple(draw(st.sampled_from([*choices, value])) for value in anchor)
    if admits(target):
        return target
    values = anchor
    for position, goal in enumerate(target):
        start = values[position]
        steps = (start + (goal - start) / shortfall for shortfall in (1, 2, 4, 10, 100))
        moved = (replaced(values, position, step) for step in steps)
        values = next(filter(admits, moved), values)
    return values
