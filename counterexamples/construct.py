"""From a point where Theorem 1's conditions fail to a bandit on which the rule does harm.

Hold one arm fixed, and let the other pay `high` with chance λ and `low` otherwise. Net switching and the
gap between the means are both linear in λ. Unless they vanish at the same λ, their signs differ between
their zeros, which violates (6).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, permutations
from typing import Any, TypeAlias

from counterexamples.witness import Counterexample, confirm
from symbolic.conditions.points import simplest_between
from symbolic.conditions.theorem1 import Obligation, action_counts
from symbolic.deadline import Deadline
from symbolic.language.exact import Point
from symbolic.language.reals import Number, Real, Unsettled, approximate, distinct, tidy, total
from symbolic.model.bandit import Bandit
from symbolic.model.population import Population
from symbolic.model.rule import Rule

Lottery: TypeAlias = Sequence[tuple[Number, Number]]

_PRECISIONS = (120, 600, 4000)
_CERTAIN = Fraction(1)


class Duel:
    """Two actions of a rule, with one individual on each."""

    def __init__(self, rule: Rule, own: int, other: int) -> None:
        self.rule, self.own, self.other = rule, own, other
        self._actions = action_counts(rule)[0]
        self.net: Callable[[Number, Number], Number] = cache(self._net)
        """g(x, y), exactly."""

    def copying(self, x: Number, y: Number) -> Number:
        return self.rule.choice(self.own, x, self.other, y, self._actions)[self.other]

    def _net(self, x: Number, y: Number) -> Number:
        return self.copying(x, y) - self.rule.choice(self.other, y, self.own, x, self._actions)[self.own]

    @property
    def sides(self) -> list[Duel]:
        """Which action holds the fixed arm matters only to a rule that tells the actions apart."""
        return [self, Duel(self.rule, self.other, self.own)] if self.rule.uses_actions else [self]

    def confirm(self, first: Lottery, second: Lottery) -> Counterexample | None:
        return _confirm_among(
            self.rule, self._actions, {self.own: first, self.other: second}, self.own, self.other
        )


def mixed(arm: Lottery, payoff: Number, chance: Fraction) -> Lottery:
    """That payoff with that chance, and otherwise the arm."""
    return [*((x, p * (1 - chance)) for x, p in arm), (payoff, chance)]


def unseen_action_bandit(rule: Rule, obligation: Obligation, point: Point) -> Counterexample | None:
    """Lemma 1: make the actions that were seen equally good, and every other action as bad as can be."""
    _, high = rule.interval
    own, other = obligation.own, obligation.other
    for payoffs in ([high], [point["x"], point["y"]], [point["x"], point["y"], high]):
        arm = [(payoff, Fraction(1, len(payoffs))) for payoff in payoffs]
        if found := _confirm_among(rule, obligation.actions, {own: arm, other: arm}, own, other):
            return found
    return None


def _confirm_among(
    rule: Rule, actions: int, arms: dict[int, Lottery], own: int, other: int
) -> Counterexample | None:
    bandit = Bandit([arms.get(action, rule.interval[0]) for action in range(actions)])
    return confirm(rule, bandit, Population(tuple((a == own) + (a == other) for a in range(actions))))


def violating_chances(at_low: Any, at_high: Any, gap_low: Any, gap_high: Any) -> Iterator[tuple[Any, Any]]:
    """The open intervals of λ on which net switching and the gap differ in sign, given both at λ = 0 and 1.

    The four may be exact or floats.
    """
    zeros = [a / (a - b) for a, b in ((at_low, at_high), (gap_low, gap_high)) if a < 0 < b or b < 0 < a]
    nought = gap_low * 0  # of the same type as the rest
    for start, end in pairwise([nought, *sorted(zeros), nought + 1]):
        middle = (start + end) / 2
        net, gap = at_low + (at_high - at_low) * middle, gap_low + (gap_high - gap_low) * middle
        if start < end and (net < 0 < gap or gap < 0 < net):
            yield start, end


def bandit_on(duel: Duel, payoffs: Iterable[Number], deadline: Deadline) -> Counterexample | None:
    """The simplest bandit found that uses only these payoffs. If (9) fails among them, there is one."""
    support = distinct(payoffs)
    for side in duel.sides:
        for x, y in combinations(support, 2):
            if _is_negative(side.net(x, y)):
                return side.confirm([(x, _CERTAIN)], [(y, _CERTAIN)])
    for bits in (*_PRECISIONS, None):
        for trials in (_sure_arm_trials(support), _two_lottery_trials(support)):
            candidates = []
            for fixed, low, high in trials:
                if deadline.passed:
                    break
                for side in duel.sides:
                    for chance in _chances(side, fixed, low, high, bits):
                        candidates.append((side, fixed, [(low, 1 - chance), (high, chance)]))
            for side, fixed, varied in sorted(candidates, key=lambda c: _awkwardness([*c[1], *c[2]]))[:8]:
                if found := side.confirm(fixed, varied):
                    return found
    return None


def _is_negative(value: Number) -> bool:
    try:
        return value < 0
    except Unsettled:
        return False


def _sure_arm_trials(support: Sequence[Number]) -> Iterator[tuple[Lottery, Number, Number]]:
    for low, middle, high in combinations(support, 3):
        yield [(middle, _CERTAIN)], low, high


def _two_lottery_trials(support: Sequence[Number]) -> Iterator[tuple[Lottery, Number, Number]]:
    """A sure arm never tests the corner (α, ω). Three chances are enough, since a quadratic has two zeros."""
    floor, *prizes = support
    for prize, rival in [*permutations(prizes, 2), *zip(prizes, prizes, strict=True)]:
        most = min(_CERTAIN, approximate((rival - floor) / (prize - floor)))
        for start, end in pairwise(most * Fraction(k, 10) for k in (1, 4, 6, 9)):
            chance = simplest_between(start, end)
            yield [(floor, 1 - chance), (prize, chance)], floor, rival


def _chances(duel: Duel, fixed: Lottery, low: Number, high: Number, bits: int | None) -> list[Number]:
    """Simple rational chances, told apart at that precision; with `bits` None, exact irrational ones."""
    mean = total(x * p for x, p in fixed)
    ends = [*(total(duel.net(x, y) * p for x, p in fixed) for y in (low, high)), low - mean, high - mean]
    try:
        if bits is None:
            return [tidy((start + end) / 2) for start, end in violating_chances(*ends)]
        margin = Fraction(1, 2 ** (bits - 16)) if any(isinstance(end, Real) for end in ends) else Fraction(0)
        intervals = violating_chances(*(approximate(end, bits) for end in ends))
        return [simplest_between(a + margin, b - margin) for a, b in intervals if b - a > 4 * margin]
    except Unsettled:
        return []


def _awkwardness(outcomes: Lottery) -> int:
    return sum(
        value.denominator.bit_length() if isinstance(value, Fraction) else 20 * value.term.size
        for outcome in outcomes
        for value in outcome
    )
