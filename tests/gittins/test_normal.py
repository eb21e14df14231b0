import math
from fractions import Fraction as F

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import norm

from symbolic.gittins import normal
from whyimitate import InputError, gittins_normal


def by_quadrature(variance, noise, discount, depth):
    """The index at the mean 0: a fixed fine grid, the Normal density as weights, and no bounds."""
    x = np.linspace(-6, 6, 6001) * math.sqrt(variance)
    value = np.maximum(x, 0) / (1 - discount)
    for pulls in reversed(range(depth)):
        belief = 1 / (1 / variance + pulls / noise)
        step = belief / math.sqrt(belief + noise) / (x[1] - x[0])
        reach = math.ceil(7 * step)
        weights = norm.pdf(np.arange(-reach, reach + 1) / step)
        padded = np.pad(np.maximum(value, 0), reach, "reflect", reflect_type="odd")
        value = x + discount * np.convolve(padded, weights / weights.sum(), "valid")
    return -np.interp(0, value, x)


@pytest.mark.parametrize(
    ("count", "discount", "published"),
    [(1, 0.5, 0.14542), (1, 0.9, 0.23609), (1, 0.99, 0.15758), (5, 0.8, 0.33314), (10, 0.99, 0.35285)],
)
def test_the_published_table(count, discount, published):
    """Gittins, Glazebrook and Weber (2011) give n·√(1 − δ) times the index after n unit observations."""
    found = gittins_normal(0, F(1, count), 1, discount)
    scale = count * math.sqrt(1 - discount)
    assert found.lower * scale - 2e-5 <= published <= found.upper * scale + 2e-5
    assert found.upper - found.lower <= 1e-4


@pytest.mark.parametrize("width", [0.5, 1e-2, 1e-4])
@pytest.mark.parametrize(("variance", "noise", "discount"), [(1, 1, 0.8), (4, 0.5, 0.5), (0.25, 30, 0.8)])
def test_brackets_hold_the_index(variance, noise, discount, width):
    found = gittins_normal(-3, variance, noise, discount, width=width)
    assert found.lower - 1e-6 <= by_quadrature(variance, noise, discount, 70) - 3 <= found.upper + 1e-6
    assert found.upper - found.lower <= width


def test_one_exact_observation_has_a_closed_form():
    index = brentq(lambda z: 9 * (norm.pdf(z) - z * norm.sf(z)) - z, 0, 5, xtol=1e-14)
    found = gittins_normal(0, 1, 1e-12, 0.9, width=1e-7)
    assert found.lower <= index <= found.upper


@pytest.mark.parametrize(
    ("depth", "reach", "spacing"), [(1, 5, 0.1), (40, 0.3, 0.1), (40, 5, 1.1), (3, 1, 1)]
)
def test_bounds_hold_however_poor_the_grids(depth, reach, spacing):
    levels = np.arange(depth)
    steps = 1 / np.sqrt((1 + levels) * (2 + levels))
    plan = normal._Plan(steps, spacing * steps, np.full(depth, reach), 1 / math.sqrt(1 + depth))
    ((lower, upper),) = normal._sweep(plan, 0.9, 0)
    assert lower <= 0.7465837 <= upper


def test_a_table_agrees_with_single_brackets():
    table = gittins_normal(2, 3, 5, 0.9, pulls=12)
    assert [row.variance for row in table.brackets[:2]] == [3, F(15, 8)]
    for row in table.brackets[::4]:
        single = gittins_normal(2, row.variance, 5, 0.9, width=1e-6)
        assert max(row.lower, single.lower) <= min(row.upper, single.upper)
        assert row.upper - row.lower <= 1e-4


@pytest.mark.parametrize("deviation", [1e-9, 1e-2, 30, 1e9])
def test_the_usual_width_follows_an_unusual_scale(deviation):
    found = gittins_normal(0, deviation**2, deviation**2, 0.9)
    assert 0.745 < found.lower / deviation <= 0.7465837 <= found.upper / deviation < 0.748


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"variance": 0}, "the variance must be above 0"),
        ({"noise": -1}, "the noise must be above 0"),
        ({"mean": "m"}, "the mean must be a number"),
        ({"mean": 1e20}, "floats need a width"),
        ({"variance": "1e-400"}, "must be at most 1e\\+100"),
        ({"noise": 1e13}, "times the other"),
        ({"discount": 1}, "below 1"),
        ({"discount": 0.999999}, "look-ahead past the limit"),
        ({"discount": 0.9999, "width": 1e-6}, "grid points"),
        ({"width": 1e-9}, "width must be at least"),
        ({"pulls": 10**6}, "past the limit"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(InputError, match=message):
        gittins_normal(**{"discount": 0.9, **options})


def test_a_strict_error_mode_is_no_obstacle():
    with np.errstate(all="raise"):
        assert gittins_normal(discount=1e-300, pulls=3).upper < 1e-4
