"""A class's answers to a problem set: a row for each answer, or a row for each student."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from whyimitate.files.layout import Layout
from whyimitate.files.table import Body, TableFile, read_table
from whyimitate.files.text import FilePath

_COLUMNS = {
    "student": {"name", "studentname", "studentid", "id", "email"},
    "variant": {"sheet", "version"},
    "number": {"exercise", "question", "no"},
    "answer": {"response"},
}
_MOST_ENTRIES = 1_000_000
_EXERCISE = re.compile(r"(?i)(?:exercise|question|answer|ex|q)[\W_]*([0-9]{1,4})(?![0-9]).*|([0-9]{1,4})")


class Answer(NamedTuple):
    student: str
    variant: str
    number: str
    answer: str


def read_answers(path: FilePath, layout: Layout) -> list[Answer]:
    """Cells are left as text, since a fault in one must cost only its own row."""
    table = read_table(path, layout)
    if not (body := table.under_header(_COLUMNS)):
        return _by_student(table)
    *others, last = (body.columns[role] for role in _COLUMNS)
    if last < body.width - 1:
        return [Answer(*map(row.cell, (*others, last))) for row in body]
    # An answer that was typed without quotes runs on past the last column.
    rows, separator = replace(body, width=_MOST_ENTRIES), table.rows.separator
    return [Answer._make([*map(row.cell, others), separator.join(row.cells[last:])]) for row in rows]


def _by_student(table: TableFile) -> list[Answer]:
    """As an online form saves them, with a column for each exercise."""
    body = table.under_header({role: _COLUMNS[role] for role in ("student", "variant")})
    exercises = _exercise_columns(body) if body else {}
    if not (body and exercises):
        hint = (
            "Add one, or name your own columns, as in --columns student=Name,answer=Reply. "
            "With a row for each student, head the answers Q1, Q2 and so on."
        )
        raise table.error(table.first_row(), f"there is no header with {', '.join(_COLUMNS)}", hint=hint)
    student, variant = body.columns["student"], body.columns["variant"]
    return [
        Answer(row.cell(student), row.cell(variant), str(number), row.cell(column))
        for row in body
        for number, column in exercises.items()
    ]


def _exercise_columns(body: Body) -> dict[int, int]:
    columns: dict[int, int] = {}
    for column, cell in enumerate(body.header.cells):
        if found := _EXERCISE.fullmatch(cell):
            number = int(found[1] or found[2])
            if columns.setdefault(number, column) != column:
                cause = f"more than one column could hold the answers to exercise {number}"
                raise body.table.error(body.header, cause, column, "Delete or rename the others.")
    return columns
