"""The indices of finite arms, boxes and branching arms."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeAlias

from symbolic.certificates.indices import are_indices
from symbolic.conditions.outcome import Domain
from symbolic.conditions.points import grid, lies_in
from symbolic.errors import InputError
from symbolic.gittins.arm import Chain, MarkovArm, box_arm
from symbolic.gittins.reading import read_chain, read_durations, read_shape
from symbolic.language.exact import Point, value_at
from symbolic.language.reading import read_fraction, read_term
from symbolic.language.terms import as_term
from whyimitate.api.gittins.branching import gittins_branching
from whyimitate.api.gittins.indices import gittins_indices
from whyimitate.api.gittins.pandora import gittins_pandora
from whyimitate.api.gittins.search import gittins_search
from whyimitate.api.recheck.audit import Audit
from whyimitate.api.recheck.gittins.floats import compare_float_indices, read_float
from whyimitate.api.recheck.witnesses import listed
from whyimitate.results.gittins.wording import as_list

_Arm: TypeAlias = dict[str, Any]
"""As `gittins_indices` takes it."""

_FROM_INDICES = ("retirement_values", "order", "stopping_sets")


def chain(audit: Audit) -> None:
    audit.pass_over("rescaled", "why_floats")
    arm: _Arm = {key: audit.need(key, list) for key in ("transitions", "rewards", "states")}
    arm |= {"discount": audit.need("discount"), "durations": audit.get("durations", list)}
    states, arithmetic, indices = arm["states"], audit.need("arithmetic", str), audit.need("indices", list)
    audit.inputs.update(states=len(states), discount=arm["discount"], arithmetic=arithmetic)
    if audit.get("verdict") == "undecided" and not indices:
        audit.pass_over(*_FROM_INDICES)
        audit.doubt("no closed forms were found, so there is nothing to confirm")
    elif len(indices) != len(states):
        audit.deny(f"there are {len(states)} states, but {len(indices)} indices")
    elif arithmetic == "symbolic":
        _closed_forms(audit, arm)
    elif arithmetic == "float":
        _floats(audit, arm)
    else:
        fresh = gittins_indices(**arm, arithmetic="exact", steps="steps" in audit)
        audit.compare(fresh.to_dict(), "arithmetic", "indices", "steps", *_FROM_INDICES)
        _by_definition(audit, *_at(arm, indices, {}))


def _at(arm: _Arm, indices: list[Any], point: Point) -> tuple[MarkovArm, Fraction, list[Fraction]]:
    """The arm, the discount and the claimed indices, where the names have those values."""

    def value(entry: object) -> Fraction:
        term = read_term(entry, "an entry")
        if not term.names <= point.keys():
            raise InputError(f"{term} has a name that the arm does not")
        return read_fraction(value_at(term, point), "an entry")

    read, _ = read_chain(*read_shape(arm["transitions"], arm["rewards"], arm["states"]))
    rows, rewards = tuple(tuple(map(value, row)) for row in read.transitions), tuple(map(value, read.rewards))
    durations = read_durations(read.states, arm["durations"])
    return Chain(read.states, rows, rewards, durations), value(arm["discount"]), list(map(value, indices))


def _by_definition(audit: Audit, arm: MarkovArm, discount: Fraction, indices: Sequence[Fraction]) -> None:
    if are_indices(arm, discount, indices):
        audit.confirm(
            "each index is attained by a stopping rule, and by Bellman's equation no rule does better"
        )
    else:
        audit.deny("the indices do not satisfy Bellman's equation")


def _floats(audit: Audit, arm: _Arm) -> None:
    fresh = gittins_indices(**arm, arithmetic="float")
    saved = compare_float_indices(audit, fresh.states, fresh.indices, max(map(abs, as_list(fresh.rewards))))
    # Rounding may order tied states differently on another machine.
    audit.compare(replace(fresh, indices=saved).to_dict(), *_FROM_INDICES)


def _closed_forms(audit: Audit, arm: _Arm) -> None:
    saved, where = audit.need("indices", list), read_term(audit.need("domain", str), "domain", "condition")
    fresh = gittins_indices(**arm, where=where, timeout=audit.timeout)
    entries = [fresh.discount, *fresh.rewards, *(entry for row in fresh.transitions for entry in row)]
    names = frozenset().union(*(as_term(entry).names for entry in entries))
    for point in grid(Domain(dict.fromkeys(names, (Fraction(0), Fraction(1)))), where.names):
        inside = fresh.domain and lies_in(Domain({}, fresh.domain), point)
        if inside and not are_indices(*_at(arm, saved, point)):
            audit.deny(f"at {listed(point)} the indices do not satisfy Bellman's equation")
            break
    data = fresh.to_dict()
    if fresh.cases and len(audit.need("cases", list)) == len(fresh.cases):
        if len(audit.compare(data, "indices", "cases", "retirement_values", "domain")) == 4:
            audit.confirm(f"the closed forms come out again, for {where}")
    else:
        audit.pass_over("cases", "retirement_values")
        audit.doubt("the closed forms did not come out again in the same cases")


def pandora(audit: Audit) -> None:
    inputs = audit.need("chance"), audit.need("prize"), audit.need("discount")
    fresh = gittins_pandora(*inputs, rival_chance=audit.get("rival_chance"))
    audit.repeat(
        fresh.to_dict(),
        "index",
        "retirement_value",
        "limit",
        "why_no_limit",
        "value_of_experimenting",
        "lead_over_rival",
    )
    chance, prize, discount = fresh.chance, fresh.prize, fresh.discount
    if isinstance(chance, Fraction) and isinstance(prize, Fraction) and isinstance(discount, Fraction):
        indices = read_fraction(audit.need("index"), "the index"), prize, Fraction(0)
        _by_definition(audit, box_arm(chance, prize), discount, indices)


def search(audit: Audit) -> None:
    fresh = gittins_search(
        audit.need("boxes", list), audit.need("costs", list), fallback=audit.need("fallback")
    )
    audit.repeat(fresh.to_dict(), "indices", "order", "value")
    for prizes, cost, index in zip(fresh.boxes, fresh.costs, fresh.indices, strict=True):
        if sum(chance * max(prize - index, Fraction(0)) for prize, chance in prizes) != cost:
            audit.deny(f"with {index} in hand, opening a box does not gain just its cost of {cost}")


def branching(audit: Audit) -> None:
    audit.pass_over("rescaled", "why_floats")
    fresh = gittins_branching(audit.need("rows", list), audit.need("discount"))
    audit.repeat(fresh.to_dict(), "states", "arithmetic", "indices", "lower", "upper")
    for end, holds in (("lower", operator.le), ("upper", operator.ge)):
        saved = [read_float(bound, "a bound") for bound in audit.get(end, list) or ()]
        if not all(map(holds, saved, getattr(fresh, end) or ())):
            audit.deny(f"a bound in {end} is tighter than can be shown")
