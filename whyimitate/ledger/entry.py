"""An entry of the ledger, and what its check can find."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from symbolic.deadline import Deadline
from symbolic.language.parser import parse
from symbolic.language.terms import Term
from symbolic.proofs.outcome import Report
from whyimitate.render.document import Block, Math
from whyimitate.render.notation import in_print
from whyimitate.results.statement import Flaw, Statement, Status


@dataclass(frozen=True)
class Run:
    """What every check is given."""

    deadline: Deadline
    seed: int = 0
    formula: Term | None = None
    """The entry's own, if it is in the language of proof files."""
    theories: Mapping[str, Report] | None = None
    """The shipped theories, if they have been checked already for several entries at once."""


@dataclass(frozen=True)
class Finding:
    """What a check found. It travels between processes, so it must pickle."""

    status: Status
    method: str
    """In a few words: the method of proof, the size covered, the count and seed, or the witness's values."""
    evidence: tuple[Block, ...] = ()
    """The finding in full. A witness is laid out so that it can be followed by hand."""
    witness: Mapping[str, object] | None = None
    """The instance that refutes, and the values computed on it, for the JSON."""
    theorems: tuple[str, ...] | None = None
    """The kernel theorems that a proof rests on."""
    formulas: tuple[Math, ...] = ()
    """What those theorems state."""
    assumptions: tuple[str, ...] | None = None
    """The names of all that they assume."""
    further_evidence: tuple[Block, ...] = ()
    """Witnesses after the first, which the errata page leaves out."""


Check: TypeAlias = Callable[[Run], Finding]


def proved(method: str, *evidence: Block) -> Finding:
    return Finding(Status.PROVED, method, evidence)


def refuted(summary: str, witness: Mapping[str, object], *evidence: Block) -> Finding:
    return Finding(Status.REFUTED, summary, evidence, witness)


def undecided(reason: str, *evidence: Block) -> Finding:
    return Finding(Status.UNDECIDED, reason, evidence)


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: str
    """`source.statement.part`. The repair of a statement that fails is `ID.corrected`."""
    place: str
    statement: str
    """In our own words."""
    formula: str | Math | None = None
    """Text is in the language of proof files. A kernel entry has none: it shows its theorems."""
    check: Check
    recorded: Status = Status.PROVED
    """What the check found when the entry was written. A run is compared with it, and never reports it."""
    flaw: Flaw | None = None
    """An entry with a flaw is an erratum."""
    repeats: str | None = None
    """The id of the erratum of which this is one more instance, so that it is counted once."""
    is_ours: bool = False
    """It is our own variant, or a reading that the author would not accept. So it is no erratum."""
    remark: str = ""
    """Which reading is meant, and what the outcome does and does not touch."""

    def __post_init__(self) -> None:
        if (self.formula is None) != hasattr(self.check, "theorems"):
            raise ValueError(f"{self.id} needs either a formula or kernel theorems, and not both")
        if sum(map(bool, (self.flaw, self.repeats, self.is_ours))) > 1:
            raise ValueError(f"{self.id} can have only one of flaw, repeats and is_ours")

    def examine(
        self, deadline: Deadline, seed: int = 0, theories: Mapping[str, Report] | None = None
    ) -> Finding:
        formula = parse(self.formula, "proof") if isinstance(self.formula, str) else None
        return self.check(Run(deadline, seed, formula, theories))

    def with_finding(self, finding: Finding) -> Statement:
        typed = in_print(parse(self.formula, "proof")) if isinstance(self.formula, str) else self.formula
        formulas = (typed,) if typed else finding.formulas
        return Statement(
            id=self.id,
            status=finding.status,
            method=finding.method,
            place=self.place,
            statement=self.statement,
            formula="; ".join(formula.plain for formula in formulas) or None,
            recorded=self.recorded,
            flaw=self.flaw,
            repeats=self.repeats,
            is_ours=self.is_ours or None,
            remark=self.remark or None,
            witness=finding.witness,
            theorems=finding.theorems,
            assumptions=finding.assumptions,
            formulas=formulas,
            evidence=finding.evidence,
            further_evidence=finding.further_evidence,
        )
