"""`lessons`: a short course on imitation and the Gittins index, checked as it is written."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from symbolic.language.reading import read_whole
from whyimitate.api.stopping import stoppable
from whyimitate.render.folder import check_folder, write_pages
from whyimitate.teaching.lessons import course
from whyimitate.teaching.lessons.result import LessonsResult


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
