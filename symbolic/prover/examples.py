"""Proving that something exists: by trying the members at hand, the best ones, and rounds late enough."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from symbolic.kernel.sorts import NAT, NUMBERS, REAL, is_finite, variable_sort
from symbolic.kernel.syntax import body_at, symbols_in
from symbolic.language.terms import ONE, ZERO, Term, call, compare, name
from symbolic.prover.context import Context, Prove
from symbolic.prover.factoring import written_out
from symbolic.prover.facts import Block, Fact
from symbolic.prover.instances import numbers_in
from symbolic.prover.lemmas import by_lemma
from symbolic.prover.signs import sign
from symbolic.tactics.matching import free_parts
from symbolic.tactics.monomials import (
    comparison,
    conditions_and_conclusion,
    general_variables,
    opened_parts,
    without,
)

_MAX_EXAMPLES = 8
_MAX_LEMMAS = 4


def by_example(context: Context, goal: Term, prove: Prove) -> Fact | None:
    fitting = (value for value in _examples(context, goal) if context.algebra.fits(value, str(goal.label)))
    for value in islice(dict.fromkeys(fitting), _MAX_EXAMPLES):
        if shown := prove(context, body_at(goal, value)):
            return Block(goal, "take", compare(name(str(goal.label)), "==", value), shown)
    return None


def _examples(context: Context, goal: Term) -> Iterator[Term]:
    label, sort = str(goal.label), variable_sort(goal.label)
    comparisons = [sides for part in free_parts(goal.args[0]) if (sides := comparison(context.algebra, part))]
    for sides in comparisons:
        for one, other in ((sides.larger, sides.smaller), (sides.smaller, sides.larger)):
            if one == name(label) and label not in other.names:
                yield from (other, other + 1, other / 2) if sides.relation == ">" else (other,)
    if not is_finite(sort):
        terms = [goal, *(fact.statement for fact in context.facts if not fact.variables)]
        numbers = numbers_in(context, context.view.atoms_in(terms))
        atoms = (atom for fact in context.facts for atom in context.view.atoms(fact.statement))
        yield from (atom for atom in atoms if context.names.binder(atom) and not general_variables(atom))
        yield from (name(other) for other in sorted(goal.names))
        yield from (*numbers, ZERO, ONE)
        return
    yield from (*context.members_of(goal), *context.members)
    scores = [sides.gap for sides in comparisons if label in sides.gap.names]
    parts = free_parts(context.view.unfolded(goal.args[0]))
    scores += [part for part in parts if part.op == "apply" and part.names == {label}]
    mentioned = symbols_in(*(fact.statement for fact in context.facts))
    for symbol in sorted(mentioned):
        if context.algebra.symbols[symbol].arguments == (sort,):
            scores.append(Term("apply", (name(label),), symbol))
    for op in ("argmax", "argmin"):
        for score in dict.fromkeys(scores):
            if context.algebra.sort(score) in NUMBERS:
                yield context.names.shortened(Term(op, (score,), label))


def late_rounds(context: Context, goal: Term, prove: Prove) -> Iterator[Fact]:
    """For a goal that some round exists, with a tolerance that is a positive variable or constant of it."""
    if variable_sort(goal.label) != NAT:
        return
    parts = list(dict.fromkeys(opened_parts(context.view.unfolded(goal))))
    plain = [
        part
        for part in parts
        if part.op in ("name", "apply") and not part.args and not general_variables(part)
    ]
    for eps in (part for part in plain if context.algebra.sort(part) == REAL and sign(context, part, ">")):
        statements = [*parts, *(fact.statement for fact in context.facts if not fact.is_from_library)]
        for base, factor in islice(dict.fromkeys(_powers(context, statements)), _MAX_LEMMAS):
            lemma = context.view.lemma("powers_vanish", b=base, eps=eps, u=call("abs", factor))
            yield from filter(None, [by_lemma(context, lemma, prove)])
        for constant in [ONE, *(part for part in plain if part != eps)][:_MAX_LEMMAS]:
            yield context.view.lemma("archimedes", u=constant / eps)


def _powers(context: Context, statements: list[Term]) -> Iterator[tuple[Term, Term]]:
    """The base of each power in a comparison, and all that multiplies it there."""
    for statement in statements:
        sides = comparison(context.algebra, conditions_and_conclusion(statement)[1])
        gap = context.polynomial(sides.gap) if sides else {}
        for power in dict.fromkeys(atom for monomial in gap for atom in monomial if atom.op == "prod_below"):
            factor = written_out({without(m, [power]) or (): value for m, value in gap.items() if power in m})
            if not general_variables(factor * power.args[0]) and power.label not in power.args[0].names:
                yield power.args[0], factor
