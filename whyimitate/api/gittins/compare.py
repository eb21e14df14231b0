"""`gittins_compare`: the index policy beside its rivals, valued exactly or by simulation."""

from __future__ import annotations

from fractions import Fraction

from symbolic.errors import InputError, InternalError
from symbolic.gittins.elimination import check_digits, exact_indices
from symbolic.gittins.policies import greedy_policy, priority_policy
from symbolic.gittins.programme import Problem, check_arm_count, solve
from symbolic.gittins.reading import read_numeric_discount
from symbolic.language.reading import read_list, read_non_negative, read_whole
from whyimitate.api.gittins.arms import DescribedArms, read_arms
from whyimitate.api.gittins.bernoulli import read_discount_and_horizon, read_prior
from whyimitate.api.stopping import stoppable
from whyimitate.files.layout import Layout
from whyimitate.results.gittins.compare import (
    HorizonComparison,
    Performance,
    PolicyComparison,
    SimulatedComparison,
)

DEFAULT_RUNS = 10_000


@stoppable
def gittins_compare(
    arms: object = (),
    discount: object = None,
    *,
    sequences: object = (),
    boxes: object = (),
    columns: object = None,
    sheet: str | None = None,
    switching_cost: object = 0,
    plays: object = 1,
    horizon: object = None,
    priors: object = (),
    rounds: object = None,
    runs: object = None,
    seed: object = 0,
    timeout: float | None = None,
) -> PolicyComparison | HorizonComparison | SimulatedComparison:
    """What the index policy earns, beside other policies.

    Finite arms are valued exactly. Each of `arms` is a table's path, a pair (transitions, rewards) or a
    sequence of rewards, and starts in its first state. Each of `boxes` is (chance, prize).
    Bernoulli arms, given as Beta `priors` (a, b), are simulated, or with a `horizon` valued exactly.
    """
    cost, at_once = read_non_negative(switching_cost, "the switching cost"), read_whole(plays, "plays", 1)
    if beliefs := tuple(map(read_prior, read_list(priors, "the priors"))):
        if any(read_list(given, "the arms") for given in (arms, sequences, boxes)):
            raise InputError("Bernoulli arms and finite arms cannot be mixed")
        if cost or at_once > 1:
            raise InputError("a switching cost and several plays are for finite arms only")
        check_arm_count(len(beliefs))
        factor, periods = read_discount_and_horizon(discount, horizon)
        if periods is None:
            return _simulated(beliefs, factor, rounds, runs, read_whole(seed, "the seed"))
        if rounds is not None or runs is not None:
            raise InputError(
                "rounds and runs are for simulation", hint="With a horizon the values are exact."
            )
        return _to_horizon(beliefs, factor, periods)
    factor = read_numeric_discount(discount)
    periods = None if horizon is None else read_whole(horizon, "the horizon", 1)
    if rounds is not None or runs is not None:
        raise InputError(
            "rounds and runs are for Bernoulli arms only", hint="Finite arms are valued exactly."
        )
    with Layout(columns, sheet) as layout:
        given = read_arms(arms, sequences, boxes, layout)
    if at_once > len(given.arms):
        raise InputError(f"{at_once} plays at once need as many arms, but there are {len(given.arms)}")
    return _exact(Problem(given.arms, factor, cost, at_once, periods), given)


def _exact(problem: Problem, given: DescribedArms) -> PolicyComparison:
    indices = tuple(exact_indices(arm, problem.discount) for arm in problem.arms)
    best = solve(problem)
    indexed = solve(problem, priority_policy(indices, problem.plays)).value
    greedy = solve(problem, greedy_policy(problem)).value
    if indexed != best.value and problem == Problem(problem.arms, problem.discount):
        raise InternalError("the index policy and the joint dynamic programme disagree")
    check_digits([best.value, best.value - indexed, best.value - greedy, indexed, greedy])
    return PolicyComparison(
        optimum=best.value,
        index_policy=indexed,
        greedy_policy=greedy,
        indices=indices,
        joint_states=len(best.values),
        arms=problem.arms,
        discount=problem.discount,
        switching_cost=problem.switching_cost,
        plays=problem.plays,
        horizon=problem.horizon,
        descriptions=given.descriptions,
    )


def _to_horizon(
    priors: tuple[tuple[Fraction, Fraction], ...], discount: Fraction, horizon: int
) -> HorizonComparison:
    from symbolic.gittins.horizon import policy_values

    best, indexed, greedy = values = policy_values(priors, discount, horizon)
    check_digits([*values, best - indexed, best - greedy])
    return HorizonComparison(**values._asdict(), priors=priors, discount=discount, horizon=horizon)


def _simulated(
    priors: tuple[tuple[Fraction, Fraction], ...], discount: Fraction, rounds: object, runs: object, seed: int
) -> SimulatedComparison:
    from symbolic.gittins.simulation import default_rounds, simulate_policies
    from whyimitate.simulator.estimate import Estimate

    length = default_rounds(discount) if rounds is None else read_whole(rounds, "rounds", 1)
    count = DEFAULT_RUNS if runs is None else read_whole(runs, "runs", 1)
    policies = {
        policy: Performance(*map(Estimate.of, (found.value, found.regret, found.total_regret)))
        for policy, found in simulate_policies(priors, discount, length, count, seed).items()
    }
    return SimulatedComparison(
        policies=policies, priors=priors, discount=discount, rounds=length, runs=count, seed=seed
    )
