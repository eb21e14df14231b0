"""What every criterion has."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from counterexamples.candidates.near_ties import uniform
from counterexamples.candidates.two_arms import ActionPair
from counterexamples.scope import CheckScope
from counterexamples.witness import CandidateWitness
from symbolic.conditions import theorem1
from symbolic.conditions.theorem1 import Obligation
from symbolic.deadline import Deadline
from symbolic.language.exact import Point
from symbolic.language.terms import Term
from symbolic.model.rule import Rule


class FailingPoint(NamedTuple):
    obligation: Obligation
    point: Point
    pair: ActionPair
    """The two actions of which the obligation speaks."""


@dataclass(frozen=True)
class Criterion(ABC):
    """A theorem that reduces "this rule is improving in this scope" to claims about single payoffs."""

    rule: Rule
    scope: CheckScope

    samples: ClassVar[int] = 1
    """How many others its rules observe."""
    sees_degrees: ClassVar[bool] = False
    reinforces: ClassVar[bool] = False
    name: ClassVar[str]
    conditions: ClassVar[Mapping[str, str]]
    """Its own kinds of obligation, in words."""
    sampling: ClassVar[str] = "under symmetric sampling"
    states: ClassVar[str] = (
        "in any population and state, if sampling is symmetric (c samples d as often as d samples c)"
    )
    """The scope in words, briefly and in full."""
    ranks_by_sigma: ClassVar[bool] = False
    """Whether Proposition 1 goes with it, over all bandits: the rules with the largest σ are dominant."""

    @property
    @abstractmethod
    def applies(self) -> bool: ...

    @property
    @abstractmethod
    def ledger_ids(self) -> tuple[str, ...]:
        """The theorems that carry the obligations to every bandit and state."""

    @property
    def is_sufficient(self) -> bool:
        """Whether a rule that meets the obligations is improving. If not, they only point to bandits."""
        return True

    @property
    def is_necessary(self) -> bool:
        """Whether every improving rule meets the obligations."""
        return self.scope.bandits.is_everything

    @property
    def citation(self) -> str:
        return self.name

    def probability_obligations(self) -> list[Obligation]:
        """The formula is a rule exactly when these hold."""
        return theorem1.probability_obligations(self.rule)

    @abstractmethod
    def obligations(self) -> list[Obligation]: ...

    def candidates(self, at: FailingPoint, deadline: Deadline) -> Iterable[CandidateWitness]:
        """Bandits that may do harm, built on the point where an obligation fails."""
        return ()

    def search(self, obligation: Obligation, deadline: Deadline) -> Iterable[CandidateWitness]:
        """A last resort, for an obligation that was not proved when no criterion has settled the rule."""
        return ()

    def why_open(self, obligation: Obligation) -> str:
        """What to say if the obligation fails, and no bandit shows harm."""
        if self.is_necessary:
            return "a condition for improving fails, but no bandit that shows it could be confirmed"
        return "a sufficient condition fails, and no counterexample was found either"

    def sigma(self) -> dict[tuple[int, int], Term] | None:
        """For a rule that meets the obligations: its switching rates, by pair of actions, if it has any."""
        return None

    def wording(self, kind: str) -> str:
        common = {
            "probability": "it is defined, and a probability, whatever the payoffs",
            "imitation": "it only imitates",
        }
        return {**common, **self.conditions}[kind]


class ImitationCriterion(Criterion):
    """One that starts from Lemma 1: nobody takes up an action that she neither played nor saw."""

    def obligations(self) -> list[Obligation]:
        return [*theorem1.imitation_obligations(self.rule), *self.switching_obligations()]

    def candidates(self, at: FailingPoint, deadline: Deadline) -> Iterable[CandidateWitness]:
        if at.obligation.kind != "imitation":
            return self.switching_candidates(at, deadline)
        # Make the actions that were seen equally good, and every other action as bad as can be.
        x, y, high = at.point["x"], at.point["y"], self.rule.interval[1]
        return (at.pair.candidate(arm, arm) for arm in map(uniform, ([high], [x, y], [x, y, high])))

    @abstractmethod
    def switching_obligations(self) -> Iterable[Obligation]:
        """What it asks of a rule that only imitates."""

    def switching_candidates(self, at: FailingPoint, deadline: Deadline) -> Iterable[CandidateWitness]:
        return ()
