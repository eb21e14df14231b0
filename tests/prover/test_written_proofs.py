"""The prover inside written proofs, and the file that it writes."""

import json
import os
import re
import subprocess
import sys

import pytest

import whyimitate
from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.proofs.automation import Automation, SearchOptions
from symbolic.proofs.checker import check_text
from symbolic.proofs.outcome import FoundProof

HEAD = """\
index i, j: Type
variable n: Nat
symbol p(Type), w(Type): Real
assume p_nonneg: p(i) >= 0
assume p_total: sum(i: p(i)) = 1
define mean := sum(i: p(i)*w(i))
define square := sum(i: p(i)*w(i)^2)

"""
BY = "by mean, square, p_nonneg, p_total"
LARGE_STEPS = {
    "no proof": "claim goal: mean^2 <= square  # a remark",
    "citations alone": f"claim goal: mean^2 <= square {BY}\n",
    "a step": f"claim goal: mean^2 <= square + 1\n    mean^2\n  <= square  {BY}  # large\n  <= square + 1\n",
    "a step from the claim's side": f"claim goal: mean^2 <= square + 1\n  <= square  {BY}\n  <= square + 1\n",
    "a side fact": "claim goal: mean^2 < square + 1\n  have mean^2 <= square\n  hence by arithmetic\n",
    "the last step": f"claim goal: mean^2 < square + 1\n  have 0 < 1 by arithmetic\n  hence {BY}\n",
    "no last step": "claim goal: mean^2 <= square\n  have 0 < 1 by arithmetic\n",
    "a denominator": "assume w_pos: w(i) > 0\nclaim goal: mean/mean = 1 by arithmetic\n",
    "a root": "claim goal: sqrt(square - mean^2) >= 0\n",
}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(text, name="mine.proof"):
    with open(name, "w", encoding="utf-8", newline="") as file:
        file.write(text)
    return name


def read(name):
    with open(name, encoding="utf-8", newline="") as file:
        return file.read()


@pytest.mark.parametrize("claim", LARGE_STEPS.values(), ids=LARGE_STEPS)
def test_what_is_found_is_added_and_nothing_is_changed(claim):
    result = whyimitate.verify(written(HEAD + claim))
    assert result["goal"].status == "proved"
    result.save("filled.proof")
    lines = iter(read("filled.proof").splitlines())
    assert all(line in lines for line in (HEAD + claim).splitlines())
    assert read("filled.proof") != HEAD + claim
    assert {claim.status for claim in whyimitate.verify("filled.proof", no_search=True).statements} == {
        "proved"
    }


@pytest.mark.parametrize("claim", LARGE_STEPS.values(), ids=LARGE_STEPS)
def test_the_saved_proofs_suffice_if_a_later_prover_finds_nothing(claim, monkeypatch):
    [saved] = json.loads(whyimitate.verify(written(HEAD + claim)).to_json())["statements"]
    found = [FoundProof(tuple(proof["lines"]), proof["variables"]) for proof in saved["found_proofs"]]
    monkeypatch.setattr(Automation, "proposals", lambda *_: iter(()))

    def status(options):
        return check_text(HEAD + claim, "mine", Deadline.after(600), search=options).claims["goal"].status

    assert status(SearchOptions(found_before={"goal": found})) == "proved"
    assert status(SearchOptions()) == "undecided"


@pytest.mark.parametrize("variables", [{}, {"i": "Real"}, {"k": "(Real->"}, {"mean": "Nat"}])
def test_a_saved_proof_is_not_believed(variables):
    saved = json.loads(whyimitate.verify(written(HEAD + LARGE_STEPS["no proof"])).to_json())
    assert whyimitate.recheck(saved).valid
    saved["files"]["mine.proof"] = HEAD + "claim goal: mean^2 >= square"
    saved["statements"][0]["statement"] = "mean^2 >= square"
    saved["statements"][0]["found_proofs"][0]["variables"] |= variables
    assert not whyimitate.recheck(saved).valid


def test_a_step_may_use_only_the_facts_that_it_cites():
    claim = whyimitate.verify(written(HEAD + "claim goal: mean^2 <= square by mean, square, p_total"))["goal"]
    assert claim.status != "proved"


def test_new_variables_take_no_name_of_the_file(cli):
    text = "index i: Item\nsymbol a(Item), b(Item): Real\n"
    text += "claim first: sum(i: a(i)*b(i))^2 <= sum(i: a(i)^2)*sum(i: b(i)^2)\n"
    text += "symbol j, k: Real\nclaim second: sum(i: a(i))^2 <= sum(i: 1)*sum(i: a(i)^2) + j^2 + k^2\n"
    assert cli("verify", written(text), "--output", "filled.proof").exit_code == 0
    assert cli("verify", "filled.proof", "--no-search").exit_code == 0


def test_the_work_is_shown(cli):
    outcome = cli("verify", written(HEAD + LARGE_STEPS["no proof"]))
    assert "The prover found this proof" in outcome.stdout
    assert "p(i)*p(j)*(w(i) - w(j))^2" in outcome.stdout
    assert "a sum of squares" in outcome.stdout


def test_without_the_search_a_bare_claim_is_not_proved_and_rechecks_so(cli):
    outcome = cli("verify", written(HEAD + "claim goal: p(i) <= 1"), "--no-search", "--output", "saved.json")
    assert outcome.exit_code == 3
    assert json.loads(read("saved.json"))["no_search"] is True
    assert cli("recheck", "saved.json").exit_code == 0


def test_no_input_is_ever_replaced(cli):
    written(HEAD, "head.proof")
    text = 'use "head.proof"\nclaim goal: mean^2 <= square\n'
    for name in (written(text), "head.proof"):
        assert cli("verify", "mine.proof", "--output", name).exit_code == 2
        with pytest.raises(InputError, match="replace"):
            whyimitate.verify("mine.proof").save(name)
    assert (read("mine.proof"), read("head.proof")) == (text, HEAD)


def test_a_file_kept_in_another_folder_still_finds_those_that_it_uses(cli):
    written(HEAD, "head.proof")
    os.mkdir("kept")
    cli("verify", written('use "head.proof"\nclaim goal: p(i) <= 1\n'), "--output", "kept/mine.proof")
    assert read("kept/mine.proof").startswith('use "../head.proof"\n')
    assert cli("verify", "kept/mine.proof", "--no-search").exit_code == 0


def test_a_proof_file_is_written_from_one_file(cli):
    names = [written(HEAD + "claim goal: 0 < 1", name) for name in ("a.proof", "b.proof")]
    assert cli("verify", *names, "--output", "both.proof").exit_code == 2
    assert not os.path.exists("both.proof")


def test_the_same_proof_is_found_on_every_run():
    name = written(HEAD + "claim goal: some(i: p(i) > 0 and w(i) >= mean) and mean <= max(i: w(i))")
    for seed in "12":
        command = [sys.executable, "-m", "whyimitate", "verify", name, "--output", f"{seed}.proof"]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True, capture_output=True)
    assert read("1.proof") == read("2.proof")


@pytest.mark.parametrize(
    "claim",
    [
        "sum(i,x: s(i)*P(i,x)*(1 + [i = k]*val(x))) = sum(i: s(i)) + s(k)*sum(x: P(k,x)*val(x)) by P_total",
        "sum(i,x: s(i)*P(i,x)) = 1 by P_total, s_total",
        "sum(i: max(s(i), sum(x: max(s(i), val(x)))))"
        " = sum(i: max(s(i), sum(x: max(val(x), s(i))))) by arithmetic",
    ],
)
def test_plain_steps_need_no_search(claim):
    head = "index i, k: Action\nindex x: Outcome\nsymbol s(Action), P(Action, Outcome), val(Outcome): Real\n"
    head += "assume s_total: sum(i: s(i)) = 1\nassume P_total: sum(x: P(i,x)) = 1\n"
    assert whyimitate.verify(written(f"{head}claim goal: {claim}"), no_search=True)["goal"].status == "proved"


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("2*T(S)(i) = 1", "Write T(S, i)."),
        ("some(i,j: S(i) >= S(j))\n  take j := argmin(i: S(i))\n  take i := j", "asks for i before j"),
    ],
)
def test_what_would_be_misread_is_refused(claim, message):
    text = f"index i, j: A\nvariable S: A -> Real\nsymbol T(A -> Real): A -> Real\nclaim goal: {claim}\n"
    with pytest.raises(InputError, match=re.escape(message)):
        check_text(text, "mine.proof", Deadline.after(600))
