"""`lessons`: a short course on imitation and the Gittins index, checked as it is written."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import ClassVar

from symbolic.language.reading import read_whole
from whyimitate.api.stopping import stoppable
from whyimitate.render.document import Code, Document, Prose
from whyimitate.render.folder import check_folder, write_pages
from whyimitate.render.result import Result
from whyimitate.teaching import course


@dataclass(frozen=True, kw_only=True)
class LessonsResult(Result):
    kind: ClassVar[str] = "lessons"

    folder: str
    seed: int
    lessons: tuple[str, ...]
    files: tuple[str, ...]
    """The index, or the handout, comes first."""

    def document(self) -> Document:
        start = Code(str(Path(self.folder, self.files[0])))
        written = f"{len(self.lessons)} lessons and their" if self.lessons[1:] else "1 lesson and its"
        return Document("Lessons", [Prose(f"Wrote {written} solutions. Start at ", start, ".")])


@stoppable
def lessons(
    folder: str | PathLike[str],
    *,
    only: str | Iterable[str] | None = None,
    handout: bool = False,
    format: str = "html",
    seed: int = 0,
    timeout: float | None = None,
) -> LessonsResult:
    """Write the course into the folder. The seed chooses the exercises and the simulated runs.

    `only` names the lessons to keep, as in "gittins,pandora". A `handout` has them all on one page.
    """
    seed = read_whole(seed, "seed")
    names = only.split(",") if isinstance(only, str) else only
    chosen = course.LESSONS if names is None else course.lessons_named(str(name).strip() for name in names)
    check_folder(Path(folder), format)
    pages = (course.handout if handout else course.course)(seed, chosen)
    files = write_pages(Path(folder), pages, format)
    return LessonsResult(
        folder=str(folder), seed=seed, lessons=tuple(lesson.name for lesson in chosen), files=tuple(files)
    )
