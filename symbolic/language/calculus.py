"""Derivatives of terms that have no cases."""

from __future__ import annotations

from symbolic.language.operators import OPERATORS, operator_named
from symbolic.language.terms import ONE, ZERO, Term, add, subterms


class NotSmooth(ArithmeticError):
    """The term has a case that turns on the variable."""


def is_differentiable(term: Term) -> bool:
    """Whether `derivative` is right, by any variable, wherever the term is defined."""
    return all(map(_is_differentiable_at_top, subterms(term)))


def _is_differentiable_at_top(node: Term) -> bool:
    if not (node.names and node.args):
        return True
    if node.op == "pow":
        base, exponent = node.args
        is_whole = exponent.op == "number" and exponent.value.denominator == 1
        return is_whole or (base.op == "number" and base.value > 0)
    return node.op != "sqrt" and node.op in OPERATORS and OPERATORS[node.op].derivative is not None


def derivative(term: Term, variable: str) -> Term:
    """Right wherever no divisor is 0, and each root, logarithm and real power has a positive base."""
    if variable not in term.names:
        return ZERO
    if term.op == "name":
        return ONE
    rule = None if term.op == "if" else operator_named(term.op).derivative
    if rule is None:
        raise NotSmooth(term)
    partials = rule(*term.args)
    pairs = zip(partials if isinstance(partials, tuple) else [partials], term.args, strict=True)
    return add(partial * derivative(arg, variable) for partial, arg in pairs if variable in arg.names)
