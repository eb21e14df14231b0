"""A concrete model, as plain data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from symbolic.language.reals import Number
from symbolic.language.terms import Term

if TYPE_CHECKING:
    pass


@dataclass(frozen=True)
class Model:
    """A concrete model. The members of a sort of size n are 1 to n."""

    sizes: Mapping[str, int]
    tables: Mapping[str, Mapping[tuple[int, ...], Number]]
    sorts: Mapping[str, tuple[str, ...]]
    """For each table, the sorts of its arguments and then of its values."""
    formulas: Mapping[str, Term]
    """For each symbol with real arguments, the equation that gives its closed form."""
    variables: Mapping[str, Number]
    sides: tuple[Number, Number] | None = None
    """In a countermodel to an equation or an inequality, the values of its two sides."""
