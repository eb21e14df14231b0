"""Pandora's box (Weitzman 1979) as an arm: it holds a prize v with chance p, and one opening shows which.

SymPy derives each closed form from the indifference equation, and each is then checked by exact cancellation.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import sympy

from symbolic.errors import InternalError
from symbolic.gittins.formulas import quotient
from symbolic.language.algebra import cancels
from symbolic.language.sympy_terms import to_sympy
from symbolic.language.terms import Term, name, substitute

CHANCE, PRIZE, DISCOUNT, LUMP = map(name, ("p", "v", "delta", "M"))
RIVAL_CHANCE = name("q")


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


def specialised(formula: Term, values: dict[str, Term]) -> Term:
    return _simplified(substitute(formula, values))


def _simplified(term: Term) -> Term:
    short = quotient(to_sympy(term))
    if not cancels(term - short):
        raise InternalError(f"SymPy turned {term} into {short}, which differs")
    return short
