"""The members of a piecewise polynomial family that fail somewhere, found with no search for the payoffs.

That a quadratic is nowhere negative on a polygon is a condition on the parameters, but one too hard for Z3
to reason about. So a new name stands for it, and the proof is told what that name implies at each point.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from flint import fmpq_mpoly

from counterexamples.families.cells import (
    Bound,
    Cell,
    NoCells,
    Splitter,
    coefficients,
    degree,
    term_of_polynomial,
)
from counterexamples.families.exclusions import Exclusion, inside, payoff_names
from counterexamples.families.polygons import Polygon, both, either, is_side
from symbolic.conditions.theorem1 import Obligation
from symbolic.language.exact import holds_at
from symbolic.language.terms import (
    COMPARISONS,
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    all_of,
    call,
    compare,
    conjuncts,
    name,
    rewrite,
)
from symbolic.model.rule import Rule

_MAX_CELLS = 200


class Elimination(NamedTuple):
    exclusions: list[Exclusion]
    facts: Term = TRUE
    """What is true at all payoffs, given what the names stand for."""
    is_complete: bool = False
    """Whether every member that fails the obligation is excluded."""


class CurvedCells:
    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._names: dict[Term, Term] = {}
        """For each hard condition, a name that is 0 where it holds and −1 elsewhere."""
        self._facts: list[Term] = []

    def written_out(self, condition: Term) -> Term:
        """In the parameters alone."""
        meanings = {word.label: meaning for meaning, word in self._names.items()}

        def step(node: Term) -> Term:
            if node.op not in COMPARISONS or node.names.isdisjoint(meanings):
                return node
            (word,) = node.names
            cases = ((ZERO, meanings[word]), (-ONE, call("not", meanings[word])))
            return either(meaning for at, meaning in cases if holds_at(node, {word: at.value}))

        return rewrite(condition, step) if meanings else condition

    def eliminate(self, obligation: Obligation) -> Elimination:
        """A claim that is linear in the payoffs is left alone, since a few points settle it."""
        payoffs, claims = payoff_names(self._rule, obligation), conjuncts(obligation.claim)
        if len(payoffs) != 2:
            return Elimination([])
        identities = [claim for claim in claims if claim.op == "=="]
        others = [claim for claim in claims if claim.op != "=="]
        splitter, self._facts = Splitter(payoffs, self._rule.parameters), []
        try:
            square = list(splitter.where(inside(obligation, payoffs)))
            failing = [
                cell for claim, part in product(others, square) for cell in splitter.where(claim, False, part)
            ]
            if len(failing) > _MAX_CELLS or not any(map(_is_curved, failing)):
                failing = []
            conditions = [*map(self._is_not_empty, failing)]
            conditions += [found for claim in identities for found in self._unequal(splitter, claim, square)]
        except NoCells:
            return Elimination([])
        exclusions = [Exclusion(obligation.kind, c) for c in dict.fromkeys(conditions) if c != FALSE]
        is_complete = bool(failing) and not identities and all(map(_is_exact, failing))
        return Elimination(exclusions, all_of(self._facts), is_complete)

    def _unequal(self, splitter: Splitter, claim: Term, square: Sequence[Cell]) -> Iterator[Term]:
        """An identity fails in an open set, unless its polynomial is zero on a cell that meets the set."""
        difference = claim.args[0] - claim.args[1]
        pieces = [
            (cell, polynomial)
            for part in square
            for cell, polynomial in splitter.pieces(difference, part)
            if Polygon(_opened(cell)).is_not_empty != FALSE
        ]
        if len(pieces) > _MAX_CELLS or not any(degree(p) > 1 or _is_curved(cell) for cell, p in pieces):
            return
        holds = [(cell, both([*_on_parameters(cell), *_vanishing(p)])) for cell, p in pieces]
        open_sets: list[Cell] = []
        for cell, _ in pieces:
            for band in [(), *_bands(cell)]:
                if (bounds := _opened((*filter(is_side, cell), *band))) not in open_sets:
                    open_sets.append(bounds)
        for bounds in open_sets:
            somewhere = either(
                holding for cell, holding in holds if holding != FALSE and _may_meet(cell, bounds)
            )
            if somewhere != TRUE:
                yield both([self._is_not_empty(bounds), call("not", somewhere)])

    def _is_not_empty(self, cell: Cell) -> Term:
        """A sufficient condition. A polynomial's range on a polygon has no gap, so bounds are met singly."""
        if (band := _only_band(cell)) is None:
            return FALSE
        polygon = Polygon(cell)
        widths = [a.plus(b) for a, b in combinations(_opened(band), 2) if degree(a.plus(b).polynomial) == 0]
        reached = [call("not", self._nowhere_negative(polygon, -bound.polynomial)) for bound in band]
        return both([*_on_parameters(cell), polygon.is_not_empty, *(w.condition for w in widths), *reached])

    def _nowhere_negative(self, polygon: Polygon, quadratic: fmpq_mpoly) -> Term:
        between = polygon.between_corners(quadratic)
        if between != TRUE:
            word = self._names.setdefault(between, name(f"sign {len(self._names)}"))
            between = compare(word, ">=", 0)
        condition = both([polygon.at_corners(quadratic), between])
        premise = call("not", all_of([condition, polygon.closure]))
        self._facts.append(either([premise, Bound(quadratic, False).condition]))
        return condition


def _is_curved(cell: Cell) -> bool:
    return any(degree(bound.polynomial) > 1 for bound in cell)


def _opened(cell: Cell) -> Cell:
    return tuple(Bound(bound.polynomial, True) for bound in cell)


def _on_parameters(cell: Cell) -> list[Term]:
    return [bound.condition for bound in cell if degree(bound.polynomial) == 0]


def _bands(cell: Cell) -> list[Cell]:
    """The bounds that are not straight sides, grouped by the function of the payoffs that they bound."""
    bands: list[list[Bound]] = []
    for bound in cell:
        if degree(p := bound.polynomial) > 0 and not is_side(bound):
            alike = (b for b in bands if 0 in (degree(b[0].polynomial + p), degree(b[0].polynomial - p)))
            if band := next(alike, None):
                band.append(bound)
            else:
                bands.append([bound])
    return [tuple(band) for band in bands]


def _only_band(cell: Cell) -> Cell | None:
    """None unless the cell is a polygon cut by the bounds on one quadratic at most."""
    band, *others = _bands(cell) or [()]
    return None if others or any(degree(bound.polynomial) > 2 for bound in band) else band


def _is_exact(cell: Cell) -> bool:
    """Whether the sufficient condition for it to have a point is necessary too."""
    band = _only_band(cell)
    return band is not None and all(bound.strict for bound in band)


def _may_meet(cell: Cell, bounds: Cell) -> bool:
    if any(a.contradicts(b) for a in cell for b in bounds):
        return False
    return Polygon((*bounds, *(bound for bound in cell if bound not in bounds))).is_not_empty != FALSE


def _vanishing(polynomial: fmpq_mpoly) -> Iterator[Term]:
    for coefficient in coefficients(polynomial).values():
        yield FALSE if coefficient.is_constant() else compare(term_of_polynomial(coefficient), "==", 0)
