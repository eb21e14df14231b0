"""Z3, asked about formulas that have been written out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any, Literal, NamedTuple, TypeAlias

import z3

from symbolic.conditions.solver import SolverModel as Solution
from symbolic.conditions.solver import solve
from symbolic.deadline import Deadline, Effort
from symbolic.kernel.sorts import NAT
from symbolic.language.exact import Point, Undefined, holds_at
from symbolic.language.reals import Unsettled
from symbolic.language.smt import Encoding
from symbolic.language.terms import TRUE, Term, all_of, any_of, call, compare, name, rewrite, subterms
from symbolic.structures.folding import bit_length
from symbolic.structures.grounding import Grounding

Answer: TypeAlias = Point | Literal["unsat", "unknown"]

_MAX_BITS = 1_000


class Binding(NamedTuple):
    op: str
    label: str
    sort: str


def holds_exactly(condition: Term, point: Point) -> bool:
    try:
        return holds_at(condition, point)
    except (Undefined, Unsettled):
        return False


def is_linear(condition: Term) -> bool:
    return not any(products(condition))


def solution(condition: Term, deadline: Deadline, *, total: bool = False) -> Answer:
    """A point at which it holds. With `total`, 1/0 and the like may have any value."""
    if not is_linear(condition) and solution(_linearised(condition), deadline, total=True) == "unsat":
        return "unsat"
    encoding = Encoding()
    encoding.require(encoding.value(condition) if total else encoding.holds(condition))
    return _answer(encoding, condition, deadline)


def _linearised(condition: Term) -> Term:
    """With an unknown for each product. The nonlinear solver is slow to see what needs no multiplying."""
    unknowns: dict[Term, Term] = {}

    def step(part: Term) -> Term:
        if all(_factors(part)):
            return unknowns.setdefault(part, name(f"product {len(unknowns)}"))
        return part

    return rewrite(condition, step)


def _answer(encoding: Encoding, about: Term, deadline: Deadline) -> Answer:
    """Z3's general solver can stall on products, heeding neither its limit nor an interruption."""
    if any(part.op == "number" and is_long(part) for part in subterms(about)):
        return "unknown"
    answer = solve(encoding, deadline, arithmetic="linear" if is_linear(about) else "nonlinear")
    return dict.fromkeys(about.names, Fraction(0)) | answer.point if isinstance(answer, Solution) else answer


def is_long(number: Term) -> bool:
    """Whether it would slow Z3 down more than its count of effort shows."""
    return bit_length(number.value) > _MAX_BITS


def exception_to(claim: Term, given: Term, deadline: Deadline) -> Answer:
    """A point that meets `given`, at which the claim is false or undefined."""
    if claim == TRUE:
        return "unsat"
    encoding = Encoding()
    encoding.require(encoding.value(given))
    encoding.require(f"(not {encoding.holds(claim)})")
    return _answer(encoding, call("or", given, claim), deadline.within(Effort.BRIEF))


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
    return solve(Encoding(), deadline.within(Effort.GLANCE), f"(not {formula.sexpr()})") == "unsat"


_LINEAR = {"add", "neg", "if", "min", "max", "abs", "clip", "mul", "div"}


def products(condition: Term) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
    """For each operation that is not linear, the names in its two factors."""
    return filter(all, map(_factors, subterms(condition)))


def _factors(term: Term) -> tuple[frozenset[str], frozenset[str]]:
    if term.op == "mul":
        return term.args[0].names, term.args[1].names
    if term.op == "div":
        return term.args[1].names, term.args[1].names
    is_curved = term.args and not term.is_condition and term.op not in _LINEAR
    return (term.names, term.names) if is_curved else (frozenset(), frozenset())
