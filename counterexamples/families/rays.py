"""What holds just after the start of a ray, as conditions on the parameters alone.

A smooth function of the step has, for all small steps, the sign of its first derivative at 0 that is not
zero. Derivatives at one point give plainer conditions than values at several: linear ones where a kink
moves with the parameters, and ones with a single exponential where each value would bring another.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from symbolic.language.algebra import simplify
from symbolic.language.calculus import NotSmooth, derivative
from symbolic.language.enclosure import SIGNS_OF
from symbolic.language.exact import Point, Undefined, holds_at, value_at
from symbolic.language.operators import requirement, requirements
from symbolic.language.reals import sign
from symbolic.language.terms import ONE, ZERO, Term, compare, name, rewrite, substitute, subterms

STEP = name("step ")
"""The distance along the ray, under a name that no user can type."""
SMALL_STEP: Point = {str(STEP.label): Fraction(1, 2**16)}

_HIGHEST_ORDER = 5
_MAX_NODES = 3_000


def moves(term: Term) -> bool:
    return STEP.label in term.names


def for_small_steps(comparisons: Sequence[Term], member: Point) -> list[list[Term]]:
    """Conjunctions, each of which makes all the comparisons hold for every small enough positive step.

    One of them holds at the member. There are none if that could not be arranged.
    """
    *guards, last = comparisons
    try:
        shared = [
            reason
            for guard in guards
            for reason in (_Germ(guard, member).reasons() if moves(guard) else [guard])
        ]
        endings = _Germ(last, member).alternatives() if moves(last) else [[last]]
        return [shared + reasons for reasons in endings]
    except (NotSmooth, Undefined):
        return []


class _Germ:
    """A comparison near step 0: the derivatives there of the difference between its sides."""

    def __init__(self, comparison: Term, member: Point) -> None:
        self._wanted, self._member = SIGNS_OF[comparison.op], member
        self._comparison = comparison
        function = simplify(comparison.args[0] - comparison.args[1])
        self._smoothness = [_at_start(needed) for needed in _smoothness(function)]
        if not all(holds_at(needed, member) for needed in self._smoothness):
            raise NotSmooth(function)
        self._derivatives: list[Term] = []
        while function != ZERO and len(self._derivatives) <= _HIGHEST_ORDER and function.size <= _MAX_NODES:
            self._derivatives.append(simplify(_at_start(function)))
            function = simplify(derivative(function, str(STEP.label)))
        self._is_polynomial = function == ZERO

    def reasons(self) -> list[Term]:
        signs = [sign(value_at(term, self._member)) for term in self._derivatives]
        order = next((order for order, found in enumerate(signs) if found), None)
        if order is None and self._is_polynomial and 0 in self._wanted:
            return self._smoothness + [compare(t, self._comparison.op, 0) for t in self._derivatives]
        if order is None or signs[order] not in self._wanted:
            raise NotSmooth(self._comparison)
        if self._comparison.op == "!=":
            return [*self._smoothness, compare(self._derivatives[order], "!=", 0)]
        side = ">" if signs[order] > 0 else "<"
        earlier = [compare(term, f"{side}=", 0) for term in self._derivatives[:order]]
        return [*self._smoothness, *earlier, compare(self._derivatives[order], side, 0)]

    def alternatives(self) -> list[list[Term]]:
        """Each higher derivative at once, since no exact member may be found at which one of them is zero."""
        bends = [compare(term, "!=", 0) for term in self._derivatives[2:] if term != ZERO]
        if self._comparison.op == "!=" and any(holds_at(bend, self._member) for bend in bends):
            return [[*self._smoothness, bend] for bend in bends]
        return [self.reasons()]


def _smoothness(function: Term) -> Iterator[Term]:
    for node in subterms(function):
        if moves(node) and (needed := requirement(node)):
            strict = compare(needed.args[0], ">", 0) if needed.op == ">=" else needed
            yield from requirements(_at_start(strict))
            yield strict


def _at_start(term: Term) -> Term:
    def without_powers_of_one(node: Term) -> Term:
        return ONE if node.op == "pow" and simplify(node.args[0]) == ONE else node

    return rewrite(substitute(term, {str(STEP.label): 0}), without_powers_of_one)
