"""Whittle's route (1980): the value V(s, M) of an arm that may be given up for a lump sum M.

It is convex and piecewise linear in M, with its kinks at the retirement values of the states. Its slope is
E δ^τ, for the best time τ to retire. The slope for a whole bandit is the product of those of its arms.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symbolic.gittins.arm import MarkovArm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.stopping import earned


@dataclass(frozen=True)
class Piece:
    """`intercept + slope * M`, from `start` until the next piece starts. The first piece has no start."""

    start: Fraction | None
    intercept: Fraction
    slope: Fraction


@dataclass(frozen=True)
class RetirementValue:
    """V(s, ·). The first piece is flat, at the value without retirement, and the last is M itself."""

    pieces: tuple[Piece, ...]

    @cached_property
    def kinks(self) -> list[Fraction]:
        return [piece.start for piece in self.pieces if piece.start is not None]

    @property
    def without_retirement(self) -> Fraction:
        return self.pieces[0].intercept

    def __call__(self, lump: Fraction) -> Fraction:
        piece = self._piece_at(lump)
        return piece.intercept + piece.slope * lump

    def slope(self, lump: Fraction) -> Fraction:
        """To the right of a kink."""
        return self._piece_at(lump).slope

    def _piece_at(self, lump: Fraction) -> Piece:
        return self.pieces[bisect_right(self.kinks, lump)]


def arm_value(arm: MarkovArm, discount: Fraction) -> RetirementValue:
    """V(s, ·) at the arm's first state."""
    indices = exact_indices(arm, discount)
    slopes = {}
    for level in {index for index in indices if index <= indices[0]}:
        # Just below this retirement value, it is best to play on in the states that are at least as good.
        playing = [state for state, index in enumerate(indices) if index >= level]
        time = earned(arm, discount, 0, playing, [Fraction(1)] * len(arm))
        slopes[level / (1 - discount)] = 1 - (1 - discount) * time
    return _integrated(slopes)


def bandit_value(arms: Sequence[RetirementValue]) -> RetirementValue:
    """V(s, M) = B − ∫ from M to B of the product of the arms' slopes, for any B beyond the last kink."""
    kinks = sorted({kink for arm in arms for kink in arm.kinks})
    just_below = [kinks[0] - 1, *kinks[:-1]]
    slopes = [math.prod((arm.slope(lump) for arm in arms), start=Fraction(1)) for lump in just_below]
    return _integrated(dict(zip(kinks, slopes, strict=True)))


def integral_formula(arms: Sequence[RetirementValue], lump: Fraction, bound: Fraction) -> Fraction:
    """`bound` less the integral of the product of slopes from `lump` to `bound`, whatever the bound is."""
    whole = bandit_value(arms)
    return bound - (whole(bound) - whole(lump))


def _integrated(slopes_below: dict[Fraction, Fraction]) -> RetirementValue:
    """From the slope just below each possible kink, working down from V = M."""
    pieces, intercept, slope = [], Fraction(0), Fraction(1)
    for kink, below in sorted(slopes_below.items(), reverse=True):
        if below != slope:
            pieces.append(Piece(kink, intercept, slope))
            intercept, slope = intercept + (slope - below) * kink, below
    return RetirementValue((Piece(None, intercept, slope), *reversed(pieces)))
