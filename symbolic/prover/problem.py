"""A goal and the facts that may be used for it, and the search for a proof in rounds of growing effort."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from symbolic.deadline import Deadline
from symbolic.graphs import is_acyclic, reachable
from symbolic.kernel.equations import is_rewrite
from symbolic.kernel.normal import Normaliser
from symbolic.kernel.sorts import Symbol
from symbolic.kernel.syntax import PastLimit, Rejected, symbols_in
from symbolic.language.terms import Term, conjuncts, subterms
from symbolic.prover.comparisons import GLANCE, LEVELS
from symbolic.prover.context import Context, LemmaSource, View
from symbolic.prover.facts import Cited, Fact, Given, cited
from symbolic.prover.naming import Names
from symbolic.prover.relevance import ranked
from symbolic.prover.search import prove_or_induct
from symbolic.prover.terms_of_sums import bounds_on_weights
from symbolic.tactics.monomials import OutOfEffort, SumAlgebra

_SHORTEST_ROUND, _LONGEST_ROUND = 1_000_000, 3_000_000
LARGE_THEORY = 25
"""With more facts than this, only the likeliest are used, and most definitions stay folded."""
_FEW, _MORE = 8, 24
_SHORT = 12
"""Nodes."""
_MAX_UNFOLDED_FACT = 400
"""Nodes."""


class Known(NamedTuple):
    statement: Term
    fixed: frozenset[str] = frozenset()
    """It holds for all values of its other variables."""
    title: str = ""
    """How to cite it. An earlier line of the proof has no title, and needs none."""


@dataclass(frozen=True)
class ProofTask:
    goal: Term
    symbols: Mapping[str, Symbol]
    library: LemmaSource
    definitions: Mapping[str, Term]
    """Each after those that it mentions."""
    facts: Sequence[Known]


@dataclass(frozen=True)
class Found:
    conclusion: Fact
    view: View


class _Choice(NamedTuple):
    """The titles of the equations to write out, and of all the facts to use."""

    unfolded: tuple[str, ...]
    facts: tuple[str, ...]


@dataclass
class _Track:
    """How far the search has come with one choice."""

    choice: _Choice
    cost: int
    level: int = GLANCE
    spent: float = 0
    allowance: int = _SHORTEST_ROUND


class Search:
    def __init__(self, problem: ProofTask, deadline: Deadline) -> None:
        self._deadline = deadline
        symbols = dict(problem.symbols)
        self._algebra = SumAlgebra(symbols, Normaliser(symbols, Deadline(deadline.end)), deadline)
        self._names = Names(symbols, self._algebra)
        self._problem = problem
        self._goal = self._names.shortened(problem.goal)
        self._facts = {known.title: known.statement for known in problem.facts if known.title}
        definitions = [Known(statement, title=title) for title, statement in problem.definitions.items()]
        facts = [self._fact(known) for known in (*definitions, *problem.facts)]
        self._cited = [fact for fact in facts if isinstance(fact, Cited)]
        self._known = [fact for fact in facts if not isinstance(fact, Cited)]
        self._general = {known.title for known in problem.facts if not known.fixed}
        self._contexts: dict[_Choice, Context] = {}

    def _fact(self, known: Known) -> Fact:
        fact = cited(self._names.shortened(known.statement), known.title, fixed=known.fixed)
        return fact if known.title else Given(fact.statement)

    def rounds(self) -> Iterator[Found | None]:
        """Each round ends with a proof to be checked, or with None.

        It goes to the choice that has had the least effort, the first counting half. What
        has been worked out is remembered, so a round that was cut short is taken up where it stopped.
        """
        tracks = [_Track(choice, 2 if n else 1) for n, choice in enumerate(dict.fromkeys(self._choices()))]
        while tracks and not self._deadline.passed:
            track, found = min(tracks, key=lambda track: track.spent * track.cost), None
            self._algebra.deadline = deadline = self._deadline.within(track.allowance)
            allowed = deadline.effort_left
            try:
                context = self._context(track.choice)
                conclusion = prove_or_induct(context, self._goal, track.level)
                found = Found(conclusion, context.view) if conclusion else None
                track.level = len(LEVELS) if found else track.level + 1
            except OutOfEffort:
                track.allowance = min(2 * track.allowance, _LONGEST_ROUND)
            except (PastLimit, Rejected, RecursionError):
                track.level = len(LEVELS)
            track.spent += allowed - deadline.effort_left
            tracks = [track for track in tracks if track.level < len(LEVELS)]
            self._algebra.deadline = Deadline(self._deadline.end)  # writing a proof out is not searching
            yield found

    def _context(self, choice: _Choice) -> Context:
        if choice not in self._contexts:
            unfolded = [fact for title in choice.unfolded for fact in self._cited if fact.title == title]
            view = View(self._names, self._problem.library, unfolded)
            kept = set(choice.facts) - set(choice.unfolded)
            facts = [
                fact
                for fact in reversed(self._cited)
                if fact.title in kept
                and view.unfolded(fact.statement).size <= max(_MAX_UNFOLDED_FACT, fact.statement.size)
            ]
            context = Context(view).knowing([*reversed(self._known), *facts], about=[self._goal])
            self._contexts[choice] = context.knowing(bounds_on_weights(context))
        return self._contexts[choice]

    def _reached(self, *terms: Term) -> frozenset[str]:
        known = self._problem.definitions
        return frozenset(reachable(symbols_in(*terms), lambda s: symbols_in(known[s]) if s in known else ()))

    def _relevant(self) -> list[str]:
        """The facts that are linked to the goal by symbols, and the definitions that those need."""
        problem = self._problem
        reached = self._reached(
            problem.goal, *(known.statement for known in problem.facts if not known.title)
        )
        needs = {title: self._reached(fact) for title, fact in self._facts.items()}
        for _ in range(3):
            titles = [title for title, symbols in needs.items() if not symbols or reached & symbols]
            reached = reached.union(*(needs[title] for title in titles))
        return [*(symbol for symbol in problem.definitions if symbol in reached), *titles]

    def _choices(self) -> Iterator[_Choice]:
        """Write out all the equations, none but the recursions, or those nearest to the goal."""
        titles, definitions = tuple(self._relevant()), self._problem.definitions
        every, present = self._unfoldable(titles), symbols_in(self._problem.goal)
        none = tuple(title for title in every if any(map(_is_recursion, conjuncts(self._statement(title)))))
        nearest = tuple(title for title in every if title in none or _head(self._statement(title)) in present)
        if len(titles) <= LARGE_THEORY:
            yield from (_Choice(unfolded, titles) for unfolded in (tuple(every), none, nearest))
            return
        few, more = self._likeliest(_FEW), self._likeliest(_MORE)
        nearest = tuple(title for title in nearest if title in definitions)
        yield _Choice(none, few)
        yield _Choice(
            tuple(title for title in every if title in definitions and title in (*nearest, *few)), more
        )
        yield _Choice(none, more)
        yield _Choice(nearest, few)
        reached = self._reached(self._problem.goal)
        basic = tuple(
            title for title, fact in self._facts.items() if symbols_in(fact) <= reached - {*definitions}
        )
        yield _Choice(tuple(title for title in every if title in definitions), basic)

    def _likeliest(self, count: int) -> tuple[str, ...]:
        """With the short facts, such as signs and totals, that speak only of their symbols."""
        problem = self._problem
        local = (known.statement for known in problem.facts if not known.title)
        present = symbols_in(problem.goal, *local)
        titles = [*islice(ranked(present, {**problem.definitions, **self._facts}), count)]
        present |= symbols_in(*map(self._statement, titles))
        short = (t for t, fact in self._facts.items() if fact.size <= _SHORT and symbols_in(fact) <= present)
        return (*titles, *short)

    def _statement(self, title: str) -> Term:
        return self._problem.definitions.get(title) or self._facts[title]

    def _unfoldable(self, titles: Sequence[str]) -> list[str]:
        """The definitions, and the assumptions that could have been definitions."""
        chosen = [title for title in titles if title in self._problem.definitions]
        for title in titles:
            statement = self._statement(title)
            if title in self._general and all(map(is_rewrite, conjuncts(statement))) and conjuncts(statement):
                heads = {part.args[0] for other in chosen for part in conjuncts(self._statement(other))}
                taken = any(_overlap(head, part.args[0]) for head in heads for part in conjuncts(statement))
                if not taken and _terminates([self._statement(other) for other in (*chosen, title)]):
                    chosen.append(title)
        return chosen[::-1]


def _head(statement: Term) -> str:
    return str(conjuncts(statement)[0].args[0].label)


def _overlap(first: Term, second: Term) -> bool:
    """Whether the left sides of two equations can be the same term."""
    pairs = zip(first.args, second.args, strict=False)
    return first.label == second.label and not any({a.op, b.op} == {"number", "add"} for a, b in pairs)


def _is_recursion(equation: Term) -> bool:
    return any(arg.op in ("add", "number") for arg in equation.args[0].args)


def _terminates(statements: Sequence[Term]) -> bool:
    """No symbol leads back to itself, unless at an earlier round."""
    needs: dict[object, set[object]] = {}
    for head, body in (equation.args for statement in statements for equation in conjuncts(statement)):
        earlier = {arg.args[0] for arg in head.args if arg.op == "add"}
        used = (part for part in subterms(body) if part.op == "apply" and earlier.isdisjoint(part.args))
        needs.setdefault(head.label, set()).update(part.label for part in used)
    return is_acyclic(needs)
