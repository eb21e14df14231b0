"""The results of `verify`. Each statement's own check is run again, and must find what the file says."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.language.parser import parse
from symbolic.language.reading import read_whole
from symbolic.language.text import to_text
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
    _ledger(of_ledger, seed, deadline)
    claims = list(_claims(audit, seed, deadline))
    if len(claims) != len(of_files):
        raise InputError(f"the proof files hold {len(claims)} claims, but {len(of_files)} are reported")
    for part, claim in zip(of_files, claims, strict=True):
        _statement(part, _spelled_as_saved(part, claim), "statement")


def _spelled_as_saved(part: Audit, claim: Mapping[str, Any]) -> Mapping[str, Any]:
    """The first release wrote `A <-> B` out as two implications."""
    saved = part.get("statement", str)
    if (
        saved
        and "<->" in claim["statement"]
        and to_text(parse(saved, "proof"), proof=True) == claim["statement"]
    ):
        return {**claim, "statement": saved}
    return claim


def _ledger(parts: Sequence[Audit], seed: int, deadline: Deadline) -> None:
    keys = [_present_id(part) for part in parts]
    if unknown := [key for key in keys if key not in catalogue.ENTRIES]:
        raise InputError(f"the ledger has no statement {unknown[0]!r}")
    entries = [catalogue.ENTRIES[key] for key in dict.fromkeys(keys)]
    findings = catalogue.findings(entries, timeout_before(deadline), seed)
    fresh = {e.id: plain_data(e.with_finding(finding)) for e, finding in zip(entries, findings, strict=True)}
    for part, key in zip(parts, keys, strict=True):
        part.pass_over("statement", "repeats", "is_ours")
        if part.get("status") == Status.UNDECIDED and part.get("method") == catalogue.OUT_OF_TIME.method:
            part.pass_over("formula", "recorded", *_WORDING)
            part.confirm(f"the file claims nothing of {key}, since the time ran out")
        elif _is_from_first_release(part):
            _statement(part, _as_first_released(part, fresh[key]), "formula")
        else:
            _statement(part, fresh[key], "formula")


@cache
def _first_release() -> Mapping[str, list[str]]:
    """The recorded status and the typed formula of each entry in release 0.1.0."""
    table = files(__package__).joinpath("ledger_0_1_0.json").read_text(encoding="utf-8")
    return dict(json.loads(table))


def _is_from_first_release(part: Audit) -> bool:
    saved = [part.get("recorded"), part.get("formula")]
    return saved == _first_release().get(part.need("id", str)) and "assumptions" not in part


def _present_id(part: Audit) -> str:
    key = part.need("id", str)
    return catalogue.MOVED.get(key, key) if _is_from_first_release(part) else key


def _as_first_released(part: Audit, fresh: Mapping[str, Any]) -> Mapping[str, Any]:
    """What the entry that now makes the claim has found, under the old id and formula."""
    key = part.need("id", str)
    recorded, formula = _first_release()[key]
    is_now_proved = fresh["status"] == Status.PROVED and recorded in (Status.BOUNDED, Status.TESTED)
    return {
        **fresh,
        "id": key,
        "status": recorded if is_now_proved else fresh["status"],
        "method": f"now proved, as {fresh['id']}" if is_now_proved else fresh["method"],
        "formula": formula,
        "recorded": recorded,
        "assumptions": None,
    }


def _claims(audit: Audit, seed: int, deadline: Deadline) -> Iterator[Mapping[str, Any]]:
    used, no_search = audit.get("used_files", dict) or {}, bool(audit.get("no_search", bool))

    def saved_text(path: str) -> str:
        if path not in used:
            raise InputError(f"the saved result lacks the text of {path}")
        return str(used[path])

    for file, text in (audit.get("files", dict) or {}).items():
        checked = check_proof(
            str(text), file, timeout=timeout_before(deadline), seed=seed, no_search=no_search, read=saved_text
        )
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
