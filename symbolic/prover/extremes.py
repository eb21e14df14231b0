"""Bounds on maxima, and the maximum principle: a claim holds if it holds where it is nearest to failing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from symbolic.kernel.normal import times
from symbolic.kernel.sorts import NUMBERS, REAL, is_finite, variable_sort
from symbolic.kernel.syntax import body_at, symbols_in
from symbolic.language.terms import ZERO, Term, call, compare, name, subterms
from symbolic.prover.combination import Reach, combination
from symbolic.prover.comparisons import THOROUGH, nonnegative
from symbolic.prover.context import Context, Prove, remembered
from symbolic.prover.factoring import written_out
from symbolic.prover.facts import Fact, Inference
from symbolic.prover.instances import relevant
from symbolic.prover.logic import outside_binders, replaced
from symbolic.prover.rewriting import concluded, simple
from symbolic.prover.terms_of_sums import one_term
from symbolic.tactics.matching import parts_of
from symbolic.tactics.monomials import (
    Comparison,
    Index,
    comparison,
    conditions_and_conclusion,
    general_variables,
    summed,
)

_REACHES = (Reach(6, 200), Reach(5, 200, has_products=True))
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
                return shown and Inference(goal, (shown.at({str(member.label): best}),))
    return None


def _best(context: Context, op: str, value: Term, label: str) -> Term:
    return context.names.shortened(Term("argmax" if op == "maximum" else "argmin", (value,), label))


def by_worst_case(context: Context, goal: Term, sides: Comparison) -> Fact | None:
    """Take the goal at the member where its gap is least, with the fact that it is least there."""
    labels = [label for label in sorted(goal.names) if is_finite(variable_sort(label))]
    present = symbols_in(context.view.unfolded(goal))
    if sides.relation != ">=" or not labels or present.isdisjoint(_circular(context)):
        return None
    gap = context.polynomial(sides.gap)
    constant = {
        monomial: value for monomial, value in gap.items() if times(monomial).names.isdisjoint(labels)
    }
    least = varying = written_out(
        {monomial: value for monomial, value in gap.items() if monomial not in constant}
    )
    for label in labels:
        least = context.names.shortened(Term("minimum", (least,), label))
    worst = [_best(context, "minimum", varying, label) for label in labels if len(labels) == 1]
    bound = least + written_out(constant)
    shown = by_multiplier(context.knowing((), about=[least]), compare(bound, ">=", 0), bound, worst)
    return shown and Inference(goal, (shown,), "it is enough to look at the worst case")


def is_about_particular_members(context: Context, goal: Term) -> bool:
    """Whether other symbols single them out, as in x(i) > 0 -> F(i) >= F(j)."""
    own = symbols_in(context.view.unfolded(goal))
    supposed = (
        fact.statement for fact in context.facts if fact.is_local and goal.names & fact.statement.names
    )
    return any(not symbols_in(context.view.unfolded(statement)) <= own for statement in supposed)


def by_multiplier(context: Context, goal: Term, gap: Term, members: Sequence[Term] = ()) -> Fact | None:
    """Show that the gap is at least 0 when multiplied by something positive, such as 1 - beta."""
    factors = list(islice(_positive_factors(context, gap, members), _MAX_MULTIPLIERS))
    for reach in _REACHES:
        for factor, reason in factors:
            if (parts := combination(context, factor * gap, reach)) is not None:
                multiplied = concluded(context, compare(factor * gap, ">=", 0), factor * gap, parts)
                return Inference(goal, (multiplied, reason))
        if (parts := combination(context, gap, reach)) is not None:
            return concluded(context, goal, gap, parts)
    return None


def by_squared_length(context: Context, goal: Term, gap: Term) -> Fact | None:
    """Multiply by the sum of the squares of a vector that is not 0, as for Rayleigh's quotient."""
    for fact in _disequalities(context):
        entry, zero = fact.statement.args
        if zero == ZERO and entry.op == "apply" and len(entry.args) == 1:
            index = Index(f"?entry:{context.algebra.sort(entry.args[0])}")
            square = entry.with_args([index.variable]) ** 2
            multiplied = summed([index], square) * gap
            if is_finite(variable_sort(index.label)) and (
                parts := nonnegative(context, multiplied, THOROUGH)
            ):
                shown = concluded(context, compare(multiplied, ">=", 0), multiplied, parts)
                term = one_term(context, [index], square, (), {index.label: entry.args[0]})
                return Inference(goal, (shown, term, fact))
    return None


def by_cancelling(context: Context, goal: Term, gap: Term) -> Fact | None:
    """Show that the gap is 0 when multiplied by a - b, where a != b."""
    for fact in _disequalities(context):
        left, right = fact.statement.args
        if context.algebra.sort(left) in NUMBERS:
            multiplied = (left - right) * gap
            if (parts := combination(context, multiplied, _REACHES[0], is_equation=True)) is not None:
                return Inference(
                    goal, (concluded(context, compare(multiplied, "==", 0), multiplied, parts), fact)
                )
    return None


def _disequalities(context: Context) -> list[Fact]:
    return [fact for fact in context.facts if fact.statement.op == "!=" and not fact.variables]


def _positive_factors(context: Context, gap: Term, members: Sequence[Term]) -> Iterator[tuple[Term, Fact]]:
    """The gaps of short strict inequalities, and the sums of what is positive everywhere."""
    found = []
    particular = [fact for fact in context.facts if not fact.variables]
    for fact in context.facts:
        if len(fact.variables) == 1 and fact.statement.op in ("<", ">"):
            (label,) = fact.variables
            particular += [fact.at({label: m}) for m in members if context.algebra.fits(m, label)]
    for fact in relevant(context, [gap], 0, particular):
        sides = comparison(context.algebra, fact.statement)
        if sides and 0 < len(context.polynomial(sides.gap)) <= 2 and sides.relation == ">":
            found.append((sides.gap, fact))
    yield from sorted(found, key=lambda pair: -len(context.polynomial(pair[0])))
    for fact, sides in context.comparisons:
        if sides.relation == ">" and fact.is_on_one_sort and len(simple(context, sides.gap)) == 1:
            total = summed([Index(fact.variables[0])], sides.gap)
            yield total, Inference(compare(total, ">", 0), (fact,))


@remembered
def _circular(context: Context) -> list[str]:
    """The symbols that a general fact ties to their own values at other members."""
    found = []
    for fact in (fact for fact in context.facts if fact.variables and not fact.is_from_library):
        statement = context.view.unfolded(context.names.restored(context.view.unfolded(fact.statement)))
        parts = [(part, bound) for part, bound in parts_of(statement) if part.op == "apply" and part.names]
        here = {part.label for part, bound in parts if bound.isdisjoint(part.names)}
        found += [str(part.label) for part, bound in parts if part.label in here and part.names <= bound]
    return list(dict.fromkeys(found))


def with_best_cases(context: Context) -> Context:
    """A fact such as f(i) > 0 -> cost(i) <= cost(j) says most at the j whose cost is least."""
    extremes = []
    for fact in (fact for fact in context.facts if len(fact.variables) == 2 and not fact.is_from_library):
        conditions, conclusion = conditions_and_conclusion(fact.statement)
        if (sides := comparison(context.algebra, conclusion)) and sides.relation != "==":
            for op, side, other in (
                ("minimum", sides.larger, sides.smaller),
                ("maximum", sides.smaller, sides.larger),
            ):
                match general_variables(side):
                    case [label] if is_finite(variable_sort(label)) and all(
                        label not in term.names for term in (other, *conditions)
                    ):
                        extremes.append(context.names.shortened(Term(op, (side,), label)))
    return context.knowing((), about=extremes)


def with_greatest(context: Context, goal: Term) -> Context:
    """With the maximum of a function that a fact ties to itself, or of its size if the goal has abs."""
    present = symbols_in(context.view.unfolded(goal))
    for symbol in sorted(_circular(context), key=lambda symbol: symbol not in present):
        arguments, result = context.algebra.symbols[symbol]
        if len(arguments) == 1 and is_finite(arguments[0]) and result == REAL:
            value = Term("apply", (name(label := f"a:{arguments[0]}"),), symbol)
            is_about_size = any(part.op == "abs" for part in subterms(goal))
            greatest = Term("maximum", (call("abs", value) if is_about_size else value,), label)
            named = context.names.shortened(greatest)
            bound, _ = context.names.laws(str(named.label))
            members = (member for member in context.members if context.algebra.fits(member, label))
            witnesses = (m for m in members if (context.names.binder(m) or m).op == "choose")
            return context.knowing((bound.at({bound.variables[0]: m}) for m in witnesses), about=[named])
    return context
