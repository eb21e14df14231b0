"""Checking the proof of one claim, line by line."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from symbolic.errors import Place
from symbolic.kernel.rules import Theorem
from symbolic.kernel.sorts import CONDITION
from symbolic.kernel.syntax import PastLimit, Rejected, guarded, implies, symbols_in
from symbolic.language.terms import TRUE, Term, call, compare
from symbolic.proofs import outcome, source
from symbolic.proofs.domains import Domains
from symbolic.proofs.moves import Goal
from symbolic.proofs.outcome import Calculation, Failure, ProofPart, SideFact, Step
from symbolic.proofs.outline import Have, Link, Outline, Rest, outline
from symbolic.proofs.scope import NotProved, Scope, display
from symbolic.proofs.steps import Proved, prove_step
from symbolic.tactics.matching import Fact
from symbolic.tactics.step import StepProver


class ClaimProof:
    """Making one reads the claim, and raises `InputError` if it is malformed."""

    def __init__(self, scope: Scope, domains: Domains, written: source.Claim) -> None:
        self._scope, self._domains = scope, domains
        self._place = written.statement.place or written.name.place
        self.statement = scope.read(written.statement, CONDITION)
        goal = Goal.of(TRUE, self.statement)
        self._outline = outline(scope, goal, written.lines, written.citations, self._place)
        self._defined: list[Theorem] = []
        self.is_defined = False
        self.accepted: list[ProofPart] = []
        self.citations: dict[str, None] = {}

    def check(self) -> Theorem:
        """The claim's theorem, or `NotProved`."""
        try:
            self._defined += self._domains.prove(self.statement, self._place)
            self.is_defined = not self._domains.awaits_recursions(self.statement)
            return self._with_domains(self._follow(self._outline, [], self.accepted))
        except (Rejected, PastLimit) as error:
            raise NotProved(Failure(str(error), self._place)) from None
        except RecursionError:
            raise NotProved(Failure("written out, this is nested too deeply", self._place)) from None

    def is_vacuous(self, assumptions: Iterable[Theorem]) -> bool:
        """Whether the guard plainly contradicts the assumptions."""
        if (guard := guarded(self.statement)[0]) == TRUE:
            return False
        present = symbols_in(guard)
        facts = [Fact(theorem) for theorem in assumptions if symbols_in(theorem.statement) <= present]
        try:
            StepProver(self._scope.kernel, facts, []).prove(TRUE, call("not", guard))
        except (Rejected, PastLimit, RecursionError):
            return False
        return True

    def _follow(self, proof: Outline, outer: Sequence[Fact], accepted: list[ProofPart]) -> Theorem:
        """The theorem of the proof's goal. `outer` holds what the lines around it have shown."""
        goal, local = proof.goal, list(outer)
        for part in proof.parts:
            if isinstance(part, Have):
                theorem = self._have(goal.guard, part, local, accepted)
            else:
                theorem = self._calculation(goal.guard, part, local, accepted)
            local.append(Fact(theorem, goal.statement.names))
        if proof.rest:
            return self._move(goal.guard, proof.rest, local, accepted)
        if local and local[-1].theorem.statement == goal.statement:
            return local[-1].theorem
        return self._step(goal, proof.citations, proof.place, local).theorem

    def _step(self, goal: Goal, citations: source.Citations, place: Place, local: Sequence[Fact]) -> Proved:
        proved = prove_step(self._scope, *goal, citations, place, local)
        self.citations |= dict.fromkeys(proved.citations)
        return proved

    def _require_defined(self, term: Term, guard: Term, line: source.Line, local: Sequence[Fact]) -> None:
        self._defined += self._domains.prove(term, line.place, guard, local)

    def _have(self, guard: Term, have: Have, local: Sequence[Fact], accepted: list[ProofPart]) -> Theorem:
        self._require_defined(have.condition, guard, have.line, local)
        if have.proof:
            own: list[ProofPart] = []
            theorem = self._follow(have.proof, local, own)
            citations = tuple(citation.fact.text for citation in have.line.citations or ())
            accepted.append(SideFact(display(have.condition), citations, tuple(own)))
            return theorem
        proved = self._step(Goal(guard, have.condition), have.line.citations, have.line.place, local)
        accepted.append(SideFact(display(have.condition), proved.citations))
        return proved.theorem

    def _calculation(
        self, guard: Term, chain: Sequence[Link], local: Sequence[Fact], accepted: list[ProofPart]
    ) -> Theorem:
        first, last = chain[0].relation.args[0], chain[-1].relation.args[1]
        theorems: list[Theorem] = []
        steps: list[Step] = []
        for link in chain:
            self._require_defined(link.relation, guard, link.line, local)
            proved = self._step(Goal(guard, link.relation), link.line.citations, link.line.place, local)
            if steps:
                accepted.pop()
            theorems.append(proved.theorem)
            steps.append(Step(link.relation.op, display(link.relation.args[1]), proved.citations))
            accepted.append(Calculation(display(first), tuple(steps)))
        relations = {link.relation.op for link in chain}
        relation = next(op for op in ("<", ">", "<=", ">=", "==") if op in relations)
        return self._scope.kernel.arithmetic(implies(guard, compare(first, relation, last)), theorems)

    def _move(self, guard: Term, rest: Rest, local: Sequence[Fact], accepted: list[ProofPart]) -> Theorem:
        move, line = rest.move, rest.line
        self._require_defined(move.term, guard, line, local)
        sides = []
        if move.side:
            try:
                sides.append(self._step(move.side, line.citations, line.place, local))
            except NotProved as error:
                raise NotProved(replace(error.failure, reason=f"for {move.side_title}, {error}")) from None
        variables = tuple(word.text for word in line.variables)
        citations = tuple(title for side in sides for title in side.citations)
        kind = "induct on a set" if line.kind == "induct" and not sides else line.kind
        accepted.append(outcome.Move(kind, variables, display(move.term), citations))
        return move.conclude(self._follow(rest.proof, local, accepted), *(side.theorem for side in sides))

    def _with_domains(self, theorem: Theorem) -> Theorem:
        """The same statement, resting also on whatever makes it and its assumptions defined."""
        kernel, domains, place = self._scope.kernel, self._domains, self._place
        theorem = kernel.arithmetic(self.statement, [theorem])
        # The claim holds whatever 1/0 is, so it may itself show that a recursion never divides by 0.
        itself = [Fact(theorem)]
        recursions = domains.prove_recursions(self.statement, place, itself)
        theorem = kernel.arithmetic(self.statement, [theorem, *self._defined, *recursions])
        checked = set()
        while waiting := [h for h in theorem.hypotheses if not h.is_definition and h not in checked]:
            checked.add(hypothesis := min(waiting, key=lambda h: h.name))
            try:
                proofs = domains.prove(hypothesis.statement, place)
                proofs += domains.prove_recursions(hypothesis.statement, place, itself)
            except NotProved as error:
                raise NotProved(Failure(f"in the assumption {hypothesis.name}, {error}", place)) from None
            theorem = kernel.arithmetic(self.statement, [theorem, *proofs])
        return theorem
