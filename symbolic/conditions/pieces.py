"""The smooth piece of a piecewise term on which a point lies."""

from __future__ import annotations

import contextlib
import math
from typing import NamedTuple

from symbolic.language.algebra import simplify
from symbolic.language.enclosure import SIGNS_OF
from symbolic.language.exact import Point, Undefined, holds_at, value_at
from symbolic.language.operators import PIECEWISE, requirement, split
from symbolic.language.reals import term_of
from symbolic.language.terms import (
    COMPARISONS,
    ONE,
    ZERO,
    Term,
    all_of,
    compare,
    conjuncts,
    opposite,
    rewrite,
    subterms,
)


class SmoothPiece(NamedTuple):
    """Wherever `guard` holds, the piecewise term equals `term`."""

    term: Term
    guard: Term


def has_cases(term: Term) -> bool:
    return any((node.op == "if" or node.op in PIECEWISE) and node.names for node in subterms(term))


def given_order(term: Term, condition: Term) -> Term:
    """The term without the cases that an `a < b` among the condition's parts rules out."""
    signs = {
        sides: sign
        for part in conjuncts(condition)
        if part.op == "<"
        for sides, sign in ((part.args, -1), (part.args[::-1], 1))
    }

    def step(node: Term) -> Term:
        if node.op == "if" and (test := node.args[0]).op in COMPARISONS and test.args in signs:
            return node.args[1 if signs[test.args] in SIGNS_OF[test.op] else 2]
        return node

    return rewrite(term, step) if signs else term


def piece_at(term: Term, point: Point) -> SmoothPiece:
    """The term must be defined at the point. The piece is simplified."""
    resolver = _Resolver(point)
    smooth = simplify(resolver.resolve(term))
    if has_cases(smooth):  # simplifying sqrt(t^2) or a logarithm brings in absolute values
        smooth = simplify(resolver.resolve(smooth))
    return SmoothPiece(smooth, all_of(resolver.guards))


def reasons_at(condition: Term, point: Point) -> list[Term]:
    """Comparisons without cases that hold at the point, and that force the condition to come out as it does.

    Wherever they all hold, the condition is undefined, or has the truth value that it has at the point.
    If it is undefined at the point, it is undefined there too.
    """
    resolver = _Resolver(point)
    with contextlib.suppress(Undefined):
        resolver.takes(condition)
    return resolver.guards


class _Resolver:
    def __init__(self, point: Point) -> None:
        self._point = point
        self._resolved: dict[Term, Term] = {}
        self.guards: list[Term] = []
        """In the order of evaluation, so that each is defined where the earlier ones hold."""

    def resolve(self, term: Term) -> Term:
        if term not in self._resolved:
            self._resolved[term] = smooth = self._resolve(term)
            self._resolved.setdefault(smooth, smooth)
        return self._resolved[term]

    def takes(self, condition: Term) -> bool:
        match condition.op:
            case "not":
                return not self.takes(condition.args[0])
            case "and":
                return all(map(self.takes, condition.args))
            case "or":
                return any(map(self.takes, condition.args))
        comparison = condition.with_args(map(self.resolve, condition.args))
        taken = holds_at(comparison, self._point)
        self.guards.append(comparison if taken else opposite(comparison))
        return taken

    def _resolve(self, term: Term) -> Term:
        if term.op == "if":
            return self.resolve(term.args[1 if self.takes(term.args[0]) else 2])
        args = [self.resolve(arg) for arg in term.args]
        if cases := split(term.with_args(args)):
            condition, then, otherwise = cases
            sides = [self.resolve(side) for side in condition.args]
            holds = holds_at(condition.with_args(sides), self._point)
            self.guards.append(condition.with_args(sides if holds else sides[::-1]))
            return self.resolve(then if holds else otherwise)
        match term.op:
            case "floor":
                whole = term_of(value_at(term, self._point))
                self.guards += [compare(whole, "<=", args[0]), compare(args[0], "<", whole + 1)]
                return whole
            case "pow" if args[1].op != "number" and value_at(args[0], self._point) <= 0:
                return self._power_of_non_positive(*args)
        smooth = term.with_args(args)
        if (needed := requirement(smooth)) and not holds_at(needed, self._point):
            self.guards.append(opposite(needed))
            raise Undefined(needed.args[0], "is outside the domain")
        return smooth

    def _power_of_non_positive(self, base: Term, exponent: Term) -> Term:
        """0^p and (−1)^p have cases in p."""
        if self.takes(compare(base, "<", 0)):
            whole = term_of(math.floor(value_at(exponent, self._point)))
            if self.takes(compare(exponent, "==", whole)):
                return base**whole
            self.guards += [compare(whole, "<", exponent), compare(exponent, "<", whole + 1)]
        elif self.takes(compare(base, "==", 0)) and self.takes(compare(exponent, ">=", 0)):
            return ZERO if self.takes(compare(exponent, ">", 0)) else ONE
        raise Undefined(base, "cannot be raised to that power")
