"""Lean itself judges the exported files. The prelude takes most of its time, so all share one run."""

import json
import re
import shutil
import subprocess
from bisect import bisect
from typing import NamedTuple

import networkx
import pytest

import whyimitate

needs_lean = pytest.mark.skipif(not shutil.which("lean"), reason="Lean 4 is not on the path")
STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
STAR = [[0, "1/2", "1/2"], [1, 0, 0], [1, 0, 0]]
RULE = r"(?=/-! # The (?:rule|formula))"
VERDICTS = [
    ("proportional-imitation", {"payoffs": "-2..5"}, ["Proof.improving"]),
    ("proportional-reviewing", {"payoffs": "alpha..omega"}, ["Proof.improving"]),
    ("y*(1-x) + x*y*((x+y)/2)**12", {}, ["Proof.improving"]),
    ("y*y/(x+y) if x+y > 0 else 0", {}, ["Proof.improving"]),
    ("y/2 + (x-y)**2/2", {}, ["Proof.improving"]),
    ("y/2 + (1/4 if x*y == 1/2 else 0)", {}, ["Proof.improving"]),
    ("y/(i+j)", {"actions": 2}, ["Proof.improving"]),
    ("a*x + b*y + c", {}, ["Proof.has_member", "Proof.improving", "Refutation.not_improving"]),
    ("end*y + 0*(K + σ + h1)", {"where": "0 <= end <= 1"}, ["Proof.improving"]),
    ("imitate-if-better", {}, ["Refutation.not_improving"]),
    ("payoff-ratio", {}, ["Refutation.not_improving"]),
    ("floor(10*max(y-x,0))/10", {}, ["Refutation.not_improving"]),
    ("max(y-x,0)", {"mutation": "0.01"}, ["Refutation.not_improving"]),
    ("proportional-imitation", {"graph": STAR}, ["Refutation.not_improving"]),
    ("y*y/-(-1)", {}, ["Refutation.not_improving"]),  # "/-" opens a comment
    ("(y>x)*(y-x<1/2)", {"bandits": "ordered"}, ["Refutation.not_improving_in_class"]),
    ("x", {"bandits": "deterministic", "support": "0, 1/2, 1"}, ["Refutation.not_improving_in_class"]),
    ("y if y < 1/2 else 0", {"bandits": "common-noise"}, ["Refutation.not_improving_in_class"]),
    ("y*y", {"support": "0, 1/2, 1"}, ["Refutation.not_improving_in_class"]),
    ("2*y", {}, ["Fault.not_a_rule"]),
    ("y*x/x", {}, ["Fault.not_a_rule"]),
]
CHANGES = {
    "rule": ("y*(1-x)", r"\n  y \* \(1 - x\)\n", r"\n  y * (1 - x * x)\n"),
    "rule and every line of its proof": ("y/2", r"([xy]) / 2", r"\1 * \1 / 2"),
    "range": ("y", r"(?<=\n  )y\n", "2 * y\n"),
    "certificate": ("y*(1-x)", r"\(1,\[1,1\]\)", "(1,[2,1])"),
    "member": ("k*y", r"⟨[01], by decide", "⟨2, by decide"),
    "proof left out": ("y*(1-x)", r"arithmetic", "sorry"),
    "refuted rule": ("imitate-if-better", r"\n  if x < y then 1 else 0", r"\n  if x < y then y - x else 0"),
    "payoff": ("imitate-if-better", r"\| 0 => \[.*\]", "| 0 => [(1, 1)]"),
    "probability": ("imitate-if-better", r"(\| 0 => \[\(.*), 1\)\]", r"\1, 1 / 2)]"),
    "expected improvement": ("imitate-if-better", r"-1 / \d+|-\(1 / \d+\)", "-1"),
}


class Judgement(NamedTuple):
    errors: list[str]
    axioms: dict[str, set[str]]


def exported(rule, **options):
    return whyimitate.check(rule, **options).to_lean()


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    """The file for Theorem 2(iii), with what follows the prelude in every other file, in one run."""
    path = tmp_path_factory.mktemp("lean") / "all.lean"
    whyimitate.verify("schlag.theorem2.iii").save(path)
    variance = path.read_text("utf-8")

    def body(text):
        prelude, rest = re.split(RULE, text, maxsplit=1)
        assert prelude.partition("-/")[2] in variance
        return rest

    bodies = {rule + str(options): body(exported(rule, **options)) for rule, options, _ in VERDICTS}
    for rule in {rule for rule, *_ in CHANGES.values()}:
        bodies[f"unchanged {rule}"] = body(exported(rule))
    for name, (rule, pattern, replacement) in CHANGES.items():
        bodies[name], count = re.subn(pattern, replacement, bodies[f"unchanged {rule}"])
        assert count, name
    ordered = bodies["(y>x)*(y-x<1/2)" + str({"bandits": "ordered"})]
    bodies["class"] = re.sub(
        r"(InClass .* :=\n)  (?s:.*?)\n\n", r"\1  ∀ i j, b i = b j\n\n", ordered, count=1
    )
    witness = re.search(r"namespace Witness1.*end Witness1\n", variance, re.DOTALL)[0]
    bodies["unchanged variance"] = f"{witness}end Schlag\n"
    bodies["variance"] = bodies["unchanged variance"].replace("state = (7 / 288)", "state = (8 / 288)")

    whole, first_lines = variance.removesuffix("end Schlag\n"), [1]
    for position, text in enumerate(bodies.values()):
        first_lines.append(whole.count("\n") + 1)
        whole += f"namespace Case{position}\n{text.replace('end Schlag', f'end Case{position}')}"
    path.write_text(whole + "end Schlag\n", encoding="utf-8")
    done = subprocess.run(["lean", "--json", path], capture_output=True, encoding="utf-8", check=False)

    judgements = {name: Judgement([], {}) for name in ["Theorem 2(iii)", *bodies]}
    for message in map(json.loads, done.stdout.splitlines()):
        errors, axioms = list(judgements.values())[bisect(first_lines, message["pos"]["line"]) - 1]
        if message["severity"] == "error":
            errors.append(message["data"])
        elif used := re.fullmatch(
            r"'Schlag\.(?:Case\d+\.)?(\S+)' depends on axioms: \[(.*)\]\s*", message["data"], re.S
        ):
            axioms[used[1]] = set(re.findall(r"[\w.]+", used[2]))
    return judgements


def assert_accepted(judgement, theorems):
    assert judgement.errors == []
    assert judgement.axioms.keys() >= {"lemma1", "theorem1", *theorems}
    assert set().union(*judgement.axioms.values()) <= STANDARD_AXIOMS


@needs_lean
def test_lean_accepts_each_kind_of_verdict(judged):
    for rule, options, theorems in VERDICTS:
        assert_accepted(judged[rule + str(options)], theorems)


@needs_lean
def test_lean_rejects_a_changed_rule_bandit_or_certificate(judged):
    for rule, *_ in CHANGES.values():
        assert_accepted(judged[f"unchanged {rule}"], [])
    assert [name for name in [*CHANGES, "class"] if not judged[name].errors] == []


@needs_lean
def test_lean_accepts_the_refutation_of_theorem_2_iii_as_it_stands(judged):
    assert_accepted(judged["Theorem 2(iii)"], ["Rule1.dominant", "Witness1.not_least_variance"])
    assert judged["variance"].errors
    assert not judged["unchanged variance"].errors


def test_the_file_has_no_way_round_the_kernel():
    text = exported("min(1, k*max(y-x, 0))")
    assert not re.search(r"\b(sorry|admit|native_decide|unsafe|import)\b|^axiom", text, re.MULTILINE)


def test_the_names_of_nodes_stay_out_of_the_file():
    graph = networkx.relabel_nodes(networkx.star_graph(2), {0: "-/\naxiom hub : False"})
    assert "hub" not in exported("proportional-imitation", graph=graph)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["check", "y/2 + exp(-x-y)/2"], "exp(-x - y) is not piecewise rational"),
        (["check", "0 if y*y == 1/2 else max(0, y-x)"], "irrational number sqrt(2)/2"),
        (["check", "imitate-if-better", "--bandits", "deterministic"], "only Theorem 1 is formalised"),
        (["check", "floor(100*max(y-x, 0))/100"], "at most 32 steps"),
        (["check", "(x*x*y*y - x*y + 1/4)*4"], "no certificate to show that the formula is at least 0"),
    ],
)
def test_what_cannot_be_exported_is_refused_and_damages_nothing(cli, tmp_path, args, cause):
    (path := tmp_path / "old.lean").write_text("kept")
    outcome = cli(*args, "--output", path)
    assert outcome.exit_code == 2
    assert cause in outcome.stderr
    assert ".smt2" in outcome.stderr
    assert path.read_text() == "kept"


@pytest.mark.parametrize(
    ("args", "compute", "cause"),
    [
        (
            ["check", "moran", "--samples", "2"],
            lambda: whyimitate.check("moran", samples=2),
            "observe one other",
        ),
        (["rules"], whyimitate.rules, "neither a verdict"),
    ],
)
def test_what_can_never_be_exported_is_refused_before_the_work(cli, tmp_path, args, compute, cause):
    (path := tmp_path / "old.lean").write_text("kept")
    outcome = cli(*args, "--output", path)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert "cannot be written as .lean" in outcome.stderr
    with pytest.raises(whyimitate.InputError, match=rf"(?s){cause}.*\.smt2"):
        compute().save(path)
    assert path.read_text() == "kept"


def test_lemma_1_is_exported_as_the_prelude_that_lean_checks_in_every_other_file():
    header, _, rest = whyimitate.verify("schlag.lemma1").to_lean().partition("-/")
    prelude, _, ending = rest.partition("#print axioms")
    assert "`lemma1`" in header
    assert ending.split() == ["lemma1", "#print", "axioms", "theorem1", "end", "Schlag"]
    assert prelude in exported("2*y")
