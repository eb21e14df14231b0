import json
import math
import subprocess
import sys
from functools import reduce
from itertools import product
from operator import getitem
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pytest
import sympy

import whyimitate

SAVED = Path(__file__).parent / "saved"
"""Files in format 1. They must open for ever, so they are never written again."""
ANSWER = {"rule": "1 if y > x else 0", "arms": ["1/4", "0:2/3, 1:1/3"], "counts": [1, 1]}
PROOF = "variable a, b: Real\nclaim square: a*a + b*b >= 2*a*b by arithmetic\n"


def saved(name):
    return json.loads((SAVED / f"{name}.json").read_text(encoding="utf-8"))


def changed(data, path, value):
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
    reduce(getitem, parents, data)[last] = value
    return data


def faults(result):
    return " ".join(finding.claim for finding in result.findings if finding.status != "confirmed")


@pytest.mark.parametrize("path", sorted(SAVED.iterdir()), ids=lambda path: path.stem)
def test_files_in_format_1_are_valid(path):
    result = whyimitate.recheck(path)
    assert result.valid, faults(result)
    assert result.exit_status == 0


@pytest.mark.parametrize(
    "make",
    [
        lambda: whyimitate.check("y*(1 - x)"),
        lambda: whyimitate.check("imitate-if-better"),
        lambda: whyimitate.check("threshold"),
        lambda: whyimitate.check("y*(1 - z/2)", samples=2),
        lambda: whyimitate.check("2*y if j == k else 0", samples=2),
        lambda: whyimitate.evaluate("moran", ANSWER["arms"], [2, 3], samples=3),
        lambda: whyimitate.check_all(["fermi", "y/2 - beta/2"], set={"beta": "-1/3"}),
        lambda: whyimitate.check_all(["(b - a)/2", "b"], own="a", other="b", clip=True),
        lambda: whyimitate.check_all(["y/2"], payoffs=np.array([0, 2]), actions=np.int64(2), clip=np.True_),
        lambda: whyimitate.check("y*(k == j) + (1 - y)*(k == i)", general=1, actions=2),
        lambda: whyimitate.check_all(["s*y"], set=MappingProxyType({"s": np.float32(0.1)}), samples="1"),
        lambda: whyimitate.check_all(
            [sympy.sympify("y/7.0"), sympy.sympify("Piecewise((1, y > x), (0, True))")]
        ),
        lambda: whyimitate.counterexamples("max(y - x, 0)**2", count=2, arms=3, gap="1/100"),
        lambda: whyimitate.falsify(lambda x, y: float(y > x)),
        lambda: whyimitate.evaluate("y", ANSWER["arms"], [2, 2], sampling="circle", fixation=True),
        lambda: whyimitate.gittins_indices([[0, 1], [0, 1]], [1, 4], "1/2", steps=True),
        lambda: whyimitate.gittins_bernoulli(1, 2, "0.9", prior="1/2,1/2"),
        lambda: whyimitate.gittins_failures("2/3", under=["two-plays"]),
        lambda: whyimitate.verify("two-samples.sequential.more", "schlag.section3.circle"),
    ],
)
def test_a_new_result_has_no_key_that_goes_unexamined(make):
    result = whyimitate.recheck(make())
    assert result.valid, faults(result)


@pytest.mark.parametrize(
    ("name", "path", "value", "why"),
    [
        (
            "not-improving",
            "counterexample.expected_improvement",
            "-1/107",
            "is -1/108, but the file says -1/107",
        ),
        ("not-improving", "counterexample.arms.0.0.0", "1/3", "not negative"),
        ("not-improving", "counterexample.arms.1.0.1", "1/2", "probabilities sum to 7/6"),
        ("not-improving", "counterexample.counts", [1, 3], "expected_improvement is -1/216"),
        ("not-improving", "counterexample", None, "counterexample is missing"),
        ("not-improving", "rule.formula", "max(y - x, 0)", "not negative"),
        ("not-improving", "rule.formula", "2 if y == 1 else 1 if y > x else 0", "above 1"),
        ("not-improving", "rule.payoffs", ["0", "1/2"], "outside [0, 1/2]"),
        ("not-improving", "bandits", "deterministic", "not among bandits with sure payoffs"),
        ("not-improving", "simulation.simulated", 0.01, "does not agree"),
        ("not-improving", "verdict", "improving", "the verdict is not_improving"),
        ("not-improving", "verdict", "not_a_rule", "point is missing"),
        ("not-improving", "verdict", "undecided", "reason is missing"),
        ("not-improving", "verdict", "depends", "does not hold together"),
        ("not-improving", "sigma", "1", "does not hold together"),
        ("not-improving-fermi", "counterexample.expected_improvement", "-exp(-9)", "the file says -exp(-9)"),
        ("not-improving-on-support", "support", ["0", "1"], "payoffs in {0, 1}"),
        ("not-improving-on-graph", "graph.2", {"3": "1"}, "expected_improvement is"),
        ("not-improving-on-graph", "graph.1", {"2": "1", "3": "1"}, "sum to 1"),
        ("not-improving-on-graph", "counterexample.placement.1", 3, "uses arm 3"),
        ("improving", "rule.formula", "y*y", "the verdict is not_improving"),
        ("improving", "rule.formula", "2*y", "the verdict is not_a_rule"),
        ("improving", "rule.formula", "y/2", "sigma is 1/2, but the file says 1"),
        ("improving", "rule.mutation", "1/100", "the verdict is not_improving"),
        ("improving", "dominance", "degenerate", "dominance is dominant"),
        ("improving", "verdict", "not_improving", "counterexample is missing"),
        ("improving", "verdict", "proved", "no verdict 'proved'"),
        ("improving-by-pair", "sigma", {"1,3": "1/3"}, "is 1/4"),
        ("improving-in-class", "bandits", "all", "the verdict is not_improving"),
        ("not-a-rule", "point.x", "1/2", "does give a probability"),
        ("not-a-rule", "point", {"x": "1", "y": "-1"}, "outside"),
        ("not-a-rule", "verdict", "improving", "cannot have the verdict improving"),
        ("two-samples-improving", "rates.s", "2", "rates.s is 2 - x"),
        ("two-samples-improving", "expected_improvement", "variance", "the file says variance"),
        ("two-samples-improving", "rule.formula", "y*y/2", "the verdict is not_improving"),
        ("two-samples-not-improving", "counterexample.shares", ["1", "0"], "not negative"),
        ("two-samples-not-improving", "counterexample.shares", None, "shares is missing"),
        ("two-samples-not-a-rule", "point.z", "0", "does give a probability"),
        ("family", "region", "0 <= k <= 2", "exactly when 0 <= k <= 2"),
        ("family", "region", "0 < k <= 1", "at k = 0"),
        ("family", "sigma", "k*k", "sigma is k*k"),
        ("family", "member.k", "2", "has the verdict not_improving"),
        ("family", "counterexample.parameters.k", "1", "not negative"),
        ("family", "rule.where", "k <= 3/2", "not among those that the family allows"),
        ("family", "verdict", "not_improving", "the verdict is depends"),
        ("counterexamples", "counterexamples.2.expected_improvement", "-1", "counterexamples[3]"),
        ("counterexamples", "gap", "1/2", "at least 1/2 apart"),
        ("counterexamples", "proved_none", True, "contradicts proved_none"),
        ("counterexamples-worst", "bound", "-1/17", "contradicts the bound"),
        ("counterexamples-none", "rule.formula", "y*y", "it is not so that there is no such bandit"),
        ("falsify", "counterexample.expected_improvement", "-1", "the file says -1"),
        ("evaluate", "variance", "0", "variance is"),
        ("evaluate", "fixation.0", "1/2", "fixation[1] is"),
        ("evaluate", "schedule", "one-at-a-time", "fixation"),
        ("evaluate", "with_mean_payoffs.expected_improvement", "0", "with_mean_payoffs"),
        ("evaluate-graph", "counts", [2, 1], "counts[1] is 1"),
        ("gittins-chain", "indices.0", "2", "Bellman"),
        ("gittins-chain", "retirement_values.1", "9", "retirement_values[2] is 8"),
        ("gittins-chain", "discount", "2/3", "Bellman"),
        ("gittins-chain", "order", ["1", "2", "3"], "order[1] is 2"),
        ("gittins-chain-float", "indices.1", 4.0000001, "the index of state 2"),
        ("gittins-chain-symbolic", "indices.0", "r", "Bellman"),
        ("gittins-bernoulli", "wins", 3, "give an index in"),
        ("gittins-bernoulli", "upper", 0.7, "width"),
        ("gittins-bernoulli", "lower", "1e400", "too large for a float"),
        ("gittins-table", "brackets.0.wins", 1, "one bracket for each state"),
        ("gittins-pandora", "index", "4/7", "index is 2/3"),
        ("gittins-pandora-symbolic", "index", "p*v", "the file says p*v"),
        ("gittins-whittle", "value", "1", "value is"),
        ("gittins-compare", "optimum", "9", "optimum is"),
        ("gittins-failures", "failures.0.switching_cost", "1/100", "the index policy earns"),
        ("gittins-failures", "failures.1.optimal_schedule", [[2, 3]], "optimal_schedule earns 6"),
    ],
)
def test_a_change_is_found_and_named(name, path, value, why):
    result = whyimitate.recheck(changed(saved(name), path, value))
    assert (result.valid, result.exit_status) == (False, 1)
    assert why in faults(result)


@pytest.mark.parametrize(
    ("path", "value", "why"),
    [
        ("status", "proved", "status is refuted"),
        ("witness.variances.1", "1/49", "is 1/48"),
        ("id", "schlag.theorem9", "no statement"),
    ],
)
def test_a_change_to_a_statement_is_found_and_named(path, value, why):
    data = saved("verify")
    del data["statements"][1:]  # the next one would have the kernel check its theories again
    assert whyimitate.recheck(data).valid
    result = whyimitate.recheck(changed(data, f"statements.0.{path}", value))
    assert (result.valid, result.exit_status) == (False, 1)
    assert why in faults(result)


def places(data, path=""):
    """Every key, and the last item of every list."""
    items = (
        data.items()
        if isinstance(data, dict)
        else list(enumerate(data))[-1:]
        if isinstance(data, list)
        else ()
    )
    for key, value in items:
        yield f"{path}{key}"
        yield from places(value, f"{path}{key}.")


@pytest.mark.parametrize(
    "name", ["not-improving", "not-a-rule", "evaluate-shares", "gittins-chain-float", "gittins-bernoulli"]
)
def test_nonsense_in_any_place_is_not_valid_unless_the_place_is_listed_as_not_rechecked(name):
    for path, nonsense in product(places(saved(name)), ["", "zz", [[]], {"a": [None]}, math.nan]):
        try:
            result = whyimitate.recheck(changed(saved(name), path, nonsense))
        except whyimitate.InputError:
            assert path in ("format", "kind")
        else:
            assert not result.valid or path.split(".")[0] in result.not_rechecked, (path, nonsense)


@pytest.mark.parametrize(
    "name",
    [
        "improving",
        "not-improving",
        "family",
        "evaluate",
        "gittins-chain",
        "gittins-whittle",
        "gittins-pandora",
    ],
)
def test_no_key_that_carries_a_claim_can_be_left_out(name):
    whole = saved(name)
    defaults = {"format", "kind", "bandits", "sampling", "schedule", "counts", "rival_chance"}
    optional = {"steps", "with_mean_payoffs", *defaults, *whyimitate.recheck(whole).not_rechecked}
    for key in whole.keys() - optional:
        assert not whyimitate.recheck({k: value for k, value in whole.items() if k != key}).valid, key


def test_a_proof_without_its_assumptions_is_not_valid(tmp_path):
    (path := tmp_path / "mine.proof").write_text(
        "symbol a: Real\nassume large: a >= 2\nclaim positive: a > 0 by large\n"
    )
    data = whyimitate.verify(path).to_dict()
    assert whyimitate.recheck(data).valid
    assert data["statements"][0].pop("assumptions") == ["large"]
    assert "assumptions is missing" in faults(whyimitate.recheck(data))


@pytest.mark.parametrize("wrong", [900.0, 1.5001])
def test_each_float_has_a_tolerance_of_its_own(wrong):
    data = whyimitate.gittins_indices([[1, 0], [0, 1]], [1.5, 1e12], "1/2", arithmetic="float").to_dict()
    data["indices"][0], data["retirement_values"][0] = wrong, 2 * wrong
    assert "the index of state 1 is 1.5" in faults(whyimitate.recheck(data))


def test_a_batch_with_options_in_sympy_is_plain_data():
    k = sympy.Symbol("k")
    result = whyimitate.check_all(["k*s*y"], where=(k >= 0) & (k <= 1), set={"s": sympy.Rational(1, 2)})
    assert result.to_dict()["lines"][0]["options"]["set"] == {"s": "1/2"}
    assert whyimitate.recheck(result).valid


def test_the_rule_and_options_are_shown_as_they_were_read():
    result = whyimitate.recheck({**ANSWER, "rule": "imitate-if-better", "mutation": "1/30"})
    for line in ("formula: 1 if y > x else 0", "mutation: 1/30", "payoffs: 0..1", "counts: 1,1"):
        assert line in str(result)
    assert result.to_dict()["inputs"][0]["mutation"] == "1/30"


@pytest.mark.parametrize("typed", ["y", "fermi", "b"])
def test_each_line_of_a_batch_counts(cli, tmp_path, typed):
    lines = (SAVED / "batch.json").read_text().splitlines()
    lines[1] = json.dumps(changed(json.loads(lines[1]), "formula", typed))
    (tmp_path / "batch.jsonl").write_text("\n".join(lines))
    outcome = cli("recheck", tmp_path / "batch.jsonl", "--json")
    assert (outcome.exit_code, json.loads(outcome.stdout)["valid"]) == (1, False)
    assert "result 2: the formula" in outcome.stdout


def test_the_claims_of_a_proof_file_are_checked_from_its_saved_text(tmp_path):
    (path := tmp_path / "mine.proof").write_text(PROOF)
    data = whyimitate.verify(path).to_dict()
    assert data["statements"][0]["status"] == "proved"
    assert whyimitate.recheck(data).valid
    data["files"][str(path)] = PROOF.replace("2*a", "3*a")
    assert whyimitate.recheck(data).exit_status == 1


@pytest.mark.parametrize(
    "answer",
    [
        ANSWER,
        {**ANSWER, "expected_improvement": "-2/144", "name": "group 3"},
        {**ANSWER, "rule": "fermi", "set": {"beta": 10}, "payoffs": "0..2"},
        {"rule": ANSWER["rule"], "counterexamples": [{"arms": ANSWER["arms"], "shares": ["1/3", "2/3"]}]},
        {"rule": "imitate-if-better", "counterexample": {"arms": [0.25, [[0, "2/3"], [1, "1/3"]]]}},
        {"rule": {"formula": "fermi", "set": {"beta": 10}}, "arms": ["1/4", {"0": "2/3", "1": "1/3"}]},
    ],
)
def test_a_right_answer_by_hand(answer):
    assert whyimitate.recheck(answer).valid


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"arms": ["0", "1/4"]}, "is 1/8, not negative: the moves to better arms outweigh"),
        ({"arms": ["1/3", "0:2/3, 1:1/3"]}, "the arms in play have the same mean"),
        ({"counts": [2, 0]}, "is 0, not negative"),
        ({"arms": ["1/4", "0:2/3, 2:1/3"]}, "arm 2 pays 2, outside [0, 1]"),
        ({"arms": ["1/4", "0:0.67, 1:0.3"]}, "arm 2: the probabilities sum to 97/100"),
        ({"counts": [1, 1, 1]}, "counts has 3 entries"),
        ({"expected_improvement": "-1/36"}, "expected_improvement is -1/72, but the file says -1/36"),
        ({"rule": "y - x"}, "which is below 0"),
        ({"rule": "__import__('os')"}, ""),
        ({"rule": {"formula": "y", "set": 3}}, "rule.set must be an object"),
        ({"sampling": [[0, 1], [1, 0]]}, "sampling must be text"),
    ],
)
def test_a_wrong_answer_is_told_why(change, why):
    result = whyimitate.recheck({**ANSWER, **change})
    assert (result.valid, result.exit_status) == (False, 1)
    assert why in faults(result)


@pytest.mark.parametrize(
    "data",
    [
        {**ANSWER, "expected_improvment": "-1/2"},
        {"format": 1, "kind": "check", "rule": "y", "verdict": "undecided", "reason": "time ran out"},
        {
            "format": 1,
            "kind": "check",
            "verdict": "error",
            "error": "unreadable",
            "line": 1,
            "formula": "y =",
        },
        {"format": 1, "kind": "evaluate", **ANSWER},
        {"format": 1, "kind": "verify", "statements": [], "seed": 0},
    ],
)
def test_what_cannot_be_confirmed_is_not_valid(data):
    result = whyimitate.recheck(data)
    assert (result.valid, result.exit_status) == (False, 3)


def test_running_out_of_time_is_not_valid():
    result = whyimitate.recheck(saved("counterexamples-worst"), timeout=0.001)
    assert (result.valid, result.exit_status) == (False, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": 2, "kind": "check"}', "is in format 2"),
        ('{"format": 2, "verdict": "improving"}', "is in format 2"),
        ('{"format": "1", "kind": "check"}', "unknown format"),
        ('{"format": 1, "kind": "simulate"}', "the kind 'simulate'"),
        ('{"rule": "y", "rule": "x"}', "'rule' is given twice"),
        ('{"rule": "y",\n "arms": [1/4]}', "result.json:2:12: this is not JSON"),
        ("[1, 2]", "does not hold a saved result"),
        ("[" * 100_000, "cannot be read as JSON"),
        ('{"rule": ' + "[" * 600 + "]" * 600 + "}", "nested deeper"),
        (" \n", "is empty"),
    ],
    ids=range(10),
)
def test_a_file_that_is_no_result_is_bad_input(cli, tmp_path, text, cause):
    (tmp_path / "result.json").write_text(text)
    outcome = cli("recheck", tmp_path / "result.json")
    assert outcome.exit_code == 2
    assert cause in outcome.stderr


def test_a_witness_needs_no_solver(tmp_path):
    for library in ("z3", "sympy", "hypothesis"):
        (tmp_path / f"{library}.py").write_text("raise ImportError")
    files = [
        str(SAVED / f"{name}.json")
        for name in ("not-improving", "not-a-rule", "counterexamples", "gittins-chain")
    ]
    script = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import whyimitate\n"
    script += f"assert all(whyimitate.recheck(file).valid for file in {files!r})"
    subprocess.run([sys.executable, "-c", script], check=True)
