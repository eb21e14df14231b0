"""The counterexample that is shown, and what is said of the size of the harm."""

import json
from fractions import Fraction

import networkx as nx
import pytest
from hypothesis import given, settings

from symbolic.language.parser import parse
from symbolic.language.terms import scaled
from whyimitate import check, counterexamples, recheck, strategies

PATIENT = 120


def assert_visible(result, **options):
    shown, worst = (found.expected_improvement for found in (result.counterexample, result.worst_found))
    searched = counterexamples(result.rule, worst=True, timeout=PATIENT, **options).counterexamples[0]
    assert worst <= shown <= searched.expected_improvement / 4 < 0
    assert result.bound is None or result.bound <= min(worst, searched.expected_improvement)


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("fermi", {"set": {"beta": 2}}),
        ("imitate-if-better", {}),
        ("y^2/10^4", {"payoffs": "0..100"}),
        ("y/2 + (0.31 < y < 0.311)/2", {}),
        ("y", {"mutation": 0.1}),
    ],
)
def test_it_does_a_quarter_of_the_worst_harm_with_simple_numbers(formula, options):
    result = check(formula, timeout=PATIENT, **options)
    assert_visible(result)
    assert max(n.denominator for arm in result.counterexample.arms for pair in arm for n in pair) < 30
    assert result.simulation.agrees
    assert "How large the harm can be" in str(result)


@settings(max_examples=3)
@given(strategies.rules())
def test_so_it_does_for_generated_rules(rule):
    result = check(rule, timeout=PATIENT)
    if result.counterexample and len(result.counterexample.arms) == 2:
        assert_visible(result)


def test_imitate_if_better_loses_a_sixteenth_at_worst():
    result = check("imitate-if-better", timeout=PATIENT)
    assert (
        Fraction(-1, 12) < result.bound <= Fraction(-1, 16) < result.worst_found.expected_improvement < -0.06
    )


def test_negligible_harm_is_proved_so():
    assert -1e-9 < check("fermi", set={"beta": "1/10"}, timeout=PATIENT).bound < 0


@pytest.mark.parametrize("options", [{"mutation": 0.1}, {"graph": nx.star_graph(3)}])
def test_no_bound_is_given_where_two_arms_and_two_individuals_do_not_stand_for_all(options):
    assert check("y^2", timeout=PATIENT, **options).bound is None


@pytest.mark.parametrize(
    "formula",
    [
        "floor(4*max(y - x, 0))/4",
        "y/(x + y) if x + y > 0 else 1/2",
        "y/2 + (1/4 if x == 0 and y == 1 else 0)",
        "y/2 + (1/4 if x == 0 and y == 0.3 else 0)",
        "y/2 + (1e-12 if x == 0.7 and y == 0.3 else 0)",
    ],
)
def test_the_classes_that_still_hold_are_those_that_a_check_of_each_gives(formula):
    classes = ("deterministic", "common-noise", "ordered", "symmetric")
    holding = [c for c in classes if check(formula, bandits=c, timeout=PATIENT).verdict == "improving"]
    assert list(check(formula, timeout=PATIENT).still_holds) == holding


def test_a_part_that_is_the_same_for_both_changes_neither_the_classes_nor_the_bound():
    plain = check("y^2/2", timeout=PATIENT)
    disguised = check("y^2/2 + (sqrt(x*y) if y > x else sqrt(y)*sqrt(x))/5", timeout=PATIENT)
    assert (disguised.still_holds, disguised.reason) == (plain.still_holds, None)
    assert plain.bound * Fraction(11, 10) <= disguised.bound <= disguised.worst_found.expected_improvement


def test_a_family_shows_a_member_on_which_it_matters():
    result = check("fermi", where="beta > 0", timeout=PATIENT)
    assert result.counterexample.expected_improvement < Fraction(-1, 64)
    assert result.still_holds == ("deterministic", "common-noise", "ordered", "symmetric")


def test_a_family_is_shown_with_a_positive_noise_if_that_does_harm():
    assert check("1/(1 + exp((x - y)/K))", timeout=PATIENT).counterexample.parameters["K"] > 0
    assert check("1/2 + s*(y - x)", timeout=PATIENT).counterexample.parameters["s"] < 0


def test_what_holds_of_one_member_is_not_said_of_the_family():
    result = check("a*y^2 + (1 - a)*x/10", where="0 <= a <= 1/2", timeout=PATIENT)
    assert result.still_holds == ()
    assert "every member that is a rule is improving" not in " ".join(str(result).split())


@pytest.mark.parametrize(
    ("change", "is_confirmed"), [({}, True), ({"bound": "-1/100"}, False), ({"bound": "-623/10000"}, False)]
)
def test_a_saved_bound_is_proved_again(tmp_path, change, is_confirmed):
    saved = tmp_path / "result.json"
    saved.write_text(json.dumps(check("imitate-if-better", timeout=PATIENT).to_dict() | change))
    assert (recheck(saved).exit_status == 0) == is_confirmed


def test_multiples_are_printed_in_lowest_terms():
    assert str(scaled(Fraction(6, 7), parse("(y - x)/2"))) == "3*(y - x)/7"
    assert str(scaled(Fraction(1, 4), parse("2*y"))) == "y/2"
