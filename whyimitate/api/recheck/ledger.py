"""The results of `verify`. Each statement's own check is run again, and must find what the file says."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from whyimitate.api.proofs import check_proof
from whyimitate.api.recheck.audit import Audit, timeout_before
from whyimitate.ledger import catalogue
from whyimitate.results.result import plain_data
from whyimitate.results.statement import Status

_FINDINGS = ("witness", "recorded", "assumptions", "countermodel", "size", "samples")
_WORDING = (
    "method",
    "place",
    "flaw",
    "remark",
    "theorems",
    "location",
    "citations",
    "failure",
    "model_sizes",
)


def verification(audit: Audit, deadline: Deadline) -> None:
    audit.pass_over("scope", "out_of_scope")
    saved, seed = audit.parts("statements"), read_whole(audit.need("seed"), "seed")
    # Only a claim of a proof file has a location.
    of_files = [part for part in saved if "location" in part]
    of_ledger = [part for part in saved if "location" not in part]
    if unknown := [key for part in of_ledger if (key := part.need("id", str)) not in catalogue.ENTRIES]:
        raise InputError(f"the ledger has no statement {unknown[0]!r}")
    entries = [catalogue.ENTRIES[part.need("id", str)] for part in of_ledger]
    findings = catalogue.findings(entries, timeout_before(deadline), seed)
    for part, entry, finding in zip(of_ledger, entries, findings, strict=True):
        part.pass_over("statement")
        _statement(part, plain_data(entry.with_finding(finding)), "formula")
    claims = list(_claims(audit, seed, deadline))
    if len(claims) != len(of_files):
        raise InputError(f"the proof files hold {len(claims)} claims, but {len(of_files)} are reported")
    for part, claim in zip(of_files, claims, strict=True):
        _statement(part, claim, "statement")


def _claims(audit: Audit, seed: int, deadline: Deadline) -> Iterator[Mapping[str, Any]]:
    used = audit.get("used_files", dict) or {}

    def saved_text(path: str) -> str:
        if path not in used:
            raise InputError(f"the saved result lacks the text of {path}")
        return str(used[path])

    for file, text in (audit.get("files", dict) or {}).items():
        checked = check_proof(str(text), file, timeout=timeout_before(deadline), seed=seed, read=saved_text)
        yield from map(plain_data, checked.statements)


def _statement(part: Audit, fresh: Mapping[str, Any], claim: str) -> None:
    """`claim` is the key that holds the mathematics of the statement."""
    part.pass_over(*_WORDING)
    key, status, before = fresh["id"], part.need("status", str), len(part.findings)
    if fresh["status"] == Status.UNDECIDED != status and fresh.get("recorded") != Status.UNDECIDED:
        part.pass_over(claim, "id", *_FINDINGS)
        part.doubt(f"{key} was not settled again: {fresh['method']}")
        return
    if fresh["status"] == Status.PROVED and status in (Status.BOUNDED, Status.TESTED):
        part.pass_over(*_FINDINGS)  # a later release may prove what an earlier one could only try
        if len(part.compare(fresh, "id", claim)) == 2:
            part.confirm(f"{key} is {status}, and now also proved: {fresh['method']}")
        return
    part.compare(fresh, "id", "status", claim, *_FINDINGS)
    if len(part.findings) == before:
        part.confirm(f"{key} is {status} again: {fresh['method']}")
