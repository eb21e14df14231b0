"""Whittle's product and integral formulas for the whole bandit."""

from __future__ import annotations

from fractions import Fraction

from symbolic.gittins.programme import (
    Problem,
)
from symbolic.gittins.whittle import integral_formula, slope_product
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.valimaki.checks import contrast, on_bandits, sequences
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
from whyimitate.results.gittins.whittle import INTEGRAL_FORMULA, PRODUCT_FORMULA
from whyimitate.results.statement import Flaw, Status

_PLACE = "Section 2.2, Whittle's formulation"


def _slopes_multiply(problem: Problem) -> bool:
    curves = arm_curves(problem)
    return all(slope == slope_product(curves, lump) for lump, slope in optimum_slopes(problem).items())


def _slope_is_not_yet_one(_: Run) -> Finding:
    problem, lump = sequences((1,)), Fraction(3, 2)
    values = {"the slope as claimed": Fraction(1), "the slope": discounting_until_retirement(problem, lump)}
    working = "Playing for ever is worth 2, so below M = 2 the lump sum makes no difference."
    return contrast(problem, f"The arm pays L = 1 for ever, and M = {lump}.", values, working)


def _slope_spans_zero_to_one(problem: Problem) -> bool:
    bound = reward_bound(problem) / (1 - problem.discount) + NEAR
    return [discounting_until_retirement(problem, lump) for lump in (-bound, bound)] == [0, 1]


def _integral_stops_short(_: Run) -> Finding:
    problem, lump = sequences((1,)), Fraction(0)
    values = {
        "the formula as printed": integral_formula(arm_curves(problem), lump, reward_bound(problem)),
        "V(s, M)": optimum(problem, lump),
    }
    working = "Playing for ever is worth 2. The slope is 0 below M = 2, so the integral is 0."
    return contrast(problem, f"The arm pays L = 1 for ever, and M = {lump}.", values, working)


def _integral_is_value(problem: Problem) -> bool:
    curves, bound = arm_curves(problem), reward_bound(problem) / (1 - problem.discount)
    return all(integral_formula(curves, lump, bound) == optimum(problem, lump) for lump in lumps(problem))


ENTRIES = (
    Entry(
        id="valimaki.whittle.product",
        place=_PLACE,
        statement="The slope for the whole bandit is the product of the slopes for its arms.",
        formula=PRODUCT_FORMULA,
        check=on_bandits(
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
        remark="M is a lump sum, and L is read as the bound on one period's reward. The statement is right "
        "if L bounds the discounted sum of rewards.",
    ),
    Entry(
        id="valimaki.whittle.bound.corrected",
        place=_PLACE,
        statement="The slope is 0 below −L/(1 − δ) and 1 above L/(1 − δ).",
        formula="M > L/(1 - delta) -> slope(M) = 1",
        check=on_two_arms(
            _slope_spans_zero_to_one, "The best policy's E δ^τ is found just beyond each bound."
        ),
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
        check=on_bandits(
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
        check=on_two_arms(solves_bellman, BELLMAN_CHECK),
        recorded=Status.TESTED,
    ),
)
