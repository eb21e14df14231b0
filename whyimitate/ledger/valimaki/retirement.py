"""Equation (2), and how the value depends on the lump sum for retiring."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from symbolic.gittins.arm import box_arm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.programme import (
    Problem,
    action_value,
    move,
    solve,
)
from symbolic.gittins.stopping import all_spells
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.valimaki.checks import HALF, contrast, sequences
from whyimitate.ledger.valimaki.lump_sums import (
    BELLMAN_CHECK,
    NEAR,
    arm_curves,
    discounting_until_retirement,
    lumps,
    on_two_arms,
    optimum,
    optimum_slopes,
    reward_bound,
    solves_bellman,
)
from whyimitate.render.document import Math
from whyimitate.results.statement import Flaw, Status

_PLACE = "Section 2.2, Whittle's formulation"


def _first_arm(problem: Problem) -> Problem:
    return replace(problem, arms=problem.arms[:1])


def _no_highest_root(_: Run) -> Finding:
    problem = Problem((box_arm(HALF, Fraction(1)),), HALF)
    retirement_value = arm_curves(problem)[0].kinks[-1]
    roots = [lump for lump in (retirement_value, Fraction(100)) if optimum(problem, lump) == lump]
    values = {"a root of M = V(s, M)": max(roots), "the retirement value m/(1 − δ)": retirement_value}
    working = "For any sum from the retirement value up it is best to retire at once, and then V(s, M) = M."
    return contrast(problem, "A box holds 1 with chance 1/2.", values, working)


def _retirement_value(problem: Problem) -> Fraction:
    return exact_indices(problem.arms[0], problem.discount)[0] / (1 - problem.discount)


def _is_lowest_root(problem: Problem) -> bool:
    alone, lump = _first_arm(problem), _retirement_value(problem)
    return optimum(alone, lump) == lump and optimum(alone, lump - NEAR) > lump - NEAR


def _is_indifferent(problem: Problem) -> bool:
    alone = replace(_first_arm(problem), retirement=_retirement_value(problem))
    best = solve(alone)
    return action_value(move(alone, best.start, (0,)), alone.discount, best.values) == alone.retirement


def _rises_from_flat(problem: Problem) -> bool:
    floor = -reward_bound(problem) / (1 - problem.discount)
    values = [optimum(problem, lump) for lump in sorted([floor, *lumps(problem)])]
    return optimum(problem, floor) == solve(problem).value and values == sorted(values)


def _last_period_pays_twice(_: Run) -> Finding:
    problem, lump = sequences((1,)), Fraction(4)
    values = {
        "retiring at τ = 0, as printed": problem.arms[0].rewards[0] + lump,
        "V(s, M), which retiring at once attains": optimum(problem, lump),
    }
    return contrast(problem, f"The arm pays 1 for ever, and M = {lump}.", values)


def _is_best_spell(problem: Problem) -> bool:
    alone, spells = _first_arm(problem), list(all_spells(problem.arms[0], problem.discount, 0))
    return all(
        optimum(alone, lump) == max(lump, *(found.reward + found.discounting * lump for found in spells))
        for lump in lumps(alone)
    )


def _is_convex_with_slope(problem: Problem) -> bool:
    slopes = optimum_slopes(problem)
    return list(slopes.values()) == sorted(slopes.values()) and all(
        slope == discounting_until_retirement(problem, lump) for lump, slope in slopes.items()
    )


def _value_of_retiring(plain_end: str, latex_end: str) -> Math:
    return Math(
        f"V(s, M; τ) = E[sum(t = 0..{plain_end}: δ^t X_t) + δ^τ M]",
        rf"V(s, M; \tau) = \mathbb{{E}} \left[ \sum_{{t=0}}^{{{latex_end}}} \delta^t X_t + "
        r"\delta^\tau M \right]",
    )


ENTRIES = (
    Entry(
        id="valimaki.eq2",
        place="Equation (2)",
        statement="An arm's value with a lump sum on offer is the better of retiring and playing once more.",
        formula=Math(
            "V(s, M) = max(E[X(s) + δ V(s', M)], M)",
            r"V(s, M) = \max\{\mathbb{E}[X(s) + \delta V(s', M)], M\}",
        ),
        check=on_two_arms(lambda problem: solves_bellman(_first_arm(problem)), BELLMAN_CHECK),
        recorded=Status.TESTED,
        flaw=Flaw.SLIP,
        remark="The source has s_u for the present state, and raises k where it should raise t for "
        "the next one.",
    ),
    Entry(
        id="valimaki.whittle.root",
        place="After equation (2)",
        statement="Taking the displayed equation as the meaning of indifference, the index as a lump sum is "
        "the highest M that solves it.",
        formula="M = V(s, M)",
        check=_no_highest_root,
        recorded=Status.REFUTED,
        flaw=Flaw.SLIP,
        remark="Only that reading is refuted. The source's words are right: just one sum makes playing and "
        "retiring equally good, and it solves the equation. But so does every larger sum.",
    ),
    Entry(
        id="valimaki.whittle.root.corrected",
        place="After equation (2)",
        statement="It is the lowest M that solves the equation.",
        formula="M = V(s, M)",
        check=on_two_arms(
            _is_lowest_root, f"m/(1 − δ) solves it, and a sum that is less by {float(NEAR):g} does not."
        ),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.whittle.scale",
        place="After equation (2)",
        statement="The lump sum at which playing and retiring are equally good is the flow index over 1 − δ.",
        formula="M = m/(1 - delta)",
        check=on_two_arms(_is_indifferent, "At that sum, playing once more is worth exactly M."),
        recorded=Status.TESTED,
        remark="With the corrected equation (1).",
    ),
    Entry(
        id="valimaki.whittle.monotone",
        place=_PLACE,
        statement="V(s, M) never falls as M rises, and for low enough M it is the value without retirement.",
        formula=Math(
            "M <= -L/(1 - δ) -> V(s, M) = V(s)", r"M \le -L/(1 - \delta) \Rightarrow V(s, M) = V(s)"
        ),
        check=on_two_arms(_rises_from_flat, "The optimum is found at −L/(1 − δ) and at every kink."),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.whittle.retiring",
        place=_PLACE,
        statement="Retiring at τ earns the rewards up to and including period τ, and then M in that period.",
        formula=_value_of_retiring("τ", r"\tau"),
        check=_last_period_pays_twice,
        recorded=Status.REFUTED,
        flaw=Flaw.SLIP,
        remark="Period τ pays twice. The argument uses only that the value is linear in M.",
    ),
    Entry(
        id="valimaki.whittle.retiring.corrected",
        place=_PLACE,
        statement="The rewards stop at τ − 1, and V(s, M) is the best such value.",
        formula=_value_of_retiring("τ - 1", r"\tau - 1"),
        check=on_two_arms(_is_best_spell, "Every stopping set of one arm is tried, at each kink."),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.whittle.convex",
        place=_PLACE,
        statement="V(s, M) is convex in M, and away from its kinks its slope is E δ^τ for the best τ.",
        formula=Math(
            "dV(s, M)/dM = E δ^τ", r"\frac{\partial V(s, M)}{\partial M} = \mathbb{E} \delta^{\tau_M}"
        ),
        check=on_two_arms(
            _is_convex_with_slope, "The slopes between the kinks rise, and each is the best policy's E δ^τ."
        ),
        recorded=Status.TESTED,
    ),
)
