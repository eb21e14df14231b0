"""A list of rules: one on each line, or a table's column of them."""

from __future__ import annotations

import re

from symbolic.errors import InputError
from whyimitate.files.table import MOST_TITLE_ROWS, read_table
from whyimitate.files.text import FilePath, read_text

_HEADINGS = {"rule", "rules", "formula", "formulas"}


def read_rules(path: FilePath) -> list[tuple[int, str]]:
    """Each rule's line and text. Formulas hold commas and spaces, so only a header can announce columns."""
    lines = [
        (number, text)
        for number, line in enumerate(read_text(path).split("\n"), start=1)
        if (text := _unquoted(line.strip().strip(",;\t "))) and not text.startswith("#")
    ]
    header = next((n for n, (_, text) in enumerate(lines[:MOST_TITLE_ROWS]) if _is_header(text)), None)
    if header is not None and lines[header][1].casefold() not in _HEADINGS:
        table = read_table(path)
        if (body := table.under_header({"formula": _HEADINGS})) is None:
            raise InputError(f"{path}:{lines[header][0]}: the rows below do not have this header's columns")
        return [(row.line, table.entry(row, body.columns["formula"], "the rule")) for row in body.rows]
    rules = [(number, text) for number, text in lines[header:] if text.casefold() not in _HEADINGS]
    if not rules:
        raise InputError(f"{path} has no rules in it")
    return rules


def _is_header(line: str) -> bool:
    cells = re.split("[,;\t]", line.partition("(")[0])
    return any(cell.strip(' "').casefold() in _HEADINGS for cell in cells)


def _unquoted(text: str) -> str:
    return text[1:-1].strip() if text[:1] == text[-1:] == '"' and text.count('"') == 2 else text
