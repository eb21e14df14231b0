"""`verify`: the sources' statements by their ids, and the claims in proof files."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike, fspath
from os.path import isfile
from pathlib import Path
from typing import NamedTuple, TypeAlias

from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from whyimitate.api.proofs import DEFAULT_TIMEOUT, check_proof
from whyimitate.files.text import read_text
from whyimitate.isolation import read_timeout, time_limit
from whyimitate.results.statement import Omission, Statement
from whyimitate.results.verify import Verification

Target: TypeAlias = str | PathLike[str]
Progress: TypeAlias = Callable[[Statement, int], None]
"""Called with each statement of the ledger once it is checked, and the number that there will be."""


class _FromLedger(NamedTuple):
    statements: list[Statement]
    omissions: Mapping[str, Sequence[Omission]] | None
    moved: Mapping[str, str]


def verify(
    *targets: Target | Sequence[Target],
    errata: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    seed: int = 0,
    no_search: bool = False,
    claim: str | Sequence[str] = (),
    on_result: Progress | None = None,
) -> Verification:
    """Check statements of the ledger, and `.proof` files. With nothing named, check the whole ledger.

    An id stands for its whole branch. `errata` picks the statements with a flaw, and their corrections.
    With `no_search`, only the proofs that are written out count. `claim` picks claims of one file.
    """
    seconds, seed = read_timeout(timeout), read_whole(seed, "seed")
    named = list(_flattened(targets))
    if errata and named:
        raise InputError("--errata picks the statements itself, so none can be named beside it")
    ids = [str(target) for target in named if not _is_file(target)]
    with time_limit(seconds):
        files = {fspath(target): read_text(target) for target in named if _is_file(target)}
    claims = (claim,) if isinstance(claim, str) else tuple(claim)
    if claims and len(files) != 1:
        raise InputError("--claim picks claims of one proof file", hint="Name exactly one.")
    ledger = _ledger(ids, errata, seconds, seed, on_result) if ids or not named else _FromLedger([], None, {})
    proofs = tuple(
        check_proof(text, file, timeout=seconds, seed=seed, no_search=no_search, claims=claims)
        for file, text in files.items()
    )
    result = Verification(
        scope="named" if named else "errata" if errata else "ledger",
        statements=(*ledger.statements, *(claim for proof in proofs for claim in proof.statements)),
        out_of_scope=ledger.omissions,
        files=files or None,
        used_files={path: text for proof in proofs for path, text in proof.used_files.items()} or None,
        seed=seed,
        no_search=no_search or None,
        claims=claims or None,
        proofs=proofs,
        moved=ledger.moved,
    )
    return result.came_from([*files, *(result.used_files or ())])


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
) -> _FromLedger:
    from whyimitate.ledger import catalogue

    chosen = {entry.id: entry for root in ids for entry in catalogue.branch(root)} or catalogue.ENTRIES
    entries = catalogue.errata() if errata else list(chosen.values())
    statements = []
    for entry, finding in zip(entries, catalogue.findings(entries, seconds, seed), strict=True):
        statements.append(entry.with_finding(finding))
        if on_result:
            on_result(statements[-1], len(entries))
    return _FromLedger(statements, None if ids or errata else catalogue.OUT_OF_SCOPE, catalogue.MOVED)
