"""Equality cases and rest points: where a sum of non-negative terms is 0, each term is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from symbolic.kernel.sorts import REAL, Symbol, is_finite, variable_sort
from symbolic.kernel.syntax import symbols_in
from symbolic.language.terms import FALSE, ONE, Term, compare, name
from symbolic.prover.comparisons import QUICK, nonnegative
from symbolic.prover.context import Context, remembered
from symbolic.prover.facts import Fact, Inference
from symbolic.prover.instances import relevant
from symbolic.prover.multiples import Multiple
from symbolic.prover.rewriting import concluded, simple, symmetries, totals
from symbolic.prover.signs import sign
from symbolic.prover.suggestions import switches
from symbolic.prover.terms_of_sums import one_term
from symbolic.tactics.monomials import Index, comparison, conditions_and_conclusion

_MAX_HYPOTHESES = 8


def vanishing_terms(context: Context, goal: Term) -> Iterator[tuple[Fact, ...]]:
    """Where the facts leave no room for a sum of non-negative terms to be positive, each term is 0."""
    return filter(None, (_vanishing(context, known) for known in _first_hypotheses(context, goal)))


@remembered
def _first_hypotheses(context: Context, goal: Term) -> list[Multiple]:
    return list(islice(_hypotheses(context, goal), _MAX_HYPOTHESES))


@remembered
def _vanishing(context: Context, known: Multiple) -> tuple[Fact, ...]:
    others = context.forgetting(known.uses[0]) if known.is_equation else context
    for multiple in (known, known.scaled(Fraction(-1))) if known.is_equation else (known,):
        if (parts := nonnegative(others, -multiple.gap, QUICK)) is not None:
            reasons = (multiple.fact(), *concluded(others, FALSE, -multiple.gap, parts).uses)
            return tuple(_each_term_zero(context, [multiple, *parts], reasons))
    return ()


def _each_term_zero(context: Context, parts: Sequence[Multiple], reasons: tuple[Fact, ...]) -> Iterator[Fact]:
    for part in parts:
        if part.indices and not part.is_equation and not any(index.end for index in part.indices):
            bound = one_term(context, part.indices, part.summand, part.uses)
            whole = Inference(compare(bound.statement.args[1], "<=", 0), reasons)
            yield Inference(
                compare(bound.statement.args[0], "<=", 0), (bound, whole), "each term of a zero sum is 0"
            )


def _hypotheses(context: Context, goal: Term) -> Iterator[Multiple]:
    """The facts about sums as they stand, and then the general facts weighted and summed."""
    plain = (
        rule
        for rule in totals(context)
        if all(f.op == "apply" for f in context.algebra.opened(rule.pattern).factors)
    )
    routine = {rule.fact for rule in (*plain, *symmetries(context))}
    for fact in relevant(context, [goal], 1, [fact for fact in context.facts if not fact.variables]):
        sides = comparison(context.algebra, fact.statement)
        if sides and routine.isdisjoint(fact.ancestry()) and context.view.sums_in([sides.gap]):
            yield Multiple((), sides.larger, sides.smaller, uses=(fact,), is_equation=sides.relation == "==")
    for fact in context.facts:
        conditions, conclusion = conditions_and_conclusion(fact.statement)
        sides = comparison(context.algebra, conclusion)
        if not sides or fact in routine or len(fact.variables) != 1 or len(simple(context, sides.gap)) < 2:
            continue
        if is_finite(variable_sort(label := fact.variables[0])):
            is_equation = sides.relation == "=="
            for weight in _weights(context, fact, label):
                for switch, reasons in list(switches(context, conditions, ()))[-1:]:
                    signs = [] if is_equation or weight == ONE else [sign(context, weight)]
                    if all(signs):
                        uses = (fact, *reasons, *filter(None, signs))
                        yield Multiple(
                            (Index(label),), sides.larger, sides.smaller, weight * switch, uses, is_equation
                        )


def _weights(context: Context, fact: Fact, label: str) -> Iterator[Term]:
    yield ONE
    present = symbols_in(*(context.view.unfolded(f.statement) for f in context.facts))
    for symbol in [*sorted(present), *(definition.title for definition in context.view.definitions)]:
        if context.algebra.symbols.get(symbol) == Symbol((variable_sort(label),), REAL):
            yield Term("apply", (name(label),), symbol)
