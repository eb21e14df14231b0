"""Terms to SymPy expressions and back, by building trees: no text is handed to SymPy.

SymPy cancels `x/x` as it builds, so an expression may be defined where its term is not.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

import sympy

from symbolic.errors import InputError
from symbolic.language.limits import check_shape
from symbolic.language.terms import FALSE, TRUE, Term, add, call, name, number, scaled, subterms

Expression: TypeAlias = Any
"""A SymPy expression or condition. SymPy ships no types."""

_CLASSES: dict[str, Callable[..., Expression]] = {
    "abs": sympy.Abs,
    "floor": sympy.floor,
    "exp": sympy.exp,
    "log": sympy.log,
    "tanh": sympy.tanh,
    "min": sympy.Min,
    "max": sympy.Max,
    "<": sympy.Lt,
    "<=": sympy.Le,
    "==": sympy.Eq,
    "!=": sympy.Ne,
    ">=": sympy.Ge,
    ">": sympy.Gt,
    "and": sympy.And,
    "or": sympy.Or,
    "not": sympy.Not,
}
_OPERATIONS: dict[str, Callable[..., Expression]] = {
    **_CLASSES,
    "add": sympy.Add,
    "mul": sympy.Mul,
    "pow": sympy.Pow,
    "neg": lambda a: -a,
    "div": lambda a, b: a / b,
    "sqrt": sympy.sqrt,
    "expm1": lambda a: sympy.exp(a) - 1,
    "implies": sympy.Implies,
    "clip": lambda a, low, high: sympy.Min(sympy.Max(a, low), high),
    "if": lambda condition, a, b: sympy.Piecewise((a, condition), (b, True)),
    "polyroot": lambda k, *coefficients: (
        sympy.Poly(coefficients, sympy.Dummy()).sqf_part().real_roots()[k - 1]
    ),
}
_OPS = {sympy_class: op for op, sympy_class in _CLASSES.items()}


def to_sympy(term: Term, symbols: Mapping[str, Expression] | None = None) -> Expression:
    """A name stands for its entry in `symbols`, or else for a real symbol."""
    built: dict[Term, Expression] = {}
    for node in subterms(term):
        if node.op == "number":
            built[node] = sympy.Rational(*node.value.as_integer_ratio())
        elif node.op == "name":
            label = str(node.label)
            built[node] = symbols[label] if symbols and label in symbols else sympy.Symbol(label, real=True)
        else:
            built[node] = _OPERATIONS[node.op](*[built[arg] for arg in node.args])
    return built[term]


def from_sympy(expression: Expression) -> Term:
    term = _from_sympy(expression)
    check_shape(term)
    return term


def _from_sympy(expression: Expression) -> Term:
    if expression in (sympy.true, sympy.false):
        return TRUE if expression else FALSE
    if not isinstance(expression, sympy.Basic):
        raise InputError(f"expected a SymPy expression, not {expression!r}")
    if expression.is_Symbol:
        return name(expression.name)
    if expression.is_Rational:
        return number(Fraction(expression.p, expression.q))
    if expression.is_Float:
        return number(Fraction(str(expression)))
    if expression is sympy.E:
        return call("exp", 1)
    if expression.is_Mul or (expression.is_Pow and expression.exp.is_Rational and expression.exp < 0):
        return _quotient(expression)
    if expression.is_Add:
        return add(map(_from_sympy, expression.as_ordered_terms()))
    if isinstance(expression, sympy.Piecewise) and expression.args[-1].cond == sympy.true:
        *cases, (otherwise, _) = ([_from_sympy(part) for part in case] for case in expression.args)
        return reduce(lambda rest, case: call("if", case[1], case[0], rest), reversed(cases), otherwise)
    if isinstance(expression, sympy.CRootOf) and expression.is_real:
        return call("polyroot", expression.index + 1, *map(int, expression.poly.all_coeffs()))
    if expression.is_Pow:
        base, exponent = map(_from_sympy, expression.args)
        return call("sqrt", base) if expression.exp == sympy.S.Half else base**exponent
    if expression.func in _OPS and not (expression.func is sympy.log and len(expression.args) > 1):
        return call(_OPS[expression.func], *map(_from_sympy, expression.args))
    if expression.func in (sympy.sign, sympy.Heaviside):
        return (
            _from_sympy(expression.rewrite(sympy.Piecewise))
            if expression.args[0].is_real
            else _refuse(expression)
        )
    return _refuse(expression)


def _quotient(product: Expression) -> Term:
    coefficient, top, bottom = Fraction(1), number(1), number(1)
    for factor in product.as_ordered_factors():
        if factor.is_Rational:
            coefficient *= Fraction(factor.p, factor.q)
        elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            bottom *= _from_sympy(factor.base**-factor.exp)
        else:
            top *= _from_sympy(factor)
    return scaled(coefficient, top / bottom)


def _refuse(expression: Expression) -> Term:
    raise InputError(
        f"the formula language has nothing for SymPy's {type(expression).__name__}: {expression}"
    )
