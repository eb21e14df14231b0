"""All the entries, and running their checks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from difflib import get_close_matches

from symbolic.cores import usable_cores
from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.proofs.checker import check_theories, shipped_theories
from symbolic.proofs.imports import foundation
from whyimitate.isolation import MAX_TIMEOUT, TimedOut, run_isolated, stop_workers
from whyimitate.ledger import extensions, schlag, two_samples, valimaki
from whyimitate.ledger.entry import Entry, Finding, undecided
from whyimitate.ledger.methods import ByKernel
from whyimitate.results.statement import Omission

_SOURCES = {"schlag": schlag, "two-samples": two_samples, "extensions": extensions, "valimaki": valimaki}
ENTRIES: Mapping[str, Entry] = {entry.id: entry for source in _SOURCES.values() for entry in source.ENTRIES}
OUT_OF_SCOPE: Mapping[str, Sequence[Omission]] = {
    key: source.OUT_OF_SCOPE for key, source in _SOURCES.items()
}
MOVED: Mapping[str, str] = {**schlag.MOVED, **valimaki.MOVED}
"""For an id of the first release whose claim is now made by another entry, that entry's id."""

OUT_OF_TIME = undecided("the time ran out")


def branch(root: str) -> list[Entry]:
    """The entry with that id, and those whose ids go on from it. A published id finds where it has moved."""
    for start in (root, MOVED.get(root)):
        if found := [entry for entry in ENTRIES.values() if f"{entry.id}.".startswith(f"{start}.")]:
            return found
    roots = {key.rsplit(".", cut)[0]: None for key in ENTRIES for cut in range(key.count(".") + 1)}
    near = [key for key in roots if key.endswith(f".{root.lower()}")] or get_close_matches(
        root.lower(), roots
    )
    hint = f"The nearest are: {', '.join(near[:5])}." if near else "With no id, verify lists them all."
    raise InputError(
        f"the ledger has no statement {root!r}", hint=f"{hint} A proof file's name ends in .proof."
    )


def errata() -> list[Entry]:
    """The entries with a flaw, those that repeat one, and their corrections."""
    flawed = {entry.id for entry in ENTRIES.values() if entry.flaw or entry.repeats}
    return [
        entry
        for entry in ENTRIES.values()
        if entry.id in flawed or entry.id.removesuffix(".corrected") in flawed
    ]


def findings(entries: Sequence[Entry], seconds: float, seed: int) -> Iterator[Finding]:
    """In the entries' order, from a worker on each core. Each entry has `seconds`.

    One kernel checks all the proofs that are built on one theory, in the time of them all.
    """
    texts = shipped_theories()
    together: dict[str, list[str]] = {}
    for entry in entries:
        if isinstance(entry.check, ByKernel):
            together.setdefault(foundation(entry.check.theories[0], texts), []).append(entry.id)
    alone = [[entry.id] for entry in entries if not isinstance(entry.check, ByKernel)]
    pool = ThreadPoolExecutor(usable_cores())
    jobs: dict[str, Future[dict[str, Finding]]] = {}
    try:
        for keys in (*together.values(), *alone):
            jobs |= dict.fromkeys(keys, pool.submit(_in_a_worker, keys, seed, seconds * len(keys)))
        for entry in entries:
            yield jobs[entry.id].result()[entry.id]
    except KeyboardInterrupt:
        pool.shutdown(wait=False, cancel_futures=True)
        stop_workers()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _in_a_worker(keys: list[str], seed: int, seconds: float) -> dict[str, Finding]:
    try:
        return run_isolated(_examined, keys, seed, seconds=min(seconds, MAX_TIMEOUT))
    except TimedOut:
        return dict.fromkeys(keys, OUT_OF_TIME)


def _examined(keys: list[str], seed: int, deadline: Deadline) -> dict[str, Finding]:
    checks = [ENTRIES[key].check for key in keys]
    names = [name for check in checks if isinstance(check, ByKernel) for name in check.theories]
    theories = check_theories(names, {}, deadline) if names else None
    found = {key: ENTRIES[key].examine(deadline, seed, theories) for key in keys}
    # A step that ran out of time proves nothing, and the check may have taken that for a no.
    return dict.fromkeys(keys, OUT_OF_TIME) if deadline.timed_out else found
