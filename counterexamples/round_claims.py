"""What the witnesses against the paper's claims about one round are built from."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations, permutations

from counterexamples.candidates.small_cases import Case
from symbolic.language.reals import Number
from symbolic.model.one_round import Draw, JointSampling, covariance, next_states
from symbolic.model.rule import Rule

PROPORTIONAL = Rule("proportional-imitation")


def covariances(case: Case, arm: int) -> dict[tuple[int, int], Number]:
    """For each two individuals, of the indicators that they play the arm next round."""
    law = next_states(case.rule, case.bandit, case.population)

    def of(c: int, d: int) -> Number:
        return covariance(law, lambda state: int(state[c] == arm), lambda state: int(state[d] == arm))

    return {pair: of(*pair) for pair in combinations(range(case.population.size), 2)}


def hub_sampling(size: int) -> JointSampling:
    """Random and independent by Section 3's definitions, and yet half the time everyone samples one person.

    With chance N/(2(N − 1)) all sample a uniform hub, who samples uniformly. Or they form a uniform cycle.
    """
    hub_chance, everyone = Fraction(size, 2 * (size - 1)), range(size)
    hubs = [tuple(other if c == hub else hub for c in everyone) for hub, other in permutations(everyone, 2)]
    cycles = [_cycle((0, *order)) for order in permutations(everyone[1:])]
    cases = [
        (draw, chance / len(draws))
        for draws, chance in ((hubs, hub_chance), (cycles, 1 - hub_chance))
        for draw in draws
    ]
    return JointSampling.of(dict(cases))


def _cycle(order: tuple[int, ...]) -> Draw:
    following = dict(zip(order, (*order[1:], order[0]), strict=True))
    return tuple(following[c] for c in range(len(order)))


def is_random_and_independent(sampling: JointSampling) -> bool:
    """As Section 3 defines the two words."""
    size = len(sampling.rows)
    each = Fraction(1, size - 1)
    return all(
        sampling.rows[c].get(d) == each
        and sum(chance for draw, chance in sampling.draws.items() if (draw[c], draw[d]) == (d, c)) == each**2
        for c, d in permutations(range(size), 2)
    )
