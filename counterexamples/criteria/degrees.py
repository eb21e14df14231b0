"""Rules that mention degrees. Each edge of the graph is a population of two, with a rule of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import ClassVar, NamedTuple

from counterexamples.candidates.two_arms import ActionPair, between_groups
from counterexamples.criteria.classes import CLASS_CRITERIA, ClassCriterion
from counterexamples.criteria.criterion import FailingPoint, ImitationCriterion
from counterexamples.criteria.theorem1 import Theorem1
from counterexamples.scope import CheckScope, Graph
from counterexamples.witness import CandidateWitness
from symbolic.conditions import theorem1
from symbolic.conditions.outcome import Domain, Fails, Holds
from symbolic.conditions.prove import prove
from symbolic.conditions.theorem1 import Obligation
from symbolic.deadline import Deadline, Effort
from symbolic.language.terms import ZERO, Operand, Term, name, substitute
from symbolic.model.bandit import Bandit
from symbolic.model.degrees import DEGREE_NAMES, Degrees
from symbolic.model.population import Population
from symbolic.model.rule import NotARule, Rule

_OWN, _OTHER = map(name, DEGREE_NAMES)
_FORTH, _BACK = "forth ", "back "
"""The chances with which the ends of an edge sample each other, under names that no user can type."""
_FEW = 3
"""So many kinds of edge are as quickly taken one by one as all at once."""
_MOST_THRESHOLDS = 6


class _Kind(NamedTuple):
    """All that the rule and the sampling know of an edge."""

    degrees: Degrees
    forth: Fraction
    back: Fraction

    @property
    def values(self) -> dict[str, Operand]:
        return {**dict(zip(DEGREE_NAMES, self.degrees, strict=True)), _FORTH: self.forth, _BACK: self.back}

    @property
    def is_unweighted(self) -> bool:
        return self.forth * self.degrees[0] == 1 == self.back * self.degrees[1]


class EdgeByEdge(ImitationCriterion):
    """With each chance of copying weighted by the chance of sampling, every edge meets the usual condition.

    That is not necessary, since what one edge loses others may make up for.
    """

    sees_degrees = True
    name = "The condition on each edge"
    conditions: ClassVar[Mapping[str, str]] = {
        kind: f"on each edge, {words}"
        for kind, words in {**Theorem1.conditions, **ClassCriterion.conditions}.items()
    }
    is_necessary = False

    @property
    def applies(self) -> bool:
        return self.scope.graph is not None

    @property
    def ledger_ids(self) -> tuple[str, ...]:
        bandits = self.scope.bandits.name
        return (f"extensions.degrees.{'linear' if bandits == 'all' else bandits}",)

    def probability_obligations(self) -> list[Obligation]:
        return self._at_all_degrees(theorem1.probability_obligations(self.rule.at_degrees(_OWN, _OTHER)))

    def obligations(self) -> list[Obligation]:
        imitation = theorem1.imitation_obligations(self.rule.at_degrees(_OWN, _OTHER))
        return [*self._at_all_degrees(imitation), *self.switching_obligations()]

    def switching_obligations(self) -> Iterator[Obligation]:
        rule, actions = self.rule, theorem1.action_counts(self.rule)[0]
        for (i, j), is_mutual in product(theorem1.ordered_pairs(rule), (True, False)):
            kinds = [kind for kind in self._edges if bool(kind.back) == is_mutual]
            forth = name(_FORTH) * rule.at_degrees(_OWN, _OTHER).chance(i, j, j, actions)
            back = name(_BACK) * rule.at_degrees(_OTHER, _OWN).chance(j, i, i, actions) if is_mutual else ZERO
            for general in self._for_two(rule.between(forth, back)).switching_obligations() if kinds else ():
                at_once = len(kinds) > _FEW and all(kind.is_unweighted for kind in kinds)
                claim, domain = general.stronger or (general.claim, general.domain)
                shared = self._for_any_degrees(
                    substitute(claim, {_FORTH: 1 / _OWN, _BACK: 1 / _OTHER}), domain
                )
                for kind in kinds:
                    single = general.stronger and (substitute(claim, kind.values), domain)
                    yield Obligation(
                        general.kind,
                        substitute(general.claim, kind.values),
                        general.domain,
                        i,
                        j,
                        actions,
                        stronger=shared if at_once else single,
                        degrees=kind.degrees,
                    )

    def candidates(self, at: FailingPoint, deadline: Deadline) -> Iterator[CandidateWitness]:
        if at.obligation.kind == "imitation":
            bandits = [bandit for bandit, _ in super().candidates(at, deadline)]
            for bandit, state in product(bandits, self._states(at.obligation)):
                yield CandidateWitness(bandit, state)
        else:
            yield from self._between_groups(at.obligation, deadline, thorough=False)

    def search(self, obligation: Obligation, deadline: Deadline) -> Iterator[CandidateWitness]:
        if obligation.kind != "imitation":
            yield from self._between_groups(obligation, deadline, thorough=True)

    def _between_groups(
        self, failed: Obligation, deadline: Deadline, thorough: bool
    ) -> Iterator[CandidateWitness]:
        """In a state with two arms, the two groups act as two individuals do under an averaged rule."""
        effort = Effort.MODERATE if thorough else Effort.BRIEF
        for state in self._states(failed):
            inner = self._for_two(between_groups(self.rule, state, failed.own, failed.other).rule)
            for obligation in inner.switching_obligations():
                outcome = prove(
                    obligation.claim, obligation.domain, deadline.within(Effort.BRIEF), defined=True
                )
                pair, step = ActionPair(inner.rule, obligation.own, obligation.other), deadline.within(effort)
                with suppress(NotARule):  # which the obligations on the formula itself will show
                    bandits: Iterable[CandidateWitness] = ()
                    if thorough and not isinstance(outcome, Holds):
                        bandits = inner.search(obligation, step)
                    elif isinstance(outcome, Fails):
                        bandits = inner.candidates(FailingPoint(obligation, outcome.point, pair), step)
                    for two, _ in bandits:
                        arms = (two[arm == failed.other] for arm in range(failed.actions))
                        yield CandidateWitness(Bandit(arms), state)

    def _states(self, failed: Obligation) -> Iterator[Population]:
        """One arm for either end of an edge with those degrees, for both ends, or for the hubs."""
        rows = self._graph.sampling.rows
        ends = next(ends for kind, ends in self._edges.items() if failed.degrees in _both_ways(kind))
        thresholds = sorted({len(row) for row in rows}, reverse=True)[:-1]
        thresholds = thresholds[:: 1 + len(thresholds) // _MOST_THRESHOLDS]
        hubs = [tuple(node for node, row in enumerate(rows) if len(row) >= least) for least in thresholds]
        for group in dict.fromkeys([ends[:1], ends[1:], ends, *(nodes[:1] for nodes in hubs[:1]), *hubs]):
            yield self._graph.state(dict.fromkeys(group, failed.own), failed.other, failed.actions)
            if self.rule.uses_actions:
                yield self._graph.state(dict.fromkeys(group, failed.other), failed.own, failed.actions)

    def _for_two(self, rule: Rule) -> ImitationCriterion:
        criteria = (
            criterion(rule, CheckScope(self.scope.bandits)) for criterion in (*CLASS_CRITERIA, Theorem1)
        )
        return next(criterion for criterion in criteria if criterion.applies)

    def _at_all_degrees(self, obligations: list[Obligation]) -> list[Obligation]:
        pairs = dict.fromkeys(degrees for kind in self._edges for degrees in _both_ways(kind))
        return [
            replace(
                general,
                claim=substitute(general.claim, dict(zip(DEGREE_NAMES, degrees, strict=True))),
                stronger=self._for_any_degrees(general.claim, general.domain) if len(pairs) > _FEW else None,
                degrees=degrees,
            )
            for general, degrees in product(obligations, pairs)
        ]

    def _for_any_degrees(self, claim: Term, domain: Domain) -> tuple[Term, Domain]:
        return claim, Domain({**domain.box, **dict.fromkeys(DEGREE_NAMES, self._range)}, domain.where)

    @cached_property
    def _range(self) -> tuple[Fraction, Fraction]:
        degrees = [degree for kind in self._edges for degree in kind.degrees]
        return Fraction(min(degrees)), Fraction(max(degrees))

    @cached_property
    def _edges(self) -> dict[_Kind, tuple[int, int]]:
        """The ends of one edge of each kind. An edge that runs both ways is taken in one direction."""
        rows, edges = self._graph.sampling.rows, {}
        for node, row in enumerate(rows):
            for other, forth in row.items():
                back = rows[other].get(node, Fraction(0))
                if not back or (len(row), node) > (len(rows[other]), other):
                    edges[_Kind((len(row), len(rows[other])), forth, back)] = node, other
        return edges

    @property
    def _graph(self) -> Graph:
        assert self.scope.graph
        return self.scope.graph


def _both_ways(kind: _Kind) -> list[Degrees]:
    """The degrees at which the rule is applied on such an edge."""
    own, other = kind.degrees
    return [(own, other), (other, own)] if kind.back else [(own, other)]
