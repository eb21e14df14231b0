"""The statements of a proof file as they were written, before any name is looked up."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from symbolic.errors import InputError, Place
from symbolic.language.terms import Term

MOVES = ("fix", "suppose", "obtain", "take", "induct")
"""The lines that change what the rest of a proof may assume, or has to show."""


@dataclass(frozen=True)
class Word:
    text: str
    place: Place

    @classmethod
    def of(cls, text: str) -> Word:
        """One that stands in no file."""
        return cls(text, Place(text, 0, len(text)))


def require_distinct(words: Sequence[Word]) -> None:
    for position, word in enumerate(words):
        if word.text in [earlier.text for earlier in words[:position]]:
            raise InputError(f"{word.text} is given twice", word.place)


@dataclass(frozen=True)
class Equation:
    """`name(parameters) := body`"""

    name: Word
    parameters: tuple[Word, ...]
    body: Term


@dataclass(frozen=True)
class Citation:
    fact: Word
    values: tuple[Equation, ...] = ()
    """For variables of the fact, or for its symbols."""
    text: str = ""


Citations: TypeAlias = tuple[Citation, ...] | None
"""`None` where there is no `by`, and the facts in scope are to be tried."""


@dataclass(frozen=True)
class Use:
    theories: tuple[Word, ...]
    """The name of a shipped theory, or a path in its quotation marks."""


@dataclass(frozen=True)
class Variables:
    names: tuple[Word, ...]
    sort: Word
    is_index: bool
    """Only an index may bring in a new sort."""


@dataclass(frozen=True)
class Symbols:
    heads: tuple[tuple[Word, tuple[Word, ...]], ...]
    result: Word


@dataclass(frozen=True)
class Define:
    equation: Equation


@dataclass(frozen=True)
class DefineByRecursion:
    """The base has no parameter at `position`. The step has n there, for the n + 1 that was written."""

    position: int
    base: Equation
    step: Equation


@dataclass(frozen=True)
class Candidate:
    equation: Equation


@dataclass(frozen=True)
class Assume:
    name: Word
    statement: Term
    general: tuple[Word, ...]


@dataclass(frozen=True)
class Line:
    """A line of a proof. `kind` is a relation, "start" (of a calculation), "have", or one of MOVES."""

    kind: str
    term: Term
    citations: Citations
    place: Place
    variables: tuple[Word, ...] = ()
    """Those that a move names."""
    lines: tuple[Line, ...] = ()
    """The proof of a `have`, if it has its own."""
    name: Word | None = None
    """By which later lines can cite its condition at values of their choice."""
    remark: str = ""
    """What the prover says of a line of its own."""


@dataclass(frozen=True)
class Proposition:
    """A `claim` and its proof. Checking it gives an `outcome.Claim`."""

    name: Word
    statement: Term
    citations: Citations
    lines: tuple[Line, ...]

    @property
    def is_bare(self) -> bool:
        """Whether it comes with no proof."""
        return self.citations is None and not self.lines


@dataclass(frozen=True)
class Instance:
    name: Word
    parameters: tuple[Word, ...]
    guard: Term
    equations: tuple[Equation, ...]
    reasons: tuple[tuple[Word, Citations], ...]


@dataclass(frozen=True)
class Prose:
    text: str
    is_heading: bool


Declaration: TypeAlias = Variables | Symbols
Statement: TypeAlias = (
    Use | Declaration | Define | DefineByRecursion | Candidate | Assume | Proposition | Instance | Prose
)
