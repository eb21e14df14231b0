from fractions import Fraction
from itertools import product

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

from counterexamples.candidates.numbers import simplest, spread
from symbolic.language.exact import value_at
from symbolic.model.improvement import expected_improvement
from symbolic.model.population import MatrixSampling, Population
from whyimitate import InputError, Rule, strategies

ends = st.fractions(-3, 3, max_denominator=30)


@given(ends, ends)
def test_simplest_has_the_least_denominator(a, b):
    low, high = sorted((a, b))
    least = next(d for d in range(1, 31) if -(-low * d // 1) <= high * d)
    assert low <= simplest(low, high) <= high
    assert simplest(low, high).denominator == least


def test_spread_prefers_round_numbers():
    assert list(map(str, spread(Fraction(0), Fraction(1), 3))) == ["0", "1", "1/2", "1/3", "2/3"]
    assert {payoff.denominator for payoff in spread(Fraction(0), Fraction(100), 6)} == {1}


@given(strategies.bandits(payoffs="-2..5", min_arms=3, max_outcomes=4, max_denominator=7))
def test_bandits_keep_to_their_limits(bandit):
    assert 3 <= len(bandit) <= 4
    for arm in bandit:
        assert len(arm) <= 4
        assert all(-2 <= payoff <= 5 and chance.denominator <= 7 for payoff, chance in arm)


@given(strategies.bandits(support=[0, 0.1, "sqrt(2)"]))
def test_bandits_keep_to_a_support(bandit):
    assert {str(payoff) for arm in bandit for payoff in arm.payoffs} <= {"0", "1/10", "sqrt(2)"}


def test_bandits_shrink():
    bandit = find(strategies.bandits(), lambda bandit: len(bandit[1]) > 1, settings=settings())
    assert repr(bandit.arms) == '(Arm("0:1"), Arm("0:1/2, 1:1/2"))'


@given(st.integers(2, 7).flatmap(strategies.samplings).filter(lambda drawn: not isinstance(drawn, str)))
def test_sampling_matrices_are_symmetric(matrix):
    assert MatrixSampling.read(matrix).is_symmetric
    assert all(sum(row) == 1 for row in matrix)


def test_asymmetric_sampling_is_on_offer():
    matrices = strategies.samplings(3, symmetric=False).map(MatrixSampling.read)
    assert not find(matrices, lambda sampling: not sampling.is_symmetric, settings=settings()).is_symmetric


@given(strategies.improving_rules(payoffs="-2..5"), strategies.bandits(payoffs="-2..5"), st.data())
def test_improving_rules_never_lose(rule, bandit, data):
    counts = data.draw(strategies.states(len(bandit), max_size=6))
    state = Population.read(counts, len(bandit), data.draw(strategies.samplings(sum(counts))))
    assert expected_improvement(rule, bandit, state) >= 0


@settings(max_examples=50)
@given(strategies.rules(algebraic=False) | strategies.improving_rules(algebraic=False))
def test_rules_are_probabilities_and_can_be_typed(rule):
    typed = Rule(**rule.as_options())
    for x, y in product([Fraction(0), Fraction(2, 7), Fraction(1)], repeat=2):
        assert 0 <= value_at(typed.formula, {"x": x, "y": y}) <= 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: strategies.bandits(min_arms=5), "max_arms must be a whole number, at least 5"),
        (lambda: strategies.arms(support=[]), "at least one payoff"),
        (lambda: strategies.arms(max_denominator=10**6), "past the limit"),
        (lambda: strategies.rules(payoffs="a..b"), "free parameter"),
        (lambda: strategies.states(1), "arms must be"),
        (lambda: strategies.members("y"), "needs a free parameter"),
        (lambda: strategies.members("k*y", where="k > 1"), "no member of the family is a rule"),
    ],
)
def test_bad_arguments_are_refused_at_once(make, message):
    with pytest.raises(InputError, match=message):
        make()


@settings(max_examples=40)
@given(st.data())
def test_members_are_rules_and_meet_the_condition(linear_members, data):
    fixed = data.draw(linear_members).fixed
    a, b, c = (fixed[key].value for key in "abc")
    assert a != 0
    assert all(0 <= corner <= 1 for corner in (c, a + c, b + c, a + b + c))


@pytest.fixture(scope="module")
def linear_members():
    return strategies.members("a*x + b*y + c", where="a != 0")


def test_members_vary_within_a_narrow_region():
    members = strategies.members("k*y", where="0.3101 < k < 0.3102")
    first = find(members, lambda _: True, settings=settings())
    assert find(members, lambda member: member != first, settings=settings()) != first
