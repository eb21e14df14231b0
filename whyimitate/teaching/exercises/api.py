"""`exercises`: problem sets with worked solutions, different for each student."""

from __future__ import annotations

from dataclasses import replace
from os import PathLike
from pathlib import Path

from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from whyimitate.api.stopping import stoppable
from whyimitate.render.folder import check_folder, write_pages
from whyimitate.teaching.exercises.result import ExercisesResult
from whyimitate.teaching.exercises.sheets import (
    draw_sheets,
    kinds_of,
)

MAX_EXERCISES = 1_000
"""Over all variants."""


@stoppable
def exercises(
    topic: str,
    *,
    count: int | None = None,
    seed: int = 0,
    variants: int = 1,
    folder: str | PathLike[str] | None = None,
    format: str | None = None,
    timeout: float | None = None,
) -> ExercisesResult:
    """Draw `count` exercises, by default one of each kind in the topic, for each of `variants` students.

    With `folder`, each variant's questions and solutions are written there as two pages, by default HTML.
    """
    kinds, seed, variants = kinds_of(topic), read_whole(seed, "seed"), read_whole(variants, "variants", 1)
    count = len(kinds) if count is None else read_whole(count, "count", 1)
    if count * variants > MAX_EXERCISES:
        raise InputError(f"count times variants is past the limit of {MAX_EXERCISES:,} exercises")
    if folder is not None:
        check_folder(Path(folder), format or "html")
    elif format:
        raise InputError("--format is for the pages in --folder, but there is no --folder")
    drawn = tuple(draw_sheets(kinds, count, variants, seed))
    result = ExercisesResult(topic=topic, seed=seed, variants=variants, exercises=drawn)
    if folder is None:
        return result
    stem = "exercises" if "," in topic else topic.strip()
    files = write_pages(Path(folder), result.pages(stem), format or "html")
    return replace(result, folder=str(folder), files=tuple(files))
