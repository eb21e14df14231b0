import json
import subprocess
import sys
from fractions import Fraction as F
from random import Random

import numpy as np
import pytest
import scipy.sparse
import sympy

from symbolic.gittins.stopping import all_spells, spell
from tests.gittins.samples import random_arm
from whyimitate import InputError, gittins_indices

LINE = [[0, 1, 0], [0, 0, 1], [0, 0, 1]]


def test_a_known_arm():
    result = gittins_indices(LINE, [1, 4, 0], "1/2", states="a,b,c")
    assert result.indices == (2, 4, 0)
    assert result.retirement_values == (4, 8, 0)
    assert result.order == ("b", "a", "c")
    assert result.stopping_sets == (("c",), ("a", "c"), ())


@pytest.mark.parametrize("digits", [1, 12, 30, 400])
def test_a_short_play_at_a_tiny_discount(digits):
    """The play is discounted by 1/10 in each case."""
    discount, duration = F(1, 10**digits), F(1, digits)
    result = gittins_indices([[0, 1], [0, 1]], [9, 0], discount, durations=[duration, 1], arithmetic="float")
    assert result.indices[0] == pytest.approx(float(10 * (1 - discount)), rel=1e-13)


@pytest.mark.parametrize("seed", range(25))
def test_indices_and_stopping_sets_meet_the_definition(seed):
    random = Random(seed)
    arm, discount = random_arm(random, random.randint(1, 5)), F(random.randrange(10), 10)
    result = gittins_indices(arm.transitions, arm.rewards, discount)
    for state, (index, stops) in enumerate(zip(result.indices, result.stopping_sets, strict=True)):
        assert index == max(found.reward / found.time for found in all_spells(arm, discount, state))
        playing = [s for s, name in enumerate(arm.states) if name not in stops]
        best = spell(arm, discount, state, playing)
        assert best.reward / best.time == index


def test_steps_hold_the_true_reward_and_time_of_each_run():
    arm, discount = random_arm(Random(3), 5), F(2, 3)
    rewards = [reward / 7 for reward in arm.rewards]
    gone = []
    for step in gittins_indices(arm.transitions, rewards, discount, steps=True).steps:
        for run in step.runs:
            expected = spell(arm, discount, arm.states.index(run.state), gone)
            assert (run.reward, run.time) == (expected.reward / 7, expected.time)
        gone.append(arm.states.index(step.state))
    assert len(gone) == 5


@pytest.mark.parametrize("discount", [0, 0.5, 0.99, 0.999999, 1 - 1e-9])
@pytest.mark.parametrize("scale", [1e-300, 1e-13, 1, 1e300])
def test_floats_agree_with_exact_indices(discount, scale):
    for seed in range(6):
        arm = random_arm(Random(seed), 2 + 3 * seed)
        exact = gittins_indices(arm.transitions, arm.rewards, discount).indices
        result = gittins_indices(
            np.array(arm.transitions, float), np.array(arm.rewards, float) * scale, discount
        )
        assert result.arithmetic == "float"
        assert abs(result.indices / scale - np.array(exact, float)).max() < 4e-14
        json.loads(result.to_json())


def test_floats_stay_accurate_when_chances_are_as_small_as_the_impatience():
    tiny = F(1, 10**9)
    rows = [[1 - tiny, tiny, 0], [0, 1 - 3 * tiny, 3 * tiny], [0, 0, 1]]
    exact = gittins_indices(rows, [0, 1, -1], 1 - tiny).indices
    floats = gittins_indices(np.array(rows, float), [0, 1, -1], 0.999999999).indices
    assert floats == pytest.approx(np.array(exact, float), abs=1e-15)


@pytest.mark.parametrize("discount", [0.9, 1 - 1e-9])
@pytest.mark.parametrize("copies", [7, 14, 60])
def test_large_arms_in_blocks(discount, copies):
    """Splitting each state into copies, between which the arm moves at random, keeps its index."""
    arm, generator = random_arm(Random(1), 12), np.random.default_rng(0)
    exact = np.array(gittins_indices(arm.transitions, arm.rewards, discount).indices, float)
    origin = generator.permutation(np.arange(12 * copies) % 12)
    weights = generator.random((len(origin), len(origin)))
    shares = weights / (weights @ (origin[:, None] == origin))
    transitions = np.array(arm.transitions, float)[origin][:, origin] * shares
    result = gittins_indices(np.asfortranarray(transitions), np.array(arm.rewards, float)[origin], discount)
    assert abs(result.indices - exact[origin]).max() < 1e-13


def test_a_long_line_has_the_best_running_mean():
    rewards, weights = np.random.default_rng(0).normal(size=400), 0.97 ** np.arange(400)
    rewards[-1] = -10
    transitions = np.eye(400, k=1)
    transitions[-1, -1] = 1
    expected = [max(np.cumsum(rewards[s:] * weights[s:]) / np.cumsum(weights[s:])) for s in range(400)]
    assert gittins_indices(transitions, rewards, 0.97).indices == pytest.approx(expected, abs=1e-13)


@pytest.mark.parametrize(
    ("convert", "arithmetic"),
    [
        (np.array, "exact"),
        (sympy.Matrix, "exact"),
        (lambda rows: [[float(p) for p in row] for row in rows], "exact"),
        (lambda rows: [[f"{100 * p}%" for p in row] for row in rows], "exact"),
        (lambda rows: np.array(rows, np.float32), "float"),
        (lambda rows: list(np.array(rows, float)), "float"),
        (lambda rows: scipy.sparse.csr_array(np.array(rows, float)), "float"),
    ],
)
def test_the_input_chooses_the_arithmetic(convert, arithmetic):
    result = gittins_indices(convert(LINE), np.array([[1], [4], [0]]), 0.5)
    assert (result.arithmetic, list(result.indices)) == (arithmetic, [2, 4, 0])


def test_what_is_too_large_for_fractions_is_done_in_floats_and_says_so():
    many = gittins_indices(np.eye(250, dtype=int).tolist(), range(250), "1/2")
    assert "because the arm has more than 100 states" in str(many)
    assert list(many.indices) == list(range(250))
    fine = F(1, 10**2000)
    long = [[1 - fine, fine], [fine, 1 - fine]], [1, 2], 0.5
    assert gittins_indices(*long).arithmetic == "float"
    with pytest.raises(InputError, match="limit of 3,600 digits"):
        gittins_indices(*long, arithmetic="exact")


@pytest.mark.parametrize("convert", [list, np.array])
def test_rounding_is_rescaled(convert):
    result = gittins_indices(convert([[0.3333] * 3, [0, 1, 0], [0, 0, 1]]), [0, 3, 0], 0.5)
    assert result.rescaled == ("1",)
    assert float(result.indices[0]) == pytest.approx(0.75, abs=1e-15)
    assert "rescaled" in str(result)


@pytest.mark.parametrize("arithmetic", ["exact", "float"])
@pytest.mark.parametrize(
    ("transitions", "rewards", "discount", "message"),
    [
        ([[1, 0], [0.9, 0.9]], [1, 2], 0.5, "state 2 sums to 1.8"),
        (np.array([[0.5, 0.4], [0, 1]]), [1, 2], 0.5, "state 1 sums to 0.9"),
        (np.array([[0.50001, 0.49951], [0, 1]]), [1, 2], 0.5, "state 1 sums to 0.99952"),
        ([["1/2", "4999/10000"], [0, 1]], [1, 2], 0.5, "sums to 9999/10000"),
        (np.array([[1.5, -0.5], [0, 1]]), [1, 2], 0.5, "from state 1 to state 2 is negative"),
        (np.array([[1, 0], [np.nan, 1]]), [1, 2], 0.5, "from state 2 to state 1 is missing"),
        (np.ma.masked_equal([[1.0, 0], [0, 1]], 0), [1, 2], 0.5, "from state 1 to state 2 is missing"),
        ([[1, None], [0, 1]], [1, 2], 0.5, "from state 1 to state 2 is missing"),
        (np.eye(2), np.array([1, np.inf]), 0.5, "reward of state 2 must be finite"),
        (np.eye(2), [1, "NA"], 0.5, "reward of state 2 is missing"),
        (np.eye(2) + 0j, [1, 2], 0.5, "must be a finite number"),
        (np.ones((2, 3)) / 3, [1, 2], 0.5, "not square"),
        ([[1, 0], [1]], [1, 2], 0.5, "state 2 has 1 entries"),
        (np.eye(2), [1], 0.5, "2 states, but 1 rewards"),
        ([], [], 0.5, "at least one state"),
        (np.eye(2), {1: 1, 2: 2}, 0.5, "must be a list"),
        (np.eye(2), [1, 2], 1, "discount must be at least 0 and below 1, not 1"),
        (np.eye(2), [1, 2], -0.1, "discount must be at least 0"),
        (np.eye(2), [1, 2], None, "discount is missing"),
    ],
)
def test_bad_input_is_named(transitions, rewards, discount, message, arithmetic):
    with pytest.raises(InputError, match=message):
        gittins_indices(transitions, rewards, discount, arithmetic=arithmetic)


def test_a_reward_that_no_float_holds_is_named():
    with pytest.raises(InputError, match="reward of state 2 is too large"):
        gittins_indices(np.eye(2), [1, 10**400], 0.5)


def test_the_callers_arrays_and_error_mode_are_left_alone():
    transitions, rewards = np.array([[0.3333, 0.6666], [1e-308, 1]]), np.array([1.0, 2.0])
    with np.errstate(all="raise"):
        result = gittins_indices(transitions, rewards, 0.1)
        assert np.geterr()["under"] == "raise"
    rewards[0] = 9
    assert (transitions[0, 0], result.rewards[0]) == (0.3333, 1)


def test_each_arithmetic_loads_only_what_it_needs():
    script = """
import sys, whyimitate
whyimitate.gittins_indices([[1]], [1], 0.5)
assert "numpy" not in sys.modules
whyimitate.gittins_indices([[1]], [1], 0.5, arithmetic="float")
assert not {"sympy", "z3", "matplotlib"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
