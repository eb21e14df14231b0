"""When a computation must stop: at the user's timeout, or when it has had its share of effort.

A result must not depend on how busy the machine is. So a step that has to leave room for later steps is
limited by effort, which is counted, and the clock ends only the whole of the work.
"""

from __future__ import annotations

import math
import time
from dataclasses import dataclass
from enum import IntEnum

TIME_RAN_OUT = "time ran out"


class Effort(IntEnum):
    """The limits that a step can be given, in Z3's resource units: some 6 million to a second."""

    GLANCE = 250_000
    """The first turn of one method among several."""
    BRIEF = 1_500_000
    """For what only makes an answer nicer."""
    MODERATE = 8_000_000
    """For a step that has an alternative."""
    THOROUGH = 40_000_000
    """For the main work, where a partial answer can still be given afterwards."""


EFFORT_PER_QUERY = 10_000
"""For setting Z3 up, and for examining its answer."""
EFFORT_PER_NODE = 25
"""For an enclosure of one operation on one box."""


def processor_seconds(effort: float) -> float:
    """After this long, a query of Z3 that has still not used that much effort is taken to have stalled."""
    return 0.25 + effort / 5_000_000


@dataclass(eq=False)
class Deadline:
    """Long computations look at `passed` between their steps, and report their work to `spend`."""

    end: float
    effort_left: float = math.inf
    whole: Deadline | None = None
    """That of the computation of which this is a step."""

    @classmethod
    def after(cls, seconds: float) -> Deadline:
        return cls(time.monotonic() + seconds)

    @property
    def remaining(self) -> float:
        """Seconds."""
        return max(0.0, self.end - time.monotonic())

    @property
    def timed_out(self) -> bool:
        return time.monotonic() >= self.end

    @property
    def passed(self) -> bool:
        return self.effort_left <= 0 or self.timed_out

    @property
    def reason(self) -> str:
        """Why a computation that reached this deadline is undecided."""
        return TIME_RAN_OUT if self.timed_out else "the search reached its limit of effort"

    @property
    def outermost(self) -> Deadline:
        return self.whole.outermost if self.whole else self

    def within(self, effort: float) -> Deadline:
        """For a step that may take that much effort at most."""
        return Deadline(self.end, min(effort, self.effort_left), self)

    def spend(self, effort: float) -> None:
        self.effort_left -= effort
        if self.whole:
            self.whole.spend(effort)
