"""Adding up multiples of the facts.

Each monomial of the gap suggests facts to multiply and sum. Their monomials suggest more, round by round,
and a linear programme looks for a combination that is exactly the gap.
"""

from __future__ import annotations

from typing import NamedTuple

from symbolic.kernel.normal import Monomial, Polynomial, times
from symbolic.language.terms import ONE, Term
from symbolic.prover.context import Context, remembered
from symbolic.prover.multiples import Multiple
from symbolic.prover.programme import coefficients
from symbolic.prover.rewriting import simple
from symbolic.prover.signs import nonnegative_product, nonnegative_sums
from symbolic.prover.suggestions import Suggestions
from symbolic.tactics.monomials import depth_of_sums
from symbolic.tactics.simplex import Column


class Reach(NamedTuple):
    rounds: int
    columns: int
    has_products: bool = False
    """Whether a weight may be a fact's gap, such as 1 - beta, as well as a product of atoms."""


class Candidates:
    """The multiples that bear on one gap. They are made round by round, as they are asked for."""

    def __init__(self, context: Context, gap: Term, has_products: bool, is_loose: bool) -> None:
        self._context = context
        self.target = simple(context, gap)
        self.found: list[tuple[Multiple, Polynomial]] = []
        self._keys: set[tuple[object, bool]] = set()
        self.monomials = dict.fromkeys(self.target, 0)
        """The round in which each came in."""
        self._deepest = max([4, *(depth_of_sums(times(monomial)) + 1 for monomial in self.target)])
        self._expanded: set[Monomial] = set()
        self._suggestions = Suggestions(context, gap, has_products)
        self._is_loose = is_loose
        self._keep(Multiple((), ONE, is_routine=True), 0)
        for multiple in nonnegative_sums(context, gap):
            self._keep(multiple, 0)
        for multiple in self._suggestions.summed_facts() if is_loose else ():
            self._keep(multiple, 1)
        for monomial in self.target:
            self._keep_sign(monomial)

    def extend(self, rounds: int, columns: int) -> None:
        for turn in range(rounds):
            for monomial in [m for m, since in self.monomials.items() if since == turn]:
                if len(self.found) < columns and monomial not in self._expanded:
                    for multiple in self._suggestions.for_monomial(monomial):
                        self._keep(multiple, turn + 1)
                    for hint in self._suggestions.hints(monomial) if self._is_loose and not turn else ():
                        self._notice(simple(self._context, hint), turn + 1)
                    self._expanded.add(monomial)

    def _keep(self, multiple: Multiple, turn: int) -> None:
        if depth_of_sums(self._context.view.unfolded(multiple.gap)) > self._deepest:
            return
        polynomial = simple(self._context, multiple.gap)
        if polynomial and (key := (frozenset(polynomial.items()), multiple.is_equation)) not in self._keys:
            self._keys.add(key)
            self.found.append((multiple, polynomial))
            self._notice(polynomial, turn)

    def _notice(self, polynomial: Polynomial, turn: int) -> None:
        for monomial in [monomial for monomial in polynomial if monomial not in self.monomials]:
            self.monomials[monomial] = turn
            self._keep_sign(monomial)

    def _keep_sign(self, monomial: Monomial) -> None:
        indices, factors = self._context.algebra.opened(monomial)
        if (signs := nonnegative_product(self._context, factors)) is not None:
            self._keep(Multiple(indices, times(factors), uses=signs), self.monomials.get(monomial, 0))


@remembered
def candidates(context: Context, gap: Term, has_products: bool, is_loose: bool) -> Candidates:
    return Candidates(context, gap, has_products, is_loose)


def combination(
    context: Context, gap: Term, reach: Reach, *, is_equation: bool = False
) -> list[Multiple] | None:
    """Multiples whose gaps add up to this one, once simplified."""
    pool, tried = candidates(context, gap, reach.has_products, False), -1
    for rounds in range(reach.rounds + 1):
        pool.extend(rounds, reach.columns)
        if len(pool.found) > tried:
            tried = len(pool.found)
            if (parts := _combination(context, pool, tried, is_equation)) is not None:
                return parts
    return None


@remembered
def _combination(context: Context, pool: Candidates, count: int, is_equation: bool) -> list[Multiple] | None:
    usable = [entry for entry in pool.found[:count] if entry[0].is_equation or not is_equation]
    found = coefficients(context.algebra, pool.target, [Column(p, m.is_equation) for m, p in usable])
    if found is None:
        return None
    return [multiple.scaled(value) for (multiple, _), value in zip(usable, found, strict=True) if value]
