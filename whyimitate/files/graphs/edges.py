"""A graph as its source lists it, before its edges are checked."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from symbolic.errors import InputError

Weight: TypeAlias = tuple[int, int]
"""A numerator and a denominator, which compare and scale many times sooner than a `Fraction`."""
UNIT_WEIGHT = (1, 1)

_WHOLE_AS_FLOAT = re.compile(r"[0-9]{1,15}[.,]0{1,2}|[0-9]([.,][0-9]{1,20})?[eE]\+[01][0-9]")


@dataclass(frozen=True)
class Edges:
    """Column by column, in the order of the input. An end is a position in `nodes`."""

    nodes: tuple[str, ...]
    sources: Sequence[int]
    targets: Sequence[int]
    weights: Sequence[Weight]
    directed: bool | None
    """None where the source does not say."""
    remarks: Sequence[str] = ()
    lists_every_node: bool = True
    error: Callable[[int, str, str], InputError] = lambda _, cause, hint: InputError(cause, hint=hint)
    """From an edge's position, a cause and a hint."""


def node_name(cell: str) -> str:
    """A spreadsheet, a data frame or NumPy may write the node 7 as 7.0 or 7E+00."""
    if not _WHOLE_AS_FLOAT.fullmatch(cell):
        return cell
    value = Fraction(cell.replace(",", "."))
    return str(value) if value.denominator == 1 else cell
