"""Families of functions for a symbol with a Real or Nat argument. The coefficients are new tables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, pairwise

from symbolic.kernel.sorts import NAT, NUMBERS, REAL, Symbol, is_finite, split_sort, variable_sort
from symbolic.kernel.syntax import Function, fresh
from symbolic.language.terms import ONE, ZERO, Term, add, all_of, call, compare, name, subterms
from symbolic.structures.grounding import Form, Recurrence
from symbolic.structures.problem import ModelProblem

_KNOTS = tuple(map(Fraction, ["-1", "0", "1/2", "1", "2"]))
_QUARTERS = tuple(Fraction(k, 4) for k in range(5))
_MAX_STATED_KNOTS = 5

_Feature = tuple[Term, Term]
"""A function and its slope to the right."""


def knots(problem: ModelProblem) -> list[Fraction]:
    """Where a piecewise-linear function may bend: at a few simple numbers, and at those in the formulas."""
    numbers = (
        part.value for term in reversed(problem.terms) for part in subterms(term) if part.op == "number"
    )
    return sorted({*_KNOTS, *[n for n in dict.fromkeys(numbers) if n not in _KNOTS][:_MAX_STATED_KNOTS]})


class Templates:
    def __init__(self, problem: ModelProblem, symbol: str) -> None:
        self._problem, self._symbol = problem, symbol
        arguments, self._result = problem.symbols[symbol]
        self._parameters: tuple[str, ...] = ()
        for sort in arguments:
            stem = "i" if is_finite(sort) else "n" if sort == NAT else "u"
            self._parameters += (fresh(f"{stem}:{sort}", self._parameters),)
        self._members = [label for label in self._parameters if is_finite(variable_sort(label))]
        self._times = [label for label in self._parameters if variable_sort(label) == NAT]
        self.slopes: dict[Form, Term] = {}
        """For the templates with one real argument."""

    def forms(self) -> Iterator[Form | None]:
        """The simplest first. None is a plain table."""
        others = [name(v) for v in self._parameters if v not in (*self._members, *self._times)]
        reals = [u for u in others if variable_sort(u.label) == REAL]
        yield self._function(self._coefficient()) if others else None
        if self._times and not others and self._result in NUMBERS:
            yield from map(self._function, self._tails(name(self._times[0])))
        elif others != reals and self._result == REAL:
            yield self._function(add([self._coefficient(), *map(self._linear, others)]))
            yield self._function(add([self._coefficient(), *(self._linear(u, "maximum") for u in others)]))
        elif others and self._result == REAL:
            yield from self._curves(reals)
        if len(self._times) == 1 and not others:
            same = Function(self._parameters, Term("apply", tuple(map(name, self._parameters)), self._symbol))
            yield from (Recurrence(self._parameters.index(self._times[0]), period, same) for period in (2, 3))

    def _tails(self, n: Term) -> Iterator[Term]:
        """A table over Nat is constant in the end. These are geometric, linear and harmonic in the end."""
        yield self._coefficient() * self._coefficient([]) ** n
        yield self._coefficient() + self._coefficient(self._members) * n
        if self._result == REAL:
            yield self._coefficient(self._members) + self._coefficient() / (n + 1)

    def _linear(self, argument: Term, op: str = "sum") -> Term:
        """Of a function, a weighted sum of its values, or the largest of them."""
        domain, values = split_sort(variable_sort(argument.label)) or ("", "")
        if values != REAL:
            return ZERO if domain else self._coefficient() * argument
        index = fresh(f"j:{domain}", self._parameters)
        weight = self._coefficient([*self._members, *self._times, index])
        return Term(op, (weight * call("at", argument, name(index)),), index)

    def _curves(self, reals: Sequence[Term]) -> Iterator[Function]:
        points = knots(self._problem)
        lines = [(u, ONE) for u in reals]
        squares = [(u**2 if u == v else u * v, u + v) for u, v in combinations_with_replacement(reals, 2)]
        kinks = [(call("max", v - u, 0), ZERO) for u, v in combinations(reals, 2)]
        ends = [(call("min", u, points[0]), _indicator(compare(u, "<", points[0]))) for u in reals]
        ends += [(call("max", u, points[-1]), _indicator(compare(u, ">=", points[-1]))) for u in reals]
        sigmoids = [(u / (1 + call("abs", u)), 1 / (1 + call("abs", u)) ** 2) for u in reals]
        families = [
            lines,
            lines + squares,
            lines + kinks if kinks else [],
            _pieces(reals, points) + ends,
            _pieces(reals, points),
            sigmoids,
            _pieces(reals, sorted({*points, *_QUARTERS})) + sigmoids,
            _pieces(reals, _QUARTERS) + lines,
            [(_indicator(compare(u, ">=", point)), ZERO) for u in reals for point in points],
            lines + squares + [(u**3, 3 * u**2) for u in reals],
        ]
        for features in filter(None, families):
            weighted = [(self._coefficient(), *feature) for feature in [(ONE, ZERO), *features]]
            form = self._function(add(weight * value for weight, value, _ in weighted))
            if len(reals) == 1:
                self.slopes[form] = add(weight * slope for weight, _, slope in weighted if slope != ZERO)
            yield form

    def _function(self, body: Term) -> Function:
        return Function(self._parameters, body)

    def _coefficient(self, over: Sequence[str] | None = None) -> Term:
        labels = [*self._members, *self._times] if over is None else over
        table = self._problem.new_name(f"{self._symbol}_")
        self._problem.symbols[table] = Symbol(tuple(map(variable_sort, labels)), self._result)
        return Term("apply", tuple(map(name, labels)), table)


def _pieces(reals: Sequence[Term], points: Sequence[Fraction]) -> list[_Feature]:
    return [
        (call("clip", u, low, high), _indicator(all_of([compare(low, "<=", u), compare(u, "<", high)])))
        for u in reals
        for low, high in pairwise(points)
    ]


def _indicator(condition: Term) -> Term:
    return call("if", condition, 1, 0)
