"""V(s, M) from the joint programme, against which each of Whittle's formulas is held."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise

from counterexamples.gittins.samples import random_bandit
from symbolic.gittins.arm import started_at
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.policies import index_policy
from symbolic.gittins.programme import (
    RETIRE,
    Problem,
    action_value,
    all_actions,
    discounted_values,
    move,
    solve,
)
from symbolic.gittins.whittle import RetirementValue, arm_value, bandit_value
from whyimitate.ledger.valimaki.checks import on_bandits

NEAR = Fraction(1, 10**9)
on_two_arms = partial(on_bandits, count=30, generate=partial(random_bandit, most_arms=2))


def optimum(problem: Problem, lump: Fraction) -> Fraction:
    return solve(replace(problem, retirement=lump)).value


def arm_curves(problem: Problem) -> list[RetirementValue]:
    return [arm_value(arm, problem.discount) for arm in problem.arms]


def lumps(problem: Problem) -> list[Fraction]:
    """Every retirement value in the bandit, and a sum beyond each end. V is linear between them."""
    indices = sorted({index for arm in problem.arms for index in exact_indices(arm, problem.discount)})
    return [index / (1 - problem.discount) for index in (indices[0] - 1, *indices, indices[-1] + 1)]


def reward_bound(problem: Problem) -> Fraction:
    return max(abs(reward) for arm in problem.arms for reward in arm.rewards)


def solves_bellman(problem: Problem) -> bool:
    """The formulas' V, in every joint state. Where it is above M, the index policy's arms attain it."""
    by_state = [
        [arm_value(started_at(arm, s), problem.discount) for s in range(len(arm))] for arm in problem.arms
    ]
    curves = {
        at: bandit_value([curves[s] for curves, s in zip(by_state, at.states, strict=True)])
        for at in solve(problem).values
    }
    policy = index_policy(problem)
    for lump in lumps(problem):
        values = {at: curve(lump) for at, curve in curves.items()}
        for at, value in values.items():
            worth = {
                a: action_value(move(problem, at, a), problem.discount, values) for a in all_actions(problem)
            }
            if not value == max(lump, *worth.values()) == max(lump, worth[policy(at)[0]]):
                return False
    return True


def optimum_slopes(problem: Problem) -> dict[Fraction, Fraction]:
    """Of the optimum, by the midpoint of each stretch on which it is linear."""
    points = [(lump, optimum(problem, lump)) for lump in lumps(problem)]
    return {(a + b) / 2: (at_b - at_a) / (b - a) for (a, at_a), (b, at_b) in pairwise(points)}


def discounting_until_retirement(problem: Problem, lump: Fraction) -> Fraction:
    offered = replace(problem, retirement=lump)
    best = solve(offered)
    steps = {at: (Fraction(a == RETIRE), move(offered, at, a).successors) for at, a in best.actions.items()}
    return discounted_values(steps, problem.discount)[best.start]


BELLMAN_CHECK = "The value from the formulas satisfies it in every state, at each kink and beyond both ends."
