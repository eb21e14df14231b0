"""What the searches range over: a member of the family, two arms, and the two individuals who play them.

Under symmetric sampling the improvement in any state is an average over pairs of individuals, so two
individuals are enough. Of the arms that neither plays only the means matter, and the lower the worse.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations, permutations, product
from typing import NamedTuple

from counterexamples.candidates.lotteries import (
    Lottery,
    Pair,
    PayoffGrid,
    lottery,
    pair_size,
    sure,
    worse_first,
)
from counterexamples.candidates.numbers import complexity, landmarks, nearly, roundings, spread
from counterexamples.search.members import Members, ParameterValues, replaced
from counterexamples.witness import Counterexample, confirm
from symbolic.deadline import Deadline
from symbolic.language.reals import Number, Unsettled, term_of
from symbolic.language.terms import ZERO, Term, compare, substitute
from symbolic.model.bandit import Bandit
from symbolic.model.population import Population
from symbolic.model.rule import NotARule, Rule, X, Y

_CROWDS = (1, 2, 5, 10, 100, 1_000, 1_000_000)
"""How many to put on each of the two arms, so that they outweigh one individual on every other arm."""


@dataclass(frozen=True)
class Constraints:
    arms: int = 2
    support: tuple[Number, ...] | None = None
    """The payoffs that may be used, rising."""
    gap: Fraction = Fraction(0)
    """The least difference between the means of any two arms."""


class ArmAssignment(NamedTuple):
    """Which actions have the two arms. One individual plays each, or `together` both play the first."""

    first: int
    second: int
    together: bool

    @property
    def played(self) -> tuple[int, int]:
        return self.first, self.first if self.together else self.second


class SearchPoint(NamedTuple):
    values: ParameterValues
    assignment: ArmAssignment
    pair: Pair

    @property
    def size(self) -> int:
        digits = (abs(v.numerator).bit_length() for v in self.values if isinstance(v, Fraction))
        return pair_size(self.pair) + sum(map(complexity, self.values)) + sum(digits)


class SearchSpace:
    """The bandits that meet the constraints, for each member of a family. A single rule is its own member."""

    def __init__(self, rule: Rule, constraints: Constraints, deadline: Deadline) -> None:
        self.rule, self.constraints, self._deadline = rule, constraints, deadline
        self.low, self.high = rule.low, rule.high
        """The least and the greatest payoff on offer."""
        if constraints.support:
            self.low, self.high = term_of(constraints.support[0]), term_of(constraints.support[-1])
        has_room = compare(constraints.gap * (constraints.arms - 1), "<=", self.high - self.low)
        self.members = Members(rule, has_room)
        self.member: Callable[[ParameterValues], ConstrainedRule | None] = cache(self._member)

    @property
    def assignments(self) -> list[ArmAssignment]:
        """Those that stand for all. Two who play the same arm matter only if they may leave it."""
        actions = range(self.constraints.arms if self.rule.uses_actions else 2)
        apart = [ArmAssignment(*two, together=False) for two in combinations(actions, 2)]
        together = [ArmAssignment(*two, together=True) for two in permutations(actions, 2)]
        if self.rule.only_copies:
            return apart
        return apart + (together if self.rule.uses_actions else together[:1])

    def arrivals(self, assignment: ArmAssignment) -> dict[int, Term]:
        """For each action but the first, the expected change in its players when the two get x and y."""
        own, other = assignment.played
        count, changes = self.constraints.arms, {}
        for action in set(range(count)) - {own}:
            reply = substitute(self.rule.chance(other, own, action, count), {"x": Y, "y": X})
            changes[action] = self.rule.chance(own, other, action, count) + reply - int(action == other)
        return {action: change for action, change in changes.items() if change != ZERO}

    def loss(self, candidate: SearchPoint) -> Fraction:
        """Minus the expected improvement, nearly: a guide for searches. 0 if the candidate is not allowed."""
        member = self.member(candidate.values)
        try:
            return member.loss(candidate.assignment, candidate.pair) if member else Fraction(0)
        except Unsettled:
            return Fraction(0)
        except NotARule:
            if candidate.values:
                return Fraction(0)
            raise

    def allowed_member(self, values: ParameterValues) -> ConstrainedRule:
        member = self.member(values)
        assert member
        return member

    def accepts(self, candidate: SearchPoint) -> bool:
        return self.loss(candidate) > 0 and self.is_rule(candidate.values)

    def is_rule(self, values: ParameterValues) -> bool:
        """A single rule has been examined before the search."""
        return not values or self.members.is_rule(values, self._deadline)

    def confirm(self, candidate: SearchPoint, *, crowded: bool = False) -> Counterexample | None:
        """The exact verdict on a candidate. If `crowded`, every arm gets a player where that can be done."""
        member = self.member(candidate.values)
        if not (member and self.is_rule(candidate.values)):
            return None
        arms = member.arms(candidate.assignment, self.standard_pair(candidate))
        if arms is None:
            return None
        bandit, played = Bandit(arm.arm for arm in arms), candidate.assignment.played
        crowds = _CROWDS if crowded and len(arms) > 2 else ()
        states = [tuple(crowd if a in played else 1 for a in range(len(arms))) for crowd in crowds]
        states.append(tuple(played.count(action) for action in range(len(arms))))
        parameters = self.members.point(candidate.values)
        checked = (confirm(self.rule, bandit, Population(state), parameters=parameters) for state in states)
        return next(filter(None, checked), None)

    def neighbours(self, candidate: SearchPoint) -> Iterator[SearchPoint]:
        values, assignment, pair = candidate
        for near in self.allowed_member(values).grid.neighbours(pair):
            yield SearchPoint(values, assignment, near)
        for position, value in enumerate(values):
            for other in [*self.members.simple_values, *roundings(value)]:
                yield SearchPoint(replaced(values, position, other), assignment, pair)

    def standard_pair(self, candidate: SearchPoint) -> Pair:
        """Where the order of the two arms plays no part, the worse comes first."""
        ordered = self.rule.uses_actions or candidate.assignment.together
        return candidate.pair if ordered else worse_first(candidate.pair)

    def _member(self, values: ParameterValues) -> ConstrainedRule | None:
        if values and not self.members.is_plausible(values):
            return None
        return ConstrainedRule(self.rule.member(self.members.point(values)), self.constraints)


class ConstrainedRule:
    """One rule under the constraints, with its choices remembered."""

    def __init__(self, rule: Rule, constraints: Constraints) -> None:
        self._rule, self._constraints = rule, constraints
        ends = constraints.support or rule.interval
        self.low, self.high = ends[0], ends[-1]
        self._arrivals: Callable[[ArmAssignment, Number, Number], list[Fraction]] = cache(
            self._count_arrivals
        )

    @cached_property
    def grid(self) -> PayoffGrid:
        return self.grid_with(5)

    @cached_property
    def _simple_means(self) -> list[Number]:
        return spread(self.low, self.high, 8)

    def grid_with(self, max_denominator: int, *, written: bool = False) -> PayoffGrid:
        """With `written`, the formula's own numbers are on offer too, also as distances from an end."""
        support, gap = self._constraints.support, self._constraints.gap
        if support:
            return PayoffGrid(sorted(support, key=complexity), gap, closed=True)
        payoffs = spread(self.low, self.high, max_denominator)
        for mark in landmarks(self._rule.formula)[:15] if written else ():
            payoffs += [p for p in (mark, self.low + mark, self.high - mark) if self.low < p < self.high]
        return PayoffGrid(list(dict.fromkeys(payoffs)), gap)

    def arms(self, assignment: ArmAssignment, pair: Pair) -> list[Lottery] | None:
        """The whole bandit, or None if it cannot meet the constraints."""
        gap, means = self._constraints.gap, [arm.mean for arm in pair]
        if any(arm.low < self.low or arm.high > self.high for arm in pair):
            return None
        support = self._constraints.support
        if support and any(payoff not in support for arm in pair for payoff, _ in arm.outcomes):
            return None
        if gap and abs(means[0] - means[1]) < gap:
            return None
        placed = {assignment.first: pair[0], assignment.second: pair[1]}
        spare = self.spare_arms(means)
        arms = [placed.get(action) or next(spare, None) for action in range(self._constraints.arms)]
        return [arm for arm in arms if arm] if all(arms) else None

    def loss(self, assignment: ArmAssignment, pair: Pair) -> Fraction:
        arms = self.arms(assignment, pair)
        if arms is None:
            return Fraction(0)
        own, other = (arms[action] for action in assignment.played)
        cases = [
            (nearly(p * q), self._arrivals(assignment, x, y))
            for (x, p), (y, q) in product(own.outcomes, other.outcomes)
        ]
        base, loss = own.mean, Fraction(0)
        for action, arm in enumerate(arms):
            if action != assignment.first:
                arriving = sum(weight * arrivals[action] for weight, arrivals in cases)
                loss += nearly(base - arm.mean) * arriving
        return loss / 2

    def _count_arrivals(self, assignment: ArmAssignment, x: Number, y: Number) -> list[Fraction]:
        (own, other), count = assignment.played, self._constraints.arms
        laws = self._rule.choice(own, x, other, y, count), self._rule.choice(other, y, own, x, count)
        return [nearly(a + b - (k == other)) for k, (a, b) in enumerate(zip(*laws, strict=True))]

    def spare_arms(self, taken: list[Number]) -> Iterator[Lottery]:
        for mean in self._spare_means(taken):
            if self._constraints.support:
                yield lottery(self.low, self.high, (mean - self.low) / (self.high - self.low))
            else:
                yield sure(mean)

    def _spare_means(self, taken: list[Number]) -> Iterator[Number]:
        """As low as the gap allows, which also leaves the most room. If nobody strays, any will do."""
        gap, mean = self._constraints.gap, self.low
        if not gap and self._rule.only_copies:
            yield from (simple for simple in self._simple_means if simple not in taken)
        while mean <= self.high:
            if in_the_way := [other for other in taken if abs(other - mean) < gap]:
                mean = max(in_the_way)
            else:
                yield mean
            mean += gap
