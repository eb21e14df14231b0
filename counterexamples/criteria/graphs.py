"""Sampling that is not symmetric, as Theorem 1 assumes it to be."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import ClassVar

from counterexamples.candidates.lotteries import Lottery
from counterexamples.candidates.near_ties import NUDGES, nudged_apart, shifted, uniform
from counterexamples.candidates.two_arms import ActionPair
from counterexamples.criteria.criterion import FailingPoint, ImitationCriterion
from counterexamples.criteria.theorem1 import Theorem1
from counterexamples.witness import CandidateWitness
from symbolic.conditions.theorem1 import Obligation, action_counts, action_pairs, ordered_pairs, payoff_domain
from symbolic.deadline import Deadline
from symbolic.language.terms import ZERO, Term, compare, substitute
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.population import Population
from symbolic.model.rule import Rule, X, Y

_FEW_NUDGES = NUDGES[:12]


def _copying_is(chance: Term, kind: str, rule: Rule) -> Iterator[Obligation]:
    """That is the chance of copying, whichever two actions meet."""
    actions = action_counts(rule)[0]
    for i, j in ordered_pairs(rule):
        claim = compare(rule.chance(i, j, j, actions), "==", chance)
        yield Obligation(kind, claim, payoff_domain(rule), i, j, actions)


class NeverDownhill(ImitationCriterion):
    """With sure payoffs, a rule that never copies someone worse off is improving under any sampling."""

    name = "Nobody ever switches to a lower sure payoff"
    conditions: ClassVar[Mapping[str, str]] = {"downhill": "nobody copies someone who earned less"}
    ledger_ids = ("extensions.graphs.never-downhill",)

    @property
    def applies(self) -> bool:
        return self.scope.bandits.name == "deterministic" and not self.scope.acts_as_symmetric(self.rule)

    def switching_obligations(self) -> Iterator[Obligation]:
        for obligation in _copying_is(ZERO, "downhill", self.rule):
            yield replace(obligation, domain=obligation.domain.given(compare(Y, "<", X)))


class UnequalAttention(ImitationCriterion):
    """If somebody is sampled more than she samples, only never switching is improving.

    Put her alone on the worse of two almost equal arms: more flows to that arm than from it.
    """

    name = "Nobody ever switches"
    conditions: ClassVar[Mapping[str, str]] = {"no switching": "nobody switches"}
    ledger_ids = ("extensions.graphs.never-switching",)

    @property
    def applies(self) -> bool:
        return not self.scope.has_equal_attention

    def sigma(self) -> dict[tuple[int, int], Term]:
        return dict.fromkeys(action_pairs(self.rule), ZERO)

    def switching_obligations(self) -> Iterator[Obligation]:
        return _copying_is(ZERO, "no switching", self.rule)

    def switching_candidates(self, at: FailingPoint, deadline: Deadline) -> Iterator[CandidateWitness]:
        sides, interval = [(side, self._state(side)) for side in at.pair.sides], self.rule.interval
        for nudge, payoffs, (side, state) in product(
            NUDGES, (interval, (at.point["x"], at.point["y"])), sides
        ):
            for arms in nudged_apart(uniform(payoffs), interval, nudge):
                yield CandidateWitness(side.candidate(*arms).bandit, state)

    def search(self, obligation: Obligation, deadline: Deadline) -> Iterator[CandidateWitness]:
        """Her arm is the other one less a little, since such bandits lie in the narrower classes."""
        pair, (low, high) = ActionPair(self.rule, *action_pairs(self.rule)[0]), self.rule.interval
        if support := self.scope.bandits.support:
            trials = [([x], y - x) for x, y in combinations(support, 2)]
        else:
            shifts = [(high - low) * nudge for nudge in _FEW_NUDGES]
            trials = [(payoffs, d) for d in shifts for payoffs in ([low], [high - d], [low, high - d])]
        state = self._state(pair)
        for payoffs, shift in trials:
            worse = uniform(payoffs)
            yield CandidateWitness(pair.candidate(worse, shifted(worse, shift), worse).bandit, state)

    def _state(self, pair: ActionPair) -> Population:
        graph = self.scope.graph
        assert graph
        assert graph.most_watched is not None
        return graph.state({graph.most_watched: pair.own}, pair.other, action_counts(self.rule)[0])


class EqualAttention(Theorem1):
    """With three actions and no symmetry, a flow can run round a cycle, so Theorem 1 is not enough.

    It is if f = ax + by + c: each meeting then gains (b − a)Δπ²/2, and a difference that cancels round
    every cycle.
    """

    name = "Equal attention and a rule that is affine in x and y"
    conditions: ClassVar[Mapping[str, str]] = {
        **Theorem1.conditions,
        "affine": "the chance of copying is affine in the payoffs",
    }
    ranks_by_sigma = False
    ledger_ids = ("extensions.graphs.affine",)
    is_necessary = False

    @property
    def applies(self) -> bool:
        return self.scope.has_equal_attention and not self.scope.acts_as_symmetric(self.rule)

    def switching_obligations(self) -> Iterator[Obligation]:
        yield from super().switching_obligations()
        low, high = self.rule.low, self.rule.high
        f = self.rule.chance(0, 1, 1, action_counts(self.rule)[0])
        corner, right, top = (
            substitute(f, {"x": x, "y": y}) for x, y in ((low, low), (high, low), (low, high))
        )
        plane = corner + ((right - corner) * (X - low) + (top - corner) * (Y - low)) / (high - low)
        yield from _copying_is(plane, "affine", self.rule)

    def switching_candidates(self, at: FailingPoint, deadline: Deadline) -> Iterator[CandidateWitness]:
        if at.obligation.kind != "affine":
            yield from super().switching_candidates(at, deadline)

    def search(self, obligation: Obligation, deadline: Deadline) -> Iterator[CandidateWitness]:
        """Three arms of almost equal means and unlike spreads, two of them at the ends of a one-way edge."""
        graph, (low, high), actions = self.scope.graph, self.rule.interval, self.rule.actions or 3
        assert graph
        assert graph.sampling.one_way_edge
        state = graph.state(dict(zip(graph.sampling.one_way_edge, (0, 1), strict=True)), 2, actions)
        for nudge, chance in product(_FEW_NUDGES, map(Fraction, ("1/2", "1/4", "3/4"))):
            wide = Lottery(low, high, chance).arm
            for doubled, single in permutations([Arm(wide.mean), wide]):
                for pair in nudged_apart(doubled, (low, high), nudge):
                    for arms in permutations([single, *pair]):
                        yield CandidateWitness(Bandit([*arms, *[low] * (actions - 3)]), state)

    def why_open(self, obligation: Obligation) -> str:
        if obligation.kind == "affine":
            return "sampling is not symmetric and the rule is not affine, but a search found no harm"
        return "sampling is not symmetric, and no counterexample was found within the class"
