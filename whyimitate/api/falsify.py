"""`falsify`: a counterexample to a switching function as it stands in a simulation."""

from __future__ import annotations

import inspect
from contextlib import suppress
from fractions import Fraction
from typing import Any

from counterexamples.candidates.lotteries import Pair
from counterexamples.candidates.numbers import spread
from counterexamples.floats.probe import Fault, OutOfTime, Probe, SwitchingFunction
from counterexamples.floats.search import find_violation
from counterexamples.floats.table import NetSwitchingTable, search_table
from counterexamples.verdict import Verdict
from symbolic.deadline import TIME_RAN_OUT, Deadline
from symbolic.errors import InputError
from symbolic.language.reading import read_number, read_whole
from symbolic.model.rule import Rule
from whyimitate.isolation import TimedOut, read_timeout, run_isolated
from whyimitate.results.falsify import Falsification

MAX_PAYOFF = Fraction(10**100)
MIN_WIDTH = Fraction(1, 10**6)
"""As a part of the larger end. In a narrower interval, rounding swamps the differences between payoffs."""


def falsify(
    function: SwitchingFunction,
    payoffs: object = "0..1",
    *,
    clip: bool = False,
    margin: float | None = None,
    tries: int = 5_000,
    seed: int = 0,
    timeout: object = 20,
) -> Falsification:
    """Search for a small bandit on which `function(own_payoff, sampled_payoff)` does harm.

    The function takes two floats and returns the probability of copying. `margin` is how far its values
    are trusted, and by default suits its precision. `tries` is how many random pairs of payoffs it is shown.
    """
    _require_two_payoffs(function)
    blank, deadline = Rule(0, payoffs=payoffs), Deadline.after(read_timeout(timeout))
    interval, given_margin = _read_interval(blank), None if margin is None else _read_margin(margin)
    tries, seed = read_whole(tries, "tries"), read_whole(seed, "seed")
    probe = Probe(function, interval, clip, deadline)

    def search(table: NetSwitchingTable) -> Pair | None:
        return run_isolated(search_table, table, seed, seconds=deadline.remaining)

    def result(verdict: Verdict, **found: Any) -> Falsification:
        return Falsification(
            function=getattr(function, "__name__", type(function).__name__),
            payoffs=interval,
            seed=seed,
            margin=probe.margin,
            calls=probe.calls,
            verdict=verdict,
            **found,
        )

    try:
        probe.calibrate([float(payoff) for payoff in spread(*blank.interval, 3)], given_margin)
        violation = find_violation(probe, blank, search, tries, seed)
    except Fault as fault:
        return result(Verdict.NOT_A_RULE, point={"x": fault.x, "y": fault.y}, reason=str(fault))
    except (OutOfTime, TimedOut):
        violation = None
    if violation:
        return result(Verdict.NOT_IMPROVING, counterexample=violation.counterexample, rule=violation.observed)
    in_vain = f"no counterexample in {probe.calls:,} calls of the function"
    return result(Verdict.UNDECIDED, reason=TIME_RAN_OUT if deadline.timed_out else in_vain)


def _require_two_payoffs(function: object) -> None:
    if not callable(function):
        hint = "For a formula, use whyimitate.check or whyimitate.counterexamples."
        raise InputError(f"falsify takes a Python function, not {function!r}", hint=hint)
    try:
        with suppress(ValueError):  # some built-in functions have no signature
            inspect.signature(function).bind(0.0, 0.0)
    except TypeError as error:
        hint = "Fix its other arguments, as in lambda x, y: fermi(x, y, beta=10)."
        raise InputError(
            f"the function must take the own and the sampled payoff: {error}", hint=hint
        ) from None


def _read_interval(blank: Rule) -> tuple[float, float]:
    if blank.parameters:
        raise InputError(f"payoffs must be two numbers, not {blank.low}..{blank.high}")
    low, high = blank.interval
    size = max(-low, high)
    if not 1 / MAX_PAYOFF < size < MAX_PAYOFF or high - low < size * MIN_WIDTH:
        hint = "Shift and scale them inside a lambda, so that they lie in 0..1."
        raise InputError(f"floats cannot tell the payoffs in {low}..{high} apart well enough", hint=hint)
    return float(low), float(high)


def _read_margin(margin: object) -> float:
    value = read_number(margin, "margin")
    if not Fraction(1, 10**14) <= value <= Fraction(1, 100):
        raise InputError(f"margin must lie between 1e-14 and 0.01, not {margin}")
    return float(value)
