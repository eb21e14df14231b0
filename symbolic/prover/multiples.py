"""A fact multiplied by a weight and summed: the piece of which most proofs here are made."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from symbolic.language.terms import ONE, ZERO, Term, compare
from symbolic.prover.facts import Fact, Inference, Routine
from symbolic.tactics.monomials import Index, summed


@dataclass(frozen=True, eq=False)
class Multiple:
    """It says that coefficient*sum(indices: weight*(larger - smaller)) is at least 0, or equal to it."""

    indices: tuple[Index, ...]
    larger: Term
    smaller: Term = ZERO
    weight: Term = ONE
    uses: tuple[Fact, ...] = ()
    is_equation: bool = False
    coefficient: Fraction = Fraction(1)
    is_routine: bool = False
    is_plain: bool = False
    """Whether the checker can find it from its fact alone."""
    remark: str = ""

    @property
    def summand(self) -> Term:
        return self.coefficient * self.weight * (self.larger - self.smaller)

    @property
    def gap(self) -> Term:
        return summed(self.indices, self.summand)

    def scaled(self, factor: Fraction) -> Multiple:
        """Only an equation may have a negative factor."""
        turned = replace(self, larger=self.smaller, smaller=self.larger) if factor < 0 else self
        return replace(turned, coefficient=self.coefficient * abs(factor))

    def fact(self) -> Inference:
        sides = (
            side if side == ZERO else summed(self.indices, self.weight * side)
            for side in (self.larger, self.smaller)
        )
        statement = compare(next(sides), "==" if self.is_equation else ">=", next(sides))
        return (Routine if self.is_routine else Inference)(statement, self.uses, self.remark)
