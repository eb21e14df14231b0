from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symbolic.model.improvement import expected_improvement, switching
from symbolic.model.population import CircleSampling, InfinitePopulation, Population
from whyimitate import Bandit, InputError, Rule, strategies

SECTION_7 = Bandit(["1/4", "0:2/3, 1:1/3"])


def test_the_bandit_of_section_7():
    rule = Rule("imitate-if-better")
    assert switching(rule, SECTION_7, 0, 1) == (Fraction(2, 3), Fraction(1, 3))
    assert expected_improvement(rule, SECTION_7, Population((1, 1))) == Fraction(-1, 72)


@given(strategies.bandits(max_arms=3), st.data())
def test_improvement_is_the_average_over_everything_that_can_happen(bandit, data):
    counts = data.draw(strategies.states(len(bandit), max_size=4))
    population = Population.read(
        counts, len(bandit), data.draw(strategies.samplings(sum(counts), symmetric=False))
    )
    seats, means, gain = population.individuals, bandit.means, Fraction(0)
    for c, own in enumerate(seats):
        for d, chance in population.sampling.row(c, len(seats)).items():
            for (x, p), (y, q) in product(bandit[own], bandit[seats[d]]):
                copied = y * y * (1 - x) * (means[seats[d]] - means[own])
                gain += (
                    chance * p * q * (Fraction(9, 10) * copied + (sum(means) / len(means) - means[own]) / 10)
                )
    assert expected_improvement(Rule("y*y*(1-x)", mutation=0.1), bandit, population) == gain / len(seats)


@given(st.lists(st.integers(0, 4), min_size=2, max_size=4).filter(lambda counts: sum(counts) > 1))
def test_the_shortcut_for_a_circle_counts_the_same_meetings(counts):
    blocks = Population(tuple(counts), CircleSampling())
    assert blocks.meetings == Population.placed(blocks.individuals, len(counts), CircleSampling()).meetings


def test_the_general_form_can_say_what_a_copy_probability_says():
    general = Rule("(y if k == j else 0) + (1 - y if k == i else 0)", general=True, actions=2)
    state = InfinitePopulation((Fraction(1, 3), Fraction(2, 3)))
    assert (
        expected_improvement(general, SECTION_7, state)
        == expected_improvement(Rule("y"), SECTION_7, state)
        > 0
    )


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Bandit([0.3, "0:0.5, 1:0.4"]), "arm 2: the probabilities sum to 9/10"),
        (lambda: Bandit([0.3, {0: -1, 1: 2}]), "negative probability -1"),
        (lambda: Bandit([0.3, "0, 1"]), "cannot read '0, 1' as an arm"),
        (lambda: Bandit([0.3]), "at least 2 arms"),
        (lambda: Population.read("1,0", 2), "at least 2 individuals"),
        (lambda: Population.read("1,2,3", 2), "3 entries"),
        (lambda: Population.read("1,2", 2, "pairs"), "even number"),
        (lambda: Population.read("1,1", 2, [[0, 0.9], [1, 0]]), "row 1 of the sampling matrix sums to 9/10"),
        (lambda: Rule("y", payoffs="1..0"), "from a lower end"),
        (lambda: Rule("y", payoffs="0..inf"), "must be bounded"),
        (lambda: Rule("y*i"), "as a number"),
        (lambda: Rule("k*y", set={"K": 1}), "K is given a value"),
        (lambda: Rule("x*b", own="a", other="b"), "x is not a payoff here"),
        (lambda: Rule("y**p", set={"p": "10**9"}), "limit of 1,000"),
        (lambda: Rule("proportional-imitaton"), "Did you mean the built-in rule proportional-imitation"),
    ],
)
def test_errors_name_the_value(make, message):
    with pytest.raises(InputError, match=message):
        make()


@pytest.mark.parametrize(
    "rule",
    [
        Rule("fermi", payoffs="-2..5", where="beta > 0", mutation="x/100", actions=3),
        Rule("(b - a)/7", own="a", other="b", clip=True, payoffs=("S", "T")),
    ],
)
def test_a_rule_survives_being_saved(rule):
    assert Rule(**rule.as_options()) == rule
