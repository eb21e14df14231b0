"""Reinforcement rules. With h(p, x) the new chance, the step r = (h − p)/(1 − p) must be a rising line in x.

Among three or more actions it is one line at every p. Between two, it need only be the same at p and 1 − p.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import ClassVar

from counterexamples.candidates.mixed_actions import harmful_mixed_actions
from counterexamples.criteria.criterion import Criterion, FailingPoint
from counterexamples.witness import CandidateWitness
from symbolic.conditions.outcome import Domain
from symbolic.conditions.theorem1 import Obligation, payoff_domain
from symbolic.deadline import Deadline
from symbolic.language.terms import Term, between, compare, name, number, substitute
from symbolic.model.reinforcement import CHANCE
from symbolic.model.rule import X

_P, _HALF = name(CHANCE), Fraction(1, 2)


class Reinforcement(Criterion):
    reinforces = True
    name = "The reinforcement theorem"
    conditions: ClassVar[Mapping[str, str]] = {
        "probability": "it is defined, and a probability, whatever the chance and the payoff",
        "line": "the step (h − p)/(1 − p) is a + bx, with the same a and b for all the actions",
        "slope": "b ≥ 0",
    }
    sampling = "at any mixed action"
    states = "at any mixed action that is not a pure one"

    @property
    def applies(self) -> bool:
        return self.scope.bandits.is_everything and self.scope.graph is None

    @property
    def ledger_ids(self) -> tuple[str, ...]:
        return (f"extensions.reinforcement.{'two' if self.rule.actions == 2 else 'many'}",)

    def probability_obligations(self) -> list[Obligation]:
        return [self._obligation("probability", between(0, self.rule.formula, 1))]

    def obligations(self) -> list[Obligation]:
        rule = self.rule
        other = 1 - _P if rule.actions == 2 else number(_HALF)
        worst, best = (substitute(rule.formula, {CHANCE: other, "x": end}) for end in (rule.low, rule.high))
        line = worst + (best - worst) * (X - rule.low) / (rule.high - rule.low)
        same_step = compare((rule.formula - _P) * (1 - other), "==", (line - other) * (1 - _P))
        return [self._obligation("line", same_step), self._obligation("slope", compare(best, ">=", worst))]

    def candidates(self, at: FailingPoint, deadline: Deadline) -> Iterator[CandidateWitness]:
        return harmful_mixed_actions(self.rule, at.point[CHANCE], at.point["x"], deadline)

    def search(self, obligation: Obligation, deadline: Deadline) -> Iterator[CandidateWitness]:
        return harmful_mixed_actions(self.rule, _HALF, self.rule.interval[0], deadline)

    def _obligation(self, kind: str, claim: Term) -> Obligation:
        payoffs = payoff_domain(self.rule, "x")
        closed = Domain({CHANCE: (Fraction(0), Fraction(1)), **payoffs.box}, payoffs.where)
        domain = closed.given(compare(_P, ">", 0), compare(_P, "<", 1))
        return Obligation(kind, claim, domain, 0, 1, self.rule.actions or 2)
