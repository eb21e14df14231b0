"""A class's answers to a problem set: rows of student, variant, number and answer."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from whyimitate.files.layout import Layout
from whyimitate.files.table import read_table
from whyimitate.files.text import FilePath

_COLUMNS = {
    "student": {"name", "studentname", "studentid", "id", "email"},
    "variant": {"sheet", "version"},
    "number": {"exercise", "question", "no"},
    "answer": {"response"},
}
_MOST_ENTRIES = 1_000_000


class Answer(NamedTuple):
    student: str
    variant: str
    number: str
    answer: str


def read_answers(path: FilePath, layout: Layout) -> list[Answer]:
    """Cells are left as text, since a fault in one must cost only its own row."""
    table = read_table(path, layout)
    if not (body := table.under_header(_COLUMNS)):
        hint = "Add one, or name your own columns, as in --columns student=Name,answer=Reply."
        raise table.error(table.first_row(), f"there is no header with {', '.join(_COLUMNS)}", hint=hint)
    *others, last = (body.columns[role] for role in _COLUMNS)
    if last < body.width - 1:
        return [Answer(*map(row.cell, (*others, last))) for row in body]
    # An answer that was typed without quotes runs on past the last column.
    rows, separator = replace(body, width=_MOST_ENTRIES), table.rows.separator
    return [Answer._make([*map(row.cell, others), separator.join(row.cells[last:])]) for row in rows]
