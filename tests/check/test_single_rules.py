import json
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import whyimitate
from symbolic.language.reading import read_number
from whyimitate import check

CASES = [json.loads(line) for line in Path(__file__).with_name("rules.jsonl").read_text().splitlines()]
"""Model-labelled rules with their verdicts on [0, 1]."""
TEXTBOOK = [case["formula"] for case in CASES if case["kind"].startswith("textbook") and not case["sigma"]]
PATIENT = 120


def loss_by_hand(copy, counterexample):
    """(3) for two individuals, from a Python function and nothing of ours."""
    first, second = (list(arm) for arm in counterexample.arms)
    net = sum(p * q * (copy(x, y) - copy(y, x)) for (x, p), (y, q) in product(first, second))
    return net * (sum(y * q for y, q in second) - sum(x * p for x, p in first)) / 2


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["formula"][:40])
def test_the_labelled_rules(case):
    result = check(case["formula"], timeout=PATIENT)
    assert result.verdict == case["verdict"]
    assert result.sigma == (case["sigma"] and read_number(case["sigma"], "sigma"))
    assert (result.counterexample is not None) == (case["verdict"] == "not_improving")
    assert (result.point is not None) == (case["verdict"] == "not_a_rule")
    assert json.loads(result.to_json())["verdict"] == case["verdict"]
    assert str(result)


@pytest.mark.parametrize("formula", [*TEXTBOOK, "max(y-x,0)**2", "1/(1+exp(x-y))", "min(1, exp(5*(y-x)))"])
def test_textbook_rules_get_small_numbers_and_a_nearby_improving_rule(formula):
    result = check(formula, timeout=PATIENT)
    outcomes = [outcome for arm in result.counterexample.arms for outcome in arm]
    assert len(outcomes) <= 3
    assert max(number.denominator for outcome in outcomes for number in outcome) <= 10
    assert result.advice.readings
    assert check(result.nearby, timeout=PATIENT).dominance in ("dominant", "neither")


@pytest.mark.parametrize(
    ("formula", "copy"),
    [
        ("imitate-if-better", lambda x, y: int(y > x)),
        ("max(y-x,0)**2", lambda x, y: max(y - x, 0) ** 2),
        ("1 if y-x >= 1 else 0", lambda x, y: int(y - x >= 1)),
        ("y/2 + 1e-30*x*x", lambda x, y: y / 2 + x * x / 10**30),
    ],
)
def test_the_loss_can_be_worked_out_by_hand(formula, copy):
    found = check(formula).counterexample
    assert found.expected_improvement == loss_by_hand(copy, found) < 0


DISGUISES = [
    ("x*y", "y*x"),
    ("sqrt(x*y)", "sqrt(y)*sqrt(x)"),
    ("exp(-x-y)", "exp(-x)/exp(y)"),
    ("abs(x-y)", "max(x,y)-min(y,x)"),
    ("log((1+x)*(1+y))/2", "(log(1+x)+log(1+y))/2"),
    ("floor(3*x*y)/3", "floor(y*3*x)/3"),
    ("(x*y)**0.3", "(y*x)**0.3"),
    ("tanh(x+y)", "(exp(2*x+2*y)-1)/(exp(2*y+2*x)+1)"),
    ("1/(1+(x-y)**2)", "1/(1+x*x-2*x*y+y*y)"),
]
"""Each is a symmetric function with values in [0, 1], in two spellings."""
SHAPES = ["max(y-x,0)", "y", "(1-x)", "(1+y-x)/2", "y*(1-x)"]
thousandths = st.integers(0, 1000).map(lambda n: Fraction(n, 1000))


@st.composite
def improving_by_construction(draw):
    sigma, (above, below) = Fraction(draw(st.integers(0, 7)), 10), draw(st.sampled_from(DISGUISES))
    return f"{sigma}*{draw(st.sampled_from(SHAPES))} + ({above} if y > x else {below})/5", sigma


@settings(max_examples=40)
@given(improving_by_construction())
def test_a_disguised_symmetric_term_is_seen_through(case):
    result = check(case[0], timeout=PATIENT)
    assert (result.verdict, result.sigma) == ("improving", case[1])


@settings(max_examples=16)
@given(improving_by_construction(), st.lists(thousandths, min_size=2, max_size=2, unique=True), st.data())
def test_a_needle_is_found(case, place, data):
    (a, b), height = place, data.draw(st.sampled_from(["1/20", "1e-9"]))
    needles = [f"({height} if x == {a} and y == {b} else 0)", f"max(0, 1e-7 - abs(x - {a}) - abs(y - {b}))"]
    result = check(f"{case[0]} + {data.draw(st.sampled_from(needles))}", timeout=PATIENT)
    assert result.verdict == "not_improving"


@pytest.mark.parametrize(
    ("formula", "options", "verdict", "sigma", "dominance"),
    [
        (
            "(b - a)/7",
            {"payoffs": "-2..5", "own": "a", "other": "b", "clip": True},
            "improving",
            "1/7",
            "dominant",
        ),
        ("(b - a)/7", {"payoffs": "-2..5", "own": "a", "other": "b"}, "not_a_rule", None, None),
        ("max(x - y, 0)", {"own": "y", "other": "x"}, "improving", "1", "dominant"),
        ("0.1*y**2+0.2*y**2+0.3*x**2", {}, "improving", "0", "degenerate"),
        ("σ·max(0, y−x)", {"set": {"σ": 0.5}}, "improving", "1/2", "neither"),
        ("1/(1+exp((x-y)/K))", {"set": {"K": 0.001}, "payoffs": (0, 100)}, "not_improving", None, None),
        ("1/(1+exp((x-y)/K))", {"set": {"K": 0}}, "not_a_rule", None, None),
        ("y/(x+y)", {"payoffs": "1..2"}, "not_improving", None, None),
        ("y/sqrt(2)", {"payoffs": "0..sqrt(2)"}, "improving", "1/sqrt(2)", "dominant"),
        ("max(0,y-x)", {"mutation": 0.01}, "not_improving", None, None),
        ("max(0,y-x)", {"mutation": "0.1 if x == 0.3 and y == 0.7 else 0"}, "not_improving", None, None),
        ("max(0,y-x)", {"mutation": "0.1 if x > 1 else 0"}, "improving", "1", "dominant"),
        ("max(0,y-x)", {"mutation": "2*x"}, "not_a_rule", None, None),
        ("y", {"mutation": "0.5 if i != j else 0"}, "not_improving", None, None),
        ("y", {"mutation": "0.5 if i != j else 0", "actions": 2}, "improving", {"1,2": "1/2"}, "neither"),
        ("y/abs(i-j)", {"actions": 3}, "improving", {"1,2": "1", "1,3": "1/2", "2,3": "1"}, "neither"),
        ("y if j == 3 else 0", {"actions": 3}, "not_improving", None, None),
        ("y/2 + (1/4 if i < j and x == y == 1 else 0)", {"actions": 2}, "not_improving", None, None),
        ("1/3", {"actions": 3, "general": True}, "not_improving", None, None),
        ("1/2", {"actions": 3, "general": True}, "not_a_rule", None, None),
    ],
)
def test_options(formula, options, verdict, sigma, dominance):
    saved = check(formula, timeout=PATIENT, **options).to_dict()
    assert (saved["verdict"], saved.get("sigma"), saved.get("dominance")) == (verdict, sigma, dominance)


@pytest.mark.parametrize("name", ["lambda", "beta", "gamma", "N", "E", "I", "pi"])
def test_a_parameter_may_have_any_name(name):
    result = check(f"{name}*max(0,y-x)/(T-S)", payoffs="S..T", where=f"0 < {name} <= 1", timeout=PATIENT)
    assert (result.verdict, str(result.sigma)) == ("improving", f"{name}/(T - S)")


def test_an_irrational_payoff_is_used_where_one_is_needed():
    found = check("0 if y*y == 1/2 else max(0,y-x)", timeout=PATIENT).counterexample
    assert "sqrt(2)/2" in {str(payoff) for arm in found.arms for payoff in arm.payoffs}


def test_the_built_in_rules_are_rules_on_any_interval():
    for name in [rule.name for rule in whyimitate.rules().rules if rule.samples == 1]:
        rule = whyimitate.Rule(name, payoffs="-2..5")
        member = rule.member(dict.fromkeys(rule.parameters, 1))
        expected = name.startswith("proportional") or name in (
            "local-update",
            "never-switch",
            "always-switch",
        )
        assert check(member, timeout=PATIENT).verdict == ("improving" if expected else "not_improving")


def test_a_sympy_expression_is_a_rule():
    x, y = sympy.symbols("x y")
    assert check(sympy.Piecewise((0.5 * (y - x), y > x), (0, True))).sigma == Fraction(1, 2)


def test_a_disagreement_with_the_simulator_is_an_error_and_no_verdict(cli, monkeypatch):
    from whyimitate.simulator import crosscheck

    honest = crosscheck.cross_check
    monkeypatch.setattr(crosscheck, "cross_check", lambda r, b, p, exact, seed: honest(r, b, p, -exact, seed))
    outcome = cli("check", "y")
    assert (outcome.exit_code, outcome.stdout) == (70, "")
    assert "internal error" in outcome.stderr
