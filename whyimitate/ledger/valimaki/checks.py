"""What the statements on Gittins indices share: generated bandits, and witnesses of two unequal values."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from random import Random

from counterexamples.gittins.samples import random_bandit
from symbolic.gittins.arm import sequence_arm
from symbolic.gittins.programme import Problem
from whyimitate.ledger.entry import Check, Finding, refuted, undecided
from whyimitate.ledger.methods import sampled
from whyimitate.render.document import Prose, Table, math
from whyimitate.results.result import plain_data

HALF = Fraction(1, 2)
"""The discount of every witness, unless it says otherwise."""


def sequences(*arms: tuple[int, ...], discount: Fraction = HALF) -> Problem:
    return Problem(tuple(map(sequence_arm, arms)), discount)


def on_bandits(
    holds: Callable[[Problem], bool],
    how: str,
    count: int = 60,
    generate: Callable[[Random], Problem] = random_bandit,
) -> Check:
    """Test a statement, in exact arithmetic, on generated bandits."""
    return sampled(count, "bandits", lambda random: holds(generate(random)), Prose(how))


def contrast(problem: Problem, setting: str, values: Mapping[str, Fraction], working: str = "") -> Finding:
    """The statement makes the first two values equal. `working` tells the reader how to find them by hand."""
    first, second, *_ = values.values()
    if first == second:
        return undecided("the recorded witness does not refute it")
    table = Table(["quantity", "exact value"], [[words, math(value)] for words, value in values.items()])
    witness = {"arms": plain_data(problem.arms), "discount": problem.discount, "values": dict(values)}
    return refuted(
        f"{first} against {second}",
        witness,
        Prose(f"{setting} The discount is {problem.discount}. {working}".rstrip()),
        table,
    )
