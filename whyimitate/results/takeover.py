"""Fixation, as `evaluate` reports it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from symbolic.language.reals import show
from whyimitate.render.document import Block, Inline, Para, Table
from whyimitate.results.result import UNSAVED

if TYPE_CHECKING:
    from symbolic.dynamics.fixation import Fixation, Magnitude

_DIGITS = 6


@dataclass(frozen=True, kw_only=True)
class Takeover:
    """Fractions where the chain was solved exactly, and floats otherwise."""

    fixation: tuple[Fraction | float, ...] | None = None
    """Each arm's chance of taking over for good."""
    fixation_log10: tuple[float | None, ...] | None = None
    """Their logarithms, which tell chances too small for a float from 0."""
    no_fixation: Fraction | float | None = None
    """The chance that no arm ever takes over."""
    fixation_time: Fraction | float | None = None
    """The expected number of rounds, if some arm surely takes over."""
    solved: Fixation | None = field(default=None, metadata=UNSAVED, repr=False)


def takeover(solved: Fixation) -> Takeover:
    return Takeover(
        fixation=tuple(map(_plain, solved.chances)),
        fixation_log10=solved.logarithms,
        no_fixation=_plain(solved.never),
        fixation_time=None if solved.time is None or solved.time > 10**300 else _plain(solved.time),
        solved=solved,
    )


def takeover_blocks(names: Sequence[str], solved: Fixation, by_means: Fixation | None) -> list[Block]:
    cases = [solved, by_means] if by_means else [solved]
    header = ["arm", "chance of taking over", "if the rule saw mean payoffs"][: len(cases) + 1]
    rows = [[name, *(_shown(case.chances[arm]) for case in cases)] for arm, name in enumerate(names)]
    if any(case.never != 0 for case in cases):
        rows.append(["none", *(_shown(case.never) for case in cases)])
    return [Table(header, rows), Para(*_ending(solved), f" {_method(solved)}")]


def _ending(solved: Fixation) -> list[Inline]:
    if solved.time is not None:
        return ["One arm takes over after ", _shown(solved.time), " rounds on average."]
    if any(chance != 0 for chance in solved.chances):
        return ["The chain need not absorb: with the chance shown, no arm ever takes over."]
    return ["The chain never absorbs: no arm takes over for good."]


def _method(solved: Fixation) -> str:
    if isinstance(solved.never, Fraction):
        return "The chain was solved in rationals, which the JSON gives in full."
    floor = f" Chances below {solved.resolution:g} count as 0." if solved.resolution else ""
    return f"The chain was solved in floating point.{floor}"


def _plain(figure: Magnitude) -> Fraction | float:
    return figure if isinstance(figure, Fraction) else float(figure)


def _shown(figure: Magnitude) -> str:
    if isinstance(figure, Fraction):
        return str(show(figure, _DIGITS))
    if not figure or abs(figure.adjusted()) < 300:
        return f"{float(figure):.{_DIGITS}g}"
    return f"{figure:.{_DIGITS}g}"
