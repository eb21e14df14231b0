"""Filling an order for counterexamples: an engine finds the first, and the others are reached from it."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from math import inf
from typing import Literal, TypeAlias

from counterexamples.decide import probability_failure
from counterexamples.decision import Record, Verdict
from counterexamples.search import by_z3
from counterexamples.search.bound import Bound, bound
from counterexamples.search.members import Values
from counterexamples.search.several_samples import harmful
from counterexamples.search.space import Candidate, Constraints, Space
from counterexamples.search.walk import Walk
from counterexamples.search.worst_case import most_damaging
from counterexamples.two_samples import over_two_samples
from counterexamples.witness import Counterexample
from symbolic.deadline import Deadline
from symbolic.errors import InternalError
from symbolic.language.reals import Unsettled
from symbolic.model.rule import Rule

Engine: TypeAlias = Literal["z3", "hypothesis"]
ENGINES: Mapping[Engine, str] = {"z3": "Z3", "hypothesis": "Hypothesis"}
_FIRST_TURN = 1.5
"""Seconds."""


@dataclass(frozen=True)
class Order:
    rule: Rule
    constraints: Constraints
    engine: Engine | None
    """None for each in turn."""
    count: int
    worst: bool
    seed: int


@dataclass(frozen=True, kw_only=True)
class Delivery:
    counterexamples: tuple[Counterexample, ...] = ()
    engine: Engine | None = None
    """The one that found the first."""
    none_by: str | None = None
    """The method that proved that there is none."""
    bound: Bound | None = None
    doubt: str | None = None
    """Why nothing is settled, or what the counterexamples leave open."""


def fill(order: Order, deadline: Deadline) -> Delivery:
    """For a worker process. A formula that is no rule, or a family with no rule in it, is an `InputError`."""
    if order.rule.samples > 1:
        return _among_several(order, deadline)
    space = Space(order.rule, order.constraints, deadline)
    if order.rule.parameters:
        anchor = by_z3.some_rule(space.members, deadline.share(0.3))
        if anchor is None:
            return Delivery(doubt="no member of the family was shown to be a rule")
        return _search(order, space, anchor, deadline)
    failure = probability_failure(order.rule, Record(), deadline.share(0.3))
    if failure and failure.fault:
        raise failure.fault
    delivery = _search(order, space, (), deadline)
    return replace(delivery, none_by=None, bound=None, doubt=failure.reason) if failure else delivery


def _among_several(order: Order, deadline: Deadline) -> Delivery:
    """With two samples, the decision may prove that there is none, or give the search a lead."""
    rule, lead, doubt = order.rule.replace(actions=order.constraints.arms), None, None
    record = Record()
    if rule.samples > 2:
        doubt = "with more than two samples, the formula is shown to be a rule only on the bandits tried"
    elif failure := probability_failure(rule, record, deadline.share(0.3)):
        if failure.fault:
            raise failure.fault
        doubt = failure.reason
    else:
        with suppress(Unsettled):
            decision = over_two_samples(rule, record, deadline.share(0.5))
            if decision.verdict is Verdict.IMPROVING:
                return Delivery(none_by=decision.method)
            lead = decision.counterexample
    search = harmful(rule, order.constraints, lead, order.count, order.seed, deadline.share(0.8))
    found = tuple(islice(search, order.count))
    return Delivery(counterexamples=found, doubt=doubt if found else "the search found none")


def _search(order: Order, space: Space, anchor: Values, deadline: Deadline) -> Delivery:
    """Z3 mostly answers at once or not at all, so it gets a short turn first and what time is left last."""
    turns: list[tuple[Engine, float]] = [("z3", _FIRST_TURN), ("hypothesis", inf), ("z3", inf)]
    reasons: dict[Engine, str] = {}
    for engine, seconds in (turn for turn in turns if order.engine in (None, turn[0])):
        allowance = Deadline.after(min(seconds, deadline.remaining * 0.7))
        if engine == "z3":
            found = by_z3.search(space, allowance)
        else:
            from counterexamples.search import by_hypothesis

            found = by_hypothesis.search(space, anchor, order.seed, allowance) or "unknown"
        if found == "unsat":
            return Delivery(none_by="Z3")
        if isinstance(found, Candidate):
            delivery = (
                _worst(space, found, deadline)
                if order.worst
                else _smallest(space, found, order.count, deadline)
            )
            if delivery.counterexamples:
                return replace(delivery, engine=engine)
        elif seconds == _FIRST_TURN and space.constraints.gap:
            # A wide gap puts a slight fault out of reach, which is easier to see payoff by payoff.
            proved = bound(space, anchor, (), deadline.share(0.3))
            if proved and proved.least_improvement == 0:
                return Delivery(none_by=proved.method)
        reasons[engine] = f"{ENGINES[engine]} {'ran out of time' if allowance.passed else 'found none'}"
    return Delivery(doubt=", and ".join(reasons.values()))


def _smallest(space: Space, first: Candidate, count: int, deadline: Deadline) -> Delivery:
    walk = Walk(space.neighbours, space.accepts, lambda candidate: candidate.size, space.standard_pair)
    candidates = walk.smallest(first, count, deadline.share(0.6))
    timely = (c for position, c in enumerate(candidates) if position == 0 or not deadline.passed)
    confirmed = tuple(filter(None, (space.confirm(candidate, crowded=True) for candidate in timely)))
    return Delivery(counterexamples=confirmed or tuple(filter(None, [space.confirm(first, crowded=True)])))


def _worst(space: Space, first: Candidate, deadline: Deadline) -> Delivery:
    worst = most_damaging(space, first, deadline.share(0.5))
    counterexample = space.confirm(worst) or space.confirm(first)
    if counterexample is None:
        return Delivery()
    proved = bound(space, worst.values, [p for arm in worst.pair for p in arm[:2]], deadline.share(0.9))
    if proved and counterexample.expected_improvement < proved.least_improvement:
        raise InternalError(f"a bandit does worse than the proved bound {proved.least_improvement}")
    return Delivery(counterexamples=(counterexample,), bound=proved)
