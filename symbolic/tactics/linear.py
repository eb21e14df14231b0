"""A step whose gap is a sum of multiples of its facts, such as sum(i,x: s(i)*P(i,x)) = 1 from two totals.

A fact is multiplied by whatever stands beside one of its monomials in the step, and summed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from symbolic.kernel.normal import Monomial, Polynomial, times
from symbolic.kernel.rules import Kernel, Theorem
from symbolic.kernel.syntax import Rejected, implies, substitute
from symbolic.language.terms import ZERO, Term, all_of, call, compare, conjuncts, name, number
from symbolic.language.text import bound_variables
from symbolic.tactics.matching import Premise
from symbolic.tactics.monomials import (
    Comparison,
    Index,
    SumAlgebra,
    cancellation,
    comparison,
    conditions_and_conclusion,
    depth_of_sums,
    general,
    general_variables,
    largest,
    summed,
)
from symbolic.tactics.quantifiers import at_any
from symbolic.tactics.simplex import Column, exact_coefficients

_ROUNDS = 6
_MAX_MULTIPLES = 120
_MAX_TRIES = 3


class _Source(NamedTuple):
    """An equation or an inequality that the theorem gives, perhaps under conditions."""

    theorem: Theorem | None
    """None for the cancelling of a fraction."""
    sides: Comparison
    patterns: tuple[Monomial, ...] | None = None
    """The monomials by which it is recognised, if not all of its own."""


class _Multiple(NamedTuple):
    source: _Source
    values: tuple[tuple[str, Term], ...]
    weight: Monomial
    indices: tuple[Index, ...]

    @property
    def gap(self) -> Term:
        return substitute(self.source.sides.gap, dict(self.values))

    @property
    def is_equation(self) -> bool:
        return self.source.sides.relation == "=="


class LinearStep:
    def __init__(
        self,
        kernel: Kernel,
        algebra: SumAlgebra,
        unfold: Sequence[Theorem],
        unfolded: Callable[[Term], Term],
        prove: Callable[[Term, Term, Sequence[Theorem]], Theorem],
    ) -> None:
        """`prove` takes a guard, a small goal, and theorems that may help beside the step's own facts."""
        self._kernel, self._algebra, self._unfold, self._prove = kernel, algebra, unfold, prove
        self._unfolded = unfolded

    def _polynomial(self, term: Term) -> Polynomial:
        return self._algebra.polynomial(self._unfolded(term))

    def prove(self, guard: Term, goal: Term, facts: Sequence[Premise], weighs_inequalities: bool) -> Theorem:
        sides = comparison(self._algebra, goal)
        if not sides:
            raise Rejected("this is no comparison of numbers")
        sources = [source for fact in facts for source in self._sources(fact)]
        sources += self._in_guard(guard)
        if sides.relation == "==":
            sources = [source for source in sources if source.sides.relation == "=="]
        target, failed = self._polynomial(sides.gap), set[_Multiple]()
        for multiples in self._rounds(target, sources, weighs_inequalities):
            while len(failed) < _MAX_TRIES:
                usable = {multiple: p for multiple, p in multiples.items() if multiple not in failed}
                if (chosen := _coefficients(self._algebra, target, usable, sides.relation)) is None:
                    break
                theorems = []
                try:
                    for multiple, coefficient in chosen.items():
                        theorems.append(self._theorem(guard, multiple, coefficient))
                except Rejected:
                    failed.add(multiple)
                else:
                    return self._added(guard, goal, sides, chosen, theorems)
        raise Rejected("no combination of the facts is this")

    def _sources(self, fact: Premise) -> Iterator[_Source]:
        free = fact.theorem.statement.names - fact.fixed
        theorem = self._kernel.instantiate(fact.theorem, {label: name(general(label)) for label in free})
        for part in conjuncts(conditions_and_conclusion(theorem.statement)[1]):
            if sides := comparison(self._algebra, part):
                yield _Source(theorem, sides)

    def _in_guard(self, guard: Term) -> Iterator[_Source]:
        for condition in conjuncts(guard):
            if condition.op == "all":
                depth = len(bound_variables(condition)[0])
                yield from self._sources(Premise(at_any(self._kernel, condition, depth), condition.names))
            elif comparison(self._algebra, condition):
                theorem = self._kernel.arithmetic(implies(condition, condition))
                yield from self._sources(Premise(theorem, condition.names))

    def _rounds(
        self, target: Polynomial, sources: Sequence[_Source], weighs_inequalities: bool
    ) -> Iterator[dict[_Multiple, Polynomial]]:
        """The facts as they stand, and then multiples for the monomials that each round brings in."""
        found: dict[_Multiple, Polynomial] = {}
        seen, waiting = set[Monomial](), list(target)
        new = [_Multiple(s, (), (), ()) for s in sources if not general_variables(s.sides.gap)]
        deepest = max([3, *(len(self._algebra.opened(monomial).indices) for monomial in target)])
        for turn in range(_ROUNDS):
            for multiple in new[: _MAX_MULTIPLES - len(found)]:
                polynomial = self._polynomial(summed(multiple.indices, times(multiple.weight) * multiple.gap))
                if polynomial and multiple not in found:
                    found[multiple] = polynomial
                    waiting += polynomial
            if new or not turn:
                yield found
            monomials, waiting = [m for m in dict.fromkeys(waiting) if m not in seen], []
            seen.update(monomials)
            weighed = [s for s in sources if s.sides.relation == "==" or (weighs_inequalities and turn < 2)]
            new = [
                multiple
                for monomial in monomials
                for source in (*weighed, *self._cancellations(monomial))
                for multiple in self._multiples(source, monomial)
            ]
            new = [m for m in new if len(m.indices) + depth_of_sums(m.gap) <= deepest]
            if not new or len(found) >= _MAX_MULTIPLES:
                return

    def _cancellations(self, monomial: Monomial) -> Iterator[_Source]:
        for inverse in dict.fromkeys(self._algebra.opened(monomial).factors):
            if inverse.op == "div" and inverse.args[1] != ZERO:
                equation = cancellation(self._algebra, inverse)
                left, right = equation.args
                yield _Source(None, Comparison(left, "==", right), (largest(self._polynomial(left)),))

    def _multiples(self, source: _Source, monomial: Monomial) -> Iterator[_Multiple]:
        variables = set(general_variables(source.sides.gap))
        for pattern in source.patterns or self._polynomial(source.sides.gap):
            if any(atom.args for atom in pattern) or (pattern and not variables):
                for values, cofactors, indices in self._algebra.matches(pattern, monomial):
                    if variables <= values.keys():
                        yield _Multiple(source, tuple(values.items()), cofactors, indices)

    def _theorem(self, guard: Term, multiple: _Multiple, coefficient: Fraction) -> Theorem:
        kernel, relation = self._kernel, "==" if multiple.is_equation else ">="
        source = multiple.source.theorem
        instances = [kernel.instantiate(source, dict(multiple.values))] if source else []
        ranges = [compare(index.variable, "<", index.end) for index in multiple.indices if index.end]
        inside = all_of([guard, *ranges]) if ranges else guard
        reasons = [self._prove(inside, compare(multiple.gap, relation, 0), instances)]
        weight = times([number(coefficient), *multiple.weight])
        if not multiple.is_equation and multiple.weight:
            odd = [f for f in dict.fromkeys(multiple.weight) if multiple.weight.count(f) % 2]
            signs = [self._prove(inside, compare(factor, ">=", 0), []) for factor in odd]
            reasons.append(kernel.arithmetic(implies(inside, compare(weight, ">=", 0)), signs))
        theorem = product_rule(kernel, inside, weight, multiple.gap, relation, reasons)
        for index in reversed(multiple.indices):
            theorem = kernel.sum_both_sides(theorem, index.label, "sum_below" if index.end else "sum")
        return kernel.arithmetic(implies(guard, _conclusion(theorem)), [theorem]) if ranges else theorem

    def _added(
        self,
        guard: Term,
        goal: Term,
        sides: Comparison,
        chosen: dict[_Multiple, Fraction],
        parts: list[Theorem],
    ) -> Theorem:
        """A strict goal keeps one of the strict facts apart."""
        kernel, gap, kept = self._kernel, sides.gap, []
        if sides.relation == ">":
            position, multiple = next((n, m) for n, m in enumerate(chosen) if _is_strict(m))
            gap -= _conclusion(parts.pop(position)).args[0]
            kept.append(
                self._prove(guard, compare(multiple.gap, ">", 0), [*filter(None, [multiple.source.theorem])])
            )
        whole = compare(gap, "==" if sides.relation == "==" else ">=", 0)
        return kernel.arithmetic(
            implies(guard, goal), [kernel.arithmetic(implies(guard, whole), parts, self._unfold), *kept]
        )


def _conclusion(theorem: Theorem) -> Term:
    return conditions_and_conclusion(theorem.statement)[1]


def _is_strict(multiple: _Multiple) -> bool:
    return multiple.source.sides.relation == ">" and not multiple.weight and not multiple.values


def product_rule(
    kernel: Kernel, guard: Term, weight: Term, value: Term, relation: str, reasons: Sequence[Theorem]
) -> Theorem:
    """weight*value R 0. By an instance of the rule for two numbers, so that Z3 multiplies nothing out."""
    w, v = name("w:Real"), name("v:Real")
    conditions = [compare(v, relation, 0), *([] if relation == "==" else [compare(w, relation, 0)])]
    rule = kernel.arithmetic(implies(all_of(conditions), compare(call("mul", w, v), relation, 0)))
    instance = kernel.instantiate(rule, {"w:Real": weight, "v:Real": value})
    return kernel.arithmetic(implies(guard, instance.statement.args[1]), [instance, *reasons])


def _coefficients(
    algebra: SumAlgebra, target: Polynomial, multiples: dict[_Multiple, Polynomial], relation: str
) -> dict[_Multiple, Fraction] | None:
    """Those that are not 0."""
    columns = [Column(polynomial, multiple.is_equation) for multiple, polynomial in multiples.items()]
    strict = [position for position, multiple in enumerate(multiples) if _is_strict(multiple)]
    values = exact_coefficients(algebra, target, columns, strict if relation == ">" else None)
    return None if values is None else {m: value for m, value in zip(multiples, values, strict=True) if value}
