import json
import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whyimitate
from symbolic.model.improvement import expected_improvement
from symbolic.model.population import Population
from whyimitate import strategies


def worst(rule, **options):
    return whyimitate.counterexamples(rule, worst=True, timeout=200, **options)


def test_imitate_if_better_comes_close_to_its_proved_bound(cli, improvement):
    run = cli("counterexamples", "imitate-if-better", "--worst", "--json", "--timeout", 200)
    result = json.loads(run.stdout)
    (found,) = result["counterexamples"]
    arms = [[tuple(map(Fraction, outcome)) for outcome in arm] for arm in found["arms"]]
    assert (run.exit_code, result["bound"], found["counts"]) == (0, "-1/16", [1, 1])
    assert Fraction(-1, 16) < improvement(lambda x, y: int(y > x), arms, (1, 1)) < Fraction(-999, 16_000)


def test_fermi_at_weak_selection_reaches_the_best_known_loss(improvement):
    result = worst("fermi", set={"beta": 1})
    loss = improvement(lambda x, y: 1 / (1 + math.exp(x - y)), result.counterexamples[0].arms, (1, 1))
    assert loss == pytest.approx(-7.47455e-6 / 2, rel=1e-3)
    assert 10 * loss < result.bound < loss


@pytest.mark.parametrize(
    ("rule", "options", "infimum"),
    [
        ("imitate-if-better", {"payoffs": "-2..5", "engine": "hypothesis"}, "-7/16"),
        ("imitate-if-better", {"gap": "3/10"}, "-3/50"),  # d(1 − 2d)/2 at d = 3/10
        ("max(x-y, 0)", {}, "-1/2"),
        ("max(y-x, 0)", {"mutation": "1/100", "arms": 3}, "-1/150"),  # all on the best arm
    ],
)
def test_the_bound_and_the_bandit_meet_at_a_known_infimum(rule, options, infimum):
    result = worst(rule, **options)
    assert result.bound == Fraction(infimum)
    assert 0.99 < result.counterexamples[0].expected_improvement / result.bound <= 1


def test_the_worst_bandit_keeps_to_the_support():
    support = [0, Fraction(1, 5), Fraction(7, 10), 1]
    result = worst("(x < 0.6)*y", support=support, gap=0.2)
    (found,) = result.counterexamples
    assert all(payoff in support for arm in found.arms for payoff in arm.payoffs)
    assert result.bound <= found.expected_improvement < 0


def test_in_a_family_the_parameters_are_pushed_too():
    result = worst("k*max(x-y, 0) + (1-k)*y")
    assert result.counterexamples[0].parameters == {"k": 1}
    assert result.bound == result.counterexamples[0].expected_improvement == Fraction(-1, 2)


def test_there_is_no_bound_on_a_free_interval():
    assert worst("imitate-if-better", payoffs="lo..hi").bound is None


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("1 if y > x + 1/4 else 0", {"mutation": "1/500"}),
        ("y*i/3", {"actions": 2}),
        ("y/2 + (1/2 if 0.61 < y < 0.62 and x > 0.9 else 0)", {}),  # between the points that λ is fitted at
    ],
)
def test_no_bandit_or_state_beats_the_bound(formula, options):
    rule = whyimitate.Rule(formula, **options)
    bound = worst(rule).bound
    support = [0, 0.25, 0.5, 0.615, 0.91, 1]

    @settings(max_examples=60)
    @given(
        strategies.bandits(support=support, max_arms=2),
        strategies.states(2, max_size=3),
        st.data(),
    )
    def holds(bandit, counts, data):
        state = Population.read(counts, 2, data.draw(strategies.samplings(sum(counts))))
        assert expected_improvement(rule, bandit, state) >= bound

    holds()
    sure_arms = whyimitate.Bandit([0.615, 1])
    assert -1 < bound <= expected_improvement(rule, sure_arms, Population((1, 1)))
