"""The one table reader. What it cannot read in just one way, it refuses, naming the line."""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from symbolic.errors import InputError, Place
from symbolic.language.reals import Number, total
from symbolic.model.rounding import rounding_allowance
from whyimitate.files.numerals import Numeral, decimal_marks, is_numeral, read_numeral
from whyimitate.files.text import FilePath, read_text

_DELIMITERS = "\t;|, "
_LINES_SAMPLED = 200
MOST_TITLE_ROWS = 30
_COMMENT = re.compile(r"(?!#N/A|#[A-Z/0]+[!?])[#%]+|//")  # but not a spreadsheet's #DIV/0!
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\{.*\}|\S+)')

_BARE = {d: re.compile(rf'[^\s"{{{d}]+(?:[{d}][^\s"{{{d}]+)*') for d in _DELIMITERS}
"""A line with nothing to strip or unquote. Large tables are read sooner for knowing it."""


class Row(NamedTuple):
    line: int
    """Counting from 1."""
    cells: tuple[str, ...]
    """Stripped, and without the empty ones at the end."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    file: str
    text: str
    delimiter: str
    rows: Sequence[Row]
    """Titles and header included, but no empty rows or comments."""
    comments: Sequence[Row]
    """Those above the first row, without their mark. One may be the header."""

    def under_header(
        self, required: Mapping[str, Collection[str]], optional: Mapping[str, Collection[str]] | None = None
    ) -> Body | None:
        """The rows below the first one that names every required column, by any of its `heading`s."""
        for header in (*self.rows[:MOST_TITLE_ROWS], *reversed(self.comments)):
            headings = [heading(cell) for cell in header.cells]
            found = {
                key: [column for column, name in enumerate(headings) if name == key]
                or [column for column, name in enumerate(headings) if name in names]
                for key, names in {**required, **(optional or {})}.items()
            }
            if all(found[key] for key in required):
                if twice := [key for key, columns in found.items() if len(columns) > 1]:
                    raise self.error(header, f"more than one column could be the {twice[0]}")
                return self.below(header, {key: columns[0] for key, columns in found.items() if columns})
        return None

    def below(self, header: Row, columns: Mapping[str, int]) -> Body:
        rows = [row for row in self.rows if row.line > header.line and row.cells != header.cells]
        if not rows:
            raise self.error(header, "there is nothing below the header")
        self._require_width(rows, len(header.cells))
        return Body(header, columns, rows)

    def headerless(self, rows: Sequence[Row], columns: Sequence[str]) -> Body:
        self._require_width(rows, len(columns))
        return Body(Row(0, ()), {key: column for column, key in enumerate(columns)}, rows)

    def _require_width(self, rows: Sequence[Row], width: int) -> None:
        for row in rows:
            if len(row.cells) > width:
                cause = f"this row has {len(row.cells)} entries, but the table has {width} columns"
                raise self.error(row, cause, hint="Put quotes round an entry that holds the separator.")

    def untitled(self) -> Table:
        """Without the leading rows of a single entry, which are titles."""
        start = next((n for n, row in enumerate(self.rows) if _is_no_title(row)), None)
        if start is None:
            hint = "Separate the columns with commas, semicolons, tabs or spaces."
            raise self.error(self.rows[0], "no row has more than one column", hint=hint)
        return replace(self, rows=self.rows[start:])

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
            if chance < 0:
                raise self.error(row, f"{whose} has the negative probability {row.cell(column)}", column)
        chances = [chance for chance, _ in numerals]
        if (whole := total(chances)) == 1:
            return chances, False
        if abs(whole - 1) > rounding_allowance(place for _, place in numerals):
            hint = "For percentages, write 25% rather than 25." if abs(whole - 100) < 1 else ""
            raise self.error(
                cells[0][0], f"the probabilities of {whose} sum to {_shown(whole)}, not 1", hint=hint
            )
        return [chance / whole for chance in chances], True

    def error(self, row: Row, cause: str, column: int | None = None, hint: str = "") -> InputError:
        """To be raised. It points at the row, or at one of its cells."""
        lines = self.text.split("\n", row.line)[: row.line]
        offset, line = sum(map(len, lines[:-1])) + row.line - 1, lines[-1]
        start, end = 0, len(line)
        if column is not None and row.cell(column):
            end = 0
            for cell in row.cells[: column + 1]:
                start = max(line.find(cell, end), end)
                end = start + len(cell)
        return InputError(cause, Place(self.text, offset + start, offset + end, self.file), hint)

    def _numeral(self, row: Row, column: int, what: str) -> Numeral:
        cell = row.cell(column)
        if cell not in self._known:
            try:
                self._known[cell] = read_numeral(cell, what, self._decimal_mark)
            except InputError as error:
                raise self.error(row, error.cause, column, error.hint) from None
        return self._known[cell]

    def _decimal_mark(self, cell: str) -> str | None:
        """The one that the rest of the file shows, or else the one that goes with the delimiter."""
        if len(self._marks_shown) == 1:
            return min(self._marks_shown)
        usual = "," if self.delimiter == ";" else "."
        return usual if usual in cell and not self._marks_shown else None

    @cached_property
    def _marks_shown(self) -> set[str]:
        return decimal_marks({cell for row in self.rows for cell in row.cells})

    @cached_property
    def _known(self) -> dict[str, Numeral]:
        return {}


class Body(NamedTuple):
    header: Row
    columns: Mapping[str, int]
    rows: Sequence[Row]

    def unused(self) -> list[str]:
        """A sentence on the named columns that are not read, if there are any."""
        names = [name for n, name in enumerate(self.header.cells) if name and n not in self.columns.values()]
        return [f"Columns ignored: {', '.join(names)}."] if names else []


def heading(cell: str) -> str:
    """A column's name in lower case, without spaces, punctuation or a remark in brackets."""
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", cell.casefold())


def _is_no_title(row: Row) -> bool:
    entries = [cell for cell in row.cells if cell]
    return len(entries) > 1 or (len(row.cells) > 1 and is_numeral(entries[0]))


def read_table(path: FilePath) -> Table:
    text = read_text(path)
    remarks: dict[int, str] = {}
    lines: dict[int, str] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        if mark := _COMMENT.match(line.lstrip(' "')):
            remarks[number] = line.replace(mark[0], "", 1)
        elif line.strip(_DELIMITERS + '"\xa0'):
            lines[number] = line
    if not lines:
        raise InputError(f"{path} has no rows")
    blank = Table(str(path), text, "", (), ())
    delimiter = _delimiter(blank, dict(list(lines.items())[:_LINES_SAMPLED]))
    try:
        rows = list(_rows(lines, delimiter))
    except _BadQuotes as error:
        raise blank.error(
            Row(error.args[0], ()), "a quotation mark is not closed, or an entry is too long"
        ) from None
    if not rows:
        raise InputError(f"{path} has no rows")
    if heading(rows[-1].cells[0]) in ("total", "totals", "grandtotal", "sum"):
        raise blank.error(
            rows[-1], "this looks like a row of totals", hint="Delete it, or give it another name."
        )
    comments = []
    for number, remark in remarks.items():
        cells = _cells(remark, delimiter if delimiter in remark.strip() else " ")
        if number < rows[0].line:
            comments.append(Row(number, cells))
        elif not remark[:1].isspace() and len(_cells(remark, delimiter)) == len(rows[-1].cells):
            hint = "For a comment, put a space after the mark. A name cannot start with it."
            raise blank.error(Row(number, ()), "this line could be a comment or a row", hint=hint)
    if not any(row.cells[0] for row in rows):
        margin = min(next(n for n, cell in enumerate(row.cells) if cell) for row in rows)
        rows = [Row(row.line, row.cells[margin:]) for row in rows]
    return replace(blank, delimiter=delimiter, rows=rows, comments=comments)


class _BadQuotes(Exception):
    """The argument is the line on which the entry starts."""


def _delimiter(blank: Table, lines: Mapping[int, str]) -> str:
    """The one that cuts the most lines. Spaces come last, since titles and names have them too."""
    cut = {
        delimiter: {number for number, line in lines.items() if _is_cut(line, delimiter)}
        for delimiter in _DELIMITERS
    }
    spaced = cut.pop(" ")
    best = max(cut, key=lambda delimiter: len(cut[delimiter]))
    if best == "," and cut[best] and cut[best] == spaced:
        hint = "Add a header row, or separate the columns with tabs."
        raise blank.error(
            Row(min(spaced), ()), "the columns could be split at commas or at spaces", hint=hint
        )
    is_plain = max(lines) in cut[best] or len(cut[best]) * 2 > len(lines)
    only_decimals = best == "," and cut[best] < spaced
    return best if is_plain and not only_decimals else " "


def _is_cut(line: str, delimiter: str) -> bool:
    """Into several entries, with no stray commas left if the cut is at spaces."""
    cells = _cells(line, delimiter)
    if delimiter != " ":
        return len(cells) > 1
    with_commas = [cell for cell in cells if "," in cell and cell[0] != "{" and f'"{cell}"' not in line]
    return len(cells) > 1 and all(is_numeral(cell) and cell == cell.strip(",") for cell in with_commas)


def _rows(lines: Mapping[int, str], delimiter: str) -> Iterator[Row]:
    pending, first = "", 0
    for number, line in lines.items():
        if not pending and _BARE[delimiter].fullmatch(line):
            yield Row(number, tuple(line.split(delimiter)))
            continue
        first, line = (first, f"{pending} {line}") if pending else (number, line)
        pending = line if _is_open(line, delimiter) else ""
        if len(pending) > csv.field_size_limit():
            break
        if not pending and (cells := _cells(line, delimiter)):
            yield Row(first, cells)
    if pending:
        raise _BadQuotes(first)


def _is_open(line: str, delimiter: str) -> bool:
    """Whether a quoted entry runs on into the next line."""
    return line.count('"') % 2 == 1 and re.search(f'(^|[{delimiter}]) *"([^"]|"")*$', line) is not None


def _cells(line: str, delimiter: str) -> tuple[str, ...]:
    if delimiter == " ":
        if '"' not in line and "{" not in line:
            return tuple(line.split())
        cells = [quoted or word for quoted, word in _WORD.findall(line)]
    elif '"' in line and len(line) < csv.field_size_limit():
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    else:
        cells = line.split(delimiter)
    cells = [" ".join(cell.split()) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)


def _shown(value: Number) -> str:
    """As a decimal where that is exact, as the table most likely has it."""
    decimal = f"{float(value):.12g}" if isinstance(value, Fraction) and value < 10**12 else ""
    return decimal if decimal and Fraction(decimal) == value else str(value)
