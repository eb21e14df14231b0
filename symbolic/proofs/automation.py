"""Asking the automatic prover for the lines of a proof. They are then read and checked like anyone's."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count

from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.kernel.rules import Theorem
from symbolic.kernel.syntax import guarded, implies, symbols_in
from symbolic.language.terms import Term, all_of, conjuncts
from symbolic.proofs import source
from symbolic.proofs.citations import prover_citing
from symbolic.proofs.moves import Goal
from symbolic.proofs.outcome import FoundProof, OpenClaim
from symbolic.proofs.proof_reader import read_proof
from symbolic.proofs.scope import METHODS, NotProved, Scope
from symbolic.proofs.spans import Span
from symbolic.prover.context import LemmaSource
from symbolic.prover.problem import Known, ProofTask, Search
from symbolic.prover.writing.lettering import Lettering
from symbolic.prover.writing.writer import Style, Writer
from symbolic.tactics.matching import Premise
from symbolic.tactics.monomials import OutOfEffort

EFFORT_FOR_A_CLAIM, EFFORT_AT_FIRST, EFFORT_FOR_A_STEP = 24_000_000, 2_500_000, 2_000_000
"""The prover spends about 2,500,000 a second."""


@dataclass(frozen=True)
class SearchOptions:
    is_on: bool = True
    is_refuted: Callable[[OpenClaim, float], bool] = lambda question, spent: False
    """Called between the prover's rounds, with the effort spent so far. It stops once the answer is yes."""
    found_before: Mapping[str, Sequence[FoundProof]] = field(default_factory=dict)
    """By claim, proofs to try before searching. They are trusted no more than the prover is."""


FULL_SEARCH = SearchOptions()


@dataclass(frozen=True)
class ProposedProof:
    """The lines of a proof, as text and as read."""

    text: tuple[str, ...]
    lines: tuple[source.Line, ...]
    citations: source.Citations
    variables: Mapping[str, str]
    """The sort of each name in it that the file has yet to declare."""
    scope: Scope
    """With those names."""


class Automation:
    """The prover, for the claims of one file."""

    def __init__(self, text: str, library: LemmaSource, deadline: Deadline, options: SearchOptions) -> None:
        self._library, self._deadline, self.options = library, deadline, options
        self._words = set(re.findall(r"\w+", text))
        self.lemmas: dict[str, Theorem] = {}
        """The claims about domains that the prover has added. It may use them anywhere."""

    def new_title(self, stem: str, scope: Scope) -> str:
        titles = (f"{stem}{n if n > 1 else ''}" for n in count(1))
        title = next(title for title in titles if title not in self._words and title not in scope.facts)
        self._words.add(title)
        return title

    def keep(self, variables: Iterable[str]) -> None:
        """Those names are now declared, and so no longer new."""
        self._words.update(variables)

    def spelled(self, scope: Scope, term: Term) -> tuple[str, Term, Scope, Mapping[str, str]]:
        """The term as text and as read back, with the scope and the new variables that this takes."""
        lettering = self._lettering(scope)
        text = lettering.text(term, lettering.extended({}, term))
        wider = _with_variables(scope, lettering.new)
        return text, wider.read(Span(text, 0, len(text), "").formula()), wider, lettering.new

    def _lettering(self, scope: Scope) -> Lettering:
        return Lettering(scope.variables, {*self._words, *scope.kernel.symbols})

    def saved_proposals(self, title: str, scope: Scope) -> Iterator[ProposedProof]:
        for found in self.options.found_before.get(title, ()):
            with suppress(InputError):
                for sort in found.variables.values():
                    scope.sort(source.Word.of(sort))
                yield _proposed(found, scope)

    def proposals(
        self, scope: Scope, goal: Goal, citations: source.Citations, local: Sequence[Premise], effort: int
    ) -> Iterator[ProposedProof | float]:
        """Each proof comes in ever more detail. Each round ends with the effort spent so far."""
        deadline = self._deadline.within(effort)
        allowed = deadline.effort_left
        problem = self._problem(scope, goal, citations, local)
        for found in Search(problem, deadline).rounds():
            written = set()
            for style in Style if found else ():
                assert found
                lettering = self._lettering(scope)
                with suppress(InputError, OutOfEffort):
                    text = tuple(
                        Writer(found.view, lettering, style).proof(found.conclusion, goal.statement.names)
                    )
                    if text not in written:
                        written.add(text)
                        yield _proposed(FoundProof(text, lettering.new), scope)
            yield allowed - deadline.effort_left

    def _problem(
        self, scope: Scope, goal: Goal, citations: source.Citations, local: Sequence[Premise]
    ) -> ProofTask:
        known = [Known(_within(goal.guard, fact.theorem.statement), fact.fixed) for fact in local]
        if citations is None:
            titles = [*scope.definitions]
            facts = [Known(theorem.statement, title=title) for title, theorem in scope.theorems.items()]
            facts += _about_instances(scope, goal.statement)
        else:
            titles = [c.fact.text for c in citations if c.fact.text in scope.definitions and not c.values]
            facts = [known for citation in citations for known in _cited(scope, citation, goal.statement)]
            added = ((title, theorem) for title, theorem in self.lemmas.items() if title in scope.claims)
            facts += [Known(theorem.statement, title=title) for title, theorem in added]
        definitions = {symbol: t.statement for symbol, t in scope.definitions.items() if symbol in titles}
        return ProofTask(goal.statement, scope.kernel.symbols, self._library, definitions, [*facts, *known])


def _proposed(found: FoundProof, scope: Scope) -> ProposedProof:
    lines = read_proof("\n".join(found.lines), {*scope.symbols, *scope.variables})
    return ProposedProof(found.lines, *lines, found.variables, _with_variables(scope, found.variables))


def _with_variables(scope: Scope, sorts: Mapping[str, str]) -> Scope:
    return replace(
        scope, variables=scope.variables | {word: f"{word}:{sort}" for word, sort in sorts.items()}
    )


def _about_instances(scope: Scope, statement: Term) -> Iterator[Known]:
    """For each S_NAME in the statement, the facts about S that hold for that instance."""
    for instance in scope.instances:
        copies = (symbol for symbol in scope.reached(statement) if symbol.endswith(f"_{instance}"))
        originals = {symbol.removesuffix(f"_{instance}") for symbol in copies}
        for title, theorem in scope.theorems.items():
            if originals & symbols_in(theorem.statement):
                with suppress(NotProved):
                    word = source.Word.of(f"{title}_{instance}")
                    yield Known(scope.fact(word).statement, title=word.text)


def _cited(scope: Scope, citation: source.Citation, statement: Term) -> Iterator[Known]:
    if citation.fact.text not in METHODS:
        for fact in prover_citing(scope, [citation], statement, ()).facts:
            yield Known(_within(guarded(statement)[0], fact.theorem.statement), fact.fixed, citation.text)


def _within(guard: Term, statement: Term) -> Term:
    """Without the conditions that hold anyway."""
    conditions, conclusion = guarded(statement)
    given = set(conjuncts(all_of([guard])))
    return implies(all_of(c for c in conjuncts(all_of([conditions])) if c not in given), conclusion)
