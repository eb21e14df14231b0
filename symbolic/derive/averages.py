"""The average of a term over independent variables, taken apart as far as linearity allows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import prod
from typing import TypeAlias

import sympy

from symbolic.derive.algebra import Algebra, is_modest
from symbolic.language.algebra import cancels
from symbolic.language.terms import ONE, Term, add, subterms

Mean: TypeAlias = Callable[[Term], Term]
"""Writes the average of a term that cannot be taken apart."""

_MOST_MONOMIALS = 12
_MOST_MOMENTS = 3
"""A longer polynomial in one variable is clearer as it is."""


def averaged(term: Term, variables: frozenset[str], mean: Mean, algebra: Algebra) -> Term:
    """No product in the answer has two means of one variable.

    So both sides are linear in each distribution, and they agree for all distributions if they do for sure
    values. Unless that is shown, the average stays in one piece.
    """
    at_sure_values = _Average(variables, lambda part: part, algebra).of(term)
    return _Average(variables, mean, algebra).of(term) if cancels(term - at_sure_values) else mean(term)


class _Average:
    def __init__(self, variables: frozenset[str], mean: Mean, algebra: Algebra) -> None:
        self._variables, self._mean, self._algebra = variables, mean, algebra

    def of(self, term: Term) -> Term:
        if term.names.isdisjoint(self._variables):
            return term
        if term.op == "add":
            return add(map(self.of, term.args))
        if term.op == "neg":
            return -self.of(term.args[0])
        if len(groups := self._independent(term)) > 1:
            return prod(map(self.of, groups), start=ONE)
        expanded = self._multiplied_out(term)
        return add(map(self.of, expanded)) if len(expanded) > 1 else self._mean(term)

    def _independent(self, term: Term) -> list[Term]:
        """The product as factors of which no two share a variable. The constant ones make up one."""
        groups: dict[frozenset[str], list[tuple[Term, bool]]] = {}
        for factor, divides in _factors(term):
            used = factor.names & self._variables
            linked = [names for names in groups if names & used or names == used]
            earlier = [member for names in linked for member in groups.pop(names)]
            groups[used.union(*linked)] = [*earlier, (factor, divides)]
        return [_product(group) for group in groups.values()]

    def _multiplied_out(self, term: Term) -> list[Term]:
        """Its monomials, if each then falls into factors of one variable."""
        for part in subterms(term):
            is_quotient = part.op == "div" and not part.args[1].names.isdisjoint(self._variables)
            is_reciprocal = part.op == "pow" and part.args[1].has_minus_sign and part.names & self._variables
            if is_quotient or is_reciprocal:
                return []
        expression = self._algebra.read(term)
        uses = {atom: self._algebra.write(atom).names & self._variables for atom in expression.free_symbols}
        varying = sorted((atom for atom, names in uses.items() if names), key=str)
        if not (varying and is_modest(expression)) or any(len(names) > 1 for names in uses.values()):
            return []
        polynomial = sympy.Poly(expression, *varying)
        most = _MOST_MONOMIALS if len(term.names & self._variables) > 1 else _MOST_MOMENTS
        if len(monomials := polynomial.terms()) > most:
            return []
        return [
            self._algebra.factored(scale * sympy.prod(map(pow, polynomial.gens, powers)))
            for powers, scale in monomials
        ]


def _factors(term: Term, divides: bool = False) -> Iterator[tuple[Term, bool]]:
    if term.op in ("mul", "div"):
        yield from _factors(term.args[0], divides)
        yield from _factors(term.args[1], divides != (term.op == "div"))
    elif term.op == "pow" and term.args[1].op == "number" and term.args[1].value.denominator == 1:
        yield from ((factor ** term.args[1], below) for factor, below in _factors(term.args[0], divides))
    elif term != ONE:
        yield term, divides


def _product(factors: list[tuple[Term, bool]]) -> Term:
    top = prod((factor for factor, divides in factors if not divides), start=ONE)
    return top / prod((factor for factor, divides in factors if divides), start=ONE)
