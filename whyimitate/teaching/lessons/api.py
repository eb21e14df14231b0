"""`lessons`: a short course on imitation and the Gittins index, checked as it is written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import cast

from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from whyimitate.api.stopping import finish_within
from whyimitate.render.document import Block, Document, Figure, Interactive, unfolded
from whyimitate.render.drawing import IMAGE_FORMATS, ImageType, image
from whyimitate.render.folder import check_folder, page_files, write_set
from whyimitate.teaching.lessons import course
from whyimitate.teaching.lessons.result import LessonsResult
from whyimitate.teaching.lessons.syllabus import LESSONS, lessons_named, presupposed


def lessons(
    folder: str | PathLike[str],
    *,
    only: str | Iterable[str] | None = None,
    handout: bool = False,
    format: str = "html",
    evidence: bool = False,
    slides: str | None = None,
    seed: int = 0,
    timeout: float | None = None,
) -> LessonsResult:
    """Write the course into the folder. The seed chooses the exercises and the simulated runs.

    `only` names the lessons to keep, as in "gittins,pandora". A `handout` has them all on one page.
    With `evidence`, each step says what checked it. `slides` is a format in which to write each figure too.
    """
    seed = read_whole(seed, "seed")
    names = only.split(",") if isinstance(only, str) else only
    chosen = LESSONS if names is None else lessons_named(str(name).strip() for name in names)
    if slides is not None and slides not in IMAGE_FORMATS:
        raise InputError(f"slides must be one of {', '.join(IMAGE_FORMATS)}, not {slides!r}")
    check_folder(Path(folder), format)
    kept = tuple(lesson.name for lesson in chosen)
    files = finish_within(timeout, partial(_course_files, kept, handout, format, evidence, slides, seed))
    write_set(Path(folder), files, f"{'handout' if handout else 'course'}.{format}")
    return LessonsResult(
        folder=str(folder),
        seed=seed,
        lessons=kept,
        presupposes=tuple(lesson.name for lesson in presupposed(chosen)),
        files=tuple(files),
    )


def _course_files(
    names: Iterable[str], handout: bool, format: str, evidence: bool, slides: str | None, seed: int
) -> dict[str, bytes]:
    written = course.write_course(lessons_named(names), seed, on_paper=format == "tex", evidence=evidence)
    pages = written.handout() if handout else written.pages()
    return page_files(pages, format) | (_slides(pages, cast(ImageType, slides)) if slides else {})


def _slides(pages: Mapping[str, Document], kind: ImageType) -> dict[str, bytes]:
    return {
        f"{stem}-slide-{number}.{kind}": image(figure, kind, slide=True)
        for stem, page in pages.items()
        for number, figure in enumerate(_figures(page.blocks), start=1)
    }


def _figures(blocks: Iterable[Block]) -> Iterator[Figure]:
    for block in unfolded(blocks):
        if isinstance(block, Interactive):
            yield from _figures(block.static())
        elif isinstance(block, Figure):
            yield block
