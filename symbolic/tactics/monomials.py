"""Polynomials in sums, and finding a monomial of a fact inside another, up to further factors.

In sum(i,x: s(i)*P(i,x)) the pattern sum(x: P(k,x)) is found at k := i, with the cofactor s(i) and the index i
left over. So the fact that it comes from is worth multiplying by s(i) and summing over i.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice, product
from math import factorial, prod
from typing import NamedTuple
from weakref import WeakKeyDictionary

from symbolic.deadline import Deadline
from symbolic.kernel.normal import APPLICATIONS, Monomial, Normaliser, Polynomial, times
from symbolic.kernel.solvers import Solvers
from symbolic.kernel.sorts import NUMBERS, Symbol, variable_sort
from symbolic.kernel.syntax import Rejected, body_at, fits, fresh, sort_of, substitute, symbols_in
from symbolic.language.terms import BINDERS, Term, call, compare, conjuncts, name, number
from symbolic.language.text import bound_variables
from symbolic.tactics.matching import Values, agree, free_parts, parts_of

_TURNED = {"<": ">", "<=": ">=", "==": "==", ">=": ">=", ">": ">"}
SUMS = ("sum", "sum_below")
_MAX_GUESSES = 36
_EFFORT_PER_NODE = 30
_EFFORT_PER_MATCH = 150
_SOLVERS: WeakKeyDictionary[Normaliser, Solvers] = WeakKeyDictionary()


class OutOfEffort(Exception):
    """The effort allowed, or the time, is used up."""


class Index(NamedTuple):
    """What a sum runs over: the sort of its variable, or the numbers below an end."""

    label: str
    end: Term | None = None

    @classmethod
    def of(cls, binder: Term) -> Index:
        return cls(str(binder.label), *binder.args[1:])

    @property
    def variable(self) -> Term:
        return name(self.label)

    @property
    def domain(self) -> tuple[str, Term | None]:
        return variable_sort(self.label), self.end


class Opened(NamedTuple):
    """A monomial as one sum of one product."""

    indices: tuple[Index, ...]
    factors: Monomial


class Match(NamedTuple):
    """The target is the sum over `indices` of the pattern at `values`, times the `cofactors`."""

    values: Values
    cofactors: Monomial
    indices: tuple[Index, ...]


def is_general(label: str) -> bool:
    """Whether the variable stands for all values, and so can be given one."""
    return label.startswith("?")


def general_variables(term: Term) -> tuple[str, ...]:
    return tuple(sorted(filter(is_general, term.names)))


def general(label: str, taken: Iterable[str] = ()) -> str:
    return fresh(f"?{label.lstrip('?')}", set(taken))


def summed(indices: Sequence[Index], body: Term) -> Term:
    for label, end in reversed(indices):
        body = Term("sum_below", (body, end), label) if end else Term("sum", (body,), label)
    return body


def without(factors: Sequence[Term], removed: Iterable[Term]) -> Monomial | None:
    rest = list(factors)
    for factor in removed:
        if factor not in rest:
            return None
        rest.remove(factor)
    return tuple(rest)


def opened_parts(term: Term) -> Iterator[Term]:
    """Each subterm, innermost first, with general variables for those that are bound around it."""
    inside = term.args
    if term.op in BINDERS:
        inside = (body_at(term, name(general(f"at:{variable_sort(term.label)}", term.names))), *term.args[1:])
    for arg in inside:
        yield from opened_parts(arg)
    yield term


def _cost(atom: Term) -> int:
    """The normal form tries each order of the indices of one sort."""
    sorts = Counter(map(variable_sort, bound_variables(atom)[0] if atom.op == "sum" else ()))
    return atom.size * max(1, prod(factorial(min(count, 6)) for count in sorts.values()) // 2)


@lru_cache(maxsize=20_000)
def depth_of_sums(term: Term) -> int:
    return max(map(depth_of_sums, term.args), default=0) + (term.op in SUMS)


class SumAlgebra:
    """Normal forms and matches. Each is worked out once, and charged to `deadline`."""

    def __init__(self, symbols: Mapping[str, Symbol], normaliser: Normaliser, deadline: Deadline) -> None:
        self.symbols = symbols
        self.deadline = deadline
        self.normaliser = normaliser
        self._polynomials: dict[Term, Polynomial] = {}
        self._normal: dict[Term, Term] = {}
        self._sorts: dict[Term, str] = {}
        self._opened: dict[tuple[Monomial, str], Opened] = {}
        self._members: dict[Term, tuple[Term, ...]] = {}
        self._matches: dict[tuple[Monomial, Monomial], list[Match]] = {}
        self._atom_matches: dict[tuple[Term, Term], list[Values]] = {}

    @property
    def solvers(self) -> Solvers:
        """They last as long as the normaliser, and so for one job. The kernel has others, out of reach."""
        if self.normaliser not in _SOLVERS:
            _SOLVERS[self.normaliser] = Solvers()
        return _SOLVERS[self.normaliser]

    def spend(self, effort: int) -> None:
        self.deadline.spend(effort)
        if self.deadline.passed:
            raise OutOfEffort

    def polynomial(self, term: Term) -> Polynomial:
        if term not in self._polynomials:
            found = self._polynomials[term] = self.normaliser.polynomial(term)
            self.spend(_EFFORT_PER_NODE * (term.size + sum(_cost(a) for monomial in found for a in monomial)))
        return self._polynomials[term]

    def normal(self, term: Term) -> Term:
        if term not in self._normal:
            self.polynomial(term)
            self._normal[term] = self.normaliser.normal(term)
        return self._normal[term]

    def sort(self, term: Term) -> str:
        """Empty for a normal form that is not well sorted."""
        if term not in self._sorts:
            try:
                self._sorts[term] = sort_of(term, self.symbols)
            except Rejected:
                self._sorts[term] = ""
        return self._sorts[term]

    def fits(self, term: Term, label: str) -> bool:
        return fits(self.sort(term), variable_sort(label))

    def members(self, term: Term) -> tuple[Term, ...]:
        """Its parts that are not numbers, and that mean something outside it."""
        if term not in self._members:
            named = (part for part in free_parts(term) if part.op in ("name", "apply", "at", "update"))
            self._members[term] = tuple(dict.fromkeys(p for p in named if self.sort(p) not in ("", *NUMBERS)))
        return self._members[term]

    def opened(self, monomial: Monomial, stem: str = "?") -> Opened:
        if (monomial, stem) not in self._opened:
            taken = set().union(*(atom.names for atom in monomial))
            indices: list[Index] = []
            factors: list[Term] = []
            waiting = list(monomial)
            while waiting:
                if (atom := waiting.pop(0)).op not in SUMS:
                    factors.append(atom)
                    continue
                while atom.op in SUMS:
                    taken.add(label := fresh(f"{stem}:{variable_sort(atom.label)}", taken))
                    indices.append(Index(label, *atom.args[1:]))
                    atom = body_at(atom, name(label))
                waiting[:0] = self._factors(atom)
            self._opened[monomial, stem] = Opened(tuple(indices), tuple(factors))
        return self._opened[monomial, stem]

    def _factors(self, term: Term) -> Monomial:
        polynomial = self.polynomial(term)
        return next(iter(polynomial)) if [*polynomial.values()] == [1] else (term,)

    def matches(self, pattern: Monomial, target: Monomial) -> list[Match]:
        """The pattern's general variables take values. The target's are left alone."""
        if (pattern, target) not in self._matches:
            self.spend(_EFFORT_PER_MATCH)
            self._matches[pattern, target] = list(self._monomial_matches(pattern, target))
        return self._matches[pattern, target]

    def _monomial_matches(self, pattern: Monomial, target: Monomial) -> Iterator[Match]:
        own, factors = self.opened(pattern, "?own")
        indices, available = self.opened(target)
        for values, rest in self._factor_matches(factors, available, {}):
            if match := self._with_indices(own, indices, values, rest):
                yield match

    def _with_indices(
        self, own: Sequence[Index], indices: Sequence[Index], values: Values, rest: Monomial
    ) -> Match | None:
        """Each of the pattern's own indices must be one of the target's that nothing else mentions."""
        values, left = dict(values), list(indices)
        for index in own:
            value = values.pop(index.label, None)  # the size of a sort has no factor to give it one
            used = frozenset[str]().union(*(part.names for part in (*rest, *values.values())))
            free = [i for i in left if i.label not in used and self.fits(i.variable, index.label)]
            if not (fitting := [i for i in free if value in (None, i.variable)]):
                return None
            left.remove(image := fitting[0])
            if index.end and image.end:
                ends = self.atom_matches(index.end, image.end)
                if not ends or not agree(values, ends[0]):
                    return None
                values |= ends[0]
        return Match(values, rest, tuple(left))

    def _factor_matches(
        self, factors: Monomial, available: Monomial, values: Values
    ) -> Iterator[tuple[Values, Monomial]]:
        if not factors:
            yield values, available
            return
        for position, factor in enumerate(available):
            if factor.op == factors[0].op and factor not in available[:position]:
                rest = available[:position] + available[position + 1 :]
                for more in self.atom_matches(factors[0], factor):
                    if agree(values, more):
                        yield from self._factor_matches(factors[1:], rest, values | more)

    def atom_matches(self, pattern: Term, target: Term) -> list[Values]:
        """The values of the pattern's general variables at which its normal form is the target."""
        if (pattern, target) not in self._atom_matches:
            self._atom_matches[pattern, target] = self._term_matches(pattern, target)
        return self._atom_matches[pattern, target]

    def _term_matches(self, pattern: Term, target: Term) -> list[Values]:
        variables = general_variables(pattern)
        if not variables:
            return [{}] if pattern == target else []
        if pattern.op == "name":
            return [{variables[0]: target}] if self.fits(target, variables[0]) else []
        if pattern.op in APPLICATIONS:
            if (pattern.op, pattern.label) != (target.op, target.label):
                return []
            ways = product(*map(self.atom_matches, pattern.args, target.args))
            return [values for way in ways if (values := joined(way)) is not None]
        if pattern.op == "add" and len(variables) == 1 and variable_sort(variables[0]) in NUMBERS:
            offset = self.normal(pattern - name(variables[0]))
            if variables[0] not in offset.names:
                return self.atom_matches(name(variables[0]), self.normal(target - offset))
        if pattern.op != target.op or not symbols_in(pattern) <= symbols_in(target):
            return []
        guesses = product(*(self._guesses(label, pattern, target) for label in variables))
        tried = (dict(zip(variables, guess, strict=True)) for guess in islice(guesses, _MAX_GUESSES))
        return [values for values in tried if self.normal(substitute(pattern, values)) == target]

    def _guesses(self, label: str, pattern: Term, target: Term) -> list[Term]:
        """A normal form orders its parts by their names, so a binder cannot be matched part by part."""
        found: list[Term] = []
        for part, _ in parts_of(pattern):
            for position, arg in enumerate(part.args if part.op in (*APPLICATIONS, *BINDERS) else ()):
                if arg.names == {label} and arg.op in ("name", "add"):
                    for other, bound in parts_of(target):
                        alike = other.op == part.op and (part.op != "apply" or other.label == part.label)
                        if alike and bound.isdisjoint(other.args[position].names):
                            found += [v[label] for v in self.atom_matches(arg, other.args[position])]
                    if found:
                        return list(dict.fromkeys(found))
        named = (part for part in free_parts(target) if part.op in ("name", *APPLICATIONS))
        return list(dict.fromkeys(part for part in named if self.fits(part, label)))


def joined(ways: Iterable[Values]) -> Values | None:
    """All the values together, unless two disagree."""
    values: Values = {}
    for more in ways:
        if not agree(values, more):
            return None
        values |= more
    return values


class Comparison(NamedTuple):
    larger: Term
    relation: str
    """One of ==, >= and >."""
    smaller: Term

    @property
    def gap(self) -> Term:
        return self.larger - self.smaller


def comparison(algebra: SumAlgebra, term: Term) -> Comparison | None:
    """If the term is an equation or an inequality between numbers."""
    if term.op not in _TURNED or algebra.sort(term.args[0]) not in ("", *NUMBERS):
        return None
    larger, smaller = reversed(term.args) if term.op[0] == "<" else term.args
    return Comparison(larger, _TURNED[term.op], smaller)


def conditions_and_conclusion(statement: Term) -> tuple[tuple[Term, ...], Term]:
    if statement.op != "implies":
        return (), statement
    more, conclusion = conditions_and_conclusion(statement.args[1])
    return (*conjuncts(statement.args[0]), *more), conclusion


def cancellation(algebra: SumAlgebra, inverse: Term) -> Term:
    """Where the denominator is not 0: 1/(a*b) = (1/a)*(1/b) if it is a product, and else D*(1/D) = 1."""
    (monomial, coefficient), *others = algebra.polynomial(inverse.args[1]).items()
    if others or (coefficient == 1 and len(monomial) == 1 and monomial[0].op != "div"):
        return compare(inverse.args[1] * inverse, "==", 1)
    inverses = [atom.args[1] if atom.op == "div" else call("div", 1, atom) for atom in monomial]
    return compare(inverse, "==", times([number(1 / coefficient), *inverses]))


def largest(polynomial: Polynomial) -> Monomial:
    return max(polynomial, key=lambda monomial: (times(monomial).size, repr(monomial)))
