"""Getting rid of a root, a logarithm or an exponential that stands outside the sums."""

from __future__ import annotations

from symbolic.kernel.normal import Polynomial
from symbolic.language.terms import Term, call, compare
from symbolic.prover.context import Context, Prove
from symbolic.prover.factoring import written_out
from symbolic.prover.facts import Fact, Inference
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
    larger = written_out({m: value for m, value in gap.items() if value > 0})
    smaller = written_out({m: -value for m, value in gap.items() if value < 0})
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
