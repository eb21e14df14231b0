"""Whole proof files: false claims are never proved, true ones never refuted, and bad files are located."""

import codecs
import json
from pathlib import Path

import pytest

import whyimitate
from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.proofs.checker import check_text
from symbolic.proofs.reader import MAX_FILE_CHARACTERS
from whyimitate.api import proofs
from whyimitate.api.proofs import check_proof
from whyimitate.isolation import TimedOut

SAVED = Path(__file__).parent / "saved"
EXAMPLES = Path(__file__).parents[2] / "examples"
DECLARED = """\
index i, j: Action
variable u: Real
variable n: Nat
symbol f(Action), g(Real), a: Real
"""


def last_claim(text):
    return check_proof(DECLARED + text).statements[-1]


FALSE_CLAIMS = {
    "an equation on Nat, used at a real": (
        "define h(u) := abs(u)\nclaim whole: h(n) = n\nclaim no: h(-1) = -1 by whole"
    ),
    "capture by a citation": "claim one: sum(i: [i = j]) = 1\nclaim no: sum(i: [i = i]) = 1 by one(j := i)",
    "capture by a definition": "define h(j) := sum(i: f(i)*f(j))\nclaim no: h(i) = sum(i: f(i)^2) by h",
    "capture by an instance": (
        "define h := sum(i: f(i)*a)\ninstance at(i)\n  a := f(i)\nclaim no: h_at(i) = sum(i: f(i)^2)"
    ),
    "a shadowed index": "claim no: sum(i,i: f(i)) = sum(i: f(i))",
    "a condition on the index": "claim no: f(i) > 0 -> sum(i: f(i)) > 0",
    "a sum that may be empty": "claim no: sum(j: [j != i]) > 0",
    "a side fact at other values": "claim no: f(i) > 0 -> f(j) > 0\n  have f(i) > 0",
    "a claim that failed": "claim big: a > 1\nclaim no: a > 0 by big",
    "induction with no step": "claim no: n = 0 by induction(n)",
    "a circular instance": "define h := a + 1\ninstance loop\n  a := h\nclaim no: 1 = 0 by h, h_loop, a_loop",
    "an instance that cites itself": (
        "assume p: a > 0\ninstance z\n  a := 0\n  p by p_z\nclaim no: 1 = 0 by p_z, a_z"
    ),
    "an instance outside its condition": (
        "assume p: a > 0\ninstance z(u) where u > 0\n  a := u\nclaim no: a_z(u) > 0 by p_z"
    ),
    "an irrational countermodel": "assume root: a^2 = 2\nclaim no: a > 0",
}


@pytest.mark.parametrize("text", FALSE_CLAIMS.values(), ids=FALSE_CLAIMS)
def test_false_claims_are_refuted(text):
    assert last_claim(text).status == "refuted"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("claim no: 0*(1/0) = 0", "denominator 0 is 0"),
        ("claim no: u/u = 1", "denominator u may be 0"),
        ("claim no: u^-1 = u^-1", "denominator u may be 0"),
        ("define h(u) := 1/u\nclaim no: h(a) = h(a)", "denominator a may be 0"),
        ("assume p: 1/a = 2\nclaim no: a = 0 or a = 1/2 by p", "in the assumption p"),
        ("assume p: a > 0\nassume q: a < 0\nclaim no: 1 = 0", "no model"),
        ("assume p: g(u) > g(u)^2 + u\nclaim no: 1 = 0 by p(u := 1)", "no model"),
        ("symbol m: Nat\nassume p: m > n\nclaim no: 1 = 0 by p(n := m)", "no model"),
        (
            "assume p: f(i) <= a for every f\ninstance z\n  f(i) := a + 1\nclaim no: 1 = 0 by p_z, f_z",
            "no model",
        ),
    ],
)
def test_empty_theorems_are_not_proved(text, reason):
    claim = last_claim(text)
    assert claim.status in ("undecided", "bounded")
    assert reason in claim.failure.reason


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("assume p: f(i) >= 0\nclaim yes: f(i) <= sum(j: f(j)) by arithmetic", "bounded"),
        ("assume p: g(u) <= 1 - u^2\nclaim yes: g(2) < 0 by arithmetic", "bounded"),
        # With one action, any `a` meets the assumption.
        ("assume p: a*(f(i) - f(j)) = 0 for every f\nclaim yes: a = 0", "undecided"),
    ],
)
def test_a_rejected_step_refutes_nothing(text, status):
    assert last_claim(text).status == status


@pytest.mark.parametrize(
    "text",
    [
        "claim yes: sum(i: [f(i) > 0])/sum(i: 1) <= 1",
        "claim yes: n < 1 -> n = 0",
        "define h(u) := abs(u)\nclaim whole: h(n) = n\nclaim yes: h(2) = 2 by whole",
        # The model of `q` alone has to cover the sort of its premise `p`.
        "index x: Outcome\nsymbol e(Outcome), z: Real\nassume p: f(i) <= a + 0*e(x)\n"
        "assume q: f(i) <= a for every f\nassume absurd: z < z\n"
        "instance top\n  f(i) := a\nclaim yes: f_top(i) <= a by q_top",
    ],
)
def test_true_claims_are_proved(text):
    assert last_claim(text).status == "proved"


def test_the_report_says_what_the_names_range_over():
    report = str(check_proof(DECLARED + "claim whole: n >= 0"))
    assert "Let n range over Nat." in report
    assert "Fix f(Action), g(Real), a in Real." in report


def test_an_impossible_condition_is_pointed_out():
    assert last_claim("claim idle: u < u -> 1 = 0").method.startswith("vacuously")


def test_a_rule_that_loses_only_between_close_means_is_refuted():
    text = """use sufficiency
instance squared
  F(i,u,j,v,k) := [k = i] + ([k = j] - [k = i])*(max(v - u, 0)/(omega - alpha))^2
claim improves: EIP_squared >= 0 by arithmetic"""
    (claim,) = check_proof(text, timeout=600).statements
    values, sizes = claim.countermodel.values, claim.countermodel.sizes
    outcomes = range(1, sizes["Outcome"] + 1)
    arms = [[(values[f"val({x})"], values[f"P({i}, {x})"]) for x in outcomes] for i in (1, 2)]
    low, high = values["alpha"], values["omega"]
    rule = whyimitate.Rule(f"(max(y - x, 0)/({high - low}))^2", payoffs=f"{low}..{high}")
    assert whyimitate.evaluate(rule, arms=arms, counts=[1, 1]).expected_improvement < 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("define h := h + 1", "5:13: unknown name 'h'"),
        ("define a := 1", "5:8: a is already declared"),
        ("define h := u", "5:8: u is on the right"),
        ("claim c: a > 1 by c", "5:19: unknown fact 'c'"),
        ("claim c: f(1) = 0", "5:12: this has the sort Nat, where Action is needed"),
        ("claim c: i < j", "5:10: a finite sort has no order"),
        ("claim c: sum(n: 1) = 1", "5:10: a sum must run over a finite sort"),
        ("claim c: tanh(a) > 0", "5:10: tanh cannot be used"),
        ("claim c: a > 0 => a > 1", "Write -> for an implication"),
        ("claim c: forall i: f(i) > 0", "5:10: unexpected 'forall'"),
        ("claim c: a = 1e3999/1e-3999", "5:10: a number in it has more than the limit"),
        ("claim c: a = a\n    a\n  <= 1\n  >= 0", "8:3: this calculation goes both up and down"),
        ("variable t: Int", "5:13: unknown sort 'Int'"),
        ("use model", "5:5: use comes before"),
        ("clam c: a = a", "Did you mean claim?"),
    ],
)
def test_malformed_files(text, message):
    with pytest.raises(InputError) as raised:
        check_text(DECLARED + text, "bad", Deadline.after(60))
    assert message in str(raised.value)


@pytest.mark.parametrize("line", ["define pi(i) := 0", "assume bounded: 1 = 0", "symbol EIP: Real"])
def test_shipped_names_keep_their_meaning(cli, tmp_path, line):
    (tmp_path / "bad.proof").write_text(f"use model\n{line}\nclaim c: 1 = 1")
    run = cli("verify", tmp_path / "bad.proof")
    assert run.exit_code == 2
    assert "bad.proof:2:8:" in run.stderr


def test_a_file_cannot_pass_for_a_shipped_theory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("model.proof").write_text("define N := 1\nclaim alone: N = 1")
    Path("mine.proof").write_text("use model\nclaim also: N = 1 by N")
    assert [claim.status for claim in whyimitate.verify("model.proof", "mine.proof").statements] == [
        "proved",
        "refuted",
    ]


def test_a_search_that_overruns_loses_no_proof(monkeypatch):
    def until_the_first_proof(job, *args, seconds, on_progress):
        def send(item):
            on_progress(item)
            if getattr(item, "status", None) == "proved":
                raise TimedOut

        job(*args, send, Deadline.after(seconds))

    monkeypatch.setattr(proofs, "run_isolated", until_the_first_proof)
    checked = check_proof("claim yes: 1 = 1\nclaim no: 1 = 2")
    assert [claim.status for claim in checked.statements] == ["proved", "undecided"]


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit of 200,000 characters"):
        check_proof("claim c: 1 = 1\n".ljust(MAX_FILE_CHARACTERS + 1))


@pytest.mark.parametrize(
    ("mark", "encoding", "newline"),
    [(codecs.BOM_UTF8, "utf-8", "\r\n"), (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"), (b"", "utf-8", "\r")],
)
def test_files_from_other_editors(tmp_path, mark, encoding, newline):
    text = "variable ω: Real\nclaim c: ω^2 ≥ 0\n    ω^2  # a square\n  ≥ 0\n"
    (tmp_path / "mine.proof").write_bytes(mark + text.replace("\n", newline).encode(encoding))
    (claim,) = whyimitate.verify(tmp_path / "mine.proof").statements
    assert (claim.status, claim.statement, claim.location[-4:]) == ("proved", "ω^2 >= 0", ":2:7")


@pytest.mark.parametrize(
    "path", [*sorted(SAVED.iterdir()), EXAMPLES / "degree_weighted.proof"], ids=lambda p: p.name
)
def test_saved_files_are_still_proved(cli, path):
    run = cli("verify", path, "--json", "--timeout", 600)
    assert run.exit_code == 0
    assert len(json.loads(run.stdout)["statements"]) == path.read_text("utf-8").count("\nclaim ")
