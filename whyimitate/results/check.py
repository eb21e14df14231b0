"""The verdict on a rule, or on a family of rules."""

from __future__ import annotations

from dataclasses import dataclass

from counterexamples.verdict import Verdict
from whyimitate.render.document import Document
from whyimitate.results.check_findings import CheckFindings
from whyimitate.results.result import ExitStatus, Result

EXIT_STATUS = {
    Verdict.IMPROVING: ExitStatus.HOLDS,
    Verdict.NOT_IMPROVING: ExitStatus.REFUTED,
    Verdict.DEPENDS: ExitStatus.REFUTED,
    Verdict.NOT_A_RULE: ExitStatus.BAD_INPUT,
    Verdict.ERROR: ExitStatus.BAD_INPUT,
    Verdict.UNDECIDED: ExitStatus.UNDECIDED,
}


@dataclass(frozen=True, kw_only=True)
class CheckResult(CheckFindings, Result):
    kind = "check"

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
