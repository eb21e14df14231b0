"""A region of parameters, written as a person would write it. Z3 confirms that it is the same region."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from typing import TypeAlias

from flint import fmpq_mat

from symbolic.conditions.pieces import reasons_at
from symbolic.conditions.signs import ANY_SIGN, Sign, sign_factors
from symbolic.conditions.solver import Session
from symbolic.deadline import Deadline
from symbolic.language.addends import addends
from symbolic.language.balls import to_fmpq, to_fraction
from symbolic.language.exact import Point, Undefined, value_at
from symbolic.language.reals import Unsettled, sign
from symbolic.language.smt import Encoding, conjunction
from symbolic.language.terms import (
    COMPARISONS,
    ONE,
    TRUE,
    Term,
    add,
    all_of,
    any_of,
    call,
    compare,
    name,
    scaled,
    substitute,
    subterms,
)
from symbolic.language.text import is_chain

Signs: TypeAlias = dict[Term, frozenset[int]]
"""A conjunction: the signs that each factor may have."""

_FLIPPED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}
_MAX_CASES = 40
_ZERO = frozenset({0})


def readable(region: Term, deadline: Deadline) -> Term:
    """An equivalent condition: what holds throughout, and then cases. If that fails, the region as it is."""
    comparisons = [node for node in subterms(region) if node.op in COMPARISONS]
    solver = _Region(region, deadline)
    try:
        common = solver.common_signs(_factors(c.args[0] - c.args[1] for c in comparisons))
        common = solver.common_signs(_factors(_solved(common)))
        spellings = [solver.spelled(common)]
        if spellings[0] is None or any(node.op == "or" for node in subterms(spellings[0])):
            spellings.append(solver.spelled(dict.fromkeys(common, ANY_SIGN)))  # as in p == 0 or p == 1
    except (Undefined, Unsettled):
        return region
    shortest_first = sorted(filter(None, spellings), key=lambda spelling: spelling.size)
    return next(filter(solver.is_exactly, shortest_first), region)


def _factors(terms: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(factor for term in terms for factor, _ in sign_factors(term)))


def _solved(common: Signs) -> Iterator[Term]:
    """The linear equations in reduced echelon form, and every other factor with their pivots eliminated."""
    pivots = solutions(factor for factor, signs in common.items() if signs == {0})
    yield from (name(pivot) - value for pivot, value in pivots.items())
    yield from (substitute(factor, pivots) for factor in common)


def solutions(zeros: Iterable[Term]) -> dict[str, Term]:
    """Some names in terms of the others, wherever the linear ones among these terms are 0."""
    equations = [row for row in map(linear_form, zeros) if row is not None]
    columns = [*sorted({part for row in equations for part in row} - {ONE}, key=str, reverse=True), ONE]
    pivots: dict[str, Term] = {}
    if equations:
        table = [[to_fmpq(row.get(part, 0)) for part in columns] for row in equations]
        reduced, rank = fmpq_mat(table).rref()
        for entries in reduced.tolist()[:rank]:
            (_, pivot), *rest = [
                (to_fraction(c), part) for c, part in zip(entries, columns, strict=True) if c
            ]
            if pivot != ONE:
                pivots[str(pivot.label)] = add(scaled(-c, part) for c, part in rest)
    return pivots


def linear_form(factor: Term) -> dict[Term, Fraction] | None:
    parts = {part: coefficient for coefficient, part in addends(factor)}
    return parts if all(part.op == "name" or part == ONE for part in parts) else None


class _Region:
    def __init__(self, region: Term, deadline: Deadline) -> None:
        self._encoding, self._deadline = Encoding(), deadline
        self._session = Session(self._encoding)
        self._region, self._inside = region, self._encoding.holds(region)
        self._spell = cache(lambda item: self._encoding.holds(Sign(*item).condition))
        self._members: list[Point] = []

    def _all_of(self, signs: Signs) -> str:
        return conjunction(map(self._spell, signs.items()))

    def _any_of(self, cases: list[Signs]) -> str:
        return f"(or false {' '.join(map(self._all_of, cases))})"

    def _is_within(self, *conditions: str) -> bool:
        return self._session.solve(self._deadline, *conditions, f"(not {self._inside})") == "unsat"

    def is_exactly(self, condition: Term) -> bool:
        """The steps do not ensure this where a factor, such as a root, is undefined in part of the region."""
        holds = self._encoding.holds(condition)
        covers = self._session.solve(self._deadline, self._inside, f"(not {holds})") == "unsat"
        return covers and self._is_within(holds)

    def common_signs(self, factors: list[Term]) -> Signs:
        """For each factor, every sign that it is not shown to avoid in the region."""
        common = {}
        for factor in factors:
            signs = {sign(value_at(factor, member)) for member in self._members}
            for missing in sorted(ANY_SIGN - signs):
                model = self._session.solve(
                    self._deadline, self._inside, self._all_of({factor: frozenset({missing})})
                )
                if model != "unsat":
                    signs.add(missing)
                if not isinstance(model, str):
                    self._members.append(model.point)
            common[factor] = frozenset(signs) or ANY_SIGN  # in an empty region it has none
        return common

    def spelled(self, common: Signs) -> Term | None:
        cases = self._cases(common)
        if cases is None:
            return None
        cases = [  # within a >= 0, the case a <= 0 reads better as a == 0
            {factor: _ZERO if signs & common[factor] == _ZERO else signs for factor, signs in case.items()}
            for case in cases
        ]
        alternatives = any_of(sorted(map(spelled_signs, cases), key=lambda case: case.size))
        shared = spelled_signs(self._weakened(common, self._any_of(cases)))
        if TRUE in (shared, alternatives):
            return alternatives if shared == TRUE else shared
        return call("and", shared, alternatives) if is_chain(shared) else all_of([shared, alternatives])

    def _cases(self, common: Signs) -> list[Signs] | None:
        """Conjunctions whose union, within the common signs, is the region."""
        background = self._all_of(common)
        if self._is_within(background):
            return [{}]
        cases: list[Signs] = []
        while (model := self._outside(cases)) != "unsat":
            if isinstance(model, str) or len(cases) == _MAX_CASES:
                return None
            case = next(
                (c for c in self._around(model, common) if self._is_within(background, self._all_of(c))), None
            )
            if case is None:
                return None
            cases.append(self._weakened(case, background, widen=True))
        for case in sorted(cases, key=len, reverse=True):
            others = [other for other in cases if other is not case]
            cases = others if self._outside(others) == "unsat" else cases
        return cases

    def _around(self, member: Point, factors: Iterable[Term]) -> Iterator[Signs]:
        """The member's signs: first only those that put it in the region, as they make a larger case."""
        signs = {factor: frozenset({sign(value_at(factor, member))}) for factor in factors}
        reasons = _factors(c.args[0] - c.args[1] for c in reasons_at(self._region, member))
        yield {factor: allowed for factor, allowed in signs.items() if factor in reasons}
        yield signs

    def _outside(self, cases: list[Signs]) -> Point | str:
        model = self._session.solve(self._deadline, self._inside, f"(not {self._any_of(cases)})")
        return model if isinstance(model, str) else model.point

    def _weakened(self, signs: Signs, background: str, *, widen: bool = False) -> Signs:
        """Ask less of the factors, the most complicated first, as far as that stays within the region."""
        signs = {factor: allowed for factor, allowed in signs.items() if allowed != ANY_SIGN}
        for factor in sorted(signs, key=lambda f: (signs[f] == {0} and not widen, -f.size)):
            without = {other: allowed for other, allowed in signs.items() if other != factor}
            if self._is_within(background, self._all_of(without)):
                signs = without
        for factor in list(signs) if widen else ():
            for extra in sorted(ANY_SIGN - signs[factor], key=abs):
                wider = {**signs, factor: signs[factor] | {extra}}
                signs = wider if self._is_within(background, self._all_of(wider)) else signs
        return self._weakened(signs, background) if widen else signs


def spelled_signs(signs: Signs) -> Term:
    """Constants on the right, no minus signs, and two bounds on one quantity as a chain."""
    bounds: dict[Term, list[Term]] = {}
    for factor, allowed in sorted(
        signs.items(), key=lambda item: (item[1] != {0}, len(item[0].names), item[0].size)
    ):
        comparison = _balanced(Sign(factor, allowed))
        bounds.setdefault(comparison.args[0], []).append(comparison)
    parts = []
    for left, comparisons in bounds.items():
        lower, upper = ([c for c in comparisons if c.op in ops] for ops in ((">", ">="), ("<", "<=")))
        if lower and upper:
            parts.append(all_of([compare(lower[0].args[1], _FLIPPED[lower[0].op], left), upper[0]]))
            comparisons = [c for c in comparisons if c not in (lower[0], upper[0])]
        parts += comparisons
    return parts[0] if len(parts) == 1 else Term("and", tuple(parts))


def _balanced(condition: Sign) -> Term:
    parts = list(addends(condition.factor))
    varying = [coefficient for coefficient, part in parts if part.names]
    scale = Fraction(math.lcm(*(c.denominator for c in varying)), math.gcd(*(c.numerator for c in varying)))
    flip = sum(c < 0 for c in varying) > sum(c > 0 for c in varying)
    parts = [(-c * scale if flip else c * scale, part) for c, part in parts]
    left = add(scaled(c, part) for c, part in parts if part.names and c > 0)
    right = sorted(
        ((-c, part) for c, part in parts if not (part.names and c > 0)), key=lambda item: item[0] < 0
    )
    relation = _FLIPPED[condition.relation] if flip else condition.relation
    return compare(left, relation, add(scaled(*item) for item in right))
