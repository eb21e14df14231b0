"""A claim whose missing proof, large steps and denominators are left to the automatic prover."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from symbolic.errors import InputError, Place
from symbolic.kernel.rules import Theorem
from symbolic.kernel.syntax import PastLimit, Rejected
from symbolic.language.terms import TRUE, Term
from symbolic.proofs import source
from symbolic.proofs.automation import EFFORT_FOR_A_STEP, Automation, ProposedProof
from symbolic.proofs.claims import ClaimProof, ProofSoFar
from symbolic.proofs.domains import Domains
from symbolic.proofs.moves import Goal
from symbolic.proofs.outcome import Addition, AdditionKind, Failure, OpenClaim, ProofPart, SideFact
from symbolic.proofs.outline import outline
from symbolic.proofs.scope import NotProved, Scope, display
from symbolic.proofs.steps import Proved, prove_step
from symbolic.prover.problem import LARGE_THEORY

_EARLY_ROUNDS = 4


class AssistedProof(ClaimProof):
    """`additions` gets the lines that the prover found, once they have been checked."""

    def __init__(
        self, scope: Scope, domains: Domains, written: source.Proposition, automation: Automation, effort: int
    ) -> None:
        """`effort` is for the claim as a whole, if it has no proof."""
        super().__init__(scope, domains, written)
        self._automation, self._written = automation, written
        self._is_checking_a_proposal = False
        self._effort = effort

    def _step(
        self,
        goal: Goal,
        citations: source.Citations,
        place: Place,
        context: ProofSoFar,
        is_last: bool = False,
    ) -> Proved:
        if self._is_checking_a_proposal:
            return super()._step(goal, citations, place, context)
        if self._written.is_bare:
            return self._whole(goal, place, context)
        try:
            return super()._step(goal, citations, place, context)
        except NotProved as error:
            if not error.is_for_want_of_proof:
                raise
            for found in self._found(goal, citations, context, EFFORT_FOR_A_STEP):
                if found:
                    proved, proposal = found
                    statement, *_ = self._automation.spelled(context.scope, goal.conclusion)
                    kind: AdditionKind = (
                        "step" if not is_last else "ending" if citations is None else "cited ending"
                    )
                    self.additions.append(Addition(kind, place, proposal.text, proposal.variables, statement))
                    return proved
            raise

    def _whole(self, goal: Goal, place: Place, context: ProofSoFar) -> Proved:
        if not self._automation.options.is_on:
            with suppress(NotProved):
                return super()._step(goal, (), place, context)
            raise NotProved(Failure("it has no proof, and the search is off", place))
        # In a large theory, a few of its facts often give a claim in one step, which is quickest found so.
        rounds = self._found(goal, None, context, self._effort, may_be_refuted=True)
        early = islice(rounds, 0 if len(context.scope.facts) > LARGE_THEORY else _EARLY_ROUNDS)
        if not (found := next(filter(None, early), None)):
            try:
                proved = prove_step(context.scope, *goal, None, place, context.facts, EFFORT_FOR_A_STEP)
            except NotProved:
                if not (found := next(filter(None, rounds), None)):
                    raise
            else:
                self.citations |= dict.fromkeys(proved.citations)
                line = f"hence by {', '.join(proved.citations) or 'arithmetic'}"
                self.additions.append(Addition("proof", place, (line,)))
                return proved
        self.additions.append(Addition("proof", place, found[1].text, found[1].variables))
        return found[0]

    def _lemma(self, statement: Term, place: Place) -> Theorem | None:
        """It becomes a claim of its own, where a check without the search can look it up."""
        text, statement, scope, variables = self._automation.spelled(self._scope, statement)
        effort = max(self._effort // 4 if self._written.is_bare else 0, EFFORT_FOR_A_STEP)
        for found in self._found(Goal.of(TRUE, statement), None, ProofSoFar(scope), effort):
            if found:
                proved, proposal = found
                self._automation.keep(variables)
                title = self._automation.new_title(f"{self._written.name.text}_defined", scope)
                variables = {**variables, **proposal.variables}
                self.additions.append(Addition("claim", place, proposal.text, variables, f"{title}: {text}"))
                self.lemmas.append(SideFact(display(statement), proved.citations, proved.proof, title))
                self._scope.claims[title] = self._automation.lemmas[title] = proved.theorem
                return proved.theorem
        return None

    def _found(
        self,
        goal: Goal,
        citations: source.Citations,
        context: ProofSoFar,
        effort: int,
        may_be_refuted: bool = False,
    ) -> Iterator[tuple[Proved, ProposedProof] | None]:
        """None stands for a round that failed. It ends early if the claim is refuted meanwhile."""
        if not self._automation.options.is_on:
            return
        inner = Goal.of(*goal)
        for proposal in chain(
            self._automation.saved_proposals(self._written.name.text, context.scope),
            self._automation.proposals(context.scope, inner, citations, context.facts, effort),
        ):
            if isinstance(proposal, ProposedProof):
                if proved := self._checked(inner, proposal, context):
                    self._automation.keep(proposal.variables)
                    theorem = self._scope.kernel.arithmetic(goal.statement, [proved.theorem])
                    yield replace(proved, theorem=theorem), proposal
                continue
            question = OpenClaim(self.statement, self._scope.setting(), self.is_defined)
            if may_be_refuted and self._automation.options.is_refuted(question, proposal):
                return
            yield None

    def _checked(self, goal: Goal, proposal: ProposedProof, context: ProofSoFar) -> Proved | None:
        """By the ordinary checker. A proposal that fails leaves no trace."""
        before = self.citations, list(self._defined), self._is_checking_a_proposal
        self.citations, self._is_checking_a_proposal = {}, True
        accepted: list[ProofPart] = []
        try:
            lines = outline(proposal.scope, goal, proposal.lines, proposal.citations, self._place)
            theorem = self._follow(lines, context._replace(scope=proposal.scope), accepted)
        except (NotProved, Rejected, PastLimit, InputError):
            self._defined = before[1]
            return None
        else:
            before[0].update(self.citations)
            return Proved(theorem, tuple(self.citations), tuple(accepted))
        finally:
            self.citations, _, self._is_checking_a_proposal = before
