"""What became of a proof file: plain data, with formulas as they would be typed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from symbolic.errors import Place
from symbolic.kernel.syntax import Function, Symbol
from symbolic.language.reals import Number
from symbolic.language.terms import Term
from symbolic.proofs.source import Prose, Symbols, Variables

if TYPE_CHECKING:
    from symbolic.kernel.rules import Hypothesis

Status: TypeAlias = Literal["proved", "refuted", "bounded", "tested", "undecided"]


@dataclass(frozen=True)
class Step:
    relation: str
    """One of ==, <=, <, >=, >."""
    term: Term
    citations: tuple[str, ...]


@dataclass(frozen=True)
class Calculation:
    first: Term
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class SideFact:
    statement: Term
    citations: tuple[str, ...]


@dataclass(frozen=True)
class Assumption:
    name: str
    statement: Term
    general: tuple[str, ...] = ()
    """It holds for every choice of these symbols that meets the assumptions named in `premises`."""
    premises: tuple[str, ...] = ()


@dataclass(frozen=True)
class Definition:
    name: str
    statement: Term


@dataclass(frozen=True)
class Failure:
    reason: str
    place: Place
    leftover: Term | None = None
    """The left side less the right, in normal form."""


@dataclass(frozen=True)
class Model:
    """A concrete model. The members of a sort of size n are 1 to n."""

    sizes: Mapping[str, int]
    tables: Mapping[str, Mapping[tuple[int, ...], Number]]
    sorts: Mapping[str, tuple[str, ...]]
    """For each table, the sorts of its arguments and then of its values."""
    formulas: Mapping[str, Term]
    """For each symbol with real arguments, the equation that gives its closed form."""
    variables: Mapping[str, Number]
    sides: tuple[Number, Number] | None = None
    """In a countermodel to an equation or an inequality, the values of its two sides."""


@dataclass(frozen=True)
class Setting:
    """All that a search for models needs, in the kernel's own terms."""

    symbols: Mapping[str, Symbol]
    definitions: Mapping[str, Function]
    candidates: Mapping[str, tuple[Function, ...]]
    assumptions: tuple[Hypothesis, ...]


@dataclass(frozen=True)
class Question:
    """A claim that is not proved, with every assumption in its scope."""

    statement: Term
    setting: Setting
    is_defined: bool
    """Whether its denominators are known not to be 0."""


@dataclass(frozen=True)
class Claim:
    name: str
    status: Status
    statement: Term
    """When proved, read off the theorem itself."""
    place: Place
    assumptions: tuple[Assumption, ...] = ()
    citations: tuple[str, ...] = ()
    proof: tuple[Calculation | SideFact, ...] = ()
    """As far as the kernel accepted it."""
    model: Model | None = None
    """When proved or bounded, a model of the assumptions. When refuted, the countermodel.
    When undecided, one that a "for every" assumption keeps from counting."""
    failure: Failure | None = None
    question: Question | None = None
    size: int | None = None
    """When bounded: no countermodel has sorts of this size or less."""
    samples: int | None = None
    is_vacuous: bool = False
    """When proved: its own condition was seen never to hold."""

    @property
    def calculations(self) -> tuple[Calculation, ...]:
        return tuple(part for part in self.proof if isinstance(part, Calculation))


Item: TypeAlias = Prose | Variables | Symbols | Definition | Assumption | Claim


@dataclass(frozen=True)
class Report:
    file: str
    contents: tuple[Item, ...]

    @property
    def claims(self) -> dict[str, Claim]:
        return {item.name: item for item in self.contents if isinstance(item, Claim)}
