"""The verdicts on a list of rules."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from counterexamples.verdict import Verdict
from whyimitate.render.document import Code, Document, Table
from whyimitate.results.check import EXIT_STATUS, CheckResult
from whyimitate.results.result import FORMAT, ExitStatus, Result


@dataclass(frozen=True)
class CheckedLine:
    """One rule of a batch. It has a `result`, or else the `error` that kept it from being checked."""

    line: int
    formula: str
    result: CheckResult | None = None
    error: str | None = None
    options: Mapping[str, object] | None = None
    """Those of `Rule` that were given, under which the formula is the result's rule."""
    is_our_fault: bool = False

    @property
    def verdict(self) -> Verdict:
        if self.result:
            return self.result.verdict
        return Verdict.UNDECIDED if self.is_our_fault else Verdict.ERROR

    def to_json(self) -> str:
        unread = {"format": FORMAT, "kind": CheckResult.kind, "verdict": self.verdict, "error": self.error}
        typed: dict[str, object] = {"line": self.line, "formula": self.formula}
        if self.options:
            typed["options"] = self.options
        return json.dumps({**(self.result.to_dict() if self.result else unread), **typed}, default=str)


@dataclass(frozen=True)
class BatchResult(Result):
    kind = "check-all"

    lines: tuple[CheckedLine, ...]

    def __iter__(self) -> Iterator[CheckedLine]:
        return iter(self.lines)

    @property
    def exit_status(self) -> ExitStatus:
        return ExitStatus.over(EXIT_STATUS[line.verdict] for line in self)

    def to_json(self) -> str:
        """JSON Lines: an object for each rule, in order."""
        return "\n".join(line.to_json() for line in self)

    def document(self) -> Document:
        rows = [[str(line.line), Code(line.formula), line.verdict.value, _remark(line)] for line in self]
        return Document("Which rules are improving?", [Table(["line", "rule", "verdict", "remark"], rows)])


def _remark(line: CheckedLine) -> str:
    result = line.result
    if result is None:
        return str(line.error).partition("\n")[0]
    if result.verdict is Verdict.DEPENDS and result.region is not None:
        return f"improving when {result.region}"
    return result.reason or result.dominance or ""
