"""Counterexamples with numbers that a person would choose: three payoffs, and small denominators."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from counterexamples.construct import Duel, violating_chances
from counterexamples.witness import Counterexample
from symbolic.conditions.points import simplest_between
from symbolic.deadline import Deadline
from symbolic.language.reals import Number, Unsettled

_LARGEST_DENOMINATOR = 10
_MAX_NODES_EVALUATED = 40_000
_MARGIN = 1e-9
"""Floats only propose. This keeps their rounding from proposing much in vain."""
_NARROWEST = 1e-5
"""A range of chances narrower than this holds no fraction that could be called simple."""


class _Candidate(NamedTuple):
    largest_denominator: int
    duel: Duel
    sure: Number
    lottery: list[tuple[Number, Number]]


def small_bandit(duel: Duel, deadline: Deadline) -> Counterexample | None:
    """A sure arm against a sure arm or a lottery, with the least largest denominator, if there is one."""
    tables = [_Table(side) for side in duel.sides]
    candidates: list[_Candidate] = []
    for denominator in range(1, _LARGEST_DENOMINATOR + 1):
        try:
            candidates += [candidate for table in tables for candidate in table.extend(denominator)]
        except Unsettled:
            break
        if (
            any(candidate.largest_denominator <= denominator for candidate in candidates)
            or (denominator == 4 and not candidates)
            or len(tables[0].net) * duel.rule.formula.size > _MAX_NODES_EVALUATED
            or deadline.passed
        ):
            break
    for _, side, sure, lottery in sorted(candidates, key=lambda c: (c.largest_denominator, len(c.lottery)))[
        :8
    ]:
        if found := side.confirm([(sure, Fraction(1))], lottery):
            return found
    return None


class _Table:
    """Net switching in floats, at the payoffs that lie a simple fraction of the way along the interval."""

    def __init__(self, duel: Duel) -> None:
        self._duel = duel
        self._payoffs: dict[float, Number] = {}
        self.net: dict[tuple[float, float], float] = {}

    def extend(self, denominator: int) -> Iterator[_Candidate]:
        """Add the fractions with that denominator, and give the candidates that use them."""
        duel, payoffs, net = self._duel, self._payoffs, self.net
        low, high = duel.rule.interval
        new = {k / denominator: low + (high - low) * Fraction(k, denominator) for k in range(denominator + 1)}
        new = {position: payoff for position, payoff in new.items() if position not in payoffs}
        payoffs |= new
        for s, t in combinations(sorted(payoffs), 2):
            if s in new or t in new:
                net[s, t] = float(duel.net(payoffs[s], payoffs[t]))
                net[t, s] = float(duel.net(payoffs[t], payoffs[s])) if duel.rule.uses_actions else -net[s, t]
                if net[s, t] < 0:
                    yield _Candidate(denominator, duel, payoffs[s], [(payoffs[t], Fraction(1))])
        for r, s, t in combinations(sorted(payoffs), 3):
            if r in new or s in new or t in new:
                for start, end in violating_chances(net[s, r], net[s, t], r - s, t - s):
                    if end - start < _NARROWEST:
                        continue
                    chance = simplest_between(start + _MARGIN, end - _MARGIN)
                    lottery: list[tuple[Number, Number]] = [(payoffs[r], 1 - chance), (payoffs[t], chance)]
                    yield _Candidate(max(denominator, chance.denominator), duel, payoffs[s], lottery)
