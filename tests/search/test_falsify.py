import json
import math
import operator
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whyimitate
from counterexamples.witness import confirm
from whyimitate import InputError, strategies

OPERATIONS = {"add": lambda *parts: sum(parts), "div": operator.truediv, "min": min, "max": max}
OPERATIONS = vars(math) | vars(operator) | OPERATIONS
COIN = cycle([0, 1])
TEXTBOOK = {
    "imitate if better": lambda x, y: y > x,
    "Fermi": lambda x, y: 1 / (1 + math.exp(-10 * (y - x))),
    "Fermi, weak selection": lambda x, y: 1 / (1 + np.exp(0.1 * (x - y))),
    "ratio": lambda x, y: y / (x + y) if x + y else 0.5,
    "square": lambda x, y: max(y - x, 0) ** 2,
    "capped": lambda x, y: min(1, 2 * max(y - x, 0)),
    "aspiration": lambda x, y: float(x < 0.5),
    "a small patch": lambda x, y: y / 2 + (abs(x - 0.37) < 0.02 and abs(y - 0.62) < 0.02) / 4,
}


def in_floats(term, x, y):
    if not term.args:
        return {"x": x, "y": y}[term.label] if term.op == "name" else float(term.value)
    return OPERATIONS[term.op](*(in_floats(arg, x, y) for arg in term.args))


def falsify(function, **options):
    return whyimitate.falsify(function, timeout=200, **options)


@pytest.mark.parametrize("name", TEXTBOOK)
def test_textbook_functions_are_broken_in_a_way_that_survives_nudges(name, improvement):
    result = falsify(TEXTBOOK[name])
    assert (result.verdict, result.exit_status) == ("not_improving", 1)
    first, second = result.counterexample.arms
    outcomes = [(float(payoff), float(chance)) for payoff, chance in (*first, *second)]
    assert len(outcomes) <= 4
    for nudges in product((-1e-8, 0, 1e-8), repeat=len(outcomes)):
        moved = [(min(1, max(0, x + nudge)), p) for (x, p), nudge in zip(outcomes, nudges, strict=True)]
        assert improvement(TEXTBOOK[name], [moved[: len(first)], moved[len(first) :]], (1, 1)) < 0


@settings(max_examples=200)
@given(
    st.sampled_from(["0..1", "-2..5"]).flatmap(
        lambda p: strategies.improving_rules(payoffs=p, continuous=True, algebraic=False)
    )
)
def test_generated_improving_functions_raise_no_alarm(rule):
    function = partial(in_floats, rule.formula)
    assert falsify(function, payoffs=rule.interval, tries=100).verdict == "undecided"


@pytest.mark.parametrize(
    ("function", "payoffs"),
    [
        (lambda x, y: 0.1 * y**2 + 0.2 * y**2 + 0.3 * x**2, (0, 1)),
        (lambda x, y: (y - x) / (1 - math.exp(x - y)) / 2 if x != y else 0.5, (0, 1)),
        (lambda x, y: y / 2 + (0.1 * x + 0.2 * x + 0.3 * y > 0.3) / 4, (0, 1)),  # a jump, rounded unevenly
        (lambda x, y: np.float32(0.3) * np.float32(y) + np.float32(0.2) * np.float32(1 - x), (0, 1)),
        (lambda x, y: max(y - x, 0) / 0.3, (0.1, 0.4)),  # 1.0000000000000002 in a corner
        (lambda x, y: (y - 1e5) / 0.7, (1e5, 100_000.7)),
    ],
)
def test_rounding_is_not_taken_for_a_fault(function, payoffs):
    result = falsify(function, payoffs=payoffs)
    assert (result.verdict, result.counterexample, result.exit_status) == ("undecided", None, 3)
    assert "does not show that the function is improving" in " ".join(str(result).split())


@pytest.mark.parametrize(
    ("function", "point", "words"),
    [
        (lambda x, y: y / (x + y), (0, 0), "raises ZeroDivisionError"),
        (lambda x, y: math.nan if x > 0.9 else 0, (1, 0), "NaN"),
        (lambda x, y: y - x, (1, 0), "below 0.*clip=True"),
        (lambda x, y: 2.0 * (x == y == 0.7), (0.7, 0.7), "above 1"),
        (lambda x, y: (y - x) ** 0.5, (1, 0), "no probability"),
        (lambda x, y: None, (0, 0), "returns None"),
    ],
)
def test_a_fault_is_reported_with_its_point(function, point, words):
    result = falsify(function)
    assert (result.verdict, tuple(result.point.values())) == ("not_a_rule", point)
    assert re.search(words, result.reason)


def test_clip_reads_the_function_as_a_simulation_does():
    assert falsify(lambda x, y: y - x, clip=True).verdict == "undecided"
    assert falsify(lambda x, y: 2 * (y - x), clip=True).verdict == "not_improving"


def test_the_function_is_called_only_inside_the_interval():
    seen = []
    result = falsify(lambda x, y: seen.extend((x, y)) or y > x, payoffs=(-0.3, 7))
    assert (min(seen), max(seen)) == (-0.3, 7)
    assert result.calls == len(seen) // 2


def test_the_saved_values_confirm_the_counterexample():
    saved = json.loads(falsify(TEXTBOOK["Fermi"]).to_json())
    found = saved["counterexample"]
    again = confirm(whyimitate.Rule(**saved["rule"]), whyimitate.Bandit(found["arms"]))
    assert str(again.expected_improvement) == found["expected_improvement"]


def test_a_slow_function_ends_undecided():
    assert whyimitate.falsify(lambda x, y: time.sleep(0.01) or y, timeout=0.05).reason == "time ran out"


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        ("y", {}, "takes a Python function"),
        (lambda x, y, beta: 0, {}, "missing a required argument: 'beta'"),
        (lambda x, y: next(COIN), {}, "not make the draw"),
        (max, {"payoffs": "a..b"}, "two numbers"),
        (max, {"payoffs": (1, 0)}, "lower end"),
        (max, {"payoffs": (1e12, 1e12 + 1)}, "cannot tell the payoffs"),
        (max, {"margin": 0}, "margin must lie"),
    ],
)
def test_bad_input_is_named(function, options, message):
    with pytest.raises(InputError, match=message):
        falsify(function, **options)


@settings(max_examples=2)
@given(st.integers(2, 3))
def test_it_works_inside_a_hypothesis_test_and_from_threads(power):
    assert falsify(lambda x, y: y**power).counterexample
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(falsify, [TEXTBOOK["ratio"]] * 2)
    assert first.counterexample == second.counterexample is not None


def test_searches_leave_no_trace(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import random, sys, whyimitate\n"
        "before = random.getstate(), sys.getrecursionlimit()\n"
        "assert whyimitate.falsify(lambda x, y: y > x, timeout=200).counterexample\n"
        "assert whyimitate.counterexamples('threshold', engine='hypothesis', timeout=200).counterexamples\n"
        "assert before == (random.getstate(), sys.getrecursionlimit())\n"
    )
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")
    assert list(tmp_path.iterdir()) == [script]


def test_the_report_rounds_what_came_from_floats_and_the_json_does_not():
    result = falsify(TEXTBOOK["Fermi"])
    loss = result.counterexample.expected_improvement
    assert loss.denominator > 10**15
    assert f"about {float(loss):.4g}." in str(result)
    assert not re.search(r"[0-9]{8}", str(result))
    assert result.to_dict()["counterexample"]["expected_improvement"] == str(loss)
