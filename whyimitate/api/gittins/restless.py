"""`gittins_restless`: whether a restless arm is indexable, and its Whittle indices."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from fractions import Fraction
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from symbolic.errors import InputError, prefixed
from symbolic.gittins.elimination import NoExactAnswer, check_exact_size
from symbolic.gittins.reading import read_numeric_discount
from symbolic.gittins.restless import RestlessArm, Witness, whittle_indices
from symbolic.gittins.tables import GivenTable
from whyimitate.api.gittins.tables import check_arithmetic, read_given
from whyimitate.api.stopping import stoppable
from whyimitate.files.layout import Layout
from whyimitate.results.gittins.restless import ActionTable, RestlessIndices

if TYPE_CHECKING:
    from symbolic.gittins.restless_floats import FloatRestlessArm

T = TypeVar("T")


@stoppable
def gittins_restless(
    active: object,
    passive: object,
    discount: object = None,
    *,
    states: object = None,
    columns: object = None,
    sheet: str | None = None,
    arithmetic: Literal["exact", "float"] | None = None,
    timeout: float | None = None,
) -> RestlessIndices:
    """Whittle's index of each state of a restless arm, or a witness that the arm has none.

    `active` says how the arm moves and pays when it is played, and `passive` when it rests. Each is a pair
    (transitions, rewards) or a table's path. Exact input gives fractions, and NumPy floats give floats.
    """
    check_arithmetic(arithmetic)
    factor = read_numeric_discount(discount)
    with Layout(columns, sheet) as layout:
        tables = read_actions(active, passive, states, layout, exact=arithmetic == "exact")
    if arithmetic == "exact":
        return _exactly(tables, factor)
    if arithmetic == "float" or tables[0].holds_floats or tables[1].holds_floats:
        return _in_floats(tables, factor, None)
    if tables[0].why_not_exact:
        return _in_floats(tables, factor, tables[0].why_not_exact)
    try:
        return _exactly(tables, factor)
    except NoExactAnswer as obstacle:
        return _in_floats(tables, factor, obstacle.cause)


def read_actions(
    active: object, passive: object, states: object, layout: Layout, *, exact: bool
) -> tuple[GivenTable, GivenTable]:
    """With the states of the passive table in the order of the active one's."""
    tables = []
    for action, given in (("active", active), ("passive", passive)):
        is_path = isinstance(given, str | PathLike)
        if not (is_path or (isinstance(given, tuple | list) and len(given) == 2)):
            raise InputError(f"the {action} table must be a path, or a pair (transitions, rewards)")
        parts: Any = (given, None) if is_path else given
        with prefixed(f"in the {action} table, "):
            table = read_given(parts[0], parts[1], states, None, layout, exact=exact)
            table.require_single_periods()
        tables.append(table)
    played, resting = tables
    if played.states == resting.states:
        return played, resting
    if len(played.states) != len(resting.states):
        raise InputError(
            f"the active table has {len(played.states)} states, but the passive one {len(resting.states)}"
        )
    if not isinstance(passive, str | PathLike):
        return played, resting._replace(states=played.states)
    if not isinstance(active, str | PathLike):
        return played._replace(states=resting.states), resting
    if missing := [state for state in played.states if state not in resting.states]:
        cause = f"state {missing[0]} is in {active}, but not in {passive}"
        raise InputError(cause, hint="Give the states the same names in both tables.")
    return played, resting.reordered(played.states)


def exact_arm(tables: tuple[GivenTable, GivenTable]) -> tuple[RestlessArm, tuple[str, ...]]:
    """The arm, and the states whose rows were rescaled."""
    check_exact_size(len(tables[0].states))
    (active, rescaled), (passive, more) = _each_action(GivenTable.in_fractions, tables)
    return RestlessArm(active, passive), rescaled + more


def float_arm(tables: tuple[GivenTable, GivenTable]) -> tuple[FloatRestlessArm, tuple[str, ...]]:
    from symbolic.gittins.restless_floats import FloatRestlessArm

    active, passive = _each_action(GivenTable.in_floats, tables)
    return FloatRestlessArm(tables[0].states, *active[:2], *passive[:2]), active[2] + passive[2]


def _each_action(read: Callable[[GivenTable], T], tables: tuple[GivenTable, GivenTable]) -> Iterator[T]:
    for action, table in zip(("active", "passive"), tables, strict=True):
        with prefixed(f"in the {action} table, "):
            yield read(table)


def _exactly(tables: tuple[GivenTable, GivenTable], discount: Fraction) -> RestlessIndices:
    arm, rescaled = exact_arm(tables)
    found = whittle_indices(arm, discount)
    return RestlessIndices(
        indexable=not isinstance(found, Witness),
        indices=None if isinstance(found, Witness) else found,
        witness=found if isinstance(found, Witness) else None,
        arithmetic="exact",
        states=arm.active.states,
        active=ActionTable(arm.active.transitions, arm.active.rewards),
        passive=ActionTable(arm.passive.transitions, arm.passive.rewards),
        discount=discount,
        rescaled=rescaled,
    )


def _in_floats(tables: tuple[GivenTable, GivenTable], discount: Fraction, why: str | None) -> RestlessIndices:
    import numpy as np

    from symbolic.gittins.restless_floats import MAX_FLOAT_DISCOUNT, check_float_size, float_whittle_indices

    factor = discount.numerator / discount.denominator
    if factor > MAX_FLOAT_DISCOUNT:
        try:
            return _exactly(tables, discount)
        except NoExactAnswer as obstacle:
            raise InputError(
                f"a discount above {MAX_FLOAT_DISCOUNT} needs fractions, but {obstacle.cause}"
            ) from None
    check_float_size(len(tables[0].states))
    with np.errstate(all="ignore"):  # bad entries are refused by name, and times may be 0
        arm, rescaled = float_arm(tables)
        found = float_whittle_indices(arm, factor)
    if found is None:
        with contextlib.suppress(NoExactAnswer):
            return _exactly(tables, discount)
    return RestlessIndices(
        indexable=None if found is None else not isinstance(found, Witness),
        indices=None if isinstance(found, Witness) else found,
        witness=found if isinstance(found, Witness) else None,
        verdict="undecided" if found is None else None,
        arithmetic="float",
        why_floats=why,
        states=arm.states,
        active=ActionTable(arm.active_moves, arm.active_rewards),
        passive=ActionTable(arm.passive_moves, arm.passive_rewards),
        discount=discount,
        rescaled=rescaled,
    )
