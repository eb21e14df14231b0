"""A long condition, without the comparisons that its linear parts settle."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.conditions.region import Signs, linear_form, solutions, spelled_signs
from symbolic.conditions.signs import ANY_SIGN
from symbolic.conditions.solver import Session
from symbolic.deadline import Deadline
from symbolic.language.algebra import simplify
from symbolic.language.enclosure import SIGNS_OF
from symbolic.language.operators import requirements
from symbolic.language.smt import Encoding
from symbolic.language.terms import (
    COMPARISONS,
    FALSE,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    conjuncts,
    opposite,
    substitute,
)


def pruned(condition: Term, deadline: Deadline) -> Term:
    """An equivalent condition. One that is not defined everywhere is left alone, as its order matters."""
    if any(requirements(condition)):
        return condition
    return _spelled(_Pruner(deadline).within(_without_not(condition, True), []))


def _without_not(condition: Term, truth: bool) -> Term:
    if condition.op == "not":
        return _without_not(condition.args[0], not truth)
    if condition.op in ("and", "or"):
        join = all_of if (condition.op == "and") == truth else any_of
        return join(_without_not(part, truth) for part in condition.args)
    return condition if truth else opposite(condition)


class _Pruner:
    def __init__(self, deadline: Deadline) -> None:
        self._encoding, self._deadline = Encoding(), deadline
        self._session = Session(self._encoding)

    def within(self, condition: Term, known: Sequence[Term]) -> Term:
        """Equivalent to the condition wherever the known linear comparisons hold."""
        if condition.op not in ("and", "or"):
            return self._comparison(condition, known) if condition.op in COMPARISONS else condition
        join, absorbing = (all_of, FALSE) if condition.op == "and" else (any_of, TRUE)
        parts = list(condition.args)
        for place, part in enumerate(parts):
            # A part matters only where the others leave the answer open.
            others = filter(_is_linear, parts[:place] + parts[place + 1 :])
            assumed = list(others if condition.op == "and" else map(opposite, others))
            parts[place] = self.within(part, [*known, *assumed])
            if parts[place] == absorbing:
                return absorbing
        return join(parts)

    def _comparison(self, comparison: Term, known: Sequence[Term]) -> Term:
        pivots = solutions(part.args[0] - part.args[1] for part in known if part.op == "==")
        difference = simplify(substitute(comparison.args[0] - comparison.args[1], pivots))
        comparison = comparison.with_args([difference, ZERO])
        if _is_linear(comparison):
            for answer, other_way in ((TRUE, opposite(comparison)), (FALSE, comparison)):
                conditions = map(self._encoding.holds, [*known, other_way])
                if self._session.solve(self._deadline, *conditions) == "unsat":
                    return answer
        return comparison


def _spelled(condition: Term) -> Term:
    """Plain comparisons first, and then the longer parts."""
    if condition.op == "or":
        return any_of(sorted(map(_spelled, condition.args), key=lambda part: part.size))
    signs: Signs = {}
    others = []
    for part in conjuncts(condition):
        if part.op in COMPARISONS and part.names:
            difference, negative = part.args[0], simplify(-part.args[0])
            factor, side = (negative, -1) if negative in signs else (difference, 1)
            signs[factor] = signs.get(factor, ANY_SIGN) & {side * sign for sign in SIGNS_OF[part.op]}
        else:
            others.append(_spelled(part) if part.op == "or" else part)
    if not all(signs.values()):
        return FALSE
    return all_of([spelled_signs(signs), *sorted(others, key=lambda part: part.size)])


def _is_linear(condition: Term) -> bool:
    return condition.op in COMPARISONS and linear_form(condition.args[0] - condition.args[1]) is not None
