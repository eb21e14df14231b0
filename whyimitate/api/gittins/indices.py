"""`gittins_indices`: choose the arithmetic that suits a finite arm, and compute its indices in it."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from os import PathLike
from typing import Literal, NamedTuple

from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.gittins.arm import Chain, Entry, MarkovArm, numeric, read_chain, read_discount, read_shape
from symbolic.gittins.elimination import TooLarge, check_exact_size, elimination_steps, exact_indices
from symbolic.gittins.ranking import Case, by_cases, check_symbolic_size
from symbolic.language.reading import read_term
from symbolic.language.terms import TRUE, Term
from whyimitate.api.stopping import finish_within
from whyimitate.files.layout import Layout
from whyimitate.results.gittins.indices import Indices

EXACT_BY_DEFAULT = 100
"""Larger arms are done in floats unless exact arithmetic is asked for."""
MAX_STATES_WITH_STEPS = 30
MIN_FLOAT_IMPATIENCE = 1e-30
"""The least 1 − δ in floats."""
CLOSED_FORM_TIMEOUT = 60


class _Given(NamedTuple):
    """A square table whose entries are yet to be read."""

    states: tuple[str, ...]
    rows: Sequence[Sequence[object]]
    rewards: Sequence[object]
    rescaled: tuple[str, ...] = ()


def gittins_indices(
    transitions: object,
    rewards: object = None,
    discount: object = None,
    *,
    states: object = None,
    columns: object = None,
    sheet: str | None = None,
    arithmetic: Literal["exact", "float"] | None = None,
    steps: bool = False,
    where: object = None,
    timeout: float | None = None,
) -> Indices:
    """The Gittins index of each state of an arm that pays `rewards[s]` and moves by `transitions[s]`.

    `transitions` may instead be the path of a table, which holds the rewards and the states' names too.
    Exact input gives fractions, NumPy floats give floats, and names give closed forms, for the values that
    `where` allows. `steps` keeps the stages of an exact elimination. Closed forms are `undecided` after
    `timeout`, by default a minute. Numbers have none by default, and raise `TimeoutError`.
    """
    if arithmetic not in (None, "exact", "float"):
        raise InputError(f'arithmetic must be "exact" or "float", not {arithmetic!r}')
    factor = read_discount(discount)
    needs_exact = arithmetic == "exact" or steps or where is not None or isinstance(factor, Term)
    if needs_exact and arithmetic == "float":
        raise InputError("floats cannot give steps or closed forms")
    with Layout(columns, sheet) as layout:
        given = _read(transitions, rewards, states, math.inf if needs_exact else EXACT_BY_DEFAULT, layout)
    if isinstance(factor, Fraction) and not needs_exact:
        if arithmetic == "float" or _holds_numpy_floats(given.rows) or _holds_numpy_floats(given.rewards):
            return finish_within(timeout, partial(_in_floats, given, factor))
        if len(given.states) > EXACT_BY_DEFAULT:
            why = f"the arm has more than {EXACT_BY_DEFAULT} states"
            return finish_within(timeout, partial(_in_floats, given, factor, why))
    check_exact_size(len(given.states))
    chain, rescaled = read_chain(given.states, given.rows, given.rewards)
    rescaled = given.rescaled + rescaled
    if (arm := numeric(chain)) is None or isinstance(factor, Term):
        if steps:
            raise InputError("steps are given for numbers only", hint="Give each name a value.")
        return _in_closed_form(chain, factor, rescaled, where, timeout)
    if where is not None:
        raise InputError("there is a condition on names, but the arm has none")
    try:
        return finish_within(timeout, partial(_exactly, arm, factor, rescaled, steps))
    except TooLarge as error:
        if needs_exact:
            raise
        return _in_floats(_Given(arm.states, arm.transitions, arm.rewards, rescaled), factor, error.cause)


def _read(
    transitions: object, rewards: object, states: object, floats_above: float, layout: Layout
) -> _Given:
    if not isinstance(transitions, str | PathLike):
        return _Given(*read_shape(transitions, rewards, states))
    from whyimitate.files.markov import read_transitions

    if rewards is not None or states is not None:
        raise InputError("a table has its own rewards and states", hint="Give only discount=... beside it.")
    table = read_transitions(transitions, floats_above, layout)
    return _Given(table.states, table.transitions, table.rewards, table.rescaled)


def _holds_numpy_floats(values: Sequence[object]) -> bool:
    kinds = (getattr(getattr(item, "dtype", None), "kind", "") for item in (values, values[0]))
    return "f" in kinds


def _exactly(arm: MarkovArm, discount: Fraction, rescaled: tuple[str, ...], steps: bool) -> Indices:
    if steps and len(arm) > MAX_STATES_WITH_STEPS:
        raise InputError(f"{len(arm)} states are past the limit of {MAX_STATES_WITH_STEPS} for steps")
    return Indices(
        indices=exact_indices(arm, discount),
        arithmetic="exact",
        states=arm.states,
        rewards=arm.rewards,
        transitions=arm.transitions,
        discount=discount,
        rescaled=rescaled,
        steps=elimination_steps(arm, discount) if steps else None,
    )


def _in_floats(given: _Given, discount: Fraction, why: str | None = None) -> Indices:
    import numpy as np

    from symbolic.gittins.float_arm import read_floats
    from symbolic.gittins.floats import float_indices

    impatience = (discount.denominator - discount.numerator) / discount.denominator
    if impatience < MIN_FLOAT_IMPATIENCE:
        raise InputError(f"in floats, the discount must be at least {MIN_FLOAT_IMPATIENCE:g} below 1")
    with np.errstate(all="ignore"):  # bad entries are refused by name, and tiny chances may underflow
        transitions, rewards, rescaled = read_floats(given.states, given.rows, given.rewards)
        indices = float_indices(transitions, rewards, impatience)
    return Indices(
        indices=indices,
        arithmetic="float",
        states=given.states,
        rewards=rewards,
        transitions=transitions,
        discount=discount,
        rescaled=given.rescaled + rescaled,
        why_floats=why,
    )


def _in_closed_form(
    chain: Chain[Entry], discount: Entry, rescaled: tuple[str, ...], where: object, timeout: float | None
) -> Indices:
    from whyimitate.isolation import TimedOut, read_timeout, run_isolated

    check_symbolic_size(len(chain))
    condition = TRUE if where is None else read_term(where, "where", "condition")
    if not condition.is_condition:
        raise InputError(f"where must be a condition, not {condition}")
    found, seconds = None, read_timeout(CLOSED_FORM_TIMEOUT if timeout is None else timeout)
    with contextlib.suppress(TimedOut):
        found = run_isolated(_closed_forms, chain, discount, condition, seconds=seconds)
    domain, cases = found or (None, None)
    return Indices(
        indices=tuple(by_cases(cases, state) for state in range(len(chain))) if cases else (),
        arithmetic="symbolic",
        states=chain.states,
        rewards=chain.rewards,
        transitions=chain.transitions,
        discount=discount,
        rescaled=rescaled,
        domain=domain,
        cases=cases,
        verdict=None if cases else "undecided",
    )


def _closed_forms(
    chain: Chain[Entry], discount: Entry, where: Term, deadline: Deadline
) -> tuple[Term, tuple[Case, ...]] | None:
    """Only the worker pays for importing SymPy and Z3."""
    from symbolic.gittins.cases import closed_forms

    return closed_forms(chain, discount, where, deadline)
