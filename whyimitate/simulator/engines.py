"""One round of the process, in many runs at once. A state has one row for each run.

Each individual draws one payoff in a round, and everybody who samples her sees that payoff.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Protocol

import numpy as np
from numpy.random import Generator

from symbolic.errors import InputError
from symbolic.model.panels import require_random
from symbolic.model.population import (
    CircleSampling,
    MatrixSampling,
    PairSampling,
    Population,
    RandomSampling,
)
from whyimitate.simulator.cells import Cells
from whyimitate.simulator.draws import Floats, Integers, Lotteries

MAX_INDIVIDUALS = 10**15
MAX_AGENTS = 10_000_000
"""Individuals that are followed one by one, as on a circle, in pairs or on a graph."""
_AGENT_COST = 40
"""About how many entries of the rule's table can be gone through in the time that one individual takes."""
_LONG_RUN = 1_000
"""Rounds. Below this, starting each run by itself costs more than it saves."""
_CHOICES_IN_A_STEP = 600
"""About how many choices can be drawn ahead in the time that NumPy takes for one step of a few runs."""


class Process(Protocol):
    start: Integers
    """One run's first state."""
    width: int
    """About how many numbers a round handles for each run."""

    def step(self, rng: Generator, states: Integers) -> Integers:
        """The next states. It may write over those that it is given."""

    def counts(self, states: Integers) -> Integers: ...

    def is_over(self, counts: Integers) -> bool:
        """True only if no run can change again."""


def engine_for(cells: Cells, population: Population, together: bool = True) -> Process:
    if cells.samples > 1:
        require_random(population, cells.samples)
    if not cells.in_bulk:
        return AgentEngine(cells, population, together)
    sampling = population.sampling
    # A lone reviser's partner is uniform among the others, so pairs then need no agents.
    anonymous = type(sampling) is RandomSampling or (isinstance(sampling, PairSampling) and not together)
    few = together and cells.samples == 1 and population.size * _AGENT_COST < len(cells) ** 2 * cells.arms
    return (CountEngine if anonymous and not few else AgentEngine)(cells, population, together)


class OnePopulation:
    def __init__(self, cells: Cells, population: Population, together: bool, limit: int) -> None:
        if population.size > limit:
            raise InputError(
                f"{population.size:,} individuals are past the limit of {limit:,} "
                f"for simulating {population.sampling.name} sampling"
            )
        self._cells, self._size, self._together = cells, population.size, together
        self._population = population

    def in_turn(self, rounds: int, runs: int) -> AgentEngine | None:
        """The engine for playing the runs one after another, if that is quicker than all at once."""
        cells = self._cells
        is_long = rounds >= _LONG_RUN and self._size <= min(10 * rounds, MAX_AGENTS)
        if self._together or cells.samples > 1 or not is_long or runs * cells.arms**2 > _CHOICES_IN_A_STEP:
            return None
        return self if isinstance(self, AgentEngine) else AgentEngine(cells, self._population, together=False)

    def is_over(self, counts: Integers) -> bool:
        return self._cells.is_settled(counts, self._size)


class CountEngine(OnePopulation):
    """Random sampling, exactly, from the counts alone. Its cost does not depend on N."""

    def __init__(self, cells: Cells, population: Population, together: bool = True) -> None:
        super().__init__(cells, population, together, MAX_INDIVIDUALS)
        self.start = np.array(population.counts)
        self.width = (
            len(cells) * (cells.arms if cells.samples == 1 else cells.sights) if together else cells.arms
        )

    def step(self, rng: Generator, states: Integers) -> Integers:
        if self._together:
            return self._cells.choose_all(rng, self._cells.play_all(rng, states))
        runs = np.arange(len(states))
        own = _arm_of_anyone(rng, states, self._size)
        states[runs, own] -= 1
        others = [_arm_of_anyone(rng, states, self._size - 1)]
        for taken in range(1, self._cells.samples):
            unseen = states - sum(np.eye(self._cells.arms, dtype=np.int64)[arm] for arm in others)
            others.append(_arm_of_anyone(rng, unseen, self._size - 1 - taken))
        states[runs, self._cells.choose(rng, *self._cells.play(rng, np.array([own, *others])))] += 1
        return states

    def counts(self, states: Integers) -> Integers:
        return states


def _arm_of_anyone(rng: Generator, counts: Integers, size: int) -> Integers:
    seats, arms = rng.integers(size, size=len(counts)), np.zeros(len(counts), np.int64)
    for players in counts.T[:-1]:
        seats -= players
        arms += seats >= 0
    return arms


class AgentEngine(OnePopulation):
    """Any sampling, individual by individual. A state is each individual's arm."""

    def __init__(self, cells: Cells, population: Population, together: bool = True) -> None:
        super().__init__(cells, population, together, MAX_AGENTS)
        self.start = np.array(population.placement or np.repeat(np.arange(cells.arms), population.counts))
        self.width = self._size if together else 1 + self._size // 100
        self._sampling, self._everyone = population.sampling, np.arange(self._size)
        self._loners = np.zeros(self._size, bool)
        self.observers: Floats = np.ones(self._size)
        """By individual, how many are expected to sample her."""
        if isinstance(self._sampling, MatrixSampling):
            self._loners[:] = [not row for row in self._sampling.rows]
            rows = [row or {loner: Fraction(1)} for loner, row in enumerate(self._sampling.rows)]
            chances = np.array([p.numerator / p.denominator for row in rows for p in row.values()])
            self._neighbours = np.array([other for row in rows for other in row])
            self._edges = Lotteries(chances, [len(row) for row in rows])
            self.observers = np.bincount(self._neighbours, chances, self._size).astype(float)
        self._still = np.flatnonzero(self._loners)

    def step(self, rng: Generator, states: Integers) -> Integers:
        runs = np.arange(len(states))
        if not self._together:
            revisers = rng.integers(self._size, size=len(states))
            seen = self._sampled(rng, revisers, runs.shape)
            pair = states[runs, np.array([revisers, seen])]
            chosen = self._cells.choose(
                rng, *self._cells.play(rng, pair), *self._cells.context(revisers, seen)
            )
            states[runs, revisers] = np.where(self._loners[revisers], pair[0], chosen)
            return states
        cells = self._cells.play(rng, states)
        if isinstance(self._sampling, PairSampling):
            sampled = self._partners(rng, len(states))
        else:
            sampled = self._sampled(rng, self._everyone, states.shape)
        context = self._cells.context(self._everyone, sampled)
        sampled += runs[:, None] * self._size
        chosen = self._cells.choose(rng, cells, cells.take(sampled), *context)
        chosen[:, self._still] = states[:, self._still]
        return chosen

    def revisions(self, rng: Generator, count: int) -> tuple[Integers, Integers, Integers]:
        """Who revises, whom she samples, and her choice: by her arm, the other's arm, and the revision."""
        revisers = rng.integers(self._size, size=count)
        seen = self._sampled(rng, revisers, revisers.shape)
        arms = np.arange(self._cells.arms)
        own, other = self._cells.play(rng, np.broadcast_to(arms[:, None], (2, len(arms), count)))
        sights = np.broadcast_arrays(own[:, None], other[None], *self._cells.context(revisers, seen))
        choices = self._cells.choose(rng, *sights)
        choices[:, :, self._loners[revisers]] = arms[:, None, None]
        return revisers, seen, choices

    def counts(self, states: Integers) -> Integers:
        slots = states + np.arange(len(states))[:, None] * self._cells.arms
        return np.bincount(slots.ravel(), minlength=len(states) * self._cells.arms).reshape(len(states), -1)

    def _sampled(self, rng: Generator, samplers: Integers, shape: tuple[int, ...]) -> Integers:
        if isinstance(self._sampling, MatrixSampling):
            return self._neighbours.take(self._edges.draw(rng, samplers, shape))
        if isinstance(self._sampling, CircleSampling):
            steps = 2 * rng.integers(2, size=shape) - 1
        else:
            steps = rng.integers(1 - self._size, 0, size=shape)
        return self._everyone.take(samplers + steps, mode="wrap")

    def _partners(self, rng: Generator, runs: int) -> Integers:
        queue = rng.permuted(np.tile(self._everyone, (runs, 1)), axis=1)
        partners = np.empty_like(queue)
        np.put_along_axis(partners, queue, queue[:, ::-1], axis=1)
        return partners
