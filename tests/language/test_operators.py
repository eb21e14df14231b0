"""Whatever a record of the table says is set against mpmath, so a new function is tested once it is there."""

from fractions import Fraction
from itertools import pairwise

import mpmath
import pytest
import sympy

from symbolic.errors import InternalError
from symbolic.language.algebra import simplify
from symbolic.language.balls import ball
from symbolic.language.calculus import derivative
from symbolic.language.enclosure import enclose
from symbolic.language.exact import Undefined, holds_at, value_at
from symbolic.language.floats import float_values
from symbolic.language.latex import to_latex
from symbolic.language.operators import FUNCTIONS, TRANSCENDENTAL
from symbolic.language.parser import parse
from symbolic.language.smt import Encoding
from symbolic.language.sympy_terms import from_sympy, to_sympy
from symbolic.language.terms import call, name
from whyimitate.export.lean_terms import spell

T = name("t")
POINTS = [Fraction(n, 14) for n in range(-61, 62, 2)]


def graph(op):
    """The points at which the function is defined, with its values."""
    for t in POINTS:
        try:
            yield t, value_at(call(op, T), {"t": t})
        except Undefined:
            assert not isinstance(oracle(op, t), mpmath.mpf) or mpmath.isinf(oracle(op, t))


def oracle(op, t):
    return getattr(mpmath, op)(mpmath.mpf(float(t)))


@pytest.mark.parametrize("op", sorted(TRANSCENDENTAL))
def test_a_record_is_true(op):
    record, term, values = FUNCTIONS[op], call(op, T), dict(graph(op))
    for t, value in values.items():
        expected = pytest.approx(float(oracle(op, t)), abs=1e-12)
        assert float(value) == expected
        assert float(float_values(term, {"t": float(t)})) == expected
        assert float(to_sympy(term, {"t": sympy.Rational(t)})) == expected
        assert float(value_at(simplify(term), {"t": t})) == expected
        assert float(value_at(from_sympy(to_sympy(term)), {"t": t})) == expected
        slope = mpmath.diff(getattr(mpmath, op), float(t))
        assert float(value_at(derivative(term, "t"), {"t": t})) == pytest.approx(float(slope), abs=1e-9)
        assert not record.bounds or record.bounds[0] <= float(value) <= record.bounds[1]
    assert not record.increasing or all(a < b for a, b in pairwise(values.values()))
    for t, value in values.items():
        assert not record.fact or holds_at(record.fact(T, term), {"t": t})
        assert not record.square or float(value_at(record.square(T), {"t": t})) == pytest.approx(
            float(value) ** 2
        )
        assert not record.parity or float(values[-t]) == pytest.approx(record.parity * float(value))
    for argument, value in record.values.items():
        assert ball(call(op, argument) - value, 200).contains(0)


@pytest.mark.parametrize("op", FUNCTIONS)
def test_every_spelling_is_read_and_printed(op):
    arguments = "t - 2, 1, 3" if op == "root_between" else ", ".join("123"[: FUNCTIONS[op].arity])
    term = parse(f"{op}({arguments})")
    assert all(parse(f"{word}({arguments})") == term for word in FUNCTIONS[op].spellings.split())
    assert to_latex(term)


@pytest.mark.parametrize(
    "reading",
    [
        simplify,
        spell,
        to_latex,
        to_sympy,
        lambda term: ball(term, 53),
        lambda term: derivative(term.with_args([T]), "t"),
        lambda term: enclose(term, {}),
        lambda term: Encoding().value(term),
        lambda term: float_values(term, {}),
        lambda term: value_at(term, {}),
    ],
)
def test_no_reading_takes_an_unknown_operator_for_another(reading):
    with pytest.raises(InternalError, match="gamma"):
        reading(call("gamma", 2))


def test_a_reading_that_lacks_a_function_says_so():
    with pytest.raises(InternalError, match="exp has no form in lean"):
        spell(call("exp", T))
