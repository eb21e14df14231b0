"""Where a finite Markov chain ends, and how soon.

States are eliminated one by one, with no subtraction (Grassmann, Taksar and Heyman, 1985). So the same
steps serve rationals and floats, and in floats the tiniest chance keeps its relative accuracy.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

ChainState: TypeAlias = tuple[int, ...]
Scalar: TypeAlias = Any
"""An `fmpq`, an `arf` or a float: one kind throughout a chain."""

Moves: TypeAlias = Callable[[ChainState], Mapping[ChainState, Scalar]]
"""The positive chances of going from a state to others. That of staying may be left out."""

Mapper: TypeAlias = Callable[[Moves, list[ChainState]], Iterable[Mapping[ChainState, Scalar]]]
"""`map`, or an executor's."""

_ENTRY = -1


def absorb(
    moves: Moves, start: ChainState, one: Scalar, each: Mapper = map
) -> tuple[dict[ChainState, Scalar], Scalar]:
    """The chance of ending in each closed class, named by one of its states, and the mean time to it."""
    reached: dict[ChainState, Mapping[ChainState, Scalar]] = {}
    unseen = [start]
    while unseen:
        reached.update(zip(unseen, each(moves, unseen), strict=True))
        unseen = list({target for state in unseen for target in reached[state] if target not in reached})
    states = sorted(reached)
    numbers = {state: number for number, state in enumerate(states)}  # which hash sooner than tuples
    rows = {numbers[state]: {numbers[t]: p for t, p in reached.pop(state).items()} for state in states}
    is_dense = isinstance(one, float) and 4 * sum(map(len, rows.values())) > len(rows) ** 2
    ends, time = (_in_a_matrix if is_dense else _eliminated)(rows | {_ENTRY: {numbers[start]: one}}, one)
    return {states[number]: chance for number, chance in ends.items()}, time


def _eliminated(rows: dict[int, dict[int, Scalar]], one: Scalar) -> tuple[dict[int, Scalar], Scalar]:
    sources: dict[int, set[int]] = defaultdict(set)
    for source, row in rows.items():
        for target in row:
            sources[target].add(source)
    steps: dict[int, Scalar] = dict.fromkeys(rows, one) | {_ENTRY: 0 * one}
    for state in sorted(sources):
        row = rows.pop(state)
        row.pop(state, None)
        if not row:
            continue
        leaving = sum(row.values())
        if not leaving > 0:  # floats have underflowed
            return {}, one * math.inf
        onward = [(target, chance / leaving) for target, chance in row.items()]
        stay = steps[state] / leaving
        earlier = sources.pop(state) & rows.keys()
        for source in earlier:
            merged = rows[source]
            arriving = merged.pop(state)
            steps[source] += arriving * stay
            for target, chance in onward:
                merged[target] = merged.get(target, 0) + arriving * chance
        for target in row:
            sources[target] |= earlier
    return rows[_ENTRY], steps[_ENTRY]


def _in_a_matrix(rows: dict[int, dict[int, float]], one: float) -> tuple[dict[int, float], float]:
    """The same steps, for floats that fill much of a matrix. The entry and the time come last in it."""
    size = len(rows) - 1
    matrix = np.zeros((size + 1, size + 1))
    for source, row in rows.items():
        matrix[source, list(row)] = list(row.values())
    matrix[:size, size] = one
    is_move = matrix[:, :size] > 0  # also where the chance comes to underflow
    for state in range(size):
        matrix[state, state] = is_move[state, state] = 0
        if not is_move[state].any():
            continue
        leaving = matrix[state, :size].sum()
        if not leaving > 0:
            return {}, math.inf
        later = slice(state + 1, None)
        with np.errstate(over="ignore", invalid="ignore"):  # a time that is not finite is refused
            matrix[later] += np.outer(matrix[later, state], matrix[state] / leaving)
        is_move[later] |= np.outer(is_move[later, state], is_move[state])
        matrix[:, state] = is_move[:, state] = 0
    return {int(end): float(matrix[size, end]) for end in np.flatnonzero(is_move[size])}, float(
        matrix[size, size]
    )
