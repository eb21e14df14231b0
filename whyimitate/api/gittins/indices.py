"""`gittins_indices`: choose the arithmetic that suits a finite arm, and compute its indices in it."""

from __future__ import annotations

import contextlib
from fractions import Fraction
from functools import partial
from typing import Literal

from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.gittins.arm import Chain, Entry, MarkovArm, check_job_ends, numeric
from symbolic.gittins.elimination import NoExactAnswer, elimination_steps, exact_indices
from symbolic.gittins.ranking import RankingCase, by_cases, check_names_differ, check_symbolic_size
from symbolic.gittins.reading import read_discount
from symbolic.gittins.tables import GivenTable
from symbolic.language.reading import read_term
from symbolic.language.terms import TRUE, Term
from whyimitate.api.gittins.tables import check_arithmetic, read_given
from whyimitate.api.stopping import finish_within
from whyimitate.files.layout import Layout
from whyimitate.isolation import TimedOut, read_timeout, run_isolated
from whyimitate.results.gittins.indices import Indices
from whyimitate.results.result import spares_inputs

MAX_STATES_WITH_STEPS = 30
MIN_FLOAT_IMPATIENCE = 1e-30
"""The least 1 − δ in floats, other than 0."""
CLOSED_FORM_TIMEOUT = 60


@spares_inputs
def gittins_indices(
    transitions: object,
    rewards: object = None,
    discount: object = None,
    *,
    states: object = None,
    durations: object = None,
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

    A play in state s takes `durations[s]` periods, by default 1. The discount may be 1 if the job ends.
    """
    check_arithmetic(arithmetic)
    factor = read_discount(discount, may_be_one=True)
    needs_exact = arithmetic == "exact" or steps or where is not None or isinstance(factor, Term)
    if needs_exact and arithmetic == "float":
        raise InputError("floats cannot give steps or closed forms")
    with Layout(columns, sheet) as layout:
        given = read_given(transitions, rewards, states, durations, layout, exact=needs_exact)
    if isinstance(factor, Fraction) and not needs_exact:
        if arithmetic == "float" or given.holds_floats:
            return finish_within(timeout, partial(_in_floats, given, factor))
        if given.why_not_exact:
            return finish_within(timeout, partial(_in_floats, given, factor, given.why_not_exact))
    chain, rescaled = given.with_names()
    if (arm := numeric(chain)) is None or isinstance(factor, Term):
        if steps:
            raise InputError("steps are given for numbers only", hint="Give each name a value.")
        return _in_closed_form(chain, factor, rescaled, where, timeout)
    if where is not None:
        raise InputError("there is a condition on names, but the arm has none")
    job = partial(_exactly, steps=steps) if needs_exact else _exactly_or_in_floats
    return finish_within(timeout, partial(job, arm, factor, rescaled))


def _exactly_or_in_floats(arm: MarkovArm, discount: Fraction, rescaled: tuple[str, ...]) -> Indices:
    """Which it is depends on the arm alone, and is known before any state is eliminated."""
    try:
        return _exactly(arm, discount, rescaled)
    except NoExactAnswer as obstacle:
        given = GivenTable(arm.states, arm.transitions, arm.rewards, arm.durations, rescaled)
        return _in_floats(given, discount, obstacle.cause)


def _exactly(arm: MarkovArm, discount: Fraction, rescaled: tuple[str, ...], steps: bool = False) -> Indices:
    if steps and len(arm) > MAX_STATES_WITH_STEPS:
        raise InputError(f"{len(arm)} states are past the limit of {MAX_STATES_WITH_STEPS} for steps")
    if discount == 1:
        check_job_ends(arm.states, arm.transitions, arm.rewards)
    return Indices(
        indices=exact_indices(arm, discount),
        arithmetic="exact",
        **vars(arm),
        discount=discount,
        rescaled=rescaled,
        steps=elimination_steps(arm, discount) if steps else None,
    )


def _in_floats(given: GivenTable, discount: Fraction, why: str | None = None) -> Indices:
    import numpy as np

    from symbolic.gittins.floats import float_indices

    impatience = (discount.denominator - discount.numerator) / discount.denominator
    if impatience < MIN_FLOAT_IMPATIENCE and discount != 1:
        raise InputError(f"in floats, the discount must be at least {MIN_FLOAT_IMPATIENCE:g} below 1")
    with np.errstate(all="ignore"):  # bad entries are refused by name, and tiny chances may underflow
        transitions, rewards, rescaled = given.in_floats()
        if not impatience:
            check_job_ends(given.states, transitions, rewards)
        durations = None if given.durations is None else np.array(given.durations, dtype=float)
        indices = float_indices(transitions, rewards, discount, durations)
    return Indices(
        indices=indices,
        arithmetic="float",
        states=given.states,
        rewards=rewards,
        transitions=transitions,
        durations=given.durations,
        discount=discount,
        rescaled=rescaled,
        why_floats=why,
    )


def _in_closed_form(
    chain: Chain[Entry], discount: Entry, rescaled: tuple[str, ...], where: object, timeout: float | None
) -> Indices:
    check_symbolic_size(chain)
    check_names_differ([discount, *chain.rewards, *(entry for row in chain.transitions for entry in row)])
    if discount == 1:
        raise InputError("closed forms need a discount below 1", hint="Give each name a value.")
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
        **vars(chain),
        discount=discount,
        rescaled=rescaled,
        domain=domain,
        cases=cases,
        verdict=None if cases else "undecided",
    )


def _closed_forms(
    chain: Chain[Entry], discount: Entry, where: Term, deadline: Deadline
) -> tuple[Term, tuple[RankingCase, ...]] | None:
    """Only the worker pays for importing SymPy and Z3."""
    from symbolic.gittins.cases import closed_forms

    return closed_forms(chain, discount, where, deadline)
