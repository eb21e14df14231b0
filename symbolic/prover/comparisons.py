"""An equation or an inequality between sums, by the methods that compare polynomials."""

from __future__ import annotations

from symbolic.language.terms import Term
from symbolic.prover.calculations import calculated
from symbolic.prover.combination import Reach, combination
from symbolic.prover.context import Context, remembered
from symbolic.prover.facts import Fact
from symbolic.prover.multiples import Multiple
from symbolic.prover.rewriting import concluded, simple
from symbolic.prover.strictness import strictly
from symbolic.prover.termwise import Plan, as_equations, termwise
from symbolic.tactics.monomials import Comparison

GLANCE, QUICK, THOROUGH = 0, 1, 2
LEVELS: tuple[tuple[Reach | Plan, ...], ...] = (
    (Reach(2, 50),),
    (Plan(1, attempts=5), Plan(2, attempts=5), Reach(4, 160)),
    (
        Plan(1, attempts=12, is_lavish=True),
        Plan(1, attempts=12, has_points=True),
        Reach(5, 400, has_products=True),
        Plan(1, attempts=10, reach=Reach(1, 100)),
        Plan(2, attempts=10, reach=Reach(1, 100)),
        Plan(2, attempts=10, has_points=True),
        Plan(1, attempts=25, is_loose=True, reach=Reach(1, 100)),
        Plan(0, attempts=15, reach=Reach(1, 100, has_products=True)),
    ),
    (Plan(2, attempts=25, is_loose=True, reach=Reach(2, 150)),),
)
"""What each level of effort adds, cheapest first."""


@remembered
def nonnegative(context: Context, gap: Term, level: int) -> list[Multiple] | None:
    """Parts that are at least 0, and add up to the gap once it is simplified."""
    if level and (parts := nonnegative(context, gap, level - 1)) is not None:
        return parts
    for method in LEVELS[level]:
        parts = (
            combination(context, gap, method) if isinstance(method, Reach) else termwise(context, gap, method)
        )
        if parts is not None:
            return parts
    return None


def by_simplifying(context: Context, goal: Term, sides: Comparison) -> Fact | None:
    if sides.relation == ">" or simple(context, sides.gap):
        return None
    return concluded(context, goal, sides.gap)


def by_equations(context: Context, goal: Term, sides: Comparison, level: int) -> Fact | None:
    """The sides are equal, by adding up multiples of equations or term by term."""
    for reach in (
        method for methods in LEVELS[: level + 1] for method in methods if isinstance(method, Reach)
    ):
        if (parts := combination(context, sides.gap, reach, is_equation=True)) is not None:
            return calculated(context, goal, sides.gap, parts)
    parts = nonnegative(context, sides.gap, level)
    equations = None if parts is None else as_equations(context, parts)
    return None if equations is None else calculated(context, goal, sides.gap, equations)


def by_inequalities(context: Context, goal: Term, sides: Comparison, level: int) -> Fact | None:
    if (parts := nonnegative(context, sides.gap, level)) is None:
        return None
    if sides.relation == ">":
        return strictly(context, goal, sides.gap, parts)
    return calculated(context, goal, sides.gap, parts)
