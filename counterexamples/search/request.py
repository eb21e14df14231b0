"""A request for counterexamples: an engine finds the first, and the others are reached from it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from math import inf
from typing import Literal, TypeAlias

from counterexamples.decide import decide, require_rule
from counterexamples.search import by_z3
from counterexamples.search.bound import HarmBound, bound
from counterexamples.search.members import ParameterValues
from counterexamples.search.several_samples import among_several
from counterexamples.search.space import Constraints, SearchPoint, SearchSpace
from counterexamples.search.walk import Walk
from counterexamples.search.worst_case import most_damaging
from counterexamples.verdict import Verdict
from counterexamples.witness import Counterexample
from symbolic.deadline import TIME_RAN_OUT, Deadline, Effort
from symbolic.errors import InternalError
from symbolic.model.rule import Rule

Engine: TypeAlias = Literal["z3", "hypothesis"]
ENGINES: Mapping[Engine, str] = {"z3": "Z3", "hypothesis": "Hypothesis"}
_ONLY_WHERE_TRIED = "with more than two samples, the formula is shown to be a rule only on the bandits tried"


@dataclass(frozen=True)
class Request:
    rule: Rule
    constraints: Constraints
    engine: Engine | None
    """None for each in turn."""
    count: int
    worst: bool
    seed: int


@dataclass(frozen=True, kw_only=True)
class SearchOutcome:
    counterexamples: tuple[Counterexample, ...] = ()
    engine: Engine | None = None
    """The one that found the first."""
    none_by: str | None = None
    """The method that proved that there is none."""
    bound: HarmBound | None = None
    doubt: str | None = None
    """Why nothing is settled, or what the counterexamples leave open."""


def find_counterexamples(request: Request, deadline: Deadline) -> SearchOutcome:
    """For a worker process. A formula that is no rule, or a family with no rule in it, is an `InputError`."""
    outcome = (
        _among_several(request, deadline) if request.rule.samples > 1 else _with_one_sample(request, deadline)
    )
    return replace(outcome, doubt=TIME_RAN_OUT) if deadline.timed_out and not outcome.none_by else outcome


def _with_one_sample(request: Request, deadline: Deadline) -> SearchOutcome:
    space = SearchSpace(request.rule, request.constraints, deadline)
    if request.rule.parameters:
        anchor = by_z3.some_rule(space.members, deadline)  # also, "there is none" needs a member
        if anchor is None:
            return SearchOutcome(doubt="no member of the family was shown to be a rule")
        return _search(request, space, anchor, deadline)
    doubt = require_rule(request.rule, deadline)
    outcome = _search(request, space, (), deadline)
    return replace(outcome, none_by=None, bound=None, doubt=doubt) if doubt else outcome


def _among_several(request: Request, deadline: Deadline) -> SearchOutcome:
    """With two samples, the decision may prove that there is none, or give the search a lead."""
    rule, lead = request.rule.replace(actions=request.constraints.arms), None
    doubt: str | None = _ONLY_WHERE_TRIED
    if rule.samples == 2:
        decision = decide(rule, deadline.within(Effort.THOROUGH))
        if decision.fault:
            raise decision.fault
        if decision.verdict is Verdict.IMPROVING:
            return SearchOutcome(none_by=decision.method)
        lead, doubt = decision.counterexample, decision.reason
    search = among_several(rule, request.constraints, lead, request.count, request.seed, deadline)
    found = tuple(islice(search, request.count))
    return SearchOutcome(counterexamples=found, doubt=doubt if found else "the search found none")


def _search(
    request: Request, space: SearchSpace, anchor: ParameterValues, deadline: Deadline
) -> SearchOutcome:
    """Z3 mostly answers at once or not at all, so it gets a short turn first and an unlimited one last."""
    turns: list[tuple[Engine, float]] = [("z3", Effort.MODERATE), ("hypothesis", inf), ("z3", inf)]
    turns = [(engine, effort) for engine, effort in turns if request.engine in (None, engine)]
    for engine, effort in turns:
        if engine == "z3":
            found = by_z3.search(space, deadline.within(effort))
        else:
            from counterexamples.search import by_hypothesis

            found = by_hypothesis.search(space, anchor, request.seed, deadline) or "unknown"
        if found == "unsat":
            return SearchOutcome(none_by="Z3")
        if isinstance(found, SearchPoint):
            if request.worst:
                outcome = _worst(space, found, deadline)
            else:
                outcome = _smallest(space, found, request.count, deadline)
            if outcome.counterexamples:
                return replace(outcome, engine=engine)
        elif effort < inf and space.constraints.gap:
            # A wide gap puts a slight fault out of reach, which is easier to see payoff by payoff.
            proved = bound(space, anchor, (), deadline)
            if proved and proved.least_improvement == 0:
                return SearchOutcome(none_by=proved.method)
    return SearchOutcome(
        doubt=", and ".join(dict.fromkeys(f"{ENGINES[engine]} found none" for engine, _ in turns))
    )


def _smallest(space: SearchSpace, first: SearchPoint, count: int, deadline: Deadline) -> SearchOutcome:
    confirmed = cache(partial(space.confirm, crowded=True))  # on the way, so that a timeout loses none

    def accepts(candidate: SearchPoint) -> bool:
        return space.loss(candidate) > 0 and confirmed(candidate) is not None

    walk = Walk(space.neighbours, accepts, lambda candidate: candidate.size, space.standard_pair)
    return SearchOutcome(
        counterexamples=tuple(filter(None, map(confirmed, walk.smallest(first, count, deadline))))
    )


def _worst(space: SearchSpace, first: SearchPoint, deadline: Deadline) -> SearchOutcome:
    worst = most_damaging(space, first, deadline)
    counterexample = space.confirm(worst) or space.confirm(first)
    if counterexample is None:
        return SearchOutcome()
    proved = bound(space, worst.values, [p for arm in worst.pair for p in arm[:2]], deadline)
    if proved and counterexample.expected_improvement < proved.least_improvement:
        raise InternalError(f"a bandit does worse than the proved bound {proved.least_improvement}")
    return SearchOutcome(counterexamples=(counterexample,), bound=proved)
