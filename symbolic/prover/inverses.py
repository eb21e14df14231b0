"""Getting rid of a denominator, a root or a logarithm that stands outside the sums."""

from __future__ import annotations

from symbolic.kernel.normal import Polynomial, times
from symbolic.language.terms import ZERO, Term, add, call, compare, number
from symbolic.prover.context import Context, Prove
from symbolic.prover.factoring import written_out
from symbolic.prover.facts import Fact, Inference
from symbolic.prover.identities import is_nonzero
from symbolic.prover.instances import follows
from symbolic.prover.multiples import Multiple
from symbolic.prover.rewriting import concluded, simple
from symbolic.tactics.monomials import Comparison


def by_squaring(context: Context, goal: Term, sides: Comparison, prove: Prove) -> Fact | None:
    """a <= b if b is not negative and a^2 <= b^2."""
    gap = simple(context, sides.gap)
    roots = {
        monomial: value for monomial, value in gap.items() if any(atom.op == "sqrt" for atom in monomial)
    }
    if not roots:
        return None
    above = {m: value for m, value in roots.items() if value > 0} or {
        m: v for m, v in gap.items() if m not in roots
    }
    larger, smaller = (
        written_out(above),
        written_out({m: -value for m, value in gap.items() if m not in above}),
    )
    if _roots_in(simple(context, larger**2 - smaller**2)) >= len(roots):
        return None
    nonnegative = prove(context, compare(larger, ">=", 0))
    squares = nonnegative and prove(context, compare(larger**2, sides.relation, smaller**2))
    return (
        nonnegative and squares and _restated(context, goal, sides, larger, smaller, (nonnegative, squares))
    )


def _roots_in(polynomial: Polynomial) -> int:
    return sum(any(atom.op == "sqrt" for atom in monomial) for monomial in polynomial)


def by_exponentials(context: Context, goal: Term, sides: Comparison, prove: Prove) -> Fact | None:
    """a <= b if exp(a) <= exp(b), in which the logarithms outside the sums have gone."""
    gap = simple(context, sides.gap)
    logarithms = [m for m in gap if any(atom.op == "log" for atom in m)]
    if not logarithms or any(len(m) > 1 or gap[m].denominator != 1 for m in logarithms):
        return None
    larger, smaller = _by_sign(gap)
    raised = compare(call("exp", larger), sides.relation, call("exp", smaller))
    if any(atom.op == "log" for m in simple(context, raised.args[0] - raised.args[1]) for atom in m):
        return None
    if not (shown := prove(context, raised)):
        return None
    monotone = context.view.lemma("exp_increasing", u=larger, v=smaller)
    return _restated(context, goal, sides, larger, smaller, (shown, monotone))


def _restated(
    context: Context, goal: Term, sides: Comparison, larger: Term, smaller: Term, uses: tuple[Fact, ...]
) -> Fact:
    """The goal, from reasons for the same comparison with its terms moved from side to side."""
    moved = Inference(compare(larger, sides.relation, smaller), uses)
    return Inference(goal, (moved, *concluded(context, goal, sides.gap - (larger - smaller)).uses))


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
    return _by_sign(simple(context, cleared))


def _by_sign(gap: Polynomial) -> tuple[Term, Term]:
    """What is added, and what is taken away."""
    larger = written_out({monomial: value for monomial, value in gap.items() if value > 0})
    return larger, written_out({monomial: -value for monomial, value in gap.items() if value < 0})


def _multiplied(context: Context, term: Term, bottom: Term) -> Term:
    if term.op in ("add", "neg"):
        return term.with_args(_multiplied(context, arg, bottom) for arg in term.args)
    if term.op == "div" and context.polynomial(term.args[1]) == context.polynomial(bottom):
        return term.args[0]
    return term if term == ZERO else term * bottom
