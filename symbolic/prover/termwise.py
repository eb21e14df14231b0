"""Writing the gap as one sum whose every term is non-negative, such as a sum of squares.

Fix one or two indices. A monomial can be written as a sum over them in several ways: by opening some of its
own sums, and by multiplying it with weights whose total is 1. An integer programme picks a mixture of those
ways. Z3 either shows the resulting summand to be non-negative, or gives a point that rules the mixture out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement, permutations
from typing import NamedTuple

from symbolic.kernel.normal import Monomial, Polynomial, times
from symbolic.kernel.syntax import substitute, symbols_in
from symbolic.language.terms import ZERO, Term, add, call, compare, number
from symbolic.prover.combination import Reach, candidates
from symbolic.prover.context import Context, remembered
from symbolic.prover.factoring import factored, is_square
from symbolic.prover.facts import Fact
from symbolic.prover.ground import premises_for
from symbolic.prover.instances import follows
from symbolic.prover.multiples import Multiple
from symbolic.prover.programme import coefficients
from symbolic.prover.rewriting import simple
from symbolic.prover.signs import in_range, sign
from symbolic.prover.solver import SolverQuery
from symbolic.prover.suggestions import weights
from symbolic.tactics.monomials import Index, general_variables, summed
from symbolic.tactics.simplex import Column

_MAX_MONOMIALS = 40
_MAX_WAYS = 150
_MAX_WEIGHTS = 5
_NO_FACTS = Reach(0, 0)


class Plan(NamedTuple):
    indices: int
    attempts: int
    is_lavish: bool = False
    """Whether to bring in weights even where a monomial has indices enough of its own."""
    has_points: bool = False
    """Whether f(k) may be written as the sum over i of [i = k]*f(i)."""
    is_loose: bool = False
    """Whether to take in the monomials of facts whose weights have no known sign."""
    reach: Reach = _NO_FACTS
    """Of the multiples of facts that may be added."""


@remembered
def termwise(context: Context, gap: Term, plan: Plan) -> list[Multiple] | None:
    """Non-negative sums that add up to the gap, once simplified."""
    target = simple(context, gap)
    pool = candidates(context, gap, plan.reach.has_products, plan.is_loose) if plan.reach.rounds else None
    if pool:
        pool.extend(plan.reach.rounds, plan.reach.columns)
    monomials = (
        [m for m, since in pool.monomials.items() if since <= plan.reach.rounds] if pool else [*target]
    )
    multiples = pool.found[: plan.reach.columns] if pool else []
    if len(target) <= _MAX_MONOMIALS:
        for slots in _slots(context, monomials, plan):
            parts = _mixture(context, target, monomials[:_MAX_MONOMIALS], multiples, slots, plan)
            if parts is not None:
                return parts
    return None


def _slots(context: Context, monomials: Sequence[Monomial], plan: Plan) -> Iterator[tuple[Index, ...]]:
    """The choices of sorts and ranges to sum over, where some monomial has nearly those indices."""
    opened = [[index.domain for index in context.algebra.opened(m).indices] for m in monomials]
    if plan.has_points:
        opened += [[(context.algebra.sort(m), None)] for m in context.members_of(*map(times, monomials))]
    domains = dict.fromkeys(d for own in opened for d in own if not (d[1] and general_variables(d[1])))
    for chosen in combinations_with_replacement(domains, plan.indices):
        if any(all(chosen.count(d) <= own.count(d) + 1 for d in chosen) for own in opened):
            yield tuple(Index(f"?slot{n}:{sort}", end) for n, (sort, end) in enumerate(chosen))


class _Frame:
    """The ways to write monomials as sums over the same indices, and Z3's view of their summands."""

    def __init__(self, context: Context, slots: tuple[Index, ...], ways: dict[Term, Polynomial]) -> None:
        self._context, self.slots, self.ways = context, slots, ways
        self._premises: list[Fact] = []
        self._question: SolverQuery | None = None

    def check(self, mixture: Sequence[Fraction]) -> Multiple | list[float] | None:
        """The sum, if its summand is non-negative. Otherwise the ways' values at a point where it is not."""
        context = self._context
        summand = add(number(weight) * way for weight, way in zip(mixture, self.ways, strict=True) if weight)
        factors = factored(context.polynomial(summand))
        if obvious := _by_factors(context, self.slots, factors):
            return obvious
        if not self._question:
            self._premises = [*in_range(self.slots), *premises_for(context, [*self.ways], 0)]
            self._question = SolverQuery(context.view, [p.statement for p in self._premises], [*self.ways])
        point = self._question.negative_point(mixture)
        if not isinstance(point, str):
            return point
        odd = [factor for factor in factors if not is_square(factor) and not _sign(context, factor)]
        for rest in dict.fromkeys([times(odd), times(factors)]):
            if shown := follows(context, compare(rest, ">=", 0), self._premises):
                signs = filter(None, (_sign(context, factor) for factor in factors if not is_square(factor)))
                return Multiple(self.slots, times(factors), uses=(*shown.uses, *signs))
        return None


def _sign(context: Context, factor: Term) -> Fact | None:
    base = factor.args[0] if factor.op == "pow" else factor
    return sign(context, base) if base.op != "add" else None


def _by_factors(context: Context, slots: tuple[Index, ...], factors: Sequence[Term]) -> Multiple | None:
    signs = [_sign(context, factor) for factor in factors if not is_square(factor)]
    if not all(signs):
        return None
    remark = ("a sum of squares" if slots else "a square") if any(map(is_square, factors)) else ""
    return Multiple(slots, times(factors), uses=tuple(filter(None, signs)), remark=remark)


def _mixture(
    context: Context,
    target: Polynomial,
    monomials: Sequence[Monomial],
    multiples: Sequence[tuple[Multiple, Polynomial]],
    slots: tuple[Index, ...],
    plan: Plan,
) -> list[Multiple] | None:
    ways = _ways(context, monomials, slots, plan) if slots else {}
    if slots and not 0 < len(ways) <= _MAX_WAYS:
        return None
    frames = [_Frame(context, slots, ways)]
    covered = {monomial for polynomial in ways.values() for monomial in polynomial}
    if multiples or plan.is_lavish or not covered >= target.keys():
        outside = [m for m in monomials if m not in covered or not context.algebra.opened(m).indices]
        frames.append(_Frame(context, (), {times(m): {m: Fraction(1)} for m in outside}))
    columns = [Column(polynomial, multiple.is_equation) for multiple, polynomial in multiples]
    columns += [Column(p, has_any_sign=True) for frame in frames for p in frame.ways.values()]
    cuts: list[dict[int, float]] = []
    seen = []
    for _ in range(plan.attempts):
        found = coefficients(context.algebra, target, columns, cuts, len(columns) - len(multiples))
        if found is None or found in seen:
            return None
        seen.append(found)
        parts = [
            multiple.scaled(value) for (multiple, _), value in zip(multiples, found, strict=False) if value
        ]
        start, known_cuts = len(multiples), len(cuts)
        for frame in frames:
            mixture = found[start : start + len(frame.ways)]
            if any(mixture):
                if (answer := frame.check(mixture)) is None:
                    return None
                if isinstance(answer, Multiple):
                    parts.append(answer)
                else:
                    cuts.append(_cut(answer, mixture, start))
            start += len(frame.ways)
        if len(cuts) == known_cuts:
            return parts
    return None


def _cut(point: Sequence[float], mixture: Sequence[Fraction], start: int) -> dict[int, float]:
    """Scaled so that the programme's tolerance does not hide how the mixture fails."""
    largest = max(map(abs, point)) or 1
    failure = abs(sum(float(weight) * value for weight, value in zip(mixture, point, strict=True)))
    scale = max(largest / 10_000, min(largest, failure))
    return {start + position: value / scale for position, value in enumerate(point) if value}


def _ways(
    context: Context, monomials: Sequence[Monomial], slots: tuple[Index, ...], plan: Plan
) -> dict[Term, Polynomial]:
    """Each summand, averaged over the orders of the indices, with the simplified form of its sum."""
    whole = add(map(times, monomials))
    members = [*(slot.variable for slot in slots), *context.members_of(whole)]
    domains = {slot.domain for slot in slots}
    useful = [
        total
        for total in weights(context, members)
        if symbols_in(total) <= symbols_in(whole)
        and any(index.domain in domains for index in context.algebra.opened((total,)).indices)
    ][:_MAX_WEIGHTS]
    ways: dict[Term, Polynomial] = {}
    for monomial in monomials:
        for count in range(len(slots) + 1):
            paddings = combinations_with_replacement(useful, count)
            found = [way for padding in paddings for way in _summands(context, monomial, padding, slots)]
            ways |= {way: simple(context, summed(slots, way)) for way in found if way != ZERO}
            if found and not plan.is_lavish:
                break
        for way in _at_points(context, monomial, slots, context.members_of(whole)) if plan.has_points else ():
            ways[way] = simple(context, summed(slots, way))
    return ways


def _at_points(
    context: Context, monomial: Monomial, slots: tuple[Index, ...], members: Sequence[Term]
) -> Iterator[Term]:
    """Summands that are 0 except where the last index is a given member, or is the first index."""
    last, term = slots[-1], times(monomial)
    if last.end:
        return
    if len(slots) == 1:
        for member in context.members_of(term) or members:
            if context.algebra.fits(member, last.label):
                yield context.algebra.normal(call("if", compare(last.variable, "==", member), term, 0))
    elif len(slots) == 2 and slots[0].domain == last.domain:
        for way in _summands(context, monomial, (), slots[:1]):
            yield context.algebra.normal(call("if", compare(last.variable, "==", slots[0].variable), way, 0))


@remembered
def _summands(
    context: Context, monomial: Monomial, padding: Monomial, slots: tuple[Index, ...]
) -> list[Term]:
    algebra = context.algebra
    indices, factors = algebra.opened(monomial + padding)
    start, of_weights = len(algebra.opened(monomial).indices), []
    for total in padding:
        end = start + len(algebra.opened((total,)).indices)
        of_weights.append(set(indices[start:end]))
        start = end
    domains = [slot.domain for slot in slots]
    orders = [order for order in permutations(slots) if [slot.domain for slot in order] == domains]
    found = []
    for picked in permutations(indices, len(slots)):
        if [index.domain for index in picked] == domains and all(own & set(picked) for own in of_weights):
            body = summed([index for index in indices if index not in picked], times(factors))
            body = substitute(body, {i.label: slot.variable for i, slot in zip(picked, slots, strict=True)})
            copies = [{a.label: b.variable for a, b in zip(slots, order, strict=True)} for order in orders]
            found.append(algebra.normal(add(substitute(body, copy) for copy in copies) / len(orders)))
    return found


def as_equations(context: Context, parts: Sequence[Multiple]) -> list[Multiple] | None:
    """The same parts, if each summand is 0 and not merely at least 0."""
    equations = []
    for part in parts:
        if not part.is_equation:
            premises = [*in_range(part.indices), *premises_for(context, [part.summand], 0)]
            if not (zero := follows(context, compare(part.summand, "==", 0), premises)):
                return None
            part = replace(part, uses=zero.uses, is_equation=True, remark="")
        equations.append(part)
    return equations
