"""`lessons`: a short course on imitation and the Gittins index, checked as it is written."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path

from symbolic.language.reading import read_whole
from whyimitate.api.stopping import finish_within
from whyimitate.render.folder import check_folder, page_files, write_set
from whyimitate.teaching.lessons import course
from whyimitate.teaching.lessons.result import LessonsResult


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
    files = finish_within(
        timeout, partial(_course_files, [lesson.name for lesson in chosen], handout, format, seed)
    )
    write_set(Path(folder), files, f"{'handout' if handout else 'course'}.{format}")
    return LessonsResult(
        folder=str(folder), seed=seed, lessons=tuple(lesson.name for lesson in chosen), files=tuple(files)
    )


def _course_files(names: list[str], handout: bool, format: str, seed: int) -> dict[str, bytes]:
    pages = (course.handout if handout else course.course)(seed, course.lessons_named(names))
    return page_files(pages, format)
