"""Rounds late enough: powers of a discount factor vanish, and the Nats pass every bound."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from symbolic.kernel.sorts import NAT, REAL, variable_sort
from symbolic.language.terms import ONE, Term, call
from symbolic.prover.context import Context, Prove
from symbolic.prover.factoring import written_out
from symbolic.prover.facts import Fact
from symbolic.prover.lemmas import by_lemma
from symbolic.prover.signs import sign
from symbolic.tactics.monomials import (
    comparison,
    conditions_and_conclusion,
    general_variables,
    opened_parts,
    without,
)

_MAX_LEMMAS = 4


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
