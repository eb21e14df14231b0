import math
from fractions import Fraction

import numpy as np
import pytest

from symbolic.dynamics.mean import mean_step, path, rest_points, step_of
from symbolic.model.bandit import Bandit
from whyimitate import Rule, dynamic

TRAP = ["0.3", "0:0.6, 1:0.4"]


@pytest.mark.parametrize("size", [2, 7, 100, 5000])
@pytest.mark.parametrize(
    "rule", [Rule("1 if y > x else 0"), Rule("y*y", mutation=0.01), Rule("y*z/2", samples=2)], ids=range(3)
)
def test_many_small_steps_at_once_are_those_taken_one_by_one(rule, size):
    bandit, shares = Bandit([*TRAP, "0:1/2, 0.9:1/2"]), np.array([0.7, 0.05, 0.25])
    everyone, expected = step_of(rule, bandit), [shares]
    for _ in range(1500):
        expected.append(shares := (1 - 1 / size) * shares + everyone(shares) / size)
    found = path(step_of(rule, bandit, 1 / size), expected[0], 1500)
    np.testing.assert_allclose(found, expected, rtol=1e-10, atol=1e-290)


def test_proportional_imitation_follows_the_replicator():
    means, shares = np.array([3, 4, 3.5]), np.array([0.7, 0.05, 0.25])
    result = dynamic(
        "proportional-imitation", [3, "0:0.6, 10:0.4", 3.5], shares, payoffs="0..10", rounds=2000
    )
    for found in result.path:
        assert found == pytest.approx(shares, rel=1e-9)
        shares = shares * (1 + (means - shares @ means) / 10)


def test_imitate_if_better_is_drawn_to_the_worse_arm():
    points = dynamic("imitate-if-better", TRAP).rest_points
    assert [(p.shares[0], p.slope, p.stability) for p in points] == [
        (0, Fraction(6, 5), "unstable"),
        (1, Fraction(4, 5), "stable"),
    ]


def test_mutation_leaves_one_rest_point_at_which_the_path_ends():
    result = dynamic("fermi", TRAP, set={"beta": 10}, mutation=0.05, rounds=500)
    (point,) = result.rest_points
    assert float(point.shares[0]) == pytest.approx(result.path[-1, 0])


def test_without_selection_every_state_rests():
    assert "Every state is a rest point" in str(dynamic("1/2", TRAP))


QUARTERS = [Fraction(n, 4) for n in range(5)]


@pytest.mark.parametrize("keep", QUARTERS)
@pytest.mark.parametrize("mixed", QUARTERS)
@pytest.mark.parametrize("gain", QUARTERS)
def test_stability_is_what_iteration_shows(keep, mixed, gain):
    table = [[(keep, 1 - keep), (mixed, 1 - mixed)], [(mixed, 1 - mixed), (gain, 1 - gain)]]
    step, points = mean_step(table), rest_points(table)
    assert bool(points) != ((keep, mixed, gain) == (1, Fraction(1, 2), 0))
    for point in points:
        rest = float(point.shares[0])
        assert step(np.array([rest, 1 - rest]))[0] == pytest.approx(rest)
        near = rest + math.copysign(0.01, 0.5 - rest)
        *_, last = path(step, [near, 1 - near], 60)
        drift = round(abs(last[0] - rest) - 0.01, 9)
        assert point.stability == ("stable" if drift < 0 else "unstable" if drift else "neutral")
