"""The verdict on a rule, or on a family of rules."""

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
from whyimitate.render.document import Document
from whyimitate.results.result import UNSAVED, ExitStatus, Result

if TYPE_CHECKING:
    from whyimitate.files.networks import Network
    from whyimitate.simulator.crosscheck import CrossCheck

EXIT_STATUS = {
    Verdict.IMPROVING: ExitStatus.HOLDS,
    Verdict.NOT_IMPROVING: ExitStatus.REFUTED,
    Verdict.DEPENDS: ExitStatus.REFUTED,
    Verdict.NOT_A_RULE: ExitStatus.BAD_INPUT,
    Verdict.ERROR: ExitStatus.BAD_INPUT,
    Verdict.UNDECIDED: ExitStatus.UNDECIDED,
}


@dataclass(frozen=True, kw_only=True)
class CheckResult(Result):
    kind = "check"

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

    @property
    def exit_status(self) -> ExitStatus:
        return EXIT_STATUS[self.verdict]

    def document(self) -> Document:
        from whyimitate.results.check_report import report

        return report(self)

    def page(self) -> Document:
        from whyimitate.results.check_argument import argument

        report = self.document()
        return Document(report.title, [*report.blocks, *argument(self)])

    def to_lean(self) -> str:
        from whyimitate.export.lean import verdict_to_lean

        return verdict_to_lean(self.rule, self.scope, self.analysis)

    def to_smtlib(self) -> str:
        from whyimitate.export.smtlib import to_smtlib

        return to_smtlib(self.rule, self.scope, self.analysis.decision)
