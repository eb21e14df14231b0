"""The Hypothesis engine: draw exact parameters and bandits, and shrink the first that does harm."""

from __future__ import annotations

from functools import cache

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn

from counterexamples.candidates.lotteries import PayoffGrid
from counterexamples.search.drawing import pairs, parameter_values, shrunk_example
from counterexamples.search.members import ParameterValues
from counterexamples.search.space import SearchPoint, SearchSpace
from symbolic.deadline import Deadline

TRIES = 2_000


def search(space: SearchSpace, anchor: ParameterValues, seed: int, deadline: Deadline) -> SearchPoint | None:
    """`anchor` is a plausible member, which the others are drawn towards."""
    members = parameter_values(anchor, space.members.simple_values, lambda v: space.member(v) is not None)
    assignments = st.sampled_from(space.assignments)

    @cache
    def grid(values: ParameterValues) -> PayoffGrid:
        return space.allowed_member(values).grid_with(10, written=True)

    @st.composite
    def candidates(draw: DrawFn) -> SearchPoint:
        values = draw(members)
        return SearchPoint(values, draw(assignments), draw(pairs(grid(values))))

    return shrunk_example(candidates(), space.accepts, TRIES, seed, deadline)
