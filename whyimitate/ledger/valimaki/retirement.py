"""Equation (2), and how the value depends on the lump sum for retiring."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from symbolic.gittins.arm import box_arm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.programme import Problem, solve
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.methods import ByKernel
from whyimitate.ledger.valimaki.checks import HALF, contrast, sequences
from whyimitate.render.document import Math
from whyimitate.results.statement import Flaw, Status

_PLACE = "Section 2.2, Whittle's formulation"


def _optimum(problem: Problem, lump: Fraction) -> Fraction:
    return solve(replace(problem, retirement=lump)).value


def _no_highest_root(_: Run) -> Finding:
    problem = Problem((box_arm(HALF, Fraction(1)),), HALF)
    retirement_value = exact_indices(problem.arms[0], HALF)[0] / (1 - HALF)
    roots = [lump for lump in (retirement_value, Fraction(100)) if _optimum(problem, lump) == lump]
    values = {"a root of M = V(s, M)": max(roots), "the retirement value m/(1 − δ)": retirement_value}
    working = "For any sum from the retirement value up it is best to retire at once, and then V(s, M) = M."
    return contrast(problem, "A box holds 1 with chance 1/2.", values, working)


def _last_period_pays_twice(_: Run) -> Finding:
    problem, lump = sequences((1,)), Fraction(4)
    values = {
        "retiring at τ = 0, as printed": problem.arms[0].rewards[0] + lump,
        "V(s, M), which retiring at once attains": _optimum(problem, lump),
    }
    return contrast(problem, f"The arm pays 1 for ever, and M = {lump}.", values)


ENTRIES = (
    Entry(
        id="valimaki.eq2",
        place="Equation (2)",
        statement="Equation (2), the better of retiring and playing once more, has exactly one solution.",
        check=ByKernel("arms:eq2", "arms:eq2_unique"),
        flaw=Flaw.SLIP,
        remark="The source has s_u for the present state, and raises k where it should raise t for the next "
        "one.",
    ),
    Entry(
        id="valimaki.whittle.root",
        place="After equation (2)",
        statement="Taking the displayed equation as the meaning of indifference, the index as a lump sum is "
        "the highest M that solves it.",
        formula="M = V(s, M)",
        check=_no_highest_root,
        recorded=Status.REFUTED,
        is_ours=True,
        remark="That reading is ours. The source's words are right: just one sum makes playing and "
        "retiring equally good, and it solves the equation. But so does every larger sum.",
    ),
    Entry(
        id="valimaki.whittle.root.corrected",
        place="After equation (2)",
        statement="The sums that solve the displayed equation are the retirement value and all above it.",
        check=ByKernel("arms:lowest_root"),
    ),
    Entry(
        id="valimaki.whittle.scale",
        place="After equation (2)",
        statement="Playing and retiring are equally good exactly when the lump sum is the flow index over 1 "
        "− δ.",
        check=ByKernel("stopping:scale", "stopping:no_higher_rate", "stopping:attained"),
        remark="The first theorem alone says little, since m is defined as 1 − δ times that lump sum. The "
        "other two show that this m is the flow index: the supremum in the corrected equation (1).",
    ),
    Entry(
        id="valimaki.whittle.monotone",
        place=_PLACE,
        statement="V(s, M) never falls as M rises, and for low enough M it is the value without retirement.",
        check=ByKernel("whittle:V_increasing", "gittins:low_sum"),
    ),
    Entry(
        id="valimaki.whittle.retiring",
        place=_PLACE,
        statement="Retiring at τ earns the rewards up to and including period τ, and then M in that period.",
        formula=Math(
            "V(s, M; τ) = E[sum(t = 0..τ: δ^t X_t) + δ^τ M]",
            r"V(s, M; \tau) = \mathbb{E} \left[ \sum_{t=0}^{\tau} \delta^t X_t + \delta^\tau M \right]",
        ),
        check=_last_period_pays_twice,
        recorded=Status.REFUTED,
        repeats="valimaki.eq1",
        remark="Period τ pays twice. The argument uses only that the value is linear in M.",
    ),
    Entry(
        id="valimaki.whittle.retiring.corrected",
        place=_PLACE,
        statement="The rewards stop at τ − 1, and the value of one arm is the best such value.",
        check=ByKernel("stopping:retiring_at_most", "spells:retiring_at_best"),
        remark="E δ^τ is wait, and also 1 − (1 − δ) times the expected discounted time.",
    ),
    Entry(
        id="valimaki.whittle.convex",
        place=_PLACE,
        statement="V(s, M) is convex in M, and its derivative from the right is E δ^τ for the best τ.",
        check=ByKernel("whittle:V_convex", "whittle:product", "whittle:slopes_discount"),
        remark="In the last theorem F solves the equations of E δ^τ, for any policy that plays on just "
        "while some arm is not retired, and plays only such arms.",
    ),
)
