"""The pages of a course: the lessons with their questions and exercises, an index and the solutions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from textwrap import dedent

from whyimitate.render.bandits import listed
from whyimitate.render.document import Block, Document, Foldout, Heading, Items, Link, Para, Verbatim
from whyimitate.render.sentences import say, words
from whyimitate.render.theories import Sources
from whyimitate.teaching.exercises.sheets import (
    conventions,
    draw_sheets,
    question_blocks,
    solution_blocks,
)
from whyimitate.teaching.lessons.evidence import how_checked, without_evidence
from whyimitate.teaching.lessons.lesson import Lesson
from whyimitate.teaching.lessons.quiz import Quiz
from whyimitate.teaching.lessons.syllabus import LESSONS, PARTS, background

_TITLE = "Imitation and the Gittins index: a short course"
_MOST_IN_A_TITLE = 3
_INDEX, _SOLUTIONS = Link("Contents", "index"), Link("Solutions", "solutions")
_PROMISE = (
    "How should you choose among options whose worth you do not know? This course gives two answers. One is "
    "for someone with no memory and no beliefs, who can look at a neighbour. The other is for someone alone, "
    "who knows the odds and plans ahead. It needs little more than sums and elementary probability."
)
_SOURCES = (
    "K. H. Schlag (1998), Why imitate, and if so, how? A boundedly rational approach to multi-armed bandits, "
    "Journal of Economic Theory 78, 130–156. Equations and theorems on imitation have its numbers, so some "
    "numbers are skipped.",
    "J. Välimäki (2022), Topics in Game Theory: Bandit Problems, lecture notes, Aalto University.",
)


@dataclass(frozen=True)
class Course:
    lessons: Sequence[Lesson]
    chapters: Sequence[Document]
    """One for each lesson, with its questions and exercises."""
    background: Sequence[Block]
    solutions: Sequence[Block]
    on_paper: bool
    """Nothing can be folded there, so the questions' hints and answers are on the page of solutions alone."""
    shows_evidence: bool

    def pages(self) -> dict[str, Document]:
        """A page for each lesson, by the stems of their files. The index comes first."""
        links = {
            lesson.name: Link(lesson.title, f"{number:02}-{lesson.name}")
            for number, lesson in enumerate(self.lessons, start=1)
        }
        pages = {_INDEX.page: self._document(self._title, [*self._contents(links), *self._closing()])}
        for position, (lesson, chapter) in enumerate(zip(self.lessons, self.chapters, strict=True)):
            later = [replace(link, text=f"Next: {link.text}") for link in links.values()][position + 1 :]
            onward = Para(*listed(([page] for page in (_INDEX, _SOLUTIONS, *later[:1])), " · "))
            blocks = [*_builds_on(lesson, links), *chapter.blocks]
            if not self.on_paper:
                blocks += [Foldout("How this lesson was checked", how_checked(chapter.blocks)), onward]
            pages[links[lesson.name].page] = self._document(chapter.title, blocks)
        return pages | {_SOLUTIONS.page: self._document("Solutions", [*self.solutions, Para(_INDEX)])}

    def handout(self) -> dict[str, Document]:
        """The lessons as one page, and their solutions as another."""
        blocks: list[Block] = [say(_PROMISE)] if self._is_whole else [*self.background]
        for chapter in self.chapters:
            blocks.append(Heading(chapter.title))
            blocks += [replace(b, level=b.level + 1) if isinstance(b, Heading) else b for b in chapter.blocks]
        return {
            "handout": self._document(self._title, [*blocks, *self._closing()]),
            "handout-solutions": self._document("Solutions", self.solutions),
        }

    def _document(self, title: str, blocks: Sequence[Block]) -> Document:
        return Document(title, blocks if self.shows_evidence else list(map(without_evidence, blocks)))

    @property
    def _is_whole(self) -> bool:
        return tuple(self.lessons) == LESSONS

    @property
    def _title(self) -> str:
        titles = [lesson.title for lesson in self.lessons]
        return " · ".join(titles) if len(titles) <= _MOST_IN_A_TITLE else _TITLE

    def _contents(self, links: Mapping[str, Link]) -> Iterator[Block]:
        entries = {
            lesson.name: words(f"Lesson {number}: {{}}. {lesson.summary}", links[lesson.name])
            for number, lesson in enumerate(self.lessons, start=1)
        }
        if self._is_whole:
            yield say(_PROMISE)
            for title, part in PARTS.items():
                yield from (Heading(title), Items([entries[lesson.name] for lesson in part]))
        else:
            yield Items(list(entries.values()))
        yield say("{} to the questions and exercises are on a page of their own.", _SOLUTIONS)
        yield from self.background

    def _closing(self) -> list[Block]:
        checked = how_checked(block for chapter in self.chapters for block in chapter.blocks)
        return [Heading("Sources"), Items(_SOURCES), Foldout("How the steps were checked", checked)]


def write_course(
    lessons: Sequence[Lesson] = LESSONS, seed: int = 0, *, on_paper: bool = False, evidence: bool = False
) -> Course:
    kinds = [kind for lesson in lessons for kind in lesson.exercises]
    exercises = draw_sheets(kinds, len(kinds), 1, seed)
    sources, unused = Sources(seed), iter(exercises)
    chapters, solutions = [], conventions(exercises)
    for number, lesson in enumerate(lessons, start=1):
        title, quiz = f"{number}. {lesson.title}", list(lesson.quiz())
        sheet = list(islice(unused, len(lesson.exercises)))
        tasks = [Heading("Exercises"), *question_blocks(sheet, level=3)] if sheet else []
        blocks = [*lesson.write(sources), *_ending(lesson), *_questions(quiz, on_paper), *tasks]
        chapters.append(Document(title, blocks))
        solutions += [Heading(title), *_answers(quiz), *solution_blocks(sheet, level=3)]
    written = [*(block for chapter in chapters for block in chapter.blocks), *solutions]
    return Course(
        lessons, chapters, list(background(lessons, written, sources)), solutions, on_paper, evidence
    )


def _builds_on(lesson: Lesson, links: Mapping[str, Link]) -> list[Block]:
    left_out = Link("what is presupposed", _INDEX.page)
    earlier = dict.fromkeys(links.get(name, left_out) for name in lesson.needs)
    return [Para("Read first: ", *listed(([link] for link in earlier), " · "))] if earlier else []


def _ending(lesson: Lesson) -> Iterator[Block]:
    yield from (Heading("In short"), say(lesson.takeaway))
    yield from (Heading("Try it in Python"), say(lesson.try_it))
    yield Verbatim(dedent(lesson.code).strip(), "python")


def _questions(quiz: Sequence[Quiz], on_paper: bool) -> Iterator[Block]:
    yield Heading("Check yourself")
    for number, asked in enumerate(quiz, start=1):
        yield from (Heading(f"Question {number}", 3), asked.question)
        if not on_paper:
            yield from (Foldout("Hint", [say(asked.hint)]), Foldout("Solution", asked.solution))


def _answers(quiz: Sequence[Quiz]) -> Iterator[Block]:
    for number, asked in enumerate(quiz, start=1):
        yield from (Heading(f"Question {number}", 3), say(f"Hint: {asked.hint}"), *asked.solution)
