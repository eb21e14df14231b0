"""Pandora's box (Weitzman 1979) as an arm: it holds a prize v with chance p, and one opening shows which.

SymPy derives each closed form from the indifference equation, and each is then checked by exact cancellation.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import sympy

from symbolic.deadline import Deadline, Effort
from symbolic.errors import InputError, InternalError
from symbolic.gittins.arm import Entry
from symbolic.gittins.formulas import check_expansion, factors, quotient
from symbolic.gittins.ranking import check_names_differ
from symbolic.language.algebra import cancels
from symbolic.language.sympy_terms import to_sympy
from symbolic.language.terms import ONE, TRUE, Term, all_of, compare, name, substitute

CHANCE, PRIZE, DISCOUNT, LUMP = map(name, ("p", "v", "delta", "M"))
RIVAL_CHANCE = name("q")
_AN_HOUR = 3600
"""For Z3, which is stopped by its limit of effort long before."""


@dataclass(frozen=True)
class BoxFormulas:
    """In the names p, v and delta, and where it says so M or q."""

    opening: Term
    """The value of opening the box, with the option of a lump sum M between 0 and v/(1 − δ) afterwards."""
    retirement_value: Term
    """The M that equals `opening`."""
    index: Term
    limit: Term
    """Of the index as δ rises to 1, for p > 0."""
    value_of_experimenting: Term
    """The index less the mean."""
    lead_over_rival: Term
    """The index less that of a box with the same mean and the chance q."""


@cache
def box_formulas() -> BoxFormulas:
    mean = CHANCE * PRIZE
    opening = mean + DISCOUNT * (CHANCE * PRIZE / (1 - DISCOUNT) + (1 - CHANCE) * LUMP)
    (root,) = sympy.solve(to_sympy(opening - LUMP), to_sympy(LUMP))
    retirement_value = quotient(root)
    if not cancels(substitute(opening - LUMP, {"M": retirement_value})):
        raise InternalError(f"{retirement_value} does not solve the indifference equation")
    index = _simplified((1 - DISCOUNT) * retirement_value)
    positive = {"p": sympy.Symbol("p", positive=True)}
    limit = quotient(sympy.limit(to_sympy(index, positive), to_sympy(DISCOUNT), 1, "-"))
    if not cancels(substitute(index, {"delta": 1}) - limit):  # the index is continuous there
        raise InternalError(f"{index} does not tend to {limit}")
    rival = substitute(index, {"p": RIVAL_CHANCE, "v": mean / RIVAL_CHANCE})
    return BoxFormulas(
        opening, retirement_value, index, limit, _simplified(index - mean), _simplified(index - rival)
    )


class Limit(NamedTuple):
    value: Entry | Literal["unbounded", "ambiguous"]
    """It is ambiguous if the names can take the discount to 1 in more than one way."""
    proviso: Term = TRUE


@dataclass(frozen=True)
class Box:
    """A user's box. Its formulas may share names, with each other and with those of `BoxFormulas`."""

    chance: Term
    prize: Term
    discount: Term
    rival_chance: Term = ONE

    def __post_init__(self) -> None:
        check_names_differ(self._values.values())
        check_expansion(substitute(box_formulas().lead_over_rival, self._values))
        if any(term.op not in ("name", "number") for term in self._values.values()):
            self._check_possible()

    def value_of(self, formula: Term) -> Entry:
        """One of `BoxFormulas`, for this box."""
        return _entry(_simplified(substitute(formula, self._values)))

    def limit(self) -> Limit:
        """Of the index as the discount rises to 1. Whatever shares a name with the discount moves with it."""
        discount = sympy.Dummy(real=True)
        moving = {}
        if self.discount.names & (self.chance.names | self.prize.names):
            word, *others = sorted(self.discount.names)
            top, bottom = sympy.fraction(sympy.cancel(to_sympy(self.discount)))
            equation = sympy.Poly(top - discount * bottom, to_sympy(name(word)))
            if others or equation.degree() > 1:
                return Limit("ambiguous")
            if equation.degree() == 1:
                moving = {word: -equation.nth(0) / equation.nth(1)}
        box = {"p": to_sympy(self.chance, moving), "v": to_sympy(self.prize, moving), "delta": discount}
        index = sympy.cancel(to_sympy(box_formulas().index, box))
        top, bottom = (part.subs(discount, 1).expand() for part in sympy.fraction(index))
        if bottom == 0:
            return Limit("unbounded")
        provisos = [compare(factor, "!=", 0) for factor, _ in factors(bottom)[1]]
        return Limit(_entry(quotient(top / bottom)), all_of(provisos))

    @property
    def _values(self) -> dict[str, Term]:
        return {"p": self.chance, "v": self.prize, "delta": self.discount, "q": self.rival_chance}

    def _check_possible(self) -> None:
        from symbolic.gittins.cases import may_hold

        ranges = [
            *(compare(0, "<=", term) for term in (self.chance, self.prize, self.discount)),
            *(compare(term, "<=", 1) for term in (self.chance, self.rival_chance)),
            compare(self.discount, "<", 1),
            compare(0, "<", self.rival_chance),
        ]
        domain = all_of(condition for condition in ranges if condition.names)
        if not may_hold(domain, Deadline.after(_AN_HOUR).within(Effort.BRIEF)):
            raise InputError(f"no values of the names meet all of {domain}")


def _entry(term: Term) -> Entry:
    return term.value if term.op == "number" else term


def _simplified(term: Term) -> Term:
    short = quotient(to_sympy(term))
    if not cancels(term - short):
        raise InternalError(f"SymPy turned {term} into {short}, which differs")
    return short
