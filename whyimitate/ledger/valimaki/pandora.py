"""Pandora's boxes."""

from __future__ import annotations

from fractions import Fraction

from symbolic.gittins.arm import box_arm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.programme import Problem, action_value, move, solve
from symbolic.language.exact import value_at
from symbolic.language.parser import parse
from symbolic.language.reading import read_fraction
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.methods import ByKernel, by_arithmetic
from whyimitate.ledger.valimaki.checks import HALF, contrast
from whyimitate.results.statement import Flaw, Status

_PLACE = "Section 2.2, Pandora's boxes"
_PRINTED_ROOT = "p*v*(1 + delta)/((1 - delta)*(1 - delta + p*delta))"


def _root_is_too_high(_: Run) -> Finding:
    problem = Problem((box_arm(HALF, Fraction(1)),), HALF)
    printed = value_at(parse(_PRINTED_ROOT), {"p": HALF, "v": Fraction(1), "delta": HALF})
    values = {
        "M as printed": read_fraction(printed, "M"),
        "the retirement value": exact_indices(problem.arms[0], HALF)[0] / (1 - HALF),
    }
    working = "The indifference equation reads M = 1 + M/4."
    return contrast(problem, "A box holds v = 1 with chance p = 1/2.", values, working)


def _order_matters(_: Run) -> Finding:
    problem = Problem((box_arm(HALF, Fraction(2)), box_arm(Fraction(1), Fraction(1))), HALF)
    best = solve(problem)
    values = {
        f"opening box {box + 1} first": action_value(move(problem, best.start, (box,)), HALF, best.values)
        for box in range(2)
    }
    working = (
        "Box 1 pays 1 on average, and leaves the choice of a box worth 4 or else one worth 2. Box 2 pays 1, "
        "and puts that off by a period."
    )
    return contrast(problem, "Box 1 holds 2 with chance 1/2, and box 2 surely holds 1.", values, working)


ENTRIES = (
    Entry(
        id="valimaki.pandora.values",
        place=_PLACE,
        statement="With M ≥ 0 on offer an empty box is worth M. A full one is worth v/(1 − δ), unless M is "
        "more.",
        check=ByKernel("boxes:open_values"),
        remark="In the theorems p is luck, v is prize, and M is u.",
    ),
    Entry(
        id="valimaki.pandora.retirement",
        place=_PLACE,
        statement="The root of the indifference equation has a factor 1 + δ.",
        formula=f"M = {_PRINTED_ROOT}",
        check=_root_is_too_high,
        recorded=Status.REFUTED,
        flaw=Flaw.SLIP,
        remark="The next line of the source is right, and contradicts this one.",
    ),
    Entry(
        id="valimaki.pandora.retirement.corrected",
        place=_PLACE,
        statement="The retirement value of a box has no such factor.",
        check=ByKernel("boxes:box_retirement"),
    ),
    Entry(
        id="valimaki.pandora.index",
        place=_PLACE,
        statement="The flow index of a box is its mean over 1 − δ + pδ.",
        check=ByKernel("boxes:box_index"),
    ),
    Entry(
        id="valimaki.pandora.limit",
        place=_PLACE,
        statement="The index tends to the prize as δ rises to 1.",
        check=ByKernel("boxes:box_limit"),
        remark="For p > 0, by this bound on the difference. A box that is surely empty has the index 0.",
    ),
    Entry(
        id="valimaki.pandora.gap",
        place=_PLACE,
        statement="The index exceeds the mean by this amount.",
        check=ByKernel("boxes:box_gap"),
    ),
    Entry(
        id="valimaki.pandora.experiment",
        place=_PLACE,
        statement="A box's index is always strictly above its mean.",
        formula="0 <= p <= 1 and v >= 0 and 0 <= delta < 1 -> delta*(1 - p)*p*v/(1 - delta + p*delta) > 0",
        check=by_arithmetic,
        recorded=Status.REFUTED,
        flaw=Flaw.EDGE_CASE,
        remark="It fails only for a box whose content is known, and for δ = 0.",
    ),
    Entry(
        id="valimaki.pandora.experiment.corrected",
        place=_PLACE,
        statement="That holds exactly when there is something to learn and a future in which to use it.",
        check=ByKernel("boxes:experiments_pay"),
    ),
    Entry(
        id="valimaki.pandora.order",
        place=_PLACE,
        statement="It is best to open the boxes from the highest index down, and to keep the first prize: "
        "no policy does better.",
        check=ByKernel("boxes:plan_is_optimal", "boxes:plan_has_a_box", "boxes:order"),
        remark="For any number of boxes, none with a negative prize. The policy q keeps to that plan, which "
        "the second theorem shows to be possible, and p is any policy. The third gives the optimum in "
        "closed form.",
    ),
    Entry(
        id="valimaki.pandora.equal",
        place=_PLACE,
        statement="Faced with just two boxes of equal mean, both of which may be opened, one is indifferent "
        "about which to open first.",
        formula="p*v = q*w -> first(p, v) = first(q, w)",
        check=_order_matters,
        recorded=Status.REFUTED,
        is_ours=True,
        remark="That reading is ours. The source most likely means that just one box may ever be "
        "opened, and then it is right.",
    ),
    Entry(
        id="valimaki.pandora.equal.corrected",
        place=_PLACE,
        statement="Of two boxes with the same positive mean, the longer shot has the higher index if δ > 0.",
        check=ByKernel("boxes:longer_shot"),
        remark="This answers the source's question of which to open first.",
    ),
)
