"""Terms to SymPy expressions and back, by building trees: no text is handed to SymPy.

SymPy cancels `x/x` as it builds, so an expression may be defined where its term is not.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

import sympy
from sympy.core.function import AppliedUndef

from symbolic.errors import InputError
from symbolic.language.limits import check_shape
from symbolic.language.operators import PI, implementation, operator_named
from symbolic.language.spellings import function_named
from symbolic.language.terms import FALSE, TRUE, Term, add, call, name, number, scaled, subterms

Expression: TypeAlias = Any
"""A SymPy expression or condition. SymPy ships no types."""

_TYPED_DIGITS = 12
_SIMPLE_DENOMINATOR = 100_000

_CONDITIONS: dict[str, Callable[..., Expression]] = {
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
_NOT_IN_THE_TABLE: dict[str, Callable[..., Expression]] = {
    **_CONDITIONS,
    "implies": sympy.Implies,
    "if": lambda condition, a, b: sympy.Piecewise((a, condition), (b, True)),
    "polyroot": lambda k, *coefficients: (
        sympy.Poly(coefficients, sympy.Dummy()).sqf_part().real_roots()[k - 1]
    ),
}
_OPS = {sympy_class: op for op, sympy_class in _CONDITIONS.items()}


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
            built[node] = sympy_operation(node.op, [built[arg] for arg in node.args])
    return built[term]


def sympy_operation(op: str, args: list[Expression]) -> Expression:
    if op in _NOT_IN_THE_TABLE:
        return _NOT_IN_THE_TABLE[op](*args)
    if op == "root_between":
        raise InputError("SymPy has no form for root_between", hint="Give that number as a decimal.")
    operator = operator_named(op)
    if operator.definition and not operator.sympy:
        holes = {str(position): arg for position, arg in enumerate(args)}
        return to_sympy(operator.definition(*map(name, holes)), holes)
    return implementation(op, "sympy")(*args)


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
        return number(_meant_by(expression))
    if expression is sympy.E:
        return call("exp", 1)
    if expression is sympy.pi:
        return PI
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
    if expression.func in _OPS:
        return call(_OPS[expression.func], *map(_from_sympy, expression.args))
    kind = type(expression).__name__
    function = None if isinstance(expression, AppliedUndef) else function_named(kind)
    if function is None or not function.takes(len(expression.args)):
        raise InputError(f"the formula language has nothing for SymPy's {kind}: {expression}")
    return function.build(*map(_from_sympy, expression.args))


def _meant_by(floating: Expression) -> Fraction:
    """SymPy has already computed with it, so 1/7.0 arrives as 0.14285714285714285 and is taken for 1/7."""
    printed, exact = Fraction(str(floating)), Fraction(str(sympy.Rational(floating)))
    if len(Decimal(str(floating)).normalize().as_tuple().digits) <= _TYPED_DIGITS:
        return printed
    is_small = abs(exact) < 1
    simple = (1 / exact if is_small else exact).limit_denominator(_SIMPLE_DENOMINATOR)
    simple = 1 / simple if is_small else simple
    return simple if abs(simple - exact) <= abs(exact) / 2 ** (floating._prec - 3) else printed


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
