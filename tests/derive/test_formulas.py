"""Each derived formula against the paper, the exact model and the simulator."""

import re
from fractions import Fraction as F
from functools import cache

import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import whyimitate
from symbolic.language.exact import holds_at, value_at
from symbolic.language.terms import name
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement, next_shares
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.rule import Rule
from whyimitate.simulator.cells import Cells
from whyimitate.simulator.crosscheck import cross_check
from whyimitate.simulator.engines import engine_for
from whyimitate.simulator.runs import play

RULES = {
    "imitation": Rule("proportional-imitation"),
    "better": Rule("imitate-if-better"),
    "squared": Rule("max(y-x,0)**2"),
    "aspiration": Rule("aspiration"),
    "threshold": Rule("threshold"),
    "fermi": Rule("fermi"),
    "ratio": Rule("payoff-ratio"),
    "perverse": Rule("x"),
    "mutating": Rule("y*(1-x)", mutation="lambda_1*x"),
    "by action": Rule("y*j/3", actions=3),
}
alpha, omega, x, y, lam, sigma, N = sympy.symbols("alpha omega x y lambda sigma N", real=True)
m1, m2, pi1, pi2, p1, pi_bar = sympy.symbols("m_1 m_2 pi_1 pi_2 p_1 pi_bar", real=True)
unit = st.fractions(0, 1, max_denominator=6)
inside = st.fractions(F(1, 12), F(11, 12), max_denominator=12)
each_rule = pytest.mark.parametrize("key", RULES)


@cache
def derived(topic, key=None):
    return whyimitate.derive(topic, RULES.get(key))


def value(derivation, point):
    abbreviations = {}
    for word, term in derivation.definitions.items():
        abbreviations[word] = value_at(term, point | abbreviations)
    return value_at(derivation.result, point | abbreviations)


def instance(rule, parameters, lotteries, counts):
    """The member, the bandit, and the point at which the default symbols stand for them."""
    point = dict(zip(rule.parameters, parameters, strict=False))
    member = rule.member(point)
    for arm, ((u, v, chance), count) in enumerate(zip(lotteries, counts, strict=True), start=1):
        symbols = {"u": u, "v": v, "lambda": chance, "m": F(count), "p": F(count, sum(counts))}
        for stem, number in symbols.items():
            point[f"{stem}_{arm}" + "_0" * (f"{stem}_{arm}" in rule.parameters)] = number
    return member, Bandit([(u, chance), (v, 1 - chance)] for u, v, chance in lotteries), point


@st.composite
def instances(draw, rule):
    arms = rule.actions or 2
    counts = draw(st.tuples(*[st.integers(0, 5)] * arms).filter(lambda counts: sum(counts) > 1))
    lotteries = draw(st.tuples(*[st.tuples(unit, unit, unit)] * arms))
    return *instance(rule, [draw(unit)], lotteries, counts), counts


def assert_equal(derived, exact):
    if isinstance(derived, F) and isinstance(exact, F):
        assert derived == exact
    else:
        assert float(derived) == pytest.approx(float(exact), abs=1e-13)


def test_the_papers_expected_improvement():
    result = derived("expected-improvement")
    assert sympy.cancel(result.result - m1 * m2 / (N * (N - 1)) * (pi2 - pi1) ** 2 / (omega - alpha)) == 0
    assert str(result.derivation.result) == "m_1*m_2*(pi_2 - pi_1)^2/(N*(N - 1)*(omega - alpha))"
    checked = {step.label for step in result.steps if step.evidence == "kernel"}
    assert checked >= {"(7)", "(10)", "(17)"}


def test_the_papers_linearity():
    g = sympy.Function("g", real=True)
    expected = sympy.And(sympy.Eq(g(x, y), sigma * (y - x)), sigma >= 0, sigma <= 1 / (omega - alpha))
    assert {part.canonical for part in derived("linearity").result.args} == {
        e.canonical for e in expected.args
    }


def test_the_papers_counterexample():
    conditions = [step.expression for step in derived("counterexample").steps]
    assert sympy.And(sympy.S.Half < lam, lam < (omega - x) / (omega - alpha)) in conditions
    assert (x < (alpha + omega) / 2) in conditions


def test_a_function_is_evaluated_at_the_ends_of_the_interval():
    result = whyimitate.derive("counterexample", "sqrt(y)").derivation.result
    assert str(result) == "1 - sqrt(x) < lambda < 1 - x"


def test_the_papers_replicator():
    result = derived("replicator")
    assert sympy.cancel(result.result - (p1 + (pi1 - pi_bar) * p1 / (omega - alpha))) == 0
    assert {step.label for step in result.steps if step.evidence == "kernel"} >= {"(20)", "(21)"}


@pytest.mark.parametrize("topic", ["expected-improvement", "linearity", "counterexample", "replicator"])
def test_every_step_is_a_sympy_expression_in_the_readers_symbols(topic):
    assert all(isinstance(step.expression, sympy.Basic) for step in derived(topic).steps)
    assert not re.search(r"Fbar|EIP_|example_|theorem1_|slope\(|meet\(", str(derived(topic)))


@pytest.mark.parametrize("key", ["better", "perverse", "mutating"])
def test_theorems_about_improving_rules_are_not_cited_for_others(key):
    labels = {
        step.label for topic in ("expected-improvement", "replicator") for step in derived(topic, key).steps
    }
    assert labels.isdisjoint({"(10)", "(17)", "(20)", "(21)"})
    assert ("(7)" in labels) == (key != "mutating")


@each_rule
@settings(max_examples=12)
@given(data=st.data())
def test_improvement_and_dynamic_are_those_of_the_exact_model(key, data):
    member, bandit, point, counts = data.draw(instances(RULES[key]))
    exact = expected_improvement(member, bandit, Population(counts))
    assert_equal(value(derived("expected-improvement", key).derivation, point), exact)
    shares = InfinitePopulation(Population(counts).shares)
    assert_equal(value(derived("replicator", key).derivation, point), next_shares(member, bandit, shares)[0])


@each_rule
def test_improvement_and_dynamic_are_those_of_the_simulator(key):
    rule = RULES[key]
    lotteries = [(F(0), F(1, 2), F(2, 3)), (F(1, 4), F(1), F(1, 3)), (F(0), F(1), F(1, 2))][
        : rule.actions or 2
    ]
    counts = (3, 1, 2)[: len(lotteries)]
    member, bandit, point = instance(rule, [F(1, 3)], lotteries, counts)
    improvement = value(derived("expected-improvement", key).derivation, point)
    assert cross_check(member, bandit, Population(counts), improvement).agrees

    crowd = Population(tuple(count * 10**9 for count in counts))
    [final] = play(engine_for(Cells(member, bandit), crowd), np.random.default_rng(0), 1, 1).final
    share = value(derived("replicator", key).derivation, point)
    assert final[0] / crowd.size == pytest.approx(float(share), abs=1e-4)


def section_7(rule, point):
    others = [0] * ((rule.actions or 2) - 2)
    bandit = Bandit([point["x"], {0: point["lambda"], 1: 1 - point["lambda"]}, *others])
    return rule.member({word: point[word] for word in rule.parameters}), bandit, Population((1, 1, *others))


@each_rule
@settings(max_examples=30)
@given(inside, inside, st.fractions(-1, 1, max_denominator=4))
def test_the_interval_is_exactly_where_the_exact_model_loses(key, sure, chance, parameter):
    rule = RULES[key]
    assume(key != "mutating" or parameter >= 0)
    point = {"x": sure, "lambda": chance, **dict.fromkeys(rule.parameters, parameter)}
    loses = expected_improvement(*section_7(rule, point)) < 0
    assert holds_at(derived("counterexample", key).derivation.result, point) == loses


@pytest.mark.parametrize("key", ["better", "squared", "aspiration", "ratio", "perverse"])
def test_the_simulator_loses_inside_the_interval(key):
    rule, interval = RULES[key], derived("counterexample", key).derivation.result
    points = [{"x": F(a, 8), "lambda": F(b, 8), "level": F(1, 2)} for a in range(1, 8) for b in range(1, 8)]
    cases = [section_7(rule, point) for point in points if holds_at(interval, point)]
    worst = min(cases, key=lambda case: expected_improvement(*case))
    final = play(engine_for(Cells(*worst[:2]), worst[2]), np.random.default_rng(0), 1, 200_000).final
    assert (final.mean(axis=0) - 1) @ [float(mean) for mean in worst[1].means] < 0


def cubic(letter):
    return " + ".join(f"{letter}{m}{n}*x^{m}*y^{n}" for m in range(4) for n in range(4 - m))


@cache
def cubics():
    rule = Rule(f"1/2 + ({cubic('a')} if y > x else {cubic('b')})/100")
    return rule, whyimitate.derive("linearity", rule).derivation


@settings(max_examples=15)
@given(st.lists(st.integers(-2, 2), min_size=10, max_size=10), st.integers(-1, 2), st.integers(0, 19))
def test_the_conditions_on_two_cubics_agree_with_check(numbers, slope, bent):
    rule, derivation = cubics()
    point = dict(zip(rule.parameters[:10], map(F, numbers), strict=True))
    point |= {f"b{word[2]}{word[1]}": number for word, number in point.items()}
    point["a01"] += slope
    point["a10"] -= slope
    point[rule.parameters[bent]] += bent % 2
    improving = whyimitate.check(rule.member(point)).verdict == "improving"
    assert holds_at(derivation.result, point) == improving


@pytest.mark.parametrize(
    ("rule", "options", "condition"),
    [
        ("a*x + b*y + c", {}, "0 <= b - a <= 1"),
        ("a*y^2 + b*y", {}, "a == 0 and 0 <= b <= 1"),
        ("s*max(y - x, 0)", {"payoffs": "L..H"}, "0 <= s <= 1/(H - L)"),
        ("fermi", {}, "beta == 0"),
        ("max(y - x, 0)^p", {"where": "p > 0"}, "p == 1"),
        ("threshold", {}, "t < -1 or t >= 1"),
        ("min(1, k*max(y - x, 0))", {}, "0 <= k <= 1"),
        ("y", {"mutation": "mu"}, "mu == 0"),
        ("y*(a if i < j else b)", {"actions": 2}, "b == a and 0 <= a <= 1"),
        ("y*(1 - x)", {}, "true"),
        ("max(y - x, 0)**2", {}, "false"),
        ("aspiration", {"set": {"level": "1/2"}}, "false"),
        ("0 if y*y == 1/2 else max(y - x, 0)", {}, "false"),
        ("1 if x == 0 and y == 1 else max(y - x, 0)/2", {}, "false"),
        ("x", {}, "false"),
    ],
)
def test_the_conditions_on_a_family(rule, options, condition):
    derivation = whyimitate.derive("linearity", rule, **options).derivation
    assert (str(derivation.result), derivation.solved) == (condition, True)


def test_the_derived_slope_gives_the_simulated_improvement():
    rule, bandit, state = Rule("a*x + b*y + c"), Bandit(["1/4", "0:1/4, 1:3/4"]), Population((2, 2))
    point = {"a": F(-1, 4), "b": F(1, 2), "c": F(1, 4)}
    slope = value_at(whyimitate.derive("linearity", rule).derivation.definitions["sigma"], point)
    assert cross_check(rule.member(point), bandit, state, F(1, 3) * slope * F(1, 2) ** 2).agrees


@settings(max_examples=12)
@given(inside, inside, st.integers(1, 9))
def test_a_users_own_symbols(sure, chance, count):
    derivation = on_own_symbols()
    assert derivation.result.names == {"s", "N", "pi_1"}
    bandit, state = Bandit([sure, {0: 1 - chance, 1: chance}, "1/2"]), Population((count, 2, 1))
    exact = expected_improvement(RULES["squared"], bandit, state)
    assert value(derivation, {"s": sure, "pi_1": chance, "N": F(count)}) == exact


@cache
def on_own_symbols():
    arms = [name("s"), "0:1 - pi_1, 1:pi_1", 0.5]
    return whyimitate.derive("expected-improvement", RULES["squared"], arms=arms, counts="N,2,1").derivation
