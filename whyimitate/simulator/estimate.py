"""A simulated figure with its error bar."""

from __future__ import annotations

import math
from dataclasses import dataclass

from whyimitate.simulator.draws import Floats


@dataclass(frozen=True)
class Estimate:
    mean: float
    standard_error: float | None
    """None after a single run, which cannot tell."""

    @classmethod
    def of(cls, sample: Floats) -> Estimate:
        if len(sample) == 1:
            return cls(float(sample[0]), None)
        # Scaled, so that squares cannot overflow; shifted, so that equal values give an error of exactly 0.
        scale = float(abs(sample - sample[0]).max()) or 1.0
        offsets = (sample - sample[0]) / scale
        spread = float(offsets.std(ddof=1)) / math.sqrt(len(sample))
        return cls(float(sample[0]) + scale * float(offsets.mean()), scale * spread)

    def __str__(self) -> str:
        """The error to two digits, and the mean to the same place."""
        if not self.standard_error:
            return f"{self.mean:.6g}" + ("" if self.standard_error is None else " ± 0")
        place = math.floor(math.log10(self.standard_error)) - 1
        if -9 <= place <= 0:
            return f"{self.mean:z.{-place}f} ± {self.standard_error:.{-place}f}"
        digits = math.floor(math.log10(max(abs(self.mean), self.standard_error))) - place
        return f"{self.mean:.{min(digits, 15)}e} ± {self.standard_error:.1e}"
