"""Policies that rank the arms by a number for each state, and the certificate that one is optimal."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.programme import (
    Action,
    Policy,
    Position,
    Problem,
    action_value,
    all_actions,
    discounted_values,
    move,
    solve,
)


def priority_policy(priorities: Sequence[Sequence[Fraction]], plays: int = 1) -> Policy:
    """Play the arms whose states have the highest priorities."""

    def allowed(position: Position) -> list[Action]:
        ranks = [by_state[state] for by_state, state in zip(priorities, position.states, strict=True)]
        best = sum(sorted(ranks)[-plays:])
        return [
            arms for arms in combinations(range(len(ranks)), plays) if sum(ranks[k] for k in arms) == best
        ]

    return allowed


def index_policy(problem: Problem) -> Policy:
    return priority_policy([exact_indices(arm, problem.discount) for arm in problem.arms], problem.plays)


def greedy_policy(problem: Problem) -> Policy:
    return priority_policy([arm.rewards for arm in problem.arms], problem.plays)


def bellman_violation(problem: Problem, policy: Policy) -> Position | None:
    """A joint state at which the actions that the policy allows are not just those that attain its value.

    If there is none, the policy's value solves Bellman's equation, so it is the optimum, and a policy is
    optimal exactly if it keeps to the allowed actions.
    """
    values = solve(problem, lambda position: policy(position)[:1], everywhere=True).values
    for position, value in values.items():
        allowed = policy(position)
        for action in all_actions(problem):
            worth = action_value(move(problem, position, action), problem.discount, values)
            if worth > value or (worth == value) != (action in allowed):
                return position
    return None


def schedule_value(problem: Problem, actions: Sequence[Action]) -> Fraction:
    """The value of taking these actions in turn, and the last of them from then on."""
    start = (0, Position((0,) * len(problem.arms), (), problem.horizon))
    steps, waiting = {}, [start]
    for turn, position in waiting:
        reward, successors = move(problem, position, actions[turn])
        following = [((min(turn + 1, len(actions) - 1), after), chance) for after, chance in successors]
        steps[turn, position] = reward, following
        waiting += [place for place, _ in following if place not in steps]
    return discounted_values(steps, problem.discount)[start]
