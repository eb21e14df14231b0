"""What a check found, which its report and its argument put into words."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from counterexamples.advice import Advice
from counterexamples.check import Analysis
from counterexamples.scope import CheckScope
from counterexamples.verdict import Discharged, Verdict
from counterexamples.witness import Counterexample
from symbolic.language.exact import Point
from symbolic.language.reals import Number
from symbolic.language.terms import Term
from symbolic.model.rule import Rule
from whyimitate.results.result import UNSAVED

if TYPE_CHECKING:
    from whyimitate.files.networks import Network
    from whyimitate.simulator.crosscheck import CrossCheck


@dataclass(frozen=True, kw_only=True)
class CheckFindings:
    rule: Rule
    verdict: Verdict
    method: str | None = None
    reason: str | None = None
    sigma: Number | Term | Mapping[str, Number | Term] | None = None
    dominance: str | None = None
    rates: Mapping[str, Term] | None = None
    """With two samples, s(x) and t(x) take the place of σ."""
    expected_improvement: Term | None = None
    mean_dynamic: Term | None = None
    region: Term | None = None
    necessary: Term | None = None
    member: Point | None = None
    counterexample: Counterexample | None = None
    worst_found: Counterexample | None = None
    """The most harmful bandit that a search found, for the same rule or member."""
    bound: Fraction | None = None
    """Its expected improvement is proved to be at least this, on every bandit and in every state."""
    point: Point | None = None
    still_holds: tuple[str, ...] | None = None
    nearby: Term | None = None
    theorems: tuple[str, ...] | None = None
    obligations: tuple[Discharged, ...] | None = None
    simulation: CrossCheck | None = None
    bandits: str = "all"
    support: tuple[Number, ...] | None = None
    graph: Mapping[str, Mapping[str, Number]] | None = None
    """For each node, the chance that she samples each other node."""
    scope: CheckScope = field(repr=False, metadata=UNSAVED)
    analysis: Analysis = field(repr=False, metadata=UNSAVED)
    advice: Advice = field(repr=False, metadata=UNSAVED)
    network: Network | None = field(default=None, repr=False, metadata=UNSAVED)
