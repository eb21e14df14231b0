"""A lemma for each method. The whole sets are in the benchmark."""

from pathlib import Path

import pytest

from symbolic.deadline import Deadline, Effort
from symbolic.proofs import checker
from symbolic.proofs.automation import SearchOptions
from symbolic.proofs.checker import check_text
from symbolic.proofs.filling import filled_in

LEMMAS = Path(__file__).parents[2] / "benchmarks" / "lemmas"
SAMPLE = {
    "totals": "given/cross_replicator",
    "a combination": "given/jensen_tangent",
    "a sum of squares": "given/cauchy",
    "a positive denominator": "given/fisher",
    "strictness": "given/some_above_mean",
    "cases and maxima": "set1/bellman_monotone",
    "the maximum principle": "set2/policy_below_optimum",
    "induction at all states": "given/value_iteration",
    "induction under a condition": "given/first_crossing",
    "an example": "set1/potential_has_nash",
    "a zero sum": "given/some_at_least_average",
    "a logarithm": "given/gibbs",
    "a root": "given/root_mean_square",
    "a product": "given/series_system",
    "independent draws": "set2/expected_load",
    "a symmetry": "set1/laplacian",
    "two totals of one sum": "set5/equalizer",
    "the square of a sum": "set5/chi_square_contracts",
    "a quotient": "set5/truth_gains_belief",
    "one sum at two values": "set4/reservation_unique",
    "a weighted bound": "set6/hitting_time_bound",
    "a factor that is not 0": "set6/eigenvectors_orthogonal",
    "a denominator that its own assumption keeps positive": "set7/deleterious_decays",
    "induction beside a running product": "set1/survival_union",
    "a limit": "set2/geometric_limit",
    "a telescoping sum": "set8/discounted_value",
    "round 0 as a potential": "set8/gradient_regret",
    "a potential from the facts": "given/unbeatable",
    "a fact at its best case": "set6/wardrop_variational",
    "a shifted triangle inequality": "set2/doeblin",
    "a strict order of means": "set8/dominated_type",
    "a squared length": "set7/laplacian_eigenvalue",
}


def last_claim(text, deadline=None, **options):
    report = check_text(text, "lemma.proof", deadline or Deadline.after(600), search=SearchOptions(**options))
    return report, [*report.claims.values()][-1]


@pytest.mark.parametrize("lemma", SAMPLE.values(), ids=SAMPLE)
def test_a_lemma_is_proved_and_its_written_proof_checks_alone(lemma):
    text = (LEMMAS / "true" / f"{lemma}.proof").read_text("utf-8")
    assert last_claim(text, is_on=False)[1].status == "undecided"
    report, claim = last_claim(text)
    assert claim.status == "proved"
    _, written = last_claim(filled_in(text, report), is_on=False)
    assert (written.status, written.statement, written.additions) == ("proved", claim.statement, ())


@pytest.mark.parametrize("lemma", ["variance", "cauchy", "value_iteration", "volatility_drag"])
def test_a_false_lemma_is_not_proved(lemma):
    text = (LEMMAS / "false" / "given" / f"{lemma}.proof").read_text("utf-8")
    assert last_claim(text, is_refuted=lambda _, spent: spent > 200_000)[1].status == "undecided"


def test_a_recursion_is_not_cited_where_no_round_of_it_is_written_out():
    _, claim = last_claim(
        "variable n: Nat\nsymbol Q(Nat), r(Nat), c: Real\nassume update: Q(n + 1) = Q(n) + r(n)\n"
        "assume bound: r(n) + Q(n)^2 <= c\nclaim goal: r(n) <= c"
    )
    assert [addition.lines for addition in claim.additions] == [("hence by bound",)]


def test_the_search_stops_once_the_claim_is_refuted():
    asked = []

    def is_refuted(question, spent):
        asked.append(spent)
        return len(asked) == 3

    text = (LEMMAS / "false" / "given" / "chebyshev.proof").read_text("utf-8")
    assert last_claim(text, is_refuted=is_refuted)[1].question
    assert len(asked) == 3
    assert 0 == asked[0] < asked[1] < asked[2]


def test_every_claim_has_a_short_search_before_any_has_a_long_one(monkeypatch):
    monkeypatch.setattr(checker, "EFFORT_AT_FIRST", 1)
    text = (LEMMAS / "true" / "given" / "variance.proof").read_text("utf-8")
    statement = text.partition("claim goal:")[2].strip()
    text += f"assume late: 1 < 2\nclaim easy: 0 < 1\nclaim again: {statement} by goal\n"
    seen = []
    report = checker.Theories(Deadline.after(600)).check(text, "lemma.proof", on_claim=seen.append)
    assert [(claim.name, claim.status) for claim in seen] == [
        *[("goal", "undecided"), ("easy", "proved"), ("again", "undecided")],
        *[("goal", "proved"), ("again", "proved")],
    ]
    written, _ = last_claim(filled_in(text, report), is_on=False)
    assert {claim.status for claim in written.claims.values()} == {"proved"}


def test_a_long_search_cannot_use_what_is_assumed_after_its_claim():
    report, later = last_claim("symbol a: Real\nclaim early: a > 0\nassume late: a > 1\nclaim later: a > 0")
    assert (report.claims["early"].status, later.status) == ("undecided", "proved")


def test_effort_and_not_the_clock_ends_the_search():
    text = (LEMMAS / "true" / "set1" / "value_error.proof").read_text("utf-8")
    deadline = Deadline.after(600).within(Effort.GLANCE)
    assert last_claim(text, deadline)[1].status == "undecided"
    assert not deadline.timed_out


@pytest.mark.parametrize(
    "claim",
    [
        "sum(i: next_p(i)*omega) = omega",
        "alpha <= average <= omega",
        "0 <= switching",
    ],
)
def test_claims_about_the_shipped_model(claim):
    assert last_claim(f"use model\nclaim goal: {claim}")[1].status == "proved"
