"""A combination as a calculation that leads from one side of the goal to the other, a fact at a time."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.kernel.normal import Polynomial, combined
from symbolic.language.terms import ZERO, Term, compare
from symbolic.prover.context import Context
from symbolic.prover.factoring import written_out
from symbolic.prover.facts import Combination, Fact, Inference, InferenceChain
from symbolic.prover.multiples import Multiple
from symbolic.prover.rewriting import concluded, simple

_LONGEST_LINE = 8
"""In monomials."""


def calculated(context: Context, goal: Term, gap: Term, parts: Sequence[Multiple]) -> Inference:
    """The goal, where its gap simplifies to what the parts' gaps add up to."""
    uses = concluded(context, goal, gap, parts).uses
    return Combination(goal, uses, calculation=_calculation(context, goal, parts))


def _calculation(context: Context, goal: Term, parts: Sequence[Multiple]) -> InferenceChain | None:
    (left, right), direction = goal.args, 1 if goal.op == "<=" else -1
    if not parts or not all(part.is_plain or part.smaller == ZERO for part in parts):
        return None
    current, end, links = simple(context, left), simple(context, right), []
    line, ordered = left, _ordered(context, current, parts, direction)
    for part in ordered:
        current = combined([(1, current), (direction, simple(context, part.gap))])
        if len(current) > _LONGEST_LINE:
            return None
        following = right if current == end and part is ordered[-1] else written_out(current)
        links += _links(context, line, following, part, direction)
        line = following
    return InferenceChain(goal, tuple(links)) if line == right else None


def _ordered(
    context: Context, start: Polynomial, parts: Sequence[Multiple], direction: int
) -> list[Multiple]:
    """Each time the part that leaves the shortest line, among those that take something out of it."""
    ordered, waiting = [], list(parts)
    while waiting:
        after = {part: combined([(1, start), (direction, simple(context, part.gap))]) for part in waiting}
        best = min(waiting, key=lambda part: (start.keys() <= after[part].keys(), len(after[part])))
        ordered.append(best)
        waiting.remove(best)
        start = after[best]
    return ordered


def _links(context: Context, line: Term, following: Term, part: Multiple, direction: int) -> list[Inference]:
    relation = "==" if part.is_equation else "<=" if direction > 0 else ">="
    if part.is_plain:
        routine = _routine(context, direction * (following - line) - part.gap)
        return [Inference(compare(line, relation, following), (*part.uses, *routine))]
    apart = following - part.gap if direction > 0 else following + part.gap
    dropped = Inference(compare(apart, relation, following), part.uses, part.remark)
    if apart == line or (
        following == ZERO and context.polynomial(line) == context.polynomial(apart) and not part.remark
    ):
        return [Inference(compare(line, relation, following), part.uses, part.remark)]
    return [Inference(compare(line, "==", apart), _routine(context, line - apart)), dropped]


def _routine(context: Context, zero: Term) -> tuple[Fact, ...]:
    return concluded(context, compare(zero, "==", 0), zero).uses
