"""Theorem 1: over all bandits, a rule is improving exactly when it imitates with net switching σ(y − x)."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import ClassVar

from counterexamples.candidates.two_arms import ActionPair, on_payoffs
from counterexamples.criteria.criterion import FailingPoint, ImitationCriterion
from counterexamples.witness import CandidateWitness
from symbolic.conditions.bisection import peak
from symbolic.conditions.theorem1 import Obligation, action_pairs, linearity_obligations, switching_rate
from symbolic.deadline import Deadline
from symbolic.language.addends import uncancelled
from symbolic.language.exact import value_at
from symbolic.language.reals import term_of, tidy
from symbolic.language.terms import Term

_TOO_FAINT = 1e-30


class Theorem1(ImitationCriterion):
    name = "Theorem 1"
    conditions: ClassVar[Mapping[str, str]] = {
        "sign": "σ ≥ 0",
        "linearity": "net switching is linear in the payoffs",
    }
    ranks_by_sigma = True

    @property
    def ledger_ids(self) -> tuple[str, ...]:
        if not self.scope.is_symmetric:
            return "extensions.classes.linear", "extensions.graphs.balanced"
        return "schlag.theorem1", "schlag.lemma1", "schlag.eq7", "schlag.eq10", "schlag.eq17"

    @property
    def applies(self) -> bool:
        return self.scope.acts_as_symmetric(self.rule)

    def sigma(self) -> dict[tuple[int, int], Term]:
        return self._rates

    @cached_property
    def _rates(self) -> dict[tuple[int, int], Term]:
        rule, pairs = self.rule, action_pairs(self.rule)
        if rule.parameters:
            return {pair: switching_rate(rule, *pair) for pair in pairs}
        low, high = rule.interval
        return {pair: term_of(tidy(ActionPair(rule, *pair).net(low, high) / (high - low))) for pair in pairs}

    def switching_obligations(self) -> Iterator[Obligation]:
        for pair, rate in self.sigma().items():
            yield from linearity_obligations(self.rule, *pair, rate)

    def switching_candidates(self, at: FailingPoint, deadline: Deadline) -> Iterator[CandidateWitness]:
        if not self.scope.bandits.is_everything:
            return
        claim, box = at.obligation.claim, at.obligation.domain.box
        low, high = self.rule.interval
        at.pair.net(at.point["x"], at.point["y"])  # raises `NotARule` if that is why the claim fails
        points, residual = [at.point], uncancelled(claim.args[0] - claim.args[1])
        if box and abs(float(value_at(residual, at.point))) < _TOO_FAINT:
            # The tail of a narrow bump would need absurdly fine probabilities, so look for its top.
            points.insert(0, peak(residual, box, deadline))
        for point in points:
            yield from on_payoffs(at.pair, [low, high, point["x"], point["y"], (low + high) / 2], deadline)
