"""Where a claim is to hold, and the three things that can become of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from symbolic.language.exact import Point
from symbolic.language.terms import TRUE, Term, all_of, between, name


@dataclass(frozen=True)
class Domain:
    """The points in a closed box that meet `where`. A name with no entry in the box is unbounded."""

    box: Mapping[str, tuple[Fraction, Fraction]]
    where: Term = TRUE

    def given(self, *conditions: Term) -> Domain:
        return Domain(self.box, all_of([self.where, *conditions]))

    @property
    def condition(self) -> Term:
        return all_of([*(between(low, name(key), high) for key, (low, high) in self.box.items()), self.where])


@dataclass(frozen=True)
class Holds:
    method: str


@dataclass(frozen=True)
class Fails:
    """Exact evaluation puts `point` in the domain, and finds the claim false or undefined there."""

    point: Point


@dataclass(frozen=True)
class Undecided:
    reason: str


Outcome: TypeAlias = Holds | Fails | Undecided
