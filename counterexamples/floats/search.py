"""The search for a bandit on which a function does harm.

The function is called in the caller's process and thread, so it need not pickle. Hypothesis sees only
tables of its values.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations, product
from random import Random

from counterexamples.candidates.lotteries import Pair
from counterexamples.candidates.numbers import complexity, spread
from counterexamples.floats.probe import NOT_RANDOM, Probe
from counterexamples.floats.scan import suspects
from counterexamples.floats.table import NetSwitchingTable
from counterexamples.witness import Counterexample, confirm
from symbolic.errors import InputError
from symbolic.language.reading import read_fraction
from symbolic.language.reals import term_of
from symbolic.language.terms import ZERO, all_of, call, compare
from symbolic.model.bandit import Bandit
from symbolic.model.rule import Rule, X, Y


@dataclass(frozen=True)
class Violation:
    counterexample: Counterexample
    observed: Rule
    """The function's values at the bandit's payoffs, as a formula that is 0 elsewhere."""


def find_violation(
    probe: Probe,
    blank: Rule,
    search: Callable[[NetSwitchingTable], Pair | None],
    tries: int,
    seed: int,
) -> Violation | None:
    """Search among round payoffs, and then among those that a scan points to. `blank` gives the interval."""
    low, high = blank.interval
    grid = {float(payoff): payoff for payoff in spread(low, high, 10)}
    for stage, scanned in enumerate(suspects(probe, list(grid), tries, Random(seed))):
        pointed = [grid[p] if p in grid else read_fraction(p, "a payoff") for p in scanned]
        payoffs = sorted({*spread(low, high, 3), *pointed}, key=lambda p: (complexity(p), p))
        table = NetSwitchingTable.of(probe, payoffs if stage else spread(low, high, 5))
        if table.is_nonlinear and (pair := search(table)):
            return _confirmed(probe, blank, pair)
    return None


def _confirmed(probe: Probe, blank: Rule, pair: Pair) -> Violation:
    bandit, formula = Bandit(arm.arm for arm in pair), ZERO
    meetings = (
        meeting for own, other in permutations(bandit) for meeting in product(own.payoffs, other.payoffs)
    )
    for x, y in dict.fromkeys(meetings):
        if chance := read_fraction(probe.chance(float(x), float(y)), "the function's value"):
            there = all_of([compare(X, "==", term_of(x)), compare(Y, "==", term_of(y))])
            formula = call("if", there, chance, formula)
    observed = blank.replace(formula=formula)
    if counterexample := confirm(observed, bandit):
        return Violation(counterexample, observed)
    raise InputError("the function gave different values when it was called again", hint=NOT_RANDOM)
