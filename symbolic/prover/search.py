"""Which method to try on which goal, at each level of effort."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import TypeAlias

from symbolic.language.terms import FALSE, Term, compare
from symbolic.prover.clauses import has_quantifier, negation
from symbolic.prover.comparisons import GLANCE, QUICK, THOROUGH, by_equations, by_inequalities, by_simplifying
from symbolic.prover.consequences import (
    bounds_on_sums,
    compared_means,
    compared_sums,
    single_terms,
    sums_at_two_values,
    weighted_bounds,
)
from symbolic.prover.context import Context, Prove, remembered
from symbolic.prover.domains import with_domains
from symbolic.prover.examples import by_example, late_rounds
from symbolic.prover.extremes import (
    by_cancelling,
    by_each_member,
    by_multiplier,
    by_squared_length,
    by_worst_case,
    is_about_particular_members,
    with_best_cases,
    with_greatest,
)
from symbolic.prover.facts import Fact, Inference
from symbolic.prover.ground import by_arithmetic
from symbolic.prover.induction import by_induction, by_potential, with_invariants
from symbolic.prover.inverses import by_clearing, by_exponentials, by_squaring
from symbolic.prover.lemmas import about_squares, jensen, shifted_triangles, summation_by_parts
from symbolic.prover.logic import by_cases, by_connectives, by_contradiction, from_all, piecewise_part
from symbolic.prover.products import with_products
from symbolic.prover.strictness import with_witnesses
from symbolic.prover.zero_sums import vanishing_terms
from symbolic.tactics.monomials import Comparison, comparison

_Consequences: TypeAlias = Callable[[Context, Term], tuple[Fact, ...]]

_STRUCTURAL = ("and", "implies", "all")
_FEW_FACTS = 12


def _at(level: int) -> Prove:
    return partial(prove, level=level)


def prove_or_induct(context: Context, goal: Term, level: int) -> Fact | None:
    if goal.op in ("and", "all") and (
        shown := by_connectives(context, goal, partial(prove_or_induct, level=level))
    ):
        return shown
    context = _with_invariants(context, goal) if level >= THOROUGH else _prepared(context, goal)
    if level == GLANCE:
        return prove(context, goal, level) or by_induction(context, goal, _at(level))
    shown = by_induction(context, goal, _at(level)) or prove(context, goal, level)
    return shown or (by_potential(context, goal, _at(QUICK)) if level == QUICK else None)


def _subjects(context: Context, goal: Term) -> list[Term]:
    """The goal and the facts. Of many facts, only those that this proof has supposed or shown."""
    facts = [fact for fact in context.facts if not fact.is_from_library]
    are_few = len({fact.origin for fact in facts if not fact.is_local}) <= _FEW_FACTS
    return [goal, *(fact.statement for fact in facts if are_few or fact.is_local)]


@remembered
def _prepared(context: Context, goal: Term) -> Context:
    """With what is worth knowing before the search begins."""
    terms = _subjects(context, goal)
    return with_domains(with_products(context, terms, _at(QUICK)), terms, _at(QUICK))


@remembered
def _with_invariants(context: Context, goal: Term) -> Context:
    richer = with_invariants(_prepared(context, goal), [goal], _at(GLANCE))
    return with_domains(richer, _subjects(context, goal), _at(QUICK))


@remembered
def prove(context: Context, goal: Term, level: int) -> Fact | None:
    if level and (shown := prove(context, goal, level - 1)):
        return shown
    return next(filter(None, _attempts(context.knowing((), about=[goal]), goal, level)), None)


def _attempts(context: Context, goal: Term, level: int) -> Iterator[Fact | None]:
    if goal.op == "some":
        yield from _on_existence(context, goal, level)
        return
    if (goal.op in _STRUCTURAL and goal.args) or has_quantifier(goal):
        yield by_connectives(context, goal, _at(level))
        return
    context = with_domains(context, [goal], _at(max(QUICK, min(level, THOROUGH))))
    sides = comparison(context.algebra, goal)
    if sides:
        yield by_simplifying(context, goal, sides)
    yield from (by_arithmetic(context, goal, reach) for reach in range(3 if level >= THOROUGH else 2))
    if level >= THOROUGH and not context.view.sums_in([goal]):
        yield from _from_the_facts(context, goal)
    if sides:
        yield from _on_comparison(context, goal, sides, level)
    elif goal == FALSE:
        yield from _against_a_supposition(context, level)
    else:
        yield by_connectives(context, goal, _at(level))
    if level == QUICK and (richer := _with_library(context, goal)) not in (None, context):
        yield prove(richer, goal, GLANCE)
        yield by_inequalities(richer, goal, sides, QUICK) if sides and sides.relation != "==" else None
    if level >= THOROUGH:
        yield from _from_the_facts(context, goal)


def _on_existence(context: Context, goal: Term, level: int) -> Iterator[Fact | None]:
    yield from_all(goal, [by_arithmetic(context, FALSE, 0)])
    yield by_example(context, goal, _at(GLANCE))
    yield by_contradiction(context, goal, _at(level))
    for lemma in _late_rounds(context, goal) if level >= QUICK else ():
        yield by_example(context.knowing([lemma]), goal, _at(GLANCE))
    yield by_example(context, goal, _at(max(GLANCE, level - 1)))


@remembered
def _late_rounds(context: Context, goal: Term) -> list[Fact]:
    return list(late_rounds(context, goal, _at(GLANCE)))


def _on_comparison(context: Context, goal: Term, sides: Comparison, level: int) -> Iterator[Fact | None]:
    deeper = _at(level)
    if piecewise_part(context, goal):
        if orders := compared_sums(context, goal):
            yield by_arithmetic(context.knowing(orders), goal, 0)
        yield by_cases(context, goal, deeper)
        if level < THOROUGH:
            return
    if level == (THOROUGH if is_about_particular_members(context, goal) else QUICK):
        if (greatest := with_greatest(context, goal)) is not context:
            yield by_arithmetic(greatest.knowing(weighted_bounds(greatest, goal)), goal, 1)
        yield by_worst_case(context, goal, sides)
    yield by_clearing(context, goal, sides, deeper)
    if sides.relation == "==":
        yield by_equations(context, goal, sides, level)
        yield by_cancelling(context, goal, sides.gap) if level == QUICK else None
        yield from_all(goal, (deeper(context, compare(sides.larger, r, sides.smaller)) for r in (">=", "<=")))
        return
    yield by_each_member(context, goal, sides, deeper)
    yield by_squaring(context, goal, sides, deeper)
    yield by_inequalities(context, goal, sides, level)
    if level == QUICK and (at_best := with_best_cases(context)) is not context:
        yield by_inequalities(at_best, goal, sides, level)
    yield by_exponentials(context, goal, sides, deeper)
    if level >= THOROUGH and sides.relation == ">=":
        yield by_multiplier(context, goal, sides.gap) or by_squared_length(context, goal, sides.gap)


@remembered
def _with_library(context: Context, goal: Term) -> Context:
    quickly, sides = _at(GLANCE), comparison(context.algebra, goal)
    lemmas = chain(
        jensen(context, goal, quickly),
        about_squares(context, goal, quickly),
        shifted_triangles(context, goal, quickly),
        summation_by_parts(context, sides.gap, quickly) if sides else (),
    )
    return context.knowing(filter(None, lemmas))


def _against_a_supposition(context: Context, level: int) -> Iterator[Fact | None]:
    for fact in context.facts:
        if fact.is_local and not fact.variables and fact.statement.op in ("<", "<=", ">=", ">", "!="):
            opposite = prove(context, negation(fact.statement), level)
            yield opposite and Inference(FALSE, (fact, opposite))


def _forward(context: Context, goal: Term, *sources: _Consequences) -> Iterator[Fact | None]:
    """Arithmetic again, with one group after another of what follows from the facts."""
    richer, _ = with_witnesses(context, tuple(context.members_of(goal)))
    for lemmas in filter(None, (source(context, goal) for source in sources)):
        richer = richer.knowing(lemmas)
        yield by_arithmetic(richer, goal, 0) or by_arithmetic(richer, goal, 1)


def _from_the_facts(context: Context, goal: Term) -> Iterator[Fact | None]:
    """Each line of thought starts afresh, since Z3 can take in only so much."""
    yield from _forward(context, goal, sums_at_two_values)
    for zeros in vanishing_terms(context, goal):
        richer, _ = with_witnesses(context.knowing(zeros), tuple(context.members_of(goal)))
        yield by_arithmetic(richer, goal, 0) or by_arithmetic(richer, goal, 1)
        yield by_arithmetic(richer.knowing(single_terms(context, goal)), goal, 1)
    for start in dict.fromkeys([context, with_greatest(context, goal)]):
        yield from _forward(start, goal, single_terms, bounds_on_sums, weighted_bounds)
    if (start := with_greatest(context, goal)) is not context:
        for zeros in vanishing_terms(start, goal):
            yield by_arithmetic(start.knowing(zeros), goal, 1)
    if means := compared_means(context, goal):
        for zeros in chain([()], vanishing_terms(context, goal)):
            yield by_arithmetic(context.knowing([*means, *zeros]), goal, 1)
