"""`counterexamples`: bandits on which a rule does harm, made to order."""

from __future__ import annotations

from typing import Unpack

from counterexamples.search.request import ENGINES, Engine, Request, SearchOutcome, find_counterexamples
from counterexamples.search.space import Constraints
from symbolic.deadline import TIME_RAN_OUT
from symbolic.errors import InputError
from symbolic.language.reading import read_non_negative, read_number, read_whole
from symbolic.model.bandit_class import BanditClass
from symbolic.model.rule import Rule, RuleOptions
from symbolic.model.rule_reading import MAX_ACTIONS
from whyimitate.isolation import TimedOut, read_timeout, run_isolated
from whyimitate.results.counterexamples import Counterexamples

MAX_COUNT = 1_000


def counterexamples(
    rule: object,
    *,
    count: int = 1,
    worst: bool = False,
    engine: Engine | None = None,
    arms: int | None = None,
    support: object = None,
    gap: object = 0,
    seed: int = 0,
    timeout: object = 20,
    **options: Unpack[RuleOptions],
) -> Counterexamples:
    """`count` small bandits on which the rule lowers the expected average payoff, or the `worst` one found.

    A family's parameters are searched too. `engine` is "z3" or "hypothesis"; by default each is tried.
    The bandits have that many `arms`, pay only what is in `support`, and have means at least `gap` apart.
    """
    read, wanted = Rule.read(rule, **options), read_whole(count, "count", 1, MAX_COUNT)
    read.require_imitation()
    if worst and wanted > 1:
        raise InputError("--worst gives one bandit, so it cannot go with --count")
    if engine not in (None, *ENGINES):
        raise InputError(f"engine must be {' or '.join(ENGINES)}, not {engine!r}")
    if read.samples > 1:
        if worst or engine:
            raise InputError(
                f"--{'worst' if worst else 'engine'} needs a rule that observes one other individual"
            )
        read.require_single()
    constraints = _read_constraints(read, arms, support, gap)
    request = Request(read, constraints, engine, wanted, bool(worst), read_whole(seed, "seed"))
    try:
        outcome = run_isolated(find_counterexamples, request, seconds=read_timeout(timeout))
    except TimedOut:
        outcome = SearchOutcome(doubt=TIME_RAN_OUT)
    bound = outcome.bound
    return Counterexamples(
        rule=read,
        arm_count=constraints.arms,
        support=constraints.support,
        gap=constraints.gap,
        count=wanted,
        worst=request.worst,
        seed=request.seed,
        engine=outcome.engine,
        counterexamples=outcome.counterexamples,
        proved_none=outcome.none_by is not None,
        bound=bound.least_improvement if bound else None,
        bound_inequalities=bound.inequalities if bound else None,
        method=bound.method if bound else outcome.none_by,
        reason=outcome.doubt,
    )


def _read_constraints(rule: Rule, arms: object, support: object, gap: object) -> Constraints:
    count = read_whole((rule.actions or 2) if arms is None else arms, "arms", 2, MAX_ACTIONS)
    rule.require_actions(count)
    least_gap = read_non_negative(gap, "gap")
    bandits = BanditClass.read(support=support)
    bandits.require_within(rule)
    if not (rule.low.names or rule.high.names):
        low, *_, high = bandits.support or (read_number(end, "payoffs") for end in (rule.low, rule.high))
        if least_gap * (count - 1) > high - low:
            raise InputError(f"{count} means in [{low}, {high}] cannot all be {least_gap} apart")
    return Constraints(count, bandits.support, least_gap)
