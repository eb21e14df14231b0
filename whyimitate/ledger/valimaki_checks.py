"""The three ways in which the statements on Gittins indices are settled: samples, a solver and a witness."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from random import Random
from typing import TypeAlias

from counterexamples.scheduling_samples import random_bandit
from symbolic.conditions.outcome import Domain, Fails, Holds
from symbolic.gittins.arm import sequence_arm
from symbolic.gittins.programme import Problem
from symbolic.language.parser import parse
from symbolic.language.terms import TRUE
from whyimitate.ledger.entry import Finding, Run, proved, refuted, tested, undecided
from whyimitate.render.document import Prose, Table, math
from whyimitate.render.result import plain_data

Check: TypeAlias = Callable[[Run], Finding]

HALF = Fraction(1, 2)
"""The discount of every witness, unless it says otherwise."""


def sequences(*arms: tuple[int, ...], discount: Fraction = HALF) -> Problem:
    return Problem(tuple(map(sequence_arm, arms)), discount)


def sampled(
    holds: Callable[[Problem], bool],
    how: str,
    count: int = 60,
    generate: Callable[[Random], Problem] = random_bandit,
) -> Check:
    """Test a statement, in exact arithmetic, on generated bandits."""

    def check(run: Run) -> Finding:
        random = Random(run.seed)
        for _ in range(count):
            if run.deadline.passed:
                return undecided("time ran out")
            if not holds(problem := generate(random)):
                return refuted("a generated bandit", _saved(problem), Prose(how))
        return tested(count, "bandits", run.seed, Prose(how))

    return check


def solved(formula: str) -> Check:
    """Settle `hypothesis -> claim` for all real values of its names."""

    def check(run: Run) -> Finding:
        from symbolic.conditions.prove import prove

        term = parse(formula, "proof")
        hypothesis, claim = term.args if term.op == "implies" else (TRUE, term)
        outcome = prove(claim, Domain({}, hypothesis), run.deadline)
        if isinstance(outcome, Holds):
            return proved(outcome.method)
        if not isinstance(outcome, Fails):
            return undecided(outcome.reason)
        point = dict(sorted(outcome.point.items()))
        summary = ", ".join(f"{word} = {value}" for word, value in point.items())
        return refuted(summary, point, Prose(f"At {summary} the hypothesis is true and the claim is false."))

    return check


def contrast(problem: Problem, setting: str, values: Mapping[str, Fraction]) -> Finding:
    """The statement makes the first two values equal. Any others show what follows from their difference."""
    first, second, *_ = values.values()
    if first == second:
        return undecided("the recorded witness does not refute it")
    table = Table(["quantity", "exact value"], [[words, math(value)] for words, value in values.items()])
    witness = {**_saved(problem), "values": dict(values)}
    return refuted(
        f"{first} against {second}", witness, Prose(f"{setting} The discount is {problem.discount}."), table
    )


def _saved(problem: Problem) -> dict[str, object]:
    return {"arms": plain_data(problem.arms), "discount": problem.discount}
