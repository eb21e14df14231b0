"""The lessons in order, and what a choice of them presupposes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from symbolic.errors import InputError
from whyimitate.render.document import Block, Calculation, Document, Formula, Heading, Math, unfolded
from whyimitate.render.sentences import say
from whyimitate.render.text import to_text
from whyimitate.render.theories import Sources
from whyimitate.teaching.lessons import (
    best_rule,
    cross,
    errata,
    exploration,
    first_proof,
    games,
    gittins,
    imitate_if_better,
    imitation,
    improvement,
    index_theorem,
    model,
    pandora,
    replicator,
    stability,
    theorem1,
    two_samples,
)
from whyimitate.teaching.lessons.lesson import Lesson

PARTS = {
    "Whom to imitate": (
        model.LESSON,
        improvement.LESSON,
        imitation.LESSON,
        imitate_if_better.LESSON,
        theorem1.LESSON,
        best_rule.LESSON,
    ),
    "Where learning leads": (
        replicator.LESSON,
        stability.LESSON,
        games.LESSON,
        two_samples.LESSON,
        cross.LESSON,
    ),
    "Planning alone": (gittins.LESSON, pandora.LESSON, exploration.LESSON, index_theorem.LESSON),
    "Checking a claim": (first_proof.LESSON, errata.LESSON),
}
LESSONS = tuple(lesson for part in PARTS.values() for lesson in part)

_CITATION = re.compile(r"(?<![\w)])\(\d\d?\)")


def lessons_named(names: Iterable[str]) -> list[Lesson]:
    """In the order given."""
    by_name = {lesson.name: lesson for lesson in LESSONS}
    wanted = list(dict.fromkeys(names))
    for name in wanted or [""]:
        if name not in by_name:
            raise InputError(
                f"there is no lesson {name[:40]!r}", hint=f"The lessons are {', '.join(by_name)}."
            )
    return [by_name[name] for name in wanted]


def presupposed(chosen: Sequence[Lesson]) -> list[Lesson]:
    """The other lessons that these build on, directly or not, in the course's order."""
    needed = {lesson.name for lesson in chosen}
    for lesson in reversed(LESSONS):
        if lesson.name in needed:
            needed.update(lesson.needs)
    return [lesson for lesson in LESSONS if lesson.name in needed and lesson not in chosen]


def background(chosen: Sequence[Lesson], written: Sequence[Block], sources: Sources) -> Iterator[Block]:
    """The takeaway of each lesson that is presupposed, with those of its equations that `written` cites."""
    lacking = set(_CITATION.findall(to_text(Document("", written)))) - {e.label for e in _numbered(written)}
    left_out = presupposed(chosen)
    equations: dict[str, list[Formula]] = {}
    for lesson in reversed(left_out):  # writing one takes time, and the nearest are the most cited
        found = _numbered(lesson.write(sources)) if lacking else ()
        equations[lesson.name] = [equation for equation in found if equation.label in lacking]
        lacking -= {equation.label for equation in equations[lesson.name]}
    if left_out:
        yield Heading("What is presupposed")
        yield say("These pages come from a longer course. Here is what they take from its other lessons.")
    for lesson in left_out:
        yield from (Heading(lesson.title, 3), say(lesson.takeaway))
        yield from equations[lesson.name]


def _numbered(blocks: Iterable[Block]) -> Iterator[Formula]:
    """Each equation that has a number, without the steps that lead to it."""
    for block in unfolded(blocks):
        if isinstance(block, Formula) and block.label:
            yield block
        elif isinstance(block, Calculation) and block.label:
            left, right = block.first, block.steps[-1].math
            yield Formula(Math(f"{left.plain} = {right.plain}", f"{left.latex} = {right.latex}"), block.label)
