"""A proof file, checked: the status of each claim, and a document that shows why."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from symbolic.language.text import to_text
from symbolic.proofs.outcome import Claim, Failure, FoundProof, Report, Status
from symbolic.structures.model import Model, entry_label
from whyimitate.render.document import Document
from whyimitate.render.proofs import report_blocks, summary
from whyimitate.results.result import UNSAVED, ExitStatus, Result

_EXIT_STATUS = {"proved": ExitStatus.HOLDS, "refuted": ExitStatus.REFUTED}


@dataclass(frozen=True, kw_only=True)
class ConcreteModel:
    """Members of a finite sort count from 1."""

    sizes: dict[str, int]
    values: dict[str, object]
    """Each entry of each table, as in `"P(1, 2)"`, and each variable of the claim."""
    formulas: tuple[str, ...]

    @classmethod
    def of(cls, model: Model) -> ConcreteModel:
        tables = {**model.tables, **model.variables}
        values = {entry_label(s, key): value for s, table in tables.items() for key, value in table.items()}
        formulas = tuple(to_text(formula, proof=True) for formula in model.formulas.values())
        return cls(sizes=dict(model.sizes), values=dict(values), formulas=formulas)


@dataclass(frozen=True, kw_only=True)
class FailedStep:
    location: str
    reason: str
    leftover: str | None
    verdict: str | None = None
    """Of a step that was written: "false", "lacks a fact" or "too large"."""
    countermodel: ConcreteModel | None = None
    unused: tuple[str, ...] | None = None
    """Why some of the cited facts could not be used."""

    @classmethod
    def of(cls, failure: Failure) -> FailedStep:
        leftover = to_text(failure.leftover, proof=True) if failure.leftover else None
        failed = cls(location=failure.place.location, reason=failure.reason, leftover=leftover)
        if not (step := failure.step):
            return failed
        countermodel = ConcreteModel.of(step.model) if step.model else None
        return replace(failed, verdict=step.verdict, countermodel=countermodel, unused=step.unused or None)


@dataclass(frozen=True, kw_only=True)
class CheckedClaim:
    id: str
    status: Status
    method: str
    statement: str
    location: str
    assumptions: tuple[str, ...] | None
    citations: tuple[str, ...] | None
    found_proofs: tuple[FoundProof, ...] | None
    """What the prover supplied: the whole proof, large steps, or that a formula is defined."""
    failure: FailedStep | None
    countermodel: ConcreteModel | None
    model_sizes: dict[str, int] | None
    """When proved, the sizes of a model of its assumptions."""
    size: int | None
    samples: int | None

    @classmethod
    def of(cls, claim: Claim) -> CheckedClaim:
        proved = claim.status == "proved"
        has_failure = claim.is_written or claim.status != "refuted"
        failure = FailedStep.of(claim.failure) if claim.failure and has_failure else None
        return cls(
            id=claim.name,
            status=claim.status,
            method=summary(claim),
            statement=to_text(claim.statement, proof=True),
            location=claim.place.location,
            assumptions=tuple(assumption.name for assumption in claim.assumptions) if proved else None,
            citations=claim.citations if proved else None,
            found_proofs=tuple(FoundProof(a.lines, a.variables) for a in claim.additions) or None,
            failure=failure,
            countermodel=ConcreteModel.of(claim.model) if claim.model and claim.status == "refuted" else None,
            model_sizes=dict(claim.model.sizes) if proved and claim.model else None,
            size=claim.size,
            samples=claim.samples,
        )


@dataclass(frozen=True, kw_only=True)
class CheckedProof(Result):
    kind = "proof"

    file: str
    statements: tuple[CheckedClaim, ...]
    text: str
    used_files: dict[str, str]
    seed: int
    report: Report = field(metadata=UNSAVED, repr=False)

    @property
    def exit_status(self) -> ExitStatus:
        return ExitStatus.over(
            _EXIT_STATUS.get(claim.status, ExitStatus.UNDECIDED) for claim in self.statements
        )

    def document(self) -> Document:
        return Document(self.file, report_blocks(self.report))
