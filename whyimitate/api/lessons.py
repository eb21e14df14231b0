"""`lessons`: a short course on imitation and the Gittins index, checked as it is written."""

from __future__ import annotations

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import ClassVar

from symbolic.language.reading import read_whole
from whyimitate.render.document import Code, Document, Prose
from whyimitate.render.folder import check_folder, write_pages
from whyimitate.render.result import Result
from whyimitate.teaching.course import LESSONS, course


@dataclass(frozen=True, kw_only=True)
class LessonsResult(Result):
    kind: ClassVar[str] = "lessons"

    folder: str
    seed: int
    files: tuple[str, ...]
    """The index comes first."""

    def document(self) -> Document:
        start = Code(str(Path(self.folder, self.files[0])))
        return Document(
            "Lessons", [Prose(f"Wrote {len(LESSONS)} lessons and their solutions. Start at ", start, ".")]
        )


def lessons(folder: str | PathLike[str], *, format: str = "html", seed: int = 0) -> LessonsResult:
    """Write the course into the folder. The seed chooses the exercises and the simulated runs."""
    seed = read_whole(seed, "seed")
    check_folder(Path(folder), format)
    files = write_pages(Path(folder), course(seed), format)
    return LessonsResult(folder=str(folder), seed=seed, files=tuple(files))
