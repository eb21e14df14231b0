"""What a check can conclude, and the record of what it proved on the way."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from counterexamples.witness import Counterexample
from symbolic.conditions.outcome import Domain, Holds, Outcome
from symbolic.conditions.prove import joined_methods, prove
from symbolic.deadline import Deadline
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
    """Why it is undecided, or in a family what is left open."""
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


class Record:
    """Proves claims, and remembers those that held."""

    def __init__(self) -> None:
        self.discharged: tuple[Discharged, ...] = ()

    def prove(self, kind: str, claim: Term, domain: Domain, deadline: Deadline) -> Outcome:
        """The `probability` claims come first, and show that everything built from the rule is defined."""
        outcome = prove(claim, domain, deadline, defined=kind != "probability")
        if isinstance(outcome, Holds):
            self.discharged += (Discharged(kind, claim, outcome.method),)
        return outcome

    def improving(self, theorem: str, sigma: Mapping[tuple[int, int], Term] | None = None) -> Decision:
        methods = joined_methods([entry.method for entry in self.discharged])
        method = f"{theorem}, with its conditions proved by {methods}"
        return Decision(verdict=Verdict.IMPROVING, method=method, sigma=sigma, discharged=self.discharged)


def refuted(counterexample: Counterexample | None) -> Decision:
    if counterexample is None:
        return undecided("a condition for improving fails, but no bandit that shows it could be confirmed")
    method = "a counterexample, evaluated exactly from equations (2) and (3)"
    return Decision(verdict=Verdict.NOT_IMPROVING, method=method, counterexample=counterexample)


def undecided(reason: str, counterexample: Counterexample | None = None) -> Decision:
    return Decision(verdict=Verdict.UNDECIDED, reason=reason, counterexample=counterexample)
