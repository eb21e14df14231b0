"""Lean itself judges the exported files. The prelude takes most of its time, so files share a run."""

import re
import shutil
import subprocess

import pytest

import whyimitate
from whyimitate.export.lean import to_lean

needs_lean = pytest.mark.skipif(not shutil.which("lean"), reason="Lean 4 is not on the path")
STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
STAR = [[0, "1/2", "1/2"], [1, 0, 0], [1, 0, 0]]


def exported(rule, **options):
    return to_lean(whyimitate.check(rule, **options))


def run_lean(path):
    done = subprocess.run(["lean", path], capture_output=True, encoding="utf-8", check=False)
    return done.returncode, done.stdout + done.stderr


def axioms(output):
    return {
        theorem: set(re.findall(r"[\w.]+", listed))
        for theorem, listed in re.findall(r"'Schlag\.(\S+)' depends on axioms: \[(.*?)\]", output, re.DOTALL)
    }


def check_together(texts, folder):
    """Lean's output, and the positions of the texts in which it found an error."""
    preludes, bodies = zip(
        *(re.split(r"(?=/-! # The (?:rule|formula))", t, maxsplit=1) for t in texts), strict=True
    )
    whole, first_lines = preludes[0], []
    for position, body in enumerate(bodies):
        first_lines.append(whole.count("\n") + 1)
        whole += f"namespace Case{position}\n{body.replace('end Schlag', f'end Case{position}')}"
    (folder / "all.lean").write_text(whole, encoding="utf-8")
    _, output = run_lean(folder / "all.lean")
    errors = map(int, re.findall(r"all\.lean:(\d+):\d+: error", output))
    return output, {sum(line >= first for first in first_lines) - 1 for line in errors}


@needs_lean
def test_lean_accepts_each_kind_of_verdict(tmp_path):
    cases = [
        ("proportional-imitation", {"payoffs": "-2..5"}, ["Proof.improving"]),
        ("proportional-reviewing", {"payoffs": "alpha..omega"}, ["Proof.improving"]),
        ("y*(1-x) + x*y*((x+y)/2)**12", {}, ["Proof.improving"]),
        ("y*y/(x+y) if x+y > 0 else 0", {}, ["Proof.improving"]),
        ("y/2 + (x-y)**2/2", {}, ["Proof.improving"]),
        ("y/2 + (1/4 if x*y == 1/2 else 0)", {}, ["Proof.improving"]),
        ("y/(i+j)", {"actions": 2}, ["Proof.improving"]),
        ("a*x + b*y + c", {}, ["Proof.improving", "Refutation.not_improving"]),
        ("imitate-if-better", {}, ["Refutation.not_improving"]),
        ("payoff-ratio", {}, ["Refutation.not_improving"]),
        ("floor(10*max(y-x,0))/10", {}, ["Refutation.not_improving"]),
        ("max(y-x,0)", {"mutation": "0.01"}, ["Refutation.not_improving"]),
        ("proportional-imitation", {"graph": STAR}, ["Refutation.not_improving"]),
        ("2*y", {}, ["Fault.not_a_rule"]),
        ("y*x/x", {}, ["Fault.not_a_rule"]),
    ]
    output, failed = check_together([exported(rule, **options) for rule, options, _ in cases], tmp_path)
    assert not failed, output
    used = axioms(output)
    expected = {f"Case{n}.{theorem}" for n, (*_, theorems) in enumerate(cases) for theorem in theorems}
    assert used.keys() >= expected | {"lemma1", "theorem1"}
    assert set().union(*used.values()) <= STANDARD_AXIOMS


@needs_lean
def test_lean_rejects_a_changed_rule_bandit_or_certificate(tmp_path):
    def changed(text, pattern, replacement, count=0):
        prelude, body = re.split(r"(?=/-! # The rule)", text, maxsplit=1)
        assert re.search(pattern, body)
        return prelude + re.sub(pattern, replacement, body, count=count)

    proof, refutation = exported("y*(1-x)"), exported("imitate-if-better")
    texts = [
        proof,
        refutation,
        changed(proof, r"\n  y \* \(1 - x\)\n", r"\n  y * (1 - x * x)\n"),
        changed(exported("y/2"), r"([xy]) / 2", r"\1 * \1 / 2"),  # the rule, and every line of its proof
        changed(exported("y"), r"(?<=\n  )y\n", "2 * y\n"),
        changed(proof, r"\(1,\[1,1\]\)", "(1,[2,1])"),
        changed(proof, r"arithmetic", "sorry", count=1),
        changed(refutation, r"\n  if x < y then 1 else 0", r"\n  if x < y then y - x else 0"),
        changed(refutation, r"\| 0 => \[.*\]", "| 0 => [(1, 1)]"),
        changed(refutation, r"(\| 0 => \[\(.*), 1\)\]", r"\1, 1 / 2)]"),
        changed(refutation, r"-1 / \d+|-\(1 / \d+\)", "-1"),
    ]
    output, failed = check_together(texts, tmp_path)
    assert failed == set(range(2, len(texts))), output


@needs_lean
def test_lean_accepts_the_refutation_of_theorem_2_iii(cli, tmp_path):
    assert cli("verify", "schlag.theorem2.iii", "--output", tmp_path / "variance.lean").exit_code == 1
    status, output = run_lean(tmp_path / "variance.lean")
    assert status == 0, output
    assert axioms(output)["Witness1.not_least_variance"] <= STANDARD_AXIOMS


def test_the_file_has_no_way_round_the_kernel():
    text = exported("min(1, k*max(y-x, 0))")
    assert not re.search(r"\b(sorry|admit|native_decide|unsafe|import)\b|^axiom", text, re.MULTILINE)


def test_a_parameter_cannot_clash_with_lean():
    text = exported("fun*K*max(y-x, 0)", where="0 <= fun <= 1 and 0 <= K <= 1")
    assert "def chance (K' fun' x y : K) : K" in text


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["check", "y/2 + exp(-x-y)/2"], "exp(-x - y) is not piecewise rational"),
        (["check", "0 if y*y == 1/2 else max(0, y-x)"], "irrational number sqrt(2)/2"),
        (["check", "imitate-if-better", "--bandits", "deterministic"], "only Theorem 1 is formalised"),
        (["check", "floor(100*max(y-x, 0))/100"], "at most 32 steps"),
        (["check", "(x*x*y*y - x*y + 1/4)*4"], "no certificate to show that the formula is at least 0"),
        (["rules"], "neither a verdict"),
    ],
)
def test_what_cannot_be_exported_is_refused_and_damages_nothing(cli, tmp_path, args, cause):
    (path := tmp_path / "old.lean").write_text("kept")
    outcome = cli(*args, "--output", path)
    assert outcome.exit_code == 2
    assert cause in outcome.stderr
    assert ".smt2" in outcome.stderr
    assert path.read_text() == "kept"
