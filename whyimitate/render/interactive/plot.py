"""What an explorable figure draws. Every coordinate is a term in its controls."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from fractions import Fraction
from typing import TypeAlias

from symbolic.language.terms import TRUE, Operand, Term, as_term, call, name
from whyimitate.render.document import Text

Point: TypeAlias = tuple[Operand, Operand]


class Ink(StrEnum):
    """Each is dark enough for text."""

    FIRST = "#0068a8"
    SECOND = "#b85c00"
    GOOD = "#00785a"
    BAD = "#b8235a"
    PLAIN = "#1b1b1b"
    FAINT = "#767676"


@dataclass(frozen=True)
class Iteration:
    """Its own names take their `start` values, and then `steps` times the values of `following`."""

    start: Mapping[str, Operand]
    following: Mapping[str, Operand]
    steps: int

    @property
    def in_order(self) -> list[Operand]:
        """The following values, in the order of the names in `start`."""
        return [self.following[variable] for variable in self.start]


def sweep(variable: str, low: Operand, high: Operand, steps: int = 60) -> Iteration:
    """Evenly from one end to the other."""
    return Iteration({variable: low}, {variable: name(variable) + (as_term(high) - low) / steps}, steps)


def only_if(condition: Term, point: Point) -> Point:
    """A point that is undefined where the condition fails, and so is left out of its mark."""
    return as_term(point[0]) / call("if", condition, 1, 0), point[1]


@dataclass(frozen=True)
class Mark:
    points: Sequence[Point]
    ink: Ink = Ink.PLAIN
    label: Text = ""
    """Its entry in the legend."""
    _: KW_ONLY
    along: Iteration | None = None
    """The points are repeated for each of its states."""
    when: Term = TRUE

    @property
    def terms(self) -> list[Term]:
        """The condition, and then the coordinates."""
        return [self.when, *(as_term(part) for point in self.points for part in point)]


@dataclass(frozen=True)
class Polyline(Mark):
    _: KW_ONLY
    width: float = 2.5
    dashed: bool = False


@dataclass(frozen=True)
class Area(Mark):
    _: KW_ONLY
    opacity: float = 0.2


@dataclass(frozen=True)
class Dots(Mark):
    _: KW_ONLY
    width: float = 9


@dataclass(frozen=True)
class Handle(Mark):
    """One point. Dragging it sets the sliders that it `moves` to whatever brings it nearest the pointer."""

    _: KW_ONLY
    moves: Sequence[str]


@dataclass(frozen=True)
class Note(Mark):
    """Its label, written at one point."""

    _: KW_ONLY
    side: tuple[int, int] = (0, 0)
    """Where it stands from the point: (1, 0) is to the right, and (0, 1) above."""
    value: Term | None = None
    """Written after the label."""


@dataclass(frozen=True)
class Axis:
    label: Text
    """Without one, the axis is not drawn."""
    ticks: Sequence[Fraction | int]
    """From one end to the other."""

    def part(self, value: Fraction | int) -> float:
        return float((value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]))


@dataclass(frozen=True)
class Plot:
    title: Text
    across: Axis
    up: Axis
    marks: Sequence[Mark]

    @property
    def window(self) -> list[float]:
        """Left, right, bottom and top."""
        return [float(axis.ticks[end]) for axis in (self.across, self.up) for end in (0, -1)]

    @property
    def legend(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.label and not isinstance(mark, Note)]


def tick_text(value: Fraction | int) -> str:
    return f"{float(value):g}".replace("-", "−")
