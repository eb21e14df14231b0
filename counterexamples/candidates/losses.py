"""What two individuals lose on very many pairs of arms at once, in floats, to propose the harmful ones.

One arm is held fixed, and its rival pays one of two amounts. The loss is then quadratic in the rival's
chance of the higher amount, so the most harmful chance needs no search.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from counterexamples.candidates.lotteries import Pair, lottery, pair_size
from counterexamples.candidates.numbers import complexity
from counterexamples.candidates.two_arms import ActionPair
from symbolic.conditions.points import simplest_between
from symbolic.deadline import EFFORT_PER_NODE, Deadline
from symbolic.language.floats import Floats, float_values
from symbolic.language.reals import Number, Unsettled
from symbolic.model.rule import NotARule

_FIXED_CHANCES = (Fraction(0), Fraction(1, 2), Fraction(1, 5), Fraction(4, 5))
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


class _Entries(NamedTuple):
    """Pairs of arms, side by side. A payoff is given by its place in the list."""

    fixed: NDArray[np.intp]
    low: NDArray[np.intp]
    high: NDArray[np.intp]
    chance: Floats
    """The rival's most harmful chance of its higher payoff."""
    loss: Floats
    bend: Floats
    """At another chance the loss is less, by this times the square of the difference."""


class LossTable:
    """One individual is on the fixed arm. The other is on its rival, or if `together` on the same arm.

    Any other arm is as bad as can be. In a narrower class of bandits, both arms are sure or fair coins.
    """

    def __init__(
        self, pair: ActionPair, payoffs: Sequence[Number], bandits: str, together: bool, deadline: Deadline
    ) -> None:
        self.pair, self.together, self._payoffs, self._deadline = pair, together, payoffs, deadline
        low, high = pair.rule.interval
        width = high - low
        self._position = np.array([float((payoff - low) / width) for payoff in payoffs])
        self._fixed = _fixed_arms(len(payoffs), bandits == "all")
        with np.errstate(all="ignore"):
            entries = self._harmful(at_best_chance=bandits == "all")
        self._entries = entries if bandits == "all" else _chosen(entries, self._in_class(entries, bandits))
        self.worst = float(self._entries.loss.max(initial=0))

    def worst_within(self, bandits: str) -> float:
        """For a table of coins, and a class that is no wider than its own."""
        return float(self._entries.loss.max(initial=0, where=self._in_class(self._entries, bandits)))

    def _harmful(self, *, at_best_chance: bool) -> _Entries:
        position, (first, second, kind) = self._position, self._fixed
        chance = np.array(_FIXED_CHANCES, dtype=float)[kind]

        def averaged(values: Floats) -> Floats:
            """Over the fixed arm's payoffs. Each fixed arm has a column."""
            mixture: Floats = values.T.take(first, -1) * (1 - chance) + values.T.take(second, -1) * chance
            return mixture

        mean, (arriving, straying) = averaged(position), map(averaged, self._moves())
        if self.together:  # the second payoff is drawn from the fixed arm too
            arms = np.arange(len(mean))
            arriving, straying = (
                np.broadcast_to(m[first, arms] * (1 - chance) + m[second, arms] * chance, m.shape)
                for m in (arriving, straying)
            )
        # The loss has a peak between the rival's two payoffs if it bends more than it tilts.
        sure = (mean - position[:, None]) * arriving + mean * straying
        low, high = np.nonzero(position[:, None] <= position)
        spread = (position[high] - position[low])[:, None]
        has_peak = abs(sure[high] - sure[low]) < (arriving[high] - arriving[low]) * spread
        cells = np.flatnonzero(has_peak | (low == high)[:, None] | (not at_best_chance))
        rival = cells // len(mean)
        fixed, a, b = cells - rival * len(mean), low[rival], high[rival]
        at_a, at_b = a * len(mean) + fixed, b * len(mean) + fixed
        lead, rise, flow = mean[fixed] - position[a], position[b] - position[a], arriving.take(at_a)
        growth, waste, more_waste = arriving.take(at_b) - flow, np.zeros(()), np.zeros(())
        if not self.pair.rule.only_copies:
            waste = mean[fixed] * straying.take(at_a)
            more_waste = mean[fixed] * (straying.take(at_b) - straying.take(at_a))
        if at_best_chance:
            bend = rise * growth / 2
            p = np.where(bend > 0, (lead * growth - rise * flow + more_waste) / (4 * bend), 0).clip(0, 1)
        else:
            bend, p = np.zeros(len(cells)), np.full(len(cells), 0.5)
        loss = ((lead - rise * p) * (flow + growth * p) + waste + more_waste * p) / 2
        entries = _Entries(fixed, a, b, p, loss, bend)
        return _chosen(entries, (loss > 0) & (loss < np.inf))

    def _in_class(self, coins: _Entries, bandits: str) -> NDArray[np.bool_]:
        """Whether each two fair coins make a bandit of the class."""
        low, high = np.sort(self._position[self._fixed[:2]], axis=0)[:, coins.fixed]
        below, above = self._position[coins.low] - low, self._position[coins.high] - high
        match bandits:
            case "deterministic":
                return np.asarray((low == high) & (coins.low == coins.high))
            case "ordered":
                return np.asarray(below * above >= 0)
            case "common-noise":
                return np.asarray(abs(below - above) <= 1e-15 + 1e-12 * abs(above))
        return np.full(len(low), True)

    def simplest(self, least: float) -> Proposal | None:
        """The arms with the simplest numbers among those that lose at least that much."""
        enough = fixed, a, b, best, losses, bend = _chosen(self._entries, self._entries.loss >= least)
        first, second, kind = self._fixed
        sizes = np.array([min(complexity(payoff), 2**40) for payoff in self._payoffs])
        own = np.max(
            [sizes[first], sizes[second], np.array([*map(complexity, _FIXED_CHANCES)])[kind]], axis=0
        )
        largest = np.maximum(own[fixed], np.maximum(sizes[a], sizes[b]))
        weight = np.where((first != second)[fixed] & (a != b), _TWO_LOTTERIES, 1)
        reach = np.sqrt((losses - least) / np.where(bend > 0, bend, np.inf))
        # A wide reach is sure to hold a simple chance, so arms with longer payoffs than such ones are out.
        surely = np.maximum(largest, np.ceil(0.5 / np.maximum(reach, 1 / _SIMPLE**2))) * weight
        rivals = np.flatnonzero(largest * weight <= surely.min(initial=np.inf, where=reach > 1 / _SIMPLE))
        denominators = np.arange(1, _SIMPLE + 1)[:, None]
        fits = abs(np.round(best[rivals] * denominators) / denominators - best[rivals]) <= reach[rivals]
        chances = np.where(fits, denominators, _SIMPLE + 1).min(axis=0)
        rough = np.maximum(largest[rivals], chances) * weight[rivals]
        ranked: list[tuple[tuple[int, int, float], int, Proposal]] = []
        for n in np.lexsort((fixed[rivals], -losses[rivals], rough))[:_MOST_COMPARED]:
            if ranked and rough[n] > min(ranked)[0][0]:
                break
            proposal = self._proposal(*(column[rivals[n]].item() for column in enough), least=least)
            ranked.append((simplicity(proposal), len(ranked), proposal))
        return min(ranked)[-1] if ranked else None

    def _proposal(
        self, fixed: int, low: int, high: int, best: float, loss: float, bend: float, *, least: float
    ) -> Proposal:
        reach = ((loss - least) / bend) ** 0.5 if bend > 0 else 0
        start, end = max(best - reach, 0), min(best + reach, 1)
        chance = simplest_between(start, end) if start < end else Fraction(best)
        payoffs, (first, second, kind) = self._payoffs, self._fixed[:, fixed].tolist()
        arm = lottery(payoffs[first], payoffs[second], _FIXED_CHANCES[kind])
        rival = lottery(payoffs[low], payoffs[high], chance)
        return Proposal((arm, rival), loss - bend * (float(chance) - best) ** 2)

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
        if (
            rule.only_copies and not rule.uses_actions
        ):  # at equal payoffs as many go as come, whatever the chance
            laws[:, range(len(y)), range(len(y))] = np.eye(actions)[own, :, None]
        for row, column in np.argwhere(np.isnan(laws).any(axis=0)).tolist():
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


def _chosen(entries: _Entries, wanted: NDArray[np.bool_]) -> _Entries:
    places = np.flatnonzero(wanted)
    return _Entries._make(column[places] for column in entries)


@cache
def _fixed_arms(payoffs: int, any_chance: bool) -> NDArray[np.intp]:
    """In three rows: the places of each arm's two payoffs, and of its chance of the second."""
    prizes = combinations(range(payoffs)[: _FIXED_PRIZES if any_chance else None], 2)
    kinds = range(1, len(_FIXED_CHANCES) if any_chance else 2)
    sure = [(n, n, 0) for n in range(payoffs)]
    return np.array(sure + [(*two, kind) for two, kind in product(prizes, kinds)]).T
