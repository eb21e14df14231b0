from collections import defaultdict
from fractions import Fraction as F
from itertools import product
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.errors import InputError
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement, next_shares
from symbolic.model.one_round import (
    JointSampling,
    chance_of_rise,
    change_in_average,
    covariance,
    expectation,
    next_counts,
    next_states,
)
from symbolic.model.population import CircleSampling, MatrixSampling, PairSampling, Population, RandomSampling
from symbolic.model.rule import Rule
from symbolic.model.variance import variance

IMITATION, REVIEWING = Rule("proportional-imitation"), Rule("proportional-reviewing")
RULES = [IMITATION, REVIEWING, Rule("imitate-if-better"), Rule("x*y^2"), Rule("y", mutation="x/3")]
ARMS = ["0", "1/2", "0:1/2, 1:1/2", "1/4:1/3, 3/4:2/3", "0:1/4, 1/3:1/4, 1:1/2"]


def normalised(weights):
    return {key: F(weight, sum(weights.values())) for key, weight in weights.items()}


@st.composite
def instances(draw):
    bandit = Bandit(draw(st.lists(st.sampled_from(ARMS), min_size=2, max_size=3)))
    seats = draw(st.lists(st.integers(0, len(bandit) - 1), min_size=2, max_size=4))
    others = [st.sampled_from([d for d in range(len(seats)) if d != c]) for c in range(len(seats))]
    weights = st.integers(1, 3)
    sampling = draw(
        st.one_of(
            st.sampled_from([RandomSampling(), CircleSampling(), *[PairSampling()] * (len(seats) % 2 == 0)]),
            st.tuples(*(st.dictionaries(o, weights).map(normalised) for o in others)).map(MatrixSampling),
            st.dictionaries(st.tuples(*others), weights, min_size=1, max_size=3)
            .map(normalised)
            .map(JointSampling.of),
        )
    )
    return draw(st.sampled_from(RULES)), bandit, Population.placed(seats, len(bandit), sampling)


def variance_by_enumeration(rule, bandit, population):
    law = change_in_average(rule, bandit, population)
    return covariance(law, lambda change: change, lambda change: change)


@given(instances())
def test_the_variance_is_that_of_the_enumerated_law(instance):
    assert variance(*instance) == variance_by_enumeration(*instance)


@settings(max_examples=30)
@given(instances())
def test_the_laws_have_the_means_of_equations_3_and_4(instance):
    _, bandit, population = instance
    counts = next_counts(*instance)
    assert sum(counts.values()) == 1
    shares = [expectation(counts, lambda c, k=k: F(c[k], population.size)) for k in range(len(bandit))]
    assert tuple(shares) == next_shares(*instance)
    for realized in (False, True):
        changes = change_in_average(*instance, realized=realized)
        assert expectation(changes, lambda change: change) == expected_improvement(*instance)


@pytest.mark.parametrize("rule", RULES)
def test_the_law_is_that_of_every_sample_payoff_and_coin_in_turn(rule):
    bandit, seats = Bandit(ARMS[2:4]), (0, 0, 1)
    law = defaultdict(F)
    for draw, outcomes, state in product(
        product((1, 2), (0, 2), (0, 1)), product(*(bandit[s] for s in seats)), product((0, 1), repeat=3)
    ):
        coins = [
            rule.choice(seats[c], outcomes[c][0], seats[d], outcomes[d][0], 2)[state[c]]
            for c, d in enumerate(draw)
        ]
        law[state] += prod(coins) * prod(chance for _, chance in outcomes) / 8
    assert next_states(rule, bandit, Population((2, 1))) == {s: p for s, p in law.items() if p}


@pytest.mark.parametrize("sampling", [RandomSampling(), CircleSampling(), PairSampling()])
@pytest.mark.parametrize("counts", [(5, 1, 0), (0, 6, 0), (1, 4, 1), (2, 2, 2)])
def test_large_blocks(sampling, counts):
    instance = RULES[-1], Bandit(["1/4", "0:1/3, 1:2/3", "1/2"]), Population(counts, sampling)
    assert variance(*instance) == variance_by_enumeration(*instance)


def test_a_huge_population_has_the_binomial_variance_on_sure_arms():
    m, n = 3 * 10**11, 7 * 10**11
    copies = F(n, m + n - 1) / 2
    expected = m * copies * (1 - copies) / 4 / (m + n) ** 2
    assert variance(IMITATION, Bandit([0, "1/2"]), Population((m, n))) == expected


@pytest.mark.parametrize(
    ("sampling", "imitation", "reviewing"),
    [(RandomSampling(), F(7, 288), F(1, 48)), (JointSampling.rotation(3), F(1, 72), F(1, 144))],
)
def test_three_sure_arms(sampling, imitation, reviewing):
    instance = Bandit([0, "1/2", 1]), Population((1, 1, 1), sampling)
    assert (variance(IMITATION, *instance), variance(REVIEWING, *instance)) == (imitation, reviewing)


def test_irrational_chances():
    instance = Rule("fermi", set={"beta": 2}), Bandit(["1/4", "0:1/2, 1:1/2"]), Population((2, 1))
    assert float(variance(*instance)) == pytest.approx(float(variance_by_enumeration(*instance)), rel=1e-12)


def test_the_chance_of_a_rise():
    changes = change_in_average(REVIEWING, Bandit([0, "1/2"]), Population((1, 1)))
    assert (chance_of_rise(changes), chance_of_rise(changes, strictly=False)) == (F(1, 2), 1)


@pytest.mark.parametrize("counts", [(15, 15), (10**9, 1)])
@pytest.mark.parametrize("law", [next_states, next_counts, change_in_average])
def test_a_large_law_is_refused(law, counts):
    with pytest.raises(InputError, match="past the limit"):
        law(IMITATION, Bandit(ARMS[2:4]), Population(counts))


@pytest.mark.parametrize("draws", [{}, {(1, 0): F(1, 2)}, {(0, 0): F(1)}, {(1, 2): F(1)}])
def test_a_procedure_must_be_a_law_of_draws(draws):
    with pytest.raises(InputError):
        JointSampling.of(draws)
