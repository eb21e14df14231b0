"""Settling the conditionals in a term, as far as a domain settles them.

A question that the prover leaves open only leaves a case standing, so every answer is exact.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from symbolic.conditions.outcome import Domain, Holds, Outcome
from symbolic.conditions.prove import prove
from symbolic.deadline import Deadline, Effort
from symbolic.language.operators import requirement, split
from symbolic.language.terms import FALSE, TRUE, Term, name, opposite, rewrite, subterms

MAX_CASES = 12


@dataclass(frozen=True)
class CaseProver:
    domain: Domain
    deadline: Deadline

    def given(self, *conditions: Term) -> CaseProver:
        return CaseProver(self.domain.given(*map(_opaque, conditions)), self.deadline)

    def ask(self, claim: Term) -> Outcome:
        """Whether the claim is true wherever it is defined."""
        return prove(_opaque(claim), self.domain, self.deadline.within(Effort.MODERATE), defined=True)

    def shows(self, claim: Term) -> bool:
        return isinstance(self.ask(claim), Holds)

    def is_defined(self, term: Term) -> bool:
        """At all payoffs, if it is at some: no payoff takes a divisor or a root out of its domain."""
        varying = (
            node
            for node in subterms(term)
            if (node.args[1] if node.op == "div" else node).names & {"x", "y", "z"}
        )
        claims = map(_opaque, filter(None, map(requirement, varying)))
        return all(
            isinstance(prove(c, self.domain, self.deadline.within(Effort.BRIEF)), Holds) for c in claims
        )

    @property
    def is_empty(self) -> bool:
        return self.shows(FALSE)

    def settled(self, condition: Term) -> Term:
        """True or false if the domain makes it so, or else the condition."""
        return TRUE if self.shows(condition) else FALSE if self.shows(opposite(condition)) else condition

    def needed(self, conditions: Sequence[Term]) -> list[Term]:
        """The conditions, without those that follow from the others."""
        kept = list(conditions)
        for condition in conditions:
            others = [other for other in kept if other is not condition]
            kept = others if self.given(*others).shows(condition) else kept
        return kept

    def resolved(self, term: Term) -> Term:
        """The term without the branches that cannot be taken."""
        if cases := split(term):
            condition, then, otherwise = cases
            if self.shows(condition):
                return self.resolved(then)
            # Where the arguments of max, min or abs tie, either branch will do.
            reverse = opposite(condition) if term.op == "if" else condition.with_args(condition.args[::-1])
            if self.shows(reverse):
                return self.resolved(otherwise)
        return term.with_args(map(self.resolved, term.args))

    def cases(self, term: Term) -> list[tuple[tuple[Term, ...], Term]]:
        """Conditions that part the domain, with the term's form in each part. If too many, just one."""
        found = list(islice(self._cases(term), MAX_CASES + 1))
        return found if len(found) <= MAX_CASES else [((), self.resolved(term))]

    def _cases(self, term: Term) -> Iterator[tuple[tuple[Term, ...], Term]]:
        term = self.resolved(term)
        node = _outermost_case(term)
        if node is None or (cases := split(node)) is None:
            yield (), term
            return
        for guard, branch in ((cases[0], cases[1]), (opposite(cases[0]), cases[2])):
            for guards, piece in self.given(guard)._cases(_replaced(term, node, branch)):
                yield (guard, *guards), piece


def _opaque(term: Term) -> Term:
    """Each value of an unspecified function is an unknown, so what is shown holds for every function."""
    return rewrite(term, lambda node: name(str(node)) if node.op == "apply" else node)


def _outermost_case(term: Term) -> Term | None:
    return term if split(term) else next(filter(None, map(_outermost_case, term.args)), None)


def _replaced(term: Term, old: Term, new: Term) -> Term:
    return rewrite(term, lambda node: new if node == old else node)
