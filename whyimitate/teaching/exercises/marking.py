"""`mark`: a class's answers against the key that `exercises` saved."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, NamedTuple

from symbolic.errors import InputError
from symbolic.model.rule import Rule
from whyimitate.api.stopping import stoppable
from whyimitate.files.answers import Answer, read_answers
from whyimitate.files.layout import Layout
from whyimitate.files.text import FilePath, read_text
from whyimitate.results.result import FORMAT, Result
from whyimitate.teaching.exercises.answers import judge
from whyimitate.teaching.exercises.marks import MarkedAnswer, MarksResult, add_up

_HINT = "The key is what whyimitate exercises writes with --output key.json."


class _Question(NamedTuple):
    kind: str
    answer: str
    rule: Rule | None


@stoppable
def mark(
    answers: FilePath | Iterable[Mapping[str, object]],
    key: FilePath | Mapping[str, Any] | Result,
    *,
    by_student: bool = False,
    columns: object = None,
    sheet: str | None = None,
    timeout: float | None = None,
) -> MarksResult:
    """Mark a table, or a list of dictionaries, of `student`, `variant`, `number` and `answer`.

    `key` is the result of `exercises`, or its JSON. `by_student` gives a `.csv` a row for each student.
    """
    questions = _read_key(key)
    with Layout(columns, sheet) as layout:
        rows = read_answers(answers, layout) if isinstance(answers, str | PathLike) else _listed(answers)
    marks = tuple(_marked(row, questions) for row in rows)
    return MarksResult(marks=marks, totals=add_up(marks, questions), by_student=by_student)


def _listed(answers: Iterable[Mapping[str, object]]) -> list[Answer]:
    try:
        cells = [[row[column] for column in Answer._fields] for row in answers]
    except (KeyError, TypeError):
        raise InputError(f"answers must be a file, or dictionaries of {', '.join(Answer._fields)}") from None
    return [Answer._make("" if cell is None else str(cell) for cell in row) for row in cells]


def _marked(row: Answer, questions: Mapping[tuple[int, int], _Question]) -> MarkedAnswer:
    variant, number = _whole(row.variant), _whole(row.number)
    if isinstance(variant, int) and isinstance(number, int) and (variant, number) in questions:
        kind, expected, rule = questions[variant, number]
        correct, reason = judge(kind, row.answer, expected, rule)
    else:
        correct, reason = False, f"unreadable: the key has no variant {variant!r}, number {number!r}"
    return MarkedAnswer(row.student, variant, number, row.answer, correct, reason)


def _whole(cell: str) -> int | str:
    text = unicodedata.normalize("NFKC", cell).strip().lower()
    found = re.fullmatch(
        r"(?:variant|exercise|question|ex[.]?|[vq#])? *([0-9]{1,9})(?:[.,]0*)?(?:e\+0+)?", text
    )
    return int(found[1]) if found else cell


def _read_key(key: FilePath | Mapping[str, Any] | Result) -> dict[tuple[int, int], _Question]:
    """Only what the key says is used, so it does not matter which release drew the questions."""
    name = str(key) if isinstance(key, str | PathLike) else "the key"
    text = read_text(key) if isinstance(key, str | PathLike) else None
    try:
        saved: Any = key.to_dict() if isinstance(key, Result) else key if text is None else json.loads(text)
        if saved["format"] > FORMAT:
            raise InputError("it is in a later format")
        return {(int(e["variant"]), int(e["number"])): _question(e) for e in saved["exercises"]}
    except InputError as error:
        raise InputError(f"{name} cannot be used: {error.cause}", hint=_HINT) from None
    except (KeyError, TypeError, ValueError, ZeroDivisionError, RecursionError):
        raise InputError(f"{name} is not a key of exercises, in JSON", hint=_HINT) from None


def _question(exercise: Mapping[str, Any]) -> _Question:
    """A damaged key is refused here, so that no student is blamed for it."""
    kind, answer = str(exercise["kind"]), str(exercise["answer"])
    rule = Rule(**exercise["given"]["rule"]) if kind == "break" else None
    if not judge(kind, answer, answer, rule).correct:
        place = f"variant {exercise['variant']}, number {exercise['number']}"
        raise InputError(f"its own answer to {place} would not pass")
    return _Question(kind, answer, rule)
