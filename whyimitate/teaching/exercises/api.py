"""`exercises`: problem sets with worked solutions, different for each student."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from whyimitate.api.stopping import finish_within
from whyimitate.render.folder import check_folder, page_files, write_set
from whyimitate.teaching.exercises.result import ExercisesResult
from whyimitate.teaching.exercises.sheets import draw_sheets, kinds_of

MAX_EXERCISES = 1_000
"""Over all variants."""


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
        format = format or "html"
        check_folder(Path(folder), format)
    elif format:
        raise InputError("--format is for the pages in --folder, but there is no --folder")
    stem = "exercises" if "," in topic else topic.strip()
    job = partial(_drawn, topic, count, variants, seed, stem, format)
    result, files = finish_within(timeout, job)
    if folder is None:
        return result
    write_set(Path(folder), files, f"{stem}.{format}")
    return replace(result, folder=str(folder), files=tuple(files))


def _drawn(
    topic: str, count: int, variants: int, seed: int, stem: str, format: str | None
) -> tuple[ExercisesResult, dict[str, bytes]]:
    drawn = tuple(draw_sheets(kinds_of(topic), count, variants, seed))
    result = ExercisesResult(topic=topic, seed=seed, variants=variants, exercises=drawn)
    return result, page_files(result.pages(stem), format) if format else {}
