"""A time allowance that long computations look at between their steps."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Deadline:
    end: float

    @classmethod
    def after(cls, seconds: float) -> Deadline:
        return cls(time.monotonic() + seconds)

    @property
    def remaining(self) -> float:
        return max(0.0, self.end - time.monotonic())

    @property
    def passed(self) -> bool:
        return time.monotonic() >= self.end

    def share(self, fraction: float, at_most: float = math.inf) -> Deadline:
        """An earlier deadline, which leaves the rest of the time to later steps."""
        return Deadline.after(min(at_most, self.remaining * fraction))
