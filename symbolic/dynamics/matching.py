"""Section 11's switching probabilities: from the definitions, and as the display writes them."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations, product

from symbolic.dynamics.games import Payoffs
from symbolic.language.reals import Number, total
from symbolic.model.bandit import Arm
from symbolic.model.improvement import Behaviour
from symbolic.model.population import Population


def switching_by_matchings(
    rule: Behaviour, payoffs: Payoffs, opponents: Population, own: int, other: int
) -> list[Number]:
    """The next action of individual 1, who samples individual 2, over every matching and both payoffs."""
    orders = list(permutations(opponents.individuals))
    return _mixed(
        rule, payoffs, own, other, [(Fraction(1, len(orders)), order[0], order[1]) for order in orders]
    )


def displayed_switching(
    rule: Behaviour, payoffs: Payoffs, opponents: Population, own: int, other: int
) -> list[Number]:
    """With the display's weights. As printed, it is this at `expected_payoffs`."""
    n, size = opponents.counts, opponents.size
    weights = [
        (Fraction(n[u] * (n[v] - (u == v)), size * (size - 1)), u, v)
        for u, v in product(range(len(n)), repeat=2)
    ]
    return _mixed(rule, payoffs, own, other, weights)


def expected_payoffs(payoffs: Payoffs) -> Payoffs:
    return tuple(tuple(Arm(lottery.mean) for lottery in row) for row in payoffs)


def _mixed(
    rule: Behaviour, payoffs: Payoffs, own: int, other: int, opponents: Sequence[tuple[Fraction, int, int]]
) -> list[Number]:
    cases = [
        (weight * p * q, rule.choice(own, x, other, y, len(payoffs)))
        for weight, u, v in opponents
        for (x, p), (y, q) in product(payoffs[own][u], payoffs[other][v])
    ]
    return [total(weight * law[k] for weight, law in cases) for k in range(len(payoffs))]
