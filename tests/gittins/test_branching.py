"""Branching arms, durations and a discount of 1."""

from fractions import Fraction as F
from functools import cache
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pytest
import sympy

from symbolic.language.exact import value_at
from tests.gittins.samples import random_arm, random_distribution
from whyimitate import InputError, gittins_branching, gittins_compare, gittins_indices, recheck

EXAMPLES = Path(__file__).parents[2] / "examples"


def random_tree(random, size):
    rows = []
    for state in range(size):
        reward, duration = random.randint(-3, 6), random.randint(1, 2)
        for chance in random_distribution(random, 2):
            born = random.choices(range(state + 1, size), k=random.randint(0, 2)) if state + 1 < size else []
            rows.append((state, reward, chance, born, duration))
    return rows


def joint_programme(rows, discount, may_play, charge=0):
    """The best value of a sorted tuple of arms. `may_play` gives the states allowed, and None to stop."""

    def playing(state, arms):
        others = list(arms)
        others.remove(state)
        return sum(
            chance
            * (
                reward
                - charge * sum(discount**t for t in range(d))
                + discount**d * value(tuple(sorted(others + born)))
            )
            for own, reward, chance, born, d in rows
            if own == state
        )

    @cache
    def value(arms):
        return max(0 if s is None else playing(s, arms) for s in may_play(set(arms))) if arms else 0

    return value, playing


@pytest.mark.parametrize("discount", [F(0), F(1, 2), F(9, 10), F(1)])
@pytest.mark.parametrize("seed", range(12))
def test_trees_agree_with_the_joint_programme(seed, discount):
    rows = random_tree(Random(seed), 5)
    indices = gittins_branching(rows, discount).indices
    for state, index in enumerate(indices):
        _, playing = joint_programme(rows, discount, lambda arms: [None, *arms], charge=index)
        assert playing(state, (state,)) == 0
    best, _ = joint_programme(rows, discount, lambda arms: arms)
    followed, _ = joint_programme(rows, discount, lambda arms: [max(arms, key=indices.__getitem__)])
    assert followed((0, 1, 2)) == best((0, 1, 2))


@pytest.mark.parametrize("seed", range(8))
def test_a_single_offspring_is_a_finite_arm(seed):
    random = Random(seed)
    arm, durations = random_arm(random, 5), [random.randint(1, 3) for _ in range(5)]
    rows = [
        (s, arm.rewards[s], p, [t], durations[s]) for s in range(5) for t, p in enumerate(arm.transitions[s])
    ]
    table = arm.transitions, arm.rewards
    exact = gittins_indices(*table, "3/4", durations=durations)
    assert gittins_branching(rows, "3/4").indices == exact.indices
    assert gittins_indices(*table, 0.75, durations=durations, arithmetic="float").indices == pytest.approx(
        exact.indices
    )
    assert recheck(exact).valid


def test_an_arm_that_doubles_for_ever_is_bracketed():
    """The cell's line lasts a time T with E δ^T = φ = δ(1 + φ²)/2, and it pays 1 a period."""
    found = gittins_branching(
        [("seed", 0, 1, "cell"), ("cell", 1, "1/2", "cell cell"), ("cell", 1, "1/2", "")], 0.9
    )
    discount = sympy.Rational(9, 10)
    time = (1 - (1 - sympy.sqrt(1 - discount**2)) / discount) / (1 - discount)
    assert found.arithmetic == "float"
    assert (
        sympy.Rational(found.lower[0])
        < discount * time / (1 + discount * time)
        < sympy.Rational(found.upper[0])
    )
    assert found.upper[0] - found.lower[0] < 1e-15


@pytest.mark.parametrize("seed", range(5))
def test_cycles_agree_with_a_deep_unrolling(seed):
    random = Random(seed)
    rewards = [random.randint(-3, 6) for _ in range(3)]
    rows = [
        (s, rewards[s], F(1, 2), random.choices(range(3), k=k))
        for s in range(3)
        for k in (2, random.randint(0, 3))
    ]
    unrolled = [
        (f"{s}@{depth}", reward, chance, [f"{child}@{depth + 1}" for child in born if depth < 24])
        for depth in range(25)
        for s, reward, chance, born in rows
    ]
    assert gittins_branching(rows, 0.4).indices == pytest.approx(
        gittins_branching(unrolled, 0.4).indices[:3], abs=1e-8
    )


@pytest.mark.parametrize("seed", range(12))
def test_jobs_that_end_agree_with_every_stopping_set(seed):
    random = Random(seed)
    moves = [[p * F(3, 4) for p in random_distribution(random, 4)] + [F(1, 4)] for _ in range(4)] + [
        [0] * 4 + [1]
    ]
    rewards = [random.randint(-4, 5) for _ in range(4)] + [0]
    durations = [F(random.randint(1, 6), 2) for _ in range(5)]

    def rate(start, playing):
        kept = sympy.Matrix(4, 4, lambda s, t: moves[s][t] * (t in playing))
        reward, time = (sympy.eye(4) - kept).solve(sympy.Matrix([rewards[:4], durations[:4]]).T)[start, :]
        return reward / time

    best = tuple(max(rate(s, rest) for k in range(5) for rest in combinations(range(4), k)) for s in range(4))
    rows = [
        (s, rewards[s], moves[s][t], [t] if t < 4 else [], durations[s]) for s in range(4) for t in range(5)
    ]
    assert gittins_branching(rows, 1).indices == best
    found = gittins_indices(moves, rewards, 1, durations=durations, steps=True)
    assert found.indices == (*(max(index, 0) for index in best), 0)
    assert recheck(found).valid
    in_floats = gittins_indices(np.array(moves, dtype=float), rewards, 1, durations=durations)
    assert in_floats.indices == pytest.approx(found.indices, abs=1e-14)


def test_smiths_rule_and_a_duration_column():
    assert gittins_branching([("a", 6, 1, None, 4), ("b", 1, 1, None, "1/2")], 1).indices == (F(3, 2), 2)
    found = gittins_indices(EXAMPLES / "repair.csv", discount=1)
    assert found.indices == (5, F(5, 2), 0)
    assert "retirement" not in found.to_json() + str(found)
    symbolic = gittins_indices(EXAMPLES / "repair.csv", discount="d")
    at_half = tuple(value_at(index, {"d": F(1, 2)}) for index in symbolic.indices)
    assert at_half == gittins_indices(EXAMPLES / "repair.csv", discount=0.5).indices
    with pytest.raises(InputError, match="every play must take one period"):
        gittins_compare([EXAMPLES / "repair.csv"], 0.5)


def test_a_fractional_duration_is_discounted_in_floats():
    chain, tree = (
        gittins_indices([[1]], [1], 0.25, durations=[0.5]),
        gittins_branching([(1, 1, 1, 1, 0.5)], 0.25),
    )
    assert [*chain.indices, *tree.indices] == pytest.approx([1.5, 1.5])
    assert "duration of 1/2" in chain.why_floats


def test_a_state_may_be_named_duration(tmp_path):
    (tmp_path / "arm.csv").write_text("state,reward,start,duration\nstart,0,0,1\nduration,2,0,1")
    assert gittins_indices(tmp_path / "arm.csv", discount=0.5).indices == (1, 2)


@pytest.mark.parametrize(
    "text",
    [
        "state,reward,chance,offspring\n1,0,50%,2 2\n1,,50%,\n2,3,1,none",
        "State;Payoff;Probability;Children\n1;0;0,5;2, 2\n2;3;1;NA\n1;0;0,5;-",
        ",state,reward,chance,offspring\n0,1,0,0.5,2.0 2.0\n1,1,0,0.5,\n2,2,3,1.0,",
    ],
)
def test_tables_as_people_write_them(tmp_path, text):
    (tmp_path / "arm.csv").write_text(text)
    assert gittins_branching(tmp_path / "arm.csv", 1).indices == (F(3, 2), 3)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,1,1,b", "arm.csv:2:7: state a has the offspring b, which has no row"),
        ("a,1,1/2,\na,2,1/2,", "arm.csv:3:3: state a has the reward 2 here, but 1 above"),
        ("a,1,1/2,\na,1,1/3,", "arm.csv:2:1: the probabilities of state a sum to 5/6"),
        ("a,,1,", "arm.csv:2:1: the reward of state a is missing"),
        ("a,1,1/2,a a\na,1,1/2,", "take an infinite time"),
        ("a,1,1,a a", "take an infinite time"),
        ("\n".join(f"s{n},1,1," for n in range(201)), "past the limit of 200"),
    ],
)
def test_bad_tables_are_refused_with_the_place(tmp_path, rows, message):
    (tmp_path / "arm.csv").write_text(f"state,reward,chance,offspring\n{rows}")
    with pytest.raises(InputError, match=message):
        gittins_branching(tmp_path / "arm.csv", 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gittins_branching([("a", 1, 1)], 0.5), "row 1 must have"),
        (lambda: gittins_branching([("a", 1, 1, "b")], 0.5), "row 1: state a has the offspring b"),
        (lambda: gittins_branching([], 0.5), "at least one state"),
        (lambda: gittins_indices([[1]], [1], 0.5, durations=[0]), "duration of state 1 must be from"),
        (lambda: gittins_indices([[1]], [1], 0.5, durations=[1, 2]), "but 2 durations"),
        (lambda: gittins_indices([[0, 1], [1, 0]], [1, 0], 1), "never ends from state 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
