"""Bandits whose arms are symmetric about their means."""

from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest
from hypothesis import given, settings

from symbolic.model.bandit_class import BanditClass
from symbolic.model.improvement import expected_improvement
from symbolic.model.population import Population
from whyimitate import Bandit, check, strategies

PATIENT = 120
HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    ("formula", "options", "verdict"),
    [
        ("imitate-if-better", {}, "improving"),
        ("fermi", {"where": "beta > 0"}, "improving"),
        ("pnorm(3*(y - x))", {}, "improving"),
        ("max(y - x, 0)^2", {}, "improving"),
        ("y*(1 - x)", {}, "improving"),
        ("exp(b*y)/(exp(b*x) + exp(b*y))", {"where": "b > 0"}, "improving"),
        ("(y - x + 1)^3/16 + 1/(2 + 2*exp(2*(x - y)))", {}, "improving"),
        (" + ".join(f"y^{power}/10" for power in range(1, 11)), {}, "not_improving"),
        ("1/2 + (y - x) - (y - x)^3", {}, "not_improving"),
        ("(1 + y)^3/((1 + x)^3 + (1 + y)^3)", {}, "not_improving"),
        ("exp(y)/(exp(x) + exp(y))/i", {"actions": 2}, "not_improving"),
        ("y^2", {}, "not_improving"),
        ("y/(x + y) if x + y > 0 else 1/2", {}, "not_improving"),
        ("1 if 0 < y - x < 1/4 else 0", {}, "not_improving"),
        ("1/2 if j == 1 else 0", {"actions": 2}, "not_improving"),
        ("1/2 + a*(y - x)^3", {}, "depends"),
    ],
)
def test_verdicts(formula, options, verdict):
    result = check(formula, bandits="symmetric", timeout=PATIENT, **options)
    assert result.verdict == verdict
    if result.counterexample:
        assert BanditClass("symmetric").contains(result.counterexample.arms)
    if verdict == "improving":
        assert "extensions.classes.symmetric" in result.theorems


@pytest.mark.parametrize(
    ("arm", "is_symmetric"),
    [
        ("1/3", True),
        ("0:1/4, 1/2:1/2, 1:1/4", True),
        ("0:1/3, 1:2/3", False),
        ("0:1/4, 1/3:1/2, 1:1/4", False),
    ],
)
def test_membership(arm, is_symmetric):
    assert BanditClass("symmetric").contains(Bandit([arm, 0])) == is_symmetric


@settings(max_examples=8)
@given(strategies.rules())
def test_against_brute_force(rule):
    support = [Fraction(k, 3) for k in range(4)]
    arms = [[(u, HALF), (v, HALF)] for u, v in combinations_with_replacement(support, 2)]
    arms.append([(payoff, Fraction(1, 4)) for payoff in support])
    harmed = any(
        expected_improvement(rule, Bandit(two), Population((1, 1))) < 0 for two in product(arms, arms)
    )
    result = check(rule, bandits="symmetric", support=support, timeout=PATIENT)
    assert result.verdict == ("not_improving" if harmed else "improving")


def test_a_result_is_saved_and_confirmed(cli, tmp_path):
    for formula, status in (("imitate-if-better", 0), ("y^2", 1)):
        saved = tmp_path / f"{status}.json"
        assert cli("check", formula, "--bandits", "symmetric", "--output", saved).exit_code == status
        assert cli("recheck", saved).exit_code == 0
