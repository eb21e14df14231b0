"""The policies π(n) of the interchange proof of the index theorem, valued exactly.

π* plays the arm k* of highest index m*, the first of them in a tie. π(0) plays a fixed arm k once and then
follows π*. π(n) plays k* until its index falls below m*, and then follows an earlier policy in the sequence.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.programme import Position, Problem, discounted_values, move


class _Stage(NamedTuple):
    """At `position`, `arm` is played. With a `floor`, it is played until its index is below that."""

    position: Position
    arm: int
    floor: Fraction | None
    then: int | None
    """The n of the policy that comes next, or None for π*."""


@dataclass(frozen=True)
class Interchange:
    problem: Problem
    deviation: int
    """The arm k."""
    steps_down: bool = True
    """Whether π(n) hands over to π(n − 1). If not, it hands over to π(0)."""
    stops_at_leader: bool = True
    """Whether π(n) is just π* where k is k*."""

    @cached_property
    def indices(self) -> list[tuple[Fraction, ...]]:
        return [exact_indices(arm, self.problem.discount) for arm in self.problem.arms]

    def leader(self, states: tuple[int, ...]) -> int:
        return max(range(len(states)), key=lambda arm: self.indices[arm][states[arm]])

    def value(self, n: int | None) -> Fraction:
        """Of π(n), or for None of π*, from the first states."""
        queue = [self._begin(Position((0,) * len(self.problem.arms)), n)]
        steps = {}
        for stage in queue:
            if stage not in steps:
                reward, successors = move(self.problem, stage.position, (stage.arm,))
                steps[stage] = reward, [(self._next(stage, after), chance) for after, chance in successors]
                queue += [following for following, _ in steps[stage][1]]
        return discounted_values(steps, self.problem.discount)[queue[0]]

    def _begin(self, position: Position, n: int | None) -> _Stage:
        leader = self.leader(position.states)
        if n is None or (self.stops_at_leader and leader == self.deviation):
            return _Stage(position, leader, None, None)
        if n == 0:
            return _Stage(position, self.deviation, None, None)
        floor = self.indices[leader][position.states[leader]]
        return _Stage(position, leader, floor, n - 1 if self.steps_down else 0)

    def _next(self, stage: _Stage, after: Position) -> _Stage:
        if stage.floor is not None and self.indices[stage.arm][after.states[stage.arm]] >= stage.floor:
            return stage._replace(position=after)
        return self._begin(after, stage.then)
