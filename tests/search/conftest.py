from itertools import product

import pytest


@pytest.fixture(scope="session")
def improvement():
    """Equation (3) for a Python function of two payoffs, sharing no code with the package."""

    def of(copies, arms, counts):
        size, means = sum(counts), [sum(payoff * chance for payoff, chance in arm) for arm in arms]
        change = 0
        for own, other in product(range(len(arms)), repeat=2):
            switches = sum(p * q * copies(x, y) for (x, p), (y, q) in product(arms[own], arms[other]))
            change += counts[own] * counts[other] * switches * (means[other] - means[own])
        return change / (size * (size - 1))

    return of
