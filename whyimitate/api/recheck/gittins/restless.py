"""Whittle's indices, and witnesses that an arm has none."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from counterexamples.gittins.restless import compared
from symbolic.certificates.indices import are_whittle_indices
from symbolic.errors import InputError
from symbolic.gittins.programme import check_arm_count
from symbolic.gittins.reading import read_numeric_discount
from symbolic.gittins.restless import RestlessArm, advantages
from symbolic.gittins.tables import GivenTable
from symbolic.language.reading import read_fraction, read_list
from whyimitate.api.gittins.restless import exact_arm, float_arm, gittins_restless, read_actions
from whyimitate.api.recheck.audit import Audit
from whyimitate.api.recheck.gittins.floats import compare_float_indices
from whyimitate.files.layout import Layout
from whyimitate.results.result import plain_data


def restless(audit: Audit) -> None:
    audit.pass_over("rescaled", "why_floats")
    tables = _tables(audit, audit.need("states", list))
    discount = read_numeric_discount(audit.need("discount"))
    if (arithmetic := audit.need("arithmetic", str)) not in ("exact", "float"):
        raise InputError(f"the arithmetic is exact or float, not {arithmetic}")
    audit.inputs.update(states=len(tables[0].states), discount=audit.need("discount"), arithmetic=arithmetic)
    if audit.get("verdict") == "undecided" and "indexable" not in audit:
        audit.doubt("indexability was not decided, so there is nothing to confirm")
    elif not audit.need("indexable", bool):
        _witness(audit.part("witness"), tables, discount, arithmetic == "exact")
    elif arithmetic == "exact":
        _indices(audit, exact_arm(tables)[0], discount, audit.need("indices", list))
    else:
        active, passive = ((table.transitions, table.rewards) for table in tables)
        fresh = gittins_restless(active, passive, discount, arithmetic="float")
        if fresh.indexable:
            largest = float_arm(tables)[0].largest_reward
            compare_float_indices(audit, tables[0].states, fresh.indices, largest / float(1 - discount))
        else:
            (audit.doubt if fresh.verdict else audit.deny)("the arm does not come out as indexable")


def restless_failures(audit: Audit) -> None:
    """The parts of `gittins failures` that are about restless arms."""
    if "not_indexable" in audit:
        part = audit.part("not_indexable")
        discount = read_numeric_discount(part.need("discount"))
        _witness(part.part("witness"), _tables(part.part("arm")), discount, exact=True)
    if "restless" in audit:
        part = audit.part("restless")
        arms = tuple(exact_arm(_tables(arm))[0] for arm in part.parts("arms"))
        discount, claimed = read_numeric_discount(part.need("discount")), part.need("indices", list)
        if not 0 < len(arms) == len(claimed):
            raise InputError(f"there are {len(arms)} restless arms, but indices for {len(claimed)}")
        check_arm_count(len(arms))
        indices = tuple(_indices(part, arm, discount, own) for arm, own in zip(arms, claimed, strict=True))
        if fresh := compared(arms, indices, discount):
            part.repeat(plain_data(fresh), "optimum", "index_policy")
        else:
            audit.deny("on these restless arms the index policy is optimal")


def _tables(audit: Audit, states: list[Any] | None = None) -> tuple[GivenTable, GivenTable]:
    parts = audit.part("active"), audit.part("passive")
    if states is None:
        states = parts[0].need("states", list)
        parts[1].compare({"states": states}, "states")
    active, passive = ((part.need("transitions", list), part.need("rewards", list)) for part in parts)
    return read_actions(active, passive, states, Layout(), exact=True)


def _indices(audit: Audit, arm: RestlessArm, discount: Fraction, claimed: object) -> tuple[Fraction, ...]:
    indices = tuple(read_fraction(index, "an index") for index in read_list(claimed, "the indices"))
    if len(indices) != len(arm.active):
        raise InputError(f"there are {len(arm.active)} states, but {len(indices)} indices")
    if are_whittle_indices(arm, discount, indices):
        audit.confirm(
            "by Bellman's equation, resting is optimal in each state from its index on, and not below"
        )
    else:
        audit.deny("the Whittle indices do not satisfy Bellman's equation")
    return indices


def _witness(audit: Audit, tables: tuple[GivenTable, GivenTable], discount: Fraction, exact: bool) -> None:
    name, states = audit.need("state", str), tables[0].states
    subsidies = [read_fraction(subsidy, "a subsidy") for subsidy in audit.need("subsidies", list)]
    if name not in states or len(subsidies) != 2 or subsidies[0] >= subsidies[1]:
        raise InputError("a witness is one of the states and two subsidies, the lower first")
    state, claimed = states.index(name), audit.need("advantages", list)
    found: list[tuple[Sequence[Fraction | float], float]]
    if exact:
        arm, _ = exact_arm(tables)
        found = [(advantages(arm, discount, subsidy), 0) for subsidy in subsidies]
    else:
        in_floats, _ = float_arm(tables)
        found = [in_floats.advantages(float(discount), subsidy) for subsidy in subsidies]
    (before, early_error), (after, late_error) = ((gains[state], error) for gains, error in found)
    misses: list[Any] = [
        abs(read_fraction(saved, "an advantage") - now)
        for saved, now in zip(claimed, (before, after), strict=False)
    ]
    if len(claimed) != 2 or misses[0] > 2 * early_error or misses[1] > 2 * late_error:
        audit.deny(
            f"in state {name} playing gains {before} and {after} at the two subsidies, not as the file says"
        )
    elif before <= -early_error and after > late_error:
        audit.confirm(
            f"in state {name} resting is optimal at the subsidy {subsidies[0]}, but not at {subsidies[1]}"
        )
    else:
        is_false = before > early_error or after <= -late_error
        (audit.deny if is_false else audit.doubt)(f"state {name} is not shown to go from resting to playing")
