"""The kinds of exercise, and sheets of them in which no two students get the same question."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random

from symbolic.errors import InputError
from whyimitate.render.document import Block, Document, Heading, Items, Para, inlines
from whyimitate.render.sentences import say, words
from whyimitate.render.text import to_text
from whyimitate.results.result import UNSAVED
from whyimitate.teaching.exercises import dynamics, gittins, improvement, rules, two_samples
from whyimitate.teaching.exercises.answers import FORMS
from whyimitate.teaching.exercises.exercise import DrawProblem, WorkedProblem

_IMITATION: Mapping[str, DrawProblem] = {
    "classify": rules.classify,
    "improvement": improvement.improvement,
    "break": rules.refute,
    "parameters": rules.parameters,
    "faulty-step": improvement.faulty_step,
    "experiment": improvement.experiment,
    "switching": improvement.switching,
}
_DYNAMICS: Mapping[str, DrawProblem] = {
    "replicator": dynamics.replicator,
    "takeover": dynamics.takeover,
    "game": dynamics.game,
    "best-of-two": two_samples.imitate_the_best,
}
_GITTINS: Mapping[str, DrawProblem] = {
    "index": gittins.index,
    "greedy": gittins.greedy,
    "boxes": gittins.boxes,
}
KINDS = {**_IMITATION, **_DYNAMICS, **_GITTINS}
TOPICS = {"imitation": _IMITATION, "dynamics": _DYNAMICS, "gittins": _GITTINS, "all": KINDS}

_DRAWS = 2_000
"""How often to draw for one question before concluding that its kind has no new one left."""
_FIRST_INTERVALS = 50
_IMITATION_CONVENTIONS = (
    "A rule $f(x, y)$ is the probability that someone who was paid $x$ copies the arm of someone who was "
    "paid $y$. Payoffs lie between 0 and 1 unless a question says otherwise. Of $N$ individuals, $m_i$ "
    "play arm $i$, whose expected payoff is $pi_i$, and each samples one of the others at random. "
    "$Fbar(1,2,2)$ is the chance that a player of arm 1 who samples a player of arm 2 switches, and $EIP$ "
    "is expected improvement. Net switching is $g(x, y) = f(x, y) - f(y, x)$, and $sigma$ is its slope in "
    "$y - x$. Equations and theorems are numbered as in Schlag (1998)."
)
_GITTINS_CONVENTIONS = (
    "One arm is played in each period, and only that arm moves. Rewards are discounted by $delta$ a period. "
    "An index $m$ is a flow: an arm that always pays 1 has the index 1."
)


@dataclass(frozen=True, kw_only=True)
class Exercise:
    variant: int
    number: int
    kind: str
    question: str
    answer: str
    solution: str
    confirmed_by: str
    given: Mapping[str, object]
    problem: WorkedProblem = field(repr=False, metadata=UNSAVED)


def kinds_of(topic: str) -> list[str]:
    """A topic, a kind, or several of either with commas between."""
    kinds: list[str] = []
    for word in map(str.strip, str(topic).split(",")):
        if word not in TOPICS and word not in KINDS:
            hint = f"The topics are {', '.join(TOPICS)}. The single kinds are {', '.join(KINDS)}."
            raise InputError(f"there is no topic {word[:40]!r}", hint=hint)
        kinds += TOPICS.get(word, [word])
    return kinds


def draw_sheets(kinds: Sequence[str], count: int, variants: int, seed: int) -> list[Exercise]:
    """Every variant takes the kinds in turn. More variants leave the earlier ones as they were."""
    asked: dict[str, set[str]] = {kind: set() for kind in kinds}
    exercises = []
    for variant in range(1, variants + 1):
        for number in range(1, count + 1):
            kind = kinds[(number - 1) % len(kinds)]
            problem = _new_problem(kind, Random(f"{seed} {variant} {number} {kind}"), asked[kind], seed)
            exercise = Exercise(
                variant=variant,
                number=number,
                kind=kind,
                question=_text(problem.question),
                answer=problem.answer,
                solution=_text(_solved(problem)),
                confirmed_by=problem.confirmed_by,
                given=problem.given,
                problem=problem,
            )
            exercises.append(exercise)
    return exercises


def _new_problem(kind: str, random: Random, asked: set[str], seed: int) -> WorkedProblem:
    draw = KINDS[kind]
    if kind == "break":
        # On a shared interval one near tie breaks half of any set of rules, so each question has its own.
        draw = partial(rules.refute, least=seed % _FIRST_INTERVALS + len(asked))
    for _ in range(_DRAWS):
        if (problem := draw(random)) and (question := _text(problem.question)) not in asked:
            asked.add(question)
            return problem
    hint = "Ask for fewer exercises or variants, or for more kinds."
    raise InputError(f"there are not that many different questions of the kind {kind}", hint=hint)


def _text(blocks: Sequence[Block]) -> str:
    return to_text(Document("", blocks))


def _solved(problem: WorkedProblem) -> list[Block]:
    return [*problem.solution, Para(*inlines(problem.conclusion), f" Confirmed by {problem.confirmed_by}.")]


def conventions(sheet: Sequence[Exercise]) -> list[Block]:
    texts = (
        _GITTINS_CONVENTIONS if exercise.kind in _GITTINS else _IMITATION_CONVENTIONS for exercise in sheet
    )
    return [say(text) for text in dict.fromkeys(texts)]


def how_to_answer(sheet: Sequence[Exercise]) -> list[Block]:
    """The forms that `mark` reads."""
    numbers: dict[str, list[str]] = {}
    for exercise in sheet:
        if exercise.kind in FORMS:
            numbers.setdefault(exercise.kind, []).append(str(exercise.number))
    forms = [words(f"Exercise {', '.join(listed)}: {FORMS[kind]}.") for kind, listed in numbers.items()]
    exactly = "Give exact answers: `2/3`, not `0.67`."
    if not forms:
        return [say(exactly)]
    return [say(f"{exactly} Where the answer is not one number, write it so:"), Items(forms)]


def question_blocks(sheet: Sequence[Exercise], level: int = 2) -> list[Block]:
    return [block for e in sheet for block in (Heading(f"Exercise {e.number}", level), *e.problem.question)]


def solution_blocks(sheet: Sequence[Exercise], level: int = 2) -> list[Block]:
    """Each solution, after its question."""
    return [
        block
        for e in sheet
        for block in (*question_blocks([e], level), Heading("Solution", level + 1), *_solved(e.problem))
    ]
