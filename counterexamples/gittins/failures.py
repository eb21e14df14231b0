"""The smallest bandits on which the index policy is strictly worse than the best, once an assumption goes.

The search is exhaustive over arms that pay a fixed sequence of whole rewards, the last for ever. Bandits
come in order of their total number of states, and then of their largest reward.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from typing import TypeAlias

from symbolic.gittins.arm import sequence_arm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.policies import priority_policy
from symbolic.gittins.programme import Action, Problem, Solution, move, solve

MAX_STATES = 5
MAX_REWARD = 4
SWITCHING_COSTS = (1, 2, 3)
HORIZONS = (1, 2, 3)

_Rewards: TypeAlias = tuple[int, ...]


class Departure(StrEnum):
    SWITCHING_COST = "switching-cost"
    TWO_PLAYS = "two-plays"
    FINITE_HORIZON = "finite-horizon"


@dataclass(frozen=True, kw_only=True)
class IndexFailure:
    """A bandit on which the index policy, with ties broken in its favour, earns less than the optimum."""

    departure: Departure
    arms: tuple[tuple[Fraction, ...], ...]
    """The rewards that each arm pays in turn, the last for ever."""
    indices: tuple[tuple[Fraction, ...], ...]
    switching_cost: Fraction
    plays: int
    horizon: int | None
    optimum: Fraction
    index_policy: Fraction
    optimal_schedule: tuple[Action, ...]
    index_schedule: tuple[Action, ...]
    """The arms played, counting from 1, until the horizon or until the last entry repeats for ever."""


def smallest_failure(departure: Departure, discount: Fraction) -> IndexFailure | None:
    """None means only that there is no failure within the limits of the search."""
    arm_of = cache(sequence_arm)
    indices_of = cache(lambda rewards: exact_indices(arm_of(rewards), discount))
    for rewards in _bandits(3 if departure is Departure.TWO_PLAYS else 2):
        indices = tuple(map(indices_of, rewards))
        for problem in _variants(Problem(tuple(map(arm_of, rewards)), discount), departure):
            best, indexed = solve(problem), solve(problem, priority_policy(indices, problem.plays))
            if indexed.value < best.value:
                return IndexFailure(
                    departure=departure,
                    arms=tuple(arm.rewards for arm in problem.arms),
                    indices=indices,
                    switching_cost=problem.switching_cost,
                    plays=problem.plays,
                    horizon=problem.horizon,
                    optimum=best.value,
                    index_policy=indexed.value,
                    optimal_schedule=_schedule(problem, best),
                    index_schedule=_schedule(problem, indexed),
                )
    return None


def _variants(problem: Problem, departure: Departure) -> list[Problem]:
    if departure is Departure.SWITCHING_COST:
        return [replace(problem, switching_cost=Fraction(cost)) for cost in SWITCHING_COSTS]
    if departure is Departure.TWO_PLAYS:
        return [replace(problem, plays=2)]
    return [replace(problem, horizon=horizon) for horizon in HORIZONS]


def _bandits(fewest_arms: int) -> Iterator[tuple[_Rewards, ...]]:
    """Each bandit once, up to the order of its arms and a constant added to every reward."""
    for states, largest in product(range(fewest_arms, MAX_STATES + 1), range(1, MAX_REWARD + 1)):
        for count in range(fewest_arms, states + 1):
            for lengths in combinations_with_replacement(range(1, states), count):
                if sum(lengths) != states:
                    continue
                for arms in product(*(_sequences(length, largest) for length in lengths)):
                    in_order = list(arms) == sorted(arms, key=lambda arm: (len(arm), arm))
                    if in_order and max(map(max, arms)) == largest and min(map(min, arms)) == 0:
                        yield arms


def _sequences(length: int, largest: int) -> list[_Rewards]:
    """Those that end in a repeat are shorter arms in disguise."""
    return [paid for paid in product(range(largest + 1), repeat=length) if paid[-2:-1] != paid[-1:]]


def _schedule(problem: Problem, solution: Solution) -> tuple[Action, ...]:
    played, position, seen = [], solution.start, set()
    while position not in seen:
        seen.add(position)
        played.append(tuple(arm + 1 for arm in solution.actions[position]))
        successors = move(problem, position, solution.actions[position]).successors
        position = successors[0][0] if successors else position
    while problem.horizon is None and played[-2:-1] == played[-1:]:
        played.pop()
    return tuple(played)
