"""The values of policies on several arms."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from symbolic.errors import InputError
from symbolic.gittins.policies import schedule_value
from symbolic.gittins.programme import Problem
from symbolic.gittins.reading import read_numeric_discount
from symbolic.language.reading import read_list, read_whole
from whyimitate.api.gittins.compare import gittins_compare
from whyimitate.api.gittins.whittle import gittins_whittle
from whyimitate.api.recheck.audit import Audit
from whyimitate.api.recheck.gittins.restless import restless_failures
from whyimitate.results.gittins.compare import PolicyComparison


def whittle(audit: Audit) -> None:
    fresh = gittins_whittle(_arms(audit), audit.need("discount"))
    audit.repeat(fresh.to_dict(), "value", "bandit_value", "arm_values", "retirement_values")


def comparison(audit: Audit) -> None:
    if "priors" in audit and "horizon" in audit:
        exact = gittins_compare(
            (), audit.need("discount"), priors=audit.need("priors", list), horizon=audit.need("horizon")
        )
        audit.repeat(exact.to_dict(), "optimum", "index_policy", "greedy_policy")
        return
    if "priors" in audit:
        audit.pass_over("policies", "priors", "discount", "rounds", "runs", "seed")
        audit.doubt("the figures are simulated, so there is no witness to confirm")
        return
    fresh = gittins_compare(_arms(audit), audit.need("discount"), **_departures(audit))
    audit.repeat(fresh.to_dict(), "optimum", "index_policy", "greedy_policy", "indices", "joint_states")


def failures(audit: Audit) -> None:
    audit.pass_over("none_found")
    discount = read_numeric_discount(audit.need("discount"))
    restless_failures(audit)
    for part in audit.parts("failures"):
        sequences, options = part.need("arms", list), _departures(part)
        fresh = gittins_compare((), discount, sequences=sequences, **options)
        assert isinstance(fresh, PolicyComparison)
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
    actions = [
        tuple(sorted({read_whole(arm, "an arm", 1) - 1 for arm in read_list(arms, "a period")}))
        for arms in schedule
    ]
    if not actions or any(len(arms) != problem.plays or arms[-1] >= len(problem.arms) for arms in actions):
        raise InputError(f"{schedule} is not a schedule for these arms")
    return schedule_value(problem, actions)


def _arms(audit: Audit) -> list[dict[str, Any]]:
    keys = ("transitions", "rewards", "states")
    return [{key: part.need(key, list) for key in keys} for part in audit.parts("arms")]


def _departures(audit: Audit) -> dict[str, Any]:
    return {key: audit.get(key) for key in ("switching_cost", "plays", "horizon") if key in audit}
