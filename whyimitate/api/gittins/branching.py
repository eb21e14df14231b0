"""`gittins_branching`: the indices of arms that are replaced by their offspring."""

from __future__ import annotations

from functools import partial
from os import PathLike

from symbolic.errors import InputError
from symbolic.gittins.branching import branching_brackets, exact_branching_indices
from symbolic.gittins.branching_arm import BadRow, branching_arm, read_rows
from symbolic.gittins.elimination import NoExactAnswer
from symbolic.gittins.reading import read_numeric_discount
from whyimitate.api.stopping import stoppable
from whyimitate.files.layout import Layout
from whyimitate.results.gittins.branching import BranchingIndices


@stoppable
def gittins_branching(
    rows: object,
    discount: object = None,
    *,
    columns: object = None,
    sheet: str | None = None,
    timeout: float | None = None,
) -> BranchingIndices:
    """The index of each state of a branching arm. The discount may be 1 if every job ends.

    `rows` is a table's path, or a list of (state, reward, chance, offspring), each perhaps with a duration.
    """
    factor = read_numeric_discount(discount, may_be_one=True)
    with Layout(columns, sheet) as layout:
        if isinstance(rows, str | PathLike):
            from whyimitate.files.branching import read_branching

            read, rescaled = read_branching(rows, layout)
        else:
            read, rescaled = read_rows(rows)
    try:
        arm = branching_arm(read)
    except BadRow as fault:
        raise InputError(f"row {fault.position + 1}: {fault.cause}", hint=fault.hint) from None
    result = partial(
        BranchingIndices, states=arm.states, rows=tuple(read), discount=factor, rescaled=rescaled
    )
    try:
        return result(indices=tuple(exact_branching_indices(arm, factor)), arithmetic="exact")
    except NoExactAnswer as obstacle:
        if factor == 1:
            raise
        middles, lower, upper = zip(*branching_brackets(arm, factor), strict=True)
        return result(
            indices=middles, lower=lower, upper=upper, arithmetic="float", why_floats=obstacle.cause
        )
