"""All the entries, and running their checks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.proofs.checker import check_theories
from symbolic.proofs.outcome import Report
from whyimitate.isolation import TimedOut, run_isolated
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
    """Each check in turn, in a worker. The proofs share theories, so the kernel checks them all in one go."""
    names = [name for entry in entries if isinstance(entry.check, ByKernel) for name in entry.check.theories]
    try:
        theories = run_isolated(_checked, names, seconds=seconds) if names else None
    except TimedOut:
        theories = None
    for entry in entries:
        if isinstance(entry.check, ByKernel):
            yield entry.examine(Deadline.after(seconds), seed, theories) if theories else OUT_OF_TIME
            continue
        try:
            yield run_isolated(_examined, entry.id, seed, seconds=seconds)
        except TimedOut:
            yield OUT_OF_TIME


def _checked(theories: list[str], deadline: Deadline) -> Mapping[str, Report] | None:
    reports = check_theories(theories, {}, deadline)
    return None if deadline.timed_out else reports


def _examined(key: str, seed: int, deadline: Deadline) -> Finding:
    finding = ENTRIES[key].examine(deadline, seed)
    # A step that ran out of time proves nothing, and the check may have taken that for a no.
    return OUT_OF_TIME if deadline.timed_out else finding
