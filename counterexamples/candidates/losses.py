"""What two individuals lose on very many pairs of arms at once, in floats, to propose the harmful ones.

One arm is held fixed, and its rival pays one of two amounts. The loss is then quadratic in the rival's
chance of the higher amount, so the most harmful chance needs no search.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from counterexamples.candidates.lotteries import Lottery, Pair, lottery, pair_size
from counterexamples.candidates.numbers import complexity
from counterexamples.candidates.two_arms import ActionPair
from symbolic.conditions.points import simplest_between
from symbolic.deadline import EFFORT_PER_NODE, Deadline
from symbolic.language.floats import Floats, float_values
from symbolic.language.reals import Number, Unsettled
from symbolic.model.rule import NotARule

_HALF = Fraction(1, 2)
_FIXED_CHANCES = (_HALF, Fraction(1, 5), Fraction(4, 5))
_FIXED_PRIZES = 8
"""A fixed arm that is not sure pays two of this many payoffs, the first in the list."""
_MOST_COMPARED = 12
_SIMPLE = 24
"""Denominators up to this are told apart in floats."""
_TWO_LOTTERIES = 3
"""A sure arm is so much easier to follow that its bandit may have denominators this many times as large."""


class Proposal(NamedTuple):
    arms: Pair
    loss: float
    """In units of the payoff interval's width."""


class LossTable:
    """One individual is on the fixed arm. The other is on its rival, or if `together` on the same arm.

    Any other arm is as bad as can be. In a narrower class of bandits, both arms are sure or fair coins.
    """

    def __init__(
        self, pair: ActionPair, payoffs: Sequence[Number], bandits: str, together: bool, deadline: Deadline
    ) -> None:
        self.pair, self.together, self._payoffs, self._deadline = pair, together, payoffs, deadline
        low, high = pair.rule.interval
        position = np.array([float((payoff - low) / (high - low)) for payoff in payoffs])
        self._rivals = a, b = np.nonzero(position[:, None] <= position)
        self._fixed = [(n, n, Fraction(0)) for n in range(len(payoffs))]
        prizes = combinations(range(len(payoffs))[: _FIXED_PRIZES if bandits == "all" else None], 2)
        self._fixed += [
            (*two, p) for two, p in product(prizes, _FIXED_CHANCES if bandits == "all" else [_HALF])
        ]
        first, second, chances = map(np.array, zip(*self._fixed, strict=True))
        chance = chances.astype(float)[:, None]

        def averaged(values: Floats) -> Floats:
            mixture: Floats = values[first] * (1 - chance) + values[second] * chance
            return mixture

        mean, (arriving, straying) = averaged(position[:, None]), map(averaged, self._moves())
        if together:  # the second payoff is drawn from the fixed arm too
            rows = np.arange(len(mean))
            arriving, straying = (
                np.broadcast_to(m[rows, first, None] * (1 - chance) + m[rows, second, None] * chance, m.shape)
                for m in (arriving, straying)
            )
        lead, rise = mean - position[a], position[b] - position[a]
        flow, growth = arriving[:, a], arriving[:, b] - arriving[:, a]
        waste, more_waste = mean * straying[:, a], mean * (straying[:, b] - straying[:, a])
        self._bend = rise * growth / 2
        with np.errstate(all="ignore"):
            vertex = (lead * growth - rise * flow + more_waste) / (4 * self._bend)
        if bandits == "all":
            allowed = (a == b) | ((self._bend > 0) & (vertex > 0) & (vertex < 1))
            self._chance = np.where(allowed & (a != b), vertex, 0)
        else:
            ends = np.sort([position[first], position[second]], axis=0)[:, :, None]
            allowed = _coins_in_class(bandits, ends[0], ends[1], position[a], position[b])
            self._chance, self._bend = np.full(lead.shape, 0.5), np.zeros(lead.shape)
        p = self._chance
        losses = ((lead - rise * p) * (flow + growth * p) + waste + more_waste * p) / 2
        self._losses = np.where(allowed & np.isfinite(losses), losses, 0)
        self.worst = float(self._losses.max())

    def simplest(self, least: float) -> Proposal | None:
        """The arms with the simplest numbers among those that lose at least that much."""
        rows, columns = np.nonzero(self._losses >= least)
        losses, best, bend = (table[rows, columns] for table in (self._losses, self._chance, self._bend))
        reach = np.sqrt((losses - least) / np.where(bend > 0, bend, np.inf))
        denominators = np.arange(1, _SIMPLE + 1)[:, None]
        fits = abs(np.round(best * denominators) / denominators - best) <= reach
        chances = np.where(fits, denominators, _SIMPLE + 1).min(axis=0)
        sizes = np.array([min(complexity(payoff), 2**40) for payoff in self._payoffs])
        fixed = np.array([(max(sizes[m], sizes[n], p.denominator), m != n) for m, n, p in self._fixed])[rows]
        a, b = (ends[columns] for ends in self._rivals)
        largest = np.max([fixed[:, 0], sizes[a], sizes[b], chances], axis=0)
        rough = largest * np.where(fixed[:, 1] & (a != b), _TWO_LOTTERIES, 1)
        chosen = np.lexsort((-losses, rough))[:_MOST_COMPARED]
        proposals = [self._proposal(rows[n], columns[n], least) for n in chosen]
        return min(proposals, key=simplicity, default=None)

    def _proposal(self, row: int, column: int, least: float) -> Proposal:
        loss, best, bend = (float(table[row, column]) for table in (self._losses, self._chance, self._bend))
        chance = Fraction(best)
        if bend > 0 and (reach := Fraction(((loss - least) / bend) ** 0.5)):
            chance = simplest_between(max(chance - reach, Fraction(0)), min(chance + reach, Fraction(1)))
        first, second, fixed_chance = self._fixed[row]
        low, high = (self._payoffs[ends[column]] for ends in self._rivals)
        fixed: Lottery = lottery(self._payoffs[first], self._payoffs[second], fixed_chance)
        return Proposal(
            (fixed, lottery(low, high, chance)), loss - bend * float(chance - Fraction(best)) ** 2
        )

    def _moves(self) -> tuple[Floats, Floats]:
        """By the two individuals' payoffs: the rival's expected gain in players, and the other arms'."""
        own, rival = self.pair.own, self.pair.other
        other = own if self.together else rival
        forth = self._choices(own, other)
        if self.pair.rule.uses_actions:
            back = self._choices(other, own)
        else:  # the same, with the two actions exchanged
            back = forth[[{own: other, other: own}.get(action, action) for action in range(len(forth))]]
        laws = forth + back.transpose(0, 2, 1)
        return laws[rival] - (other == rival), np.delete(laws, [own, rival], axis=0).sum(axis=0)

    def _choices(self, own: int, other: int) -> Floats:
        """(1), by next action, own payoff and sampled payoff. It is NaN where it was not worked out."""
        rule, actions, payoffs = self.pair.rule, self.pair.actions, self._payoffs
        y = np.array([*map(float, payoffs)])
        x, shape = y[:, None], (len(y), len(y))
        terms = (rule.chance(own, other, chosen, actions) for chosen in range(actions))
        laws = np.array([np.broadcast_to(float_values(term, {"x": x, "y": y}), shape) for term in terms])
        for row, column in np.argwhere(np.isnan(laws).any(axis=0)):
            if self._deadline.passed:
                break
            self._deadline.spend(EFFORT_PER_NODE * rule.formula.size)
            with suppress(NotARule, Unsettled):
                law = rule.choice(own, payoffs[row], other, payoffs[column], actions)
                laws[:, row, column] = [*map(float, law)]
        return laws


def simplicity(proposal: Proposal) -> tuple[int, int, float]:
    largest = max(complexity(number) for arm in proposal.arms for number in arm)
    weight = _TWO_LOTTERIES if all(arm.chance for arm in proposal.arms) else 1
    return largest * weight, pair_size(proposal.arms), -proposal.loss


def _coins_in_class(bandits: str, low: Floats, high: Floats, rival_low: Floats, rival_high: Floats) -> Floats:
    """Whether two fair coins make a bandit of the class."""
    below, above = rival_low - low, rival_high - high
    match bandits:
        case "deterministic":
            return np.asarray((low == high) & (rival_low == rival_high))
        case "ordered":
            return np.asarray(below * above >= 0)
        case "common-noise":
            return np.asarray(np.isclose(below, above, rtol=1e-12, atol=1e-15))
    return np.asarray(np.isfinite(below))
