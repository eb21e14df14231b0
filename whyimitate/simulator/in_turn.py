"""One long run in which individuals revise one at a time.

Each revision depends on the last, so NumPy cannot go through them. But everything random about one can be
drawn ahead: who revises, whom she samples, and what she would choose for each two arms that they might be
playing. What is left for Python is one look-up a revision.
"""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from whyimitate.simulator.draws import Integers
from whyimitate.simulator.engines import AgentEngine

_BLOCK = 4_096
"""Revisions drawn at once."""


def play_in_turn(engine: AgentEngine, rng: Generator, rounds: int, path: Integers | None) -> Integers:
    """The final counts. `path` has a row for the start and for each round, and is filled in."""
    state: list[int] = engine.start.tolist()
    counts: Integers = engine.counts(engine.start[None])[0]
    arms, played = len(counts), 0
    while played < rounds and not engine.is_over(counts[None]):
        revisers, seen, choices = engine.revisions(rng, min(_BLOCK, rounds - played))
        times, left, joined = _switches(state, revisers, seen, choices)
        changes = np.zeros((len(revisers), arms), np.int64)
        changes[times, left] = -1
        changes[times, joined] = 1
        if path is not None:
            path[played + 1 : played + 1 + len(changes)] = counts + changes.cumsum(axis=0)
        counts = counts + np.bincount(joined, minlength=arms) - np.bincount(left, minlength=arms)
        played += len(changes)
    if path is not None:
        path[played:] = counts
    return counts


def _switches(
    state: list[int], revisers: Integers, seen: Integers, choices: Integers
) -> tuple[Integers, Integers, Integers]:
    """Carry out the revisions. When somebody switched, from which arm, and to which."""
    arms = len(choices)
    # A revision after which she stays, whatever the two arms, can be left out.
    (times,) = (choices != np.arange(arms)[:, None, None]).any(axis=(0, 1)).nonzero()
    tables = choices[:, :, times].transpose(2, 0, 1).astype(np.uint8).ravel()
    outcomes, switches = tables.tobytes(), []
    starts = range(0, len(outcomes), arms * arms)
    for reviser, other, start in zip(revisers[times].tolist(), seen[times].tolist(), starts, strict=True):
        own = state[reviser]
        entry = start + own * arms + state[other]
        if outcomes[entry] != own:
            state[reviser] = outcomes[entry]
            switches.append(entry)
    entries = np.array(switches, np.int64)
    return times[entries // arms**2], entries // arms % arms, tables[entries].astype(np.int64)
