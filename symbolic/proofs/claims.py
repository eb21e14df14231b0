"""Checking the proof of one claim, line by line."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from symbolic.errors import Place
from symbolic.kernel.rules import Theorem
from symbolic.kernel.sorts import CONDITION
from symbolic.kernel.syntax import PastLimit, Rejected, guarded, implies, symbols_in
from symbolic.language.terms import TRUE, Term, call, compare
from symbolic.proofs import outcome, source
from symbolic.proofs.domains import Domains
from symbolic.proofs.moves import Goal, scope_after
from symbolic.proofs.outcome import Addition, CheckedCalculation, CheckedStep, Failure, ProofPart, SideFact
from symbolic.proofs.outline import CalculationLink, Have, Outline, Rest, outline
from symbolic.proofs.scope import NamedLine, NotProved, Scope, display
from symbolic.proofs.steps import Proved, prove_step
from symbolic.tactics.matching import Premise
from symbolic.tactics.step import StepProver


class ProofSoFar(NamedTuple):
    """What the lines so far have shown, and the names that they have given."""

    scope: Scope
    facts: tuple[Premise, ...] = ()


class ClaimProof:
    """Making one reads the claim, and raises `InputError` if it is malformed."""

    def __init__(self, scope: Scope, domains: Domains, written: source.Proposition) -> None:
        self._scope, self._domains = scope, domains
        self._place = written.statement.place or written.name.place
        self.statement = scope.read(written.statement, CONDITION)
        goal = Goal.of(TRUE, self.statement)
        self._outline = outline(scope, goal, written.lines, written.citations, self._place)
        self._defined: list[Theorem] = []
        self.is_defined = False
        self.accepted: list[ProofPart] = []
        self.citations: dict[str, None] = {}
        self.additions: list[Addition] = []
        self.lemmas: list[SideFact] = []
        """What was shown apart, for the sake of a denominator, a root or a logarithm."""

    def check(self) -> Theorem:
        """The claim's theorem, or `NotProved`."""
        try:
            self._defined += self._domains.prove(self.statement, self._place, self._lemma)
            self.is_defined = not self._domains.awaits_recursions(self.statement)
            return self._with_domains(self._follow(self._outline, ProofSoFar(self._scope), self.accepted))
        except (Rejected, PastLimit) as error:
            raise NotProved(Failure(str(error), self._place)) from None
        except RecursionError:
            raise NotProved(Failure("written out, this is nested too deeply", self._place)) from None

    def is_vacuous(self, assumptions: Iterable[Theorem]) -> bool:
        """Whether the guard plainly contradicts the assumptions."""
        if (guard := guarded(self.statement)[0]) == TRUE:
            return False
        present = symbols_in(guard)
        facts = [Premise(theorem) for theorem in assumptions if symbols_in(theorem.statement) <= present]
        try:
            StepProver(self._scope.kernel, facts, []).prove(TRUE, call("not", guard))
        except (Rejected, PastLimit, RecursionError):
            return False
        return True

    def _follow(self, proof: Outline, context: ProofSoFar, accepted: list[ProofPart]) -> Theorem:
        """The theorem of the proof's goal."""
        goal, fixed = proof.goal, proof.goal.statement.names
        for part in proof.parts:
            scope = context.scope
            if isinstance(part, Have):
                theorem = self._have(goal.guard, part, context, accepted)
                if title := part.line.name:
                    scope = scope.with_line(title.text, NamedLine(goal.guard, part.condition, fixed, theorem))
            else:
                theorem = self._calculation(goal.guard, part, context, accepted)
            context = ProofSoFar(scope, (*context.facts, Premise(theorem, fixed)))
        if proof.rest:
            return self._move(goal.guard, proof.rest, context, accepted)
        if context.facts and context.facts[-1].theorem.statement == goal.statement:
            return context.facts[-1].theorem
        proved = self._step(goal, proof.citations, proof.place, context, is_last=True)
        accepted += proved.proof
        return proved.theorem

    def _step(
        self,
        goal: Goal,
        citations: source.Citations,
        place: Place,
        context: ProofSoFar,
        is_last: bool = False,
    ) -> Proved:
        proved = prove_step(context.scope, *goal, citations, place, context.facts)
        self.citations |= dict.fromkeys(proved.citations)
        return proved

    def _lemma(self, statement: Term, place: Place) -> Theorem | None:
        """A proof of something that a domain needs, and that no fact gives in one step."""
        return None

    def _require_defined(self, term: Term, guard: Term, line: source.Line, context: ProofSoFar) -> None:
        self._defined += self._domains.prove(term, line.place, self._lemma, guard, context.facts)

    def _have(self, guard: Term, have: Have, context: ProofSoFar, accepted: list[ProofPart]) -> Theorem:
        self._require_defined(have.condition, guard, have.line, context)
        if have.proof:
            own: list[ProofPart] = []
            theorem = self._follow(have.proof, context, own)
            citations = tuple(citation.fact.text for citation in have.line.citations or ())
            accepted.append(SideFact(display(have.condition), citations, tuple(own)))
            return theorem
        proved = self._step(Goal(guard, have.condition), have.line.citations, have.line.place, context)
        accepted.append(SideFact(display(have.condition), proved.citations, proved.proof, have.line.remark))
        return proved.theorem

    def _calculation(
        self, guard: Term, chain: Sequence[CalculationLink], context: ProofSoFar, accepted: list[ProofPart]
    ) -> Theorem:
        first, last = chain[0].relation.args[0], chain[-1].relation.args[1]
        theorems: list[Theorem] = []
        steps: list[CheckedStep] = []
        for link in chain:
            self._require_defined(link.relation, guard, link.line, context)
            proved = self._step(Goal(guard, link.relation), link.line.citations, link.line.place, context)
            if steps:
                accepted.pop()
            theorems.append(proved.theorem)
            steps.append(
                CheckedStep(
                    link.relation.op,
                    display(link.relation.args[1]),
                    proved.citations,
                    proved.proof,
                    link.line.remark,
                )
            )
            accepted.append(CheckedCalculation(display(first), tuple(steps)))
        relations = {link.relation.op for link in chain}
        relation = next(op for op in ("<", ">", "<=", ">=", "==") if op in relations)
        return self._scope.kernel.arithmetic(implies(guard, compare(first, relation, last)), theorems)

    def _move(self, guard: Term, rest: Rest, context: ProofSoFar, accepted: list[ProofPart]) -> Theorem:
        move, line = rest.move, rest.line
        self._require_defined(move.term, guard, line, context)
        sides = []
        if move.side:
            try:
                sides.append(self._step(move.side, line.citations, line.place, context))
            except NotProved as error:
                raise NotProved(replace(error.failure, reason=f"for {move.side_title}, {error}")) from None
        accepted += [part for side in sides for part in side.proof]
        variables = tuple(word.text for word in line.variables)
        citations = tuple(title for side in sides for title in side.citations)
        kind = "induct on a set" if line.kind == "induct" and not sides else line.kind
        accepted.append(outcome.CheckedMove(kind, variables, display(move.term), citations))
        context = context._replace(scope=scope_after(context.scope, move, line))
        return move.conclude(self._follow(rest.proof, context, accepted), *(side.theorem for side in sides))

    def _with_domains(self, theorem: Theorem) -> Theorem:
        """The same statement, resting also on whatever makes it and its assumptions defined."""
        kernel, domains, place = self._scope.kernel, self._domains, self._place
        theorem = kernel.arithmetic(self.statement, [theorem])
        # The claim holds whatever 1/0 is, so it may itself show that nothing divides by 0.
        itself = [Premise(theorem)]
        recursions = domains.prove_recursions(self.statement, place, self._lemma, itself)
        theorem = kernel.arithmetic(self.statement, [theorem, *self._defined, *recursions])
        checked = set()
        while waiting := [h for h in theorem.hypotheses if not h.is_definition and h not in checked]:
            checked.add(hypothesis := min(waiting, key=lambda h: h.name))
            try:
                proofs = domains.prove(hypothesis.statement, place, self._lemma, local=itself)
                proofs += domains.prove_recursions(hypothesis.statement, place, self._lemma, itself)
            except NotProved as error:
                raise NotProved(Failure(f"in the assumption {hypothesis.name}, {error}", place)) from None
            theorem = kernel.arithmetic(self.statement, [theorem, *proofs])
        return theorem
