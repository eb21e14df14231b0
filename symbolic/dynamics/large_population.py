"""Theorem 3 with an explicit N₀, when all individuals draw their samples independently.

1. In one round a share has variance at most 3/(4N). Given the payoffs, the choices are independent, which
   gives 1/(4N). Hoeffding's decomposition bounds the variance of the conditional mean by 1/(2N).
2. By (19) its mean is within 1/(N − 1) of (18).
3. (18) at most doubles a distance in the 1-norm, of which the sup norm between two states is at most half.
4. So if no share strays by more than η in any of the T − 1 rounds, the last state is within
   |A|·η·(2^(T−1) − 1)/2 of the path. Chebyshev's inequality at η/2 and a union bound give the chance.
"""

from __future__ import annotations

import math
from fractions import Fraction

VARIANCE_TIMES_SIZE = Fraction(3, 4)
STRETCH = 2


def enough_individuals(delta: Fraction, epsilon: Fraction, horizon: int, actions: int) -> int:
    """With more than this, round T = `horizon` is further than δ from (18) with a chance below ε."""
    rounds = horizon - 1
    if not rounds:
        return 1
    slack = 2 * delta / (actions * sum(STRETCH**power for power in range(rounds)))
    chebyshev = actions * rounds * VARIANCE_TIMES_SIZE / (epsilon * (slack / 2) ** 2)
    return math.ceil(max(chebyshev, 1 + 2 / slack))
