"""Whether a list of numbers is an arm's Gittins indices, decided from the definition with no search."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symbolic.gittins.arm import MarkovArm
from symbolic.gittins.programme import discounted_values


def are_indices(arm: MarkovArm, discount: Fraction, indices: Sequence[Fraction]) -> bool:
    """m is the index of s if, at a charge of m a period, the best stopping rule from s earns exactly 0.

    The claimed indices name that rule: go on while the index is above m. Its values must then solve
    Bellman's equation, which shows that no other rule earns more.
    """
    for charge in set(indices):
        going = [state for state, index in enumerate(indices) if index > charge]
        steps = {s: (arm.rewards[s] - charge, [(t, arm.transitions[s][t]) for t in going]) for s in going}
        values = discounted_values(steps, discount)
        for state, index in enumerate(indices):
            later = sum(arm.transitions[state][t] * values[t] for t in going if arm.transitions[state][t])
            gain = arm.rewards[state] - charge + discount * later
            if (gain > 0, gain < 0) != (index > charge, index < charge):
                return False
    return True
