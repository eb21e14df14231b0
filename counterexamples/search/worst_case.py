"""Making a counterexample worse: a pattern search in exact numbers, from the best of a grid of starts."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, combinations, product, takewhile
from typing import NamedTuple

from counterexamples.candidates.lotteries import Lottery, lottery, sure
from counterexamples.search.members import ParameterValues, replaced
from counterexamples.search.space import ArmAssignment, SearchPoint, SearchSpace
from symbolic.conditions.points import rounded
from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.language.exact import Point
from symbolic.language.reals import Number

_STEPS = tuple(Fraction(1, 10**digits * part) for digits in range(5) for part in (4, 10))
_WIDEST = Fraction(10**250)
"""The search and the bound are guided by floats."""
_STARTS = 6
_COARSE_STEPS = 4
"""Every start takes steps of this many sizes, and then only the best goes on."""
_MOVES_PER_STEP = 30
_TOLERANCE = Fraction(1, 20_000)
"""The part of the loss that may be given up for the sake of shorter numbers."""


class _Position(NamedTuple):
    """A candidate with the gap in place of the rival's chance, since harm lies on a ridge of fixed gap."""

    values: ParameterValues
    assignment: ArmAssignment
    arm: Lottery
    rival_payoffs: tuple[Number, Number]
    gap: Number
    rival_first: bool

    @classmethod
    def of(cls, candidate: SearchPoint, space: SearchSpace) -> _Position:
        member = space.allowed_member(candidate.values)
        rival_first = not candidate.pair[1].chance
        arm, rival = candidate.pair[::-1] if rival_first else candidate.pair
        payoffs = (rival.low, rival.high) if rival.chance else (rival.low, member.high)
        return cls(candidate.values, candidate.assignment, arm, payoffs, rival.mean - arm.mean, rival_first)

    @property
    def candidate(self) -> SearchPoint:
        low, high = self.rival_payoffs
        chance = (self.arm.mean + self.gap - low) / (high - low) if low != high else Fraction(0)
        arm, rival = lottery(*self.arm), lottery(low, high, _clipped(chance, Fraction(0), Fraction(1)))
        return SearchPoint(self.values, self.assignment, (rival, arm) if self.rival_first else (arm, rival))


def most_damaging(space: SearchSpace, found: SearchPoint, deadline: Deadline) -> SearchPoint:
    """A candidate that does at least as much harm. Nothing says that it does the most."""
    member = space.member(found.values)
    if member and not 1 / _WIDEST < member.high - member.low < _WIDEST:
        hint = "Rescale them, so that they lie in 0..1."
        raise InputError("--worst needs payoffs whose range is between 1e-250 and 1e250", hint=hint)
    found = _most_damaging_member(space, found, deadline)
    # The best start for each choice of payoffs, so that they do not all climb the same hill.
    hills: dict[object, tuple[Fraction, SearchPoint]] = {None: (space.loss(found), found)}
    for start in takewhile(lambda _: not deadline.passed, _starts(space, found.values, thorough=True)):
        hill = start.assignment, start.pair[0][:2], start.pair[1][:2]
        if (loss := space.loss(start)) > hills.get(hill, (0,))[0]:
            hills[hill] = loss, start
    best = [start for _, start in heapq.nlargest(_STARTS, hills.values(), key=lambda entry: entry[0])]
    climbed = [_climb(space, _Position.of(start, space), _STEPS[:_COARSE_STEPS], deadline) for start in best]
    highest = max(climbed, key=lambda position: space.loss(position.candidate))
    return _shortened(space, _climb(space, highest, _STEPS, deadline).candidate)


def _most_damaging_member(space: SearchSpace, best: SearchPoint, deadline: Deadline) -> SearchPoint:
    """Try simple values of each parameter in turn, each on a few bandits."""
    for index, value in product(range(len(best.values)), space.members.simple_values):
        values = replaced(best.values, index, value)
        if space.member(values) and not deadline.passed:
            rival = max(_starts(space, values, thorough=False), key=space.loss)
            if space.loss(rival) > space.loss(best) and space.is_rule(values):
                best = rival
    return best


def _starts(space: SearchSpace, values: ParameterValues, *, thorough: bool) -> Iterator[SearchPoint]:
    member = space.allowed_member(values)
    grid, inset = member.grid, (member.high - member.low) / 100
    payoffs = [*grid.payoffs[: 11 if thorough else 5]]
    arms = [*map(sure, payoffs if grid.closed else [*payoffs, member.low + inset, member.high - inset])]
    prizes = list(combinations(sorted(payoffs if thorough else payoffs[:2]), 2))
    coarse = list(combinations(sorted(payoffs[:5]), 2)) if thorough else []
    lotteries = [Lottery(*ends, Fraction(quarters, 4)) for ends in coarse for quarters in (1, 2, 3)]
    for arm, (low, high) in chain(product(arms, prizes), product(lotteries, coarse)):
        sides = (-1, 1) if low <= arm.mean <= high else ()
        near = (rival for side in sides for rival in grid.rivals(arm.mean, low, high, side, (1, 2, 4, 6, 9)))
        for rival, assignment in product([*near, sure(low), sure(high)], space.assignments):
            yield SearchPoint(values, assignment, (arm, rival))


def _climb(
    space: SearchSpace, position: _Position, steps: tuple[Fraction, ...], deadline: Deadline
) -> _Position:
    loss = space.loss(position.candidate)
    for step in steps:
        for _ in range(_MOVES_PER_STEP):
            if deadline.passed:
                return position
            moves = [(space.loss(move.candidate), move) for move in _moves(space, position, step)]
            gains = sorted((move for move in moves if move[0] > loss), key=lambda move: -move[0])
            if not (best := next((move for move in gains if space.is_rule(move[1].values)), None)):
                break
            loss, position = best
    return position


def _moves(space: SearchSpace, position: _Position, step: Fraction) -> Iterator[_Position]:
    member = space.allowed_member(position.values)
    reach = step * (member.high - member.low)

    def near(payoff: Number) -> list[Number]:
        if support := space.constraints.support:
            return list(support)
        return [_clipped(payoff + side * reach, member.low, member.high) for side in (-1, 1)]

    arm, (low, high), values = position.arm, position.rival_payoffs, position.values
    yield from (position._replace(arm=arm._replace(low=payoff)) for payoff in near(arm.low))
    yield from (position._replace(arm=arm._replace(high=payoff)) for payoff in near(arm.high) if arm.chance)
    yield from (position._replace(rival_payoffs=(payoff, high)) for payoff in near(low))
    yield from (position._replace(rival_payoffs=(low, payoff)) for payoff in near(high))
    # Where a rule jumps, a payoff can often move only together with the rival's payoff across the jump.
    for shift in [] if space.constraints.support else [-reach, reach]:
        for moved in (arm._replace(low=arm.low + shift), arm._replace(high=arm.high + shift)):
            for payoffs in ((low + shift, high), (low, high + shift)):
                yield position._replace(arm=moved, rival_payoffs=payoffs)
    if not arm.chance:
        yield from (position._replace(arm=Lottery(arm.low, end, step)) for end in (member.low, member.high))
    for side in (-1, 1):
        chance = _clipped(arm.chance + side * step, Fraction(0), Fraction(1))
        yield position._replace(arm=arm._replace(chance=chance))
        scaled = Fraction(f"{abs(float(position.gap * (1 + side * step))):.7g}")  # or it grows ever longer
        gap = max(space.constraints.gap, scaled)
        yield position._replace(gap=gap if position.gap > 0 else -gap)
        for index, value in enumerate(values):
            yield position._replace(values=replaced(values, index, value + side * step))


def _shortened(space: SearchSpace, candidate: SearchPoint) -> SearchPoint:
    def at(point: Point) -> SearchPoint:
        numbers = list(point.values())
        return SearchPoint(
            tuple(numbers[6:]), candidate.assignment, (lottery(*numbers[:3]), lottery(*numbers[3:6]))
        )

    def is_nearly_as_bad(point: Point) -> bool:
        return space.loss(at(point)) >= enough and space.is_rule(at(point).values)

    enough = space.loss(candidate) * (1 - _TOLERANCE)
    numbers = [*candidate.pair[0], *candidate.pair[1], *candidate.values]
    return at(rounded({str(index): value for index, value in enumerate(numbers)}, is_nearly_as_bad))


def _clipped(value: Number, low: Number, high: Number) -> Number:
    return min(max(value, low), high)
