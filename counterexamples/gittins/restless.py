"""What goes wrong with restless arms: an arm with no Whittle index, and a bandit on which that index loses.

The searches are exhaustive over arms that move without chance, pay whole rewards when they are played, and
pay nothing while they rest. Arms come in order of their number of states, and then of their largest reward.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, product

from symbolic.gittins.arm import deterministic_arm
from symbolic.gittins.policies import priority_policy
from symbolic.gittins.programme import Problem, solve
from symbolic.gittins.restless import RestlessArm, Witness, whittle_indices

MAX_REWARD = 2
USUAL_DISCOUNT = Fraction(9, 10)
"""Taken where the searches find nothing at the discount that was asked for."""


@dataclass(frozen=True, kw_only=True)
class UnindexableArm:
    arm: RestlessArm
    discount: Fraction
    witness: Witness


@dataclass(frozen=True, kw_only=True)
class RestlessFailure:
    """Indexable arms on which Whittle's policy, with ties broken in its favour, is not optimal."""

    arms: tuple[RestlessArm, ...]
    discount: Fraction
    indices: tuple[tuple[Fraction, ...], ...]
    optimum: Fraction
    index_policy: Fraction


def unindexable_arm(discount: Fraction) -> UnindexableArm:
    # Up to a discount of 1/2 no advantage can rise with the subsidy, so every arm is indexable.
    for states, largest in product((2, 3), range(1, MAX_REWARD + 1)) if 2 * discount > 1 else ():
        for rewards in combinations_with_replacement(range(largest + 1), states):
            for arm in _arms(rewards) if (rewards[0], rewards[-1]) == (0, largest) else ():
                found = whittle_indices(arm, discount)
                if isinstance(found, Witness) and found.advantages[0] < 0:
                    return UnindexableArm(arm=arm, discount=discount, witness=found)
    return unindexable_arm(USUAL_DISCOUNT)


def restless_failure(discount: Fraction) -> RestlessFailure:
    """Two arms of two states. Against an arm of one state, Whittle's policy is optimal by definition."""
    indexed: list[tuple[RestlessArm, tuple[Fraction, ...]]] = []
    for largest in range(1, MAX_REWARD + 1) if discount else ():
        for rewards in product(range(largest + 1), repeat=2):
            for arm in _arms(rewards) if max(rewards) == largest and rewards[0] != rewards[1] else ():
                indices = whittle_indices(arm, discount)
                assert not isinstance(indices, Witness)  # an arm of two states is always indexable
                indexed.append((arm, indices))
                for other, its_indices in indexed:
                    if failure := compared((other, arm), (its_indices, indices), discount):
                        return failure
    return restless_failure(USUAL_DISCOUNT)


def compared(
    arms: tuple[RestlessArm, ...], indices: tuple[tuple[Fraction, ...], ...], discount: Fraction
) -> RestlessFailure | None:
    """None if the policy that follows these indices is optimal."""
    problem = Problem(tuple(arm.active for arm in arms), discount, resting=tuple(arm.passive for arm in arms))
    best, followed = solve(problem), solve(problem, priority_policy(indices))
    if followed.value == best.value:
        return None
    return RestlessFailure(
        arms=arms,
        discount=discount,
        indices=indices,
        optimum=best.value,
        index_policy=followed.value,
    )


def _arms(rewards: Sequence[int]) -> Iterator[RestlessArm]:
    moves = list(product(range(len(rewards)), repeat=len(rewards)))
    active = [deterministic_arm(successors, rewards) for successors in moves]
    passive = [deterministic_arm(successors, [0] * len(rewards)) for successors in moves]
    return (RestlessArm(*parts) for parts in product(active, passive))
