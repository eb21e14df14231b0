"""Over which bandits, and under which sampling, a rule is asked to be improving."""

from __future__ import annotations

from dataclasses import dataclass, field

from counterexamples.classes import within_class
from counterexamples.decide import over_all_bandits
from counterexamples.decision import Decision, Record, Verdict, refuted, undecided
from counterexamples.networks import (
    NEVER_DOWNHILL,
    NEVER_SWITCHES,
    Graph,
    downhill_obligations,
    in_a_whirl,
    never_downhill,
    no_switching_obligations,
    on_shifted_arms,
    under_unequal_attention,
)
from counterexamples.two_samples import THEOREM, over_two_samples
from symbolic.conditions import theorem1, two_samples
from symbolic.conditions.classes import BanditClass
from symbolic.conditions.theorem1 import Obligation
from symbolic.deadline import Deadline
from symbolic.model.rule import Rule


@dataclass(frozen=True)
class Scope:
    """By default that of Theorem 1: every bandit, and any symmetric sampling."""

    bandits: BanditClass = field(default_factory=BanditClass)
    graph: Graph | None = None

    def criterion(self, rule: Rule, record: Record, deadline: Deadline) -> Decision:
        if rule.samples > 1:
            return over_two_samples(rule, record, deadline)
        graph, everything = self.graph, self.bandits.is_everything
        unequal = graph is not None and graph.most_watched is not None
        if self._rests_on_sure_payoffs(rule) and (
            proved := never_downhill(rule, record, deadline.share(0.3))
        ):
            return proved
        if graph and unequal:
            decision = under_unequal_attention(graph, rule, record, deadline.share(0.5))
            found = decision.counterexample
            if (
                everything
                or decision.verdict is Verdict.IMPROVING
                or (found and self.bandits.contains(found.arms))
            ):
                return decision
            if found := on_shifted_arms(graph, rule, self.bandits, deadline.share(0.5)):
                return refuted(found)
        if everything:
            decision = over_all_bandits(rule, record, deadline)
        else:
            decision = within_class(self.bandits, rule, record, deadline)
        if graph is None or decision.verdict is Verdict.UNDECIDED:
            return decision
        if decision.counterexample and (found := graph.seated(rule, decision.counterexample)):
            return refuted(found)
        if decision.verdict is Verdict.IMPROVING and self._acts_as_symmetric(rule):
            return decision
        if decision.verdict is Verdict.IMPROVING and everything:
            return in_a_whirl(graph, rule, record, decision, deadline)
        return undecided("sampling is not symmetric, and no counterexample was found within the class")

    def theorem(self, rule: Rule) -> str:
        if self._rests_on_sure_payoffs(rule):
            return NEVER_DOWNHILL
        if not self._acts_as_symmetric(rule):
            return NEVER_SWITCHES
        if self.bandits.is_everything:
            return "Theorem 1" if rule.samples == 1 else THEOREM
        return f"Lemma 1, on {self.bandits.description}"

    def ranks_by_sigma(self, rule: Rule) -> bool:
        """Whether Proposition 1 applies. Elsewhere a rule with the largest σ can be beaten."""
        return self.bandits.is_everything and self._acts_as_symmetric(rule)

    def _rests_on_sure_payoffs(self, rule: Rule) -> bool:
        return self.bandits.name == "deterministic" and not self._acts_as_symmetric(rule)

    def _acts_as_symmetric(self, rule: Rule) -> bool:
        graph = self.graph
        return (
            graph is None or graph.one_way_edge is None or (rule.actions == 2 and graph.most_watched is None)
        )

    def obligations(self, rule: Rule) -> list[Obligation] | None:
        """Pointwise claims that make a rule improving in this scope, if there are such."""
        if rule.samples > 1:
            return two_samples.improvement_obligations(rule)
        if self._rests_on_sure_payoffs(rule):
            return downhill_obligations(rule)
        imitation = theorem1.imitation_obligations(rule)
        if not self._acts_as_symmetric(rule):
            unequal = self.graph is not None and self.graph.most_watched is not None
            return imitation + no_switching_obligations(rule) if unequal else None
        if not self.bandits.is_everything:
            return imitation + self.bandits.obligations(rule)
        return imitation + [
            o for pair in theorem1.action_pairs(rule) for o in theorem1.linearity_obligations(rule, *pair)
        ]

    def is_characterised(self, rule: Rule) -> bool:
        """Whether the obligations are necessary too."""
        if self.bandits.is_everything:
            return rule.samples == 1 or rule.actions in (None, 2)
        imitating = not theorem1.imitation_obligations(rule)
        return imitating and self._acts_as_symmetric(rule) and self.bandits.is_characterised(rule)
