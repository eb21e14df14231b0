"""The lessons in order, with their exercises, an index and the solutions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from symbolic.errors import InputError
from whyimitate.render.bandits import listed
from whyimitate.render.document import Block, Calculation, Document, Formula, Heading, Items, Link, Prose
from whyimitate.render.sentences import say, words
from whyimitate.render.theories import Sources
from whyimitate.teaching.exercises.sheets import (
    conventions,
    draw_sheets,
    question_blocks,
    solution_blocks,
)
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
    two_samples,
)
from whyimitate.teaching.lessons.lesson import Lesson

LESSONS = (
    model.LESSON,
    improvement.LESSON,
    imitation.LESSON,
    imitate_if_better.LESSON,
    theorem1.LESSON,
    best_rule.LESSON,
    replicator.LESSON,
    games.LESSON,
    two_samples.LESSON,
    gittins.LESSON,
    pandora.LESSON,
    errata.LESSON,
)

_TITLE = "Imitation and the Gittins index: a short course"
_MOST_IN_A_TITLE = 3
_INDEX, _SOLUTIONS = Link("Contents", "index"), Link("Solutions", "solutions")
_EVIDENCE = (
    "definition: the step says what a symbol means.",
    "exact arithmetic: both sides were evaluated as fractions, and are equal.",
    "cancellation: the difference of the two sides cancels to 0, whatever the letters stand for.",
    "solver: Z3 or rigorous bounds proved the step for all values of its letters.",
    "SymPy: computer algebra derived the step, with Z3 to settle its cases where it says so.",
    "Lemma 1: the step follows from that lemma, which the kernel proves.",
    "kernel: the proof checker accepted the step for every population, bandit and rule that it speaks of.",
)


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


def course(seed: int, lessons: Sequence[Lesson] = LESSONS) -> dict[str, Document]:
    """A page for each lesson, by the stems of their files. The index comes first."""
    chapters, solutions = _written(seed, lessons)
    links = [Link(lesson.title, f"{n:02}-{lesson.name}") for n, lesson in enumerate(lessons, start=1)]
    contents = [
        words(f"Lesson {number}: {{}}. {lesson.summary}", link)
        for number, (lesson, link) in enumerate(zip(lessons, links, strict=True), start=1)
    ]
    listing = Items([*contents, words("{} to all the exercises.", _SOLUTIONS)])
    pages = {_INDEX.page: Document(_title(lessons), [*_opening(lessons), listing, *_closing(chapters)])}
    for number, (chapter, link) in enumerate(zip(chapters, links, strict=True), start=1):
        following = [replace(later, text=f"Next: {later.text}") for later in links[number : number + 1]]
        onward = Prose(*listed(([page] for page in (_INDEX, _SOLUTIONS, *following)), " · "))
        pages[link.page] = Document(chapter.title, [*chapter.blocks, onward])
    return pages | {_SOLUTIONS.page: Document("Solutions", [*solutions, Prose(_INDEX)])}


def handout(seed: int, lessons: Sequence[Lesson] = LESSONS) -> dict[str, Document]:
    """The lessons as one page, and their solutions as another."""
    chapters, solutions = _written(seed, lessons)
    blocks = _opening(lessons)
    for chapter in chapters:
        blocks.append(Heading(chapter.title))
        blocks += [replace(b, level=b.level + 1) if isinstance(b, Heading) else b for b in chapter.blocks]
    return {
        "handout": Document(_title(lessons), [*blocks, *_closing(chapters)]),
        "handout-solutions": Document("Solutions", solutions),
    }


def _written(seed: int, lessons: Sequence[Lesson]) -> tuple[list[Document], list[Block]]:
    """Each lesson with its exercises, and the solutions to them all."""
    kinds = [kind for lesson in lessons for kind in lesson.exercises]
    exercises = draw_sheets(kinds, len(kinds), 1, seed)
    sources, unused = Sources(seed), iter(exercises)
    chapters, solutions = [], conventions(exercises)
    for number, lesson in enumerate(lessons, start=1):
        sheet, title = list(islice(unused, len(lesson.exercises))), f"{number}. {lesson.title}"
        tasks = [Heading("Exercises"), *question_blocks(sheet, level=3)]
        chapters.append(Document(title, [*lesson.write(sources), *tasks]))
        solutions += [Heading(title), *solution_blocks(sheet, level=3)]
    return chapters, solutions


def _title(lessons: Sequence[Lesson]) -> str:
    return " · ".join(lesson.title for lesson in lessons) if len(lessons) <= _MOST_IN_A_TITLE else _TITLE


def _opening(lessons: Sequence[Lesson]) -> list[Block]:
    """Only the whole course keeps this promise."""
    promise = say(
        "How should you choose among options whose worth you do not know? This course gives two answers. One "
        "is for someone with no memory and no beliefs, who can look at a neighbour. The other is for someone "
        "alone, who knows the odds and plans ahead. It needs only finite sums and elementary probability."
    )
    return [promise] if len(lessons) == len(LESSONS) else []


def _evidence_in(chapters: Sequence[Document]) -> Iterator[str]:
    for block in (block for chapter in chapters for block in chapter.blocks):
        if isinstance(block, Calculation):
            yield from (step.evidence for step in block.steps)
        elif isinstance(block, Formula):
            yield block.evidence


def _closing(chapters: Sequence[Document]) -> list[Block]:
    used = " ".join(_evidence_in(chapters))
    return [
        Heading("How the steps were checked"),
        say(
            "`whyimitate lessons` wrote these pages. Each step carries its reason, and one of these kinds "
            "of evidence."
        ),
        Items([meaning for meaning in _EVIDENCE if meaning.partition(":")[0] in used]),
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
