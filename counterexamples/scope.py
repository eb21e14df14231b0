"""Over which bandits, and under which sampling, a rule is asked to be improving."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import permutations

from counterexamples.witness import CandidateWitness, Counterexample, confirm
from symbolic.model.bandit_class import BanditClass
from symbolic.model.population import InfinitePopulation, MatrixSampling, Population
from symbolic.model.rule import Rule


@dataclass(frozen=True)
class Graph:
    """An individual's attention is the sum of the chances that others sample her."""

    nodes: Sequence[str]
    sampling: MatrixSampling

    @cached_property
    def most_watched(self) -> int | None:
        """Whoever's attention most exceeds her own sampling. None if the two are equal for everyone."""
        rows = self.sampling.rows
        rough = [-float(bool(row)) for row in rows]
        watchers: list[list[Fraction]] = [[] for _ in rows]
        for row in rows:
            for other, chance in row.items():
                watchers[other].append(chance)
                rough[other] += chance.numerator / chance.denominator
        by_attention = sorted(range(len(rows)), key=rough.__getitem__, reverse=True)
        return next((node for node in by_attention if sum(watchers[node]) > bool(rows[node])), None)

    def state(self, arms: dict[int, int], others: int, actions: int) -> Population:
        """Some nodes on their own `arms`, and all the `others` on one."""
        placement = (arms.get(node, others) for node in range(len(self.nodes)))
        return Population.placed(placement, actions, self.sampling)

    def state_of(self, found: Counterexample) -> Population:
        placement = (arm - 1 for arm in (found.placement or {}).values())
        return Population.placed(placement, len(found.arms), self.sampling)


@dataclass(frozen=True)
class CheckScope:
    """By default that of Theorem 1: every bandit, and any symmetric sampling."""

    bandits: BanditClass = field(default_factory=BanditClass)
    graph: Graph | None = None

    @property
    def is_symmetric(self) -> bool:
        return self.graph is None or self.graph.sampling.is_symmetric

    @property
    def has_equal_attention(self) -> bool:
        return self.graph is None or self.is_symmetric or self.graph.most_watched is None

    def is_as_for_two(self, rule: Rule) -> bool:
        """Whether any state is an average over pairs of individuals who follow that one rule."""
        return self.is_symmetric and not rule.degrees

    def acts_as_symmetric(self, rule: Rule) -> bool:
        """Under equal attention two groups sample each other equally often, which is all that two need."""
        return self.is_symmetric or (rule.actions == 2 and self.has_equal_attention)

    def confirm(self, rule: Rule, candidate: CandidateWitness) -> Counterexample | None:
        """A counterexample within this scope. One for two individuals is moved on to the graph."""
        (bandit, state), graph = candidate, self.graph
        if not self.bandits.contains(bandit):
            return None
        if graph is None or isinstance(state, InfinitePopulation):
            return confirm(rule, bandit, state)
        if state.sampling is graph.sampling:
            return confirm(rule, bandit, state, nodes=graph.nodes)
        if confirm(rule, bandit, state):
            node = next(node for node, row in enumerate(graph.sampling.rows) if row)
            for own, other in dict.fromkeys(permutations(state.individuals)):
                placed = graph.state({node: own}, other, len(bandit))
                if found := confirm(rule, bandit, placed, nodes=graph.nodes):
                    return found
        return None
