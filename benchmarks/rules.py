"""`check` beside the script that a user would write: Z3, asked directly for a two-point bandit.

    python -m benchmarks.rules

Both get the labelled rules of the tests and as many generated ones, with 5 s for each. An undecided rule
scores 10 s. Our time is the whole call: reading, advice and the simulated cross-check included.
"""

from __future__ import annotations

import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path

import whyimitate
from symbolic.conditions.solver import solve
from symbolic.deadline import Deadline
from symbolic.language.parser import parse
from symbolic.language.smt import Encoding
from symbolic.language.terms import Term, add, between, compare, name, substitute
from whyimitate.isolation import TimedOut, run_isolated

CAP = 5
QUICK, PASSES = 0.1, 9
SYMMETRIC = ["A*B", "sqrt(A*B)", "exp(-A-B)", "abs(A-B)", "log(1+A*B)", "floor(7*A*B)/7", "min(A,B)**3"]
SYMMETRIC += ["tanh(A+B)", "1/(1+(A-B)**2)", "(A*B)**0.3", "((A+B)/2)**9", "(1 if A*A+B*B < 0.6 else 0)"]
LINEAR = ["max(y-x,0)", "y", "(1-x)", "(1+y-x)/2", "y*(1-x)", "(y-x if y > x else 0)"]
FLAWS = ["(1e-6 if x == P and y == Q else 0)", "max(0, 1e-5-abs(x-P)-abs(y-Q))", "(x*P)**7/20", "1e-9*y*y"]
FLAWS += ["exp(-1e6*((x-P)**2+(y-Q)**2))/20", "(0.05 if x*x == P else 0)", "(0.05 if y == P*x+Q/9 else 0)"]


def generated(count: int, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Rules whose verdicts are known by construction."""
    for _ in range(count):
        disguise = rng.choice(SYMMETRIC).replace("A", "x").replace("B", "y")
        formula = f"{rng.randint(1, 7)}/10*{rng.choice(LINEAR)} + {disguise}/5"
        p, q = (str(n / 1000) for n in rng.sample(range(1, 1000), 2))
        flaw = rng.choice(FLAWS).replace("P", p).replace("Q", q)
        hole = f"{formula} + 0*log(abs(x-{p})+abs(y-{q}))"
        yield rng.choice(
            [(formula, "improving"), (f"{formula} + {flaw}", "not_improving")] * 3 + [(hole, "not_a_rule")]
        )


def ask_z3(formula: str, deadline: Deadline) -> str:
    f = parse(formula)
    x, y, p, q, *payoffs = map(name, ("x", "y", "p", "q", "x1", "x2", "y1", "y2"))
    encoding = Encoding()
    square = [encoding.holds(between(0, v, 1)) for v in (x, y)]
    outside = f"(not {encoding.holds(between(0, f, 1))})"
    if encoding.exponentials:
        return "undecided"  # Z3 has no exp or log
    for stand in encoding.floors:
        encoding.require(f"(is_int {stand.value})")
    answer = solve(encoding, deadline, *square, outside)
    if answer != "unsat":
        return "undecided" if answer == "unknown" else "not_a_rule"

    def net(a: Term, b: Term) -> Term:
        return substitute(f, {"x": a, "y": b}) - substitute(f, {"x": b, "y": a})

    first, second = [(payoffs[0], p), (payoffs[1], 1 - p)], [(payoffs[2], q), (payoffs[3], 1 - q)]
    flow = add(u * v * net(a, b) for a, u in first for b, v in second)
    gap = add(b * v for b, v in second) - add(a * u for a, u in first)
    encoding = Encoding()
    conditions = [*(between(0, v, 1) for v in (p, q, *payoffs)), compare(gap, ">", 0), compare(flow, "<", 0)]
    spelled = [encoding.value(condition) for condition in conditions]
    for stand in encoding.floors:
        encoding.require(f"(is_int {stand.value})")
    answer = solve(encoding, deadline, *spelled)
    return "improving" if answer == "unsat" else "undecided" if answer == "unknown" else "not_improving"


def z3_directly(formula: str) -> str:
    from benchmarks.rules import ask_z3  # under the name by which a worker can import it

    try:
        return run_isolated(ask_z3, formula, seconds=CAP)
    except TimedOut:
        return "undecided"


def ours(formula: str) -> str:
    return whyimitate.check(formula, timeout=CAP).verdict


METHODS = {"whyimitate": ours, "Z3 directly": z3_directly}


def timed(decide: Callable[[str], str], formula: str) -> tuple[float, str]:
    decide("y/2 + (1/4 if x*y < 0.3 else 0)")  # a worker that is up and warm, after a timeout too
    start = time.perf_counter()
    verdict = decide(formula)
    return time.perf_counter() - start, verdict


def race(formulas: list[str]) -> list[dict[str, tuple[float, str]]]:
    """In turns, so that both meet the same machine. A quick answer is the best of several passes."""
    races = [{label: timed(decide, formula) for label, decide in METHODS.items()} for formula in formulas]
    for _, (formula, best), label in product(range(PASSES - 1), zip(formulas, races, strict=True), METHODS):
        if best[label][0] < QUICK:
            best[label] = min(best[label], timed(METHODS[label], formula))
    return races


def compare_on(cases: list[tuple[str, str]]) -> None:
    formulas, truths = map(list, zip(*cases, strict=True))
    races, scores = list(zip(race(formulas), truths, strict=True)), []
    for label in METHODS:
        decided = [(*best[label], truth) for best, truth in races if best[label][1] != "undecided"]
        times, wrong = [t for t, _, _ in decided], sum(verdict != truth for _, verdict, truth in decided)
        total, median = sum(times) + 2 * CAP * (len(cases) - len(times)), statistics.median(times)
        print(
            f"  {label:12} decided {len(times)}/{len(cases)}, wrong {wrong}, "
            f"total {total:.1f} s, median {median * 1000:.1f} ms"
        )
        scores.append((total, median))
    (our_total, our_median), (total, median) = scores
    print(
        f"  Z3's total is {total / our_total:.0f} times ours, and its median {median / our_median:.2f} times"
    )


def start_up() -> None:
    def seconds(*args: str) -> float:
        start = time.perf_counter()
        subprocess.run([sys.executable, *args], capture_output=True, check=False)
        return time.perf_counter() - start

    for rule in ("proportional-imitation", "imitate-if-better", "1/(1+exp(-10*(y-x)))"):
        pairs = [
            (seconds("-m", "whyimitate", "check", rule), seconds("-c", "import sympy, z3")) for _ in range(7)
        ]
        check, imports = map(statistics.median, zip(*pairs, strict=True))
        print(f"whyimitate check {rule}: {check:.2f} s, {check / imports:.2f} times importing SymPy and Z3")


def main() -> None:
    lines = (Path(__file__).parents[1] / "tests/check/rules.jsonl").read_text().splitlines()
    labelled = [(case["formula"], case["verdict"]) for case in map(json.loads, lines)]
    for label, cases in (("labelled", labelled), ("generated", list(generated(60, random.Random(2027))))):
        print(f"{label} rules")
        compare_on(cases)
    start_up()


if __name__ == "__main__":
    main()
