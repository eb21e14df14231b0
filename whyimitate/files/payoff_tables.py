"""A game's table: which cells hold payoffs, and whether each is one population's or a pair."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from symbolic.errors import InputError
from symbolic.model.bandit import Arm
from whyimitate.files.bandits import ARM_HEADINGS
from whyimitate.files.limits import require_small_game
from whyimitate.files.numerals import is_numeral, is_value, read_numeral
from whyimitate.files.rows import Row, heading
from whyimitate.files.table import NO_HEADER, Table, is_index_heading

_CORNERS = {"arm", *ARM_HEADINGS}
"""Headings of a column that names the rows."""
_PAYOFF = r"\s*([-+−]?[0-9.][0-9./eE+-]*\s*%?)\s*"
_PAIR = re.compile(rf"[(\[]?{_PAYOFF}[,;]{_PAYOFF}[)\]]?")


@dataclass(frozen=True)
class PayoffTable:
    table: Table
    rows: Sequence[Row]
    columns: Sequence[int]
    """Those that hold payoffs."""
    actions: tuple[tuple[str, ...], tuple[str, ...]]
    """The names of the rows and of the columns, where there are any."""
    remarks: tuple[str, ...]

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

    def lotteries(self) -> list[list[Arm]]:
        return [[self._lottery(row, column) for column in self.columns] for row in self.rows]

    def side(self, population: int) -> list[list[Arm]]:
        """One population's half of every pair."""
        return [[self._half(row, column, population) for column in self.columns] for row in self.rows]

    def _lottery(self, row: Row, column: int) -> Arm:
        if ":" not in row.cell(column):
            return Arm(self.table.number(row, column, "the payoff"))
        try:
            return Arm(row.cells[column])
        except InputError as error:
            raise self.table.error(row, error.cause, column, error.hint) from None

    def _half(self, row: Row, column: int, population: int) -> Arm:
        pair = _pair(row.cell(column))
        if pair is None:
            hint = (
                'Write both payoffs in every cell, as in "3, 0", or give each population a table of its own.'
            )
            raise self.table.error(row, "this is not a pair of payoffs", column, hint)
        return Arm(read_numeral(pair[population], "the payoff", lambda _: ".").value)


def payoff_table(table: Table) -> PayoffTable:
    named = table.under_header({"action": ()}) if table.layout.names(["action"]) else None
    if named:
        header, rows = named.header, named.rows
    else:
        rows = table.untitled()
        header = rows.pop(0) if len(rows) > 1 and _is_header(table, rows) else NO_HEADER
    if header == NO_HEADER:
        table.require_no_hidden_row()
    width = max(len(row.cells) for row in (header, *rows))
    require_small_game(len(rows), 2)  # before every cell is looked at
    is_words = [not any(_is_entry(row.cell(column)) for row in rows) for column in range(width)]
    has_corner = header != NO_HEADER and (
        is_index_heading(header.cells[0]) or heading(header.cells[0]) in _CORNERS
    )
    if named:
        start = named.columns["action"] + 1
    else:
        start = next((n for n in range(has_corner, width) if not is_words[n]), width)
    # R, and many who type a table, leave out the header's corner.
    lacks_corner = start == 1 and not (has_corner or named) and len(header.cells) == width - 1
    names = ("", *header.cells) if lacks_corner else header.cells
    columns = [n for n in range(start, width) if not (is_words[n] and n < len(names))]  # not remarks
    _require_rectangle(table, rows, columns)
    if header != NO_HEADER and len(names) <= max(columns):
        raise table.error(header, f"the header does not name {len(columns)} columns")
    require_small_game(len(rows), len(columns))
    row_names = tuple(row.cell(start - 1) for row in rows) if start else ()
    column_names = tuple(names[column] for column in columns) if names else ()
    ignored = [name for n, name in enumerate(names) if name and n >= start and n not in columns]
    remarks = (f"Columns ignored: {', '.join(ignored)}.",) if ignored else ()
    return PayoffTable(table, rows, columns, (row_names, column_names), remarks)


def _require_rectangle(table: Table, rows: Sequence[Row], columns: Sequence[int]) -> None:
    if not columns:
        raise table.error(rows[0], "this table has no payoffs in it")
    counts = [sum(column < len(row.cells) for column in columns) for row in rows]
    for row, count in zip(rows, counts, strict=True):
        if count != counts[0]:
            raise table.error(row, f"this row has {count} payoffs, but the first has {counts[0]}")


def _is_header(table: Table, rows: Sequence[Row]) -> bool:
    corner, *names = rows[0].cells
    if is_index_heading(corner) or not any(map(_is_entry, names)):
        return True
    counting = [[str(start + n) for n in range(len(names))] for start in (0, 1)]
    numbered_rows = not _is_entry(corner) and _is_entry(rows[1].cells[0])
    if names in counting and not _is_entry(corner) and (len(rows) > 2 or numbered_rows):
        hint = "In a header, leave the first cell empty. Or add a header, if this is none."
        raise table.error(rows[0], "this row could be a header or a row of payoffs", hint=hint)
    return False


def _is_entry(cell: str) -> bool:
    is_lottery = ":" in cell and is_numeral(cell.partition(":")[0].strip())
    return is_value(cell) or cell.startswith("sqrt(") or is_lottery or _pair(cell) is not None


def _pair(cell: str) -> tuple[str, str] | None:
    """The two payoffs as they are written. In 1,05 and 1.000,5 the comma is a decimal mark."""
    found = _PAIR.fullmatch(cell)
    if not found or re.search(r",0[0-9]|^[-+−]?[0-9]{1,3}(\.[0-9]{3})+,[0-9]+$", cell):
        return None
    first, second = found[1].strip(), found[2].strip()
    return (first, second) if is_numeral(first) and is_numeral(second) else None
