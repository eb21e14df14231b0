from dataclasses import replace
from fractions import Fraction as F
from itertools import combinations, pairwise, product
from random import Random

import pytest

from symbolic.gittins.arm import sequence_arm
from symbolic.gittins.policies import bellman_violation, greedy_policy, index_policy
from symbolic.gittins.programme import Problem, solve
from tests.gittins.samples import random_bandit
from whyimitate import InputError, gittins_compare, gittins_failures, gittins_whittle


def best_schedule(arms, discount, cost, plays, horizon):
    """For sequence arms, by trying every schedule."""

    def worth(schedule):
        pulls, total = [0] * len(arms), F(0)
        for period, (before, now) in enumerate(pairwise([schedule[0], *schedule])):
            paid = sum(arms[k][min(pulls[k], len(arms[k]) - 1)] - cost * (k not in before) for k in now)
            total += discount**period * paid
            pulls = [count + (k in now) for k, count in enumerate(pulls)]
        return total

    return max(map(worth, product(combinations(range(len(arms)), plays), repeat=horizon)))


@pytest.mark.parametrize(("cost", "plays"), [(0, 1), (0, 2), (1, 1), (1, 2)])
def test_the_programme_agrees_with_trying_every_schedule(cost, plays):
    random = Random(cost + 2 * plays)
    for _ in range(4):
        arms = [[random.randint(-1, 5) for _ in range(3)] for _ in range(3)]
        found = gittins_compare(arms, "3/4", switching_cost=cost, plays=plays, horizon=4)
        assert found.optimum == best_schedule(arms, F(3, 4), cost, plays, 4)
        assert found.optimum >= max(found.index_policy, found.greedy_policy)


def test_greed_leaves_the_box_shut():
    found = gittins_compare(discount="1/2", sequences=["3/5"], boxes=["1/2,1"])
    assert (found.optimum, found.index_policy, found.greedy_policy) == (F(13, 10), F(13, 10), F(6, 5))


def test_the_certificate_rejects_a_policy_that_is_not_optimal():
    problem = Problem((sequence_arm([1]), sequence_arm([0, 3])), F(1, 2))
    assert bellman_violation(problem, index_policy(problem)) is None
    assert bellman_violation(problem, greedy_policy(problem)).states == (0, 0)


@pytest.mark.parametrize("seed", range(15))
def test_whittles_formulas_give_the_optimum(seed):
    problem = random_bandit(Random(seed))
    found = gittins_whittle(problem.arms, problem.discount)
    assert found.value == solve(problem).value
    kinks = found.bandit_value.kinks
    for lump in [kinks[0] - 1, *kinks, *((a + b) / 2 for a, b in pairwise(kinks)), kinks[-1] + 1]:
        assert found.bandit_value(lump) == solve(replace(problem, retirement=lump)).value
        assert (
            found.arm_values[0](lump)
            == solve(Problem(problem.arms[:1], problem.discount, retirement=lump)).value
        )


def test_the_smallest_failures():
    found = [(f.arms, f.optimum, f.index_policy) for f in gittins_failures().failures]
    assert found == [
        (((1,), (2, 0)), 2, F(3, 2)),
        (((2,), (3, 0), (3, 0)), F(17, 2), 8),
        (((1,), (0, 3)), 1, 0),
    ]


def test_failures_at_another_discount_replay():
    for f in gittins_failures("2/3").failures:
        again = gittins_compare(
            f.arms, "2/3", switching_cost=f.switching_cost, plays=f.plays, horizon=f.horizon
        )
        assert f.index_policy == again.index_policy < again.optimum == f.optimum


def test_a_search_that_finds_nothing_is_undecided():
    result = gittins_failures(0, under="two-plays")
    assert (result.failures, result.none_found, result.exit_status) == ((), ("two-plays",), 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "there are no arms"),
        ({"arms": [range(10)] * 4}, "limit of 1,000 joint states"),
        ({"arms": ["1", "2"], "horizon": 10**9}, "limit of 1,000 joint states"),
        ({"arms": ["1"], "plays": 2}, "need as many arms"),
        ({"arms": ["1"], "boxes": ["2,1"]}, "arm 2: the chance must be between 0 and 1"),
        ({"arms": [([[0.9, 0.9], [0, 1]], [1, 2])]}, "arm 1: the row of state 1 sums to 1.8"),
        ({"arms": [([[1]], ["v"])]}, "not names"),
        ({"arms": ["1"], "runs": 5}, "Bernoulli arms only"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(InputError, match=message):
        gittins_compare(discount=0.5, **options)
