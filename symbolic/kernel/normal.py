"""The normal form: a polynomial in atoms, equal to the term whatever the symbols and the sizes of the sorts.

An atom is a variable, a function applied to normal arguments, an inverse 1/t, an indicator [a = b], [0 < t]
or of a quantifier, a sum of a product whose factors are all linked by its indices, or another binder with a
standard name for its variable. A condition counts as 1 or 0.
Equal normal forms mean equal values. The converse often holds, but nothing relies on it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import islice, permutations, product
from typing import TypeAlias

from symbolic.deadline import Deadline
from symbolic.kernel.sorts import Symbol, variable_sort
from symbolic.kernel.syntax import (
    ANALYTIC,
    MAX_POWER,
    PastLimit,
    applied,
    body_at,
    fresh,
    is_natural,
    is_plain_power,
    meaning,
    rebound,
    require_short,
    substitute,
)
from symbolic.language.terms import BINDERS, ONE, ZERO, Term, add, call, compare, name, number
from symbolic.language.text import sum_indices, to_text

Monomial: TypeAlias = tuple[Term, ...]
Polynomial: TypeAlias = dict[Monomial, Fraction]

MAX_PRODUCTS = 50_000
"""Pairs of monomials in one multiplication."""
_MAX_SPELLINGS = 720
APPLICATIONS = ("apply", "at", "update", *ANALYTIC)


def _constant(value: Fraction | int) -> Polynomial:
    return {(): Fraction(value)} if value else {}


def _atom(term: Term) -> Polynomial:
    return {(term,): Fraction(1)}


def combined(parts: Iterable[tuple[Fraction | int, Polynomial]]) -> Polynomial:
    total: Polynomial = {}
    for weight, polynomial in parts:
        for monomial, coefficient in polynomial.items():
            total[monomial] = total.get(monomial, 0) + weight * coefficient
    require_short(*total.values())
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _complement(truth: Polynomial) -> Polynomial:
    return combined([(1, _constant(1)), (-1, truth)])


def times(factors: Iterable[Term]) -> Term:
    return reduce(Term.__mul__, factors, ONE)


def as_sum(polynomial: Polynomial) -> Term:
    return add(times([number(coefficient), *monomial]) for monomial, coefficient in polynomial.items())


def _inner_conditional(term: Term) -> tuple[Term, Term, Term] | None:
    """For f(a if c else b), at any depth of functions: c, f(a) and f(b)."""
    for position, arg in enumerate(map(applied, term.args)):
        cases = arg.args if arg.op == "if" else _inner_conditional(arg) if arg.op in APPLICATIONS else None
        if cases:
            before, after = term.args[:position], term.args[position + 1 :]
            then, otherwise = (term.with_args((*before, case, *after)) for case in cases[1:])
            return cases[0], then, otherwise
    return None


def _standard(binder: Term) -> Term:
    return rebound(binder, fresh(f"#:{variable_sort(binder.label)}", binder.names))


@lru_cache(maxsize=50_000)
def standard_names(term: Term) -> Term:
    """One spelling for all the terms that differ only in the names of their bound variables."""
    term = _standard(term) if term.op in BINDERS else term
    return term.with_args(map(standard_names, term.args))


class Normaliser:
    def __init__(self, symbols: Mapping[str, Symbol], deadline: Deadline) -> None:
        self._symbols = symbols
        self._deadline = deadline
        self._known: dict[Term, Polynomial] = {}
        self._spellings: dict[Term, str] = {}

    def polynomial(self, term: Term) -> Polynomial:
        if (known := self._known.get(term)) is None:
            known = self._known[term] = self._condition(term) if term.is_condition else self._value(term)
        return known

    def normal(self, term: Term) -> Term:
        monomials = sorted(self.polynomial(term).items(), key=lambda item: [*map(self._spelling, item[0])])
        return as_sum(dict(monomials))

    def predecessor(self, term: Term) -> Term | None:
        """The term less 1, if its form shows that to be a Nat."""
        previous = self.normal(term - 1)
        return previous if is_natural(previous, self._symbols) else None

    def _spelling(self, term: Term) -> str:
        return self._spellings.get(term) or self._spellings.setdefault(term, to_text(term))

    def _multiplied(self, left: Polynomial, right: Polynomial) -> Polynomial:
        if len(left) * len(right) > MAX_PRODUCTS:
            raise PastLimit(f"expanding it takes more than the limit of {MAX_PRODUCTS:,} products")
        if self._deadline.passed:
            raise PastLimit("the time ran out")
        # An indicator is its own square.
        return combined(
            (a, {tuple(sorted([*m, *(f for f in n if f.op != "if" or f not in m)], key=self._spelling)): b})
            for m, a in left.items()
            for n, b in right.items()
        )

    def _product(self, factors: Iterable[Term]) -> Polynomial:
        return reduce(self._multiplied, map(self.polynomial, factors), _constant(1))

    def _value(self, term: Term) -> Polynomial:
        args = term.args
        match term.op:
            case "number":
                return _constant(term.value)
            case "name":
                return _atom(term)
            case "at" if applied(term) != term:
                return self.polynomial(applied(term))
            case op if op in APPLICATIONS:
                if cases := _inner_conditional(term):
                    return self.polynomial(call("if", *cases))
                return _atom(term.with_args(map(self.normal, args)))
            case "add" | "neg":
                return combined((1 if term.op == "add" else -1, self.polynomial(arg)) for arg in args)
            case "mul":
                return self._product(args)
            case "pow" if is_plain_power(term):
                return self._product([args[0]] * int(args[1].value))
            case "div":
                bottom = self.normal(args[1])
                known = bottom.op == "number" and bottom.value
                inverse = _constant(1 / bottom.value) if known else _atom(call("div", 1, bottom))
                return self._multiplied(self.polynomial(args[0]), inverse)
            case "if":
                cases_taken = [args[:2], (call("not", args[0]), args[2])]
                return combined((1, self._product(case)) for case in cases_taken)
            case "sum":
                return self._sum((str(term.label),), self.polynomial(args[0]))
            case "sum_below" | "prod_below":
                return self._below(term.with_args((args[0], self.normal(args[1]))))
            case "prod" | "argmax":
                return self._with_normal_body(term)
            case "choose" | "function":
                return _atom(standard_names(term))
        return self.polynomial(meaning(term))

    def _condition(self, term: Term) -> Polynomial:
        args = term.args
        match term.op:
            case "and":
                return self._product(args)
            case "or":
                return _complement(self._product(call("not", arg) for arg in args))
            case "not":
                return _complement(self.polynomial(args[0]))
            case "implies":
                return _complement(self._product([args[0], call("not", args[1])]))
            case "all" | "some":
                return _atom(call("if", standard_names(term), 1, 0))
            case "!=" | "<=" | ">=":
                return _complement(self.polynomial(call({"!=": "==", "<=": ">", ">=": "<"}[term.op], *args)))
            case "<" | ">":
                gap = self.normal(args[1] - args[0] if term.op == "<" else args[0] - args[1])
                if gap.op == "number":
                    return _constant(gap.value > 0)
                return _atom(call("if", compare(ZERO, "<", gap), 1, 0))
        if cases := _inner_conditional(term):
            return self.polynomial(call("if", *cases))
        if (gap := self.normal(args[0] - args[1])).op == "number":
            return _constant(gap.value == 0)
        return _atom(call("if", call("==", *sorted(map(self.normal, args), key=self._spelling)), 1, 0))

    def _with_normal_body(self, binder: Term) -> Polynomial:
        binder = _standard(binder)
        body = self.normal(binder.args[0])
        if body == ONE and BINDERS[binder.op] == "prod":
            return _constant(1)
        return _atom(binder.with_args((body, *binder.args[1:])))

    def _below(self, binder: Term) -> Polynomial:
        """A sum or a product over t < n, with n normal. Where n is m + 1, the last term comes out."""
        (body, end), is_sum = binder.args, binder.op == "sum_below"
        if end == ZERO:
            return _constant(0 if is_sum else 1)
        if self.polynomial(end).get((), 0) <= MAX_POWER and (last := self.predecessor(end)):
            shorter = binder.with_args((body, last))
            return self.polynomial(call("add" if is_sum else "mul", shorter, body_at(binder, last)))
        if not is_sum:
            return self._with_normal_body(binder)
        monomials = self.polynomial(body).items()
        return combined((weight, self._sum_below(binder, factors)) for factors, weight in monomials)

    def _sum_below(self, binder: Term, factors: Monomial) -> Polynomial:
        """The binder over one product. Factors without its variable, and sums over a sort, move outside."""
        end = binder.args[1]
        inside = [factor for factor in factors if binder.label in factor.names]
        outside = self._product(factor for factor in factors if binder.label not in factor.names)
        if not inside:
            return self._multiplied(outside, self.polynomial(end))
        if total := next((factor for factor in inside if factor.op == "sum"), None):
            inside.remove(total)
            index = fresh(str(total.label), end.names.union(*(factor.names for factor in factors)))
            inner = binder.with_args((times([body_at(total, name(index)), *inside]), end))
            return self._multiplied(outside, self._sum((index,), self.polynomial(inner)))
        return self._multiplied(outside, self._with_normal_body(binder.with_args((times(inside), end))))

    def _sum(self, indices: tuple[str, ...], body: Polynomial) -> Polynomial:
        return combined((weight, self._sum_of(indices, factors)) for factors, weight in body.items())

    def _sum_of(self, indices: tuple[str, ...], factors: Monomial) -> Polynomial:
        for position, factor in enumerate(factors):
            rest = factors[:position] + factors[position + 1 :]
            if factor.op == "sum" and not factor.names.isdisjoint(indices):
                return self._merged(indices, factor, rest)
        for position, factor in enumerate(factors):
            if factor.op == "if" and factor.args[0].op == "==":
                # The sum over i of [i = t]*f(i) is f(t).
                for index, value in permutations(factor.args[0].args):
                    if index.op == "name" and index.label in indices and index.label not in value.names:
                        rest = factors[:position] + factors[position + 1 :]
                        body = self._product(substitute(f, {str(index.label): value}) for f in rest)
                        return self._sum(tuple(other for other in indices if other != index.label), body)
        return self._split(indices, factors)

    def _merged(self, indices: tuple[str, ...], inner: Term, rest: Monomial) -> Polynomial:
        """Take an inner sum's indices outside, under names that nothing else uses."""
        labels, body = sum_indices(inner)
        taken = set(indices).union(inner.names, *(factor.names for factor in rest))
        renaming = {}
        for label in labels:
            renaming[label] = name(new := fresh(label, taken))
            indices = (*indices, new)
            taken.add(new)
        return self._sum(indices, self._product([substitute(body, renaming), *rest]))

    def _split(self, indices: tuple[str, ...], factors: Monomial) -> Polynomial:
        """A sum of a product is the product of the sums of its unlinked groups."""
        groups = [({index}, ONE) for index in indices]
        outside = []
        for factor in factors:
            if linked := [group for group in groups if not factor.names.isdisjoint(group[0])]:
                groups = [group for group in groups if factor.names.isdisjoint(group[0])]
                joined = {index for group in linked for index in group[0]}
                groups.append((joined, times([*(body for _, body in linked), factor])))
            else:
                outside.append(factor)
        sums = [_atom(self._least_spelling(*group)) for group in groups]
        return reduce(self._multiplied, sums, self._product(outside))

    def _least_spelling(self, indices: set[str], body: Term) -> Term:
        """One sum stands for all that differ only in the names and the order of their indices."""
        ordered = sorted(indices, key=lambda index: (variable_sort(index), index))
        sorts = [*map(variable_sort, ordered)]
        labels: list[str] = []
        for sort in sorts:
            labels.append(fresh(f"#:{sort}", {*labels, *(body.names - indices)}))
        by_sort = [[i for i in ordered if variable_sort(i) == sort] for sort in dict.fromkeys(sorts)]
        orders = product(*(islice(permutations(group), _MAX_SPELLINGS) for group in by_sort))
        spellings = (
            self.normal(substitute(body, dict(zip(sum(order, ()), map(name, labels), strict=True))))
            for order in islice(orders, _MAX_SPELLINGS)
        )
        least = min(spellings, key=self._spelling)
        return reduce(lambda inner, label: Term("sum", (inner,), label), reversed(labels), least)
