"""A transition table as a caller gives it, and its reading in the arithmetic that is chosen afterwards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from symbolic.errors import InputError
from symbolic.gittins.arm import Chain, Entry, MarkovArm, numeric
from symbolic.gittins.elimination import check_exact_size
from symbolic.gittins.reading import read_chain

if TYPE_CHECKING:
    from symbolic.gittins.float_arm import Floats

EXACT_BY_DEFAULT = 100
"""Larger arms are done in floats unless exact arithmetic is asked for."""


class GivenTable(NamedTuple):
    """A square table whose entries are yet to be read. Each reading also names the rescaled states."""

    states: tuple[str, ...]
    transitions: Sequence[Sequence[object]]
    rewards: Sequence[object]
    durations: tuple[Fraction, ...] | None = None
    rescaled: tuple[str, ...] = ()

    @property
    def holds_floats(self) -> bool:
        """NumPy's, for Python's own are read as the decimals that they print as."""
        parts = self.transitions, self.rewards, self.transitions[0], self.rewards[0]
        return any(getattr(getattr(part, "dtype", None), "kind", "") == "f" for part in parts)

    @property
    def why_not_exact(self) -> str | None:
        is_large = len(self.states) > EXACT_BY_DEFAULT
        return f"the arm has more than {EXACT_BY_DEFAULT} states" if is_large else None

    def require_single_periods(self) -> None:
        if self.durations and set(self.durations) != {1}:
            raise InputError("every play must take one period here", hint="Leave out the durations.")

    def reordered(self, states: tuple[str, ...]) -> GivenTable:
        position = {state: number for number, state in enumerate(self.states)}
        order = [position[state] for state in states]
        rows = [[self.transitions[s][t] for t in order] for s in order]
        return GivenTable(states, rows, [self.rewards[s] for s in order], rescaled=self.rescaled)

    def with_names(self) -> tuple[Chain[Entry], tuple[str, ...]]:
        check_exact_size(len(self.states))
        chain, rescaled = read_chain(self.states, self.transitions, self.rewards)
        return replace(chain, durations=self.durations), self.rescaled + rescaled

    def in_fractions(self) -> tuple[MarkovArm, tuple[str, ...]]:
        chain, rescaled = self.with_names()
        if (arm := numeric(chain)) is None:
            raise InputError("the chances and rewards must be numbers here, not names")
        return arm, rescaled

    def in_floats(self) -> tuple[Floats, Floats, tuple[str, ...]]:
        from symbolic.gittins.float_arm import read_floats

        transitions, rewards, rescaled = read_floats(self.states, self.transitions, self.rewards)
        return transitions, rewards, self.rescaled + rescaled
