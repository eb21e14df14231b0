"""The indices of arms that branch (Weiss 1988): a play replaces the arm by any number of new ones.

States are eliminated from the best down, as for a finite arm. A state's run is one play, and then the plays
of all its descendants in eliminated states, until none is left. The largest ratio of a run's discounted
reward to its discounted time is the next index. When a state is eliminated, the time that this adds to any
other run earns that state's index (Tsitsiklis 1994), so only the times have to be solved for.

The times are rational, unless a play can give two offspring that both lead back to it and δ < 1. Then they
are roots of polynomials, and the indices are bracketed.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, arb_mat, fmpq, fmpq_mat

from symbolic.errors import InputError, InternalError
from symbolic.gittins.branching_arm import BranchingArm
from symbolic.gittins.elimination import NoExactAnswer, check_bits, discounting
from symbolic.language.balls import Precision, to_fmpq, to_fraction

MIN_IMPATIENCE = Fraction(1, 10**12)
"""The least 1 − δ for brackets."""

_BITS = 320
_RESIDUAL = Fraction(1, 10**60)
_ERROR = Fraction(1, 10**30)
"""Of a rounded index, as a share of the largest one in size.

Each time solves its equation to within `_RESIDUAL` of one play's time. The equations are concave, so that is
also its relative error. The rounded indices are then exact for rewards that differ by at most the spread of
the indices times the error of a time, and a time is below 1e20 times that of a play.
"""
_NEWTON_STEPS = 200

_Number: TypeAlias = Any
"""An `fmpq`, or an `arb` of which only the middle counts."""


def exact_branching_indices(arm: BranchingArm, discount: Fraction) -> list[Fraction]:
    """Raises `NoExactAnswer` if they are not sure to be rational, or are too long."""
    return [to_fraction(index) for index in _ExactRuns(arm, discount).indices()]


def branching_brackets(arm: BranchingArm, discount: Fraction) -> list[tuple[float, float, float]]:
    """For each index, the nearest float and bounds from below and above."""
    if 1 - discount < MIN_IMPATIENCE:
        raise InputError(f"to bracket these indices, the discount must be {float(MIN_IMPATIENCE):g} below 1")
    with Precision(_BITS):
        indices = list(map(to_fraction, _RoundedRuns(arm, discount).indices()))
    error = _ERROR * max(map(abs, (*indices, *arm.rewards)))
    if error > _ERROR * 10**300:
        raise InputError("the rewards are too large for floats, and the indices cannot be exact")
    return [
        (
            float(index),
            math.nextafter(float(index - error), -math.inf),
            math.nextafter(float(index + error), math.inf),
        )
        for index in indices
    ]


class _Runs(ABC):
    """The elimination, in the arithmetic that a subclass supplies."""

    def __init__(self, arm: BranchingArm, discount: Fraction) -> None:
        self.arm, self.discount, self.impatience = arm, discount, self.number(1 - discount)
        self.factors, self.own_times = zip(*map(self.play, arm.durations), strict=True)
        self.outcomes = [[(self.number(chance), born) for chance, born in row] for row in arm.outcomes]
        self.children = [{child for _, born in row for child in born} for row in arm.outcomes]
        self.times = list(self.own_times)
        self.eliminated: set[int] = set()
        self.played_in_run: list[set[int]] = [set() for _ in arm.states]

    @abstractmethod
    def number(self, value: Fraction) -> _Number: ...

    @abstractmethod
    def play(self, duration: Fraction) -> tuple[_Number, _Number]:
        """The discount factor over one play, and its discounted time."""

    @abstractmethod
    def kept(self, value: _Number) -> _Number:
        """A computed value, as it is stored."""

    @abstractmethod
    def solve_times(self, cycle: Sequence[int]) -> None:
        """For states that all lead to each other, given the times of the other states that they lead to."""

    def indices(self) -> list[_Number]:
        rewards = list(map(self.number, self.arm.rewards))
        found, left = {}, list(range(len(rewards)))
        while left:
            ratios = {state: self.kept(rewards[state] / self.times[state]) for state in left}
            best = max(left, key=ratios.__getitem__)
            found[best] = ratios[best]
            left.remove(best)
            before = list(self.times)
            self._eliminate(best)
            for state in left:
                rewards[state] = self.kept(rewards[state] + found[best] * (self.times[state] - before[state]))
        return [found[state] for state in sorted(found)]

    def _eliminate(self, best: int) -> None:
        """Solve again for the times of the runs that now take in this state, from the leaves up."""
        self.eliminated.add(best)
        runs, added = self.played_in_run, {best} | self.played_in_run[best]
        longer = [s for s, run in enumerate(runs) if any(best in self.children[t] for t in (s, *run))]
        for state in longer:
            runs[state] |= added
        for state in sorted(longer, key=lambda state: len(runs[state] | {state})):
            cycle = sorted({state, *(other for other in runs[state] if state in runs[other])})
            if state == cycle[0]:
                self.solve_times(cycle)

    def linearised(self, cycle: Sequence[int]) -> tuple[list[list[_Number]], list[list[_Number]]]:
        """The system of one step of Newton's method, whose solution is to be added to the cycle's times."""
        column = {state: position for position, state in enumerate(cycle)}
        slopes: list[list[_Number]] = [[int(state == other) for other in cycle] for state in cycle]
        residuals = []
        for row, state in enumerate(cycle):
            total = self.own_times[state]
            for chance, born in self.outcomes[state]:
                played = [child for child in born if child in self.eliminated]
                # The runs follow each other, and each leaves the discount factor 1 − (1 − δ)·time.
                weight, weights = self.factors[state] * chance, []
                for child in played:
                    weights.append(weight)
                    total += weight * self.times[child]
                    weight = self.kept(weight * (1 - self.impatience * self.times[child]))
                later = 1
                for child, earlier in zip(reversed(played), reversed(weights), strict=True):
                    if child in column:
                        slopes[row][column[child]] -= earlier * later
                    later *= 1 - self.impatience * self.times[child]
            residuals.append([total - self.times[state]])
        return slopes, residuals


class _ExactRuns(_Runs):
    def number(self, value: Fraction) -> fmpq:
        return to_fmpq(value)

    def play(self, duration: Fraction) -> tuple[fmpq, fmpq]:
        factor, time = discounting(self.discount, duration)
        return self.number(factor), self.number(time)

    def kept(self, value: fmpq) -> fmpq:
        check_bits(value.height_bits())
        return value

    def solve_times(self, cycle: Sequence[int]) -> None:
        """One step of Newton's method is exact if the equations are linear."""
        inside = self.eliminated.intersection(cycle)
        twins = (sum(child in inside for child in born) > 1 for s in cycle for _, born in self.outcomes[s])
        if 0 < self.discount < 1 and any(twins):
            raise NoExactAnswer(f"state {self.arm.states[cycle[0]]} can come back along several branches")
        slopes, residuals = map(fmpq_mat, self.linearised(cycle))
        try:
            changes = slopes.solve(residuals).entries()
        except ZeroDivisionError:
            raise self._endless(cycle) from None
        for state, change in zip(cycle, changes, strict=True):
            self.times[state] = self.kept(self.times[state] + change)
            if self.times[state] <= 0:
                raise self._endless(cycle)

    def _endless(self, cycle: Sequence[int]) -> InputError:
        return InputError(
            f"a discount of 1 is for jobs that end, but the descendants of state {self.arm.states[cycle[0]]} "
            "take an infinite time on average",
            hint="Take a discount below 1.",
        )


class _RoundedRuns(_Runs):
    def number(self, value: Fraction) -> arb:
        return arb(to_fmpq(value)).mid()

    def play(self, duration: Fraction) -> tuple[arb, arb]:
        factor = self.number(self.discount) ** self.number(duration) if self.discount else arb(0)
        return factor.mid(), ((1 - factor) / self.impatience).mid()

    def kept(self, value: arb) -> arb:
        return value.mid()

    def solve_times(self, cycle: Sequence[int]) -> None:
        """From the longest time there can be, Newton's method falls steadily to the root."""
        for state in cycle:
            self.times[state] = (1 / self.impatience).mid()
        allowed = [self.number(_RESIDUAL) * self.own_times[state] for state in cycle]
        for _ in range(_NEWTON_STEPS):
            slopes, residuals = self.linearised(cycle)
            if all(abs(residual) < most for (residual,), most in zip(residuals, allowed, strict=True)):
                return
            changes = arb_mat(slopes).solve(arb_mat(residuals), algorithm="approx").entries()
            for state, change in zip(cycle, changes, strict=True):
                self.times[state] = (self.times[state] + change).mid()
        raise InternalError("Newton's method did not find the times of a branching arm")
