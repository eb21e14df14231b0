"""Fractions that grow too long to keep, as those of a quadratic recursion do within some fifteen steps."""

from __future__ import annotations

from flint import arb

from symbolic.kernel.syntax import PastLimit
from symbolic.language.balls import Precision, ball
from symbolic.language.exact import holds_at
from symbolic.language.operators import implementation
from symbolic.language.terms import COMPARISONS, FALSE, TRUE, Term, compare, name, number, subterms
from symbolic.structures.folding import Folding, bit_length

_EXACT_BITS = 10_000
_PRECISION = 2_000


class Rounding(Folding):
    """For proposals, where a near value will do."""

    def _folded(self, op: str, args: tuple[Term, ...]) -> Term:
        term = super()._folded(op, args)
        is_long = term.op == "number" and bit_length(term.value) > _EXACT_BITS
        return number(term.value.limit_denominator(2**200)) if is_long else term


class Enclosing(Folding):
    """For confirming. A long number goes by a name, which stands for a ball that is sure to hold it."""

    def __init__(self) -> None:
        super().__init__()
        self._balls: dict[Term, arb] = {}

    def _folded(self, op: str, args: tuple[Term, ...]) -> Term:
        if self._balls.keys().isdisjoint(args) or (op == "if" and args[0] in (TRUE, FALSE)):
            term = super()._folded(op, args)
            is_long = term.op == "number" and bit_length(term.value) > _EXACT_BITS
            return self._named(ball(term, _PRECISION)) if is_long else term
        if op == "clip":
            return self.make("min", self.make("max", *args[:2]), args[2])
        balls = [*map(self._ball, args)]
        with Precision(_PRECISION):
            if op not in COMPARISONS:
                return self._named(implementation(op, "arb")(*balls))
            difference = balls[0] - balls[1]
        sign = (difference > 0) - (difference < 0)
        if not sign and args[0] != args[1]:
            raise PastLimit("two long numbers are too close to be told apart")
        return TRUE if holds_at(compare(sign, op, 0), {}) else FALSE

    def _ball(self, term: Term) -> arb:
        if term in self._balls:
            return self._balls[term]
        if term.names or any(part.is_condition for part in subterms(term)):
            raise PastLimit("a long number meets a variable")
        return ball(term, _PRECISION)

    def _named(self, value: arb) -> Term:
        if not value.is_finite():
            raise PastLimit("a long number may be undefined")
        self._balls[label := name(f"~{len(self._balls)}")] = value
        return label
