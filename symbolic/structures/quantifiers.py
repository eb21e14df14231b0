"""Statements whose quantifiers have infinitely many cases, which no grounding can write out."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from symbolic.kernel.sorts import NAT, is_finite, variable_sort
from symbolic.language.exact import Point
from symbolic.language.terms import CONNECTIVES, QUANTIFIERS, Term, call
from symbolic.structures.folding import Folding
from symbolic.structures.grounding import Grounding, Shape, Values
from symbolic.structures.long_numbers import Enclosing, Rounding
from symbolic.structures.setting import Setting

Path: TypeAlias = tuple[Term, ...]
"""The values of the quantifiers around a place."""

_DUALS = {"and": "or", "or": "and", "all": "some", "some": "all"}


def is_infinite(condition: Term) -> bool:
    """Whether it has a quantifier over an infinite sort, other than inside a number."""
    if condition.op in QUANTIFIERS and not is_finite(variable_sort(condition.label)):
        return True
    return condition.op in (*CONNECTIVES, *QUANTIFIERS) and any(map(is_infinite, condition.args))


def clauses(condition: Term, truth: bool = True) -> Iterator[Term]:
    """Conditions that together say that it has that truth value, with no infinite quantifier negated."""
    match condition.op, truth:
        case ("and", True) | ("or", False):
            for part in condition.args:
                yield from clauses(part, truth)
        case "implies", False:
            yield from clauses(condition.args[0])
            yield from clauses(condition.args[1], False)
        case "not", _:
            yield from clauses(condition.args[0], not truth)
        case ("all", True) | ("some", False):
            yield from (_for_all(str(condition.label), part) for part in clauses(condition.args[0], truth))
        case _:
            yield _positive(condition, truth)


def closed(statement: Term) -> Iterator[Term]:
    """The clauses of an assumption, which holds for all values of its variables. Nat is outermost."""
    for clause in clauses(statement):
        sorts = {label: variable_sort(label) for label in sorted(clause.names)}
        for label in sorted(sorts, key=lambda label: (not is_finite(sorts[label]), sorts[label] == NAT)):
            clause = _for_all(label, clause)
        yield clause


def _for_all(label: str, body: Term) -> Term:
    return Term("all", (body,), label) if label in body.names else body


def _positive(condition: Term, truth: bool) -> Term:
    op, args = condition.op, condition.args
    if not is_infinite(condition):
        return condition if truth else call("not", condition)
    if op == "not":
        return _positive(args[0], not truth)
    if op == "implies":
        return _positive(call("or", call("not", args[0]), args[1]), truth)
    return Term(op if truth else _DUALS[op], tuple(_positive(arg, truth) for arg in args), condition.label)


class Reading(ABC):
    """Writes out clauses. A subclass says what becomes of the quantifiers that cannot be written out.

    `witnesses` names a table for each `some`, which holds a value that is meant to meet it.
    """

    def __init__(
        self,
        setting: Setting,
        shape: Shape,
        witnesses: Mapping[Term, str],
        point: Point | None = None,
        varying: frozenset[str] = frozenset(),
    ) -> None:
        is_exact = varying or shape.horizon is None
        folding = Folding() if is_exact else Rounding() if point is None else Enclosing()
        self.grounding = Grounding(setting, shape, self._inside_a_number, point, varying, folding)
        self._witnesses = witnesses

    def read(self, clause: Term, values: Values, path: Path = ()) -> Term:
        grounding = self.grounding
        if not is_infinite(clause):
            return grounding.ground(clause, values)
        if clause.op in CONNECTIVES:
            return grounding.folding.joined(clause.op, (self.read(arg, values, path) for arg in clause.args))
        if (cases := grounding.cases(clause, values)) is None:
            return self._quantifier(clause, values, path)
        each = (self._at(clause, value, values, path) for value in cases)
        return grounding.folding.joined("and" if clause.op == "all" else "or", each)

    def _at(self, quantifier: Term, value: Term, values: Values, path: Path) -> Term:
        return self.read(quantifier.args[0], {**values, str(quantifier.label): value}, (*path, value))

    def _at_witness(self, quantifier: Term, values: Values, path: Path) -> Term:
        label = str(quantifier.label)
        witness = self.grounding.entry(self._witnesses[quantifier], path, variable_sort(label))
        return self.read(quantifier.args[0], {**values, label: witness}, path)

    @abstractmethod
    def _quantifier(self, clause: Term, values: Values, path: Path) -> Term: ...

    @abstractmethod
    def _inside_a_number(self, binder: Term, values: Values) -> Term:
        """As in `[some(n: ...)]`, where it is not known whether the condition is wanted true or false."""
