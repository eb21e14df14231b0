"""What the command line gives in place of a computation that ran out of time."""

from __future__ import annotations

from dataclasses import dataclass

from whyimitate.render.document import Document, Para
from whyimitate.results.result import ExitStatus, Result


@dataclass(frozen=True, kw_only=True)
class Unfinished(Result):
    kind = "unfinished"

    verdict: str = "undecided"
    reason: str

    @property
    def exit_status(self) -> ExitStatus:
        return ExitStatus.UNDECIDED

    def document(self) -> Document:
        return Document("Undecided", [Para(f"Undecided: {self.reason}.")])
