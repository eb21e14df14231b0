"""The questions that end a lesson. A page in a browser marks them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from symbolic.language.reals import Number
from whyimitate.render.document import Block, Para, Text
from whyimitate.render.interactive.question import ask, choose
from whyimitate.render.sentences import say, words
from whyimitate.teaching.working import rational


@dataclass(frozen=True)
class Quiz:
    question: Block
    """Only a `Question` is marked."""
    hint: str
    solution: Sequence[Block]


def number(
    prompt: Text,
    answer: Number,
    *,
    hint: str,
    solution: Sequence[Block],
    slips: Mapping[Fraction, str] | None = None,
) -> Quiz:
    """`slips` has a reply to each likely wrong answer."""
    replies = {wrong: words(reply) for wrong, reply in (slips or {}).items()}
    question = ask(prompt, rational(answer), replies)
    return Quiz(question, hint, [*solution, say("The answer is {}.", answer)])


def choice(prompt: Text, replies: Mapping[str, str], *, right: int, hint: str) -> Quiz:
    """`replies` has one for each option, and `right` counts them from 0."""
    options = [(words(option), words(reply)) for option, reply in replies.items()]
    option, reason = options[right]
    return Quiz(choose(prompt, options, right), hint, [Para(*option, " ", *reason)])
