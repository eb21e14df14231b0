"""The joint dynamic programme of a bandit, solved exactly.

This is the oracle for the index theorem, so it knows nothing of indices: it lists the joint states that can
be reached, and solves Bellman's equation on them by policy iteration in rational numbers.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple, TypeAlias, TypeVar

from flint import fmpq_mat

from symbolic.errors import InputError
from symbolic.gittins.arm import MarkovArm
from symbolic.language.balls import to_fmpq, to_fraction

MAX_JOINT_STATES = 1_000
MAX_ARMS = 12

State = TypeVar("State")
Action: TypeAlias = tuple[int, ...]
"""The arms that are played. To play none is to retire."""
RETIRE: Action = ()


@dataclass(frozen=True)
class Problem:
    """A bandit, perhaps with features that the index theorem does not allow."""

    arms: tuple[MarkovArm, ...]
    discount: Fraction
    switching_cost: Fraction = Fraction(0)
    """Paid for each arm that is played but was not played in the period before. The first period is free."""
    plays: int = 1
    """How many different arms are played in each period."""
    horizon: int | None = None
    retirement: Fraction | None = None
    """A lump sum for which all play may be given up."""
    resting: tuple[MarkovArm, ...] = ()
    """For restless arms: how each pays and moves when it is not played."""


class Position(NamedTuple):
    states: tuple[int, ...]
    last: Action = ()
    """Kept only if switching has a cost."""
    periods_left: int | None = None


class Transition(NamedTuple):
    reward: Fraction
    successors: tuple[tuple[Position, Fraction], ...]


Policy: TypeAlias = Callable[[Position], Sequence[Action]]
"""The actions that it allows. Where it allows several, it is credited with the best."""


@dataclass(frozen=True)
class Solution:
    values: Mapping[Position, Fraction]
    actions: Mapping[Position, Action]
    start: Position

    @property
    def value(self) -> Fraction:
        return self.values[self.start]


def all_actions(problem: Problem) -> list[Action]:
    playing = list(combinations(range(len(problem.arms)), problem.plays))
    return playing if problem.retirement is None else [*playing, RETIRE]


def move(problem: Problem, position: Position, action: Action) -> Transition:
    if action == RETIRE and problem.retirement is not None:
        return Transition(problem.retirement, ())
    moving = dict(enumerate(problem.resting)) | {k: problem.arms[k] for k in action}
    reward = sum((arm.rewards[position.states[k]] for k, arm in moving.items()), Fraction(0))
    if position.last:
        reward -= problem.switching_cost * len(set(action) - set(position.last))
    left = None if position.periods_left is None else position.periods_left - 1
    if left == 0:
        return Transition(reward, ())
    rows = [arm.transitions[position.states[k]] for k, arm in moving.items()]
    successors = []
    for outcome in product(*([(to, chance) for to, chance in enumerate(row) if chance] for row in rows)):
        states = list(position.states)
        for arm, (to, _) in zip(moving, outcome, strict=True):
            states[arm] = to
        after = Position(tuple(states), action if problem.switching_cost else (), left)
        successors.append((after, math.prod((chance for _, chance in outcome), start=Fraction(1))))
        _check_size(len(successors))
    return Transition(reward, tuple(successors))


def action_value(step: Transition, discount: Fraction, values: Mapping[Position, Fraction]) -> Fraction:
    return step.reward + discount * sum(chance * values[after] for after, chance in step.successors)


def solve(problem: Problem, policy: Policy | None = None, *, everywhere: bool = False) -> Solution:
    """The most that can be earned: by any means, or within what the policy allows.

    With `everywhere`, a policy is also valued at the positions that only other policies reach.
    """
    start = Position((0,) * len(problem.arms), (), problem.horizon)
    every = all_actions(problem)
    moves = _reachable(problem, start, policy if policy and not everywhere else lambda _: every)
    if policy and everywhere:
        moves = {at: {action: options[action] for action in policy(at)} for at, options in moves.items()}
    actions = {at: max(options, key=lambda a: options[a].reward) for at, options in moves.items()}
    while True:
        values = discounted_values(
            {at: moves[at][action] for at, action in actions.items()}, problem.discount
        )
        settled = True
        for at, options in moves.items():
            worth = {action: action_value(step, problem.discount, values) for action, step in options.items()}
            if max(worth.values()) > values[at]:
                actions[at], settled = max(worth, key=worth.__getitem__), False
        if settled:
            return Solution(values, actions, start)


def _reachable(problem: Problem, start: Position, policy: Policy) -> dict[Position, dict[Action, Transition]]:
    moves: dict[Position, dict[Action, Transition]] = {start: {}}
    queue = [start]
    for position in queue:
        for action in policy(position):
            moves[position][action] = step = move(problem, position, action)
            for after, _ in step.successors:
                if after not in moves:
                    moves[after] = {}
                    queue.append(after)
        _check_size(len(queue))
    return moves


def check_arm_count(arms: int) -> None:
    if arms > MAX_ARMS:
        raise InputError(f"{arms} arms are past the limit of {MAX_ARMS}")


def _check_size(joint_states: int) -> None:
    if joint_states > MAX_JOINT_STATES:
        raise InputError(f"the arms together reach more than the limit of {MAX_JOINT_STATES:,} joint states")


def discounted_values(
    steps: Mapping[State, tuple[Fraction, Iterable[tuple[State, Fraction]]]], discount: Fraction
) -> dict[State, Fraction]:
    """The solution of V = r + δPV, from each state's reward and its successors with their chances."""
    row_of = {state: row for row, state in enumerate(steps)}
    system, rewards = fmpq_mat(len(steps), len(steps)), fmpq_mat(len(steps), 1)
    for row, (reward, successors) in enumerate(steps.values()):
        system[row, row] = 1
        rewards[row, 0] = to_fmpq(reward)
        for after, chance in successors:
            system[row, row_of[after]] -= to_fmpq(discount * chance)
    values = system.solve(rewards).entries()
    return {state: to_fraction(v) for state, v in zip(steps, values, strict=True)}
