"""Reinforcement rules, against the definition worked out with nothing from the product."""

import json
import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy

import whyimitate
from whyimitate import InputError, check, derive, evaluate, recheck, simulate

PATIENT = 120
HALF = Fraction(1, 2)
ARMS = [[(Fraction(1, 4), 1)], [(0, HALF), (1, HALF)], [(HALF, Fraction(2, 3)), (1, Fraction(1, 3))]]
RATES = ["1", "p", "p*(1 - p)", "abs(2*p - 1)", "min(p, 1 - p)", "(1 - p)", "(1 if 10*p < 9 else p)"]
SHAPES = ["x", "(1 + x)/3", "x*x", "(1 - x)", "x/2", "(1 if 2*x > 1 else 0)", "max(x, 1 - x)", "0*x + 1"]


def outcomes(formula, arms, chances):
    """Each way that a round can go: its chance, and the mixed action after it."""
    for played, p in enumerate(chances):
        for x, q in arms[played] if p else ():
            new = eval(formula, {"p": p, "x": Fraction(x)})  # noqa: S307
            yield p * q, [new if k == played else c * (1 - new) / (1 - p) for k, c in enumerate(chances)]


def gain(formula, arms, chances):
    means = [sum(x * q for x, q in arm) for arm in arms]
    return sum(
        weight * (new - old) * mean
        for weight, after in outcomes(formula, arms, chances)
        for new, old, mean in zip(after, chances, means, strict=True)
    )


def brute_force_finds_harm(formula, actions):
    sure = [[(x, 1)] for x in (0, Fraction(1, 3), HALF, 1)]
    coins = [[(0, 1 - q), (1, q)] for q in (Fraction(n, 100) for n in (1, 33, 34, 49, 51, 99))]
    twentieths = (
        [(1, 19), (19, 1), (5, 15), (10, 10)] if actions == 2 else [(2, 8, 10), (10, 5, 5), (19, 1, 0)]
    )
    return any(
        gain(formula, [first, *[other] * (actions - 1)], [Fraction(n, 20) for n in state]) < 0
        for first, other, state in product(sure, coins, twentieths)
    )


@pytest.mark.parametrize("actions", [2, 3, None, 5])
def test_generated_rules_against_brute_force(actions):
    verdicts = set()
    pairs = [*product(RATES, SHAPES[:1]), *random.Random(actions or 0).sample([*product(RATES, SHAPES)], 8)]
    for rate, shape in pairs:
        formula = f"p + (1 - p)*{rate}*({shape})"
        result = check(formula, reinforcement=True, actions=actions, timeout=PATIENT)
        verdicts.add(result.verdict)
        if result.verdict == "improving":
            assert not brute_force_finds_harm(formula, min(actions or 3, 3)), formula
        else:
            found = result.counterexample
            assert found.counts is None
            assert actions in (None, len(found.chances))
            assert gain(formula, found.arms, found.chances) == found.expected_improvement < 0
    assert verdicts == {"improving", "not_improving"}


def test_two_actions_ask_less():
    formula = "p + p*(1 - p)^2*x"
    assert check(formula, reinforcement=True, actions=2).theorems == ("extensions.reinforcement.two",)
    assert len(check(formula, reinforcement=True).counterexample.arms) == 3


@pytest.mark.parametrize(("p", "x"), [("0.123", "0.777"), ("0.987", "0"), ("0.5", "1")])
@pytest.mark.parametrize("actions", [2, 4])
def test_a_fault_at_one_point_is_found(p, x, actions):
    formula = f"p + (1 - p)*(x/2 + (1/1000 if p == {p} and x == {x} else 0))"
    verdict = check(formula, reinforcement=True, actions=actions, timeout=PATIENT).verdict
    assert verdict == "not_improving"


@pytest.mark.parametrize(
    ("rule", "options", "region"),
    [
        ("bush-mosteller", {}, "0 <= rate <= 1"),
        ("bush-mosteller", {"payoffs": "-3..5"}, "0 <= rate <= 1"),
        ("roth-erev", {}, "false"),
        ("reward-penalty", {}, "penalty == 0 and 0 <= reward <= 1"),
        ("aspiration", {"reinforcement": True}, "level == 0"),
        ("p + k*p*(1 - p)^2*x", {"reinforcement": True}, "k == 0"),
    ],
)
def test_regions(rule, options, region):
    result = check(rule, timeout=PATIENT, **options)
    assert str(result.region) == region
    assert recheck(result).valid


def test_the_chance_may_be_called_x_if_the_payoff_is_not():
    assert check("x + (1 - x)*r", chance="x", own="r").rule == check("p + (1 - p)*x", chance="p").rule


def test_pasted_names():
    result = check(
        "prob[a] + self.reward*(1 - prob[a])/10", chance="prob[a]", own="self.reward", payoffs="0..10"
    )
    assert result.verdict == "improving"


def test_a_formula_that_is_no_chance():
    result = check("p + x/10", reinforcement=True)
    assert result.verdict == "not_a_rule"
    assert result.point["p"] + result.point["x"] / 10 > 1
    assert recheck(result).valid


def test_a_forged_witness_is_denied():
    saved = json.loads(check("roth-erev", set={"total": 1}).to_json())
    assert recheck(saved).valid
    saved["counterexample"]["chances"] = ["1", "0"]
    assert not recheck(saved).valid


@pytest.mark.parametrize(
    "formula",
    [
        "p + (1 - p)*x",
        "prob + a*x*(1 - prob)",
        "(s*w + x)/(s + 1*x)",
        "p + 0.1*(x - p)",
        "sigma + x*(1 - sigma)",
    ],
)
def test_the_missing_option_is_named_in_place_of_a_verdict(formula):
    with pytest.raises(InputError, match="--reinforcement"):
        check(formula)


@pytest.mark.parametrize(
    "formula",
    ["p*(1 - x)", "p*x", "k*x", "p if x < 1/2 else 0", "p + (1 - p)*x + 0*y", "min(1, k + x)", "a + b*x"],
)
def test_rules_of_imitation_are_still_read(formula):
    assert not whyimitate.Rule.read(formula).reinforcement


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: check("w + x*(1 - w)", reinforcement=True), "--chance"),
        (lambda: check("p + r*(1 - p)", reinforcement=True), "--own"),
        (lambda: check("p*y", reinforcement=True), "has no y"),
        (lambda: check("fermi", reinforcement=True), "rule of imitation"),
        (lambda: check("cross", mutation="0.1"), "--mutation"),
        (lambda: check("cross", set={"p": 1}), "stands for the chance"),
        (lambda: check("cross", bandits="ordered"), "over all bandits"),
        (lambda: check("cross").to_lean(), "Lean"),
        (lambda: evaluate("cross", ARMS, [1, 1, 1]), "--chances"),
        (lambda: evaluate("cross", ARMS, chances="1,1,1"), "chances sum to 3"),
        (lambda: evaluate("cross", ARMS, fixation=True), "needs a population"),
        (lambda: evaluate("cross", ARMS, schedule="one-at-a-time"), "for a population"),
        (lambda: evaluate("y", ARMS, chances="1,0,0"), "--reinforcement"),
        (lambda: simulate("p + x", ARMS, reinforcement=True), "above 1"),
        (lambda: simulate("cross", ARMS[:2], actions=3), "3 actions"),
        (lambda: whyimitate.dynamic("cross", ARMS), "rule of imitation"),
        (lambda: whyimitate.counterexamples("cross"), "rule of imitation"),
        (lambda: derive("linearity", "cross"), "rule of imitation"),
    ],
)
def test_refusals(ask, message):
    with pytest.raises(InputError, match=message):
        ask()


@pytest.mark.parametrize("formula", ["(2*p + x)/(2 + x)", "p + ((1 - p)*x/2 if 2*x >= 1 else -p/4)"])
def test_evaluate_simulate_and_derive_follow_the_definition(formula):
    start = [HALF, Fraction(1, 3), Fraction(1, 6)]
    result = evaluate(formula, ARMS, chances=start, reinforcement=True)
    assert result.expected_improvement == gain(formula, ARMS, start)
    assert recheck(result).valid

    paths = [(1, start)]
    for _ in range(3):
        paths = [(w * v, after) for w, now in paths for v, after in outcomes(formula, ARMS, now)]
    runs = simulate(formula, ARMS, chances=start, reinforcement=True, rounds=3, runs=20_000)
    for arm, estimate in enumerate(runs.mean_chances):
        assert abs(estimate.mean - sum(w * last[arm] for w, last in paths)) < 4 * estimate.standard_error

    derived = derive("replicator", formula, arms=ARMS, reinforcement=True)
    motion = derived.result.subs(derived.definitions)
    at_start = {s: sympy.Rational(start[int(s.name[-1]) - 1]) for s in motion.free_symbols}
    assert motion.subs(at_start) == result.next_chances[0]


def test_cross_follows_the_replicator():
    assert str(derive("replicator", "cross").derivation.result) == "p_1 + p_1*(pi_1 - pi_bar)"


def test_long_runs_stay_mixed_actions():
    result = simulate("cross", ARMS, rounds=3_000, runs=20, trajectories=True)
    assert np.allclose(result.trajectories.sum(axis=2), 1)
    assert (np.max(result.final_chances, axis=1) > 0.999).all()


def test_a_threshold():
    """The sure arm's step is 0.45/(total + 0.45), and the coin's is 0.5/(total + 1)."""
    assert evaluate("roth-erev", ["0.45", "0:1/2, 1:1/2"]).thresholds == [4.5]


def test_on_the_command_line(cli):
    rule = ["q += (1 - q)*paid/2", "--chance", "q", "--own", "paid"]
    assert cli("check", *rule).exit_code == 0
    assert "improvement is 1/32 " in cli("evaluate", *rule, "--arm", "0", "--arm", "1/2").stdout


@pytest.mark.parametrize(
    ("formula", "is_average"),
    [("(1 - phi)*p + phi*x", True), ("p + (x - p)/10", True), ("cross", False), ("p + p*(1 - p)*x", False)],
)
def test_a_value_is_not_silently_taken_for_a_chance(cli, formula, is_average):
    assert ("Q-value" in cli("check", formula, "--reinforcement").stdout) == is_average


def test_a_test_for_success_needs_payoffs_of_two_values():
    with pytest.raises(InputError, match=r"(?s)asks whether x == 1.*after a success"):
        check("p + (1 - p)/2 if won == 1 else p", reinforcement=True, own="won")
    with pytest.raises(InputError, match="asks whether x != 0"):
        check("p + x*(1 - p)/2 if x != 0 else p/2", reinforcement=True)
    assert check("x*(p + (1 - p)/2) + (1 - x)*p", reinforcement=True).verdict == "improving"
    assert check("p + (1 - p)/2 if x >= 1 else p", reinforcement=True).verdict == "not_improving"


def test_an_update_without_the_payoff_may_be_for_a_success_alone():
    with pytest.raises(InputError, match="only after a success"):
        check("p + rate*(1 - p)", reinforcement=True)
