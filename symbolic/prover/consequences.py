"""Working forward from the facts, for goals that mix sums with logic or with products of sums."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice

from symbolic.kernel.sorts import REAL, Symbol, is_finite, variable_sort
from symbolic.language.terms import FALSE, ONE, ZERO, Term, compare, name
from symbolic.prover.calculations import calculated
from symbolic.prover.combination import Reach, combination
from symbolic.prover.comparisons import QUICK, nonnegative
from symbolic.prover.context import Context, remembered
from symbolic.prover.facts import Fact, Inference
from symbolic.prover.instances import relevant
from symbolic.prover.logic import outside_binders
from symbolic.prover.multiples import Multiple
from symbolic.prover.rewriting import concluded, simple, symmetries, totals
from symbolic.prover.signs import sign
from symbolic.prover.suggestions import switches
from symbolic.prover.terms_of_sums import one_term, term_of
from symbolic.prover.written_sums import nonnegative_sums
from symbolic.tactics.monomials import (
    SUMS,
    Index,
    comparison,
    conditions_and_conclusion,
    general_variables,
    symbols_of,
)

_NEAR = Reach(2, 60)
_MAX_HYPOTHESES = 8
_MAX_SUMS = 6
_MAX_WRITTEN_SUMS = 4
_MAX_BOUNDS = 5


def _sums(context: Context, goal: Term) -> list[Term]:
    terms = [goal, *(fact.statement for fact in relevant(context, [goal], 1))]
    atoms = dict.fromkeys(atom for term in terms for atom in context.view.atoms(term))
    return [atom for atom in atoms if atom.op in SUMS][:_MAX_SUMS]


@remembered
def single_terms(context: Context, goal: Term) -> tuple[Fact, ...]:
    """Each term of a sum of non-negative terms is at most the sum."""
    terms = [goal, *(fact.statement for fact in relevant(context, [goal], 1))]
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
    for fact in context.facts:
        if (
            fact.variables
            and (sides := comparison(context.algebra, fact.statement))
            and sides.relation != "=="
        ):
            constants += [side for side in (sides.larger, sides.smaller) if not general_variables(side)]
    constants += [-constant for constant in constants if context.names.binder(constant)]
    constants = list(dict.fromkeys(constants))[:_MAX_BOUNDS]
    pairs = [*((total, constant) for total in sums for constant in constants), *combinations(sums, 2)]
    return (*_in_order(context, pairs), *_squares_of_sums(context, sums))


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


def vanishing_terms(context: Context, goal: Term) -> Iterator[tuple[Fact, ...]]:
    """Where the facts leave no room for a sum of non-negative terms to be positive, each term is 0."""
    for known in _first_hypotheses(context, goal):
        if found := _vanishing(context, known):
            yield found


@remembered
def _first_hypotheses(context: Context, goal: Term) -> list[Multiple]:
    return list(islice(_hypotheses(context, goal), _MAX_HYPOTHESES))


@remembered
def _vanishing(context: Context, known: Multiple) -> tuple[Fact, ...]:
    others = context.forgetting(known.uses[0]) if known.is_equation else context
    for multiple in (known, known.scaled(Fraction(-1))) if known.is_equation else (known,):
        if (parts := nonnegative(others, -multiple.gap, QUICK)) is not None:
            reasons = (multiple.fact(), *concluded(others, FALSE, -multiple.gap, parts).uses)
            return tuple(_each_term_zero(context, [multiple, *parts], reasons))
    return ()


def _each_term_zero(context: Context, parts: Sequence[Multiple], reasons: tuple[Fact, ...]) -> Iterator[Fact]:
    for part in parts:
        if part.indices and not part.is_equation and not any(index.end for index in part.indices):
            bound = one_term(context, part.indices, part.summand, part.uses)
            whole = Inference(compare(bound.statement.args[1], "<=", 0), reasons)
            yield Inference(
                compare(bound.statement.args[0], "<=", 0), (bound, whole), "each term of a zero sum is 0"
            )


def _hypotheses(context: Context, goal: Term) -> Iterator[Multiple]:
    """The facts about sums as they stand, and then the general facts weighted and summed."""
    routine = {rule.fact for rule in (*totals(context), *symmetries(context))}
    for fact in relevant(context, [goal], 1):
        sides = comparison(context.algebra, fact.statement)
        if (
            sides
            and routine.isdisjoint(fact.ancestry())
            and any(a.op in SUMS for a in context.view.atoms(sides.gap))
        ):
            yield Multiple((), sides.larger, sides.smaller, uses=(fact,), is_equation=sides.relation == "==")
    for fact in context.facts:
        conditions, conclusion = conditions_and_conclusion(fact.statement)
        sides = comparison(context.algebra, conclusion)
        if not sides or fact in routine or len(fact.variables) != 1 or len(simple(context, sides.gap)) < 2:
            continue
        if is_finite(variable_sort(label := fact.variables[0])):
            is_equation = sides.relation == "=="
            for weight in _weights(context, fact, label):
                for switch, reasons in list(switches(context, conditions, ()))[-1:]:
                    signs = [] if is_equation or weight == ONE else [sign(context, weight)]
                    if all(signs):
                        uses = (fact, *reasons, *filter(None, signs))
                        yield Multiple(
                            (Index(label),), sides.larger, sides.smaller, weight * switch, uses, is_equation
                        )


def _weights(context: Context, fact: Fact, label: str) -> Iterator[Term]:
    yield ONE
    present = frozenset[str]().union(*(symbols_of(context.view.unfolded(f.statement)) for f in context.facts))
    for symbol in sorted(present):
        if context.algebra.symbols[symbol] == Symbol((variable_sort(label),), REAL):
            yield Term("apply", (name(label),), symbol)
