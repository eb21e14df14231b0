"""Theorem 1: over all bandits, a rule is improving exactly when it imitates with net switching σ(y − x)."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import ClassVar

from counterexamples.candidates.shrink import simplest_bandits
from counterexamples.candidates.two_arms import ActionPair, on_payoffs
from counterexamples.criteria.criterion import ImitationCriterion
from counterexamples.witness import Candidate
from symbolic.conditions.bisection import peak
from symbolic.conditions.theorem1 import Obligation, action_pairs, linearity_obligations, switching_rate
from symbolic.deadline import Deadline
from symbolic.language.addends import uncancelled
from symbolic.language.exact import Point, value_at
from symbolic.language.reals import term_of, tidy
from symbolic.language.terms import Term

_TOO_FAINT = 1e-30


class Theorem1(ImitationCriterion):
    name = "Theorem 1"
    conditions: ClassVar[Mapping[str, str]] = {
        "sign": "σ ≥ 0",
        "linearity": "net switching is linear in the payoffs",
    }
    ledger_ids: ClassVar[tuple[str, ...]] = (
        "schlag.theorem1", "schlag.lemma1", "schlag.eq7", "schlag.eq10", "schlag.eq17",
    )  # fmt: skip
    ranks_by_sigma = True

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
        for pair, rate in self._rates.items():
            yield from linearity_obligations(self.rule, *pair, rate)

    def switching_candidates(
        self, pair: ActionPair, obligation: Obligation, point: Point, deadline: Deadline
    ) -> Iterator[Candidate]:
        if not self.scope.bandits.is_everything:
            return
        yield from simplest_bandits(pair)
        low, high = self.rule.interval
        points = [point]
        residual = uncancelled(obligation.claim.args[0] - obligation.claim.args[1])
        if obligation.domain.box and abs(float(value_at(residual, point))) < _TOO_FAINT:
            # The tail of a narrow bump would need absurdly fine probabilities, so look for its top.
            points.insert(0, peak(residual, obligation.domain.box, deadline))
        for place in points:
            yield from on_payoffs(pair, [low, high, place["x"], place["y"], (low + high) / 2], deadline)
