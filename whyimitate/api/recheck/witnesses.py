"""Witnesses, evaluated from the definitions with no search and no solver."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from counterexamples.scope import CheckScope
from symbolic.errors import InputError
from symbolic.language.reading import read_number, read_whole
from symbolic.language.reals import Number, Unsettled, show, significant
from symbolic.model.bandit import Bandit
from symbolic.model.cached import CachedRule
from symbolic.model.degrees import DEGREE_NAMES
from symbolic.model.improvement import expected_improvement
from symbolic.model.panel_rules import sample_names
from symbolic.model.reinforcement import CHANCE
from symbolic.model.rule import NotARule, Rule
from whyimitate.api.recheck.audit import Audit
from whyimitate.api.recheck.inputs import saved_state, state_inputs

_THE_ONLY_ONE = "the counterexample"
_STANDARD_ERRORS = 5


class Evaluated(NamedTuple):
    bandit: Bandit
    improvement: Number


def member_at(rule: Rule, values: Mapping[str, object]) -> Rule:
    """The member of the family with those parameters, which must be one that the family allows."""
    member = rule.member(values)
    member.require_single()
    return member


def counterexample(audit: Audit, rule: Rule, scope: CheckScope, subject: str = _THE_ONLY_ONE) -> Evaluated:
    """Raises `InputError` if it is no instance of the model, and denies it if it is no counterexample."""
    member, bandit = member_at(rule, audit.get("parameters", dict) or {}), Bandit(audit.need("arms", list))
    state = saved_state(audit, rule, len(bandit), scope.graph)
    if subject == _THE_ONLY_ONE:
        audit.inputs.update({key: member.fixed[key] for key in rule.parameters} | state_inputs(bandit, state))
    improvement = expected_improvement(CachedRule(member, bandit), bandit, state)
    audit.compare({"expected_improvement": str(improvement)}, "expected_improvement")
    if not scope.bandits.contains(bandit):
        audit.deny(f"{subject} is not among {scope.bandits.description}")
    if improvement < 0:
        audit.confirm(f"on {subject}, expected improvement (3) is {show(improvement)}, which is negative")
    else:
        present = {mean for mean, share in zip(bandit.means, state.shares, strict=True) if share}
        if improvement:
            why = "the moves to better arms outweigh those to worse ones"
        elif len(present) == 1:
            why = "the arms in play have the same mean"
        else:
            why = "no more move to a worse arm than leave it"
        audit.deny(f"on {subject}, expected improvement (3) is {show(improvement)}, not negative: {why}")
    return Evaluated(bandit, improvement)


def failing_point(audit: Audit, rule: Rule, scope: CheckScope) -> None:
    """That the formula is undefined, or no probability, at the saved point."""
    point = audit.part("point")
    member = member_at(rule, {key: point.need(key) for key in rule.parameters})
    try:
        where = _try_chance(point, member) if rule.reinforcement else _try_meeting(point, member, scope)
    except NotARule as fault:
        audit.confirm(fault.cause)
    else:
        audit.deny(f"the formula does give a probability at {listed(where)}")


def _try_meeting(point: Audit, rule: Rule, scope: CheckScope) -> dict[str, Number]:
    if rule.degrees:
        own, other = (read_whole(point.need(key), key) for key in DEGREE_NAMES)
        rows = scope.graph.sampling.rows if scope.graph else ()
        if not any(len(rows[node]) == other for row in rows if len(row) == own for node in row):
            raise InputError(f"no node of degree {own} in the graph samples one of degree {other}")
        rule = rule.at_degrees(own, other)
    action_keys, payoff_keys = zip(("i", "x"), *sample_names(rule.samples), strict=True)
    payoffs = {key: read_number(point.need(key), key) for key in payoff_keys}
    meetings = _plain_meetings(rule)
    if any(key in point for key in action_keys):
        meetings = [[read_whole(point.need(key), key, least=1) - 1 for key in action_keys]]
    (low, high), actions = rule.interval, _actions(rule)
    if not all(low <= payoff <= high for payoff in payoffs.values()) or max(meetings[0]) >= actions:
        raise InputError(f"the point lies outside the rule's {actions} actions and payoffs [{low}, {high}]")
    for meeting in meetings:
        _respond(rule, meeting, payoffs.values())
    return payoffs


def _try_chance(point: Audit, rule: Rule) -> dict[str, Number]:
    (low, high), (p, x) = rule.interval, (read_number(point.need(key), key) for key in (CHANCE, "x"))
    if not (0 < p < 1 and low <= x <= high):
        raise InputError(f"the point lies outside the chances (0, 1) and the payoffs [{low}, {high}]")
    rule.new_chance(p, x)
    return {CHANCE: p, "x": x}


def probe(rule: Rule) -> None:
    """Raises `NotARule` if a few simple points show it. Nothing but a solver could show the opposite."""
    low, high = rule.interval
    payoffs = [low + (high - low) * Fraction(step, 4) for step in range(5)]
    with suppress(Unsettled):
        if rule.reinforcement:
            for quarters, x in product((1, 2, 3), payoffs):
                rule.new_chance(Fraction(quarters, 4), x)
            return
        for meeting, (x, y) in product(_plain_meetings(rule), product(payoffs, repeat=2)):
            _respond(rule, meeting, [x, *[y] * rule.samples])


def _plain_meetings(rule: Rule) -> list[list[int]]:
    """One's own action and then the samples', which are all another or all the same."""
    return [[0, *[other] * rule.samples] for other in (1, 0)]


def _actions(rule: Rule) -> int:
    return rule.actions or rule.samples + 1


def _respond(rule: Rule, actions: Iterable[int], payoffs: Iterable[Number]) -> None:
    (own, x), *seen = zip(actions, payoffs, strict=True)
    rule.response(own, x, tuple(seen), _actions(rule))


def simulation(audit: Audit, exact: Number) -> None:
    """It cannot be repeated without its seed. But if it claims to agree, it must lie near the figure."""
    saved = audit.get("simulation", dict)
    if saved and saved.get("agrees") and not saved.get("exponent"):
        figure, error = (
            read_number(saved.get(key), f"simulation.{key}") for key in ("simulated", "standard_error")
        )
        if abs(figure - exact) > _STANDARD_ERRORS * error + abs(exact) / 10**6 + Fraction(1, 10**300):
            audit.deny(f"the simulated {significant(figure)} does not agree with the exact {show(exact)}")
    audit.pass_over("simulation")


def listed(values: Mapping[str, object]) -> str:
    return ", ".join(f"{key} = {value}" for key, value in values.items())
