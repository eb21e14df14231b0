"""The Hypothesis engine: draw exact parameters and bandits, and shrink the first that does harm."""

from __future__ import annotations

from functools import cache

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn

from counterexamples.search.drawing import pairs, shrunk_example
from counterexamples.search.members import Values
from counterexamples.search.pairs import Menu
from counterexamples.search.space import Candidate, Space
from counterexamples.strategies import parameter_values
from symbolic.deadline import Deadline

TRIES = 2_000


def search(space: Space, anchor: Values, seed: int, deadline: Deadline) -> Candidate | None:
    """`anchor` is a plausible member, which the others are drawn towards."""
    members = parameter_values(anchor, space.members.simple_values(), lambda v: space.member(v) is not None)
    seatings = st.sampled_from(space.seatings)

    @cache
    def menu(values: Values) -> Menu:
        member = space.member(values)
        assert member
        return member.menu_with(10, written=True)

    @st.composite
    def candidates(draw: DrawFn) -> Candidate:
        values = draw(members)
        return Candidate(values, draw(seatings), draw(pairs(menu(values))))

    return shrunk_example(candidates(), space.accepts, TRIES, seed, deadline)
