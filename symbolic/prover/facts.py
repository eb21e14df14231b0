"""What the prover knows, each fact with the reason for it. `writing/` turns the reasons into lines."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from symbolic.graphs import reachable
from symbolic.kernel.sorts import is_finite, variable_sort
from symbolic.kernel.syntax import substitute
from symbolic.language.terms import Term, name
from symbolic.tactics.monomials import general, general_variables


@dataclass(frozen=True, eq=False)
class Fact:
    statement: Term

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """It holds for all values of these. Any other variable is fixed."""
        return general_variables(self.statement)

    @property
    def is_on_one_sort(self) -> bool:
        """Whether it has one variable, which ranges over a finite sort."""
        return len(self.variables) == 1 and is_finite(variable_sort(self.variables[0]))

    @cached_property
    def is_local(self) -> bool:
        """Whether it rests on something that this proof has supposed or shown."""
        return isinstance(self, Given) or any(premise.is_local for premise in self.premises)

    @cached_property
    def origin(self) -> Fact:
        """The fact of which it is only a piece or an instance."""
        return self.premises[0].origin if isinstance(self, Instantiation | Part) else self

    @property
    def is_from_library(self) -> bool:
        return isinstance(self.origin, Cited) and self.origin.is_lemma

    @property
    def premises(self) -> tuple[Fact, ...]:
        return ()

    def at(self, values: Mapping[str, Term]) -> Fact:
        values = {label: value for label, value in values.items() if label in self.statement.names}
        return Instantiation(substitute(self.statement, values), self, values) if values else self

    def for_all(self, labels: tuple[str, ...]) -> Fact:
        """For a fact that was proved at fixed variables of which nothing was supposed."""
        return self.at({label: name(general(label, self.statement.names)) for label in labels})

    def ancestry(self) -> Iterator[Fact]:
        """Itself, and each fact that it rests on."""
        return reachable([self], lambda fact: fact.premises)


@dataclass(frozen=True, eq=False)
class Cited(Fact):
    """An assumption, a definition, an earlier claim or a lemma of the library."""

    title: str
    is_lemma: bool = False
    formulas: tuple[Term, ...] = ()
    """For a lemma of the library, equations that say what stands for its symbols."""
    words: Mapping[str, str] = field(default_factory=dict)
    """The names by which its variables can be given values, by their labels here."""


def cited(
    statement: Term,
    title: str,
    *,
    is_lemma: bool = False,
    fixed: Set[str] = frozenset(),
    taken: Set[str] = frozenset(),
) -> Cited:
    """With general variables for those that are not `fixed`, under labels that are not `taken`."""
    labels: dict[str, str] = {}
    for label in sorted(statement.names - fixed):
        labels[label] = general(label, {*taken, *labels.values()})
    statement = substitute(statement, {old: name(new) for old, new in labels.items()})
    return Cited(
        statement, title, is_lemma, words={new: old.partition(":")[0] for old, new in labels.items()}
    )


@dataclass(frozen=True, eq=False)
class Given(Fact):
    """A supposition, an earlier line or a law of the logic: the checker knows it without a citation."""


@dataclass(frozen=True, eq=False)
class Instantiation(Fact):
    source: Fact
    values: Mapping[str, Term]

    @property
    def premises(self) -> tuple[Fact, ...]:
        return (self.source,)


@dataclass(frozen=True, eq=False)
class Inference(Fact):
    """The checker can reach it from `uses` in one step."""

    uses: tuple[Fact, ...] = ()
    remark: str = ""

    @property
    def premises(self) -> tuple[Fact, ...]:
        return self.uses


@dataclass(frozen=True, eq=False)
class Routine(Inference):
    """So small a step that the checker should take it in its stride, and it gets no line at first."""


@dataclass(frozen=True, eq=False)
class Part(Routine):
    """Only a piece or a restatement of the fact that it uses. It never gets a line."""


@dataclass(frozen=True, eq=False)
class InferenceChain(Fact):
    links: tuple[Inference, ...]
    """Each starts from the right side of the one before."""

    @property
    def premises(self) -> tuple[Fact, ...]:
        return self.links


@dataclass(frozen=True, eq=False)
class Combination(Inference):
    calculation: InferenceChain | None = None
    """The same reasoning in a form that is easier to follow."""


@dataclass(frozen=True, eq=False)
class Witnessed(Inference):
    """What some(...) says, of the names for its witnesses."""

    witnesses: tuple[Term, ...] = ()


@dataclass(frozen=True, eq=False)
class Block(Fact):
    """A proof that opens with one of the language's own words, and then reaches `conclusion`."""

    word: Literal["fix", "suppose", "take", "induct"]
    subject: Term
    """The variable, the supposition, or for `take` the equation between a variable and its value."""
    conclusion: Fact
    base: Fact | None = None
    """That of an induction."""

    @property
    def premises(self) -> tuple[Fact, ...]:
        return (self.base, self.conclusion) if self.base else (self.conclusion,)
