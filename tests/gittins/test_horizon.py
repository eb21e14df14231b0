from fractions import Fraction as F
from functools import cache

import pytest

from whyimitate import InputError, gittins_bernoulli, gittins_compare, gittins_table


@cache
def exact_index(a, b, discount, left):
    """Improve a stopping rule, in fractions, until its own rate leaves nothing to gain."""
    rate = F(0)
    while True:

        @cache
        def run(a, b, left, rate=rate):
            mean = F(a) / (a + b)
            reward, time = mean, F(1)
            for chance, after in ((mean, (a + 1, b)), (1 - mean, (a, b + 1))) if left > 1 else ():
                more, longer = run(*after, left - 1)
                if more > rate * longer:
                    reward, time = reward + discount * chance * more, time + discount * chance * longer
            return reward, time

        reward, time = run(a, b, left)
        if reward / time == rate:
            return rate
        rate = reward / time


def test_two_pulls_by_hand():
    """Pull again after a win: (1/2 + 1/2·2/3)/(1 + 1/2)."""
    found = gittins_bernoulli(discount=1, horizon=2)
    assert found.lower <= F(5, 9) <= found.upper
    assert "heuristic" in str(found)
    assert "retirement" not in str(found)


@pytest.mark.parametrize("width", [0.1, 1e-9])
@pytest.mark.parametrize("discount", [F(0), F(1, 2), F(99, 100), F(1)])
@pytest.mark.parametrize(("a", "b", "left"), [(1, 1, 1), (3, 2, 7), (F(1, 2), 40, 25), (1, 1, 40)])
def test_brackets_hold_the_index(a, b, left, discount, width):
    found = gittins_bernoulli(discount=discount, prior=(a, b), horizon=left, width=width)
    assert found.lower <= exact_index(a, b, discount, left) <= found.upper
    assert found.upper - found.lower <= width


def test_a_table_uses_up_the_horizon():
    table = gittins_table(discount=1, horizon=8)
    assert table.pulls == 7
    for b in table.brackets:
        assert b.lower <= exact_index(1 + b.wins, 1 + b.losses, 1, 8 - b.wins - b.losses) <= b.upper


def test_a_long_horizon_gives_the_gittins_index():
    assert gittins_bernoulli(discount=0.9, horizon=100_000).lower == pytest.approx(0.702889, abs=2e-6)


@pytest.mark.parametrize(
    ("priors", "discount", "horizon"),
    [([(1, 1), (1, 1)], F(1), 10), ([(2, 1), (1, 3), (2, 1)], F(9, 10), 5), ([(1, 1), (11, 9)], F(1), 7)],
)
def test_policies_agree_with_plain_recursion(priors, discount, horizon):
    @cache
    def value(score, arms, left):
        if not left:
            return 0
        scores, worth = [score(a, b, discount, left) for a, b in arms], []
        for k, (a, b) in enumerate(arms):
            if scores[k] == max(scores):
                won, lost = (
                    value(score, (*arms[:k], s, *arms[k + 1 :]), left - 1) for s in ((a + 1, b), (a, b + 1))
                )
                worth.append((a * (1 + discount * won) + b * discount * lost) / (a + b))
        return max(worth)

    found = gittins_compare(priors=priors, discount=discount, horizon=horizon)
    expected = [
        value(score, tuple(priors), horizon)
        for score in (lambda *_: 0, exact_index, lambda a, b, *_: F(a, a + b))
    ]
    assert [found.optimum, found.index_policy, found.greedy_policy] == expected


def test_the_shortfall_is_shown():
    found = gittins_compare(priors=["1,1", "1,1"], discount=1, horizon=10)
    assert found.index_policy < found.optimum
    assert "the index policy is not optimal" in " ".join(str(found).split())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gittins_bernoulli(discount=1), "needs a finite --horizon"),
        (lambda: gittins_bernoulli(discount=1.1, horizon=3), "at most 1"),
        (lambda: gittins_bernoulli(discount=1, horizon=0), "the horizon must be a whole number"),
        (lambda: gittins_bernoulli(discount=1, horizon=10**400), "past the limit"),
        (lambda: gittins_table(5, 1, horizon=5), "nothing is left"),
        (lambda: gittins_compare(priors=["1,1"] * 3, discount=1, horizon=30), "past the limit of 25"),
        (lambda: gittins_compare(priors=["1,1"], discount=1, horizon=3, runs=9), "for simulation"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
