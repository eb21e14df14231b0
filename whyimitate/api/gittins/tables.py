"""A transition table as a caller gives it, and its reading in the arithmetic that is chosen afterwards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

from symbolic.errors import InputError
from symbolic.gittins.arm import Chain, Entry, MarkovArm, numeric
from symbolic.gittins.elimination import check_exact_size
from symbolic.gittins.reading import read_chain, read_durations, read_shape
from whyimitate.files.layout import Layout

if TYPE_CHECKING:
    from symbolic.gittins.float_arm import Floats

EXACT_BY_DEFAULT = 100
"""Larger arms are done in floats unless exact arithmetic is asked for."""


class GivenTable(NamedTuple):
    """A square table whose entries are yet to be read. Each reading also names the rescaled states."""

    states: tuple[str, ...]
    rows: Sequence[Sequence[object]]
    rewards: Sequence[object]
    durations: tuple[Fraction, ...] | None = None
    rescaled: tuple[str, ...] = ()

    @property
    def holds_floats(self) -> bool:
        """NumPy's, for Python's own are read as the decimals that they print as."""
        return _is_float(self.rows) or any(map(_is_float, (self.rewards, self.rows[0], self.rewards[0])))

    @property
    def why_not_exact(self) -> str | None:
        return (
            f"the arm has more than {EXACT_BY_DEFAULT} states"
            if len(self.states) > EXACT_BY_DEFAULT
            else None
        )

    def require_single_periods(self) -> None:
        if self.durations and set(self.durations) != {1}:
            raise InputError("every play must take one period here", hint="Leave out the durations.")

    def reordered(self, states: tuple[str, ...]) -> GivenTable:
        position = {state: number for number, state in enumerate(self.states)}
        order = [position[state] for state in states]
        rows = [[self.rows[s][t] for t in order] for s in order]
        return GivenTable(states, rows, [self.rewards[s] for s in order], rescaled=self.rescaled)

    def with_names(self) -> tuple[Chain[Entry], tuple[str, ...]]:
        check_exact_size(len(self.states))
        chain, rescaled = read_chain(self.states, self.rows, self.rewards)
        return replace(chain, durations=self.durations), self.rescaled + rescaled

    def in_fractions(self) -> tuple[MarkovArm, tuple[str, ...]]:
        chain, rescaled = self.with_names()
        if (arm := numeric(chain)) is None:
            raise InputError("the chances and rewards must be numbers here, not names")
        return arm, rescaled

    def in_floats(self) -> tuple[Floats, Floats, tuple[str, ...]]:
        from symbolic.gittins.float_arm import read_floats

        transitions, rewards, rescaled = read_floats(self.states, self.rows, self.rewards)
        return transitions, rewards, self.rescaled + rescaled


def _is_float(values: Any) -> bool:
    return hasattr(values, "dtype") and values.dtype.kind == "f"


def read_given(
    transitions: object,
    rewards: object,
    states: object,
    durations: object,
    floats_above: float,
    layout: Layout,
) -> GivenTable:
    """`transitions` may be a path. A file of more states than `floats_above` may be read in floats."""
    if not isinstance(transitions, str | PathLike):
        names, rows, paid = read_shape(transitions, rewards, states)
        return GivenTable(names, rows, paid, read_durations(names, durations))
    from whyimitate.files.markov import read_transitions

    if not (rewards is None and states is None and durations is None):
        raise InputError("a table has its own rewards and states", hint="Give only discount=... beside it.")
    table = read_transitions(transitions, floats_above, layout)
    return GivenTable(table.states, table.transitions, table.rewards, table.durations, table.rescaled)


def check_arithmetic(arithmetic: object) -> None:
    if arithmetic not in (None, "exact", "float"):
        raise InputError(f'arithmetic must be "exact" or "float", not {arithmetic!r}')
