import json
import math

import networkx
import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from symbolic.dynamics.continuous import IntegratedRule
from whyimitate import Bandit, InputError, Rule, dynamic, evaluate, recheck, simulate

PHI = stats.norm.cdf
HALVES = ["1/2", "1/2"]


@pytest.mark.parametrize(
    ("formula", "arms", "truth", "at_most"),
    [
        ("y > x", ["normal(0, 1)", "normal(0.3, 2)"], PHI(0.3 / 5**0.5), 1e-8),
        ("y > x", ["normal(0.3, 1e-9)", "normal(0, 1)"], PHI(-0.3), 1e-8),
        ("y > x", ["normal(0, 1e-20)", "normal(1e-20, 1e-20)"], PHI(2**-0.5), 1e-8),
        ("y > x", ["normal(0.5, 0)", "0.5"], 0, 1e-8),
        ("y > x", ["lognormal(0, 5)", "lognormal(1, 12)"], PHI(1 / 13), 1e-8),
        ("y > x", [stats.pareto(1.1), stats.pareto(2)], 1.1 / 3.1, 1e-8),
        ("y > x", [stats.poisson(3), stats.poisson(4)], stats.skellam.sf(0, 4, 3), 1e-8),
        ("y > x", [stats.poisson(3), "exponential(2)"], math.exp(3 * math.expm1(-0.5)), 1e-8),
        ("y > 0", ["0.5", "beta(0.05, 1)"], 1, 1e-8),
        ("y - x >= 0.1", ["0.2", "0.3", "normal(0, 1)"], 1, 1e-8),
        ("exp(-50*y) < exp(-50*x)", ["normal(2, 0.1)", "normal(2.1, 0.1)"], PHI(2**-0.5), 1e-8),
        ("clip(y - x, 0, 1)", ["exponential(1)", "exponential(1)"], -math.expm1(-1) / 2, 1e-8),
        ("sqrt(abs(y - x))", ["uniform(0, 1)", "beta(1, 1)"], 8 / 15, 1e-8),
        ("pnorm(1000*(y - x))", ["normal(0, 1)", "normal(0.3, 1)"], PHI(0.3 / 2.000001**0.5), 1e-8),
        ("exp(y)/(exp(x) + exp(y))", ["lognormal(0, 1)", "lognormal(0, 1)"], 1 / 2, 1e-8),
        # Each of these peaks is far narrower than the gaps between the first nodes.
        ("abs(y - x) < 1e-4", ["uniform(0, 1)", "0.37:1/100, 0.61:99/100"], 2e-4, 1e-8),
        ("(y - x)^2 < 1e-8", ["uniform(0, 1)", "normal(0.37, 1e-6)"], 2e-4, 1e-8),
        ("0.37 < x < 0.3701", ["uniform(0, 1)", "normal(0, 1)"], 1e-4, 1e-8),
        ("floor(1000*y) == 370", ["0", "uniform(0, 1)"], 1e-3, 1e-8),
        ("exp(-1e8*y*y)", ["0", "uniform(-0.3, 0.7)"], math.pi**0.5 / 1e4, 1e-8),
        ("cos(y) > 1 - 1e-8", ["0", "uniform(-0.3, 0.7)"], 4 * math.asin(0.5e-8**0.5), 1e-6),
        ("y^2 + 0.0961 < 0.62*y + 1e-6", ["0", "uniform(0, 1)"], 2e-3, 1e-8),
        ("exp(-1e8*(y^2 - 0.62*y + 0.0961))", ["0", "uniform(0, 1)"], math.pi**0.5 / 1e4, 1e-8),
        ("10*y - floor(10*y) < 0.001", ["0", "uniform(0, 1)"], 1e-3, 1e-7),
        # Floats cannot resolve these, and the error has to say so.
        ("y > x", ["normal(1, 1e-12)", "normal(1 + 1e-12, 1e-12)"], PHI(2**-0.5), 0.01),
        ("y > x", ["beta(1, 0.2)", "beta(1, 0.1)"], 2 / 3, 0.01),
        ("floor(100*y)/100", ["0", "uniform(0, 1)"], 0.495, 0.01),
    ],
)
def test_the_stated_error_covers_the_closed_form(formula, arms, truth, at_most):
    integrated = IntegratedRule(Rule(formula, payoffs="-1..1"), Bandit(arms))
    assert abs(integrated.switching[0][1][1] - truth) <= integrated.error <= at_most


def test_a_round_with_mutation_and_named_actions_agrees_with_plain_sampling():
    rule = Rule("clip(y - x, 0, 1) if i == 1 else y > x", actions=3, mutation="0.3 if x < 0.4 else 0.1")
    result = evaluate(
        rule, ["normal(0.5, 0.3)", "0:1/2, 1:1/2", stats.expon(scale=0.7)], shares="0.2,0.3,0.5"
    )
    rng, size = np.random.default_rng(1), 400_000
    arms = rng.choice(3, (2, size), p=[0.2, 0.3, 0.5])
    draws = (
        rng.normal(0.5, 0.3, arms.shape),
        rng.integers(2, size=arms.shape),
        rng.exponential(0.7, arms.shape),
    )
    (own, other), (x, y) = arms, np.choose(arms, draws)
    after = np.where(rng.random(size) < np.where(own == 0, y - x, y > x), other, own)
    after = np.where(rng.random(size) < np.where(x < 0.4, 0.3, 0.1), rng.integers(3, size=size), after)
    assert result.next_shares == pytest.approx(np.bincount(after) / size, abs=0.003)
    assert result.simulation.simulated == pytest.approx(result.expected_improvement, abs=0.005)


def test_simulation_and_dynamic_follow_the_logistic_map():
    arms, lead, share = ["normal(0, 1)", "exponential(1)"], 2 * math.e**0.5 * PHI(-1), 0.2
    for _ in range(3):
        share += lead * share * (1 - share)
    run = simulate("imitate-if-better", arms, counts=[800, 200], rounds=3, runs=50)
    path = dynamic("imitate-if-better", arms, shares="0.8,0.2", rounds=3)
    assert [run.mean_dynamic[1], path.path[-1][1]] == pytest.approx([share, share], abs=1e-8)
    assert abs(run.final_shares[1].mean - share) < 4 * run.final_shares[1].standard_error
    assert [point.stability for point in path.rest_points] == ["stable", "unstable"]


def test_equal_arms_favour_neither():
    result = evaluate("fermi", ["normal(1, 1)", "uniform(0, 2)"], [5, 5], set={"beta": 3})
    assert (result.favoured, result.expected_improvement) == (None, 0)


def test_a_learner_gains_the_variance_of_the_means():
    setting = {"arms": ["beta(2, 3)", "uniform(0, 1)"], "chances": HALVES, "reinforcement": True}
    result = evaluate("cross", **setting)
    assert abs(result.expected_improvement - 0.05**2) <= result.error < 1e-8
    learned = simulate("cross", rounds=1, runs=20_000, **setting).final_chances
    assert np.mean(learned, axis=0)[1] == pytest.approx(0.525, abs=0.008)


def test_the_threshold_of_a_spread_is_where_the_median_meets_the_sure_payoff():
    result = evaluate("y > x", ["lognormal(-s^2/2, s)", "0.9"], shares=HALVES, where="s > 0")
    assert result.thresholds == [pytest.approx((-2 * math.log(0.9)) ** 0.5, rel=2e-5)]
    assert [stretch.effect for stretch in result.stretches[:2]] == ["rises", "falls"]


@pytest.mark.parametrize("root", ["polyroot(2, 2, 0, -1)", "root_between(2*t^2 - 1, 1/2, 1)"])
def test_a_named_root_is_a_constant_like_any_other(root):
    result = evaluate(f"y*{root}", ["uniform(0, 1)", "0.4"], shares=HALVES)
    assert result.expected_improvement == pytest.approx(0.5**0.5 * 0.1**2 / 4, rel=1e-5)


def test_a_scan_does_not_take_an_overflow_for_a_fault_of_the_rule():
    result = evaluate(
        "exp(b*y)/(exp(b*x) + exp(b*y))",
        ["uniform(1, 2)", "uniform(1, 3)"],
        shares=HALVES,
        payoffs="1..3",
        where="b == 1 or b >= 10^5",
    )
    assert [stretch.effect for stretch in result.stretches] == ["rises", "overflows"]
    assert "too large for floating point" in str(result)


def test_a_scan_does_not_take_a_limit_on_an_arm_for_a_fault_of_the_rule():
    with pytest.raises(InputError, match="more payoffs than the limit"):
        evaluate("fermi", [stats.poisson(10**7), "0.4"], shares=HALVES)


def test_the_thresholds_of_a_rule_are_those_of_another_quadrature():
    def lead(beta):
        return integrate.quad(lambda y: math.exp(-y) * special.expit(beta * (y - 0.9)), 0, 50)[0] - 1 / 2

    result = evaluate("fermi", ["exponential(1)", "0.9"], shares=HALVES)
    root = optimize.brentq(lead, 0.1, 10)
    assert result.thresholds == pytest.approx([-root, 0, root], rel=5e-5)


@pytest.mark.parametrize("command", [evaluate, simulate])
def test_an_unbounded_arm_needs_a_probability_far_out(command):
    arms = ["normal(0.5, 0.001)", "0.4"]
    with pytest.raises(InputError, match=r"(?s)above 1.*unbounded.*--clip"):
        command("proportional-imitation", arms, [2, 2])
    with pytest.raises(InputError, match=r"(?s)undefined.*unbounded"):
        command("min(sqrt(x), 1)", arms, [2, 2])
    assert command("proportional-imitation", arms, [2, 2], clip=True).error < 1e-8


@pytest.mark.parametrize(
    ("formula", "arm"),
    [
        ("1.01*y", "beta(2, 20)"),
        ("y - 0.0001", "beta(20, 2)"),
        ("min(y - 0.0001, 1)", "lognormal(0, 0.1)"),
        ("1.5 if 30 < y < 40 else 0.5", "normal(0, 1)"),
        ("0.5 + y/1e13", "normal(0, 1)"),
        ("y/100", stats.poisson(1)),
    ],
)
def test_a_fault_is_found_however_seldom_the_arm_pays_there(formula, arm):
    with pytest.raises(InputError, match=r"above 1|below 0"):
        evaluate(formula, ["0.5", arm], shares=HALVES)


def test_a_discrete_arm_needs_no_probability_between_its_payoffs():
    result = evaluate("1/abs(4*y - 2)", ["0.25", stats.bernoulli(0.3)], shares=HALVES)
    assert result.switching[0][1][1] == pytest.approx(1 / 2)


def test_a_large_error_is_stated_and_raises_no_alarm():
    result = evaluate("(1 + cos(200*y))/2", ["0.5", "normal(0, 1)"], shares=HALVES)
    assert abs(result.switching[0][1][1] - 1 / 2) <= result.error


@pytest.mark.parametrize(
    ("arm", "options", "message"),
    [
        ("poisson(2)", {}, "no distribution 'poisson'"),
        ("normal(2)", {}, r"Write normal\(mean, sd\)"),
        ("normal(2, -1)", {}, "needs sd >= 0"),
        ("normal(0, sd=1)", {}, "only the values"),
        ("normal(m, s)", {}, "free parameter m"),
        ("uniform(0, 2)", {}, "pays 2, outside"),
        (stats.cauchy(), {}, "finite mean"),
        (stats.zipf(2.5), {}, "more payoffs than the limit"),
        (stats.norm, {}, "frozen"),
        ("beta(2, 2)", {"fixation": True}, "--fixation does not take"),
        ("beta(2, 2)", {"samples": 2}, "--samples does not take"),
    ],
)
def test_refusals(arm, options, message):
    with pytest.raises(InputError, match=message):
        evaluate("1/4", [arm, "0.3"], [2, 2], **options)


def test_a_saved_result_is_rechecked(cli, tmp_path):
    path = tmp_path / "round.json"
    arms = ["--arm", "normal(m, 1)", "--arm", "0:1/2, 1:1/2", "--set", "m=0.2"]
    assert cli("evaluate", "y > x", *arms, "--counts", "3,4", "--output", path).exit_code == 0
    saved = json.loads(path.read_text())
    assert saved["arms"][0] == "normal(1/5, 1)"
    assert recheck(saved).valid
    assert not recheck(saved | {"expected_improvement": saved["expected_improvement"] + 1e-6}).valid
    assert not recheck(saved | {"error": 1e-30}).valid
    unsaved = recheck(evaluate("y > x", [stats.expon(), "1"], [2, 2]).to_dict())
    assert not unsaved.valid
    assert "by its name alone" in " ".join(str(unsaved).split())


@pytest.mark.parametrize("schedule", ["together", "one-at-a-time"])
def test_degrees_with_normal_arms(schedule):
    graph = networkx.star_graph(3)
    graph.add_node(4)
    setting = {"graph": graph, "placement": [1, 2, 2, 2, 1], "degrees": "ki,kj"}
    rule, arms = "(y > x)*min(1, ki/kj)/2^(kj - 1)", ["normal(0, 3)", "normal(5, 4)"]
    better = stats.norm.cdf(1)
    moves = better - 3 * (1 - better) / 3 / 4  # the hub, less the three leaves
    result = evaluate(rule, arms, **setting)
    assert abs(result.expected_improvement - moves) <= result.error < 1e-7
    last = simulate(rule, arms, rounds=1, runs=20_000, schedule=schedule, **setting)
    share = 3 / 5 + moves / 5 / (1 if schedule == "together" else 5)
    assert last.final_shares[1].mean == pytest.approx(share, abs=4 * last.final_shares[1].standard_error)


def test_a_fault_at_some_degrees_names_them():
    with pytest.raises(InputError, match="with the degrees 3 and 1, the rule is 3"):
        evaluate("(y > x)*ki/kj", ["normal(0, 1)", 1], [2, 2], graph=networkx.star_graph(3), degrees="ki,kj")


@pytest.mark.parametrize("arm", [0, "normal(0, 1)"])
@pytest.mark.parametrize("command", [evaluate, simulate])
def test_degrees_need_an_edge(command, arm):
    with pytest.raises(InputError, match="the graph has no edge"):
        command("(y > x)*min(1, ki/kj)", [arm, 1], [1, 1], graph=networkx.empty_graph(2), degrees="ki,kj")
