"""The smooth piece of a piecewise term on which a point lies."""

from __future__ import annotations

from typing import NamedTuple

from symbolic.language.algebra import simplify
from symbolic.language.exact import Point, holds_at, value_at
from symbolic.language.reals import term_of
from symbolic.language.terms import Term, all_of, call, compare, subterms

CASE_OPS = frozenset({"if", "min", "max", "clip", "abs", "floor"})


class Piece(NamedTuple):
    """Wherever `guard` holds, the piecewise term equals `term`."""

    term: Term
    guard: Term


def has_cases(term: Term) -> bool:
    return any(node.op in CASE_OPS and node.names for node in subterms(term))


def piece_at(term: Term, point: Point) -> Piece:
    """The term must be defined at the point. The piece is simplified."""
    resolver = _Resolver(point)
    smooth = simplify(resolver.resolve(term))
    if has_cases(smooth):  # simplifying sqrt(t^2) or a logarithm brings in absolute values
        smooth = simplify(resolver.resolve(smooth))
    return Piece(smooth, all_of(resolver.guards))


class _Resolver:
    def __init__(self, point: Point) -> None:
        self._point = point
        self._resolved: dict[Term, Term] = {}
        self.guards: list[Term] = []
        """In the order of evaluation, so that each is defined where the earlier ones hold."""

    def resolve(self, term: Term) -> Term:
        if term not in self._resolved:
            self._resolved[term] = self._resolve(term)
        return self._resolved[term]

    def _takes(self, condition: Term) -> bool:
        taken = holds_at(condition, self._point)
        self.guards.append(condition if taken else call("not", condition))
        return taken

    def _resolve(self, term: Term) -> Term:
        if term.op == "if":
            return self.resolve(term.args[1 if self._takes(term.args[0]) else 2])
        if term.op == "clip":
            return self.resolve(call("min", call("max", *term.args[:2]), term.args[2]))
        args = [self.resolve(arg) for arg in term.args]
        match term.op:
            case "abs":
                return args[0] if self._takes(compare(args[0], ">=", 0)) else -args[0]
            case "min" | "max":
                choose, relation = (min, "<=") if term.op == "min" else (max, ">=")
                best = choose(args, key=lambda arg: value_at(arg, self._point))
                self.guards += [compare(best, relation, arg) for arg in args if arg is not best]
                return best
            case "floor":
                whole = term_of(value_at(term, self._point))
                self.guards += [compare(whole, "<=", args[0]), compare(args[0], "<", whole + 1)]
                return whole
        return term.with_args(args)
