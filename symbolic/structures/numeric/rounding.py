"""From a point in floats to one in simple fractions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from graphlib import TopologicalSorter
from itertools import islice

import numpy as np

from symbolic.conditions.solver import Session
from symbolic.conditions.solver import SolverModel as Solution
from symbolic.deadline import Deadline, Effort
from symbolic.language.exact import Point, Undefined, value_at
from symbolic.language.reals import Number, Unsettled, approximate
from symbolic.language.smt import Encoding
from symbolic.language.terms import Term, all_of, compare, name, number
from symbolic.structures.folding import Folding
from symbolic.structures.numeric.space import Space
from symbolic.structures.numeric.violations import Array
from symbolic.structures.validity import is_linear, products

_PASSES = ((1, 2), (1, 2, 3, 4, 5, 10, 20, 100, 1000, 10**5), (1, 2, 3, 4, 5, 10, 20, 100))
"""The denominators to try in each."""
_MAX_CHOICES = 4


def simplified(space: Space, point: Array) -> Array:
    """Each unknown in turn takes the simplest value at which the conditions still hold."""
    for denominators in _PASSES:
        for row in np.flatnonzero(space.is_continuous):
            near = (np.floor(point[row] * d + shift) / d for d in denominators for shift in (0.5, 0, 1))
            values = list(dict.fromkeys([0.0, 1.0, *near]))
            if point[row] == 0:
                continue
            trials = np.repeat(point[:, None], len(values), axis=1)
            trials[row] = values
            for rows, total in space.groups:
                if row in rows and (others := [other for other in rows if other != row]):
                    partner = max(
                        others, key=lambda other: (_fraction(point.item(other)).denominator, point[other])
                    )
                    trials[partner] += float(total) - trials[rows].sum(axis=0)
            holds = ~space.violations.excess(trials).any(axis=0)
            holds &= (abs(space.normalised(space.clipped(trials)) - trials) < 1e-12).all(axis=0)
            if holds.any():
                point = trials[:, holds.argmax()]
    return point


def _fraction(value: float, denominator: int = 10**6) -> Fraction:
    return Fraction(value).limit_denominator(denominator)


def exact(space: Space, point: Array, denominator: int = 10**6) -> dict[str, Number] | None:
    """The nearest fractions, with the distributions and the determined unknowns exactly right."""
    presolved = space.presolved
    fractions = [
        _fraction(value, denominator if is_continuous else 10**6)
        for value, is_continuous in zip(point, space.is_continuous, strict=True)
    ]
    for rows, total in space.groups:
        fractions[max(rows, key=lambda row: point[row])] += total - sum(fractions[row] for row in rows)
    values: dict[str, Number] = dict(zip(presolved.free, fractions, strict=True))
    needs = {label: sorted(term.names) for label, term in presolved.determined.items()}
    try:
        for label in TopologicalSorter(needs).static_order():
            if label in presolved.determined:
                values[label] = value_at(presolved.determined[label], values)
    except (Undefined, Unsettled):
        return None
    return values


def has_equation(condition: Term) -> bool:
    return condition.op == "==" or (condition.op in ("and", "or") and any(map(has_equation, condition.args)))


def repaired(
    space: Space, point: Array, tables: Sequence[Sequence[str]], deadline: Deadline
) -> Iterator[Point]:
    """Rounding breaks equations. So most unknowns are rounded, and Z3 solves for some in which all is linear.

    The entries of each table in turn get the first chance to be among those.
    """
    presolved = space.presolved
    broken = [*filter(has_equation, presolved.rest)] or presolved.rest
    equations = all_of([*broken, *(c for c in presolved.conditions if c.op == "==")])
    movable = equations.names - presolved.discrete
    labels = [label for table in [presolved.determined, *tables] for label in table if label in movable]
    firsts = ([label for label in table if label in all_of(broken).names & movable] for table in tables)
    choices = dict.fromkeys(_linear_in(equations, first + labels) for first in filter(None, firsts))
    for denominator in (4, 10, 100, 10**4):
        if (rounded := exact(space, point, denominator)) is not None:
            for left in islice(choices, _MAX_CHOICES):
                if (
                    solution := _solved(presolved.conditions, rounded, left, denominator, deadline)
                ) is not None:
                    yield solution


def _linear_in(condition: Term, labels: list[str]) -> tuple[str, ...]:
    """As many of the labels as can be taken, in their order, without the product of two."""
    clashes: dict[str, set[str]] = {label: set() for label in condition.names}
    for left, right in products(condition):
        for label in left:
            clashes[label] |= right
        for label in right:
            clashes[label] |= left
    taken: list[str] = []
    for label in dict.fromkeys(labels):
        if clashes.get(label, set()).isdisjoint([label, *taken]):
            taken.append(label)
    return tuple(taken)


def _solved(
    conditions: list[Term], rounded: Point, left: tuple[str, ...], denominator: int, deadline: Deadline
) -> Point | None:
    near = {label: approximate(value) for label, value in rounded.items()}
    fixed = {label: number(value) for label, value in near.items() if label not in left}
    encoding, folding = Encoding(), Folding()
    for condition in conditions:
        condition = folding.substituted(condition, fixed)
        if is_linear(condition):
            encoding.require(encoding.holds(condition))
    session, deadline = Session(encoding), deadline.within(Effort.BRIEF)
    if not isinstance(solution := session.solve(deadline), Solution):
        return None
    for label in reversed(left):
        wish = encoding.value(compare(name(label), "==", near[label].limit_denominator(denominator)))
        if isinstance(answer := session.solve(deadline, wish), Solution):
            encoding.require(wish)
            solution = answer
    return near | solution.point
