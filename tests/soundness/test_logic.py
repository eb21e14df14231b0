"""Quantifiers, time, functions and structured proofs: what is true is proved, and what is false never is."""

import re
from pathlib import Path

import pytest

import whyimitate
from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.proofs.automation import SearchOptions
from symbolic.proofs.checker import check_text
from tests.referees.test_smtlib import cvc5_answer

TEXTBOOK = sorted((Path(__file__).parent / "textbook").iterdir())
DECLARED = """\
index i, j, k: Action
index c: Agent
index z, w: Agent -> Action
variable u, v, eps: Real
variable m, n, t: Nat
variable S: Action -> Real
symbol f(Action), M(Action, Action), x(Nat), a, b: Real
"""


def last_claim(text, declared=DECLARED):
    report = check_text(declared + text, "mine", Deadline.after(600), search=SearchOptions(is_on=False))
    *earlier, last = report.claims.values()
    assert [claim.name for claim in earlier if claim.status != "proved"] == []
    return last


@pytest.mark.parametrize("path", TEXTBOOK, ids=lambda path: path.stem)
def test_textbook_lemmas_have_short_proofs(path):
    text = path.read_text("utf-8")
    assert last_claim(text, "").status == "proved"
    assert text[text.index("\nclaim") :].count("\n") <= 8


LONG = " + ".join(f"M(i,j)*f(i)*f(j)*(u - v)^{n}" for n in range(1, 7)) + " >= 0"
TRUE_CLAIMS = {
    "one order of quantifiers": "claim yes: some(i: all(j: M(i,j) > 0)) -> all(j: some(i: M(i,j) > 0))",
    "max min": "claim yes: max(i: min(j: M(i,j))) <= min(j: max(i: M(i,j)))",
    "a Nat is whole": "claim yes: m < n -> m + 1 <= n and 2*m != 2*n + 1",
    "an update that changes nothing": "symbol U(Agent -> Action): Real\nclaim yes: U(z[c := z(c)]) = U(z)",
    "a recursion by induction": (
        "define g(0) := 0\ndefine g(n + 1) := g(n) + 2*n + 1\nclaim yes: g(n) = n^2 by induction(n), g"
    ),
    "a recursion at a number": "define g(0) := 1\ndefine g(n + 1) := 2*g(n)\nclaim yes: g(10) = 1024 by g",
    "the hypothesis at other values": (
        "symbol next(Action): Action\ndefine g(0,i) := 0\ndefine g(n + 1,i) := g(n,next(i)) + 1\n"
        "claim yes: g(n,i) = n by induction(n), g"
    ),
    "a recursion that shows its own domain": (
        "define g(0) := 1\ndefine g(n + 1) := 1/(1 + g(n))\nclaim yes: g(n) > 0 by induction(n), g"
    ),
    "a limit": """claim yes: all(eps: eps > 0 -> some(m: all(n: n >= m -> 1/(n + 1) < eps)))
  fix eps
  suppose eps > 0
  obtain m where 1/eps < m   by archimedes(u := 1/eps)
  take m := m
  fix n
  hence by arithmetic""",
    "a lemma at another sort": (
        "assume p: f(i) >= 0\nclaim total: sum(i: f(i)) >= 0 by p\n"
        "claim yes: sum(c: f(z(c))) >= 0 by total(f(c) := f(z(c))), p"
    ),
    "an instance at another sort, with a recursion": (
        "assume p: f(i) >= 0\ndefine g(0) := 0\ndefine g(n + 1) := g(n) + sum(i: f(i))\n"
        "claim total: sum(i: f(i)) >= 0 by p\nclaim up: g(n) >= 0 by induction(n), g, total\n"
        "instance agents\n  f(c) := 1\nclaim yes: g_agents(n) >= 0 by up_agents"
    ),
    "many variables under one definition": (
        f"define ok := [all(i,j,u,v: {LONG})]\nclaim yes: ok = 1 -> all(i,j,u,v: {LONG}) by ok"
    ),
    "a function given by an equation": "claim yes: S = function(k: 2*f(k)) -> sum(i: S(i)) = 2*sum(i: f(i))",
    "words that the file declares": (
        "symbol prod(Action), all, fix, take(Real): Real\n"
        "claim yes: fix + all*prod(i) = prod(i)*all + fix\n    fix + all*prod(i)\n  = prod(i)*all + fix"
    ),
    "a claim that wraps before its relation": "claim yes: a + b\n  = b + a\n  have u + 1\n    > u",
}


@pytest.mark.parametrize("text", TRUE_CLAIMS.values(), ids=TRUE_CLAIMS)
def test_true_claims_are_proved(text):
    assert last_claim(text).status == "proved"


FALSE_CLAIMS = {
    "the other order": "claim no: all(j: some(i: M(i,j) > 0)) -> some(i: all(j: M(i,j) > 0))",
    "min max": "claim no: min(j: max(i: M(i,j))) <= max(i: min(j: M(i,j)))",
    "a witness for all": "claim no: some(i: a < f(i)) -> all(j: a < f(j))\n  obtain i where a < f(i)",
    "a supposition kept": "claim no: a > 0\n  suppose a > 0",
    "a supposition let out": "claim no: a > 0\n  have b = b\n    suppose a > 0\n  hence by arithmetic",
    "a witness of nothing": "claim no: 1 = 0\n  obtain u where u < u",
    "the hypothesis as the step": "claim no: x(0) = 0 -> x(n) = 0\n  induct on n\n  hence by hypothesis",
    "the hypothesis at the same set": "claim no: sum(i: S(i)) = 0\n  induct on S\n  hence by hypothesis",
    "a set with no base": "claim no: some(i: S(i) != 0) by induction(S)",
    "a range that may be empty": "claim no: sum(t < n: 1 + x(t)^2) > 0",
    "a tie": "claim no: f(j) = max(i: f(i)) -> j = argmax(i: f(i))",
    "a lemma without its condition": "claim no: f(j) <= sum(i: f(i)) by one_term",
    "a lemma without its assumption": (
        "assume p: f(i) >= 0\nclaim total: sum(i: f(i)) >= 0 by p\n"
        "claim no: sum(c: -1) >= 0 by total(f(c) := -1)"
    ),
    "a size at another sort": (
        "assume two: sum(i: 1) >= 2\nclaim some_other: sum(i: [i != j]) > 0 by two\n"
        "claim no: sum(c: 1) > 1 by some_other(j := c)"
    ),
    "capture by a formula": "claim no: [k = j] <= sum(i: [i != i]) by one_term(f(k) := [k != i], j := j)",
}


@pytest.mark.parametrize("text", FALSE_CLAIMS.values(), ids=FALSE_CLAIMS)
def test_false_claims_are_not_proved(text):
    assert last_claim(text).status == "undecided"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("claim no: sqrt(a) = sqrt(a)", "under sqrt, a may be negative"),
        ("claim no: log(a^2) = log(a^2)", "under log, a^2 may be 0 or less"),
        ("claim no: log(0) = log(0)", "under log, 0 is 0 or less"),
        ("claim no: some(u: 1/u = 1/u)", "the denominator u may be 0"),
        ("claim no: sum(t < n: 1/t) = sum(t < n: 1/t)", "the denominator t may be 0"),
        (
            "define g(0) := 0\ndefine g(n + 1) := 1/g(n)\nclaim no: g(n) = g(n)",
            "the denominator g(n) may be 0",
        ),
    ],
)
def test_domains_must_be_shown(text, reason):
    assert last_claim(text).failure.reason == reason


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("claim c: 0 <= a\n    <= 1/2", "9:5: this line could belong to the claim or to its proof"),
        ("claim c: 0 <= a\n  <= b\n  < 1 by arithmetic", "9:3: this line could belong"),
        ("claim c: a >= b\n  - 1\n  >= b - 1", "9:3: this line could belong"),
        ("claim c: a >= b\n  -u\n  >= b - u", "9:3: this line could belong"),
        ("claim c: a = a\n  have 0 <= a\n  <= 1", "10:3: this step has no line before it"),
        ("claim c: a = a\n  suppose 0 <= a\n  <= 1", "10:3: this step has no line before it"),
        ("assume p: a >= 1\n  b >= 0", "9:3: this could start a new condition"),
        ("assume p: a >= 1\n  all(i: f(i) > 0)", "9:3: this could start a new condition"),
        ("assume p: a >= 0 # so\n  -1 <= b <= 1", "9:3: this could start a new condition"),
        ("claim c: all(i: f(i) >= f(j)\n  (a + 1) > 0)", "9:3: this could start a new condition"),
        ("claim c: all(m, t < n: x(m) = x(t))", "8:17: it is not clear whether this range is for both"),
        ("claim c: some(m, t <= n: x(m) = x(t))", "whether this range is for both"),
        ("claim c: all(n < n: x(n) > 0)", "8:14: a range cannot end at its own variable"),
        ("symbol TRUE: Real", "a formula would not read TRUE as this name"),
        ("symbol \U0001d41a: Real", "8:8: a formula would not read"),
        ("variable u²: Real", "a formula would not read u² as this name"),
        ("section Symmetry\n  use symmetric", "9:3: this looks like a statement"),
        ("section Main\n  claim c: a >= 1", "9:3: this looks like a statement"),
        ("text So:\n\u00a0assume p: a >= 1\nclaim c: a = a", "9:2: this looks like a statement"),
        ("text So\n  symbol g(Real), h: Real\nclaim c: a = a", "9:3: this looks like a statement"),
        ("claim c: a = a # remark\u2028clam d: 1 = 0", "Did you mean claim?"),
        ("claim c: a = a by arithmetic(u := 1)", "arithmetic takes no values"),
        ("claim c: a = a by one_term(j := i, j := k)", "j is given twice"),
        ("claim c: a = a by one_term(h(i) := 1)", "Those of one_term are: f, j."),
        ("claim c: a = a by one_term(f(u) := 1)", "one_term does not fit"),
        ("claim c: a > 0\n  fix u", "9:7: the goal does not begin with all(u: ...)"),
        ("claim c: u > 0 -> all(v: v < u)\n  fix u", "9:7: u already stands for something here"),
        ("claim c: u > 0\n  obtain u where u > 0", "9:10: u already stands for something here"),
        ("claim c: all(u: u > 0)\n  take u := 1", "the goal does not begin with some(u: ...)"),
        ("claim c: some(n: n < 1)\n  take n := -1", "where Nat is needed"),
        ("claim c: u > 0\n  induct on u", "induction takes a variable"),
        ("claim c: a = a\n  obtain u", "expected 'where' here"),
        ("define g(0) := 1\nclaim c: a = a", "8:8: g has no value at n + 1 after this"),
        ("define g(0) := 1", "8:8: g has no value at n + 1 after this"),
        ("define g(n + 1) := 1", "8:10: g has no value at 0 before this"),
        (
            "define g(0) := 1\ndefine g(n + 1) := g(n + 1)",
            "9:20: g at the next round may use g at this round",
        ),
        ("define g(0,i) := 1\ndefine g(n + 1,c) := 1", "arguments of other sorts"),
        ("define g(0) := 1\ndefine g(u + 1) := 1", "a recursion is on a variable of the sort Nat"),
        ("claim c: a^u > 0", "an exponent must be a Nat"),
        ("claim c: sum(t < u: 1) = 1", "where Nat is needed"),
        ("claim c: max(u: u) = 1", "a max must run over a finite sort"),
        ("claim c: sum(S: 1) = 1", "a sum must run over a finite sort"),
        ("claim c: z(i) = i", "where Agent is needed"),
        ("symbol g: Real -> Real", 'write "symbol f(Real): Real"'),
    ],
)
def test_malformed_files(text, message):
    with pytest.raises(InputError) as raised:
        last_claim(text)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    "steps", ["  = b + a\n  <= 1 + a + b", "  = b + a by arithmetic\n  hence by arithmetic"]
)
def test_a_proof_may_still_begin_with_a_step_where_that_is_plain(steps):
    assert last_claim(f"claim yes: a + b <= 1 + a + b\n{steps}").status == "proved"


@pytest.mark.parametrize(
    "text",
    [
        "assume p: 0 <= a\n  - b <= 1\nclaim yes: b <= a by p",
        "assume p: 0 <= a\n  -b\nclaim yes: b <= a by p",
        "assume p: 0 <= 2*\n  a <= 1\nclaim yes: 2 a <= 1 by p",
        "claim yes: all(i, t < n: n > 0) and all(t < n, m: n > 0) and all(m < n, t < n: m + t < 2*n)",
        "claim yes: all(m: all(t < n: n > 0))",
    ],
)
def test_wrapped_lines_and_ranges_with_one_reading(text):
    assert last_claim(text).status == "proved"


LEMMAS = """\
index a: Item
symbol weight(Item): Real
claim squares: sum(a: weight(a)^2) >= 0
"""
MAIN = """\
use "my lemmas/sums, #1.proof"
index i: Action
symbol gap(Action): Real
claim spread: sum(i: (gap(i) - 1)^2) >= 0 by squares
"""


def test_a_used_file_is_saved_with_the_result(cli, tmp_path):
    (tmp_path / "my lemmas").mkdir()
    (used := tmp_path / "my lemmas" / "sums, #1.proof").write_text('use "../base.proof"\n' + LEMMAS)
    (tmp_path / "base.proof").write_text("claim plain: 1 = 1")
    (tmp_path / "main.proof").write_text(MAIN)
    data = whyimitate.verify(tmp_path / "main.proof", no_search=True).to_dict()
    assert [(claim["status"], claim["citations"]) for claim in data["statements"]] == [
        ("proved", ["squares"])
    ]
    used.unlink()
    assert whyimitate.recheck(data).valid
    data["used_files"] = {path: text.replace(">= 0", ">= 1") for path, text in data["used_files"].items()}
    assert not whyimitate.recheck(data).valid


def test_a_variable_with_two_sorts_has_to_be_declared_again(tmp_path):
    (tmp_path / "mine.proof").write_text("index i: Item")
    (tmp_path / "main.proof").write_text('use "mine.proof"\nuse model\nclaim c: sum(i: 1) >= 1')
    with pytest.raises(InputError, match="unknown index 'i'"):
        whyimitate.verify(tmp_path / "main.proof")


@pytest.mark.parametrize(
    ("use", "message"),
    [
        ('"absent.proof"', "main.proof:1:5: cannot read"),
        ('"main.proof"', "in a circle"),
        ('"back.proof"', "back.proof:1:5: these files use each other in a circle"),
        ('"notes.txt"', "ends in .proof"),
        ("back.proof", 'use "lemmas.proof"'),
    ],
)
def test_files_that_cannot_be_used(cli, tmp_path, use, message):
    (tmp_path / "back.proof").write_text('use "./main.proof"')
    (tmp_path / "main.proof").write_text(f"use {use}\nclaim c: 1 = 1")
    run = cli("verify", tmp_path / "main.proof")
    assert run.exit_code == 2
    assert message in run.stderr


@pytest.mark.parametrize("name", ["gibbs", "first_crossing", "series_system", "bellman_unique"])
def test_cvc5_confirms_each_step_that_rested_on_z3(cli, tmp_path, name):
    (path,) = (path for path in TEXTBOOK if path.stem == name)
    assert cli("verify", path, "--output", tmp_path / "steps.smt2").exit_code == 0
    script = (tmp_path / "steps.smt2").read_text()
    problems = script.split("(reset)")[:-1]
    assert f"unsat {len(problems)} times" in script
    assert {cvc5_answer(problem) for problem in problems} == {"unsat"}
    assert cvc5_answer(re.sub(r"\(assert .*\n", "", problems[0])) == "sat"
