"""A question that the page marks, in exact fractions. What is typed is read as a number, and never run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from symbolic.language.exact import holds_at
from symbolic.language.javascript import stays_exact
from symbolic.language.terms import TRUE, Term, all_of, compare, name
from whyimitate.render.document import Block, Interactive, Items, Para, Text, inlines
from whyimitate.render.interactive.explorable import Readout, Remark
from whyimitate.render.sentences import require

_ANSWER = name("answer")


@dataclass(frozen=True)
class Blank:
    name: str
    label: Text
    options: Sequence[Text] = ()
    """If there are any, the reader picks one, and its position is the value."""


@dataclass(frozen=True)
class Question(Interactive):
    prompt: Text
    blanks: Sequence[Blank]
    right: Term
    """The condition on the blanks under which an answer is right."""
    example: Mapping[str, Fraction]
    """A right answer. It is checked here, and is not put in the page."""
    mistakes: Sequence[tuple[Term, Text]] = ()
    """A wrong answer gets the reply of the first of these conditions that holds."""
    praise: Text = ""
    readouts: Sequence[Readout] = ()
    """Shown with the reply."""

    def __post_init__(self) -> None:
        require(holds_at(self.right, self.example), "the question has a right answer")
        require(not any(holds_at(wrong, self.example) for wrong, _ in self.mistakes), "mistakes are wrong")
        require(stays_exact(self.right), "a mark rests on no rounding")

    @property
    def names(self) -> list[str]:
        return [blank.name for blank in self.blanks]

    @property
    def remarks(self) -> list[Remark]:
        wrong = [Remark(when, ["Not yet. ", *inlines(reply)], False) for when, reply in self.mistakes]
        right = Remark(self.right, ["Right. ", *inlines(self.praise)], True)
        return [right, *wrong, Remark(TRUE, "Not yet. Try again.", False)]

    def static(self) -> Sequence[Block]:
        prompt = [Para(*inlines(self.prompt))] if self.prompt else []
        return [*prompt, *(Items(blank.options) for blank in self.blanks if blank.options)]


def ask(prompt: Text, answer: Fraction, mistakes: Mapping[Fraction, Text] | None = None) -> Question:
    """A question whose answer is one number. `mistakes` has a reply for each likely wrong one."""
    replies = [(compare(_ANSWER, "==", wrong), reply) for wrong, reply in (mistakes or {}).items()]
    if answer:
        near = compare(((_ANSWER - answer) / answer) ** 2, "<", Fraction(1, 50) ** 2)
        rounded = all_of([near, compare(_ANSWER, "!=", answer)])
        replies.append((rounded, "That is close. Give the exact value, as a fraction."))
        replies.append((compare(_ANSWER, "==", -answer), "Look again at the sign."))
    blanks = [Blank("answer", "Answer")]
    return Question(prompt, blanks, compare(_ANSWER, "==", answer), {"answer": answer}, replies)


def choose(prompt: Text, options: Sequence[tuple[Text, Text]], right: int) -> Question:
    """A choice. Each option comes with the reply to it, and `right` is the position of the right one."""
    replies = [(compare(_ANSWER, "==", position), reply) for position, (_, reply) in enumerate(options)]
    condition, praise = replies.pop(right)
    blanks = [Blank("answer", "Answer", [option for option, _ in options])]
    return Question(prompt, blanks, condition, {"answer": Fraction(right)}, replies, praise)
