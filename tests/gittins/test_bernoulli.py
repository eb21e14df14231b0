from fractions import Fraction as F

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import betaincc

from symbolic.gittins.calibration import STRIDE, Region, sweep
from whyimitate import InputError, gittins_bernoulli, gittins_compare, gittins_table


def advantage(rate, a, b, discount, depth):
    """By the whole triangle of posteriors, with no band."""
    value = np.zeros(depth + 1)
    for pulls in reversed(range(depth)):
        means = (a + np.arange(pulls + 1)) / (a + b + pulls)
        value = np.maximum(value, 0)
        value = means - rate + discount * (means * value[1:] + (1 - means) * value[:-1])
    return value[0]


def true_index(a, b, discount):
    return brentq(advantage, 0, 1, (a, b, discount, 300), xtol=1e-14)  # 0.9^300 is 2e-14


@pytest.mark.parametrize(
    ("wins", "losses", "discount", "index"),
    [(2, 1, 0.8, 0.671462), (0, 0, 0.9, 0.702889), (0, 1, 0.9, 0.500129), (0, 0, 0.99, 0.869860)],
)
def test_known_indices(wins, losses, discount, index):
    found = gittins_bernoulli(wins, losses, discount)
    assert found.lower - 5e-7 <= index <= found.upper + 5e-7
    assert found.upper - found.lower <= 1e-6


@pytest.mark.parametrize("width", [0.3, 1e-3, 1e-10])
@pytest.mark.parametrize(
    ("a", "b", "discount"), [(1, 1, 0), (0.01, 0.02, 0.9), (1, 500, 0.9), (500, 1, 0.5), (3e6, 1e6, 0.9)]
)
def test_brackets_hold_the_index(a, b, discount, width):
    found = gittins_bernoulli(discount=discount, prior=(a, b), width=width)
    assert found.lower - 1e-13 <= true_index(a, b, discount) <= found.upper + 1e-13
    assert found.upper - found.lower <= width


@pytest.mark.parametrize(("pulls", "width"), [(0, 1e-6), (3, 1e-8), (40, 1e-3), (40, 1e-5)])
def test_tables(pulls, width):
    table = gittins_table(pulls, 0.9, prior="1/2,2", width=width)
    assert len(table.brackets) == (pulls + 1) * (pulls + 2) // 2
    assert all(0 <= b.upper - b.lower <= width and table[b.wins, b.losses] is b for b in table.brackets)
    for b in table.brackets[:: 1 + pulls // 4]:
        at_lower, at_upper = (advantage(x, 0.5 + b.wins, 2 + b.losses, 0.9, 300) for x in (b.lower, b.upper))
        assert at_lower >= -1e-12
        assert at_upper <= 1e-12


@pytest.mark.parametrize(("depth", "reach"), [(1, 0), (4, 0), (30, 0), (30, 2)])
def test_bounds_hold_however_small_the_region(depth, reach):
    band = np.full(depth + 1, float(reach))
    for rate in np.linspace(0.05, 0.95, 10):
        found = next(sweep(Region(2, 3, depth, band, band), 0.9, np.array([rate]), 0))
        assert found.lower.item() - 1e-12 <= advantage(rate, 2, 3, 0.9, 300) <= found.upper.item() + 1e-12


def test_the_upper_bound_is_no_less_than_perfect_information():
    for a, b, rate in [(1, 1, 0.5), (2, 30, 0.3), (30, 2, 0.7), (0.1, 0.1, 0.9), (200, 200, 0.58)]:
        found = next(sweep(Region(a, b, 1, np.ones(2), np.ones(2)), 0.5, np.array([rate]), 0))
        informed = a / (a + b) * betaincc(a + 1, b, rate) - rate * betaincc(a, b, rate)
        assert found.upper.item() >= a / (a + b) - rate + informed - 1e-15


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gittins_bernoulli(-1, 0, 0.9), "wins must be a whole number"),
        (lambda: gittins_bernoulli(0, 0, "d"), "discount must be a number"),
        (lambda: gittins_bernoulli(0, 0, 0.9, prior=(0, 1)), "above 0"),
        (lambda: gittins_bernoulli(0, 0, 0.9, width=1e-15), "width must be at least"),
        (lambda: gittins_bernoulli(10**400, 0, 0.9), "sum to at most"),
        (lambda: gittins_bernoulli(0, 0, 0.9999999), "look-ahead past the limit"),
        (lambda: gittins_bernoulli(0, 0, "1 - 1e-40"), "too near 1"),
        (lambda: gittins_table(10**6, 0.9), "past the limit"),
        (lambda: gittins_table(2000, 0.99), "could pass the limit"),
        (lambda: gittins_compare(priors=[(1, 1)], discount=0.9999), "rounds are past the limit"),
        (lambda: gittins_compare(["1"], 0.5, priors=[(1, 1)]), "cannot be mixed"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_simulated_values_match_two_rounds_by_hand():
    """After one pull, the better mean is 2/3 or 1/2, and Thompson sampling picks it with chance 2/3."""
    found = gittins_compare(priors=[(1, 1)] * 2, discount=0.5, rounds=2, runs=100_000).policies
    for policy, second in [("index", F(7, 12)), ("greedy", F(7, 12)), ("thompson", F(1, 2) + F(1, 36))]:
        value, regret = found[policy].value, found[policy].regret
        assert abs(value.mean - (0.5 + second / 2)) < 5 * value.standard_error
        assert abs(regret.mean - (1 - 0.5 - second / 2)) < 5 * regret.standard_error


def test_the_index_policy_explores_where_greed_does_not():
    options = {"priors": [(1, 1), (550, 450)], "discount": 0.9, "runs": 4000, "seed": 1}
    result = gittins_compare(**options)
    assert result == gittins_compare(**options)
    regrets = {policy: found.regret.mean for policy, found in result.policies.items()}
    assert regrets["index"] < min(regrets["greedy"], regrets["thompson"]) - 0.1


@pytest.mark.parametrize(("strides", "reach"), [(1, 0), (1, 60), (4, 3), (4, 200)])
@pytest.mark.parametrize(("a", "b"), [(2, 3), (0.01, 900)])
def test_bounds_hold_when_the_sweep_takes_strides(a, b, strides, reach):
    depth, rates = 1 + strides * STRIDE, np.linspace(0.01, 0.95, 10)
    band = np.full(depth + 1, float(reach))
    for rate in rates:
        found = next(sweep(Region(a, b, depth, band, band, strides=strides), 0.97, np.array([rate]), 0))
        assert found.lower.item() - 1e-11 <= advantage(rate, a, b, 0.97, 1000) <= found.upper.item() + 1e-11


def test_a_patient_table_holds_the_indices():
    table = gittins_table(40, 0.996, width=1e-3)
    for b in (table[0, 0], table[3, 37], table[40, 0]):
        at_lower, at_upper = (advantage(x, 1 + b.wins, 1 + b.losses, 0.996, 5000) for x in (b.lower, b.upper))
        assert at_lower >= 0 >= at_upper
