"""Mending a proof: rejected steps, single claims, edits, and saved countermodels."""

import json

import pytest

import whyimitate
from whyimitate.api.proofs import check_proof
from whyimitate.api.watch import Watcher

DECLARED = """\
index i, j: Item
variable u: Real
symbol p(Item), a(Item), b(Item), g(Real): Real
assume nonnegative: p(i) >= 0
assume total: sum(i: p(i)) = 1
assume small: a(i) <= 1
assume capped: 0 <= u <= 1 -> g(u) <= 1
define mean := sum(i: p(i)*a(i))
"""


def checked(text, **options):
    return check_proof(DECLARED + text, timeout=600, **options)


def test_a_false_step_of_a_true_claim_gets_a_model():
    (claim,) = checked("claim c: mean <= 1\n    mean\n  <= 1/2 by mean, small\n  <= 1").statements
    assert (claim.countermodel, claim.failure.verdict) == (None, "false")
    values, size = claim.failure.countermodel.values, claim.failure.countermodel.sizes["Item"]
    assert sum(values[f"p({i})"] * values[f"a({i})"] for i in range(1, size + 1)) > 0.5


@pytest.mark.parametrize(
    ("text", "verdict", "unused"),
    [
        ("mean <= 1 by small, nonnegative, total", "lacks a fact", "It is inside mean, so cite that too."),
        ("p(i) <= 1 by total, mean", "lacks a fact", "mean does not occur in this step."),
        ("g(p(i)) <= 1 by capped", "lacks a fact", "has the condition 0 <= p(i) <= 1, which was not shown."),
        ("mean^2 <= sum(i: p(i)*a(i)^2) by mean, nonnegative, total", "too large", None),
    ],
)
def test_a_rejected_step_is_explained(text, verdict, unused):
    (claim,) = checked(f"claim c: {text}", no_search=True).statements
    assert claim.failure.verdict == verdict
    assert any(unused in remark for remark in claim.failure.unused) if unused else not claim.failure.unused


def test_what_is_left_over_can_be_typed_back_in():
    (claim,) = checked("claim c: sum(i: a(i)^2) = sum(i: a(i)) by arithmetic").statements
    (again,) = checked(f"claim c: sum(i: a(i)^2) - sum(i: a(i)) = {claim.failure.leftover}").statements
    assert again.status == "proved"


def test_a_refutation_comes_first():
    assert "no proof" not in str(checked("claim c: mean <= 1/2")).lower()
    report = str(checked("claim c: mean <= 1/2 by mean"))
    assert report.index("The claim is false") < report.index("no proof")


CLAIMS = """\
claim first: p(i)*a(i) <= p(i) by small, nonnegative
claim wrong: mean <= 0
claim second: mean <= 1
    mean
  <= sum(i: p(i))   by mean, first
  = 1               by total
claim third: b(i)^2 >= 0 by arithmetic
"""


def test_one_claim_is_checked_with_what_it_cites(cli, tmp_path):
    (tmp_path / "mine.proof").write_text(DECLARED + CLAIMS)
    run = cli("verify", tmp_path / "mine.proof", "--claim", "second", "--output", tmp_path / "saved.json")
    assert (run.exit_code, "wrong" in run.stdout) == (0, False)
    assert cli("recheck", tmp_path / "saved.json").exit_code == 0
    assert "Did you mean second?" in cli("verify", tmp_path / "mine.proof", "--claim", "secnd").stderr


def test_one_claim_may_lean_on_a_claim_that_it_does_not_name():
    text = "claim one: p(i) <= 1\n    p(i)\n  = sum(j: [j = i]*p(j))\n  <= sum(j: p(j))\n  = 1\n"
    text += "claim two: 2*p(i) <= 2\n    2*p(i)\n  <= 2"
    (claim,) = checked(text, claims=["two"], no_search=True).statements
    assert claim.status == "proved"


def test_an_edit_has_only_what_it_affects_checked_again(tmp_path):
    path = tmp_path / "mine.proof"
    watcher = Watcher(str(path), timeout=600)

    def after(old, new):
        path.write_text(path.read_text().replace(old, new))
        return watcher.checked if watcher.update() else None

    path.write_text(DECLARED + CLAIMS)
    every = ["first", "wrong", "second", "third"]
    assert after("", "") == every
    assert after("", "") is None
    assert after("index", "# A comment\nindex") == []
    assert after("by small, nonnegative", "by nonnegative, small") == ["first"]
    assert after("b(i)^2", "b(i)^4") == ["third"]
    assert after("by nonnegative, small", "by small") == every
    assert watcher.claims["second"].status != "proved"
    with pytest.raises(whyimitate.InputError):
        after("claim third", "claim first")
    assert after("claim first: b", "claim third: b") == []
    with pytest.raises(whyimitate.InputError, match="Did you mean claim"):
        after("by arithmetic\n", "by arithmetic\nclam\n")
    assert after("clam\n", "") == []
    assert after("a(i) <= 1", "a(i) <= 0") == every
    assert watcher.claims["wrong"].status == "proved"


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (lambda model: None, 0),
        (lambda model: model["values"].update({"b(1)": "7", "b(2)": "7"}), 0),
        (lambda model: model["values"].update({"p(1)": "5"}), 1),
        (lambda model: model["values"].update({"i": "9"}), 1),
        (lambda model: model["values"].pop("p(2)"), 1),
        (lambda model: model.update(formulas=["g(u) = 2"]), 1),
        (lambda model: model.update(formulas=["g(u) = 0"]), 1),
        (lambda model: model.update(formulas=["g(u) = g(u)"]), 1),
        (lambda model: model.update(formulas=["g(u) = u^3"]), 0),
    ],
)
def test_a_saved_countermodel_is_tested_as_it_stands(cli, tmp_path, saved, change, status):
    record = json.loads(saved)
    change(record["statements"][0]["countermodel"])
    (tmp_path / "saved.json").write_text(json.dumps(record))
    assert cli("recheck", tmp_path / "saved.json").exit_code == status


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "mine.proof"
    path.write_text(DECLARED + "claim c: g(2) <= 1 + 0*b(i)")
    return whyimitate.verify(path, timeout=600).to_json()
