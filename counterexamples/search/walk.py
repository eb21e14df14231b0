"""From one counterexample to many small ones, by a best-first walk that steps only on counterexamples."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Generic, TypeVar

from symbolic.deadline import Deadline

T = TypeVar("T", bound=Hashable)

_SPARE_STEPS = 6
"""Where counterexamples need long numbers, a walk could shave them a digit at a time for hours."""
_THINNING = 12
"""Each item has hundreds of neighbours, so after this many only one in this many adds its own."""


@dataclass(frozen=True)
class Walk(Generic[T]):
    neighbours: Callable[[T], Iterable[T]]
    accepts: Callable[[T], bool]
    size: Callable[[T], int]
    identity: Callable[[T], Hashable]
    """Of the items that share this, only the smallest is kept."""

    def smallest(self, start: T, wanted: int, deadline: Deadline) -> list[T]:
        """The smallest items that can be reached from `start`, which is taken as accepted."""
        found: dict[Hashable, tuple[int, int, T]] = {}
        seen, order, steps = {start}, count(1), 0
        best = [(self.size(start), 0, start)]
        waiting = list(best)
        while waiting and steps < _SPARE_STEPS + 3 * wanted and not deadline.passed:
            size, _, item = entry = heapq.heappop(waiting)
            if found:
                if len(best) == wanted and size >= best[-1][0]:
                    break
                twin = found.get(self.identity(item))
                if (twin and twin[0] <= size) or not self.accepts(item):
                    continue
            found[self.identity(item)] = entry
            best, steps = heapq.nsmallest(wanted, found.values()), steps + 1
            if steps <= _THINNING or steps % _THINNING == 0 or entry is best[0] or not waiting:
                fresh = [near for near in dict.fromkeys(self.neighbours(item)) if near not in seen]
                seen.update(fresh)
                for near in fresh:
                    heapq.heappush(waiting, (self.size(near), next(order), near))
        return [item for _, _, item in best]
