"""The theorems on two samples rest on what they should, and speak of the model that `check` evaluates."""

from fractions import Fraction
from functools import cache
from random import Random

import pytest

from symbolic.deadline import Deadline
from symbolic.language.exact import value_at
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement, next_shares
from symbolic.model.population import InfinitePopulation
from symbolic.model.rule import Rule
from tests.soundness.oracle import evaluate
from tests.soundness.test_shipped import scope_of
from whyimitate.ledger.catalogue import ENTRIES
from whyimitate.ledger.entry import Run
from whyimitate.ledger.two_samples import NoRuleMatches

MODEL = {"interval", "bounded", "P_nonnegative", "P_total", "share_nonnegative", "share_total"}
LINEAR = {"two_against_one", "three_apart"}
IMPROVING = {"improving2", "four_outcomes"}


@pytest.mark.parametrize(
    ("theory", "title", "allowed"),
    [
        ("two_samples", "sufficient", LINEAR | {"rates_nonnegative"}),
        ("two_samples", "sequential_dynamic", set()),
        ("two_samples", "sequential_beats_one_sample", set()),
        ("two_samples_necessity", "flows_are_linear", IMPROVING | {"neutral"}),
        ("two_samples_necessity", "pair_rate_nonnegative", IMPROVING | {"neutral"}),
        ("two_samples_necessity", "crowd_rate_nonnegative", IMPROVING | LINEAR | {"two_actions"}),
    ],
)
def test_no_direction_rests_on_its_own_conclusion(library, theory, title, allowed):
    claim = library.reports[theory].claims[title]
    assert claim.status == "proved"
    assert {assumption.name for assumption in claim.assumptions} <= MODEL | allowed


def test_improving_means_for_every_bandit_and_all_shares(library):
    assumptions = library.reports["two_samples_necessity"].claims["flows_are_linear"].assumptions
    (improving,) = (assumption for assumption in assumptions if assumption.name == "improving2")
    assert improving.general == ("P", "share", "val")
    assert set(improving.premises) == MODEL - {"interval"}


def test_the_definitions_are_those_of_the_exact_model(library):
    scope, rule, rng = scope_of(library, "two_samples"), Rule("imitate-the-best-average"), Random(1)
    sizes, payoffs = {"Action": 3, "Outcome": 3}, [Fraction(0), Fraction(1, 3), Fraction(3, 4)]
    weights = [[rng.randint(1, 5) for _ in range(3)] for _ in range(4)]
    shares, *chances = ([Fraction(weight, sum(row)) for weight in row] for row in weights)
    symbols = {
        "val": lambda x: payoffs[x - 1],
        "P": lambda i, x: chances[i - 1][x - 1],
        "share": lambda i: shares[i - 1],
        "f": lambda *seen: value_at(rule.formula, dict(zip("ixjykz", map(Fraction, seen), strict=True))),
    }

    def defined(parameters, body):
        return cache(lambda *args: evaluate(body, sizes, symbols, dict(zip(parameters, args, strict=True))))

    symbols |= {symbol: defined(*scope.function(symbol)) for symbol in scope.definitions}
    bandit = Bandit(list(zip(payoffs, row, strict=True)) for row in chances)
    state = InfinitePopulation(tuple(shares))
    assert symbols["EIP2"]() == expected_improvement(rule, bandit, state) != 0
    assert tuple(map(symbols["next_share"], (1, 2, 3))) == next_shares(rule, bandit, state)


def test_no_dominant_rule_needs_both_rivals_and_needs_them_improving():
    rivals = ENTRIES["two-samples.no-dominant-rule"].check.rivals
    for fewer in (rivals[:1], rivals[1:], (rivals[0], "imitate-the-best")):
        assert NoRuleMatches(fewer)(Run(Deadline.after(120))).status == "undecided"
