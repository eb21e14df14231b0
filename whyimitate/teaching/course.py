"""The lessons in order, with their exercises, an index and the solutions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from whyimitate.render.bandits import listed
from whyimitate.render.document import Block, Document, Heading, Items, Link, Prose
from whyimitate.render.sentences import say, words
from whyimitate.teaching.exercises.sheets import conventions, draw_sheets, question_blocks, solution_blocks
from whyimitate.teaching.lessons import (
    best_rule,
    errata,
    games,
    gittins,
    imitate_if_better,
    imitation,
    improvement,
    model,
    pandora,
    replicator,
    theorem1,
)
from whyimitate.teaching.lessons.lesson import Sources

LESSONS = (
    model.LESSON,
    improvement.LESSON,
    imitation.LESSON,
    imitate_if_better.LESSON,
    theorem1.LESSON,
    best_rule.LESSON,
    replicator.LESSON,
    games.LESSON,
    gittins.LESSON,
    pandora.LESSON,
    errata.LESSON,
)

_INDEX, _SOLUTIONS = Link("Contents", "index"), Link("Solutions", "solutions")
_EVIDENCE = (
    "definition: the step says what a symbol means.",
    "exact arithmetic: both sides were evaluated as fractions, and are equal.",
    "cancellation: the difference of the two sides cancels to 0, whatever the letters stand for.",
    "solver: Z3 or rigorous bounds proved the step for all values of its letters.",
    "SymPy: computer algebra derived the step, with Z3 to settle its cases where it says so.",
    "kernel: the proof checker accepted the step for every population, bandit and rule that it speaks of.",
)


def course(seed: int) -> dict[str, Document]:
    """The pages by the stems of their files, the index first."""
    links = [
        Link(lesson.title, f"{number:02}-{lesson.name}") for number, lesson in enumerate(LESSONS, start=1)
    ]
    kinds = [kind for lesson in LESSONS for kind in lesson.exercises]
    exercises = draw_sheets(kinds, len(kinds), 1, seed)
    sources, unused = Sources(seed), iter(exercises)
    pages, solutions = {_INDEX.page: _index(links)}, conventions(exercises)
    for position, (lesson, link) in enumerate(zip(LESSONS, links, strict=True)):
        sheet, title = list(islice(unused, len(lesson.exercises))), f"{position + 1}. {lesson.title}"
        following = [
            replace(later, text=f"Next: {later.text}") for later in links[position + 1 : position + 2]
        ]
        onward = Prose(*listed(([page] for page in (_INDEX, _SOLUTIONS, *following)), " · "))
        tasks = [Heading("Exercises"), *question_blocks(sheet, level=3)] if sheet else []
        pages[link.page] = Document(title, [*lesson.write(sources), *tasks, onward])
        solutions += [Heading(title), *solution_blocks(sheet, level=3)] if sheet else []
    return pages | {_SOLUTIONS.page: Document("Solutions", [*solutions, Prose(_INDEX)])}


def _index(links: Sequence[Link]) -> Document:
    contents = [
        words(f"Lesson {number}: {{}}. {lesson.summary}", link)
        for number, (lesson, link) in enumerate(zip(LESSONS, links, strict=True), start=1)
    ]
    blocks: list[Block] = [
        say(
            "How should you choose among options whose worth you do not know? This course gives two "
            "answers. One is for someone with no memory and no beliefs, who can look at a neighbour. The "
            "other is for someone alone, who knows the odds and plans ahead. It needs only finite sums and "
            "elementary probability."
        ),
        Items([*contents, words("{} to all the exercises.", _SOLUTIONS)]),
        Heading("How the steps were checked"),
        say(
            "`whyimitate lessons` wrote these pages. Each step carries its reason, and one of these kinds "
            "of evidence."
        ),
        Items(_EVIDENCE),
        say(
            "The prose between the steps explains them, and is not machine-checked. Pictures illustrate, "
            "and prove nothing."
        ),
        Heading("Sources"),
        Items(
            [
                "K. H. Schlag (1998), Why imitate, and if so, how? A boundedly rational approach to "
                "multi-armed bandits, Journal of Economic Theory 78, 130–156. Equations and theorems on "
                "imitation have its numbers.",
                "J. Välimäki (2022), Topics in Game Theory: Bandit Problems, lecture notes, Aalto "
                "University.",
            ]
        ),
    ]
    return Document("Imitation and the Gittins index: a short course", blocks)
