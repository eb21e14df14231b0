"""Statements of the ledger and claims of proof files, with the status of each."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Literal

from symbolic.errors import InputError
from whyimitate.render.document import Block, Code, Document, Heading, Table
from whyimitate.results.errata import errata_page
from whyimitate.results.proofs import CheckedClaim, CheckedProof
from whyimitate.results.result import UNSAVED, ExitStatus, Result
from whyimitate.results.statement import Omission, Statement, Status, in_full, overview

_EXIT_STATUS = {Status.REFUTED: ExitStatus.REFUTED, Status.UNDECIDED: ExitStatus.UNDECIDED}


@dataclass(frozen=True, kw_only=True)
class Verification(Result):
    kind = "verify"

    scope: Literal["ledger", "errata", "named"]
    statements: tuple[Statement | CheckedClaim, ...]
    """Those of the ledger first, and then each file's claims."""
    out_of_scope: Mapping[str, Sequence[Omission]] | None = None
    files: Mapping[str, str] | None = None
    """The text of each proof file."""
    used_files: Mapping[str, str] | None = None
    """The text of each file that those use, so that a saved result can be checked alone."""
    seed: int
    no_search: bool | None = None
    claims: tuple[str, ...] | None = None
    """Those that were asked for, if not all."""
    proofs: tuple[CheckedProof, ...] = field(default=(), metadata=UNSAVED, repr=False)
    moved: Mapping[str, str] = field(default_factory=dict, metadata=UNSAVED, repr=False)
    """For an id that was published and is no longer in use, the id that took its place."""

    def __getitem__(self, key: str) -> Statement | CheckedClaim:
        by_id = {statement.id: statement for statement in self.statements}
        return by_id[key if key in by_id else self.moved.get(key, key)]

    @property
    def _of_the_ledger(self) -> list[Statement]:
        return [statement for statement in self.statements if isinstance(statement, Statement)]

    @property
    def exit_status(self) -> ExitStatus:
        """Where nothing is named, the question is whether each outcome is the recorded one."""
        if self.scope == "named":
            statuses = [_EXIT_STATUS.get(s.status, ExitStatus.HOLDS) for s in self._of_the_ledger]
            return ExitStatus.over([*statuses, *(proof.exit_status for proof in self.proofs)])
        surprises = (s.status for s in self._of_the_ledger if s.status is not s.recorded)
        return ExitStatus.over(_EXIT_STATUS.get(status, ExitStatus.REFUTED) for status in surprises)

    def to_lean(self) -> str:
        from whyimitate.export.lean import statements_to_lean

        return statements_to_lean({s.id: getattr(s, "witness", None) for s in self.statements})

    def to_smtlib(self) -> str:
        from whyimitate.export.proof_steps import steps_to_smtlib

        return steps_to_smtlib([proof.report for proof in self.proofs])

    def to_proof(self, folder: str | PathLike[str] | None = None) -> str:
        """The proof file, with the proofs that were found written into it. `folder` is where it will lie."""
        from symbolic.proofs.filling import filled_in
        from symbolic.proofs.imports import moved

        if len(self.proofs) != 1:
            raise InputError("a .proof file is written from one proof file", hint="Name exactly one.")
        text = filled_in(self.proofs[0].text, report := self.proofs[0].report)
        return text if folder is None else moved(text, report.file, Path(folder))

    def table(self) -> Table:
        return Table(
            ["statement", "status", "how"], [[Code(s.id), str(s.status), s.method] for s in self.statements]
        )

    def document(self) -> Document:
        statements = self._of_the_ledger
        if self.scope == "ledger":
            return Document("The ledger", list(overview(statements, self.out_of_scope or {})))
        if self.scope == "errata":
            return Document("Errata", list(errata_page(statements)))
        if len(self.proofs) == 1 and not statements:
            return self.proofs[0].document()
        blocks: list[Block] = list(in_full(statements))
        for proof in self.proofs:
            blocks += [Heading(Code(proof.file)), *proof.document().blocks]
        if len(self.statements) > 1:
            blocks += [Heading("Summary"), self.table()]
        return Document("Verification", blocks)
