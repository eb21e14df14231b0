"""Derivatives of terms that have no cases."""

from __future__ import annotations

from symbolic.language.operators import operator_named
from symbolic.language.terms import ONE, ZERO, Term, add


class NotSmooth(ArithmeticError):
    """The term has a case that turns on the variable."""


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
