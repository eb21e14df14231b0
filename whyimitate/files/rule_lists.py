"""A list of rules: one on each line, or a table's column of them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import islice

from symbolic.errors import InputError
from whyimitate.files.layout import Layout
from whyimitate.files.table import MOST_TITLE_ROWS, TableFile
from whyimitate.files.text import FilePath

_HEADINGS = {"rule", "rules", "formula", "formulas"}


def read_rules(path: FilePath, layout: Layout | None = None) -> list[tuple[int, str]]:
    """Each rule's line and text. Formulas hold commas and spaces, so only a header can announce columns."""
    layout = layout or Layout()
    source = layout.open(path)
    own_heading = layout.names(["formula"]).get("formula")
    headings = {own_heading.casefold()} if own_heading else _HEADINGS
    top = islice(_lines(source.text), MOST_TITLE_ROWS)
    start, header = next(((number, text) for number, text in top if _is_header(text, headings)), (0, ""))
    if header.casefold() in headings:
        layout.roles_found.add("formula")
    elif header or own_heading:
        return _column_of_rules(TableFile(source, layout))
    rules = [(n, text) for n, text in _lines(source.text) if n > start and text.casefold() not in headings]
    if not rules:
        raise InputError(f"{path} has no rules in it")
    return rules


def _column_of_rules(table: TableFile) -> list[tuple[int, str]]:
    body = table.under_header({"formula": _HEADINGS})
    if body is None and (numbered := table.numbered(["formula"])):
        body = table.headerless(numbered, len(table.first_row().cells))
    if body is None:
        raise table.error(table.rows.top[0], "the rows do not have the header's columns")
    return [(row.line, table.entry(row, body.columns["formula"], "the rule")) for row in body]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered, without empty lines and comments."""
    for number, line in enumerate(text.split("\n"), start=1):
        content = _unquoted(line.strip().strip(",;\t "))
        if content and not content.startswith("#"):
            yield number, content


def _is_header(line: str, headings: Collection[str]) -> bool:
    cells = re.split("[,;|\t]", line.partition("(")[0])
    return any(cell.strip(' "').casefold() in headings for cell in cells)


def _unquoted(text: str) -> str:
    return text[1:-1].strip() if text[:1] == text[-1:] == '"' and text.count('"') == 2 else text
