import json
import math
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given, settings

import whyimitate
from whyimitate import InputError, strategies

PATIENT = {"timeout": 200}
engines = pytest.mark.parametrize("engine", ["z3", "hypothesis"])

TEXTBOOK = {
    "imitate-if-better": lambda x, y: int(y > x),
    "1/(1+exp(-10*(y-x)))": lambda x, y: 1 / (1 + math.exp(10 * (x - y))),
    "payoff-ratio": lambda x, y: y / (x + y) if x + y else Fraction(1, 2),
    "sqrt(max(y-x, 0))": lambda x, y: math.sqrt(max(y - x, 0)),
    "min(1, 2*max(y-x, 0))": lambda x, y: min(1, 2 * max(y - x, 0)),
    "1 if x < 1/2 else 0": lambda x, y: int(x < Fraction(1, 2)),
}
FAMILIES = {
    "threshold": (lambda x, y, t: int(y > x + t), lambda t: -1 <= t < 1),
    "min(1, k*max(y-x, 0))": (lambda x, y, k: min(1, k * max(y - x, 0)), lambda k: k > 1),
    "a*max(y-x, 0) + (1-a)*(y > x)": (
        lambda x, y, a: a * max(y - x, 0) + (1 - a) * (y > x),
        lambda a: 0 <= a < 1,
    ),
}


def search(rule, **options):
    return whyimitate.counterexamples(rule, **PATIENT, **options)


@engines
@pytest.mark.parametrize("rule", TEXTBOOK)
def test_each_engine_breaks_the_textbook_rules_with_small_numbers(rule, engine, improvement):
    result = search(rule, engine=engine)
    (found,) = result.counterexamples
    assert result.engine == engine
    assert float(found.expected_improvement) == pytest.approx(improvement(TEXTBOOK[rule], found.arms, (1, 1)))
    assert found.expected_improvement < 0
    assert max(number.denominator for arm in found.arms for outcome in arm for number in outcome) <= 10


@engines
@pytest.mark.parametrize("family", FAMILIES)
def test_each_engine_finds_a_member_that_is_a_rule_and_fails(family, engine, improvement):
    copies, fails = FAMILIES[family]
    found = search(family, engine=engine, count=3).counterexamples
    assert len(found) == 3
    for each in found:
        (value,) = each.parameters.values()
        assert fails(value)
        assert (
            improvement(lambda x, y, v=value: copies(x, y, v), each.arms, (1, 1)) == each.expected_improvement
        )


@engines
def test_a_member_that_is_a_rule_only_at_the_bandits_payoffs_is_not_refuted(engine):
    # It is a rule for c <= 2 alone, though it looks like one at 0, 1/2 and 1 for every c.
    family = "y*y/2 + (c/4 if 0.31 < x < 0.32 else 0)"
    found = search(family, where="c >= 2", engine=engine, count=3).counterexamples
    assert [each.parameters for each in found] == [{"c": 2}] * 3


@engines
def test_the_bandits_are_distinct_and_meet_the_constraints(engine, improvement):
    support, gap = [0, 1, 3, 10], Fraction(1, 2)
    options = {"payoffs": "0..10", "support": support, "gap": gap, "arms": 3}
    found = search("imitate-if-better", engine=engine, count=20, **options).counterexamples
    assert len({frozenset(each.arms) for each in found}) == 20
    for each in found:
        assert len(each.arms) == 3
        assert min(each.counts) > 0
        assert all(payoff in support for arm in each.arms for payoff in arm.payoffs)
        assert all(abs(a - b) >= gap for a, b in combinations(each.arms.means, 2))
        assert (
            improvement(TEXTBOOK["imitate-if-better"], each.arms, each.counts)
            == each.expected_improvement
            < 0
        )


@pytest.mark.parametrize(
    ("rule", "options"),
    [
        ("proportional-imitation", {}),
        ("log(1+exp(y-x))/2", {}),
        ("k*max(y-x, 0)", {}),  # k < 0 does harm, but is no rule
        ("threshold", {"where": "t >= 1"}),
        ("imitate-if-better", {"support": [0, 1]}),
        ("imitate-if-better", {"gap": "1/2"}),
        ("aspiration", {"set": {"level": 0.1}, "gap": "1/2", "arms": 3}),
        ("fermi", {"set": {"beta": 3}, "gap": 0.3}),
        ("(k==i)*(1-y) + (k==j)*y", {"general": True, "actions": 3}),
    ],
)
def test_it_is_proved_that_there_is_none(rule, options):
    result = search(rule, **options)
    assert (result.proved_none, result.counterexamples, result.exit_status) == (True, (), 1)


@pytest.mark.parametrize(
    ("rule", "options"),
    [
        ("imitate-if-better", {"gap": "0.499"}),
        ("1 if y - x >= 1 else 0", {}),  # no counterexample has a sure arm
        ("0 if y*y == 1/2 else max(0, y-x)", {}),  # each needs an irrational payoff
        ("y", {"mutation": "(x == 0 and y == 0 and i == j)/10"}),  # only among players of one arm
        ("y if i + j < 5 else y*y", {"actions": 3}),  # only between the last two actions
        ("fermi", {"set": {"beta": 1000}, "payoffs": "0..100"}),
        ("imitate-if-better", {"payoffs": "lo..hi"}),
    ],
)
def test_z3_finds_what_is_well_hidden(rule, options):
    assert search(rule, engine="z3", **options).counterexamples


@settings(max_examples=25)
@given(strategies.rules(algebraic=False) | strategies.improving_rules())
def test_z3_never_contradicts_check(rule):
    verdict = whyimitate.check(rule, timeout=5).verdict
    result = whyimitate.counterexamples(rule, engine="z3", timeout=5)
    assert not (result.proved_none and verdict == "not_improving")
    assert not (result.counterexamples and verdict == "improving")


@settings(max_examples=5)
@given(strategies.rules(algebraic=False))
def test_hypothesis_never_contradicts_check(rule):
    if whyimitate.counterexamples(rule, engine="hypothesis", timeout=1).counterexamples:
        assert whyimitate.check(rule).verdict != "improving"


def test_hypothesis_proves_nothing(cli):
    run = cli("counterexamples", "y", "--engine", "hypothesis", "--timeout", 1, "--json")
    assert run.exit_code == 3
    assert json.loads(run.stdout)["counterexamples"] == []


def test_a_seed_repeats():
    runs = [search("threshold", engine="hypothesis", seed=7, count=4).to_json() for _ in range(2)]
    assert runs[0] == runs[1]


def test_the_command_prints_json_in_the_shared_shape(cli):
    run = cli("counterexamples", "imitate-if-better", "--count", 2, "--json")
    arms = [[["1/4", "1"]], [["0", "2/3"], ["1", "1/3"]]]
    assert run.exit_code == 0
    assert {"arms": arms, "counts": [1, 1], "expected_improvement": "-1/72"} in json.loads(run.stdout)[
        "counterexamples"
    ]


@pytest.mark.parametrize("ending", [".csv", ".md", ".tex", ".html"])
def test_the_list_can_be_saved(ending, tmp_path):
    search("threshold", count=2).save(path := tmp_path / f"found{ending}")
    assert "expected improvement" in path.read_text()


@pytest.mark.parametrize(
    ("rule", "options", "message"),
    [
        ("2*max(y-x, 0)", {}, "above 1"),
        ("y*y/(x+y)", {"engine": "hypothesis"}, "undefined at x = 0, y = 0"),
        ("k*y*y", {"where": "k > 1"}, "no member of the family is a rule"),
        ("k*y*y", {"where": "k > 1 and k < 0"}, "no values of k"),
        ("y", {"count": 0}, "at least 1"),
        ("y", {"count": 10**6}, "past the limit"),
        ("y", {"count": 2, "worst": True}, "cannot go with --count"),
        ("y > x", {"worst": True, "payoffs": "0..1e400"}, "range is between"),
        ("y", {"engine": "cvc5"}, "engine must be z3 or hypothesis"),
        ("y", {"arms": 21}, "past the limit"),
        ("y", {"arms": 3, "actions": 2}, "for 2 actions"),
        ("y", {"gap": -1}, "at least 0"),
        ("y", {"gap": 0.6, "arms": 3}, "cannot all be 3/5 apart"),
        ("y", {"support": "0,2"}, "outside"),
    ],
)
def test_bad_input_is_named(rule, options, message):
    with pytest.raises(InputError, match=message):
        search(rule, **options)


def test_the_first_counterexample_is_saved_as_a_picture(tmp_path):
    whyimitate.counterexamples("y > x").save(tmp_path / "harm.svg")
    assert "<svg" in (tmp_path / "harm.svg").read_text()
