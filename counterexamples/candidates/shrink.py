"""Counterexamples with numbers that a person would choose: three payoffs, and small denominators."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from counterexamples.candidates.lotteries import Lottery, sure
from counterexamples.candidates.near_ties import violating_chances
from counterexamples.candidates.two_arms import ActionPair
from counterexamples.witness import Candidate
from symbolic.conditions.points import simplest_between
from symbolic.language.reals import Number, Unsettled

_LARGEST_DENOMINATOR = 10
_MAX_NODES_EVALUATED = 40_000
_MARGIN = 1e-9
"""Floats only propose. This keeps their rounding from proposing much in vain."""
_NARROWEST = 1e-5
"""A range of chances narrower than this holds no fraction that could be called simple."""


class _Lead(NamedTuple):
    largest_denominator: int
    pair: ActionPair
    sure: Lottery
    rival: Lottery


def simplest_bandits(pair: ActionPair) -> Iterator[Candidate]:
    """A sure arm against a sure arm or a lottery, those with the least largest denominator first."""
    tables = [_Table(side) for side in pair.sides]
    leads: list[_Lead] = []
    for denominator in range(1, _LARGEST_DENOMINATOR + 1):
        try:
            leads += [lead for table in tables for lead in table.extend(denominator)]
        except Unsettled:
            break
        if (
            any(lead.largest_denominator <= denominator for lead in leads)
            or (denominator == 4 and not leads)
            or len(tables[0].net) * pair.rule.formula.size > _MAX_NODES_EVALUATED
        ):
            break
    leads.sort(key=lambda lead: (lead.largest_denominator, len(lead.rival.outcomes)))
    return (lead.pair.candidate(lead.sure.arm, lead.rival.arm) for lead in leads[:8])


class _Table:
    """Net switching in floats, at the payoffs that lie a simple fraction of the way along the interval."""

    def __init__(self, pair: ActionPair) -> None:
        self._pair = pair
        self._payoffs: dict[float, Number] = {}
        self.net: dict[tuple[float, float], float] = {}

    def extend(self, denominator: int) -> Iterator[_Lead]:
        """Add the fractions with that denominator, and give the leads that use them."""
        pair, payoffs, net = self._pair, self._payoffs, self.net
        low, high = pair.rule.interval
        new = {k / denominator: low + (high - low) * Fraction(k, denominator) for k in range(denominator + 1)}
        new = {position: payoff for position, payoff in new.items() if position not in payoffs}
        payoffs |= new
        for s, t in combinations(sorted(payoffs), 2):
            if s in new or t in new:
                net[s, t] = float(pair.net(payoffs[s], payoffs[t]))
                net[t, s] = float(pair.net(payoffs[t], payoffs[s])) if pair.rule.uses_actions else -net[s, t]
                if net[s, t] < 0:
                    yield _Lead(denominator, pair, sure(payoffs[s]), sure(payoffs[t]))
        for r, s, t in combinations(sorted(payoffs), 3):
            if r in new or s in new or t in new:
                for start, end in violating_chances(net[s, r], net[s, t], r - s, t - s):
                    if end - start < _NARROWEST:
                        continue
                    chance = simplest_between(start + _MARGIN, end - _MARGIN)
                    rival = Lottery(payoffs[r], payoffs[t], chance)
                    yield _Lead(max(denominator, chance.denominator), pair, sure(payoffs[s]), rival)
