"""Sheets of exercises, and the pages that they become."""

from __future__ import annotations

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from whyimitate.render.document import Document, Heading, Para, Table
from whyimitate.render.folder import page_files, write_set
from whyimitate.render.output import PAGE_FORMATS, check_destination, format_of
from whyimitate.results.result import Result
from whyimitate.teaching.exercises.sheets import (
    Exercise,
    conventions,
    how_to_answer,
    question_blocks,
    solution_blocks,
)


@dataclass(frozen=True, kw_only=True)
class ExercisesResult(Result):
    kind = "exercises"

    topic: str
    seed: int
    variants: int
    exercises: tuple[Exercise, ...]
    folder: str | None = None
    files: tuple[str, ...] | None = None

    def document(self) -> Document:
        if self.files:
            first, second = self.files[:2]
            written = f"Wrote {len(self.files)} files into {self.folder}. "
            return Document("Exercises", [Para(written, f"The questions in {first} are solved in {second}.")])
        blocks = conventions(self.exercises)
        for title, sheet in self._sheets().items():
            blocks += [Heading(title), *solution_blocks(sheet, level=3)]
        return Document("Exercises and solutions", blocks)

    def table(self) -> Table:
        """The answers, for marking by hand."""
        rows = [[str(e.variant), str(e.number), e.kind, e.answer] for e in self.exercises]
        return Table(["variant", "exercise", "kind", "answer"], rows)

    def save(self, path: str | PathLike[str]) -> None:
        """A page holds questions only. Solutions and other variants go beside it, under longer names."""
        file = Path(path)
        check_destination(file)
        if format_of(file) in ("txt", *PAGE_FORMATS):
            write_set(file.parent, page_files(self.pages(file.stem), format_of(file)), file.name)
        else:
            super().save(file)

    def pages(self, stem: str) -> dict[str, Document]:
        documents = {}
        for variant, (title, sheet) in enumerate(self._sheets().items(), start=1):
            name = f"{stem}-{variant:02}" if self.variants > 1 else stem
            opening = [Para(f"Variant {variant}, drawn with seed {self.seed}."), *conventions(sheet)]
            questions = [Para("Name: ", "_" * 40), *opening, *how_to_answer(sheet), *question_blocks(sheet)]
            documents[name] = Document(title, questions)
            documents[f"{name}-solutions"] = Document(f"{title}: solutions", opening + solution_blocks(sheet))
        return documents

    def _sheets(self) -> dict[str, list[Exercise]]:
        sheets: dict[str, list[Exercise]] = {}
        for exercise in self.exercises:
            title = f"Exercises, variant {exercise.variant}" if self.variants > 1 else "Exercises"
            sheets.setdefault(title, []).append(exercise)
        return sheets
