"""Checking the proof of one claim, line by line."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from symbolic.errors import InputError, Place
from symbolic.kernel.rules import Theorem
from symbolic.kernel.sorts import CONDITION, REAL
from symbolic.kernel.syntax import PastLimit, Rejected, guarded, implies, symbols_in
from symbolic.language.terms import TRUE, Term, call, compare
from symbolic.proofs import source
from symbolic.proofs.denominators import Denominators
from symbolic.proofs.outcome import Calculation, Failure, SideFact, Step
from symbolic.proofs.scope import NotProved, Scope, display
from symbolic.proofs.steps import prove_step
from symbolic.proofs.tactics import ORDERS, Fact, Prover


@dataclass(frozen=True)
class _Link:
    """A statement that one line asks for."""

    goal: Term
    line: source.Line


class ClaimProof:
    """Making one reads the claim, and raises `InputError` if it is malformed."""

    def __init__(self, scope: Scope, denominators: Denominators, written: source.Claim) -> None:
        self._scope, self._denominators, self._written = scope, denominators, written
        self.statement = scope.read(written.statement, CONDITION)
        self._guard, self._conclusion = guarded(self.statement)
        self._chains = self._read_chains()
        for citations in [written.citations, *(line.citations for line in written.lines)]:
            scope.require_known(citations)
        self._local: list[Fact] = []
        self._defined: list[Theorem] = []
        self.is_defined = False
        self.accepted: list[Calculation | SideFact] = []
        self.citations: dict[str, None] = {}

    def _read_chains(self) -> list[list[_Link]]:
        """The calculations, and the side facts as chains of one link."""
        chains: list[list[_Link]] = []
        last = self._conclusion.args[0] if self._conclusion.op in ORDERS else None
        lines = self._written.lines
        for position, line in enumerate(lines):
            previous = lines[position - 1].kind if position else None
            term = self._scope.read(line.term, CONDITION if line.kind == "have" else REAL)
            if line.kind == "have":
                chains.append([_Link(term, line)])
            elif line.kind == "start":
                if not lines[position + 1 :] or lines[position + 1].kind not in ORDERS:
                    raise InputError(
                        "this calculation has no steps", line.place, "A step starts with =, <= or >=."
                    )
                last = term
            elif last is None or previous == "have":
                raise InputError("this step has no line before it to start from", line.place)
            else:
                if previous not in ORDERS:
                    chains.append([])
                chains[-1].append(_Link(compare(last, line.kind, term), line))
                if {"<", ">"} <= {link.goal.op[0] for link in chains[-1]}:
                    raise InputError("this calculation goes both up and down", line.place)
                last = term
        return chains

    def check(self) -> Theorem:
        """The claim's theorem, or `NotProved`."""
        place = self._written.statement.place or self._written.name.place
        try:
            self._defined += self._denominators.prove(self.statement, place)
            self.is_defined = True
            for chain in self._chains:
                self._local.append(Fact(self._follow(chain), self.statement.names))
            if self._local and self._local[-1].theorem.statement == self.statement:
                theorem = self._local[-1].theorem
            else:
                theorem = self._step(self._conclusion, self._written.citations, place)[0]
            return self._with_denominators(theorem, place)
        except (Rejected, PastLimit) as error:
            raise NotProved(Failure(str(error), place)) from None
        except RecursionError:
            raise NotProved(Failure("written out, this is nested too deeply", place)) from None

    def is_vacuous(self, assumptions: Iterable[Theorem]) -> bool:
        """Whether the guard plainly contradicts the assumptions."""
        if self._guard == TRUE:
            return False
        present = symbols_in(self._guard)
        facts = [Fact(theorem) for theorem in assumptions if symbols_in(theorem.statement) <= present]
        try:
            Prover(self._scope.kernel, facts, []).prove(TRUE, call("not", self._guard))
        except (Rejected, PastLimit, RecursionError):
            return False
        return True

    def _step(self, goal: Term, citations: source.Citations, place: Place) -> tuple[Theorem, tuple[str, ...]]:
        proved = prove_step(self._scope, self._guard, goal, citations, place, self._local)
        self.citations |= dict.fromkeys(proved.citations)
        return proved.theorem, proved.citations

    def _follow(self, chain: list[_Link]) -> Theorem:
        theorems: list[Theorem] = []
        steps: list[Step] = []
        for link in chain:
            goal, line = link.goal, link.line
            self._defined += self._denominators.prove(goal, line.place, self._guard, self._local)
            theorem, citations = self._step(goal, line.citations, line.place)
            if line.kind == "have":
                self.accepted.append(SideFact(display(goal), citations))
                return theorem
            if steps:
                self.accepted.pop()
            theorems.append(theorem)
            steps.append(Step(goal.op, display(goal.args[1]), citations))
            self.accepted.append(Calculation(display(chain[0].goal.args[0]), tuple(steps)))
        relations = {link.goal.op for link in chain}
        relation = next(op for op in ("<", ">", "<=", ">=", "==") if op in relations)
        whole = compare(chain[0].goal.args[0], relation, chain[-1].goal.args[1])
        return self._scope.kernel.arithmetic(implies(self._guard, whole), theorems)

    def _with_denominators(self, theorem: Theorem, place: Place) -> Theorem:
        """The same statement, resting also on whatever makes it and its assumptions defined."""
        checked = set()
        theorem = self._scope.kernel.arithmetic(self.statement, [theorem, *self._defined])
        while waiting := [h for h in theorem.hypotheses if not h.is_definition and h not in checked]:
            checked.add(hypothesis := min(waiting, key=lambda h: h.name))
            try:
                proofs = self._denominators.prove(hypothesis.statement, place)
            except NotProved as error:
                raise NotProved(Failure(f"in the assumption {hypothesis.name}, {error}", place)) from None
            theorem = self._scope.kernel.arithmetic(self.statement, [theorem, *proofs])
        return theorem
