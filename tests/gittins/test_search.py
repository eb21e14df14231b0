from fractions import Fraction as F
from functools import cache
from random import Random

import pytest

from tests.gittins.samples import random_distribution
from whyimitate import InputError, gittins_search


def test_weitzmans_two_technologies():
    """His opening example, without its discounting: the box with the lower mean is opened first."""
    found = gittins_search(["100:1/2, 55:1/2", "240:1/5, 0:4/5"], [15, 20])
    assert (found.indices, found.order) == ((70, 140), (2, 1))
    assert found.value == -20 + F(240, 5) + F(4, 5) * (F(155, 2) - 15)


@pytest.mark.parametrize("seed", range(40))
def test_the_search_agrees_with_trying_every_order_and_stop(seed):
    random = Random(seed)
    boxes = [
        dict(zip(random.sample(range(-3, 9), 3), random_distribution(random, 3), strict=True))
        for _ in range(4)
    ]
    costs, fallback = [F(random.randint(0, 6), 2) for _ in boxes], random.randint(-6, 3)
    found = gittins_search(boxes, costs, fallback=fallback)

    def opening(k, shut, held, then):
        return sum(p * then(shut - {k}, max(held, x)) for x, p in boxes[k].items()) - costs[k]

    @cache
    def best(shut, held):
        return max([held, *(opening(k, shut, held, best) for k in shut)])

    def advised(shut, held):
        worthwhile = [k - 1 for k in found.order if k - 1 in shut and found.indices[k - 1] > held]
        return opening(worthwhile[0], shut, held, advised) if worthwhile else held

    assert found.value == best(frozenset(range(4)), fallback) == advised(frozenset(range(4)), fallback)
    for k, index in enumerate(found.indices):
        assert opening(k, {k}, index, lambda _, held: held) == index
        assert opening(k, {k}, index - F(1, 100), lambda _, held: held) > index - F(1, 100)


def test_one_cost_does_for_all_boxes():
    assert gittins_search(["0:1/2, 10:1/2", 3], 1).indices == (8, 2)
    assert gittins_search("0:1/2, 10:1/2", "6").value == 0


@pytest.mark.parametrize(
    ("boxes", "costs", "message"),
    [
        ([], [], "no boxes"),
        ([1, 2], [1], "boxes and of costs differ"),
        ([1, 2, 3], [1, 2], "boxes and of costs differ"),
        ([1, "0:1/2, 1:1/3"], 1, "box 2: the probabilities sum to 5/6"),
        ([1, 2], [1, -1], "box 2: the cost must be at least 0"),
        (["1/2,4"], 1, "box 1: cannot read"),
        (["sqrt(2)"], 1, "must be a rational number"),
        ([1] * 1001, 1, "limits are 1,000 boxes"),
    ],
)
def test_bad_input(boxes, costs, message):
    with pytest.raises(InputError, match=message):
        gittins_search(boxes, costs)
