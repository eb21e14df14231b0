"""What became of each claim in a saved result."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import starmap

from whyimitate.render.document import Block, Code, Document, Items, Para, Table, Text
from whyimitate.results.result import ExitStatus, Result


class RecheckStatus(StrEnum):
    CONFIRMED = "confirmed"
    FALSE = "false"
    UNCONFIRMED = "unconfirmed"


@dataclass(frozen=True)
class RecheckedClaim:
    status: RecheckStatus
    claim: str
    """What holds, or what does not and why."""


_MOST_CONFIRMED_SHOWN = 20
_HEADLINES = {
    ExitStatus.HOLDS: "Valid.",
    ExitStatus.REFUTED: "Not valid.",
    ExitStatus.UNDECIDED: "Not confirmed, though nothing was found to be false.",
}


@dataclass(frozen=True)
class Recheck(Result):
    kind = "recheck"

    valid: bool
    """Whether every finding is `confirmed`."""
    findings: tuple[RecheckedClaim, ...]
    not_rechecked: tuple[str, ...]
    """The file's keys that describe or advise, and on which no verdict or figure rests."""
    inputs: tuple[Mapping[str, object], ...]
    """For each result in the file, the rule and the options as they were read."""

    @property
    def exit_status(self) -> ExitStatus:
        if any(finding.status is RecheckStatus.FALSE for finding in self.findings):
            return ExitStatus.REFUTED
        return ExitStatus.HOLDS if self.valid else ExitStatus.UNDECIDED

    def table(self) -> Table:
        return Table(["status", "claim"], [[f.status.value, f.claim] for f in self.findings])

    def document(self) -> Document:
        faults = [
            f"{f.status.capitalize()}: {f.claim}."
            for f in self.findings
            if f.status is not RecheckStatus.CONFIRMED
        ]
        confirmed = [f"Confirmed: {f.claim}." for f in self.findings if f.status is RecheckStatus.CONFIRMED]
        if (more := len(confirmed) - _MOST_CONFIRMED_SHOWN) > 1:
            confirmed[_MOST_CONFIRMED_SHOWN:] = [f"Confirmed: {more} more, which --json lists."]
        blocks: list[Block] = [Para(_HEADLINES[self.exit_status]), Items([*faults, *confirmed])]
        for position, inputs in enumerate(self.inputs, start=1):
            if inputs:
                subject = f"Result {position}" if len(self.inputs) > 1 else "The file"
                blocks += [Para(f"{subject} was read as:"), Items(list(starmap(_input, inputs.items())))]
        if self.not_rechecked:
            blocks.append(
                Para(f"Not rechecked, as no verdict rests on them: {', '.join(self.not_rechecked)}.")
            )
        return Document("A saved result, checked again", blocks)


def _input(key: str, value: object) -> Text:
    separator = {"payoffs": "..", "arms": "; "}.get(key, ",")
    return [f"{key}: ", Code(separator.join(map(str, value)) if isinstance(value, list) else str(value))]
