"""One exercise, and the small numbers from which exercises are drawn."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import TypeAlias

from symbolic.language.text import decimal_spelling
from symbolic.model.bandit import Bandit
from whyimitate.render.document import Block, Text

LARGEST_DENOMINATOR = 200
"""Of an answer."""


@dataclass(frozen=True, kw_only=True)
class WorkedProblem:
    question: Sequence[Block]
    answer: str
    """For a marking script: a word, or a formula in the formula language."""
    solution: Sequence[Block]
    conclusion: Text
    """The answer, for a reader."""
    confirmed_by: str
    """The second route, which gave the same answer as the solution."""
    given: Mapping[str, object]
    """The question's data, under the names of the arguments that the library takes."""


DrawProblem: TypeAlias = Callable[[Random], WorkedProblem | None]
"""Makes a problem of one kind, or None if the numbers that it drew make a poor one."""


def fraction(random: Random, denominators: Sequence[int] = (2, 3, 4, 5, 6, 8, 10)) -> Fraction:
    """Strictly between 0 and 1."""
    denominator = random.choice(denominators)
    return Fraction(random.randrange(1, denominator), denominator)


def is_small(*values: Fraction) -> bool:
    """Small, and printed as a fraction."""
    return all(v.denominator <= LARGEST_DENOMINATOR and not decimal_spelling(v) for v in values)


def sure_and_risky(random: Random) -> Bandit:
    """Arm 1 is sure, and arm 2 pays more or less than that."""
    steps = random.choice((2, 3, 4, 5, 6, 8))
    low, sure, high = (Fraction(step, steps) for step in sorted(random.sample(range(steps + 1), 3)))
    chance = fraction(random, (2, 3, 4, 5))
    return Bandit([sure, {low: 1 - chance, high: chance}])


def two_counts(random: Random) -> tuple[int, int]:
    return random.randint(1, 4), random.randint(1, 4)
