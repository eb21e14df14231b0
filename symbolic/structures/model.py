"""A concrete model, as plain data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from symbolic.language.reals import Number
from symbolic.language.terms import Term

Member: TypeAlias = "Fraction | tuple[Member, ...]"
"""A function is the tuple of its values."""
Key: TypeAlias = tuple[Member, ...]
Table: TypeAlias = Mapping[Key, Number]


@dataclass(frozen=True)
class Model:
    """The members of a sort of size n are 1 to n. A value that is a function takes one more argument."""

    sizes: Mapping[str, int]
    tables: Mapping[str, Table]
    """A table over Nat repeats its last row for ever, unless a formula goes on from there."""
    sorts: Mapping[str, tuple[str, ...]]
    """For each table, the sorts of its arguments and then of its values."""
    formulas: Mapping[str, Term]
    """For each symbol that no table gives in full, the equation that does."""
    variables: Mapping[str, Table] = field(default_factory=dict)
    """The values at which a claim fails."""
    computed: Mapping[str, Table] = field(default_factory=dict)
    """Values of the defined symbols that the claim mentions."""
    sides: tuple[Number, Number] | None = None
    """In a countermodel to an equation or an inequality, the values of its two sides."""
    has_ties: bool = False
    """Whether some argmax had several members to choose from. It took the first."""


def entry_label(symbol: str, key: Key) -> str:
    return f"{symbol}{member_text(key)}" if key else symbol


def member_text(member: Member) -> str:
    return f"({', '.join(map(member_text, member))})" if isinstance(member, tuple) else str(member)
