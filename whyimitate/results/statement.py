"""A statement of the sources with what its check found, and the pages that show such statements."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from whyimitate.render.document import Block, Code, Formula, Heading, Items, Math, Para, Table, Text
from whyimitate.results.result import UNSAVED

_SOURCES = {
    "schlag": "Schlag (1998)",
    "two-samples": "Two samples",
    "extensions": "Narrower classes and graphs",
    "valimaki": "Välimäki (2022)",
}
_CORRECTED = ".corrected"


class Status(StrEnum):
    PROVED = "proved"
    BOUNDED = "bounded"
    TESTED = "tested"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class Flaw(StrEnum):
    """What is wrong with a statement as it is printed. This is a reader's judgement, not a check's."""

    FALSE = "false statement"
    STEP = "faulty step in a proof"
    CONJECTURE = "false conjecture"
    SIDE_CONDITION = "missing side condition"
    EDGE_CASE = "edge case"
    SLIP = "likely slip of print or transcription"

    @property
    def is_error(self) -> bool:
        """Whether the mathematics is wrong, and not just its wording, a boundary case or a guess."""
        return self in (Flaw.FALSE, Flaw.STEP)


@dataclass(frozen=True)
class Omission:
    """A passage that is out of scope: it is not mathematics, is cited from elsewhere, or is not covered."""

    place: str
    topic: str


_FLAW_IN_BRIEF = {
    Flaw.FALSE: "false",
    Flaw.STEP: "faulty step",
    Flaw.CONJECTURE: "conjecture",
    Flaw.SIDE_CONDITION: "needs a condition",
    Flaw.EDGE_CASE: "edge case",
    Flaw.SLIP: "likely slip",
}


@dataclass(frozen=True, kw_only=True)
class Statement:
    id: str
    status: Status
    method: str
    place: str
    statement: str
    formula: str | None
    """For a kernel entry, the statements of its theorems, once they are proved."""
    recorded: Status
    flaw: Flaw | None
    repeats: str | None
    """The erratum of which this is one more instance."""
    is_ours: bool | None
    """True of our own variants, which the author does not claim."""
    remark: str | None
    witness: Mapping[str, object] | None
    theorems: tuple[str, ...] | None
    assumptions: tuple[str, ...] | None
    formulas: tuple[Math, ...] = field(metadata=UNSAVED, repr=False)
    evidence: tuple[Block, ...] = field(metadata=UNSAVED, repr=False)
    further_evidence: tuple[Block, ...] = field(metadata=UNSAVED, repr=False)

    @property
    def source(self) -> str:
        return _source(self.id.partition(".")[0])

    @property
    def aside(self) -> str:
        """What a reader must know beside the status, to be fair to the author."""
        if self.status is not self.recorded:
            return f"recorded as {self.recorded}"
        if self.repeats:
            return f"as {self.repeats}"
        return "our own variant" if self.is_ours else _FLAW_IN_BRIEF[self.flaw] if self.flaw else ""

    @property
    def verdict(self) -> str:
        return f"{self.status} ({self.aside})" if self.aside else str(self.status)

    def blocks(self) -> list[Block]:
        """The statement, its status and the evidence in full."""
        opening = f"Our own variant, not the author's. See {self.place}" if self.is_ours else self.place
        outcome = f"{self.verdict[0].upper()}{self.verdict[1:]}: {self.method}. {self.remark or ''}"
        return [
            Para(f"{opening}. {self.statement}"),
            *map(Formula, self.formulas),
            Para(outcome.strip()),
            *self.evidence,
            *self.further_evidence,
        ]


def _source(key: str) -> str:
    return _SOURCES.get(key, key)


def in_full(statements: Sequence[Statement]) -> Iterator[Block]:
    for statement in statements:
        yield Heading([Code(statement.id), f": {statement.verdict}"])
        yield from statement.blocks()


def overview(statements: Sequence[Statement], omissions: Mapping[str, Sequence[Omission]]) -> Iterator[Block]:
    """A line for each statement, with its correction beside it, and at the end the counts."""
    corrections = corrections_of(statements)
    for source in dict.fromkeys(statement.source for statement in statements):
        rows: list[list[Text]] = [
            [
                Code(s.id),
                s.verdict,
                corrections[s.id].status.value if s.id in corrections else "",
                s.method,
            ]
            for s in statements
            if s.source == source and not s.id.endswith(_CORRECTED)
        ]
        yield Heading(source)
        yield Table(["statement", "status", "corrected", "how"], rows)
    yield Heading("Out of scope")
    yield Items(
        [f"{_source(key)}, {o.place}: {o.topic}." for key, listed in omissions.items() for o in listed]
    )
    yield Heading("Summary")
    if surprises := [s for s in statements if s.status is not s.recorded]:
        yield Items(
            [
                [Code(s.id), f" is {s.status} ({s.method}), but is recorded as {s.recorded}."]
                for s in surprises
            ]
        )
    else:
        yield Para(
            "Every outcome is the recorded one. For the evidence, name an id: ",
            Code("verify schlag.theorem2"),
            ".",
        )
    flaws = Counter(s.flaw for s in statements if s.flaw)
    errors = sum(count for flaw, count in flaws.items() if flaw.is_error)
    yield Para(f"Errors, each counted once: {errors}. Lesser flaws: {flaws.total() - errors}.")
    counts = Counter((_group(s), s.status) for s in statements)
    kinds = sorted({kind for kind, _ in counts})
    yield Table(["", *Status], [[kind, *(str(counts[kind, status]) for status in Status)] for kind in kinds])


def _group(statement: Statement) -> str:
    """Its row in the counts. The source's own row holds what it claims, and each of its errors once."""
    if statement.is_ours:
        return f"{statement.source}, our own variants"
    if statement.repeats or (statement.flaw and not statement.flaw.is_error):
        return f"{statement.source}, lesser flaws and repeats"
    return f"{statement.source}, corrected" if statement.id.endswith(_CORRECTED) else statement.source


def corrections_of(statements: Sequence[Statement]) -> dict[str, Statement]:
    return {s.id.removesuffix(_CORRECTED): s for s in statements if s.id.endswith(_CORRECTED)}
