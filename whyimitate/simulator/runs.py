"""Many runs of an engine, a batch at a time. Memory grows with the rounds only if they are kept."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from whyimitate.simulator.draws import Integers
from whyimitate.simulator.engines import OnePopulation, Process
from whyimitate.simulator.in_turn import play_in_turn

_BATCH = 12_000
"""Numbers. A batch of this size stays in the processor's cache."""
_ROUNDS_BETWEEN_LOOKS = 32


@dataclass(frozen=True)
class PlayedRuns:
    final: Integers
    """Counts, by run and arm."""
    trajectories: Integers | None
    """Counts by run, round (0 is the start) and arm."""


def play(engine: Process, rng: Generator, rounds: int, runs: int, keep: bool = False) -> PlayedRuns:
    first = engine.counts(engine.start[None])[0]
    final = np.empty((runs, len(first)), np.int64)
    kept = np.tile(first, (runs, rounds + 1, 1)) if keep else None
    if isinstance(engine, OnePopulation) and (agents := engine.in_turn(rounds, runs)):
        for run in range(runs):
            final[run] = play_in_turn(agents, rng, rounds, None if kept is None else kept[run])
        return PlayedRuns(final, kept)
    size = max(1, _BATCH // engine.width)
    for batch in (slice(begin, begin + size) for begin in range(0, runs, size)):
        states = np.tile(engine.start, (len(final[batch]), 1))
        for played in range(1, rounds + 1):
            states = engine.step(rng, states)
            if kept is not None:
                kept[batch, played] = engine.counts(states)
            if played % _ROUNDS_BETWEEN_LOOKS == 0 and engine.is_over(engine.counts(states)):
                if kept is not None:
                    kept[batch, played:] = kept[batch, played, None]
                break
        final[batch] = engine.counts(states)
    return PlayedRuns(final, kept)
