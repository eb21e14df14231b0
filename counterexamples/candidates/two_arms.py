"""Two individuals on two arms, which pay only the payoffs at which a rule's net switching is not linear."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, permutations, product

from counterexamples.candidates.lotteries import Lottery, sure
from counterexamples.candidates.near_ties import violating_chances
from counterexamples.witness import CandidateWitness
from symbolic.conditions.points import simplest_between
from symbolic.conditions.theorem1 import action_counts
from symbolic.deadline import Deadline
from symbolic.language.reals import Number, Real, Unsettled, approximate, distinct, tidy, total
from symbolic.language.terms import Term, add
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.degrees import meetings_by_degrees
from symbolic.model.population import Population
from symbolic.model.rule import Rule

_PRECISIONS = (120, 600, 4000, None)
"""Bits. `None` is exact, and gives irrational chances."""
_TRIED_AT_ONCE = 8


class ActionPair:
    """Two actions of a rule, with one individual on each."""

    def __init__(self, rule: Rule, own: int, other: int, actions: int | None = None) -> None:
        self.rule, self.own, self.other = rule, own, other
        self.actions = actions or action_counts(rule)[0]
        self.net: Callable[[Number, Number], Number] = cache(self._net)
        """g(x, y), exactly."""

    def copying(self, x: Number, y: Number) -> Number:
        return self.rule.choice(self.own, x, self.other, y, self.actions)[self.other]

    def _net(self, x: Number, y: Number) -> Number:
        return self.copying(x, y) - self.rule.choice(self.other, y, self.own, x, self.actions)[self.own]

    @property
    def sides(self) -> list[ActionPair]:
        """Which action holds which arm matters only to a rule that tells the actions apart."""
        return [self, ActionPair(self.rule, self.other, self.own)] if self.rule.uses_actions else [self]

    def candidate(self, first: Arm, second: Arm, rest: Arm | None = None) -> CandidateWitness:
        """Every other action has the arm `rest`, which by default is as bad as can be."""
        arms, actions = {self.own: first, self.other: second}, range(self.actions)
        bandit = Bandit([arms.get(action) or rest or self.rule.interval[0] for action in actions])
        return CandidateWitness(bandit, Population(tuple(map((self.own, self.other).count, actions))))


def between_groups(rule: Rule, state: Population, first: int, second: int) -> ActionPair:
    """Two individuals who copy each other as often as, in that state, the players of those two arms do."""

    def copying(own: int, other: int) -> Term:
        rules = [(rule, state.meetings.get((own, other), Fraction(0)))]
        if rule.degrees:
            split = meetings_by_degrees(state).get((own, other), {})
            rules = [(rule.at_degrees(*degrees), weight) for degrees, weight in split.items()]
        return add(weight * each.chance(own, other, other, len(state.counts)) for each, weight in rules)

    return ActionPair(rule.between(copying(first, second), copying(second, first)), 0, 1)


def on_payoffs(pair: ActionPair, payoffs: Iterable[Number], deadline: Deadline) -> Iterator[CandidateWitness]:
    """Bandits with only these payoffs, the simplest first. If (9) fails among them, one does harm."""
    support, sides = distinct(payoffs), pair.sides
    for side, (x, y) in product(sides, combinations(support, 2)):
        with suppress(Unsettled):
            if side.net(x, y) < 0:
                yield side.candidate(Arm(x), Arm(y))
    for bits, shapes in product(_PRECISIONS, (_sure_arms, _lotteries)):
        found = [
            (side, fixed, Lottery(low, high, chance))
            for (fixed, low, high), side in product(shapes(support), sides)
            if not deadline.passed
            for chance in _chances(side, fixed, low, high, bits)
        ]
        found.sort(key=lambda entry: _length(entry[1]) + _length(entry[2]))
        yield from (side.candidate(fixed.arm, varied.arm) for side, fixed, varied in found[:_TRIED_AT_ONCE])


def _sure_arms(support: Sequence[Number]) -> Iterator[tuple[Lottery, Number, Number]]:
    """An arm to hold fixed, and the two payoffs of its rival."""
    for low, middle, high in combinations(support, 3):
        yield sure(middle), low, high


def _lotteries(support: Sequence[Number]) -> Iterator[tuple[Lottery, Number, Number]]:
    """A sure arm never tests the corner (α, ω). Three chances are enough, since a quadratic has two zeros."""
    floor, *prizes = support
    for prize, rival in [*permutations(prizes, 2), *zip(prizes, prizes, strict=True)]:
        most = min(Fraction(1), approximate((rival - floor) / (prize - floor)))
        for start, end in pairwise(most * Fraction(k, 10) for k in (1, 4, 6, 9)):
            yield Lottery(floor, prize, simplest_between(start, end)), floor, rival


def _chances(pair: ActionPair, fixed: Lottery, low: Number, high: Number, bits: int | None) -> list[Number]:
    nets = [total(pair.net(x, y) * p for x, p in fixed.outcomes) for y in (low, high)]
    ends = [*nets, low - fixed.mean, high - fixed.mean]
    try:
        if bits is None:
            return [tidy((start + end) / 2) for start, end in violating_chances(*ends)]
        margin = Fraction(1, 2 ** (bits - 16)) if any(isinstance(end, Real) for end in ends) else Fraction(0)
        intervals = violating_chances(*(approximate(end, bits) for end in ends))
        return [simplest_between(a + margin, b - margin) for a, b in intervals if b - a > 4 * margin]
    except Unsettled:
        return []


def _length(lottery: Lottery) -> int:
    """About how much it takes to write."""
    numbers = (number for outcome in lottery.outcomes for number in outcome)
    return sum(n.denominator.bit_length() if isinstance(n, Fraction) else 20 * n.term.size for n in numbers)
