"""The decision under a given sampling matrix, which need not be symmetric as Theorem 1 assumes.

Call an individual's attention the sum of the chances that others sample her. If somebody's attention
differs from her own chance of sampling, put her alone on one of two almost equal arms: more flows one
way than the other, so any rule that ever switches can be made to lose. If nobody's differs, the two
flows between two groups are equal and Theorem 1 stands for two actions, but three can form a whirl.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations, permutations, product, takewhile

from counterexamples.construct import Lottery, mixed
from counterexamples.decide import imitation_failure
from counterexamples.decision import Decision, Record, refuted, undecided
from counterexamples.witness import Counterexample, confirm
from symbolic.conditions.classes import BanditClass
from symbolic.conditions.outcome import Fails, Holds, Undecided
from symbolic.conditions.theorem1 import (
    Obligation,
    action_counts,
    action_pairs,
    imitation_obligations,
    payoff_domain,
)
from symbolic.deadline import Deadline
from symbolic.language.exact import Point
from symbolic.language.reals import Number
from symbolic.language.terms import ZERO, compare, substitute
from symbolic.model.bandit import Bandit
from symbolic.model.population import MatrixSampling, Population
from symbolic.model.rule import Rule, X, Y

NEVER_DOWNHILL = "Nobody ever switches to a lower sure payoff"
NEVER_SWITCHES = "Nobody ever switches"
_NUDGES = tuple(Fraction(1, n) for n in (2, 3, 5, 10, 20, 50, *(10**k for k in range(2, 60))))
_CERTAIN = Fraction(1)


@dataclass(frozen=True)
class Graph:
    nodes: Sequence[str]
    sampling: MatrixSampling

    @cached_property
    def one_way_edge(self) -> tuple[int, int] | None:
        """Two individuals who sample each other with unequal chances. None if sampling is symmetric."""
        rows = self.sampling.rows
        return next(
            ((c, d) for c, row in enumerate(rows) for d, p in row.items() if rows[d].get(c) != p), None
        )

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

    def seating(self, alone: dict[int, int], others: int, actions: int) -> Population:
        return Population.placed(
            (alone.get(n, others) for n in range(len(self.nodes))), actions, self.sampling
        )

    def confirm(self, rule: Rule, bandit: Bandit, population: Population) -> Counterexample | None:
        return confirm(rule, bandit, population, nodes=self.nodes)

    def seated(self, rule: Rule, found: Counterexample) -> Counterexample | None:
        """A counterexample for two individuals, moved on to this graph. Lemma 1's proof does the same."""
        seats = [arm for arm, count in enumerate(found.counts or ()) for _ in range(count)]
        node = next(node for node, row in enumerate(self.sampling.rows) if row)
        trials = (
            self.seating({node: own}, other, len(found.arms))
            for own, other in dict.fromkeys(permutations(seats))
        )
        return next(filter(None, (self.confirm(rule, found.arms, trial) for trial in trials)), None)


def no_switching_obligations(rule: Rule) -> list[Obligation]:
    """Where attention is unequal, an imitating rule is improving exactly when these hold."""
    actions = action_counts(rule)[0]
    pairs = [
        side for pair in action_pairs(rule) for side in (permutations(pair) if rule.uses_actions else [pair])
    ]
    return [
        Obligation(
            "no switching",
            compare(rule.chance(i, j, j, actions), "==", 0),
            payoff_domain(rule),
            i,
            j,
            actions,
        )
        for i, j in pairs
    ]


def under_unequal_attention(graph: Graph, rule: Rule, record: Record, deadline: Deadline) -> Decision:
    if failure := imitation_failure(rule, record, deadline):
        return refuted(graph.seated(rule, failure.counterexample)) if failure.counterexample else failure
    doubt = None
    for obligation in no_switching_obligations(rule):
        outcome = record.prove(obligation.kind, obligation.claim, obligation.domain, deadline)
        if isinstance(outcome, Fails):
            return refuted(_against_the_watched(graph, rule, obligation, outcome.point))
        if isinstance(outcome, Undecided):
            doubt = undecided(f"the rule was not shown never to switch: {outcome.reason}")
    pairs = action_pairs(rule)
    return doubt or record.improving(NEVER_SWITCHES, dict.fromkeys(pairs, ZERO))


def downhill_obligations(rule: Rule) -> list[Obligation]:
    """With sure payoffs, a rule that never copies someone worse off is improving under any sampling."""
    return imitation_obligations(rule) + [
        replace(o, kind="downhill", domain=o.domain.given(compare(Y, "<", X)))
        for o in no_switching_obligations(rule)
    ]


def never_downhill(rule: Rule, record: Record, deadline: Deadline) -> Decision | None:
    for obligation in downhill_obligations(rule):
        if not isinstance(
            record.prove(obligation.kind, obligation.claim, obligation.domain, deadline), Holds
        ):
            return None
    return record.improving(NEVER_DOWNHILL)


def _against_the_watched(
    graph: Graph, rule: Rule, obligation: Obligation, point: Point
) -> Counterexample | None:
    assert graph.most_watched is not None
    low, high = rule.interval
    sides = list(permutations((obligation.own, obligation.other)))[: 2 if rule.uses_actions else 1]
    seatings = [(i, j, graph.seating({graph.most_watched: i}, j, obligation.actions)) for i, j in sides]
    for nudge, payoffs in product(_NUDGES, ([low, high], [point["x"], point["y"]])):
        arm = [(payoff, Fraction(1, 2)) for payoff in payoffs]
        for (worse, better, seating), arms in product(seatings, _nudged_apart(arm, nudge, low, high)):
            lotteries = dict(zip((worse, better), arms, strict=True))
            bandit = Bandit([lotteries.get(action, low) for action in range(obligation.actions)])
            if found := graph.confirm(rule, bandit, seating):
                return found
    return None


def on_shifted_arms(
    graph: Graph, rule: Rule, bandits: BanditClass, deadline: Deadline
) -> Counterexample | None:
    """Within a class: the most watched individual plays an arm that is the other's, less a little."""
    assert graph.most_watched is not None
    low, high = rule.interval
    actions, (worse, better) = action_counts(rule)[0], action_pairs(rule)[0]
    seating = graph.seating({graph.most_watched: worse}, better, actions)
    if bandits.support:
        trials = [([x], y - x) for x, y in combinations(bandits.support, 2)]
    else:
        shifts = [(high - low) * nudge for nudge in _NUDGES[:12]]
        trials = [(payoffs, d) for d in shifts for payoffs in ([low], [high - d], [low, high - d])]
    for payoffs, shift in takewhile(lambda _: not deadline.passed, trials):
        arms = {
            action: [(payoff + extra, _CERTAIN / len(payoffs)) for payoff in payoffs]
            for action, extra in ((worse, Fraction(0)), (better, shift))
        }
        bandit = Bandit([arms.get(action, arms[worse]) for action in range(actions)])
        if bandits.contains(bandit) and (found := graph.confirm(rule, bandit, seating)):
            return found
    return None


def _nudged_apart(
    arm: Lottery, nudge: Fraction, low: Number, high: Number
) -> Iterator[tuple[Lottery, Lottery]]:
    """Two arms close to this one, the worse first."""
    yield arm, mixed(arm, high, nudge)
    yield mixed(arm, low, nudge), arm


def in_a_whirl(graph: Graph, rule: Rule, record: Record, symmetric: Decision, deadline: Deadline) -> Decision:
    """For equal attention without symmetry, three actions or more, and a rule that meets Theorem 1."""
    if not rule.uses_actions:
        f = rule.chance(0, 1, 1, action_counts(rule)[0])
        corner, left, right = (
            substitute(f, {"x": x, "y": y})
            for x, y in ((rule.low,) * 2, (rule.high, rule.low), (rule.low, rule.high))
        )
        plane = corner + ((left - corner) * (X - rule.low) + (right - corner) * (Y - rule.low)) / (
            rule.high - rule.low
        )
        # If f = ax + by + c, each meeting gains (b − a)Δπ²/2 and a difference that cancels round every cycle.
        if isinstance(
            record.prove("linearity", compare(f, "==", plane), payoff_domain(rule), deadline.share(0.3)),
            Holds,
        ):
            return record.improving("Equal attention and a rule that is affine in x and y", symmetric.sigma)
    if found := next(filter(None, _whirls(graph, rule, deadline)), None):
        return refuted(found)
    return undecided(
        "sampling is not symmetric. The rule is improving with two actions; with more, no harm was found"
    )


def _whirls(graph: Graph, rule: Rule, deadline: Deadline) -> Iterator[Counterexample | None]:
    """Three arms of almost equal means and unlike spreads, two of them at the ends of a one-way edge."""
    assert graph.one_way_edge
    low, high = rule.interval
    actions = rule.actions or 3
    seating = graph.seating(dict(zip(graph.one_way_edge, (0, 1), strict=True)), 2, actions)
    for nudge, mean in product(_NUDGES[:12], map(Fraction, ("1/2", "1/4", "3/4"))):
        sure: Lottery = [(low + (high - low) * mean, _CERTAIN)]
        wide: Lottery = [(low, 1 - mean), (high, mean)]
        for base in (sure, wide):
            for pair in _nudged_apart(base, nudge, low, high):
                for arms in permutations([wide if base is sure else sure, *pair]):
                    if deadline.passed:
                        return
                    yield graph.confirm(rule, Bandit([*arms, *[low] * (actions - 3)]), seating)
