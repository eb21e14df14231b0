"""A status comes from the check: break the model, a witness or a statement, and it changes."""

from dataclasses import replace
from fractions import Fraction as F

import pytest

from symbolic.deadline import Deadline
from symbolic.model import one_round
from symbolic.model.improvement import switching
from symbolic.model.rule import Rule
from symbolic.proofs.checker import check_theories, shipped_theories
from whyimitate.ledger.catalogue import ENTRIES
from whyimitate.ledger.schlag import least_variance
from whyimitate.ledger.valimaki import checks


def status(key, theories=None, source="schlag", **changes):
    return replace(ENTRIES[f"{source}.{key}"], **changes).examine(Deadline.after(600), 0, theories).status


def test_without_symmetry_equation_7_is_not_proved():
    text = shipped_theories()["symmetric"]
    broken = text.replace("assume symmetric: Pr(c,d) = Pr(d,c)", "assume symmetric: Pr(c,d) >= 0")
    assert broken != text
    theories = check_theories(["improvement"], {"symmetric": broken}, Deadline.after(600))
    assert (status("eq7", theories), status("eq5", theories)) == ("undecided", "proved")


@pytest.mark.parametrize(
    ("key", "old", "new"),
    [
        ("schlag.remark5.corrected", "N >= 3", "N >= 2"),
        ("schlag.remark5.corrected", "chance_worse > 0", "chance_worse > 1/10"),
        ("schlag.theorem2.conjecture.weak.corrected", "<=", ">="),
        ("schlag.theorem2.conjecture.weak.corrected", "<=", "<"),
        ("two-samples.sequential.more", "^n", "^(n + 1)"),
        ("two-samples.sequential.more", "^n", "^2"),
    ],
)
def test_a_check_of_finitely_many_cases_fails_when_its_formula_is_changed(key, old, new):
    entry = ENTRIES[key]
    changed = replace(entry, formula=entry.formula.replace(old, new))
    assert changed.examine(Deadline.after(600)).status in ("refuted", "undecided")


def test_with_a_fresh_payoff_for_each_observer_the_independence_step_is_not_refuted(monkeypatch):
    def situations(rule, bandit, population):
        seats = population.individuals
        choices = [
            one_round.gathered(
                (arm, sampled * chance)
                for d, sampled in population.sampling.row(c, population.size).items()
                for arm, chance in enumerate(switching(rule, bandit, own, seats[d]))
            )
            for c, own in enumerate(seats)
        ]
        yield one_round.Situation(F(1), (), tuple(choices))

    assert status("theorem3.independence-step") == "refuted"
    monkeypatch.setattr(one_round, "situations", situations)
    assert status("theorem3.independence-step") == "undecided"


@pytest.mark.parametrize("rival", ["never-switch", "proportional-imitation"])
def test_a_rival_must_be_dominant_and_do_better(monkeypatch, rival):
    case = replace(least_variance.THREE_SURE_ARMS, rule=Rule(rival))
    monkeypatch.setattr(least_variance, "THREE_SURE_ARMS", case)
    assert status("theorem2.iii") == "undecided"


@pytest.mark.parametrize(
    ("formula", "outcome"),
    [
        ("0 < x < 1 -> x*x < x", "proved"),
        ("0 < x -> x*x < x", "refuted"),
        ("1 < x < 0 -> x = 7", "undecided"),
    ],
)
def test_arithmetic_checks_the_formula_that_is_shown(formula, outcome):
    assert status("section4.proportional", formula=formula) == outcome


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("discount: 0 <= delta < 1", "discount: 0 <= delta <= 1", "eq2"),
        ("define m(k,x) := (1 - delta)*M(k,x)", "define m(k,x) := r(k,x)", "eq1.corrected"),
    ],
)
def test_with_no_discounting_or_the_reward_as_the_index_the_notes_are_not_proved(old, new, key):
    text = shipped_theories()["arms"]
    assert old in text
    names = ENTRIES[f"valimaki.{key}"].check.theories
    theories = check_theories(names, {"arms": text.replace(old, new)}, Deadline.after(600))
    assert status(key, theories, source="valimaki") == "undecided"


def test_equal_values_refute_nothing():
    assert checks.contrast(checks.sequences((1,)), "", {"a": F(1), "b": F(1)}).status == "undecided"
