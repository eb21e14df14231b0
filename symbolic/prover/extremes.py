"""Bounds on maxima, and the maximum principle: a claim holds if it holds where it is nearest to failing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symbolic.kernel.sorts import is_finite, variable_sort
from symbolic.kernel.syntax import body_at
from symbolic.language.terms import Term, compare
from symbolic.prover.combination import Reach, combination
from symbolic.prover.context import Context, Prove
from symbolic.prover.facts import Fact, Step
from symbolic.prover.instances import relevant
from symbolic.prover.logic import outside_binders, replaced
from symbolic.prover.rewriting import concluded, simple
from symbolic.tactics.monomials import (
    Comparison,
    Index,
    comparison,
    parts_of,
    summed,
    symbols_of,
)

_REACH = Reach(6, 400)
_MAX_MULTIPLIERS = 3


def by_each_member(context: Context, goal: Term, sides: Comparison, prove: Prove) -> Fact | None:
    """A maximum is below a bound if each value is, and likewise a minimum is above one."""
    unfolded, gap = context.view.unfolded(goal), context.polynomial(sides.gap)
    for part in dict.fromkeys(outside_binders(unfolded)):
        binder = context.names.binder(part)
        if binder and binder.op in ("maximum", "minimum"):
            atom = context.algebra.normal(part)
            signs = {value > 0 for monomial, value in gap.items() if atom in monomial}
            if signs == {binder.op == "minimum"}:
                member = context.new_variable(str(binder.label), unfolded)
                shown = prove(context, replaced(unfolded, part, body_at(binder, member)))
                best = _best(context, binder.op, binder.args[0], str(binder.label))
                return shown and Step(goal, (shown.at({str(member.label): best}),))
    return None


def _best(context: Context, op: str, value: Term, label: str) -> Term:
    return context.names.shortened(Term("argmax" if op == "maximum" else "argmin", (value,), label))


def by_worst_case(context: Context, goal: Term, sides: Comparison) -> Fact | None:
    """Take the goal at the member where its gap is least, with the fact that it is least there."""
    labels = [label for label in sorted(goal.names) if is_finite(variable_sort(label))]
    if sides.relation != ">=" or not labels or not _is_circular(context, goal):
        return None
    least = sides.gap
    for label in labels:
        least = context.names.shortened(Term("minimum", (least,), label))
    context = context.knowing((), about=[least])
    worst = _best(context, "minimum", sides.gap, labels[0])
    shown = by_multiplier(context, compare(least, ">=", 0), least, [worst] * (len(labels) == 1))
    return shown and Step(goal, (shown,), "it is enough to look at the worst case")


def by_multiplier(context: Context, goal: Term, gap: Term, members: Sequence[Term] = ()) -> Fact | None:
    """Show that the gap is at least 0 when multiplied by something positive, such as 1 - beta."""
    if (parts := combination(context, gap, _REACH)) is not None:
        return concluded(context, goal, gap, parts)
    for factor, reason in list(_positive_factors(context, gap, members))[:_MAX_MULTIPLIERS]:
        if (parts := combination(context, factor * gap, _REACH)) is not None:
            return Step(
                goal, (concluded(context, compare(factor * gap, ">=", 0), factor * gap, parts), reason)
            )
    return None


def _positive_factors(context: Context, gap: Term, members: Sequence[Term]) -> Iterator[tuple[Term, Fact]]:
    """The gaps of short strict inequalities, and the sums of what is positive everywhere."""
    found = []
    particular = [fact for fact in context.facts if not fact.variables]
    for fact in (
        fact for fact in context.facts if len(fact.variables) == 1 and fact.statement.op in ("<", ">")
    ):
        particular += [
            fact.at({fact.variables[0]: m}) for m in members if context.algebra.fits(m, fact.variables[0])
        ]
    for fact in relevant(context, [gap], 0, particular):
        sides = comparison(context.algebra, fact.statement)
        is_short = sides and 0 < len(context.polynomial(sides.gap)) <= 2
        if sides and is_short and sides.relation == ">":
            found.append((sides.gap, fact))
    yield from sorted(found, key=lambda pair: -len(context.polynomial(pair[0])))
    for fact in context.facts:
        sides = comparison(context.algebra, fact.statement)
        is_on_a_sort = len(fact.variables) == 1 and is_finite(variable_sort(fact.variables[0]))
        if sides and sides.relation == ">" and is_on_a_sort and len(simple(context, sides.gap)) == 1:
            total = summed([Index(fact.variables[0])], sides.gap)
            yield total, Step(compare(total, ">", 0), (fact,))


def _is_circular(context: Context, goal: Term) -> bool:
    """Whether a fact bounds one of the goal's symbols by its own values at other members."""
    wanted = symbols_of(context.view.unfolded(goal))
    for fact in context.facts:
        statement = context.view.unfolded(context.names.restored(context.view.unfolded(fact.statement)))
        parts = [
            (part, bound)
            for part, bound in parts_of(statement)
            if part.op == "apply" and part.label in wanted
        ]
        here = {part.label for part, bound in parts if part.names and bound.isdisjoint(part.names)}
        if any(part.label in here for part, bound in parts if not bound.isdisjoint(part.names)):
            return True
    return False


def with_greatest(context: Context, goal: Term) -> Context:
    """With the maximum of each of the goal's functions of one member, if the facts are circular."""
    functions = [
        a for a in context.view.atoms(goal) if a.op == "apply" and [x.op for x in a.args] == ["name"]
    ]
    finite = [atom for atom in functions if is_finite(variable_sort(atom.args[0].label))]
    maxima = [context.names.shortened(Term("maximum", (atom,), atom.args[0].label)) for atom in finite]
    return context.knowing((), about=maxima[:1]) if _is_circular(context, goal) else context
