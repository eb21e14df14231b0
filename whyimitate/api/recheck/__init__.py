"""`recheck`: does a saved result hold? Nothing in the file is taken on trust."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from symbolic.deadline import TIME_RAN_OUT
from symbolic.errors import InputError, InternalError
from whyimitate.api.recheck.records import Audited, audit_record, kind_of, read_records
from whyimitate.files.text import read_text
from whyimitate.isolation import TimedOut, read_timeout, run_isolated, time_limit
from whyimitate.results.recheck import Recheck, RecheckedClaim, RecheckStatus
from whyimitate.results.result import Result, plain_data, spares_inputs

DEFAULT_TIMEOUT = 180


@spares_inputs
def recheck(
    saved: str | os.PathLike[str] | Mapping[str, Any] | Result, *, timeout: float = DEFAULT_TIMEOUT
) -> Recheck:
    """Confirm a result from its inputs alone. `timeout` is for each result in the file.

    `saved` is a JSON or JSON Lines file, its data, or the result itself. It may be a counterexample
    written by hand.
    """
    seconds = read_timeout(timeout)
    with time_limit(seconds):
        source, text = _source(saved)
        records: list[Any] = list(read_records(text, source))
    if not records:
        raise InputError(f"{source} is empty")
    kinds = [kind_of(record, source) for record in records]
    findings, passed_over, inputs = [], [], []
    for position, (record, kind) in enumerate(zip(records, kinds, strict=True), start=1):
        try:
            audited = run_isolated(audit_record, record, kind, seconds=seconds)
        except (TimedOut, InternalError) as error:
            audited = Audited([RecheckedClaim(RecheckStatus.UNCONFIRMED, str(error) or TIME_RAN_OUT)], [], {})
        place = f"result {position}: " if len(records) > 1 else ""
        findings += [replace(finding, claim=place + finding.claim) for finding in audited.findings]
        passed_over += audited.passed_over
        inputs.append(plain_data(audited.inputs))
    valid = all(finding.status is RecheckStatus.CONFIRMED for finding in findings)
    return Recheck(valid, tuple(findings), tuple(dict.fromkeys(passed_over)), tuple(inputs))


def _source(saved: object) -> tuple[str, str]:
    """What to call it in a message, and its text."""
    if isinstance(saved, Result):
        return "the result", saved.to_json()
    if isinstance(saved, str | os.PathLike):
        return str(saved), read_text(saved)
    try:
        return "the data", json.dumps(plain_data(saved))
    except TypeError as error:
        raise InputError(f"recheck takes a path, a result or its data: there is {error}") from None
