"""A class's marks, answer by answer and student by student."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from textwrap import shorten

from whyimitate.render.document import Block, Document, Heading, Items, Para, Table, counted
from whyimitate.results.result import UNSAVED, Result


@dataclass(frozen=True)
class MarkedAnswer:
    student: str
    variant: int | str
    """Like `number`, it stays as it was typed if it is no whole number."""
    number: int | str
    answer: str
    correct: bool
    reason: str


@dataclass(frozen=True)
class Total:
    student: str
    variant: int
    points: tuple[int | None, ...]
    """For each exercise of the variant: 1, 0, or None if it was not handed in."""
    total: int


def _attempts(marks: Sequence[MarkedAnswer]) -> list[tuple[str, int | str, int | str]]:
    """Who answered what. Names that differ only in capitals are one student's, spelled as at first."""
    names = {mark.student.casefold(): mark.student for mark in reversed(marks)}
    return [(names[mark.student.casefold()], mark.variant, mark.number) for mark in marks]


def add_up(marks: Sequence[MarkedAnswer], questions: Collection[tuple[int, int]]) -> tuple[Total, ...]:
    """Of a student's answers to one exercise, the last counts."""
    sheets: dict[int, list[int]] = {}
    for variant, number in questions:
        sheets.setdefault(variant, []).append(number)
    attempts = _attempts(marks)
    last = {attempt: int(mark.correct) for attempt, mark in zip(attempts, marks, strict=True)}
    totals = []
    for student, taken in dict.fromkeys(attempt[:2] for attempt in attempts):
        if isinstance(taken, int) and taken in sheets:
            points = tuple(last.get((student, taken, number)) for number in sheets[taken])
            totals.append(Total(student, taken, points, points.count(1)))
    return tuple(totals)


@dataclass(frozen=True, kw_only=True)
class MarksResult(Result):
    kind = "mark"

    marks: tuple[MarkedAnswer, ...]
    totals: tuple[Total, ...]
    by_student: bool = field(metadata=UNSAVED)

    def document(self) -> Document:
        right, students = sum(mark.correct for mark in self.marks), {a[0] for a in _attempts(self.marks)}
        answers = counted(len(self.marks), "answer")
        summary = Para(f"Right: {right:,} of {answers} from {counted(len(students), 'student')}.")
        blocks: list[Block] = [summary, self._totals()]
        if doubts := self._doubts():
            blocks += [Heading("To look at by hand"), Items(doubts)]
        return Document("Marks", blocks)

    def page(self) -> Document:
        return Document("Marks", [*self.document().blocks, Heading("Every answer"), self._answers()])

    def table(self) -> Table:
        return self._totals() if self.by_student else self._answers()

    def _answers(self) -> Table:
        rows = [
            [m.student, str(m.variant), str(m.number), m.answer, str(int(m.correct)), m.reason]
            for m in self.marks
        ]
        return Table(["student", "variant", "number", "answer", "correct", "reason"], rows)

    def _totals(self) -> Table:
        length = max((len(total.points) for total in self.totals), default=0)
        rows = []
        for total in self.totals:
            points = ["" if point is None else str(point) for point in total.points]
            points += [""] * (length - len(points))
            rows.append([total.student, str(total.variant), *points, str(total.total)])
        return Table(["student", "variant", *(str(n + 1) for n in range(length)), "total"], rows)

    def _doubts(self) -> list[str]:
        """Where a person might mark otherwise."""
        doubts = [
            f"{m.student}, exercise {m.number}: “{shorten(m.answer, 60)}” is {m.reason}."
            for m in self.marks
            if m.reason.startswith(("unreadable", "rounded"))
        ]
        attempts = Counter(_attempts(self.marks))
        doubts += [
            f"{student}, exercise {number}: there are {times} answers, and the last counts."
            for (student, _, number), times in attempts.items()
            if times > 1
        ]
        variants = Counter(total.student for total in self.totals)
        return doubts + [f"{student} answered {n} variants." for student, n in variants.items() if n > 1]
