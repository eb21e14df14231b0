"""Conditions on parameters in a common currency: the signs of irreducible factors."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symbolic.language.addends import addends
from symbolic.language.algebra import factorise, simplify
from symbolic.language.enclosure import SIGNS_OF
from symbolic.language.exact import Point, value_at
from symbolic.language.operators import FUNCTIONS
from symbolic.language.reals import sign
from symbolic.language.terms import TRUE, Term, call, compare

ANY_SIGN = frozenset({-1, 0, 1})
_RELATIONS = {frozenset(signs): relation for relation, signs in SIGNS_OF.items()}


class Sign(NamedTuple):
    """The factor's sign is one of `signs`."""

    factor: Term
    signs: frozenset[int]

    @property
    def relation(self) -> str:
        return _RELATIONS[self.signs]

    @property
    def condition(self) -> Term:
        return TRUE if self.signs == ANY_SIGN else compare(self.factor, self.relation, 0)


def signs_behind(comparison: Term, point: Point) -> list[Sign]:
    """Signs that hold at the point, and that imply the comparison (true there) wherever it is defined."""
    wanted = SIGNS_OF[comparison.op]
    factors = [
        (f, count, sign(value_at(f, point)))
        for f, count in sign_factors(comparison.args[0] - comparison.args[1])
    ]
    if zeros := [(factor, count) for factor, count, here in factors if here == 0]:
        (factor, count), *_ = zeros
        if len(factors) > 1 or count != 1:
            return [Sign(factor, frozenset({0}))]
        direction = _direction(comparison.args[0] - comparison.args[1], factor)
        return [Sign(factor, frozenset(s * direction for s in wanted))]
    found = []
    for factor, count, here in factors:
        either_side = count % 2 == 0 or {-1, 1} <= wanted
        signs = ({-1, 1} if either_side else {here}) | ({0} & wanted if count > 0 else set())
        found.append(Sign(factor, frozenset(signs)))
    return [item for item in found if item.signs != ANY_SIGN]


def _direction(term: Term, factor: Term) -> int:
    """The sign of term/factor if that is a constant, and otherwise 0."""
    ratio = simplify(term / factor)
    return 0 if ratio.names else sign(value_at(ratio, {}))


def sign_factors(term: Term) -> Iterator[tuple[Term, int]]:
    """The factors whose signs fix the term's, with multiplicities. Those of one sign are left out."""
    for factor, count in factorise(term)[1] if term.names else ():
        parts = list(addends(factor))
        if not factor.names or all(c > 0 and _is_positive(part) for c, part in parts):
            continue
        if len(parts) == 2 and all(_is_positive(part) for _, part in parts):
            # One exponential less another has the sign of the difference of their logarithms.
            first, second = (call("log", abs(c) * part) for c, part in parts)
            alike = first - second
        elif factor.op == "log":
            (argument,) = factor.args
            alike = (argument.args[0] ** 2 if argument.op == "abs" else argument) - 1
        elif factor.op in FUNCTIONS and FUNCTIONS[factor.op].increasing and FUNCTIONS[factor.op].parity:
            (alike,) = factor.args
        else:
            yield factor, count
            continue
        yield from ((inner, count * times) for inner, times in sign_factors(alike))


def _is_positive(term: Term) -> bool:
    if term.op == "mul":
        return all(map(_is_positive, term.args))
    return term.op == "exp" or (not term.names and value_at(term, {}) > 0)
