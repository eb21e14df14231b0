"""The results of `verify`. Each statement's own check is run again, and must find what the file says."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from whyimitate.api.recheck.audit import Audit
from whyimitate.api.recheck.claims import checked_again, recheck_claim
from whyimitate.ledger import catalogue
from whyimitate.results.result import plain_data
from whyimitate.results.statement import Status

_FINDINGS = ("witness", "recorded", "assumptions", "size", "samples")
_WORDING = ("method", "place", "flaw", "remark", "theorems")


def verification(audit: Audit) -> None:
    audit.pass_over("scope", "out_of_scope")
    saved, seed = audit.parts("statements"), read_whole(audit.need("seed"), "seed")
    # Only a claim of a proof file has a location.
    of_files = [part for part in saved if "location" in part]
    of_ledger = [part for part in saved if "location" not in part]
    _ledger(of_ledger, seed, audit.timeout)
    claims = list(checked_again(audit, of_files, seed))
    if len(claims) != len(of_files):
        raise InputError(f"the proof files hold {len(claims)} claims, but {len(of_files)} are reported")
    for part, claim in zip(of_files, claims, strict=True):
        recheck_claim(part, claim)


def _ledger(parts: Sequence[Audit], seed: int, timeout: float) -> None:
    keys = [_present_id(part) for part in parts]
    if unknown := [key for key in keys if key not in catalogue.ENTRIES]:
        raise InputError(f"the ledger has no statement {unknown[0]!r}")
    claimed = [key for part, key in zip(parts, keys, strict=True) if not _ran_out_of_time(part)]
    entries = [catalogue.ENTRIES[key] for key in dict.fromkeys(claimed)]
    findings = catalogue.findings(entries, timeout, seed)
    fresh = {e.id: plain_data(e.with_finding(finding)) for e, finding in zip(entries, findings, strict=True)}
    for part, key in zip(parts, keys, strict=True):
        part.pass_over("statement", "repeats", "is_ours")
        if _ran_out_of_time(part):
            part.pass_over("formula", "recorded", *_WORDING)
            part.confirm(f"the file claims nothing of {key}, since the time ran out")
        elif _is_from_first_release(part):
            _statement(part, _as_first_released(part, fresh[key]))
        else:
            _statement(part, fresh[key])


def _ran_out_of_time(part: Audit) -> bool:
    return [part.get("status"), part.get("method")] == [Status.UNDECIDED, catalogue.OUT_OF_TIME.method]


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
    is_current = key in catalogue.ENTRIES and not _is_from_first_release(part)
    return key if is_current else catalogue.MOVED.get(key, key)


def _as_first_released(part: Audit, fresh: Mapping[str, Any]) -> Mapping[str, Any]:
    """What the entry that now makes the claim has found, under the old id and formula."""
    key = part.need("id", str)
    recorded, formula = _first_release()[key]
    is_now_proved = fresh["status"] == Status.PROVED and recorded in (Status.BOUNDED, Status.TESTED)
    method = f"now proved: {fresh['method']}" if is_now_proved else fresh["method"]
    return {
        **fresh,
        "id": key,
        "status": recorded if is_now_proved else fresh["status"],
        "method": method if fresh["id"] == key else f"{method}. That entry is now {fresh['id']}",
        "formula": formula,
        "recorded": recorded,
        "assumptions": None,
    }


def _statement(part: Audit, fresh: Mapping[str, Any]) -> None:
    part.pass_over(*_WORDING)
    key, status, before = fresh["id"], part.need("status", str), len(part.findings)
    if fresh["status"] == Status.UNDECIDED != status and fresh.get("recorded") != Status.UNDECIDED:
        part.pass_over("formula", "id", *_FINDINGS)
        part.doubt(f"{key} was not settled again: {fresh['method']}")
        return
    was_only_tried = status in (Status.BOUNDED, Status.TESTED) and part.get("recorded") == status
    if fresh["status"] == Status.PROVED and was_only_tried:
        part.pass_over(*_FINDINGS)  # a later release may prove what an earlier one could only try
        if len(part.compare(fresh, "id", "formula")) == 2:
            part.confirm(f"{key} is {status}, and now also proved: {fresh['method']}")
        return
    part.compare(fresh, "id", "status", "formula", *_FINDINGS)
    if len(part.findings) == before:
        part.confirm(f"{key} is {status} again: {fresh['method']}")
