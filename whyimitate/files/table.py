"""A table's header, columns and numbers. What could be read in two ways is refused, with its line."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symbolic.errors import InputError
from symbolic.language.reals import Number, total
from symbolic.model.rounding import is_float_noise, rounding_allowance
from whyimitate.files.layout import NO_COLUMN, Layout
from whyimitate.files.numerals import Numeral, decimal_marks, is_numeral, read_numeral
from whyimitate.files.rows import Row, Rows, heading
from whyimitate.files.text import FilePath, Source

MOST_TITLE_ROWS = 30
NO_HEADER = Row(0, ())


def read_table(path: FilePath, layout: Layout) -> TableFile:
    return TableFile(layout.open(path), layout)


class TableFile:
    def __init__(self, source: Source, layout: Layout) -> None:
        self.rows, self.layout = Rows(source), layout
        self.error = self.rows.error
        self._known: dict[str, Numeral] = {}

    def under_header(
        self, required: Mapping[str, Collection[str]], optional: Mapping[str, Collection[str]] | None = None
    ) -> Body | None:
        """The rows below the first one that has a column for every required role.

        A column has a role by the user's `--columns`, or else by the role's name or another `heading` for it.
        """
        roles = {**required, **(optional or {})}
        given = self.layout.names(roles)
        for header in (*self.rows.top[:MOST_TITLE_ROWS], *reversed(self.rows.comments)):
            named = {role: found for role, name in given.items() if (found := _named(header, name))}
            taken = {column for columns in named.values() for column in columns}
            free = {n: heading(cell) for n, cell in enumerate(header.cells) if n not in taken}
            usual = {role: _headed(free, {role}) or _headed(free, others) for role, others in roles.items()}
            if not all(named.get(role) or usual[role] for role in required):
                continue
            self.layout.roles_found.update(named)
            columns = {}
            for role, found in (usual | named).items():
                if found and given.get(role) != NO_COLUMN:
                    columns[role] = self._only(header, role, found)
            return self.below(header, columns | self.numbered(roles.keys() - named.keys()))
        self._require_no_names({role: given[role] for role in required if role in given})
        return None

    def _only(self, header: Row, role: str, columns: Sequence[int]) -> int:
        if len(columns) > 1:
            hint = f"Say which, as in --columns {role}={header.cells[columns[0]]}, or rename the others."
            raise self.error(header, f"more than one column could be the {role}", hint=hint)
        return columns[0]

    def _require_no_names(self, given: Mapping[str, str]) -> None:
        """No header was found, so the fault is in any name that the user gave and that no row has."""
        for role, name in given.items():
            is_there = any(_named(row, name) for row in self.rows.top[:MOST_TITLE_ROWS])
            if not (is_there or name.isdecimal() or name == NO_COLUMN or role in self.layout.roles_found):
                cause = f"--columns says that {name!r} is the {role}, but no column has that name"
                raise self.error(self.first_row(), cause)

    def numbered(self, roles: Collection[str]) -> dict[str, int]:
        """The columns that the user gave by their number from 1."""
        given = self.layout.names(roles)
        columns = {role: int(name) - 1 for role, name in given.items() if name.isdecimal() and len(name) < 9}
        if -1 in columns.values():
            raise InputError("--columns numbers the columns from 1")
        self.layout.roles_found.update(columns)
        return columns

    def below(self, header: Row, columns: Mapping[str, int]) -> Body:
        return Body(self, header, columns, header.line + 1, len(header.cells))

    def headerless(self, columns: Mapping[str, int], width: int) -> Body:
        """The rows from the `first_row` on."""
        self.require_no_hidden_row()
        return Body(self, NO_HEADER, columns, self.first_row().line, width)

    def require_no_hidden_row(self) -> None:
        """With no header below it, a comment at the top could be the first row."""
        for comment in self.rows.comments:
            if not _is_words_above_numbers(comment, self.rows.top):
                self.rows.require_comment(comment.line, len(self.first_row().cells))

    def first_row(self) -> Row:
        """Rows of a single entry above it are titles."""
        for row in self.rows.top:
            entries = [cell for cell in row.cells if cell]
            if len(entries) > 1 or (len(row.cells) > 1 and is_numeral(entries[0])):
                return row
        hint = "Separate the columns with commas, semicolons, tabs or spaces."
        raise self.error(self.rows.top[0], "no row has more than one column", hint=hint)

    def untitled(self) -> list[Row]:
        start = self.first_row().line
        return [row for row in self.rows if row.line >= start]

    @contextmanager
    def at(self, row: Row, column: int | None = None) -> Iterator[None]:
        """An error in the block is one of this row, or of this cell."""
        try:
            yield
        except InputError as error:
            raise self.error(row, error.cause, column, error.hint) from None

    def entry(self, row: Row, column: int, what: str) -> str:
        if not (cell := row.cell(column)):
            raise self.error(row, f"{what} is missing")
        return cell

    def entries(self, rows: Sequence[Row], column: int, what: str) -> list[str]:
        """A whole column. It is `entry` for each row, without the cost of a call."""
        cells = [row.cells[column] if column < len(row.cells) else "" for row in rows]
        if not all(cells):
            self.entry(rows[cells.index("")], column, what)
        return cells

    def number(self, row: Row, column: int, what: str) -> Number:
        return self._numeral(row, column, what).value

    def fraction(self, row: Row, column: int, what: str) -> Fraction:
        if not isinstance(value := self.number(row, column, what), Fraction):
            raise self.error(row, f"{what} must be a rational number, not {value}", column)
        return value

    def probabilities(self, cells: Sequence[tuple[Row, int]], whose: str) -> tuple[list[Number], bool]:
        """A distribution, from (row, column) pairs, and whether it was rescaled to make up for rounding."""
        numerals = [self._numeral(row, column, f"a probability of {whose}") for row, column in cells]
        for (row, column), (chance, _) in zip(cells, numerals, strict=True):
            if chance < 0 and not is_float_noise(chance):
                raise self.error(row, f"{whose} has the negative probability {row.cell(column)}", column)
        written = [chance for chance, _ in numerals]
        chances = [Fraction(0) if chance < 0 else chance for chance in written]
        if (whole := total(chances)) == 1:
            return chances, chances != written
        if abs(whole - 1) > rounding_allowance(place for _, place in numerals):
            hint = "For percentages, write 25% rather than 25." if abs(whole - 100) < 1 else ""
            raise self.error(
                cells[0][0], f"the probabilities of {whose} sum to {_shown(whole)}, not 1", hint=hint
            )
        return [chance / whole for chance in chances], True

    def _numeral(self, row: Row, column: int, what: str) -> Numeral:
        cell = row.cell(column)
        if cell not in self._known:
            try:
                self._known[cell] = read_numeral(cell, what, self._decimal_mark)
            except InputError as error:
                raise self.error(row, error.cause, column, error.hint) from None
        return self._known[cell]

    def _decimal_mark(self, cell: str) -> str | None:
        """The one that the rest of the file shows, or else the one that goes with the separator."""
        if self.rows.source.is_sheet:
            return "." if "." in cell else None
        if len(self._marks_shown) == 1:
            return min(self._marks_shown)
        usual = "," if self.rows.separator == ";" else "."
        return usual if usual in cell and not self._marks_shown else None

    @cached_property
    def _marks_shown(self) -> set[str]:
        return decimal_marks({cell for row in self.rows for cell in row.cells if "," in cell or "." in cell})


@dataclass(frozen=True)
class Body:
    """The rows that hold the data, and the column that has each role."""

    table: TableFile
    header: Row
    columns: Mapping[str, int]
    first_line: int
    width: int
    may_repeat_header: bool = True
    """As files do that were joined. Then a row that equals the header is passed over."""

    def __post_init__(self) -> None:
        if len(set(self.columns.values())) < len(self.columns):
            raise InputError("--columns gives one column two roles")

    def __iter__(self) -> Iterator[Row]:
        first_line, width, is_empty = self.first_line, self.width, True
        header = self.header.cells if self.may_repeat_header else None
        for row in self.table.rows:
            if row.line < first_line or row.cells == header:
                continue
            if len(row.cells) > width:
                cause = f"this row has {len(row.cells)} entries, but the table has {width} columns"
                raise self.table.error(row, cause, hint="Put quotes round an entry that holds the separator.")
            is_empty = False
            yield row
        if is_empty:
            raise self.table.error(self.header, "there is nothing below the header")

    @cached_property
    def rows(self) -> list[Row]:
        return list(self)

    def unused(self) -> list[str]:
        """A sentence on the named columns that are not read, if there are any."""
        names = [name for n, name in enumerate(self.header.cells) if name and n not in self.columns.values()]
        return [f"Columns ignored: {', '.join(names)}."] if names else []


def is_index_heading(cell: str) -> bool:
    """As pandas and R head their column of row names, and as pandas heads it after reading it back."""
    return cell in ("", "Unnamed: 0")


def counts_up(cells: Sequence[str]) -> bool:
    """From 0 or from 1, as headings do that only number their columns."""
    return any(list(cells) == [str(n + start) for n in range(len(cells))] for start in (0, 1))


def _is_words_above_numbers(row: Row, below: Sequence[Row]) -> bool:
    """Whether it has no number, while one of its columns has nothing else. Then it is not a row of data."""
    return not any(map(is_numeral, row.cells)) and any(
        all(is_numeral(other.cell(column)) for other in below) for column in range(len(row.cells))
    )


def _named(header: Row, name: str) -> list[int]:
    """The columns with the user's name. A number is a name only beside an index, where pandas writes 0, 1."""
    if name == NO_COLUMN or (name.isdecimal() and not is_index_heading(header.cell(0))):
        return []
    exact = [column for column, cell in enumerate(header.cells) if cell == name]
    return exact or [column for column, cell in enumerate(header.cells) if cell.casefold() == name.casefold()]


def _headed(headings: Mapping[int, str], names: Collection[str]) -> list[int]:
    return [column for column, name in headings.items() if name in names]


def _shown(value: Number) -> str:
    """As a decimal where that is exact, as the table most likely has it."""
    decimal = f"{float(value):.12g}" if isinstance(value, Fraction) and value < 10**12 else ""
    return decimal if decimal and Fraction(decimal) == value else str(value)
