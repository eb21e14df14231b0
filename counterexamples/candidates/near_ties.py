"""Arms whose means are nearly equal, which is where a slight fault in a rule shows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from counterexamples.candidates.numbers import beside, nearly
from symbolic.language.reals import Number
from symbolic.model.bandit import Arm

NUDGES = tuple(Fraction(1, n) for n in (2, 3, 5, 10, 20, 50, *(10**k for k in range(2, 60))))


def uniform(payoffs: Sequence[Number]) -> Arm:
    return Arm([(payoff, Fraction(1, len(payoffs))) for payoff in payoffs])


def shifted(arm: Arm, shift: Number) -> Arm:
    return Arm([(payoff + shift, chance) for payoff, chance in arm])


def mixed(arm: Arm, payoff: Number, chance: Fraction) -> Arm:
    """That payoff with that chance, and otherwise the arm."""
    return Arm([*((x, p * (1 - chance)) for x, p in arm), (payoff, chance)])


def nudged_apart(arm: Arm, interval: tuple[Number, Number], nudge: Fraction) -> list[tuple[Arm, Arm]]:
    """The arm against itself made a little better, and a little worse. In each pair the worse comes first."""
    low, high = interval
    return [(arm, mixed(arm, high, nudge)), (mixed(arm, low, nudge), arm)]


def chances_beside_tie(
    mean: Number, low: Number, high: Number, side: int, halvings: Iterable[int]
) -> Iterator[Fraction]:
    """Simple chances of `high` against `low` that miss `mean` on that side, by about 2^−h for each h."""
    tie = nearly((mean - low) / (high - low))
    chances = (beside(tie, Fraction(side, 2**h)) for h in halvings)
    return (chance for chance in chances if 0 < chance < 1)


def violating_chances(at_low: Any, at_high: Any, gap_low: Any, gap_high: Any) -> Iterator[tuple[Any, Any]]:
    """The open intervals of λ on which net switching and the gap between the means differ in sign.

    One arm is fixed, and the other pays `high` with chance λ and `low` otherwise. Net switching and the gap
    are then linear in λ, and are given at λ = 0 and 1. Unless they vanish at the same λ,
    their signs differ between their zeros, which violates (6).
    """
    zeros = [a / (a - b) for a, b in ((at_low, at_high), (gap_low, gap_high)) if a < 0 < b or b < 0 < a]
    for start, end in pairwise([Fraction(0), *sorted(zeros), Fraction(1)]):
        middle = (start + end) / 2
        net, gap = at_low + (at_high - at_low) * middle, gap_low + (gap_high - gap_low) * middle
        if start < end and (net < 0 < gap or gap < 0 < net):
            yield start, end
