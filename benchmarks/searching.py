"""The searches beside each other, beside `check`, and beside the property test that one would write first.

Run it from the top folder: python -m benchmarks.searching
"""

import math
import time
from collections import Counter
from itertools import product
from statistics import median

import sympy
from hypothesis import HealthCheck, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

import whyimitate
from counterexamples.decide import decide
from counterexamples.search.request import ENGINES, Request, find_counterexamples
from counterexamples.search.space import Constraints
from symbolic.deadline import Deadline
from symbolic.language.sympy_terms import to_sympy
from whyimitate import strategies

SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
TEXTBOOK = [
    lambda x, y: float(y > x),
    lambda x, y: 1 / (1 + math.exp(10 * (x - y))),
    lambda x, y: 1 / (1 + math.exp(x - y)),
    lambda x, y: 1 / (1 + math.exp((x - y) / 10)),
    lambda x, y: y / (x + y) if x + y else 0.5,
    lambda x, y: math.sqrt(max(y - x, 0)),
    lambda x, y: max(y - x, 0) ** 2,
    lambda x, y: min(1, 2 * max(y - x, 0)),
    lambda x, y: float(x < 0.5),
    lambda x, y: float(y > x + 0.2),
]


def distinct(strategy, count):
    drawn = {}

    @settings(SEEDED, max_examples=4 * count)
    @given(strategy)
    def collect(rule):
        drawn[rule.formula] = rule

    collect()
    return list(drawn.values())[-count:]


def timed(function, *args):
    start = time.process_time()
    return function(*args), time.process_time() - start


def compare_engines(rules):
    print(f"{len(rules)} generated rules: verdict and answer, and median CPU time beside check's")
    decisions = [timed(decide, rule, Deadline.after(20)) for rule in rules]
    for engine in ENGINES:
        ratios, outcomes = [], Counter()
        for rule, (decision, baseline) in zip(rules, decisions, strict=True):
            request = Request(rule, Constraints(), engine, count=1, worst=False, seed=0)
            patience = 0.3 if engine == "hypothesis" and decision.verdict == "improving" else 10
            outcome, seconds = timed(find_counterexamples, request, Deadline.after(patience))
            answer = "found" if outcome.counterexamples else "none" if outcome.none_by else "undecided"
            outcomes[f"{decision.verdict}: {answer}"] += 1
            ratios += [seconds / baseline] * (answer == "found")
        print(f"  {engine:11}{dict(sorted(outcomes.items()))}, {median(ratios):.0f} times to find one")


def plain_hypothesis(function):
    """Whether 1,000 two-point bandits of floats hold one whose expected improvement comes out negative."""

    def does_harm(arms):
        first, second = ([(low, 1 - chance), (high, chance)] for low, high, chance in arms)
        gap = sum(y * q for y, q in second) - sum(x * p for x, p in first)
        return (
            gap * sum(p * q * (function(x, y) - function(y, x)) for (x, p), (y, q) in product(first, second))
            < 0
        )

    arm = st.tuples(*[st.floats(0, 1)] * 3)
    try:
        find(
            st.tuples(arm, arm), does_harm, settings=settings(SEEDED, max_examples=1000, phases=["generate"])
        )
    except NoSuchExample:
        return False
    return True


def falsify(function):
    return whyimitate.falsify(function).verdict != "undecided"


def compare_on_floats(rules):
    formulas = [to_sympy(rule.formula) for rule in rules]
    improving = [sympy.lambdify(["x", "y"], formula, "math") for formula in formulas]
    print(f"{len(TEXTBOOK)} textbook functions to break, and {len(improving)} generated improving ones")
    for search, functions in ((falsify, improving), (plain_hypothesis, improving[::10])):
        alarms, seconds = zip(*(timed(search, function) for function in functions), strict=True)
        print(
            f"  {search.__name__:17}breaks {sum(map(search, TEXTBOOK))}, raises {sum(alarms)} false alarms "
            f"in {len(functions)}, at a median of {1000 * median(seconds):.0f} ms of CPU for each"
        )


if __name__ == "__main__":
    compare_engines(
        distinct(strategies.rules(algebraic=False) | strategies.improving_rules(algebraic=False), 100)
    )
    compare_on_floats(distinct(strategies.improving_rules(continuous=True, algebraic=False), 200))
