"""What the statements on Gittins indices share: witnesses of two unequal values."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from symbolic.gittins.arm import sequence_arm
from symbolic.gittins.programme import Problem
from whyimitate.ledger.entry import Finding, refuted, undecided
from whyimitate.render.document import Para, Table, math
from whyimitate.results.result import plain_data

HALF = Fraction(1, 2)
"""The discount of every witness, unless it says otherwise."""


def sequences(*arms: tuple[int, ...], discount: Fraction = HALF) -> Problem:
    return Problem(tuple(map(sequence_arm, arms)), discount)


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
        Para(f"{setting} The discount is {problem.discount}. {working}".rstrip()),
        table,
    )
