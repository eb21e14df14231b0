"""A saved object under examination: what has been read from it, and what has become of its claims."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Mapping
from copy import copy
from typing import Any, TypeVar, overload

from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.language.algebra import cancels
from symbolic.language.reading import read_number, read_term
from whyimitate.results.recheck import RecheckedClaim, RecheckStatus

T = TypeVar("T")

RELATIVE_TOLERANCE = 1e-9
"""For figures that were saved as floats."""
_KINDS: Mapping[type, str] = {
    dict: "an object",
    list: "a list",
    str: "text",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
}


class Audit:
    """Every key must be read or passed over by name. Any other is a claim that has not been confirmed."""

    def __init__(self, data: Mapping[str, Any], deadline: Deadline) -> None:
        self._data, self._place, self.deadline = data, "", deadline
        self._seen = {"format", "kind"}
        self._parts: list[Audit] = []
        self.is_by_hand = "kind" not in data
        """What a command saved must have all its figures. An answer by hand may give fewer."""
        self.inputs: dict[str, object] = {}
        """The question as it was read, which the report shows."""
        self.findings: list[RecheckedClaim] = []
        self.passed_over: list[str] = []

    @property
    def timeout(self) -> float:
        """For a public function, which takes only a positive timeout and should end before we must."""
        return max(self.deadline.remaining * 0.8, 0.01)

    def __contains__(self, key: str) -> bool:
        return self._data.get(key) is not None

    @overload
    def get(self, key: str) -> object: ...
    @overload
    def get(self, key: str, kind: type[T]) -> T | None: ...
    def get(self, key: str, kind: type = object) -> object:
        self._seen.add(key)
        value = self._data.get(key)
        if value == "":
            raise InputError(f"{self._place}{key} is empty")
        if value is None or kind is object or type(value) is kind:
            return value
        raise InputError(f"{self._place}{key} must be {_KINDS[kind]}, not {reprlib.repr(value)}")

    @overload
    def need(self, key: str) -> object: ...
    @overload
    def need(self, key: str, kind: type[T]) -> T: ...
    def need(self, key: str, kind: type = object) -> object:
        if (value := self.get(key, kind)) is None:
            raise InputError(f"{self._place}{key} is missing")
        return value

    def part(self, key: str) -> Audit:
        return self._part(self.need(key, dict), key)

    def parts(self, key: str) -> list[Audit]:
        return [self._part(item, f"{key}[{n}]") for n, item in enumerate(self.need(key, list), start=1)]

    def _part(self, data: object, label: str) -> Audit:
        if not isinstance(data, dict):
            raise InputError(f"{self._place}{label} must be an object, not {reprlib.repr(data)}")
        part = copy(self)  # so that it adds to the same findings
        part._data, part._place, part._seen, part._parts = data, f"{self._place}{label}.", set(), []
        self._parts.append(part)
        return part

    def pass_over(self, *keys: str) -> None:
        """Keys on which no verdict or figure rests. The report names those that are there."""
        self._seen.update(keys)
        self.passed_over.extend(key for key in keys if key in self)

    def confirm(self, claim: str) -> None:
        self.findings.append(RecheckedClaim(RecheckStatus.CONFIRMED, claim))

    def deny(self, claim: str) -> None:
        self.findings.append(RecheckedClaim(RecheckStatus.FALSE, claim))

    def doubt(self, claim: str) -> None:
        self.findings.append(RecheckedClaim(RecheckStatus.UNCONFIRMED, claim))

    def compare(self, fresh: Mapping[str, Any], *keys: str) -> list[str]:
        """Deny each of those keys that is missing, or differs from `fresh`. Returns the ones that agree."""
        self.require(fresh, *keys)
        agreeing = []
        for key in (key for key in keys if key in self):
            if fault := _difference(self.get(key), fresh.get(key), f"{self._place}{key}"):
                self.deny(fault)
            else:
                agreeing.append(key)
        return agreeing

    def require(self, fresh: Mapping[str, Any], *keys: str) -> None:
        for key in keys:
            if fresh.get(key) is not None and key not in self and not self.is_by_hand:
                self.deny(f"{self._place}{key} is missing")

    def repeat(self, fresh: Mapping[str, Any], *keys: str) -> None:
        """As `compare`, for figures that are themselves the result."""
        if not any(key in self for key in keys):
            self.doubt("the file holds no figure to confirm")
        elif agreeing := self.compare(fresh, *keys):
            self.confirm(f"these come out again as saved: {', '.join(agreeing)}")

    def close(self) -> None:
        for key in self._data:
            if key in self and key not in self._seen:
                self.doubt(f"{self._place}{key} is not a key that can be confirmed here")
        for part in self._parts:
            part.close()


def _difference(saved: object, fresh: object, place: str) -> str | None:
    if isinstance(saved, list) and isinstance(fresh, list) and len(saved) == len(fresh):
        pairs = [(old, fresh[n], f"{place}[{n + 1}]") for n, old in enumerate(saved)]
    elif isinstance(saved, dict) and isinstance(fresh, dict) and saved.keys() <= fresh.keys():
        pairs = [(old, fresh[key], f"{place}.{key}") for key, old in saved.items()]
        pairs += [(None, new, f"{place}.{key}") for key, new in fresh.items() if key not in saved]
    elif saved is None and fresh is not None:
        return f"{place} is missing"
    elif _same(saved, fresh):
        return None
    else:
        now = "nothing" if fresh is None else _shown(fresh)
        return f"{place} is {now}, but the file says {_shown(saved)}"
    return next(filter(None, (_difference(*pair) for pair in pairs)), None)


def _same(saved: object, fresh: object) -> bool:
    """Exact numbers and formulas are compared by value, however they are spelled."""
    if isinstance(saved, bool) or isinstance(fresh, bool):
        return saved is fresh
    if saved == fresh:
        return True
    if not (isinstance(saved, str | int | float) and isinstance(fresh, str | int | float)):
        return False
    try:
        if isinstance(fresh, float):
            return math.isclose(read_number(saved, "it"), fresh, rel_tol=RELATIVE_TOLERANCE)
        old, new = read_term(saved, "it"), read_term(fresh, "it")
        if old.names or new.names:
            return old.names <= new.names and cancels(old - new)
        return read_number(old, "it") == read_number(new, "it")
    except (InputError, OverflowError):
        return False


def _shown(value: object) -> str:
    text = str(value)
    return text if len(text) <= 200 else f"{text[:200]}..."
