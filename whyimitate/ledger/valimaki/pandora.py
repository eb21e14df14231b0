"""Pandora's boxes."""

from __future__ import annotations

from fractions import Fraction

from counterexamples.gittins.samples import random_boxes
from symbolic.gittins.arm import box_arm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.programme import Problem, action_value, move, solve
from symbolic.language.exact import value_at
from symbolic.language.parser import parse
from symbolic.language.reading import read_fraction
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.methods import by_arithmetic
from whyimitate.ledger.valimaki.checks import HALF, contrast, on_bandits
from whyimitate.results.statement import Flaw, Status

_PLACE = "Section 2.2, Pandora's boxes"
_BOX = "0 <= p <= 1 and v >= 0 and 0 <= delta < 1"
_INDIFFERENCE = "M = p*v + delta*(p*v/(1 - delta) + (1 - p)*M)"
_INDEX = "p*v/(1 - delta + p*delta)"
_PRINTED_ROOT = "p*v*(1 + delta)/((1 - delta)*(1 - delta + p*delta))"
_GAP = "delta*(1 - p)*p*v/(1 - delta + p*delta)"


def _solved(identifier: str, statement: str, formula: str, remark: str = "") -> Entry:
    return Entry(
        id=identifier,
        place=_PLACE,
        statement=statement,
        formula=formula,
        check=by_arithmetic,
        recorded=Status.PROVED,
        remark=remark,
    )


def _root_is_too_high(_: Run) -> Finding:
    problem = Problem((box_arm(HALF, Fraction(1)),), HALF)
    printed = value_at(parse(_PRINTED_ROOT), {"p": HALF, "v": Fraction(1), "delta": HALF})
    values = {
        "M as printed": read_fraction(printed, "M"),
        "the retirement value": exact_indices(problem.arms[0], HALF)[0] / (1 - HALF),
    }
    working = "The indifference equation reads M = 1 + M/4."
    return contrast(problem, "A box holds v = 1 with chance p = 1/2.", values, working)


def _opening_in_order_is_best(problem: Problem) -> bool:
    value, weight = Fraction(0), Fraction(1)
    for box in sorted(problem.arms, key=lambda box: -exact_indices(box, problem.discount)[0]):
        value += weight * box.rewards[0] / (1 - problem.discount)
        weight *= problem.discount * box.transitions[0][-1]
    return value == solve(problem).value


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


_ALWAYS_POSITIVE = f"{_BOX} -> {_GAP} > 0"

ENTRIES = (
    _solved(
        "valimaki.pandora.values",
        "With M on offer, an empty box is worth M and a full one v/(1 − δ): both solve equation (2).",
        f"{_BOX} and 0 <= M <= v/(1 - delta) -> max(M, delta*M) = M "
        "and max(M, v + delta*v/(1 - delta)) = v/(1 - delta)",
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
    _solved(
        "valimaki.pandora.retirement.corrected",
        "The root has no such factor, and it lies where both values above hold.",
        f"{_BOX} and {_INDIFFERENCE} "
        "-> M = p*v/((1 - delta)*(1 - delta + p*delta)) and 0 <= M <= v/(1 - delta)",
    ),
    _solved(
        "valimaki.pandora.index",
        "The flow index of a box is its mean over 1 − δ + pδ.",
        f"{_BOX} and {_INDIFFERENCE} -> (1 - delta)*M = {_INDEX}",
    ),
    _solved(
        "valimaki.pandora.limit",
        "The index tends to the prize as δ rises to 1.",
        f"{_BOX} and p > 0 -> 0 <= v - {_INDEX} <= (1 - delta)*v/p",
        remark="For p > 0, by this bound on the difference. A box that is surely empty has the index 0.",
    ),
    _solved(
        "valimaki.pandora.gap",
        "The index exceeds the mean by this amount.",
        f"{_BOX} -> {_INDEX} - p*v = {_GAP}",
    ),
    Entry(
        id="valimaki.pandora.experiment",
        place=_PLACE,
        statement="That amount is always positive.",
        formula=_ALWAYS_POSITIVE,
        check=by_arithmetic,
        recorded=Status.REFUTED,
        flaw=Flaw.SIDE_CONDITION,
        remark="Only the edge cases are affected: a box whose content is known, or δ = 0.",
    ),
    _solved(
        "valimaki.pandora.experiment.corrected",
        "It is positive if there is something to learn and a future in which to use it.",
        f"0 < p < 1 and v > 0 and 0 < delta < 1 -> {_GAP} > 0",
    ),
    Entry(
        id="valimaki.pandora.order",
        place=_PLACE,
        statement="It is best to open the boxes from the highest index down, and to keep the first prize.",
        formula="m(k) > m(l) -> turn(k) < turn(l)",
        check=on_bandits(_opening_in_order_is_best, "That plan's value is the optimum.", 30, random_boxes),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.pandora.equal",
        place=_PLACE,
        statement="Faced with just two boxes of equal mean, both of which may be opened, one is indifferent "
        "about which to open first.",
        formula="p*v = q*w -> first(p, v) = first(q, w)",
        check=_order_matters,
        recorded=Status.REFUTED,
        flaw=Flaw.SIDE_CONDITION,
        remark="Only that reading is refuted. The source most likely means that just one box may ever be "
        "opened, and then it is right.",
    ),
    _solved(
        "valimaki.pandora.equal.corrected",
        "Of two boxes of equal mean, the longer shot has the higher index.",
        f"0 < p < q <= 1 and v > 0 and 0 < delta < 1 and p*v = q*w -> {_INDEX} > q*w/(1 - delta + q*delta)",
    ),
)
