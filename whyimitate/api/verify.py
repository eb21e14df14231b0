"""`verify`: the sources' statements by their ids, and the claims in proof files."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike, fspath
from os.path import isfile
from pathlib import Path
from typing import ClassVar, Literal, TypeAlias

from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from whyimitate.api.proofs import DEFAULT_TIMEOUT, CheckedClaim, CheckedProof, check_proof
from whyimitate.files.text import read_text
from whyimitate.isolation import read_timeout
from whyimitate.ledger.entry import Omission, Status
from whyimitate.ledger.statement import Statement, errata_page, in_full, overview
from whyimitate.render.document import Block, Code, Document, Heading, Table
from whyimitate.render.result import UNSAVED, ExitStatus, Result

Target: TypeAlias = str | PathLike[str]
Progress: TypeAlias = Callable[[Statement, int], None]
"""Called with each statement of the ledger once it is checked, and the number that there will be."""

_EXIT_STATUS = {Status.REFUTED: ExitStatus.REFUTED, Status.UNDECIDED: ExitStatus.UNDECIDED}


@dataclass(frozen=True, kw_only=True)
class Verification(Result):
    kind: ClassVar[str] = "verify"

    scope: Literal["ledger", "errata", "named"]
    statements: tuple[Statement | CheckedClaim, ...]
    """Those of the ledger first, and then each file's claims."""
    out_of_scope: Mapping[str, Sequence[Omission]] | None = None
    files: Mapping[str, str] | None = None
    """The text of each proof file."""
    seed: int
    proofs: tuple[CheckedProof, ...] = field(default=(), metadata=UNSAVED, repr=False)

    def __getitem__(self, key: str) -> Statement | CheckedClaim:
        return {statement.id: statement for statement in self.statements}[key]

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
        return Document(
            "Verification", blocks + [Heading("Summary"), self.table()] * (len(self.statements) > 1)
        )


def verify(
    *targets: Target | Sequence[Target],
    errata: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    seed: int = 0,
    on_result: Progress | None = None,
) -> Verification:
    """Check statements of the ledger, and `.proof` files. With nothing named, check the whole ledger.

    An id stands for its whole branch. `errata` picks the statements with a flaw, and their corrections.
    """
    seconds, seed = read_timeout(timeout), read_whole(seed, "seed")
    named = list(_flattened(targets))
    if errata and named:
        raise InputError("--errata picks the statements itself, so none can be named beside it")
    ids = [str(target) for target in named if not _is_file(target)]
    files = {fspath(target): read_text(target) for target in named if _is_file(target)}
    statements, omissions = _ledger(ids, errata, seconds, seed, on_result) if ids or not named else ([], None)
    proofs = tuple(check_proof(text, file, timeout=seconds, seed=seed) for file, text in files.items())
    return Verification(
        scope="named" if named else "errata" if errata else "ledger",
        statements=(*statements, *(claim for proof in proofs for claim in proof.statements)),
        out_of_scope=omissions,
        files=files or None,
        seed=seed,
        proofs=proofs,
    )


def _flattened(targets: Iterable[object]) -> Iterator[Target]:
    for target in targets:
        if isinstance(target, str | PathLike):
            yield target
        elif isinstance(target, list | tuple):
            yield from _flattened(target)
        else:
            raise InputError(f"expected an id or the path of a proof file, not {target!r}")


def _is_file(target: Target) -> bool:
    if not isinstance(target, str):
        return True
    path = Path(target)
    return path.suffix.lower() == ".proof" or len(path.parts) > 1 or isfile(path)


def _ledger(
    ids: Sequence[str], errata: bool, seconds: float, seed: int, on_result: Progress | None
) -> tuple[list[Statement], Mapping[str, Sequence[Omission]] | None]:
    from whyimitate.ledger import catalogue

    chosen = {entry.id: entry for root in ids for entry in catalogue.branch(root)} or catalogue.ENTRIES
    entries = catalogue.errata() if errata else list(chosen.values())
    statements = []
    for entry, finding in zip(entries, catalogue.findings(entries, seconds, seed), strict=True):
        statements.append(Statement.of(entry, finding))
        if on_result:
            on_result(statements[-1], len(entries))
    return statements, None if ids or errata else catalogue.OUT_OF_SCOPE
