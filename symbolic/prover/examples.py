"""Proving that something exists, by trying the members at hand and the best ones."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from symbolic.kernel.sorts import NAT, is_finite, variable_sort
from symbolic.kernel.syntax import body_at
from symbolic.language.terms import ONE, ZERO, Term, compare, name
from symbolic.prover.context import Context, Prove
from symbolic.prover.facts import Block, Fact
from symbolic.prover.instances import numbers_in
from symbolic.tactics.monomials import comparison, general_variables, parts_of, symbols_of

_MAX_EXAMPLES = 8


def by_example(context: Context, goal: Term, prove: Prove) -> Fact | None:
    fitting = (value for value in _examples(context, goal) if context.algebra.fits(value, str(goal.label)))
    for value in islice(dict.fromkeys(fitting), _MAX_EXAMPLES):
        if shown := prove(context, body_at(goal, value)):
            return Block(goal, "take", compare(name(str(goal.label)), "==", value), shown)
    return None


def _examples(context: Context, goal: Term) -> Iterator[Term]:
    label, sort = str(goal.label), variable_sort(goal.label)
    parts = [part for part, bound in parts_of(goal.args[0]) if bound.isdisjoint(part.names)]
    comparisons = [sides for part in parts if (sides := comparison(context.algebra, part))]
    for sides in comparisons:
        for one, other in ((sides.larger, sides.smaller), (sides.smaller, sides.larger)):
            if one == name(label) and label not in other.names:
                yield from (other, other + 1, other / 2) if sides.relation == ">" else (other,)
    if not is_finite(sort):
        terms = [goal, *(fact.statement for fact in context.facts if not fact.variables)]
        numbers = numbers_in(context, [atom for term in terms for atom in context.view.atoms(term)])
        atoms = (atom for fact in context.facts for atom in context.view.atoms(fact.statement))
        yield from (atom for atom in atoms if context.names.binder(atom) and not general_variables(atom))
        yield from (name(other) for other in sorted(goal.names))
        yield from (*numbers, ZERO, ONE)
        return
    yield from (*context.members_of(goal), *context.members)
    scores = [sides.gap for sides in comparisons if label in sides.gap.names]
    for part, bound in parts_of(context.view.unfolded(goal.args[0])):
        scores += [part] if part.op == "apply" and part.names == {label} and label not in bound else []
    mentioned = frozenset[str]().union(*(symbols_of(fact.statement) for fact in context.facts))
    for symbol in sorted(mentioned):
        if context.algebra.symbols[symbol].arguments == (sort,):
            scores.append(Term("apply", (name(label),), symbol))
    for op in ("argmax", "argmin"):
        for score in dict.fromkeys(scores):
            if context.algebra.sort(score) in (NAT, "Real"):
                yield context.names.shortened(Term(op, (score,), label))
