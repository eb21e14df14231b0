"""Working forward from the facts, for goals that mix sums with logic or with products of sums."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, permutations, product

from symbolic.kernel.normal import times
from symbolic.kernel.sorts import REAL
from symbolic.kernel.syntax import body_at, substitute
from symbolic.language.terms import ZERO, Term, compare, name
from symbolic.prover.calculations import calculated
from symbolic.prover.combination import Reach, combination
from symbolic.prover.comparisons import GLANCE, QUICK, by_inequalities, nonnegative
from symbolic.prover.context import Context, remembered
from symbolic.prover.facts import Cited, Fact, Given
from symbolic.prover.instances import with_relevant
from symbolic.prover.logic import outside_binders, supposing
from symbolic.prover.multiples import Multiple
from symbolic.prover.rewriting import concluded, totals
from symbolic.prover.signs import nonnegative_product, nonnegative_sums
from symbolic.prover.suggestions import weights
from symbolic.prover.terms_of_sums import one_term, term_of
from symbolic.prover.termwise import Plan, termwise
from symbolic.tactics.monomials import SUMS, Comparison, general_variables, without

_NEAR = Reach(2, 60)
_MAX_SUMS = 6
_MAX_WRITTEN_SUMS = 4
_MAX_BOUNDS = 5


def _sums(context: Context, goal: Term) -> list[Term]:
    return context.view.sums_in(with_relevant(context, goal))[:_MAX_SUMS]


@remembered
def single_terms(context: Context, goal: Term) -> tuple[Fact, ...]:
    """Each term of a sum of non-negative terms is at most the sum."""
    terms = with_relevant(context, goal)
    written = dict.fromkeys(part for term in terms for part in nonnegative_sums(context, term))
    found = [fact for part in written for fact in _written_terms(context, part)]
    return (*found, *filter(None, (term_of(context, total) for total in _sums(context, goal))))


def _written_terms(context: Context, part: Multiple) -> Iterator[Fact]:
    yield part.fact()
    if not any(index.end for index in part.indices):
        yield one_term(context, part.indices, part.larger, part.uses)


@remembered
def bounds_on_sums(context: Context, goal: Term) -> tuple[Fact, ...]:
    """How the sums compare with the constants that bound other things, and with each other."""
    sums = _sums(context, goal)
    constants = [ZERO]
    for fact, sides in context.comparisons:
        if fact.variables and sides.relation != "==":
            constants += [side for side in (sides.larger, sides.smaller) if not general_variables(side)]
    constants += [-constant for constant in constants if context.names.binder(constant)]
    constants = list(dict.fromkeys(constants))[:_MAX_BOUNDS]
    pairs = [*((total, constant) for total in sums for constant in constants), *combinations(sums, 2)]
    return (*_in_order(context, pairs), *_squares_of_sums(context, sums))


@remembered
def weighted_bounds(context: Context, goal: Term) -> tuple[Fact, ...]:
    """Where f(i) <= c and w(i) >= 0, each term w(i)*(c - f(i)) lies between 0 and their sum."""
    found: list[Fact] = []
    for total in _sums(context, goal):
        indices, factors = context.algebra.opened((total,))
        for factor in dict.fromkeys(factors) if len(factors) > 1 and not any(i.end for i in indices) else ():
            rest = without(factors, [factor]) or ()
            if (signs := nonnegative_product(context, rest)) is not None:
                for room, bound in _room(context, factor):
                    whole = Multiple(indices, room, weight=times(rest), uses=(bound, *signs))
                    term = one_term(context, indices, whole.summand, whole.uses)
                    found += [whole.fact(), term, *_at_named_members(context, term)]
    return tuple(found[: 4 * _MAX_BOUNDS])


@remembered
def compared_means(context: Context, goal: Term) -> tuple[Fact, ...]:
    """Where f(i) < g(i) at each i, so it is with their means."""
    orders = [
        (fact.variables[0], sides)
        for fact, sides in context.comparisons
        if fact.is_on_one_sort and not fact.is_from_library and sides.relation != "=="
        if fact.variables[0] in sides.larger.names & sides.smaller.names
    ]
    sums = weights(context, [*context.members_of(goal), *context.members]) if orders else ()
    found = []
    for (label, sides), total in product(orders, sums):
        if context.algebra.fits(name(label), str(total.label)):
            weight = body_at(total, name(label))
            above, below = (Term("sum", (weight * side,), label) for side in (sides.larger, sides.smaller))
            found.append(Comparison(above, sides.relation, below))
    shown = (by_inequalities(context, compare(*means), means, GLANCE) for means in found[:_MAX_BOUNDS])
    return tuple(filter(None, shown))


def _at_named_members(context: Context, fact: Fact) -> Iterator[Fact]:
    for member in context.members if fact.is_on_one_sort else ():
        if (
            member.op == "apply"
            and not context.names.binder(member)
            and context.algebra.fits(member, fact.variables[0])
        ):
            yield fact.at({fact.variables[0]: member})


def _room(context: Context, atom: Term) -> Iterator[tuple[Term, Fact]]:
    """Its distance from each constant other than 0 that bounds it, with the fact that says so."""
    for fact, sides in context.comparisons:
        if fact.variables and sides.relation != "==" and isinstance(fact.origin, Cited | Given):
            gap = context.polynomial(sides.gap)
            match [monomial for monomial in gap if general_variables(times(monomial))]:
                case [(pattern,)] if pattern.op == "apply" and len(gap) > 1:
                    for values in context.algebra.atom_matches(pattern, atom):
                        yield substitute(sides.gap, values), fact.at(values)


@remembered
def sums_at_two_values(context: Context, goal: Term) -> tuple[Fact, ...]:
    """For one sum at u and at v, as in two fixed points: whether it rises with u, and by at most v - u."""
    terms = with_relevant(context, goal)
    parts = (part for term in terms for part in outside_binders(context.view.unfolded(term)))
    found = []
    for first, second in permutations([*dict.fromkeys(p for p in parts if p.op in SUMS)][:_MAX_SUMS], 2):
        if len(pairs := set(_differences(first, second))) != 1:
            continue
        ((u, v),) = pairs
        if context.algebra.sort(u) != REAL or u.args or v.args or not u.names <= first.names:
            continue
        for larger, smaller in ((second, first), (first, second)):
            order = compare(u, "<=", v)
            if shown := supposing(context, order, compare(larger, ">=", smaller), _termwise):
                bound = supposing(context, order, compare(v - u, ">=", larger - smaller), _termwise)
                found += [shown, *filter(None, [bound])]
                break
    return tuple(found)


def _differences(first: Term, second: Term) -> Iterator[tuple[Term, Term]]:
    if (first.op, first.label, len(first.args)) != (second.op, second.label, len(second.args)):
        yield first, second
    else:
        for one, other in zip(first.args, second.args, strict=True):
            yield from _differences(one, other)


def _termwise(context: Context, goal: Term) -> Fact | None:
    gap = goal.args[0] - goal.args[1]
    parts = termwise(context, gap, Plan(1, attempts=5))
    return None if parts is None else calculated(context, goal, gap, parts)


@remembered
def compared_sums(context: Context, goal: Term) -> tuple[Fact, ...]:
    """How the goal's own sums compare with each other, as they are written."""
    sums = dict.fromkeys(part for part in outside_binders(context.view.unfolded(goal)) if part.op in SUMS)
    return tuple(_in_order(context, combinations(list(sums)[:_MAX_WRITTEN_SUMS], 2)))


def _in_order(context: Context, pairs: Iterable[tuple[Term, Term]]) -> Iterator[Fact]:
    for larger, smaller in (ordered for pair in pairs for ordered in (pair, pair[::-1])):
        if parts := combination(context, larger - smaller, _NEAR):
            yield calculated(context, compare(larger, ">=", smaller), larger - smaller, parts)


def _squares_of_sums(context: Context, sums: Sequence[Term]) -> Iterator[Fact]:
    """The inequality of Cauchy and Schwarz, wherever the factors fit it."""

    def symbols(*chosen: Term) -> list[str]:
        return sorted(f.op + str(f.label) for f in context.algebra.opened(chosen).factors)

    known = [total for (total,), _ in totals(context) if not general_variables(total)]
    for total in sums:
        for first, second in combinations(dict.fromkeys([*sums, *known]), 2):
            if symbols(total, total) == symbols(first, second) and total not in (first, second):
                gap = first * second - total**2
                if parts := nonnegative(context, gap, QUICK):
                    yield concluded(context, compare(total**2, "<=", first * second), gap, parts)
