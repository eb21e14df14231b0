"""A game, from one payoff table for each population."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import NamedTuple

from symbolic.dynamics.games import Game
from symbolic.errors import InputError
from symbolic.model.bandit import Arm
from whyimitate.files.bandits import ARM_HEADINGS
from whyimitate.files.numerals import is_numeral
from whyimitate.files.table import Row, Table, heading, read_table

_CORNERS = {"arm", *ARM_HEADINGS}
"""Headings of a column that names the rows."""


@dataclass(frozen=True)
class NamedGame:
    game: Game
    actions: tuple[tuple[str, ...], ...]
    """Each population's names for its actions: "1", "2", ... unless a file says otherwise."""


class _Matrix(NamedTuple):
    entries: object
    names: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    """Of the rows and of the columns, where there are any."""


def read_game(first: object, second: object) -> NamedGame:
    """Each table is a path or an array. In both, a row is an action of the first population."""
    matrices = [
        _matrix(read_table(t)) if isinstance(t, str | PathLike) else _Matrix(t) for t in (first, second)
    ]
    game = Game.read(*(matrix.entries for matrix in matrices))
    actions = []
    for side, ours, theirs in zip(game.sides, *(matrix.names for matrix in matrices), strict=True):
        if ours and theirs and [*map(str.casefold, ours)] != [*map(str.casefold, theirs)]:
            hint = "In both, rows are the first population's actions and columns the second's, in one order."
            raise InputError(
                f"one table has {', '.join(ours)} where the other has {', '.join(theirs)}", hint=hint
            )
        actions.append(ours or theirs or tuple(str(action + 1) for action in range(len(side))))
    return NamedGame(game, tuple(actions))


def _matrix(table: Table) -> _Matrix:
    rows = table.untitled().rows
    header = rows[0] if len(rows) > 1 and _is_header(table, rows) else None
    body = rows[1:] if header else rows
    has_corner = header is not None and (not header.cells[0] or heading(header.cells[0]) in _CORNERS)
    labelled = has_corner or not any(_is_entry(row.cells[0]) for row in body)
    width = len(body[0].cells) - labelled
    for row in body:
        if len(row.cells) - labelled != width:
            raise table.error(
                row, f"this row has {len(row.cells) - labelled} payoffs, but the first has {width}"
            )
    if header and len(header.cells) not in (width, width + labelled):
        raise table.error(header, f"the header does not name {width} columns")
    entries = [[_lottery(table, row, column) for column in range(labelled, len(row.cells))] for row in body]
    row_names = tuple(row.cells[0] for row in body) if labelled else ()
    return _Matrix(entries, (row_names, header.cells[-width:] if header else ()))


def _is_header(table: Table, rows: Sequence[Row]) -> bool:
    corner, *names = rows[0].cells
    if not corner or not any(map(_is_entry, names)):
        return True
    counting = [[str(start + n) for n in range(len(names))] for start in (0, 1)]
    numbered_rows = not _is_entry(corner) and _is_entry(rows[1].cells[0])
    if names in counting and not _is_entry(corner) and (len(rows) > 2 or numbered_rows):
        hint = "In a header, leave the first cell empty. Or add a header, if this is none."
        raise table.error(rows[0], "this row could be a header or a row of payoffs", hint=hint)
    return False


def _is_entry(cell: str) -> bool:
    return (
        is_numeral(cell)
        or cell.startswith("sqrt(")
        or (":" in cell and is_numeral(cell.partition(":")[0].strip()))
    )


def _lottery(table: Table, row: Row, column: int) -> Arm:
    if ":" not in row.cells[column]:
        return Arm(table.number(row, column, "the payoff"))
    try:
        return Arm(row.cells[column])
    except InputError as error:
        raise table.error(row, error.cause, column, error.hint) from None
