"""Whether a list of numbers is an arm's indices, decided from the definition with no search."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from symbolic.gittins.arm import MarkovArm, end_states
from symbolic.gittins.elimination import discounting
from symbolic.gittins.programme import discounted_values
from symbolic.gittins.restless import RestlessArm, advantages


def are_indices(arm: MarkovArm, discount: Fraction, indices: Sequence[Fraction]) -> bool:
    """m is the index of s if, at a charge of m a period, the best stopping rule from s earns exactly 0.

    The claimed indices name that rule: go on while the index is above m. Its values must then solve
    Bellman's equation, which shows that no other rule earns more.
    """
    plays = [discounting(discount, duration) for duration in arm.durations or [Fraction(1)] * len(arm)]
    if discount == 1 and min(indices) < 0:
        return False
    ends = end_states(arm.transitions, arm.rewards) if discount == 1 else set()
    if any(indices[state] for state in ends):
        return False
    for charge in set(indices):
        going = [state for state, index in enumerate(indices) if index > charge]
        steps = [
            (reward - charge * time, [(to, factor * row[to]) for to in going if row[to]])
            for row, reward, (factor, time) in zip(arm.transitions, arm.rewards, plays, strict=True)
        ]
        values = discounted_values({state: steps[state] for state in going}, Fraction(1))
        for index, (now, later) in zip(indices, steps, strict=True):
            gain = now + sum(weight * values[to] for to, weight in later)
            if discount == 1 and charge == 0:  # the rate 0 is approached by playing on once the job is over
                gain = max(gain, Fraction(0))
            if (gain > 0, gain < 0) != (index > charge, index < charge):
                return False
    return True


def are_whittle_indices(arm: RestlessArm, discount: Fraction, indices: Sequence[Fraction]) -> bool:
    """With each index as the subsidy, its own states must be indifferent, and just those above it must play.

    Between two indices one policy is then optimal at both ends, and so throughout. The arm is indexable.
    """
    for subsidy in set(indices):
        resting = [state for state, index in enumerate(indices) if index <= subsidy]
        for index, gain in zip(indices, advantages(arm, discount, subsidy, resting), strict=True):
            if (gain > 0) != (index > subsidy) or (index == subsidy and gain):
                return False
    return True
