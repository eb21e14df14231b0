import random
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import brentq

from symbolic.dynamics.mean import rest_points
from symbolic.dynamics.threshold import stretches
from symbolic.language.exact import Undefined, value_at
from symbolic.language.floats import float_values
from symbolic.language.reading import read_term
from symbolic.language.reals import total
from symbolic.model.improvement import expected_improvement
from symbolic.model.population import Population
from symbolic.model.variance import variance
from whyimitate import Bandit, InputError, Rule, evaluate, recheck, simulate

TENTHS = [Fraction(n, 10) for n in range(11)]


@pytest.mark.parametrize(
    "formula",
    [
        "1 if y - x > 0.1 else 0",
        "floor(5*(y - x)) + abs(x - y)",
        "1/(1 + 1/(y - x - 0.1))",
        "y/x if x > 0 and not y/x > 2 or y == 0.5 else polyroot(2, 1, 0, -2)",
        "max(y - x - 0.1, 0)^0.01 + (y - x)^2 + x^(y - 0.5)",
        "tanh(log(y - x + 0.2)) + clip(expm1(x), 0.2, sqrt(y - 0.1)) - min(x, exp(-y))",
    ],
)
def test_floats_give_the_exact_value_or_none(formula):
    term, tenths = read_term(formula, "formula"), np.array(TENTHS, dtype=float)
    values = float_values(term, {"x": tenths[:, None], "y": tenths[None, :]})
    assert np.isfinite(values).sum() >= 20
    for row, column in np.argwhere(~np.isnan(values)):
        try:
            exact = float(value_at(term, {"x": TENTHS[row], "y": TENTHS[column]}))
        except Undefined:
            pytest.fail(f"a value at {row}, {column}, where there is none")
        assert values[row, column] == pytest.approx(exact, abs=1e-7)


@pytest.mark.parametrize(
    "rule",
    [
        Rule("1 if y - x > t else 0", where="0 < t < 0.6"),
        Rule("s*max(y - x - 0.1, 0)", where="s > 0"),
        Rule("max(y - x, 0)/(i + j)", mutation="m", actions=2, where="m > 0"),
    ],
)
def test_the_scan_in_floats_agrees_with_the_exact_one(rule):
    bandit, state = Bandit(["0.3", "0:0.55, 0.4:0.1, 1:0.35"]), Population.read([3, 7], 2)
    exact, rounded = (
        [(s.effect, s.high) for s in stretches(rule, bandit, state, in_floats) if s.high > 1.001 * s.low]
        for in_floats in (False, True)
    )
    assert rounded == [(effect, pytest.approx(high, rel=1e-7)) for effect, high in exact]


def test_the_threshold_on_raw_observations_is_the_root_of_net_switching(tmp_path):
    draw = random.Random(1)
    safe = np.round([draw.gauss(2, 0.3) for _ in range(60)], 3)
    risky = np.round([draw.expovariate(1 / 2.4) for _ in range(60)], 3)
    rows = [f"{name},{payoff}" for name, arm in (("safe", safe), ("risky", risky)) for payoff in arm]
    (file := tmp_path / "seen.csv").write_text("\n".join(["arm,payoff", *rows]))
    result = evaluate("fermi", bandit=file, counts=[5, 5], payoffs=(0, 20), where="beta > 0")
    root = brentq(lambda beta: np.tanh(beta * (risky - safe[:, None]) / 2).mean(), 0.01, 100)
    assert result.thresholds == [pytest.approx(root, rel=1e-7)]
    assert "floating point" in str(result)


MANY = [{Fraction(n, 20): Fraction(1, 12) for n in range(start, start + 12)} for start in (0, 3)]


def test_a_round_in_floats_agrees_with_the_definitions_and_can_be_rechecked():
    rule, bandit = Rule("tanh(y) if y - x > 0.1 else x/4", mutation="x/10"), Bandit(MANY)
    result, state = evaluate(rule, bandit, [3, 7]), Population.read([3, 7], 2)
    assert isinstance(result.expected_improvement, float)
    assert result.expected_improvement == pytest.approx(float(expected_improvement(rule, bandit, state)))
    assert result.variance == pytest.approx(float(variance(rule, bandit, state)))
    assert "floating point" in str(result)
    assert recheck(result.to_dict()).valid


def test_rounding_never_passes_for_an_effect():
    result = evaluate("sqrt(x + y)/2", MANY, [3, 7])
    assert (result.expected_improvement, result.favoured) == (0, None)


def test_a_simulation_on_many_payoffs_settles_ties_and_faults_exactly():
    rule = "1 if y - x > 0.1 else 0"
    simulated = simulate(rule, MANY, [50, 50], rounds=1, runs=1).mean_dynamic
    assert simulated == pytest.approx(evaluate(rule, MANY, shares="1/2, 1/2").next_shares)
    with pytest.raises(InputError, match="undefined"):
        simulate("min(1, abs(0.01/(y - x - 0.1)))", MANY, [50, 50])


def test_an_imitating_rule_rests_at_both_ends_however_long_its_formulas():
    long = total(value_at(read_term(f"exp(-{n}/7)/1000", "chance"), {}) for n in range(1, 700))
    points = rest_points(
        [
            [(Fraction(1), Fraction(0)), (1 - long, long)],
            [(Fraction(1, 2), Fraction(1, 2)), (Fraction(0), Fraction(1))],
        ]
    )
    assert [(point.shares[0], point.stability) for point in points] == [(0, "unstable"), (1, "stable")]
