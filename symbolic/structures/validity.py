"""Z3, asked about formulas that have been written out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any, Literal, NamedTuple

import z3

from symbolic.conditions.solver import Model as Solution
from symbolic.conditions.solver import Session, solve
from symbolic.deadline import Deadline, Effort
from symbolic.kernel.sorts import NAT
from symbolic.language.exact import Point, Undefined, holds_at
from symbolic.language.reals import Unsettled
from symbolic.language.smt import Encoding
from symbolic.language.terms import TRUE, Term, all_of, any_of, compare, name
from symbolic.structures.grounding import Grounding


class Binding(NamedTuple):
    op: str
    label: str
    sort: str


def holds_exactly(condition: Term, point: Point) -> bool:
    try:
        return holds_at(condition, point)
    except (Undefined, Unsettled):
        return False


def exception_to(claim: Term, given: Term, deadline: Deadline) -> Point | Literal["unsat", "unknown"]:
    """A point that meets `given`, at which the claim is false or undefined."""
    if claim == TRUE:
        return "unsat"
    encoding = Encoding()
    encoding.require(encoding.value(given))
    encoding.require(f"(not {encoding.holds(claim)})")
    answer = Session(encoding).solve(deadline.within(Effort.BRIEF))
    if not isinstance(answer, Solution):
        return answer
    return dict.fromkeys(claim.names | given.names, Fraction(0)) | answer.point


def within_sorts(grounding: Grounding, labels: Iterable[str]) -> Term:
    """With as much as real arithmetic needs to know of the naturals being whole."""
    labels = sorted(labels)
    naturals = [name(label) for label in labels if grounding.sorts[label] == NAT]
    last = (grounding.shape.horizon or 0) + 1
    facts = [grounding.within_sort(label) for label in labels]
    for n in naturals:
        facts.append(any_of([compare(n, ">=", last), *(compare(n, "==", k) for k in range(last))]))
    for m, n in combinations(naturals, 2):
        facts.append(any_of([compare(m + 1, "<=", n), compare(m, "==", n), compare(n + 1, "<=", m)]))
    return all_of(facts)


def holds_quantified(prefix: Sequence[Binding], claim: Term, given: Term, deadline: Deadline) -> bool:
    """Whether Z3 shows that the claim follows, under quantifiers that bind every name."""
    encoding = Encoding()
    encoding.require(f"(=> {encoding.value(given)} {encoding.holds(claim)})")
    formula: Any
    formula, *about_roots_and_exponentials = z3.parse_smt2_string(encoding.script)
    if about_roots_and_exponentials:
        return False
    for op, label, sort in reversed(prefix):
        if symbol := encoding.constants.get(label):
            variable = z3.Real(symbol)
            if sort == NAT:
                whole = z3.Int(symbol)
                formula, variable = z3.substitute(formula, (variable, z3.ToReal(whole))), whole
                formula = (z3.Implies if op == "all" else z3.And)(whole >= 0, formula)
            formula = (z3.ForAll if op == "all" else z3.Exists)([variable], formula)
    return solve(Encoding(), deadline, f"(not {formula.sexpr()})", effort=Effort.GLANCE) == "unsat"
