"""The results of `gittins`. Exact indices are tested against the definition, and all are computed again."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeAlias

from symbolic.certificates.indices import are_indices
from symbolic.conditions.outcome import Domain
from symbolic.conditions.points import grid, lies_in
from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.gittins.arm import (
    Chain,
    MarkovArm,
    box_arm,
    read_chain,
    read_numeric_discount,
    read_shape,
)
from symbolic.gittins.programme import Position, Problem, discounted_values, move
from symbolic.language.exact import Point, value_at
from symbolic.language.reading import read_fraction, read_list, read_term, read_whole
from symbolic.language.terms import as_term
from whyimitate.api.gittins.bernoulli import gittins_bernoulli, gittins_table
from whyimitate.api.gittins.compare import gittins_compare
from whyimitate.api.gittins.indices import gittins_indices
from whyimitate.api.gittins.pandora import gittins_pandora
from whyimitate.api.gittins.whittle import gittins_whittle
from whyimitate.api.recheck.audit import RELATIVE_TOLERANCE, Audit, timeout_before
from whyimitate.api.recheck.witnesses import listed
from whyimitate.results.gittins.compare import Comparison

_Table: TypeAlias = tuple[list[Any], list[Any], object]
"""The transitions, the rewards and the discount."""

_FROM_INDICES = ("retirement_values", "order", "stopping_sets")
_ROUNDING = 1e-14


def chain(audit: Audit, deadline: Deadline) -> None:
    audit.pass_over("rescaled", "why_floats")
    table = audit.need("transitions", list), audit.need("rewards", list), audit.need("discount")
    states, arithmetic = audit.need("states", list), audit.need("arithmetic", str)
    indices = audit.need("indices", list)
    audit.inputs.update(states=len(states), discount=table[2], arithmetic=arithmetic)
    if audit.get("verdict") == "undecided" and not indices:
        audit.pass_over(*_FROM_INDICES)
        audit.doubt("no closed forms were found, so there is nothing to confirm")
    elif len(indices) != len(states):
        audit.deny(f"there are {len(states)} states, but {len(indices)} indices")
    elif arithmetic == "symbolic":
        _closed_forms(audit, table, states, deadline)
    elif arithmetic == "float":
        _floats(audit, table, states)
    else:
        fresh = gittins_indices(*table, states=states, arithmetic="exact", steps="steps" in audit)
        audit.compare(fresh.to_dict(), "arithmetic", "indices", "steps", *_FROM_INDICES)
        _by_definition(audit, *_at(table, states, indices, {}))


def _at(
    table: _Table, states: list[Any], indices: list[Any], point: Point
) -> tuple[MarkovArm, Fraction, list[Fraction]]:
    """The arm, the discount and the claimed indices, where the names have those values."""

    def value(entry: object) -> Fraction:
        term = read_term(entry, "an entry")
        if not term.names <= point.keys():
            raise InputError(f"{term} has a name that the arm does not")
        return read_fraction(value_at(term, point), "an entry")

    read, _ = read_chain(*read_shape(table[0], table[1], states))
    rows = tuple(tuple(map(value, row)) for row in read.transitions)
    return (
        Chain(read.states, rows, tuple(map(value, read.rewards))),
        value(table[2]),
        list(map(value, indices)),
    )


def _by_definition(audit: Audit, arm: MarkovArm, discount: Fraction, indices: Sequence[Fraction]) -> None:
    if are_indices(arm, discount, indices):
        audit.confirm(
            "each index is attained by a stopping rule, and by Bellman's equation no rule does better"
        )
    else:
        audit.deny("the indices do not satisfy Bellman's equation")


def _floats(audit: Audit, table: _Table, states: list[Any]) -> None:
    import numpy as np

    fresh = gittins_indices(*table, states=states, arithmetic="float")
    saved = np.array([_read_float(index, "an index") for index in audit.need("indices", list)])
    indices, rewards = np.asarray(fresh.indices), np.abs(np.asarray(fresh.rewards))
    misses, allowed = np.abs(saved - indices), RELATIVE_TOLERANCE * np.abs(indices)
    for state in np.flatnonzero(misses > allowed):
        # Large rewards that cancel leave a rounding error, which may differ from machine to machine.
        report = audit.deny if misses[state] > allowed[state] + _ROUNDING * rewards.max() else audit.doubt
        report(f"the index of state {states[state]} is {indices[state]}, but the file says {saved[state]}")
    if (misses <= allowed).all():
        audit.confirm(f"the indices come out again in floats, each to {RELATIVE_TOLERANCE:g} of its size")
    # Rounding may order tied states differently on another machine.
    audit.compare(replace(fresh, indices=saved).to_dict(), *_FROM_INDICES)


def _read_float(value: object, what: str) -> float:
    try:
        return float(read_fraction(value, what))
    except OverflowError:
        raise InputError(f"{what} is too large for a float") from None


def _closed_forms(audit: Audit, table: _Table, states: list[Any], deadline: Deadline) -> None:
    saved, where = audit.need("indices", list), read_term(audit.need("domain", str), "domain", "condition")
    fresh = gittins_indices(*table, states=states, where=where, timeout=timeout_before(deadline))
    entries = [fresh.discount, *fresh.rewards, *(entry for row in fresh.transitions for entry in row)]
    names = frozenset().union(*(as_term(entry).names for entry in entries))
    for point in grid(Domain(dict.fromkeys(names, (Fraction(0), Fraction(1)))), where.names):
        inside = fresh.domain and lies_in(Domain({}, fresh.domain), point)
        if inside and not are_indices(*_at(table, states, saved, point)):
            audit.deny(f"at {listed(point)} the indices do not satisfy Bellman's equation")
            break
    data = fresh.to_dict()
    if fresh.cases and len(audit.need("cases", list)) == len(fresh.cases):
        if len(audit.compare(data, "indices", "cases", "retirement_values", "domain")) == 4:
            audit.confirm(f"the closed forms come out again, for {where}")
    else:
        audit.pass_over("cases", "retirement_values")
        audit.doubt("the closed forms did not come out again in the same cases")


def bernoulli(audit: Audit, _deadline: Deadline) -> None:
    """One bracket, or a table of them. A bracket is right if it holds one that is computed now."""
    audit.pass_over("depth")
    prior, discount = audit.need("prior", list), audit.need("discount")
    width = _read_float(audit.need("width"), "the width")
    parts = audit.parts("brackets") if "brackets" in audit else [audit]
    claims = {
        (read_whole(part.need("wins"), "wins"), read_whole(part.need("losses"), "losses")): tuple(
            _read_float(part.need(end), end) for end in ("lower", "upper")
        )
        for part in parts
    }
    pulls = read_whole(audit.need("pulls"), "pulls") if "brackets" in audit else None
    if pulls is not None and not (
        len(claims) == len(parts) == (pulls + 1) * (pulls + 2) // 2 and max(map(sum, claims)) == pulls
    ):
        raise InputError(f"the table does not have one bracket for each state up to {pulls} pulls")
    if wide := [state for state, (low, high) in claims.items() if not 0 <= high - low <= width + _ROUNDING]:
        raise InputError(f"the bracket for {_state(wide[0])} is not one of width at most {width:g}")

    def settle(fineness: float) -> None:
        options: dict[str, Any] = {"prior": prior, "width": fineness}
        table = None if pulls is None else gittins_table(pulls, discount, **options)
        for state, (low, high) in list(claims.items()):
            fresh = table[state] if table else gittins_bernoulli(*state, discount, **options)
            if fresh.upper < low or high < fresh.lower:
                audit.deny(
                    f"{_state(state)} give an index in {[fresh.lower, fresh.upper]}, not in {[low, high]}"
                )
            elif not low - _ROUNDING <= fresh.lower <= fresh.upper <= high + _ROUNDING:
                continue
            del claims[state]

    settle(width)
    with suppress(InputError):  # finer than floats allow
        if claims:
            settle(min(high - low for low, high in claims.values()) / 100)
    if claims:
        audit.doubt(f"the index for {_state(min(claims))} is too near an end of its bracket to tell")
    elif not audit.findings:
        audit.confirm("each saved bracket holds one that was computed again")


def _state(state: tuple[int, int]) -> str:
    return f"{state[0]} wins and {state[1]} losses"


def pandora(audit: Audit, _deadline: Deadline) -> None:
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


def whittle(audit: Audit, _deadline: Deadline) -> None:
    fresh = gittins_whittle(_arms(audit), audit.need("discount"))
    audit.repeat(fresh.to_dict(), "value", "bandit_value", "arm_values", "retirement_values")


def comparison(audit: Audit, _deadline: Deadline) -> None:
    if "priors" in audit:
        audit.pass_over("policies", "priors", "discount", "rounds", "runs", "seed")
        audit.doubt("the figures are simulated, so there is no witness to confirm")
        return
    fresh = gittins_compare(_arms(audit), audit.need("discount"), **_departures(audit))
    audit.repeat(fresh.to_dict(), "optimum", "index_policy", "greedy_policy", "indices", "joint_states")


def failures(audit: Audit, _deadline: Deadline) -> None:
    audit.pass_over("none_found")
    discount = read_numeric_discount(audit.need("discount"))
    for part in audit.parts("failures"):
        sequences, options = part.need("arms", list), _departures(part)
        fresh = gittins_compare((), discount, sequences=sequences, **options)
        assert isinstance(fresh, Comparison)
        part.compare(fresh.to_dict(), "optimum", "index_policy", "indices")
        problem = Problem(fresh.arms, discount, fresh.switching_cost, fresh.plays, fresh.horizon)
        for key, value in (("optimal_schedule", fresh.optimum), ("index_schedule", fresh.index_policy)):
            if (earned := _earnings(problem, part.need(key, list))) != value:
                audit.deny(f"the {key} earns {earned}, not {value}")
        departure = part.need("departure", str)
        present = {
            "switching-cost": fresh.switching_cost,
            "two-plays": fresh.plays == 2,
            "finite-horizon": fresh.horizon,
        }
        if [name for name, there in present.items() if there] != [departure]:
            audit.deny(f"the bandit's one departure from the index theorem is not {departure}")
        report = audit.confirm if fresh.index_policy < fresh.optimum else audit.deny
        report(f"under {departure} the index policy earns {fresh.index_policy}, and the best {fresh.optimum}")


def _earnings(problem: Problem, schedule: list[Any]) -> Fraction:
    """The value of playing those arms in turn, and the last of them from then on."""
    actions = [
        tuple(sorted({read_whole(arm, "an arm", 1) - 1 for arm in read_list(arms, "a period")}))
        for arms in schedule
    ]
    if not actions or any(len(arms) != problem.plays or arms[-1] >= len(problem.arms) for arms in actions):
        raise InputError(f"{schedule} is not a schedule for these arms")
    start = (0, Position((0,) * len(problem.arms), (), problem.horizon))
    steps, waiting = {}, [start]
    for turn, position in waiting:
        reward, successors = move(problem, position, actions[turn])
        following = [((min(turn + 1, len(actions) - 1), after), chance) for after, chance in successors]
        steps[turn, position] = reward, following
        waiting += [place for place, _ in following if place not in steps]
    return discounted_values(steps, problem.discount)[start]


def _arms(audit: Audit) -> list[dict[str, Any]]:
    keys = ("transitions", "rewards", "states")
    return [{key: part.need(key, list) for key in keys} for part in audit.parts("arms")]


def _departures(audit: Audit) -> dict[str, Any]:
    return {key: audit.get(key) for key in ("switching_cost", "plays", "horizon") if key in audit}
