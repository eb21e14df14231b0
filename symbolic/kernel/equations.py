"""Rewriting with an equation f(x, y) = body that holds for all values of its variables.

An argument on its left may also be a number, or n + 1 for a variable n of the sort Nat.
"""

from __future__ import annotations

from collections.abc import Mapping

from symbolic.kernel.normal import Normaliser
from symbolic.kernel.sorts import NAT, Symbol, variable_sort
from symbolic.kernel.syntax import Rejected, is_natural, require_small, substitute
from symbolic.language.terms import ONE, Term, rewrite


def is_rewrite(equation: Term) -> bool:
    if equation.op != "==" or (head := equation.args[0]).op != "apply":
        return False
    labels = [label for pattern in head.args for label in pattern.names]
    fit = all(pattern.op in ("name", "number") or _is_successor(pattern) for pattern in head.args)
    return fit and len(labels) == len(head.names) and equation.args[1].names <= head.names


def _is_successor(pattern: Term) -> bool:
    if pattern.op != "add" or pattern.args[1:] != (ONE,):
        return False
    return pattern.args[0].op == "name" and variable_sort(pattern.args[0].label) == NAT


def rewritten(term: Term, equation: Term, symbols: Mapping[str, Symbol], normaliser: Normaliser) -> Term:
    """Once at each place where the left side fits, under binders too."""
    if not is_rewrite(equation):
        raise Rejected("only an equation such as f(x, y) = ... can be unfolded", equation)
    head, body = equation.args

    def value(pattern: Term, arg: Term) -> Term | None:
        """That of the pattern's variable, if the argument fits."""
        if pattern.op == "name":
            return arg if variable_sort(pattern.label) != NAT or is_natural(arg, symbols) else None
        if pattern.op == "number":
            return arg if normaliser.normal(arg) == pattern else None
        return normaliser.predecessor(arg)

    def step(part: Term) -> Term:
        if part.op != "apply" or part.label != head.label:
            return require_small(part)
        values: dict[str, Term] = {}
        for pattern, arg in zip(head.args, part.args, strict=True):
            if (found := value(pattern, arg)) is None:
                return part
            values |= dict.fromkeys(pattern.names, found)
        return substitute(body, values)

    return rewrite(term, step)
