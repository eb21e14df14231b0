"""Equations that take an inverse, a root, an exponential or a logarithm apart."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from symbolic.kernel.normal import Monomial, as_sum, times
from symbolic.language.terms import ONE, ZERO, Term, call, compare, number
from symbolic.prover.context import Context
from symbolic.prover.facts import Fact, Inference, Routine
from symbolic.prover.signs import sign
from symbolic.tactics.monomials import cancellation, largest, without


class RewriteRule(NamedTuple):
    """An equation, by which the monomial `pattern` is to give way to the rest."""

    pattern: Monomial
    fact: Fact


def rule_for(context: Context, atom: Term) -> RewriteRule | None:
    maker = {"div": _inverse, "sqrt": _root, "log": _logarithm, "exp": _exponential}.get(atom.op)
    return maker(context, atom) if maker else None


def _rule(atom: Term, value: Term, *reasons: Fact | None) -> RewriteRule | None:
    return (
        RewriteRule((atom,), Inference(compare(atom, "==", value), tuple(filter(None, reasons))))
        if all(reasons)
        else None
    )


def is_nonzero(context: Context, term: Term) -> Fact | None:
    return sign(context, term, ">") or sign(context, term, "!=")


def _inverse(context: Context, inverse: Term) -> RewriteRule | None:
    if inverse.args[1] == ZERO or not (nonzero := is_nonzero(context, inverse.args[1])):
        return None
    equation = cancellation(context.algebra, inverse)
    return RewriteRule(largest(context.polynomial(equation.args[0])), Routine(equation, (nonzero,)))


def _root(context: Context, root: Term) -> RewriteRule | None:
    if root.args[0] in (ZERO, ONE):
        return _rule(root, root.args[0])
    if not (nonnegative := sign(context, root.args[0])):
        return None
    return RewriteRule((root, root), Inference(compare(root**2, "==", root.args[0]), (nonnegative,)))


def _logarithm(context: Context, logarithm: Term) -> RewriteRule | None:
    cite, argument = context.view.lemma, logarithm.args[0]
    if argument == ONE:
        return _rule(logarithm, ZERO, cite("log_one"))
    if argument.op == "exp":
        return _rule(logarithm, argument.args[0], cite("log_exp", u=argument.args[0]))
    if len(polynomial := context.polynomial(argument)) != 1:
        return None
    ((monomial, coefficient),) = polynomial.items()
    factors = [number(coefficient.numerator)] * (coefficient.numerator != 1) + list(monomial)
    below = [number(coefficient.denominator)] * (coefficient.denominator != 1)
    below += [factor.args[1] for factor in factors if factor.op == "div"]
    if below:
        above = factors if coefficient.denominator != 1 else without(factors, [call("div", 1, below[0])])
        u, v = context.algebra.normal(times(above or ())), below[0]
        law, value = cite("log_quotient", u=u, v=v), call("log", u) - call("log", v)
    elif len(factors) > 1:
        u, v = factors[0], times(factors[1:])
        law, value = cite("log_product", u=u, v=v), call("log", u) + call("log", v)
    else:
        return None
    return _rule(logarithm, value, law, sign(context, u, ">"), sign(context, v, ">"))


def _exponential(context: Context, exponential: Term) -> RewriteRule | None:
    cite, argument = context.view.lemma, exponential.args[0]
    if argument == ZERO:
        return _rule(exponential, ONE, cite("exp_zero"))
    if argument.op == "log":
        return _rule(exponential, argument.args[0], sign(context, argument.args[0], ">"))
    (monomial, coefficient), *others = context.polynomial(argument).items()
    if others or (coefficient.denominator == 1 and 1 < coefficient <= 4):
        u = as_sum({monomial: coefficient if others else Fraction(1)})
        v = context.algebra.normal(argument - u)
        return _rule(exponential, call("exp", u) * call("exp", v), cite("exp_sum", u=u, v=v))
    if coefficient < 0:
        v = context.algebra.normal(-argument)
        return _rule(exponential, 1 / call("exp", v), cite("exp_sum", u=argument, v=v), cite("exp_zero"))
    return None
