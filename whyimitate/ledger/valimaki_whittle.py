"""Whittle's retirement values. Each formula is held against V(s, M) from the joint programme."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise

from counterexamples.scheduling_samples import random_bandit
from symbolic.gittins.arm import box_arm, started_at
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.policies import index_policy
from symbolic.gittins.programme import (
    RETIRE,
    Problem,
    action_value,
    all_actions,
    discounted_values,
    move,
    solve,
)
from symbolic.gittins.stopping import all_spells
from symbolic.gittins.whittle import RetirementValue, arm_value, bandit_value, integral_formula, slope_product
from whyimitate.api.gittins.whittle import INTEGRAL_FORMULA, PRODUCT_FORMULA
from whyimitate.ledger.entry import Entry, Finding, Flaw, Run, Status
from whyimitate.ledger.valimaki_checks import HALF, contrast, sampled, sequences
from whyimitate.render.document import Math

_PLACE = "Section 2.2, Whittle's formulation"
_NEAR = Fraction(1, 10**9)
_small = partial(sampled, count=30, generate=partial(random_bandit, most_arms=2))


def _optimum(problem: Problem, lump: Fraction) -> Fraction:
    return solve(replace(problem, retirement=lump)).value


def _first_arm(problem: Problem) -> Problem:
    return replace(problem, arms=problem.arms[:1])


def _curves(problem: Problem) -> list[RetirementValue]:
    return [arm_value(arm, problem.discount) for arm in problem.arms]


def _lumps(problem: Problem) -> list[Fraction]:
    """Every retirement value in the bandit, and a sum beyond each end. V is linear between them."""
    indices = sorted({index for arm in problem.arms for index in exact_indices(arm, problem.discount)})
    return [index / (1 - problem.discount) for index in (indices[0] - 1, *indices, indices[-1] + 1)]


def _reward_bound(problem: Problem) -> Fraction:
    return max(abs(reward) for arm in problem.arms for reward in arm.rewards)


def _solves_bellman(problem: Problem) -> bool:
    """The formulas' V, in every joint state. Where it is above M, the index policy's arms attain it."""
    by_state = [
        [arm_value(started_at(arm, s), problem.discount) for s in range(len(arm))] for arm in problem.arms
    ]
    curves = {
        at: bandit_value([curves[s] for curves, s in zip(by_state, at.states, strict=True)])
        for at in solve(problem).values
    }
    policy = index_policy(problem)
    for lump in _lumps(problem):
        values = {at: curve(lump) for at, curve in curves.items()}
        for at, value in values.items():
            worth = {
                a: action_value(move(problem, at, a), problem.discount, values) for a in all_actions(problem)
            }
            if not value == max(lump, *worth.values()) == max(lump, worth[policy(at)[0]]):
                return False
    return True


def _no_highest_root(_: Run) -> Finding:
    problem = Problem((box_arm(HALF, Fraction(1)),), HALF)
    retirement_value = _curves(problem)[0].kinks[-1]
    roots = [lump for lump in (retirement_value, Fraction(100)) if _optimum(problem, lump) == lump]
    values = {"a root of M = V(s, M)": max(roots), "the retirement value m/(1 − δ)": retirement_value}
    return contrast(problem, "A box holds 1 with chance 1/2.", values)


def _retirement_value(problem: Problem) -> Fraction:
    return exact_indices(problem.arms[0], problem.discount)[0] / (1 - problem.discount)


def _is_lowest_root(problem: Problem) -> bool:
    alone, lump = _first_arm(problem), _retirement_value(problem)
    return _optimum(alone, lump) == lump and _optimum(alone, lump - _NEAR) > lump - _NEAR


def _is_indifferent(problem: Problem) -> bool:
    alone = replace(_first_arm(problem), retirement=_retirement_value(problem))
    best = solve(alone)
    return action_value(move(alone, best.start, (0,)), alone.discount, best.values) == alone.retirement


def _rises_from_flat(problem: Problem) -> bool:
    floor = -_reward_bound(problem) / (1 - problem.discount)
    values = [_optimum(problem, lump) for lump in sorted([floor, *_lumps(problem)])]
    return _optimum(problem, floor) == solve(problem).value and values == sorted(values)


def _last_period_pays_twice(_: Run) -> Finding:
    problem, lump = sequences((1,)), Fraction(4)
    values = {
        "retiring at τ = 0, as printed": problem.arms[0].rewards[0] + lump,
        "V(s, M), which retiring at once attains": _optimum(problem, lump),
    }
    return contrast(problem, f"The arm pays 1 for ever, and M = {lump}.", values)


def _is_best_spell(problem: Problem) -> bool:
    alone, spells = _first_arm(problem), list(all_spells(problem.arms[0], problem.discount, 0))
    return all(
        _optimum(alone, lump) == max(lump, *(found.reward + found.discounting * lump for found in spells))
        for lump in _lumps(alone)
    )


def _slopes(problem: Problem) -> dict[Fraction, Fraction]:
    """Of the optimum, by the midpoint of each stretch on which it is linear."""
    points = [(lump, _optimum(problem, lump)) for lump in _lumps(problem)]
    return {(a + b) / 2: (at_b - at_a) / (b - a) for (a, at_a), (b, at_b) in pairwise(points)}


def _discounting_until_retirement(problem: Problem, lump: Fraction) -> Fraction:
    offered = replace(problem, retirement=lump)
    best = solve(offered)
    steps = {at: (Fraction(a == RETIRE), move(offered, at, a).successors) for at, a in best.actions.items()}
    return discounted_values(steps, problem.discount)[best.start]


def _is_convex_with_slope(problem: Problem) -> bool:
    slopes = _slopes(problem)
    return list(slopes.values()) == sorted(slopes.values()) and all(
        slope == _discounting_until_retirement(problem, lump) for lump, slope in slopes.items()
    )


def _slopes_multiply(problem: Problem) -> bool:
    curves = _curves(problem)
    return all(slope == slope_product(curves, lump) for lump, slope in _slopes(problem).items())


def _slope_is_not_yet_one(_: Run) -> Finding:
    problem, lump = sequences((1,)), Fraction(3, 2)
    values = {"the slope as claimed": Fraction(1), "the slope": _discounting_until_retirement(problem, lump)}
    return contrast(problem, f"The arm pays L = 1 for ever, and M = {lump}.", values)


def _slope_spans_zero_to_one(problem: Problem) -> bool:
    bound = _reward_bound(problem) / (1 - problem.discount) + _NEAR
    return [_discounting_until_retirement(problem, lump) for lump in (-bound, bound)] == [0, 1]


def _integral_stops_short(_: Run) -> Finding:
    problem, lump = sequences((1,)), Fraction(0)
    values = {
        "the formula as printed": integral_formula(_curves(problem), lump, _reward_bound(problem)),
        "V(s, M)": _optimum(problem, lump),
    }
    return contrast(problem, f"The arm pays L = 1 for ever, and M = {lump}.", values)


def _integral_is_value(problem: Problem) -> bool:
    curves, bound = _curves(problem), _reward_bound(problem) / (1 - problem.discount)
    return all(integral_formula(curves, lump, bound) == _optimum(problem, lump) for lump in _lumps(problem))


def _value_of_retiring(plain_end: str, latex_end: str) -> Math:
    return Math(
        f"V(s, M; τ) = E[sum(t = 0..{plain_end}: δ^t X_t) + δ^τ M]",
        rf"V(s, M; \tau) = \mathbb{{E}} \left[ \sum_{{t=0}}^{{{latex_end}}} \delta^t X_t + "
        r"\delta^\tau M \right]",
    )


_BELLMAN = "The value from the formulas satisfies it in every state, at each kink and beyond both ends."

ENTRIES = (
    Entry(
        id="valimaki.eq2",
        place="Equation (2)",
        statement="An arm's value with a lump sum on offer is the better of retiring and playing once more.",
        formula=Math(
            "V(s, M) = max(E[X(s) + δ V(s', M)], M)",
            r"V(s, M) = \max\{\mathbb{E}[X(s) + \delta V(s', M)], M\}",
        ),
        check=_small(lambda problem: _solves_bellman(_first_arm(problem)), _BELLMAN),
        recorded=Status.TESTED,
        flaw=Flaw.SLIP,
        remark="The source has s_u for the present state, and raises k where it should raise t for "
        "the next one.",
    ),
    Entry(
        id="valimaki.whittle.root",
        place="After equation (2)",
        statement="The index, as a lump sum, is the highest M that solves this equation.",
        formula="M = V(s, M)",
        check=_no_highest_root,
        recorded=Status.REFUTED,
        flaw=Flaw.FALSE,
        remark="Every larger M solves it too. Indifference, as the source puts it in words, has "
        "just one root.",
    ),
    Entry(
        id="valimaki.whittle.root.corrected",
        place="After equation (2)",
        statement="It is the lowest M that solves the equation.",
        formula="M = V(s, M)",
        check=_small(
            _is_lowest_root, f"m/(1 − δ) solves it, and a sum that is less by {float(_NEAR):g} does not."
        ),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.whittle.scale",
        place="After equation (2)",
        statement="The lump sum at which playing and retiring are equally good is the flow index over 1 − δ.",
        formula="M = m/(1 - delta)",
        check=_small(_is_indifferent, "At that sum, playing once more is worth exactly M."),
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
        check=_small(_rises_from_flat, "The optimum is found at −L/(1 − δ) and at every kink."),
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
        check=_small(_is_best_spell, "Every stopping set of one arm is tried, at each kink."),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.whittle.convex",
        place=_PLACE,
        statement="V(s, M) is convex in M, and away from its kinks its slope is E δ^τ for the best τ.",
        formula=Math(
            "dV(s, M)/dM = E δ^τ", r"\frac{\partial V(s, M)}{\partial M} = \mathbb{E} \delta^{\tau_M}"
        ),
        check=_small(
            _is_convex_with_slope, "The slopes between the kinks rise, and each is the best policy's E δ^τ."
        ),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.whittle.product",
        place=_PLACE,
        statement="The slope for the whole bandit is the product of the slopes for its arms.",
        formula=PRODUCT_FORMULA,
        check=sampled(
            _slopes_multiply, "The optimum's slope is compared between each pair of kinks.", count=30
        ),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.whittle.bound",
        place=_PLACE,
        statement="That slope is 0 below −L and 1 above L, where L bounds the rewards.",
        formula="M >= L -> slope(M) = 1",
        check=_slope_is_not_yet_one,
        recorded=Status.REFUTED,
        flaw=Flaw.FALSE,
        remark="M is a lump sum, and L bounds the reward of one period.",
    ),
    Entry(
        id="valimaki.whittle.bound.corrected",
        place=_PLACE,
        statement="The slope is 0 below −L/(1 − δ) and 1 above L/(1 − δ).",
        formula="M > L/(1 - delta) -> slope(M) = 1",
        check=_small(_slope_spans_zero_to_one, "The best policy's E δ^τ is found just beyond each bound."),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.whittle.integral",
        place=_PLACE,
        statement="The bandit's value is this integral, with B the bound L on the rewards.",
        formula=INTEGRAL_FORMULA,
        check=_integral_stops_short,
        recorded=Status.REFUTED,
        flaw=Flaw.FALSE,
        remark="It takes V(s, L) = L, which needs L to bound the discounted sum of rewards.",
    ),
    Entry(
        id="valimaki.whittle.integral.corrected",
        place=_PLACE,
        statement="The bandit's value is this integral, with B = L/(1 − δ).",
        formula=INTEGRAL_FORMULA,
        check=sampled(
            _integral_is_value, "It equals the optimum at each kink and beyond both ends.", count=30
        ),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.whittle.verification",
        place=_PLACE,
        statement="The corrected integral solves the bandit's Bellman equation, and the index "
        "policy attains it.",
        formula=Math(
            "V(s, M) = max(M, max over k of E[X_k + δ V(s', M)])",
            r"V(s, M) = \max\{M, \max_k \mathbb{E}[X^k + \delta V(s', M)]\}",
        ),
        check=_small(_solves_bellman, _BELLMAN),
        recorded=Status.TESTED,
    ),
)
