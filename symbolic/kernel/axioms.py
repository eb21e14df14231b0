"""All that the kernel takes as known, beyond its rules, the normal form and real arithmetic."""

from __future__ import annotations

from collections.abc import Mapping

from symbolic.kernel.sorts import NAT, REAL, Symbol, function_sort, split_sort
from symbolic.kernel.syntax import Rejected, body_at, fresh, implies, sort_of
from symbolic.language.terms import Term, all_of, call, compare, name


def laws(term: Term, symbols: Mapping[str, Symbol]) -> list[Term]:
    """What the term's outermost operator means. A binder's variable is free in a law where it can be any.

    `choose` gives some value that meets its condition if there is one, and `argmax` some best member. Which
    one depends only on the condition, or on the values compared.
    """
    match term.op, term.args:
        case "choose", [condition]:
            return [call("implies", condition, body_at(term, term))]
        case "some", [condition]:
            example = body_at(term, Term("choose", (condition,), term.label))
            return [call("implies", condition, term), call("implies", term, example)]
        case "all", [condition]:
            hardest = body_at(term, Term("choose", (call("not", condition),), term.label))
            return [call("implies", term, condition), call("implies", hardest, term)]
        case "argmax", [value]:
            return [compare(value, "<=", body_at(term, term))]
        case "==", [left, right] if parts := split_sort(sort_of(left, symbols)):
            point = name(fresh(f"c:{parts[0]}", term.names))
            agree = compare(call("at", left, point), "==", call("at", right, point))
            return [implies(_bind("all", point, agree), term)]
    raise Rejected("no law is about this", term)


def _bind(op: str, variable: Term, body: Term) -> Term:
    return Term(op, (body,), variable.label)


SYMBOLS = {
    "axiom.f": Symbol(("A",), REAL),
    "axiom.g": Symbol(("A", "B"), REAL),
    "axiom.member": Symbol((REAL,), NAT),
}
"""Nothing is assumed of these, so any formulas, at any finite sorts, can be put for them."""


def axioms() -> dict[str, Term]:
    u, v, bound = name("u:Real"), name("v:Real"), name("b:Real")
    i, j, k, z = name("i:A"), name("j:A"), name("k:B"), name(f"z:{function_sort('A', 'B')}")

    def f(point: Term) -> Term:
        return Term("apply", (point,), "axiom.f")

    def g(*points: Term) -> Term:
        return Term("apply", points, "axiom.g")

    def exp(x: Term) -> Term:
        return call("exp", x)

    def is_upper_bound(x: Term) -> Term:
        return _bind("all", u, implies(is_member, compare(u, "<=", x)))

    root = call("sqrt", u)
    is_member = compare(Term("apply", (u,), "axiom.member"), "==", 1)
    is_least = _bind("all", bound, implies(is_upper_bound(bound), compare(v, "<=", bound)))
    others = _bind("prod", i, call("if", compare(i, "==", j), 1, f(i)))
    return {
        "sqrt_squared": implies(
            compare(u, ">=", 0), all_of([compare(root, ">=", 0), compare(root**2, "==", u)])
        ),
        "exp_bound": all_of([compare(exp(u), ">", 0), compare(exp(u), ">=", 1 + u)]),
        "exp_sum": compare(exp(u + v), "==", exp(u) * exp(v)),
        "exp_log": implies(compare(u, ">", 0), compare(exp(call("log", u)), "==", u)),
        "one_factor": compare(_bind("prod", i, f(i)), "==", f(j) * others),
        "independence": compare(
            _bind("prod", i, _bind("sum", k, g(i, k))),
            "==",
            _bind("sum", z, _bind("prod", i, g(i, call("at", z, i)))),
        ),
        "supremum": implies(
            all_of([_bind("some", u, is_member), _bind("some", bound, is_upper_bound(bound))]),
            _bind("some", v, all_of([is_upper_bound(v), is_least])),
        ),
    }
