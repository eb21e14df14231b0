"""What a check can conclude."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from counterexamples.criteria.criterion import Criterion
from counterexamples.witness import Counterexample
from symbolic.conditions.prove import joined_methods
from symbolic.deadline import TIME_RAN_OUT
from symbolic.language.exact import Point
from symbolic.language.terms import Term
from symbolic.model.rule import NotARule


class Verdict(StrEnum):
    IMPROVING = "improving"
    NOT_IMPROVING = "not_improving"
    NOT_A_RULE = "not_a_rule"
    DEPENDS = "depends"
    UNDECIDED = "undecided"
    ERROR = "error"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Discharged:
    """An obligation that holds, and the sound method that showed it."""

    kind: str
    claim: Term
    method: str


@dataclass(frozen=True, kw_only=True)
class Decision:
    verdict: Verdict
    method: str | None = None
    reason: str | None = None
    """Why it is undecided, or else what is left open."""
    timed_out: bool = False
    criterion: Criterion | None = None
    """The one whose obligations were discharged."""
    sigma: Mapping[tuple[int, int], Term] | None = None
    """By pair of actions, which count from 0."""
    counterexample: Counterexample | None = None
    fault: NotARule | None = None
    point: Point | None = None
    region: Term | None = None
    necessary: Term | None = None
    """Where the region is not settled: a condition that every improving member meets."""
    member: Point | None = None
    """The parameters of an improving member."""
    discharged: tuple[Discharged, ...] = ()


OUT_OF_TIME = Decision(verdict=Verdict.UNDECIDED, reason=TIME_RAN_OUT, timed_out=True)


def methods_of(discharged: Sequence[Discharged]) -> str:
    return joined_methods([entry.method for entry in discharged])


def improving(criterion: Criterion, discharged: Sequence[Discharged]) -> Decision:
    return Decision(
        verdict=Verdict.IMPROVING,
        method=f"{criterion.citation}, with its conditions proved by {methods_of(discharged)}",
        criterion=criterion,
        sigma=criterion.sigma(),
        discharged=tuple(dict.fromkeys(discharged)),
    )


def undecided(reason: str) -> Decision:
    return Decision(verdict=Verdict.UNDECIDED, reason=reason)
