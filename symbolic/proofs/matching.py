"""Guessing the values at which a general fact is wanted. A bad guess costs time, never soundness."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import TypeAlias

from symbolic.kernel.sorts import NAT, REAL, Symbol, is_finite, variable_sort
from symbolic.kernel.syntax import sort_of
from symbolic.language.terms import Term, name

Values: TypeAlias = dict[str, Term]
Occurrence: TypeAlias = tuple[Term, frozenset[str]]
"""A symbol or a variable, with the indices that are bound where it stands."""

_MAX_GUESSES = 24
_MAX_TRIES = 400


def occurrences(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[Occurrence]:
    if term.op in ("apply", "name"):
        yield term, bound & term.names
    for arg in term.args:
        yield from occurrences(arg, bound | {str(term.label)} if term.op == "sum" else bound)


class Matcher:
    """The symbols and variables of one goal, to match facts against."""

    def __init__(self, terms: Iterable[Term], symbols: Mapping[str, Symbol]) -> None:
        self._symbols = symbols
        self._targets = list(dict.fromkeys(found for term in terms for found in occurrences(term)))
        self._free = [target for target, bound in self._targets if not bound]

    def guesses(self, fact: Term, fixed: frozenset[str]) -> list[Values]:
        """Values for the variables of the fact, other than the fixed ones."""
        wanted = fact.names - fixed
        partial = []
        for pattern, own_indices in dict.fromkeys(occurrences(fact)):
            for target, bound in self._targets:
                values: Values = {}
                self._match(pattern, target, wanted - own_indices, bound, values)
                if pattern.op == "apply" and values and values not in partial:
                    partial.append(values)
        partial.sort(key=len, reverse=True)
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
        elif (pattern.op, pattern.label, len(pattern.args)) == (target.op, target.label, len(target.args)):
            for part, counterpart in zip(pattern.args, target.args, strict=True):
                self._match(part, counterpart, wanted, bound, values)

    def _fits(self, term: Term, label: str) -> bool:
        sorts = sort_of(term, self._symbols), variable_sort(label)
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
        finite = is_finite(variable_sort(label))
        if name(label) in self._free and not finite:
            return [name(label)]
        return [t for t in self._free if (finite or not t.args) and self._fits(t, label)] or [name(label)]
