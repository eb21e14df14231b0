"""Guessing the values at which a general fact is wanted."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

from symbolic.kernel.rules import Kernel, Theorem
from symbolic.kernel.sorts import NAT, NUMBERS, REAL, variable_sort
from symbolic.kernel.syntax import ANALYTIC, is_plain_power, sort_of
from symbolic.language.terms import BINDERS, COMPARISONS, ONE, Term, name

Values: TypeAlias = dict[str, Term]
Occurrence: TypeAlias = tuple[Term, frozenset[str]]
"""A part of a term, with those of its variables that are bound where it stands."""

_MAX_GUESSES = 24
_MAX_TRIES = 400
_PLAIN_UNKNOWNS = ("name", "apply", "at", "update", "choose", "argmax", "argmin", "function", *ANALYTIC)


@dataclass(frozen=True)
class Premise:
    theorem: Theorem
    fixed: frozenset[str] = frozenset()
    """Variables that are not to be given other values."""


def occurrences(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[Occurrence]:
    """The parts that arithmetic takes as unknowns. Sums and quantifiers are known by what is in them."""
    is_product = BINDERS.get(term.op) == "prod" or (term.op == "pow" and not is_plain_power(term))
    is_threshold = term.op in COMPARISONS and not bound.isdisjoint(term.names)  # as in [val(x) > u]
    if term.op in _PLAIN_UNKNOWNS or term.op == "sum_below" or is_product or is_threshold:
        yield term, bound & term.names
    if term.op != "choose":
        for arg in term.args:
            yield from occurrences(arg, bound | {str(term.label)} if term.op in BINDERS else bound)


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
        sorts = self._sorts[term], variable_sort(label)
        return sorts[0] == sorts[1] or sorts == (NAT, REAL)

    def _completed(self, values: Values, wanted: list[str], partial: list[Values]) -> Iterator[Values]:
        label = next((label for label in wanted if label not in values), None)
        if label is None:
            yield values
            return
        agreeing = [p for p in partial if label in p and all(values.get(k, v) == v for k, v in p.items())]
        for more in agreeing or [{label: term} for term in self._stand_ins(label)]:
            yield from self._completed(values | more, wanted, partial)

    def _stand_ins(self, label: str) -> list[Term]:
        """For a variable that no symbol of the goal pins down."""
        is_number = variable_sort(label) in NUMBERS
        if name(label) in self._free and is_number:
            return [name(label)]
        simple = (term for term in self._free if not is_number or not term.args or term.op == "choose")
        return [term for term in simple if self._fits(term, label)] or [name(label)]


def _head(term: Term) -> tuple[str, object]:
    """What two terms share if they may be equal but for their parts."""
    return term.op, variable_sort(term.label) if term.op in BINDERS else term.label


def _is_successor(term: Term) -> bool:
    return term.op == "add" and term.args[1:] == (ONE,)


def free_parts(term: Term, closed: Collection[str], bound: frozenset[str] = frozenset()) -> Iterator[Term]:
    """Its parts that have no bound variable, wholes first. It does not look inside the `closed` operators."""
    if term.names.isdisjoint(bound):
        yield term
    if term.op not in closed:
        for arg in term.args:
            yield from free_parts(arg, closed, bound | {str(term.label)} if term.op in BINDERS else bound)
