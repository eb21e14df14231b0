"""Derivatives of terms that have no cases."""

from __future__ import annotations

from symbolic.language.terms import ONE, ZERO, Term, add, call


class NotSmooth(ArithmeticError):
    """The term has a case that turns on the variable."""


def derivative(term: Term, variable: str) -> Term:
    """Right wherever no divisor is 0, and each root, logarithm and real power has a positive base."""
    if variable not in term.names:
        return ZERO
    if term.op == "name":
        return ONE
    if term.op not in ("add", "neg", "mul", "div", "pow", "sqrt", "exp", "expm1", "log", "tanh"):
        raise NotSmooth(term)
    return add(
        _partial(term, position) * derivative(arg, variable)
        for position, arg in enumerate(term.args)
        if variable in arg.names
    )


def _partial(term: Term, position: int) -> Term:
    """The derivative of the outermost operation by one of its arguments."""
    first, last = term.args[0], term.args[-1]
    match term.op:
        case "add":
            return ONE
        case "neg":
            return -ONE
        case "mul":
            return term.args[1 - position]
        case "div":
            return -term / last if position else 1 / last
        case "pow" if position:
            return term * call("log", first)
        case "pow" if last == ZERO:
            return ZERO
        case "pow":
            return last * first ** (last - 1) if last.op == "number" else last * term / first
        case "sqrt":
            return 1 / (2 * term)
        case "log":
            return 1 / first
        case "tanh":
            return 1 - term**2
    return call("exp", first)
