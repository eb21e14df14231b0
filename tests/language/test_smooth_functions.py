"""Rules with erf, atan, sin and cos, against Theorem 1's conditions on a grid of floats."""

from fractions import Fraction

import numpy as np
import pytest
import scipy.special
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.conditions.lemmas import refinements
from symbolic.conditions.solver import solve
from symbolic.deadline import Deadline
from symbolic.language.algebra import cancels, simplify
from symbolic.language.exact import value_at
from symbolic.language.parser import parse
from symbolic.language.smt import Encoding, numeral
from whyimitate import check

NAMES = {"np": np, "erf": scipy.special.erf, "norm": scipy.stats.norm, **vars(np), "max": np.maximum}


def verdict_on_a_grid(formula):
    x, y = np.meshgrid(*[np.linspace(0, 1, 201)] * 2, indexing="ij")
    chance = eval(formula, {**NAMES, "x": x, "y": y}) + 0 * x  # noqa: S307
    if chance.min() < -1e-12 or chance.max() > 1 + 1e-12:
        return "not_a_rule"
    net = chance - chance.T
    return "improving" if net[0, -1] >= 0 and np.allclose(net, net[0, -1] * (y - x)) else "not_improving"


@pytest.mark.parametrize(
    "formula",
    [
        "norm.cdf(y - x, 0, 0.3)",
        "1/2 + atan(10*(y - x))/np.pi",
        "max(y - x, 0)/2 + (1 + cos(y - x))/4",
        "max(y - x, 0)/2 + (1 + sin(y - x))/4",
        "max(y - x, 0)/2 + erf(y - x)**2/2",
        "y/2 + sin(np.pi*x)*sin(np.pi*y)/2",
        "y/2 + sin(2*np.pi*y)**2/4",
        "y*sin(y)**2 + y*cos(y)**2",
        "y/2 + (atan(1 + x) - log(1 + x))/9",
        "sin(3.1416*y)",
        "sin(np.pi*y)",
        "0.5001*sin(7*y) + 1/2",
    ],
)
def test_the_verdict_is_that_of_a_grid(formula):
    assert check(formula, timeout=120).verdict == verdict_on_a_grid(formula)


@pytest.mark.parametrize("formula", ["pnorm(b*(y - x))", "1/2 + atan(b*(y - x))/math.pi"])
def test_a_sigmoid_improves_only_when_it_is_flat(formula):
    assert check(formula, timeout=120).to_dict()["region"] == "b == 0"


@pytest.mark.parametrize(
    ("text", "is_zero"),
    [
        ("pnorm(y - x) + pnorm(x - y) - 1", True),
        ("atan(x/y) + atan(-x/y)", True),
        ("cos(y - x) - cos(x - y)", True),
        ("sin(x + np.pi/2) - cos(x)", True),
        ("sin(np.pi/3) - sin(2*np.pi/3) + cos(5*np.pi) + 1", True),
        ("sin(y - x) - sin(x - y)", False),
        ("atan(x) - log(x)", False),
        ("sqrt(1 - sin(x)^2) - cos(x)", False),
    ],
)
def test_symmetries_cancel(text, is_zero):
    assert cancels(parse(text)) is is_zero


@given(st.sampled_from(["sin", "cos"]), st.integers(-40, 40), st.integers(-2, 2))
def test_turning_keeps_the_value(function, twelfths, slope):
    term = simplify(parse(f"{function}({slope}*x + {twelfths}*np.pi/12)"))
    expected = NAMES[function](slope / 3 + twelfths * np.pi / 12)
    assert float(value_at(term, {"x": Fraction(1, 3)})) == pytest.approx(expected, abs=1e-12)


@settings(max_examples=40)
@given(st.sampled_from(["erf", "atan", "sin", "cos"]), st.fractions(-9, 9, max_denominator=9), st.data())
def test_a_lemma_rules_out_a_wrong_value_and_no_true_one(function, t, data):
    def near(argument, error=0):
        value = Fraction(float(NAMES[function](float(argument)))) + error
        slack = Fraction(1, 10**12)
        return f"(= {encoding.constants['t']} {numeral(argument)})", (
            f"(<= {numeral(value - slack)} {symbol} {numeral(value + slack)})"
        )

    encoding = Encoding()
    symbol = encoding.value(parse(f"{function}(t)"))
    wrong = near(t, data.draw(st.sampled_from([1, -1])) * Fraction(1, 10 ** data.draw(st.integers(1, 6))))
    if not isinstance(model := solve(encoding, Deadline.after(60), *wrong), str):
        for lemma in refinements(encoding, model):
            encoding.require(lemma)
        assert solve(encoding, Deadline.after(60), *wrong) == "unsat"
    for shift in (0, Fraction(1, 300), Fraction(-1, 7), Fraction(2, 3), -4):
        assert solve(encoding, Deadline.after(60), *near(t + shift)) != "unsat"
