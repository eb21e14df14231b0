"""Conditions as a straight-line program on arrays, which says by how much each fails at many points."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symbolic.language.operators import implementation
from symbolic.language.terms import Term, opposite

Array: TypeAlias = NDArray[np.float64]

TOLERANCE = 1e-10
"""A condition holds where its violation is no more than this."""
LEAST_MARGIN = 1e-7

_PAIRWISE = {"add": np.add, "min": np.minimum, "max": np.maximum}


class Violations:
    """Points are columns, with a row for each of the `free` unknowns."""

    def __init__(
        self, conditions: Sequence[Term], free: Sequence[str], determined: Mapping[str, Term]
    ) -> None:
        self._determined = determined
        self._inputs = {label: position for position, label in enumerate(free)}
        self._margin, self._least_margin = len(free), len(free) + 1
        self._registers: list[Any] = [None] * (len(free) + 1) + [LEAST_MARGIN]
        self._steps: list[tuple[int, Callable[..., Any], tuple[int, ...]]] = []
        self._compiled: dict[object, int] = {}
        self._outputs = [
            self._step(np.subtract, *map(self._number, c.args))
            if c.op == "=="
            else self._condition(c, True, self._margin)
            for c in conditions
        ]
        self.is_equation = np.array([condition.op == "==" for condition in conditions], dtype=bool)

    @property
    def length(self) -> int:
        return len(self._steps) + len(self._outputs) + 20

    def signed(self, points: Array, margin: Array | float = LEAST_MARGIN) -> Array:
        """A row for each condition. A strict inequality has to hold by the margin.

        An equation has the difference of its sides, and what is undefined has nan.
        """
        registers = [*points, margin, *self._registers[self._least_margin :]]
        with np.errstate(all="ignore"):
            for target, function, sources in self._steps:
                registers[target] = function(*[registers[source] for source in sources])
        result = np.empty((len(self._outputs), points.shape[1]))
        for row, source in enumerate(self._outputs):
            result[row] = registers[source]
        return result

    def excess(self, points: Array) -> Array:
        """0 where a condition holds, and infinite where it is undefined."""
        result = self.signed(points)
        result[self.is_equation] = abs(result[self.is_equation])
        return np.where(result <= TOLERANCE, 0, np.where(np.isnan(result), np.inf, result))

    def _step(self, function: Callable[..., Any], *sources: int) -> int:
        self._steps.append((len(self._registers), function, sources))
        return self._constant(None)

    def _constant(self, value: float | None) -> int:
        self._registers.append(None if value is None else np.float64(value))
        return len(self._registers) - 1

    def _pairwise(self, function: Callable[..., Any], sources: Sequence[int]) -> int:
        return reduce(lambda left, right: self._step(function, left, right), sources)

    def _number(self, term: Term) -> int:
        if term not in self._compiled:
            self._compiled[term] = self._new_number(term)
        return self._compiled[term]

    def _new_number(self, term: Term) -> int:
        match term.op:
            case "number":
                return self._constant(float(term.value) if abs(term.value) < 1e300 else np.nan)
            case "name" if term.label in self._determined:
                return self._number(self._determined[str(term.label)])
            case "name":
                return self._inputs[str(term.label)]
            case "if":
                violation = self._condition(term.args[0], True, self._least_margin)
                return self._step(_chosen, violation, *map(self._number, term.args[1:]))
        sources = [self._number(arg) for arg in term.args]
        if term.op in _PAIRWISE:
            return self._pairwise(_PAIRWISE[term.op], sources)
        if term.op in ("div", "log"):
            return self._step(_quotient if term.op == "div" else _logarithm, *sources)
        return self._step(implementation(term.op, "numpy"), *sources)

    def _condition(self, term: Term, truth: bool, margin: int) -> int:
        if (term, truth, margin) not in self._compiled:
            self._compiled[term, truth, margin] = self._new_condition(term, truth, margin)
        return self._compiled[term, truth, margin]

    def _new_condition(self, term: Term, truth: bool, margin: int) -> int:
        if term.op == "not":
            return self._condition(term.args[0], not truth, margin)
        if term.op in ("and", "or"):
            needs_all = (term.op == "and") == truth
            parts = [self._condition(arg, truth, margin) for arg in term.args]
            return self._pairwise(
                np.maximum if needs_all else np.fmin, parts or [self._constant(not needs_all)]
            )
        relation = (term if truth else opposite(term)).op
        sides = [self._number(arg) for arg in term.args][:: -1 if relation.startswith(">") else 1]
        if relation in ("<=", ">="):
            return self._step(np.subtract, *sides)
        if relation == "==":
            return self._step(np.abs, self._step(np.subtract, *sides))
        return self._step(_nearness if relation == "!=" else _strictly, *sides, margin)


def _chosen(violation: Array, then: Array, otherwise: Array) -> Array:
    return np.where(violation <= TOLERANCE, then, otherwise)


def _quotient(top: Array, bottom: Array) -> Array:
    return top / np.where(abs(bottom) < 1e-12, np.nan, bottom)


def _logarithm(argument: Array) -> Array:
    return np.log(np.where(argument < 1e-14, np.nan, argument))


def _strictly(small: Array, large: Array, margin: Array) -> Array:
    return small - large + (margin + TOLERANCE * abs(large))


def _nearness(left: Array, right: Array, margin: Array) -> Array:
    return margin + TOLERANCE * abs(right) - abs(left - right)
