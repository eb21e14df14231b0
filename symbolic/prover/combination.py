"""Adding up multiples of the facts.

Each monomial of the gap suggests facts to multiply and sum. Their monomials suggest more, round by round,
and a linear programme looks for a combination that is exactly the gap.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from symbolic.kernel.normal import Monomial, Polynomial
from symbolic.kernel.sorts import REAL
from symbolic.kernel.syntax import substitute
from symbolic.language.terms import ONE, ZERO, Term, all_of, call, compare
from symbolic.prover.context import Context, remembered
from symbolic.prover.facts import Fact, Routine
from symbolic.prover.instances import follows, numbers_in, relevant, stand_ins
from symbolic.prover.logarithms import tangents
from symbolic.prover.multiples import Multiple
from symbolic.prover.programme import Column, coefficients
from symbolic.prover.rewriting import simple, symmetries, totals
from symbolic.prover.signs import evident, in_range, nonnegative_product, sign
from symbolic.tactics.monomials import (
    SUMS,
    Index,
    Match,
    Opened,
    comparison,
    conditions_and_conclusion,
    depth_of_sums,
    general_variables,
    is_general,
    symbols_of,
    times,
    without,
)

_MAX_COMPLETIONS = 16
_MAX_MONOMIALS_OF_A_FACT = 60


class Reach(NamedTuple):
    rounds: int
    columns: int
    has_products: bool = False
    """Whether a weight may be a fact's gap, such as 1 - beta, as well as a product of atoms."""


class Candidates:
    """The multiples that bear on one gap. They are made round by round, as they are asked for."""

    def __init__(self, context: Context, gap: Term, has_products: bool) -> None:
        self._context, self._has_products = context, has_products
        self.target = simple(context, gap)
        self.found: list[tuple[Multiple, Polynomial]] = []
        self._keys: set[tuple[object, bool]] = set()
        self.monomials = dict.fromkeys(self.target, 0)
        """The round in which each came in."""
        self._deepest = max([4, *(depth_of_sums(times(monomial)) + 1 for monomial in self.target)])
        self._expanded: set[Monomial] = set()
        atoms = context.view.atoms(gap)
        self._members = list(dict.fromkeys([*context.members_of(gap), *context.members]))
        self._numbers = [*numbers_in(context, atoms), *_means(context, atoms)]
        self._keep(Multiple((), ONE, is_routine=True), 0)
        for monomial in self.target:
            self._keep_sign(monomial)

    def extend(self, rounds: int, columns: int) -> None:
        for turn in range(rounds):
            for monomial in [m for m, since in self.monomials.items() if since == turn]:
                if len(self.found) < columns and monomial not in self._expanded:
                    for multiple in self._suggested(monomial):
                        self._keep(multiple, turn + 1)
                    self._expanded.add(monomial)

    def _keep(self, multiple: Multiple, turn: int) -> None:
        if depth_of_sums(self._context.view.unfolded(multiple.gap)) > self._deepest:
            return
        polynomial = simple(self._context, multiple.gap)
        if polynomial and (key := (frozenset(polynomial.items()), multiple.is_equation)) not in self._keys:
            self._keys.add(key)
            self.found.append((multiple, polynomial))
            for monomial in [monomial for monomial in polynomial if monomial not in self.monomials]:
                self.monomials[monomial] = turn
                self._keep_sign(monomial)

    def _keep_sign(self, monomial: Monomial) -> None:
        indices, factors = self._context.algebra.opened(monomial)
        if (signs := nonnegative_product(self._context, factors)) is not None:
            self._keep(Multiple(indices, times(factors), uses=signs), self.monomials.get(monomial, 0))

    def _suggested(self, monomial: Monomial) -> Iterator[Multiple]:
        context = self._context
        yield from _about_indicators(context, context.algebra.opened(monomial))
        if monomial in self.target:
            yield from tangents(context, monomial, [*self.target])
        present = symbols_of(times(monomial))
        for fact in context.facts:
            own = symbols_of(context.view.unfolded(fact.statement))
            for pattern in _patterns(context, fact) if not own or own & present else ():
                if symbols_of(times(pattern)) <= present:
                    for match in context.algebra.matches(pattern, monomial):
                        for completed in islice(self._completed(fact, match), _MAX_COMPLETIONS):
                            yield from self._multiples(fact.at(completed.values), completed)

    def _completed(self, fact: Fact, match: Match) -> Iterator[Match]:
        """With values for the other variables. One of them may also be averaged against a total."""
        context, (values, cofactors, indices) = self._context, match
        missing = [label for label in fact.variables if label not in values]
        at_hand = [*(index.variable for index in indices), *context.members_of(*values.values())]
        inside = numbers_in(context, cofactors)
        terms = list(dict.fromkeys([*at_hand, *inside, *self._members, *self._numbers]))
        for choice in product(*(stand_ins(context, label, terms) for label in missing)):
            yield match._replace(values=values | dict(zip(missing, choice, strict=True)))
        if len(missing) == 1 and len(indices) < 2:
            for total in weights(context, terms):
                beside = (*cofactors, *values.values(), *(index.variable for index in indices))
                if not any(label.startswith("?mean") for term in beside for label in term.names):
                    own, factors = context.algebra.opened((total,), "?mean")
                    if len(own) == 1 and context.algebra.fits(own[0].variable, missing[0]):
                        yield Match(
                            values | {missing[0]: own[0].variable}, cofactors + factors, indices + own
                        )

    def _multiples(self, instance: Fact, match: Match) -> Iterator[Multiple]:
        context = self._context
        conditions, conclusion = conditions_and_conclusion(instance.statement)
        found = comparison(context.algebra, conclusion)
        assert found
        is_equation = found.relation == "=="
        factors = [(times(match.cofactors), ())] if is_equation else list(self._weights(match.cofactors))
        for switch, reasons in switches(context, conditions, match.indices) if factors else ():
            for weight, signs in factors:
                uses = (instance, *reasons, *signs)
                yield Multiple(match.indices, found.larger, found.smaller, weight * switch, uses, is_equation)

    def _weights(self, cofactors: Monomial) -> Iterator[tuple[Term, tuple[Fact, ...]]]:
        """Non-negative terms in which this product occurs."""
        if (signs := nonnegative_product(self._context, cofactors)) is not None:
            yield times(cofactors), signs
        for atom in dict.fromkeys(cofactors):
            rest = without(cofactors, [atom]) or ()
            if (self._has_products or atom.op == "if") and (
                signs := nonnegative_product(self._context, rest)
            ) is not None:
                yield from (
                    (times(rest) * gap, (*signs, bound)) for gap, bound in bounds(self._context, atom)
                )


@remembered
def bounds(context: Context, atom: Term) -> list[tuple[Term, Fact]]:
    """Short non-negative terms in which the atom occurs, such as 1 - beta, each with its reason."""
    if atom.op == "if":
        return [(call("if", call("not", atom.args[0]), 1, 0), Routine(compare(atom, "<=", 1)))]
    found = []
    for fact in context.facts:
        shown = comparison(context.algebra, fact.statement)
        if shown and shown.relation != "==" and shown.gap.size < 12:
            if len(polynomial := context.polynomial(shown.gap)) == 2:
                for pattern in (monomial[0] for monomial in polynomial if len(monomial) == 1):
                    for values in context.algebra.atom_matches(pattern, atom) if pattern.op != "name" else ():
                        if set(fact.variables) <= values.keys():
                            found.append((substitute(shown.gap, values), fact.at(values)))
    return found


def weights(context: Context, members: Sequence[Term]) -> Iterator[Term]:
    """The sums whose total is a number, at these members."""
    for (total,), _ in totals(context):
        if set(simple(context, total)) == {()}:
            labels = general_variables(total)
            choices = ([m for m in members if context.algebra.fits(m, label)] for label in labels)
            for choice in islice(product(*choices), 4):
                at_choice = context.polynomial(substitute(total, dict(zip(labels, choice, strict=True))))
                yield from (m[0] for m in at_choice if len(at_choice) == len(m) == 1 and m[0].op in SUMS)


def _means(context: Context, atoms: Sequence[Term]) -> list[Term]:
    """The sums of plain numbers in the facts and the goal, at which a tangent may be wanted."""
    everywhere = [*atoms, *(atom for fact in context.facts for atom in context.view.atoms(fact.statement))]
    sums = [atom for atom in dict.fromkeys(everywhere) if atom.op in SUMS and not general_variables(atom)]
    signatures = context.algebra.symbols
    return [s for s in sums if not any(REAL in signatures[symbol].arguments for symbol in symbols_of(s))]


@remembered
def _patterns(context: Context, fact: Fact) -> list[Monomial]:
    """The monomials by which the fact is to be recognised."""
    conditions, conclusion = conditions_and_conclusion(fact.statement)
    found = comparison(context.algebra, conclusion)
    if not found or any(rule.fact is fact for rule in (*totals(context), *symmetries(context))):
        return []
    polynomial = simple(context, found.gap)
    is_sign = (
        not conditions and len(polynomial) == 1 and found.relation != "==" and min(polynomial.values()) > 0
    )
    if len(polynomial) > _MAX_MONOMIALS_OF_A_FACT or (is_sign and len(next(iter(polynomial))) == 1):
        return []
    return [
        m
        for m in polynomial
        if m and not any(atom.op == "name" and is_general(str(atom.label)) for atom in m)
    ]


def switches(
    context: Context, conditions: Sequence[Term], indices: Sequence[Index]
) -> Iterator[tuple[Term, tuple[Fact, ...]]]:
    """A factor that is 0 where the conditions fail, and not negative where they hold."""
    shown = [_met(context, condition, tuple(indices)) for condition in conditions]
    reasons = tuple(filter(None, shown))
    open_ = [condition for condition, reason in zip(conditions, shown, strict=True) if not reason]
    if not open_:
        yield ONE, reasons
    elif len(open_) <= 2:
        yield call("if", all_of(open_), 1, 0), reasons
        found = comparison(context.algebra, open_[0])
        if len(open_) == 1 and found and found.relation == ">" and found.smaller == ZERO:
            if nonnegative := sign(context, found.larger):
                yield found.larger, (*reasons, nonnegative)


@remembered
def _met(context: Context, condition: Term, indices: tuple[Index, ...]) -> Fact | None:
    ranges = in_range(index for index in indices if index.label in condition.names)
    if not ranges:
        return evident(context, condition)
    return follows(context, condition, [*ranges, *relevant(context, [condition], 0)], Routine)


def _about_indicators(context: Context, opened: Opened) -> Iterator[Multiple]:
    """[c] <= 1, and [0 < t]*t is at least 0 and at least t."""
    indices, factors = opened
    for indicator in dict.fromkeys(factor for factor in factors if factor.op == "if"):
        rest = without(factors, [indicator]) or ()
        if (signs := nonnegative_product(context, rest)) is not None:
            yield Multiple(indices, ONE, indicator, times(rest), signs)
        if indicator.args[0].op == "<":
            value = indicator.args[0].args[1]
            for monomial in context.polynomial(value):
                weight = without(rest, monomial)
                if weight is not None and (signs := nonnegative_product(context, weight)) is not None:
                    for least in (ZERO, value):
                        yield Multiple(indices, call("max", value, 0), least, times(weight), signs)


@remembered
def candidates(context: Context, gap: Term, has_products: bool) -> Candidates:
    return Candidates(context, gap, has_products)


def combination(
    context: Context, gap: Term, reach: Reach, *, is_equation: bool = False
) -> list[Multiple] | None:
    """Multiples whose gaps add up to this one, once simplified."""
    pool, tried = candidates(context, gap, reach.has_products), -1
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
