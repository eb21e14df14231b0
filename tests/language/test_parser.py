import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.errors import InputError
from symbolic.language.exact import value_at
from symbolic.language.parser import parse
from symbolic.language.reading import read_number
from whyimitate import Rule

POINTS = [{"x": Fraction(a, 4), "y": Fraction(b, 4)} for a in range(5) for b in range(5)]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("1./(1.+np.exp(3*(x-y)))", "1/(1+exp(3*(x-y)))"),
        ("Math.exp(x) + math.exp(y) + std::exp(x) + numpy.exp(y)", "2*exp(x) + 2*exp(y)"),
        ("(y>x)*(y-x)", "max(y-x, 0)"),
        ("max(y−x, 0)", "max(y-x, 0)"),
        ("2·max(0, y−x)", "2*max(y-x, 0)"),
        ("0.5(1+y-x)", "(1+y-x)/2"),
        ("(1-x)(y) + 2y", "(1-x)*y + 2*y"),
        ("(y-x)^2 + (y-x)²", "2*(y-x)**2"),
        ("np.clip(y-x, 0, 1)", "max(y-x, 0)"),
        ("np.where((y>x) & (x>=0), y-x, 0)", "max(y-x, 0)"),
        ("ifelse(y>x, y-x, 0)", "max(y-x, 0)"),
        ("y>x && !(x<0) ? y-x : 0", "max(y-x, 0)"),
        ("np.maximum(0, y-x)", "max(y-x, 0)"),
        ("MAX(0, y-x)", "max(y-x, 0)"),
        ("1 if 0 < x ≤ y else 0", "1 if 0 < x and x <= y else 0"),
        ("-x^2", "-(x^2)"),
        ("2^-1^2*y", "y/2"),
        ("0.1 + 0.2", "3/10"),
        ("ceil(3*x) + sign(y-x) + 3*y//1", "-floor(-3*x) + (y>x) - (y<x) + floor(3*y)"),
        ("np.max([y-x, 0]) + min([x, y, 1/2])", "max(y-x, 0) + min(x, y, 1/2)"),
        ("IF(y>x, 1, np.heaviside(y-x, 1/2))", "(y>x) + (y==x)/2"),
        ("𝑦*(1-𝑥)", "y*(1-x)"),
        ("expit(y) + log1p(x)", "1/(1+exp(-y)) + log(1+x)"),
    ],
)
def test_a_spelling_means_what_the_plain_one_does(typed, plain):
    assert [value_at(parse(typed), p) for p in POINTS] == [value_at(parse(plain), p) for p in POINTS]


@pytest.mark.parametrize(
    ("text", "cause", "column"),
    [
        ("y = x", "cannot assign", 0),
        ("max(y-x,0", "stops short", 9),
        ("0,5*y", "unexpected ','", 1),
        ('__import__("os")', "unknown function", 0),
        (r"\frac{y}{2} + c_k y^2", "unexpected", 0),
        ("np.max(y-x, 0)", "and then an axis", 0),
        ("1 + [x, y]", "a list can only", 4),
        ("0.5f*y", "suffix", 3),
        ("2^-3y", "belongs to the exponent", 4),
        ("2ʸ", "raised letter", 1),
        ("2\ty/2", "operator is missing", 2),
        ("c y", "operator is missing", 2),
        ("1/2y", "multiplies or divides", 3),
        ("gamma(x)", "unknown function", 0),
        ("max(x)", "at least 2 arguments", 0),
        ("y if x else 0", "expected a condition", 5),
        ("os.system", "cannot read the name", 0),
        ("sum(i: y)", "outside a proof file", 0),
        ("y*9**9**9", "limit of 1,000", 2),
        ("(y**100)**100", "limit of 1,000", 0),
        ("1e999999999*y", "limit of 4,000 digits", 0),
        ("(" * 10_000, "nested deeper", 150),
        ("-" * 10_000 + "y", "nested deeper", 9_850),
        ("y+" * 20_000, "longer than", 20_000),
        ("1 if Y>X else 0", "not a payoff", 7),
        ("1/(1+exp(-10*(pi_b-pi_a)))", "neither payoff", 19),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_located(text, cause, column):
    with pytest.raises(InputError) as caught:
        Rule(text)
    assert cause in caught.value.cause
    assert caught.value.place.start == column
    assert len(str(caught.value)) < 400


def test_floats_mean_their_shortest_decimals():
    assert read_number(0.1, "it") == Fraction(1, 10)
    assert read_number(1e-12, "it") == Fraction(1, 10**12)
    with pytest.raises(InputError, match="finite"):
        read_number(float("nan"), "it")


TOKENS = re.split(
    " ",
    "x y i k 0 1 2.5 1e3 1e-400 ( ) ( ) , + - * / ** ^ // < <= == != = ? : if else and or not "
    "max( min( exp( log( sqrt( floor( clip( polyroot( sum( np. [ ] -> ² − \\ \0 \n é . 9**9",
)

SEEDS = ["np.where(y > x, (y-x)/2, 0)", "1/(1+exp(-k*(y-x)))", "max([y-x, 0])^2 if 0 < x <= y else 1e-3"]


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(SEEDS))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        patch = draw(st.sampled_from(["", text[start : start + 6], *TOKENS]) | st.characters())
        text = text[:start] + patch + text[start + draw(st.integers(0, 3)) :]
    return text


@settings(max_examples=600)
@given(st.lists(st.sampled_from(TOKENS), max_size=12).map(" ".join) | st.text(max_size=12) | damaged())
def test_any_text_gives_a_rule_that_reads_back_or_a_message(text):
    try:
        rule = Rule(text)
    except InputError as error:
        message = str(error)
    else:
        assert parse(str(rule.formula)) == rule.formula
        return
    assert message


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        ("np.clip(y-x, 0, None)", {}, "None is not a finite number"),
        ("y - xy", {}, "xy is one name"),
        ("1/2", {"general": True, "actions": 2, "mutation": "k/9"}, "action chosen"),
        ("a*y", {"set": "a=1"}, "must map names to values"),
        ("a*y", {"set": {"a": "+".join(f"sqrt({n})" for n in range(500))}}, "limit of 200 operations"),
        ("y", {"payoffs": "0..exp(exp(100))"}, "too large"),
        ("1e3000^1000*y", {}, "limit of 100,000 digits"),
        (f"y*polyroot({', '.join('1' * 70)})", {}, "limit of degree"),
    ],
    ids=range(8),
)
def test_what_would_be_misread_or_take_for_ever_is_refused(formula, options, cause):
    with pytest.raises(InputError, match=cause):
        Rule(formula, **options)


def test_a_payoff_that_its_option_misspells_is_no_parameter():
    with pytest.raises(InputError, match="does not mention payj, and has the unknown name 'pay_j'"):
        Rule("max(pay_j - pay_i, 0)", own="pay_i", other="payj")
    assert Rule("rate*(1 - pay_i)", own="pay_i", other="pay_j").parameters == ("rate",)
