"""Whittle's product and integral formulas for the whole bandit."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from symbolic.gittins.programme import solve
from symbolic.gittins.whittle import arm_value, integral_formula
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.methods import ByKernel
from whyimitate.ledger.valimaki.checks import HALF, contrast, sequences
from whyimitate.results.gittins.whittle import INTEGRAL_FORMULA
from whyimitate.results.statement import Flaw, Status

_PLACE = "Section 2.2, Whittle's formulation"


def _slope_is_not_yet_one(_: Run) -> Finding:
    problem, lump = sequences((1,)), Fraction(3, 2)
    values = {"the slope as claimed": Fraction(1), "the slope": arm_value(problem.arms[0], HALF).slope(lump)}
    working = "Playing for ever is worth 2, so below M = 2 the lump sum makes no difference."
    return contrast(problem, f"The arm pays L = 1 for ever, and M = {lump}.", values, working)


def _integral_stops_short(_: Run) -> Finding:
    problem, lump = sequences((1,)), Fraction(0)
    (arm,) = problem.arms
    values = {
        "the formula as printed": integral_formula([arm_value(arm, HALF)], lump, max(arm.rewards)),
        "V(s, M)": solve(replace(problem, retirement=lump)).value,
    }
    working = "Playing for ever is worth 2. The slope is 0 below M = 2, so the integral is 0."
    return contrast(problem, f"The arm pays L = 1 for ever, and M = {lump}.", values, working)


ENTRIES = (
    Entry(
        id="valimaki.whittle.abandoned",
        place=_PLACE,
        statement="An arm that would be retired if it were alone is abandoned for good, and one retires "
        "from the bandit once every arm would be.",
        check=ByKernel("whittle:abandoned", "whittle:retires", "whittle:plays_highest"),
        remark="The source offers this as a conjecture. An arm that is not played does not move, so it "
        "never becomes worth playing again.",
    ),
    Entry(
        id="valimaki.whittle.discounting",
        place=_PLACE,
        statement="E δ^τ for the whole bandit is the product of those for its arms.",
        check=ByKernel("whittle:slopes_discount", "arms:slope_equation"),
        remark="F solves the equations of E δ^τ for the bandit, and slope those for one arm.",
    ),
    Entry(
        id="valimaki.whittle.product",
        place=_PLACE,
        statement="The slope for the whole bandit is the product of the slopes for its arms.",
        check=ByKernel("whittle:product"),
        remark="At every lump sum u, for the derivatives from the right. U is an arm's value, and V the "
        "bandit's: each is defined as the solution of its Bellman equation.",
    ),
    Entry(
        id="valimaki.whittle.bound",
        place=_PLACE,
        statement="That slope is 0 below −L and 1 above L, where L bounds the rewards.",
        formula="M >= L -> slope(M) = 1",
        check=_slope_is_not_yet_one,
        recorded=Status.REFUTED,
        repeats="valimaki.whittle.integral",
        remark="M is a lump sum, and L is read as the bound on one period's reward. The statement is right "
        "if L bounds the discounted sum of rewards.",
    ),
    Entry(
        id="valimaki.whittle.bound.corrected",
        place=_PLACE,
        statement="The slope rises from 0 below −L/(1 − δ) to 1 above L/(1 − δ), as a distribution function "
        "does.",
        check=ByKernel("whittle:slope_range", "whittle:slopes_increasing"),
    ),
    Entry(
        id="valimaki.whittle.integral",
        place=_PLACE,
        statement="Whittle's integral gives the bandit's value, if its end B is the bound L on the rewards.",
        formula=INTEGRAL_FORMULA,
        check=_integral_stops_short,
        recorded=Status.REFUTED,
        flaw=Flaw.FALSE,
        remark="It takes V(s, L) = L, which needs L to bound the discounted sum of rewards.",
    ),
    Entry(
        id="valimaki.whittle.integral.corrected",
        place=_PLACE,
        statement="With B = L/(1 − δ) and M ≤ B, the bandit's value is B less the integral of the product "
        "of the slopes from M to B.",
        check=ByKernel("whittle:integral"),
        remark="The integral is Riemann's. Cut the range into pieces no longer than mesh, and take the "
        "integrand at the left end of each: the formula is then right to within mesh.",
    ),
    Entry(
        id="valimaki.whittle.verification",
        place=_PLACE,
        statement="The corrected integral solves the bandit's Bellman equation. The maximum there is "
        "attained by an arm of highest index, or by retiring once no arm's retirement value is above M.",
        check=ByKernel("whittle:integral", "retirement:bellman", "whittle:plays_highest", "whittle:retires"),
    ),
)
