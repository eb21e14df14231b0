"""`gittins_whittle`: the value of each arm, and of the bandit, as a function of a lump sum on offer."""

from __future__ import annotations

from symbolic.gittins.elimination import check_digits
from symbolic.gittins.reading import read_numeric_discount
from symbolic.gittins.whittle import arm_value, bandit_value
from whyimitate.api.gittins.arms import read_arms
from whyimitate.api.stopping import stoppable
from whyimitate.files.layout import Layout
from whyimitate.results.gittins.whittle import WhittleValues


@stoppable
def gittins_whittle(
    arms: object = (),
    discount: object = None,
    *,
    sequences: object = (),
    boxes: object = (),
    columns: object = None,
    sheet: str | None = None,
    timeout: float | None = None,
) -> WhittleValues:
    """V(s, M) for each arm and for the whole bandit. The arms are given as for `gittins_compare`."""
    factor = read_numeric_discount(discount)
    with Layout(columns, sheet) as layout:
        given = read_arms(arms, sequences, boxes, layout)
    values = tuple(arm_value(arm, factor) for arm in given.arms)
    whole = bandit_value(values)
    check_digits(part for value in (*values, whole) for p in value.pieces for part in (p.intercept, p.slope))
    return WhittleValues(
        value=whole.without_retirement,
        bandit_value=whole,
        arm_values=values,
        retirement_values=tuple(value.kinks[-1] for value in values),
        arms=given.arms,
        discount=factor,
        descriptions=given.descriptions,
    )
