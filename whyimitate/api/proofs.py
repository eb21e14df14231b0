"""A proof file, checked: the status of each claim, and a document that shows why."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar

from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from symbolic.language.text import to_text
from symbolic.proofs import source
from symbolic.proofs.outcome import Claim, Failure, Model, Report, Status
from whyimitate.isolation import TimedOut, read_timeout, run_isolated
from whyimitate.render.document import Document
from whyimitate.render.proofs import report_blocks, summary
from whyimitate.render.result import UNSAVED, ExitStatus, Result

DEFAULT_TIMEOUT = 60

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
        entries = {
            f"{symbol}({', '.join(map(str, members))})" if members else symbol: value
            for symbol, table in model.tables.items()
            for members, value in table.items()
        }
        formulas = tuple(to_text(formula, proof=True) for formula in model.formulas.values())
        return cls(sizes=dict(model.sizes), values={**entries, **model.variables}, formulas=formulas)


@dataclass(frozen=True, kw_only=True)
class FailedStep:
    location: str
    reason: str
    leftover: str | None


@dataclass(frozen=True, kw_only=True)
class CheckedClaim:
    id: str
    status: Status
    method: str
    statement: str
    location: str
    assumptions: tuple[str, ...] | None
    citations: tuple[str, ...] | None
    failure: FailedStep | None
    countermodel: ConcreteModel | None
    size: int | None
    samples: int | None

    @classmethod
    def of(cls, claim: Claim) -> CheckedClaim:
        proved, failure = claim.status == "proved", None
        if claim.failure:
            leftover = to_text(claim.failure.leftover, proof=True) if claim.failure.leftover else None
            failure = FailedStep(
                location=claim.failure.place.location, reason=claim.failure.reason, leftover=leftover
            )
        return cls(
            id=claim.name,
            status=claim.status,
            method=summary(claim),
            statement=to_text(claim.statement, proof=True),
            location=claim.place.location,
            assumptions=tuple(assumption.name for assumption in claim.assumptions) if proved else None,
            citations=claim.citations if proved else None,
            failure=failure,
            countermodel=ConcreteModel.of(claim.model) if claim.model and claim.status == "refuted" else None,
            size=claim.size,
            samples=claim.samples,
        )


@dataclass(frozen=True, kw_only=True)
class CheckedProof(Result):
    kind: ClassVar[str] = "proof"

    file: str
    statements: tuple[CheckedClaim, ...]
    text: str
    seed: int
    report: Report = field(metadata=UNSAVED, repr=False)

    @property
    def exit_status(self) -> ExitStatus:
        return ExitStatus.over(
            _EXIT_STATUS.get(claim.status, ExitStatus.UNDECIDED) for claim in self.statements
        )

    def document(self) -> Document:
        return Document(self.file, report_blocks(self.report))


def check_proof(
    text: str, file: str = "proof", *, timeout: object = DEFAULT_TIMEOUT, seed: int = 0
) -> CheckedProof:
    """Check each claim in the text, and look for a countermodel to each that is not proved."""
    seconds, seed = read_timeout(timeout), read_whole(seed, "seed")
    deadline = Deadline.after(seconds)
    written = [claim for claim in source.read_statements(text, file) if isinstance(claim, source.Claim)]
    if not written:
        raise InputError(f"{file} has no claim", hint="State one as in: claim total: sum(i: p(i)) = 1")
    report = Report(file, tuple(map(_out_of_time, written)))
    with suppress(TimedOut):  # two jobs, so that a search that overruns loses no proof
        report = run_isolated(_checked, text, file, seconds=deadline.remaining)
        if any(claim.question for claim in report.claims.values()):
            report = run_isolated(_examined, report, seed, seconds=deadline.remaining)
    statements = tuple(map(CheckedClaim.of, report.claims.values()))
    return CheckedProof(file=file, statements=statements, text=text, seed=seed, report=report)


def _checked(text: str, file: str, deadline: Deadline) -> Report:
    from symbolic.proofs.checker import check_text

    return check_text(text, file, deadline.share(0.7))


def _examined(report: Report, seed: int, deadline: Deadline) -> Report:
    from counterexamples.finite_models import examine

    return examine(report, seed, deadline)


def _out_of_time(written: source.Claim) -> Claim:
    word = written.name
    return Claim(
        word.text, "undecided", written.statement, word.place, failure=Failure("the time ran out", word.place)
    )
