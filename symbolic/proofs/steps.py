"""One step of a proof: with the facts that it cites, or with a search among those in scope."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, takewhile

from symbolic.deadline import Deadline, Effort
from symbolic.errors import InputError, Place
from symbolic.graphs import reachable
from symbolic.kernel.rules import Theorem
from symbolic.kernel.syntax import PastLimit, Rejected, implies, symbols_in
from symbolic.language.terms import TRUE, Term
from symbolic.proofs.citations import prover_citing
from symbolic.proofs.moves import read_induction
from symbolic.proofs.outcome import Failure, ProofPart
from symbolic.proofs.rejections import leftover, rejected_step
from symbolic.proofs.scope import METHODS, NotProved, Scope
from symbolic.proofs.source import Citation, Citations
from symbolic.tactics.induction import OverSupport
from symbolic.tactics.matching import Premise
from symbolic.tactics.step import StepProver

_PATIENCE_PER_GUESS = 8
_MAX_GUESSES = 8


@dataclass(frozen=True)
class Proved:
    theorem: Theorem
    citations: tuple[str, ...]
    proof: tuple[ProofPart, ...] = ()
    """The lines that the prover found for it, if it was too large for one step."""


def prove_step(
    scope: Scope,
    guard: Term,
    goal: Term,
    citations: Citations,
    place: Place,
    local: Sequence[Premise] = (),
    effort: int = Effort.THOROUGH,
) -> Proved:
    """The theorem guard -> goal, or `NotProved`. `local` holds what the same proof has shown so far.

    `effort` is for the search, where nothing is cited.
    """
    prover = StepProver(scope.kernel, local, [])
    try:
        if citations is None:
            return _search(scope, guard, goal, local, Deadline(math.inf, effort))
        facts = [citation for citation in citations if citation.fact.text not in METHODS]
        prover = prover_citing(scope, facts, implies(guard, goal), local)
        if induction := next((c for c in citations if c.fact.text == "induction"), None):
            theorem = _by_induction(scope, prover, implies(guard, goal), induction)
        else:
            theorem = prover.prove(guard, goal)
        return Proved(theorem, tuple(dict.fromkeys(citation.fact.text for citation in citations)))
    except PastLimit as error:
        raise NotProved(Failure(str(error), place)) from None
    except Rejected:
        source = "the facts in scope" if citations is None else "the facts cited"
        explain = partial(rejected_step, scope, implies(guard, goal), citations, prover)
        reason = f"no proof of this was found from {source}"
        failure = Failure(reason, place, leftover(scope, prover, goal), explain=explain)
        raise NotProved(failure, is_for_want_of_proof=True) from None


def _by_induction(scope: Scope, prover: StepProver, statement: Term, citation: Citation) -> Theorem:
    if len(citation.values) != 1:
        raise InputError("induction takes one variable, as in induction(n)", citation.fact.place)
    induction = read_induction(scope, statement, citation.values[0].name)
    if isinstance(induction, OverSupport):
        return induction.conclude(scope.kernel, prover.prove(induction.hypothesis, statement))
    base = prover.prove(TRUE, induction.base)
    try:
        step = prover.prove(statement, induction.following)
    except Rejected:
        step = prover.prove(induction.hypothesis, induction.following)
    return induction.conclude(scope.kernel, base, step)


def _search(scope: Scope, guard: Term, goal: Term, local: Sequence[Premise], budget: Deadline) -> Proved:
    if goal.op == "and" and len(goal.args) > 1:  # each part may need facts of its own
        parts = [_search(scope, guard, part, local, budget) for part in goal.args]
        theorem = scope.kernel.arithmetic(implies(guard, goal), [part.theorem for part in parts])
        return Proved(theorem, tuple(dict.fromkeys(title for part in parts for title in part.citations)))
    known = scope.theorems
    guesses = islice(_guesses(scope, implies(guard, goal), known, local), _MAX_GUESSES)
    for prover in takewhile(lambda _: not budget.passed, guesses):
        with suppress(Rejected, PastLimit):
            theorem = replace(prover, budget=budget.within(budget.effort_left / 2)).prove(guard, goal)
            break
    else:
        raise Rejected("no proof was found")
    prover = replace(prover, facts=[*local, *(Premise(known[title]) for title in _used(theorem, known))])
    for spare in takewhile(lambda _: not budget.passed, prover.unfold):
        with suppress(Rejected, PastLimit):
            unfold = [definition for definition in prover.unfold if definition is not spare]
            fewer = replace(prover, unfold=unfold, budget=budget)
            theorem, prover = fewer.prove(guard, goal), fewer
    return Proved(theorem, _used(theorem, scope.definitions | known, [fact.theorem for fact in local]))


def _guesses(
    scope: Scope, statement: Term, known: dict[str, Theorem], local: Sequence[Premise]
) -> Iterator[StepProver]:
    """Ever more generous choices of definitions to unfold and of facts to use."""

    def prover(
        titles: Sequence[str], unfold: Sequence[Theorem], patience: int = _PATIENCE_PER_GUESS
    ) -> StepProver:
        facts = [*local, *(Premise(known[title]) for title in titles)]
        return StepProver(scope.kernel, facts, unfold, patience, frugal=True)

    definitions = scope.definitions_under(statement)
    yield prover([], definitions, 0)
    mentions = {title: symbols_in(theorem.statement) for title, theorem in known.items()}
    constants = {
        s for s, symbol in scope.kernel.symbols.items() if not symbol.arguments
    } - scope.definitions.keys()
    tried = []
    for depth in dict.fromkeys([0, 1, len(definitions), *range(2, len(definitions))]):
        unfold = definitions[:depth]
        present = symbols_in(prover([], unfold).unfolded(statement))
        within = [t for t in known if mentions[t] <= present | constants]
        touching = [t for t in known if t in within or mentions[t] & (present - constants)]
        for titles in (within, touching) if depth < 2 else (within,):
            if (titles, unfold) not in tried:
                tried.append((titles, unfold))
                yield prover(titles, unfold)


def _used(theorem: Theorem, named: dict[str, Theorem], earlier: Sequence[Theorem] = ()) -> tuple[str, ...]:
    """The named facts that the theorem was made from directly."""
    ends = {*named.values(), *earlier}
    seen = set(reachable([theorem], lambda current: () if current in ends else current.premises))
    return tuple(title for title, fact in named.items() if fact in seen)
