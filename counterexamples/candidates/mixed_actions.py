"""Bandits for one learner: a sure arm, against others that are all one coin on the ends of the interval.

Her expected gain then has the sign of a product of two lines in the coin's bias, so the biases that do
harm can be read off.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

from counterexamples.candidates.near_ties import violating_chances
from counterexamples.candidates.numbers import complexity, nearly, simplest, spread
from counterexamples.witness import CandidateWitness
from symbolic.deadline import Deadline
from symbolic.language.reals import Number, Unsettled
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.reinforcement import MixedAction
from symbolic.model.rule import Rule

_HALF = Fraction(1, 2)
_SIMPLE_CHANCES = (_HALF, Fraction(1, 3), Fraction(1, 4), Fraction(1, 10))
_VISIBLE = Fraction(1, 2)
"""The part of the greatest loss found that the simplest bandit must show."""
_MOST_OFFERED = 10


class _Trial(NamedTuple):
    loss: Fraction
    chances: tuple[Fraction, ...]
    """The sure arm's comes first."""
    payoff: Number
    bias: Fraction

    @property
    def complexity(self) -> int:
        return sum(map(complexity, (*self.chances, self.payoff, self.bias)))


def harmful_mixed_actions(rule: Rule, p: Number, x: Number, deadline: Deadline) -> Iterator[CandidateWitness]:
    """Around that chance and payoff, and at simple ones. Fewer arms come first, then simple visible harm."""
    low, high = rule.interval

    @cache
    def step(chance: Fraction, payoff: Number) -> Fraction:
        return nearly((rule.new_chance(chance, payoff) - chance) / (1 - chance))

    payoffs = [*spread(low, high, 4), x]
    for states in _states(rule.actions, [*_SIMPLE_CHANCES, nearly(p)]):
        trials: list[_Trial] = []
        for chances, payoff in product(dict.fromkeys(states), payoffs):
            if deadline.passed:
                return
            with suppress(Unsettled):
                trials += _trials(step, chances, payoff, low, high)
        least = _VISIBLE * max((trial.loss for trial in trials), default=0)
        trials.sort(key=lambda trial: (trial.loss < least, trial.complexity, -trial.loss))
        for _, chances, payoff, bias in trials[:_MOST_OFFERED]:
            coins = [Arm([(low, 1 - bias), (high, bias)])] * (len(chances) - 1)
            yield CandidateWitness(Bandit([Arm(payoff), *coins]), MixedAction(chances))


def _states(actions: int | None, chances: Sequence[Fraction]) -> Iterator[list[tuple[Fraction, ...]]]:
    """In groups. Those that leave an action unplayed are a last resort."""
    twos = [(p, 1 - p) for chance in chances for p in (chance, 1 - chance)]
    small = [p for p, _ in twos if p < _HALF]
    threes = [(p, q / 2, q / 2) for p, q in twos]
    threes += [state for p in small for state in ((p, _HALF, _HALF - p), (_HALF, p, _HALF - p))]
    if actions in (None, 2):
        yield list(twos)
    if actions != 2:
        spare = (actions or 3) - 2
        yield [(p, q, *[rest / spare] * spare) for p, q, rest in threes]
    if actions and actions > 2:
        yield [(*state, *[Fraction(0)] * (actions - len(state))) for state in (*twos, *threes)]


def _trials(
    step: Callable[[Fraction, Number], Fraction],
    chances: tuple[Fraction, ...],
    payoff: Number,
    low: Number,
    high: Number,
) -> Iterator[_Trial]:
    own, *others = chances
    leads = [sum(q * (step(own, payoff) - step(q, end)) for q in others if q) for end in (low, high)]
    gaps = [nearly(payoff - end) for end in (low, high)]
    for start, end in violating_chances(leads[0], leads[1], gaps[0], gaps[1]):
        margin = (end - start) / 4
        for bias in {simplest(start + margin, end - margin), *({start, end} & {0, 1})}:
            lead, gap = (first + (last - first) * bias for first, last in (leads, gaps))
            if lead * gap < 0:
                yield _Trial(-own * lead * gap, chances, payoff, bias)
