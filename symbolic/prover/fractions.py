"""Clearing denominators."""

from __future__ import annotations

from symbolic.language.terms import Term, add, compare, number
from symbolic.prover.context import Context, Prove
from symbolic.prover.factoring import written_out
from symbolic.prover.facts import Fact, Step
from symbolic.prover.identities import is_nonzero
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
    cleared = add(
        times(
            [
                number(value),
                *(a for a in monomial if a != inverse),
                *[bottom] * (degree - monomial.count(inverse)),
            ]
        )
        for monomial, value in gap.items()
    )
    polynomial = simple(context, cleared)
    larger = written_out({monomial: value for monomial, value in polynomial.items() if value > 0})
    smaller = written_out({monomial: -value for monomial, value in polynomial.items() if value < 0})
    if not (shown := prove(context, compare(larger, sides.relation, smaller))):
        return None
    part = Multiple((), larger, smaller, inverse**degree, (shown, reason), sides.relation == "==")
    if simple(context, sides.gap - part.gap):
        return Step(goal, (shown, reason))
    step = concluded(context, goal, sides.gap, [part])
    if sides.relation != ">":
        return step
    strictly = Step(compare(part.gap, ">", 0), part.uses)
    return Step(goal, (strictly, *step.uses[1:]))
