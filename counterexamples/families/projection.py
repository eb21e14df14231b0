"""A failing point that moves with the parameters.

Where a member of a family fails, its neighbours fail nearby, but seldom at the same payoffs. Writing the
payoffs in terms of the parameters (as a kink, a vertex, or halfway between two of those) lets one point
rule out a whole piece of the parameter space. Any choice is sound; a good one makes the search end.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from symbolic.conditions.outcome import Domain
from symbolic.conditions.pieces import reasons_at
from symbolic.conditions.points import violates
from symbolic.conditions.signs import sign_factors
from symbolic.language.algebra import cancels, simplify
from symbolic.language.exact import Point, Undefined, value_at
from symbolic.language.reals import Number, term_of
from symbolic.language.terms import Term, all_of, name, substitute

_WAYS_BETWEEN = (Fraction(1, 2), Fraction(1, 3), Fraction(3, 4))


def moving_point(claim: Term, inside: Term, point: Point, payoffs: Sequence[str]) -> dict[str, Term]:
    """The `payoffs` in terms of the other names, such that `inside` holds and the claim still fails."""
    terms: dict[str, Term] = {}
    for payoff in reversed(payoffs):
        domain = Domain({}, inside)
        choice = term_of(point[payoff])
        for candidate, value in _candidates(all_of([inside, claim]), point, payoff):
            if violates(claim, domain, {**point, payoff: value}):
                choice, point = candidate, {**point, payoff: value}
                break
        claim, inside = (substitute(term, {payoff: choice}) for term in (claim, inside))
        terms = {key: substitute(term, {payoff: choice}) for key, term in terms.items()} | {payoff: choice}
    return {key: simplify(term) for key, term in terms.items()}


def _candidates(condition: Term, point: Point, payoff: str) -> list[tuple[Term, Number]]:
    landmarks: dict[Number, Term] = {}
    for term in sorted(_landmarks(condition, point, payoff), key=lambda term: term.size):
        try:
            landmarks.setdefault(value_at(term, point), term)
        except Undefined:
            continue
    between = [
        (simplify(landmarks[a] + (landmarks[b] - landmarks[a]) * way), a + (b - a) * way)
        for a, b in pairwise(sorted(landmarks))
        if a <= point[payoff] <= b
        for way in _WAYS_BETWEEN
    ]
    return [(term, value) for value, term in landmarks.items()] + between


def _landmarks(condition: Term, point: Point, payoff: str) -> Iterator[Term]:
    """The zeros of the factors that are linear in the payoff, and the vertices of quadratic ones."""
    guards = [guard for guard in reasons_at(condition, point) if payoff in guard.names]
    differences = dict.fromkeys(guard.args[0] - guard.args[1] for guard in guards)
    for factor in dict.fromkeys(factor for term in differences for factor, _ in sign_factors(term)):
        if payoff not in factor.names:
            continue
        below, at_zero, above = (substitute(factor, {payoff: value}) for value in (-1, 0, 1))
        slope, bend, t = (above - below) / 2, (above + below) / 2 - at_zero, name(payoff)
        if cancels(factor - at_zero - slope * t):
            yield simplify(-at_zero / slope)
        elif cancels(factor - at_zero - slope * t - bend * t**2):
            yield simplify(-slope / (2 * bend))
