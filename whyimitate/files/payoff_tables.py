"""A game's table: which cells hold payoffs, and whether each is one population's or a pair."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from symbolic.dynamics.games import require_small_game
from symbolic.errors import InputError
from symbolic.model.bandit import Arm
from whyimitate.files.bandits import ARM_HEADINGS
from whyimitate.files.numerals import is_numeral, read_numeral
from whyimitate.files.rows import Row, heading
from whyimitate.files.table import NO_HEADER, TableFile, counts_up, is_index_heading

_CORNERS = {"arm", *ARM_HEADINGS}
"""Headings of a column that names the rows."""
_PAYOFF = r"\s*([-+−]?[0-9.][0-9./eE+-]*\s*%?)\s*"
_PAIR = re.compile(rf"[(\[]?{_PAYOFF}[,;]{_PAYOFF}[)\]]?")


@dataclass(frozen=True)
class PayoffTable:
    table: TableFile
    rows: Sequence[Row]
    columns: Sequence[int]
    """Those that hold payoffs."""
    actions: tuple[tuple[str, ...], tuple[str, ...]]
    """The names of the rows and of the columns, where there are any."""
    readings: tuple[str, ...]

    def cells(self) -> list[list[str]]:
        return [[row.cell(column) for column in self.columns] for row in self.rows]

    def could_hold_pairs(self) -> bool:
        """Not if every cell is like 0,25, or the first population would get nothing at all."""
        pairs = [_pair(cell) for row in self.cells() for cell in row]
        return all(pairs) and any(pair and pair[0] != "0" for pair in pairs)

    def must_hold_pairs(self) -> bool:
        """Whether a cell, such as (3, 0), is no number. 3,5 alone may be three and a half."""
        return any(_pair(cell) and not is_numeral(cell) for row in self.cells() for cell in row)

    def is_symmetric_game(self) -> bool:
        """As pairs: the two get each other's payoffs when they swap actions."""
        pairs = [list(map(_pair, row)) for row in self.cells()]
        swapped = [[pair and pair[::-1] for pair in column] for column in zip(*pairs, strict=True)]
        return pairs == swapped

    def lotteries(self, population: int | None = None) -> list[list[Arm]]:
        """With a population, its half of every pair."""
        read = self._lottery if population is None else partial(self._half, population=population)
        return [[read(row, column) for column in self.columns] for row in self.rows]

    def _lottery(self, row: Row, column: int) -> Arm:
        if ":" not in row.cell(column):
            return Arm(self.table.number(row, column, "the payoff"))
        with self.table.at(row, column):
            return Arm(row.cells[column])

    def _half(self, row: Row, column: int, population: int) -> Arm:
        pair = _pair(row.cell(column))
        if pair is None:
            hint = (
                'Write both payoffs in every cell, as in "3, 0", or give each population a table of its own.'
            )
            raise self.table.error(row, "this is not a pair of payoffs", column, hint)
        return Arm(read_numeral(pair[population], "the payoff").value)


def payoff_table(table: TableFile) -> PayoffTable:
    header, rows, names_column = _header_and_rows(table)
    require_small_game(len(rows), 2)  # before every cell is looked at
    width = max(len(row.cells) for row in (header, *rows))
    after_names = range(0 if names_column is None else names_column + 1, width)
    with_payoffs = [column for column in after_names if any(_is_entry(row.cell(column)) for row in rows)]
    if not with_payoffs:
        raise table.error(rows[0], "this table has no payoffs in it")
    start, titles = with_payoffs[0], header.cells
    if names_column is None and start == 1 and len(titles) == width - 1:  # the header leaves out its corner
        titles = ("", *titles)
    remarks = [column for column in range(start, len(titles)) if column not in with_payoffs]
    columns = [column for column in range(start, width) if column not in remarks]
    require_small_game(len(rows), len(columns))
    _require_rectangle(table, rows, columns)
    if titles and len(titles) <= max(columns):
        raise table.error(header, f"the header does not name {len(columns)} columns")
    row_names = tuple(row.cell(start - 1) for row in rows) if start else ()
    column_names = tuple(titles[column] for column in columns) if titles else ()
    ignored = ", ".join(titles[column] for column in remarks if titles[column])
    readings = (f"Columns ignored: {ignored}.",) if ignored else ()
    return PayoffTable(table, rows, columns, (row_names, column_names), readings)


def _header_and_rows(table: TableFile) -> tuple[Row, list[Row], int | None]:
    """And the column that names the rows, if the header shows one."""
    if table.layout.names(["action"]) and (body := table.under_header({"action": ()})):
        return body.header, body.rows, body.columns["action"]
    rows = table.untitled()
    if len(rows) == 1 or not _is_header(table, rows):
        table.require_no_hidden_row()
        return NO_HEADER, rows, None
    corner = rows[0].cells[0]
    return rows[0], rows[1:], 0 if is_index_heading(corner) or heading(corner) in _CORNERS else None


def _require_rectangle(table: TableFile, rows: Sequence[Row], columns: Sequence[int]) -> None:
    counts = [sum(column < len(row.cells) for column in columns) for row in rows]
    for row, count in zip(rows, counts, strict=True):
        if count != counts[0]:
            raise table.error(row, f"this row has {count} payoffs, but the first has {counts[0]}")


def _is_header(table: TableFile, rows: Sequence[Row]) -> bool:
    corner, *names = rows[0].cells
    if is_index_heading(corner) or not any(map(_is_entry, names)):
        return True
    numbered_rows = not _is_entry(corner) and _is_entry(rows[1].cells[0])
    if counts_up(names) and not _is_entry(corner) and (len(rows) > 2 or numbered_rows):
        hint = "In a header, leave the first cell empty. Or add a header, if this is none."
        raise table.error(rows[0], "this row could be a header or a row of payoffs", hint=hint)
    return False


def _is_entry(cell: str) -> bool:
    """A number, a pair, or a lottery, which starts with a number."""
    try:
        read_numeral(cell.partition(":")[0].strip(), "a payoff")
    except InputError:
        return _pair(cell) is not None
    return True


def _pair(cell: str) -> tuple[str, str] | None:
    """The two payoffs as they are written. In 1,05 and 1.000,5 the comma is a decimal mark."""
    found = _PAIR.fullmatch(cell)
    if not found or re.search(r",0[0-9]|^[-+−]?[0-9]{1,3}(\.[0-9]{3})+,[0-9]+$", cell):
        return None
    first, second = found[1].strip(), found[2].strip()
    return (first, second) if is_numeral(first) and is_numeral(second) else None
