"""Clearing denominators."""

from __future__ import annotations

from symbolic.language.terms import ZERO, Term, add, compare, number
from symbolic.prover.context import Context, Prove
from symbolic.prover.factoring import written_out
from symbolic.prover.facts import Fact, Inference
from symbolic.prover.identities import is_nonzero
from symbolic.prover.instances import follows
from symbolic.prover.multiples import Multiple
from symbolic.prover.rewriting import concluded, simple
from symbolic.tactics.monomials import Comparison, times


def by_clearing(context: Context, goal: Term, sides: Comparison, prove: Prove) -> Fact | None:
    """Multiply both sides by a denominator that stands outside all sums."""
    gap = simple(context, sides.gap)
    inverse = next((atom for monomial in gap for atom in monomial if atom.op == "div"), None)
    if not inverse:
        return None
    bottom, degree = inverse.args[1], max(monomial.count(inverse) for monomial in gap)
    if sides.relation == "==":
        reason = is_nonzero(context, bottom)
    else:
        reason = prove(context, compare(bottom, ">", 0))
    if not reason or not is_nonzero(context := context.knowing([reason]), bottom):
        return None
    larger, smaller = _cleared(context, sides, inverse, degree)
    if not (shown := prove(context, compare(larger, sides.relation, smaller))):
        return None
    if plainly := follows(context, goal, [shown, reason]):
        return plainly
    part = Multiple((), larger, smaller, inverse**degree, (shown, reason), sides.relation == "==")
    if simple(context, sides.gap - part.gap):
        return Inference(goal, (shown, reason))
    step = concluded(context, goal, sides.gap, [part])
    if sides.relation != ">":
        return step
    return Inference(goal, (Inference(compare(part.gap, ">", 0), part.uses), *step.uses[1:]))


def _cleared(context: Context, sides: Comparison, inverse: Term, degree: int) -> tuple[Term, Term]:
    """The two sides, as they were written if that will do."""
    bottom, gap = inverse.args[1], simple(context, sides.gap)
    larger, smaller = (_multiplied(context, side, bottom) for side in (sides.larger, sides.smaller))
    if degree == 1 and not any(inverse in monomial for monomial in context.polynomial(larger - smaller)):
        return larger, smaller
    cleared = add(
        times([number(value), *(a for a in m if a != inverse), *[bottom] * (degree - m.count(inverse))])
        for m, value in gap.items()
    )
    polynomial = simple(context, cleared)
    larger = written_out({monomial: value for monomial, value in polynomial.items() if value > 0})
    return larger, written_out({monomial: -value for monomial, value in polynomial.items() if value < 0})


def _multiplied(context: Context, term: Term, bottom: Term) -> Term:
    if term.op in ("add", "neg"):
        return term.with_args(_multiplied(context, arg, bottom) for arg in term.args)
    if term.op == "div" and context.polynomial(term.args[1]) == context.polynomial(bottom):
        return term.args[0]
    return term if term == ZERO else term * bottom
