"""From a file to its saved objects, and from each to the audit for its kind."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from symbolic.deadline import Deadline
from symbolic.errors import InputError, Place
from symbolic.language.exact import Undefined
from symbolic.language.reals import Unsettled
from whyimitate.api.recheck.audit import Audit
from whyimitate.results.recheck import RecheckedClaim
from whyimitate.results.result import FORMAT

MAX_DEPTH = 50
_BY_HAND = "answer"
_AUDITS = {
    _BY_HAND: ("verdicts", "answer"),
    "check": ("verdicts", "verdict"),
    "counterexamples": ("searches", "counterexamples"),
    "falsify": ("searches", "falsification"),
    "evaluate": ("evaluations", "evaluation"),
    "gittins chain": ("gittins.indices", "chain"),
    "gittins pandora": ("gittins.indices", "pandora"),
    "gittins search": ("gittins.indices", "search"),
    "gittins branching": ("gittins.indices", "branching"),
    "gittins bernoulli": ("gittins.brackets", "bernoulli"),
    "gittins table": ("gittins.brackets", "bernoulli"),
    "gittins normal": ("gittins.brackets", "normal"),
    "gittins restless": ("gittins.restless", "restless"),
    "gittins whittle": ("gittins.bandits", "whittle"),
    "gittins compare": ("gittins.bandits", "comparison"),
    "gittins failures": ("gittins.bandits", "failures"),
    "verify": ("ledger", "verification"),
}
"""By kind: the module and the function, imported only when they are needed."""
_VISIBLE = re.compile(r"\S")
_SMALLEST_ANSWER = '{"rule": "1 if y > x else 0", "arms": ["1/4", "0:2/3, 1:1/3"], "counts": [1, 1]}'


class Audited(NamedTuple):
    findings: list[RecheckedClaim]
    passed_over: list[str]
    inputs: dict[str, object]


def read_records(text: str, file: str) -> Iterator[object]:
    """One JSON value, or one after another as in JSON Lines."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    position = 0
    while start := _VISIBLE.search(text, position):
        try:
            record, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            hint = 'A fraction needs quotes, as in "1/3".' if text[error.pos : error.pos + 1] == "/" else ""
            raise InputError(
                f"this is not JSON: {error.msg}", Place(text, error.pos, error.pos + 1, file), hint
            ) from None
        except (RecursionError, ValueError) as error:
            raise InputError(f"{file} cannot be read as JSON: {error}") from None
        if _depth(record) > MAX_DEPTH:
            raise InputError(f"{file} is nested deeper than the limit of {MAX_DEPTH} levels")
        yield record


def _depth(record: object) -> int:
    depth, level = 0, [record]
    while level := [item for item in level if isinstance(item, dict | list)]:
        level = [part for item in level for part in (item.values() if isinstance(item, dict) else item)]
        depth += 1
    return depth


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader would see the first of two values for a key, and Python the last."""
    if len(record := dict(pairs)) < len(pairs):
        raise ValueError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} is given twice")
    return record


def kind_of(record: object, source: str) -> str:
    """Refuses what is no saved result, what is too new, and what has nothing to confirm."""
    if not isinstance(record, Mapping) or not {"format", "kind", "rule"} & record.keys():
        hint = f"Save one with --output FILE.json, or write a counterexample as in\n  {_SMALLEST_ANSWER}"
        raise InputError(f"{source} does not hold a saved result", hint=hint)
    version = record.get("format", FORMAT)
    if type(version) is not int or version < 1:
        raise InputError(f"{source} has the unknown format {version!r}")
    if version > FORMAT:
        cause = f"{source} is in format {version}, and this version reads formats up to {FORMAT}"
        raise InputError(cause, hint="Upgrade whyimitate.")
    kind = record.get("kind", "check" if "verdict" in record else _BY_HAND)
    if not isinstance(kind, str) or kind not in _AUDITS:
        hint = "recheck takes the results of check, counterexamples, falsify, evaluate, gittins and verify."
        raise InputError(
            f"{source} holds a result of the kind {kind!r}, which has no witness to confirm", hint=hint
        )
    return kind


def audit_record(record: Mapping[str, Any], kind: str, deadline: Deadline) -> Audited:
    """For a worker process, since a file can ask for any amount of arithmetic."""
    module, function = _AUDITS[kind]
    examine: Callable[[Audit], None] = getattr(import_module(f"{__package__}.{module}"), function)
    audit = Audit(record, deadline)
    try:
        examine(audit)
        audit.close()
    except InputError as error:
        audit.deny(error.cause)
    except Undefined as error:
        audit.deny(f"a condition has no truth value: {error}")
    except Unsettled as error:
        audit.doubt(str(error))
    except OverflowError:
        audit.doubt("a number is too large for the floats in which this result is computed")
    if not audit.findings:
        audit.doubt("the file holds no figure to confirm")
    return Audited(audit.findings, audit.passed_over, audit.inputs)
