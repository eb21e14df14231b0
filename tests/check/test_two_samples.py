import json
import math
from fractions import Fraction
from itertools import pairwise, permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.language.exact import value_at
from symbolic.model.improvement import expected_improvement, next_shares
from symbolic.model.population import InfinitePopulation, Population
from whyimitate import (
    Bandit,
    InputError,
    Rule,
    check,
    counterexamples,
    evaluate,
    exercises,
    recheck,
    simulate,
    strategies,
)

PATIENT = 120
BEST = "(1 if y>z else 1/2 if y==z else 0) if y>x else 0"
TWO_ACTIONS = "max(y-x,0)/2 if i == k or j == k or i == j else "
FAST_IN_THE_MIDDLE = (
    "max(x*(1-x)*(y-z) + z*(1-z)*(y-x), 0)/4 if i == k else "
    "max(y*(1-y)*(z-x) + z*(1-z)*(y-x), 0)/4 if j == k else "
)
HALF, QUARTER = Fraction(1, 2), Fraction(1, 4)


def brute_force(rule, bandit, shares):
    """(3) over every ordered triple of individuals, straight from the formula."""
    cells = [(arm, x, share * p) for arm, share in enumerate(shares) for x, p in bandit[arm]]
    gain = 0
    for (i, x, p), (j, y, q), (k, z, r) in product(cells, repeat=3):
        point = dict(zip("ijkxyz", map(Fraction, (i, j, k, x, y, z)), strict=True))
        gain += 2 * p * q * r * value_at(rule.formula, point) * (bandit.means[j] - bandit.means[i])
    return gain


@st.composite
def infinite_populations(draw, max_arms=3):
    bandit = draw(strategies.bandits(max_arms=max_arms, max_outcomes=2))
    weights = draw(st.lists(st.integers(1, 4), min_size=len(bandit), max_size=len(bandit)))
    return bandit, tuple(Fraction(weight, sum(weights)) for weight in weights)


@pytest.mark.parametrize(
    ("formula", "arms", "first_share", "improvement"),
    [
        (BEST, [HALF, "0:1/2, 3/4:1/2"], HALF, "-3/256"),
        ("imitate-the-best", [HALF, "0:1/2, 3/4:1/2"], HALF, "-3/256"),
        ("imitate-the-best-average", [HALF, "0:1/2, 3/4:1/2"], 3 * QUARTER, "-3/2048"),
        ("1/2 if j==k else 0", [0, "0:1/2, 1:1/2"], 3 * QUARTER, "-3/64"),
        ("conformist", [0, "0:1/2, 1:1/2"], 3 * QUARTER, "-3/64"),
    ],
)
def test_known_losses(formula, arms, first_share, improvement):
    rule, state = Rule(formula, samples=2), InfinitePopulation((first_share, 1 - first_share))
    assert expected_improvement(rule, Bandit(arms), state) == Fraction(improvement)
    found = check(rule, timeout=PATIENT).counterexample
    assert brute_force(rule, found.arms, found.shares) == found.expected_improvement < 0


@pytest.mark.parametrize(
    ("formula", "improvement"),
    [
        ("max(y-x,0)/2", "variance"),
        ("y*(1-z/2)", "(2 - pi_bar)*variance"),
        ("sequential-proportional-observation", "(2 - pi_bar)*variance"),
    ],
)
def test_known_gains(formula, improvement):
    result = check(formula, samples=2, timeout=PATIENT)
    assert (result.verdict, str(result.expected_improvement)) == ("improving", improvement)
    assert improvement in str(result)


@pytest.mark.parametrize(
    ("formula", "actions", "verdict"),
    [
        (TWO_ACTIONS + "(y>x)/2", 2, "improving"),
        (TWO_ACTIONS + "(y>x)/2", None, "not_improving"),
        (TWO_ACTIONS + "max(x-y,0)/2", 3, "undecided"),
        (TWO_ACTIONS.replace("/2", "/4") + "max(x-y,0)*(1/8 + 3/8*(z == 2/7))", 3, "not_improving"),
        (FAST_IN_THE_MIDDLE + "z*(1-z)*max(x-y,0)/2", 3, "not_improving"),
        (TWO_ACTIONS + "max(x-y,0)/2", 4, "not_improving"),
        (TWO_ACTIONS + "max(x-y,0)/2", None, "not_improving"),
        ("y/4 + (1/10 if x == 0 and y == z == 1 else 0)", None, "not_improving"),
        ("exp(y)/(exp(x)+exp(y)+exp(z))", None, "not_improving"),
        ("moran", 3, "not_improving"),
        ("a*y*(1-z/2)", None, "depends"),
    ],
)
def test_verdicts(formula, actions, verdict):
    result = check(formula, samples=2, actions=actions, timeout=PATIENT)
    assert result.verdict == verdict
    assert str(result)


def test_two_chances_that_sum_above_one():
    result = check("y", samples=2)
    assert (result.verdict, result.point) == ("not_a_rule", {"x": 0, "y": 1, "z": 1})


def test_without_the_option_z_is_a_parameter():
    assert "--samples 2" in str(check("y*(1-z/2)", timeout=PATIENT))
    with pytest.raises(InputError, match="one or two others"):
        check("moran", samples=3)


PARTS = [
    "y",
    "(1-x)",
    "z",
    "max(y-x,0)",
    "y*z",
    "y*(1-x)",
    "(y>z)",
    "(j==k)",
    "x*y*z",
    "y*z*z",
    "abs(x-z)",
    "1",
]
generated = st.builds("({}+{}*{})/4".format, *[st.sampled_from(PARTS)] * 3)


@settings(max_examples=40)
@given(generated, st.lists(infinite_populations(), min_size=3, max_size=3))
def test_no_verdict_disagrees_with_brute_force(formula, situations):
    rule = Rule(formula, samples=2)
    result = check(rule, timeout=PATIENT)
    if result.verdict != "improving":
        found = result.counterexample
        assert brute_force(rule, found.arms, found.shares) == found.expected_improvement < 0
        return
    for bandit, p in situations:
        s, t = (
            [sum(q * value_at(result.rates[key], {"x": x}) for x, q in arm) for arm in bandit] for key in "st"
        )
        pi, arms = bandit.means, range(len(bandit))
        growth = [
            sum(
                p[i] * p[j] * (pi[i] - pi[j]) * sum(p[k] * (s if k in (i, j) else t)[k] for k in arms)
                for j in arms
            )
            for i in arms
        ]
        assert next_shares(rule, bandit, InfinitePopulation(p)) == tuple(
            map(sum, zip(p, growth, strict=True))
        )
        assert brute_force(rule, bandit, p) == sum(g * mean for g, mean in zip(growth, pi, strict=True)) >= 0


@settings(max_examples=15)
@given(infinite_populations(max_arms=2), st.integers(1, 6))
def test_sequential_observation_speeds_up_the_replicator(situation, samples):
    bandit, p = situation
    mean = sum(share * pi for share, pi in zip(p, bandit.means, strict=True))
    speed = sum((1 - mean) ** m for m in range(samples))
    after = next_shares(
        Rule("sequential-proportional-observation", samples=samples), bandit, InfinitePopulation(p)
    )
    assert after == tuple(
        share * (1 + speed * (pi - mean)) for share, pi in zip(p, bandit.means, strict=True)
    )


def test_a_finite_population_samples_different_individuals():
    bandit, seats = Bandit([HALF, "0:1/3, 1:2/3"]), (0, 0, 1, 1, 1)
    moved = 0
    for own, *others in permutations(range(5), 4):
        for outcomes in product(*(bandit[seats[c]] for c in (own, *others))):
            payoffs = [payoff for payoff, _ in outcomes]
            best = seats[(own, *others)[payoffs.index(max(payoffs))]]  # the arms never tie
            moved += math.prod(chance for _, chance in outcomes) * best
    after = next_shares(Rule("imitate-the-best", samples=3), bandit, Population((2, 3)))
    assert after[1] == moved / math.perm(5, 4)


@pytest.mark.parametrize("name", ["imitate-the-best-average", "conformist", "moran"])
def test_a_built_in_rule_can_be_saved_at_the_largest_sample_size(name):
    rule = Rule(name, samples=10)
    saved = Rule(**rule.as_options())
    seen = tuple((n % 3, Fraction(n, 10)) for n in range(10))
    assert saved.response(0, QUARTER, seen, 3) == rule.response(0, QUARTER, seen, 3)


@pytest.mark.parametrize("schedule", ["together", "one-at-a-time"])
@pytest.mark.parametrize(("name", "samples"), [("imitate-the-best", 2), ("conformist", 3), ("moran", 4)])
def test_the_simulator_agrees_with_the_exact_round(name, samples, schedule):
    arms, counts = [HALF, "0:1/3, 1:2/3", "1/4:1/2, 3/4:1/2"], (1, 3, 2)
    exact = evaluate(name, arms, counts, samples=samples).next_shares
    played = simulate(name, arms, counts, samples=samples, rounds=1, runs=40_000, schedule=schedule)
    revising = 1 if schedule == "together" else Fraction(1, 6)
    for count, share, estimate in zip(counts, exact, played.final_shares, strict=True):
        expected = revising * share + (1 - revising) * Fraction(count, 6)
        assert abs(estimate.mean - expected) <= 4.5 * estimate.standard_error


def test_a_large_population_follows_its_mean_dynamic():
    played = simulate("imitate-the-best", [HALF, "0:1/3, 1:2/3"], [10**9, 10**8], samples=5, rounds=3, runs=2)
    assert [share.mean for share in played.final_shares] == pytest.approx(played.mean_dynamic, abs=1e-3)


@pytest.mark.parametrize(
    ("formula", "order"),
    [
        (BEST, {}),
        ("moran", {"arms": 3, "gap": Fraction(1, 20)}),
        (BEST, {"support": [0, HALF, 1], "gap": Fraction(1, 10)}),
        (TWO_ACTIONS + "(y>x)/2", {"arms": 3}),
        ("y/4 + (1/10 if x == 0 and y == z == 1/17 else 0)", {}),
    ],
)
def test_counterexamples_are_made_to_order(formula, order):
    result = counterexamples(formula, samples=2, count=3, timeout=PATIENT, **order)
    assert len({found.arms for found in result.counterexamples}) == 3
    for found in result.counterexamples:
        payoffs = {payoff for arm in found.arms for payoff in arm.payoffs}
        assert brute_force(result.rule, found.arms, found.shares) == found.expected_improvement < 0
        assert len(found.arms) == order.get("arms", 2)
        assert payoffs <= set(order.get("support", payoffs))
        assert all(b - a >= order.get("gap", 0) for a, b in pairwise(sorted(found.arms.means)))


@pytest.mark.parametrize("name", ["imitate-the-best", "imitate-the-best-average", "moran", "conformist"])
def test_a_counterexample_for_more_samples_can_be_saved_and_confirmed(name):
    result = counterexamples(name, samples=4, timeout=PATIENT)
    saved = json.loads(result.to_json())
    assert "shares" in str(result)
    assert recheck(saved).valid
    saved["counterexamples"][0]["shares"] = ["1", "0"]
    assert not recheck(saved).valid


def test_none_is_proved_only_for_the_arms_asked_for():
    assert counterexamples(TWO_ACTIONS + "(y>x)/2", samples=2, timeout=PATIENT).proved_none


def test_a_search_that_finds_nothing_proves_nothing():
    result = counterexamples("sequential-proportional-observation", samples=3, timeout=1)
    assert (result.counterexamples, result.proved_none, result.exit_status) == ((), False, 3)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("counterexamples moran --worst", "observes one other"),
        ("counterexamples moran --engine z3", "observes one other"),
        ("counterexamples a*y/2 --samples 2", "--set a="),
        ("counterexamples y --samples 2", "sum to 2"),
        ("counterexamples y --samples 3", "above 1"),
        ("check moran --support 0,1", "all bandits"),
        ("derive linearity moran", "observes one other"),
        ("dynamic moran --arm 0 --arm 1", "observes one other"),
        ("evaluate moran --arm 0 --arm 1 --counts 2,2 --fixation", "observes one other"),
        ("simulate moran --arm 0 --arm 1 --counts 2,2 --sampling pairs", "random sampling"),
    ],
)
def test_what_needs_one_sample_is_refused(cli, command, words):
    outcome = cli(*command.split())
    assert outcome.exit_code == 2
    assert words in outcome.stderr


def test_the_exercise_on_imitating_the_best():
    for exercise in exercises("best-of-two", count=4).exercises:
        bandit, shares = exercise.given["arms"], exercise.given["shares"]
        gain = (Fraction(exercise.answer) - shares[0]) * (bandit.means[0] - bandit.means[1])
        assert gain == brute_force(Rule(BEST, samples=2), bandit, shares)
