from fractions import Fraction

import pytest
import sympy

from symbolic.language.calculus import NotSmooth, derivative
from symbolic.language.exact import value_at
from symbolic.language.parser import parse
from symbolic.language.sympy_terms import to_sympy

POINT = {"t": Fraction(3, 7), "a": Fraction(5, 4)}


@pytest.mark.parametrize(
    "formula",
    [
        "a*t^3 - t/(a+t^2) + t^0 + t^1",
        "sqrt(1+t)*t^(-2/3)",
        "(a+t)^(a*t) + t^a + a^t",
        "tanh(a*t)/expm1(t) - log(1+exp(-t))",
        "t*abs(a) + max(a, 1)",
    ],
)
def test_derivatives_agree_with_sympy(formula):
    term, expression = parse(formula), to_sympy(parse(formula))
    symbols = {symbol.name: symbol for symbol in expression.free_symbols}
    for _ in range(3):
        term, expression = derivative(term, "t"), sympy.diff(expression, symbols["t"])
        expected = expression.subs({symbol: POINT[key] for key, symbol in symbols.items()})
        assert float(value_at(term, POINT)) == pytest.approx(float(expected), rel=1e-12)


def test_a_kink_has_no_derivative():
    with pytest.raises(NotSmooth):
        derivative(parse("1 + abs(t)"), "t")
