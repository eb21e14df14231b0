"""Which method to try on which goal, at each level of effort."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from symbolic.language.terms import FALSE, Term, compare
from symbolic.prover import consequences
from symbolic.prover.clauses import has_quantifier, negation
from symbolic.prover.comparisons import by_equations, by_inequalities, by_simplifying
from symbolic.prover.context import Context, Prove, remembered
from symbolic.prover.domains import with_domains
from symbolic.prover.examples import by_example
from symbolic.prover.extremes import by_each_member, by_multiplier, by_worst_case
from symbolic.prover.facts import Cited, Fact, Step
from symbolic.prover.fractions import by_clearing
from symbolic.prover.ground import by_arithmetic
from symbolic.prover.induction import by_induction
from symbolic.prover.invariants import with_invariants
from symbolic.prover.inverses import by_exponentials, by_squaring
from symbolic.prover.logic import by_cases, by_connectives, by_contradiction, from_all, piecewise_part
from symbolic.prover.strictness import with_witnesses
from symbolic.tactics.monomials import Comparison, comparison

_STRUCTURAL = ("and", "implies", "all")


def prove_or_induct(context: Context, goal: Term, level: int) -> Fact | None:
    again = partial(prove_or_induct, level=level)
    if goal.op in ("and", "all") and (shown := by_connectives(context, goal, again)):
        return shown
    context = _prepared(context, goal, level)
    return prove(context, goal, level) or by_induction(context, goal, partial(prove, level=level))


@remembered
def _prepared(context: Context, goal: Term, level: int) -> Context:
    """With what is worth knowing before the search begins."""
    quickly = partial(prove, level=0)
    if level:
        context = (
            with_invariants(_prepared(context, goal, 0), [goal], quickly)
            if level == 1
            else _prepared(context, goal, 1)
        )
    assumed = [
        fact.statement
        for fact in context.facts
        if not (isinstance(fact, Cited) and fact.is_lemma)
        and not any(isinstance(p, Cited) and p.is_lemma for p in fact.premises)
    ]
    return with_domains(context, [*assumed, goal], quickly)


@remembered
def prove(context: Context, goal: Term, level: int) -> Fact | None:
    if level and (shown := prove(context, goal, level - 1)):
        return shown
    return next(filter(None, _attempts(context.knowing((), about=[goal]), goal, level)), None)


def _attempts(context: Context, goal: Term, level: int) -> Iterator[Fact | None]:
    deeper: Prove = partial(prove, level=level)
    if goal.op in _STRUCTURAL and goal.args:
        yield by_connectives(context, goal, deeper)
        return
    context = _with_own_domains(context, goal, level)
    sides = comparison(context.algebra, goal)
    if sides:
        yield by_simplifying(context, goal, sides)
    if not has_quantifier(goal):
        yield from (by_arithmetic(context, goal, reach) for reach in range(min(level + 2, 3)))
    if sides:
        yield from _on_comparison(context, goal, sides, level)
    elif goal.op == "some":
        yield by_example(context, goal, deeper)
        yield by_contradiction(context, goal, deeper)
    elif goal == FALSE:
        yield from _against_a_supposition(context, deeper)
    else:
        yield by_connectives(context, goal, deeper)
    if level and not has_quantifier(goal):
        yield from _forward(context, goal)


def _with_own_domains(context: Context, goal: Term, level: int) -> Context:
    return with_domains(context, [goal], partial(prove, level=min(level, 1)))


def _on_comparison(context: Context, goal: Term, sides: Comparison, level: int) -> Iterator[Fact | None]:
    deeper: Prove = partial(prove, level=level)
    if piecewise_part(context, goal):
        yield by_cases(context, goal, deeper)
        if not level:
            return
    if sides.relation == "==":
        yield by_clearing(context, goal, sides, deeper)
        yield by_equations(context, goal, sides, level)
        yield from_all(goal, (deeper(context, compare(sides.larger, r, sides.smaller)) for r in (">=", "<=")))
        return
    yield by_each_member(context, goal, sides, deeper)
    yield by_clearing(context, goal, sides, deeper)
    yield by_squaring(context, goal, sides, deeper)
    yield by_inequalities(context, goal, sides, level)
    yield by_exponentials(context, goal, sides, deeper)
    if level and sides.relation == ">=":
        yield by_worst_case(context, goal, sides)
        yield by_multiplier(context, goal, sides.gap)


def _against_a_supposition(context: Context, deeper: Prove) -> Iterator[Fact | None]:
    for fact in context.facts:
        if fact.is_local and not fact.variables and fact.statement.op in ("<", "<=", ">=", ">", "!="):
            opposite = deeper(context, negation(fact.statement))
            yield opposite and Step(FALSE, (fact, opposite))


def _forward(context: Context, goal: Term) -> Iterator[Fact | None]:
    """Arithmetic again, with more and more that follows from the facts."""
    richer, _ = with_witnesses(context, tuple(context.members_of(goal)))
    for derive in (consequences.single_terms, consequences.vanishing_terms, consequences.bounds_on_sums):
        if lemmas := derive(context, goal):
            richer = richer.knowing(lemmas)
            yield by_arithmetic(richer, goal, 0) or by_arithmetic(richer, goal, 1)
