"""Exact Gittins indices, by eliminating states in the order of their indices.

The state with the highest reward has that reward as its index. Any other state's index is won by playing
on through the better states. So fold the best state into the others: each now stands for one play and
the run through eliminated states that follows, with an expected discounted reward and time. The largest
ratio of the two is the next index (Varaiya, Walrand and Buyukkoc 1985; Sonin 2008).

The table is I − δP beside the rewards and the times. Bareiss's rule keeps its entries whole numbers.

With δ = 1 a state in which the job is over is played once, not for ever, so that every time is finite. That
changes no positive index. The other indices are 0, which playing on in such a state approaches.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

from flint import fmpz

from symbolic.errors import InputError
from symbolic.gittins.arm import MarkovArm, end_states, over_common_denominator

MAX_EXACT_STATES = 200
MAX_EXACT_DIGITS = 3_600
"""A bound on the digits of an index, which are about those of all the rows' denominators together."""
_MAX_BITS = MAX_EXACT_DIGITS * math.log2(10)

Whole = TypeVar("Whole", bound=Any)
"""An integer or a polynomial."""

REWARD, TIME = -2, -1


@dataclass(frozen=True)
class Excursion:
    """One play from `state`, and on through the states eliminated so far: discounted, in expectation."""

    state: str
    reward: Fraction
    time: Fraction


@dataclass(frozen=True)
class EliminationStep:
    """Of these runs, the one from `state` has the largest ratio of reward to time. That is its index."""

    state: str
    index: Fraction
    runs: tuple[Excursion, ...]


def fold(
    table: Sequence[Sequence[Whole]], pivot: int, last_pivot: Whole, column: int | None = None
) -> list[list[Whole]]:
    """The table without the pivot's row and column, by default its own. Every division is exact."""
    column = pivot if column is None else column
    leaving = list(table[pivot])
    stay = leaving.pop(column)
    folded = []
    for position, row in enumerate(map(list, table)):
        if position != pivot:
            enter = row.pop(column)
            folded.append([(stay * a - enter * b) // last_pivot for a, b in zip(row, leaving, strict=True)])
    return folded


def exact_indices(arm: MarkovArm, discount: Fraction) -> tuple[Fraction, ...]:
    """The flow index of each state."""
    table, _, reward_unit = _whole_table(arm, discount)
    indices = [Fraction(0)] * len(arm)
    for states, rows, best, _ in _stages(table):
        indices[states[best]] = Fraction(int(rows[best][REWARD]), int(rows[best][TIME]) * reward_unit)
    return tuple(max(index, Fraction(0)) if discount == 1 else index for index in indices)


def elimination_steps(arm: MarkovArm, discount: Fraction) -> tuple[EliminationStep, ...]:
    table, row_units, reward_unit = _whole_table(arm, discount)
    steps = []
    for states, rows, best, last_pivot in _stages(table):
        runs = []
        for state, row in zip(states, rows, strict=True):
            unit = row_units[state] * int(last_pivot)
            reward, time = Fraction(int(row[REWARD]), unit * reward_unit), Fraction(int(row[TIME]), unit)
            runs.append(Excursion(arm.states[state], reward, time))
        if discount == 1 and runs[best].reward < 0:
            break
        steps.append(EliminationStep(runs[best].state, runs[best].reward / runs[best].time, tuple(runs)))
    return tuple(steps)


class NoExactAnswer(InputError):
    """The exact values are past a stated limit, or are not rational."""


def check_exact_size(states: int) -> None:
    if states > MAX_EXACT_STATES:
        raise NoExactAnswer(f"{states:,} states are past the limit of {MAX_EXACT_STATES} for exact indices")


def check_bits(bits: float) -> None:
    """For a bound on the length of the indices that is known in advance."""
    if bits > _MAX_BITS:
        raise NoExactAnswer(f"the exact indices could pass the limit of {MAX_EXACT_DIGITS:,} digits")


def check_digits(values: Iterable[Fraction]) -> None:
    """For exact values whose length cannot be told in advance."""
    if any(max(map(abs, value.as_integer_ratio())).bit_length() > _MAX_BITS for value in values):
        raise NoExactAnswer(f"the exact values are past the limit of {MAX_EXACT_DIGITS:,} digits")


def discounting(discount: Fraction, duration: Fraction) -> tuple[Fraction, Fraction]:
    """δ to the power of a play's duration, and the discounted time that the play takes."""
    if discount == 1 or duration == 1:
        return discount, duration
    if duration.denominator > 1:
        raise NoExactAnswer(f"discounting over a duration of {duration} cannot be done in fractions")
    check_bits(duration.numerator * math.log2(discount.denominator))
    factor = discount**duration.numerator
    return factor, (1 - factor) / (1 - discount)


def _whole_table(arm: MarkovArm, discount: Fraction) -> tuple[list[list[int]], list[int], int]:
    """The table, what each row was multiplied by, and what the rewards were multiplied by as well."""
    check_exact_size(len(arm))
    rewards, reward_unit = over_common_denominator(arm.rewards)
    ends = end_states(arm.transitions, arm.rewards) if discount == 1 else set()
    table, units = [], []
    bits = max(reward_unit, *map(abs, rewards)).bit_length()
    for state, row in enumerate(arm.transitions):
        chances, denominator = over_common_denominator(row)
        factor, time = discounting(discount, arm.durations[state] if arm.durations else Fraction(1))
        unit = math.lcm(denominator * factor.denominator, time.denominator)
        kept = 0 if state in ends else factor.numerator * unit // (denominator * factor.denominator)
        table.append([*(-kept * chance for chance in chances), rewards[state] * unit, int(time * unit)])
        table[-1][state] += unit
        units.append(unit)
        bits += unit.bit_length()
        check_bits(bits)
    return table, units, reward_unit


def _stages(whole: list[list[int]]) -> Iterator[tuple[list[int], list[list[fmpz]], int, fmpz]]:
    """Before each elimination: the states left, their rows, the best row, and the last pivot."""
    table = [list(map(fmpz, row)) for row in whole]
    states, last_pivot = list(range(len(table))), fmpz(1)
    while table:
        best = 0
        for position, row in enumerate(table):
            if row[REWARD] * table[best][TIME] > table[best][REWARD] * row[TIME]:
                best = position
        yield states, table, best, last_pivot
        table, last_pivot = fold(table, best, last_pivot), table[best][best]
        states = states[:best] + states[best + 1 :]
