"""The rows of a table, without its empty lines and comments. They are cut into cells only when asked for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from symbolic.errors import InputError, Place
from whyimitate.files.cells import SEPARATORS, cells_of, has_open_quote, likely_separators
from whyimitate.files.text import Source

_ROWS_SAMPLED = 200
_MOST_QUOTED_CHARACTERS = 100_000
_COMMENT = re.compile(r'[ "]*((?!#N/A|#[A-Z/0]+[!?])[#%]+|//)')  # but not a spreadsheet's #DIV/0!
_BLANKS = SEPARATORS + '"\xa0'
_TOTALS = {"total", "totals", "grandtotal", "sum"}


class Row(NamedTuple):
    line: int
    """Counting from 1."""
    cells: tuple[str, ...]
    """Stripped, and without the empty ones at the end."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def heading(cell: str) -> str:
    """A column's name in lower case, without spaces, punctuation or a remark in brackets."""
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", cell.casefold())


class Rows:
    """Titles and header included. Each pass cuts the lines anew, so a large file can be refused early."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._lines = source.text.split("\n")
        self._comment_lines: set[int] = set()
        filled = (line for line in self._lines if line.strip(_BLANKS) and not _COMMENT.match(line))
        sample = list(islice(filled, _ROWS_SAMPLED))
        self.separator = "\t" if source.is_sheet else likely_separators(sample)
        if len(self.separator) > 1:
            first = Row(self._lines.index(sample[0]) + 1, ())
            hint = "Add a header row, or separate the columns with tabs."
            raise self.error(first, "the columns could be split at commas or at spaces", hint=hint)
        top = list(islice(self._cut(), _ROWS_SAMPLED))
        if not top:
            raise InputError(f"{source.name} has no rows")
        self._margin = min(next(n for n, cell in enumerate(row.cells) if cell) for row in top)
        self._short_header = top[0] if self._has_r_row_names(top) else None
        self.top = list(map(self._aligned, top))
        """The first rows, among which the header is."""
        self.comments = [Row(n, self._comment(n)) for n in sorted(self._comment_lines) if n < top[0].line]
        """Those above the first row, without their mark. One may be the header."""

    def __iter__(self) -> Iterator[Row]:
        rows = map(self._aligned, self._cut()) if self._margin or self._short_header else self._cut()
        for row in rows:
            yield row
        if heading(row.cells[0]) in _TOTALS:
            raise self.error(
                row, "this looks like a row of totals", hint="Delete it, or give it another name."
            )

    def _cut(self) -> Iterator[Row]:
        separator, width = self.separator, 0
        lines = enumerate(self._lines, start=1)
        for number, line in lines:
            if _COMMENT.match(line):
                self._comment_lines.add(number)
                if width:
                    self.require_comment(number, width)
                continue
            while '"' in line and has_open_quote(line, separator):
                _, rest = next(lines, (0, None))
                if rest is None or len(line) > _MOST_QUOTED_CHARACTERS:
                    raise self.error(
                        Row(number, ()), "a quotation mark is not closed, or an entry is too long"
                    )
                line = f"{line} {rest}"
            if line.strip(_BLANKS) and (cells := cells_of(line, separator)):
                width = len(cells)
                yield Row(number, cells)

    def _has_r_row_names(self, top: list[Row]) -> bool:
        """R's `write.table` starts every row with a quoted name, and gives that column no heading."""
        header, *rows = top
        return (
            len(header.cells) > 1
            and {len(row.cells) for row in rows} == {len(header.cells) + 1}
            and len({row.cells[0] for row in rows}) == len(rows)
            and all(self._text(row.line).startswith('"') for row in top)
            and self._text(header.line).count('"') == 2 * len(header.cells)
            and not self._text(header.line).endswith(self.separator)
        )

    def _aligned(self, row: Row) -> Row:
        """Without the empty columns on the left, and with each heading above its column."""
        if any(row.cells[: self._margin]):
            raise self.error(row, "this row starts further left than those above it")
        corner = ("",) if row == self._short_header else ()
        return Row(row.line, corner + row.cells[self._margin :])

    def _text(self, line: int) -> str:
        return self._lines[line - 1]

    def _remark(self, line: int) -> str:
        """A comment without its mark."""
        mark = _COMMENT.match(self._text(line))
        return self._text(line).replace(mark[1] if mark else "", "", 1)

    def _comment(self, line: int) -> tuple[str, ...]:
        remark = self._remark(line)
        return cells_of(remark, self.separator if self.separator in remark.strip() else " ")

    def require_comment(self, line: int, width: int) -> None:
        """Refuse a comment that could be a row whose first name starts with the mark, as a hashtag does."""
        remark = self._remark(line)
        is_like_a_row = len(cells_of(remark, self.separator)) == width or remark.endswith("}")
        if is_like_a_row and not remark[:1].isspace():
            raise self._comment_or_row(line)

    def require_no_hidden_edge(self, nodes: Iterable[str]) -> None:
        """Any words could be two nodes, so a comment needs a space after a mark that starts no name."""
        is_a_name = any(map(_COMMENT.match, nodes))
        for line in sorted(self._comment_lines):
            remark = self._remark(line)
            if is_a_name or (len(cells_of(remark, self.separator)) > 1 and not remark[0].isspace()):
                raise self._comment_or_row(line)

    def _comment_or_row(self, line: int) -> InputError:
        hint = "For a comment, put a space after the mark. A name cannot start with it."
        return self.error(Row(line, ()), "this line could be a comment or a row", hint=hint)

    def could_be_spaced(self, row: Row) -> bool:
        """Whether each comma could belong to a name, as in `Ng, Cy Bo`, with a space for the separator."""
        text = self._text(row.line)
        is_prose = self.separator == "," and '"' not in text and not re.search(r",\S", text)
        return is_prose and any(" " in cell and cell[0] != "(" for cell in row.cells[:2])

    def error(self, row: Row, cause: str, column: int | None = None, hint: str = "") -> InputError:
        """To be raised. It points at the row, or at one of its cells."""
        offset, line = sum(map(len, self._lines[: row.line - 1])) + row.line - 1, self._text(row.line)
        start, end = 0, len(line)
        if column is not None and row.cell(column):
            end = 0
            for cell in row.cells[: column + 1]:
                start = max(line.find(cell, end), end)
                end = start + len(cell)
        return InputError(
            cause, Place(self.source.text, offset + start, offset + end, self.source.name), hint
        )
