"""Transition tables from a caller."""

from __future__ import annotations

import math
from os import PathLike

from symbolic.errors import InputError
from symbolic.gittins.reading import read_durations, read_shape
from symbolic.gittins.tables import EXACT_BY_DEFAULT, GivenTable
from whyimitate.files.layout import Layout


def read_given(
    transitions: object, rewards: object, states: object, durations: object, layout: Layout, *, exact: bool
) -> GivenTable:
    """`transitions` may be a path. Unless it must be `exact`, a large file may be read in floats."""
    if not isinstance(transitions, str | PathLike):
        names, rows, paid = read_shape(transitions, rewards, states)
        return GivenTable(names, rows, paid, read_durations(names, durations))
    from whyimitate.files.markov import read_transitions

    if not (rewards is None and states is None and durations is None):
        raise InputError("a table has its own rewards and states", hint="Give only discount=... beside it.")
    return read_transitions(transitions, math.inf if exact else EXACT_BY_DEFAULT, layout)


def check_arithmetic(arithmetic: object) -> None:
    if arithmetic not in (None, "exact", "float"):
        raise InputError(f'arithmetic must be "exact" or "float", not {arithmetic!r}')
