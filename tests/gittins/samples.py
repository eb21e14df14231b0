"""Small random bandits with exact entries. Ties, absorbing states and losses are common among them."""

from __future__ import annotations

from fractions import Fraction
from random import Random

from symbolic.gittins.arm import Chain, MarkovArm, numbered
from symbolic.gittins.programme import Problem

_DISCOUNTS = tuple(map(Fraction, ("1/5", "1/2", "2/3", "9/10", "99/100")))


def random_distribution(random: Random, size: int) -> tuple[Fraction, ...]:
    weights = [random.choice((0, 0, 1, 2, 3)) for _ in range(size)]
    weights[random.randrange(size)] += 1
    return tuple(Fraction(weight, sum(weights)) for weight in weights)


def random_arm(random: Random, size: int) -> MarkovArm:
    transitions = tuple(random_distribution(random, size) for _ in range(size))
    return Chain(numbered(size), transitions, tuple(Fraction(random.randint(-2, 4)) for _ in range(size)))


def random_bandit(random: Random, most_arms: int = 3, most_states: int = 3) -> Problem:
    sizes = [random.randint(1, most_states) for _ in range(random.randint(1, most_arms - 1))]
    return Problem(
        tuple(random_arm(random, size) for size in (most_states, *sizes)), random.choice(_DISCOUNTS)
    )
