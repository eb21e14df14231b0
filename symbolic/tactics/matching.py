"""Guessing the values at which a general fact is wanted."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

from symbolic.kernel.rules import Kernel, Theorem
from symbolic.kernel.sorts import NUMBERS, variable_sort
from symbolic.kernel.syntax import ANALYTIC, fits, is_plain_power, sort_of
from symbolic.language.terms import BINDERS, COMPARISONS, ONE, Term, name

Values: TypeAlias = dict[str, Term]
Occurrence: TypeAlias = tuple[Term, frozenset[str]]
"""A part of a term, with the variables that are bound where it stands."""

_MAX_GUESSES = 24
_MAX_TRIES = 400
_PLAIN_UNKNOWNS = ("name", "apply", "at", "update", "choose", "argmax", "argmin", "function", *ANALYTIC)


@dataclass(frozen=True)
class Premise:
    theorem: Theorem
    fixed: frozenset[str] = frozenset()
    """Variables that are not to be given other values."""


def parts_of(term: Term, closed: Collection[str] = ()) -> Iterator[Occurrence]:
    """Each part, wholes first. It does not look inside the `closed` operators."""
    waiting = [(term, frozenset[str]())]
    while waiting:
        term, bound = waiting.pop()
        yield term, bound
        if term.args and term.op not in closed:
            inside = bound | {str(term.label)} if term.op in BINDERS else bound
            waiting += [(arg, inside) for arg in reversed(term.args)]


def free_parts(term: Term, closed: Collection[str] = ()) -> Iterator[Term]:
    """Those that have no bound variable, and so mean something outside the term."""
    return (part for part, bound in parts_of(term, closed) if bound.isdisjoint(part.names))


def occurrences(term: Term) -> Iterator[Occurrence]:
    """The parts that arithmetic takes as unknowns. Sums and quantifiers are known by what is in them."""
    for part, bound in parts_of(term, ["choose"]):
        is_product = BINDERS.get(part.op) == "prod" or (part.op == "pow" and not is_plain_power(part))
        is_threshold = part.op in COMPARISONS and not bound.isdisjoint(part.names)  # as in [val(x) > u]
        if part.op in _PLAIN_UNKNOWNS or part.op == "sum_below" or is_product or is_threshold:
            yield part, bound & part.names


class Matcher:
    """The unknowns of one goal, to match facts against."""

    def __init__(self, terms: Iterable[Term], kernel: Kernel) -> None:
        self._kernel = kernel
        found = dict.fromkeys(found for term in dict.fromkeys(terms) for found in occurrences(term))
        self._free = [target for target, bound in found if not bound]
        self._targets: dict[object, list[Occurrence]] = {}
        for target, bound in found:
            self._targets.setdefault(_head(target), []).append((target, bound))
        self._sorts: dict[Term, str] = {}

    def guesses(self, fact: Term, fixed: frozenset[str]) -> list[Values]:
        """Values for the variables of the fact, other than the fixed ones."""
        wanted = fact.names - fixed
        partial: list[Values] = []
        thresholds: list[Values] = []
        for pattern, own_indices in dict.fromkeys(occurrences(fact)):
            if pattern.op == "name" or pattern.names.isdisjoint(wanted - own_indices):
                continue
            for target, bound in self._targets.get(_head(pattern), ()):
                values: Values = {}
                self._match(pattern, target, wanted - own_indices, bound, values)
                kind = thresholds if pattern.is_condition else partial
                if values and values not in kind:
                    kind.append(values)
        partial.sort(key=len, reverse=True)
        for label in sorted(wanted.difference(*partial)):
            levels = [values[label] for values in thresholds if label in values]
            partial += [{label: term} for term in dict.fromkeys([*levels, *self._stand_ins(label)])]
        same_names = [{label: name(label) for label in wanted}] * all(name(v) in self._free for v in wanted)
        found = [*same_names, *islice(self._completed({}, sorted(wanted), partial), _MAX_TRIES)]
        return list({frozenset(values.items()): values for values in found}.values())[:_MAX_GUESSES]

    def _match(
        self, pattern: Term, target: Term, wanted: frozenset[str], bound: frozenset[str], values: Values
    ) -> None:
        """Parts that differ are passed over: they may yet be equal, as k and j are when k = j."""
        if pattern.op == "name" and pattern.label in wanted:
            if target.names.isdisjoint(bound) and self._fits(target, str(pattern.label)):
                values.setdefault(str(pattern.label), target)
        elif _is_successor(pattern) and target.op in ("number", "add") and not _is_successor(target):
            if previous := self._kernel.normaliser.predecessor(target):
                self._match(pattern.args[0], previous, wanted, bound, values)
        elif _head(pattern) == _head(target) and len(pattern.args) == len(target.args):
            if pattern.op in BINDERS:
                wanted, bound = wanted - {pattern.label}, bound | {str(target.label)}
            for part, counterpart in zip(pattern.args, target.args, strict=True):
                self._match(part, counterpart, wanted, bound, values)

    def _fits(self, term: Term, label: str) -> bool:
        if term not in self._sorts:
            self._sorts[term] = sort_of(term, self._kernel.symbols)
        return fits(self._sorts[term], variable_sort(label))

    def _completed(self, values: Values, wanted: list[str], partial: list[Values]) -> Iterator[Values]:
        label = next((label for label in wanted if label not in values), None)
        if label is None:
            yield values
            return
        agreeing = [p for p in partial if label in p and agree(values, p)]
        for more in agreeing or [{label: term} for term in self._stand_ins(label)]:
            yield from self._completed(values | more, wanted, partial)

    def _stand_ins(self, label: str) -> list[Term]:
        """For a variable that no symbol of the goal pins down."""
        is_number = variable_sort(label) in NUMBERS
        if name(label) in self._free and is_number:
            return [name(label)]
        simple = (term for term in self._free if not is_number or not term.args or term.op == "choose")
        return [term for term in simple if self._fits(term, label)] or [name(label)]


def agree(values: Values, more: Values) -> bool:
    return all(values.get(label, value) == value for label, value in more.items())


def _head(term: Term) -> tuple[str, object]:
    """What two terms share if they may be equal but for their parts."""
    return term.op, variable_sort(term.label) if term.op in BINDERS else term.label


def _is_successor(term: Term) -> bool:
    return term.op == "add" and term.args[1:] == (ONE,)
