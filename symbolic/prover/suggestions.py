"""The multiples of facts that a monomial suggests: those in which it occurs, so that they might cancel it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from symbolic.kernel.normal import Monomial, times
from symbolic.kernel.sorts import NUMBERS, REAL, variable_sort
from symbolic.kernel.syntax import Function, substitute, symbols_in
from symbolic.language.terms import ONE, ZERO, Term, all_of, call, compare, subterms
from symbolic.prover.context import Context, remembered, stepped_in
from symbolic.prover.facts import Cited, Fact, Routine
from symbolic.prover.instances import follows, numbers_in, relevant, stand_ins
from symbolic.prover.logarithms import tangents
from symbolic.prover.multiples import Multiple
from symbolic.prover.rewriting import simple, symmetries, totals
from symbolic.prover.signs import evident, in_range, nonnegative_product, nonnegative_sums, sign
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
    summed,
    without,
)

_MAX_COMPLETIONS = 16
_LONGEST_BOUND = 12
_MAX_MONOMIALS_OF_A_FACT = 60


class Suggestions:
    def __init__(self, context: Context, gap: Term, has_products: bool) -> None:
        self._context, self._gap, self._has_products = context, gap, has_products
        self._target = simple(context, gap)
        atoms = context.view.atoms(gap)
        self._at_hand = [
            *context.members_of(gap),
            *context.members,
            *numbers_in(context, atoms),
            *_means(context, atoms),
        ]

    def for_monomial(self, monomial: Monomial) -> Iterator[Multiple]:
        opened = self._context.algebra.opened(monomial)
        yield from _about_indicators(self._context, opened)
        yield from _telescoped(self._context, opened, self._gap)
        if monomial in self._target:
            yield from tangents(self._context, monomial, self._target)
            yield from _about_quotients(self._context, opened)
        for fact, pattern, match in self._matches(monomial):
            for completed in islice(self._completed(fact, pattern, match), _MAX_COMPLETIONS):
                yield from self._multiples(fact, completed, completed == match and _is_cited(fact))

    def hints(self, monomial: Monomial) -> Iterator[Term]:
        """The multiples of bounds whatever the sign of their weight. They only bring in terms."""
        for fact, _, (values, cofactors, indices) in self._matches(monomial):
            sides = comparison(self._context.algebra, fact.statement)
            if sides and isinstance(fact.origin, Cited) and set(fact.variables) <= values.keys():
                yield summed(indices, times(cofactors) * substitute(sides.gap, values))

    def summed_facts(self) -> Iterator[Multiple]:
        """Each fact about sums, added up over its variable, or else multiplied by a constant of the gap."""
        context = self._context
        parts = (part for monomial in self._target for part in subterms(times(monomial)))
        constants = dict.fromkeys(part for part in parts if part.op == "apply" and not part.args)
        for fact, sides in context.comparisons:
            if not depth_of_sums(context.view.unfolded(sides.gap)):
                continue
            whole = Multiple((), sides.larger, sides.smaller, ONE, (fact,), sides.relation == "==")
            if fact.is_on_one_sort:
                yield replace(whole, indices=(Index(fact.variables[0]),))
            for constant in () if fact.variables else constants:
                if context.algebra.sort(constant) == REAL and (reason := sign(context, constant)):
                    yield replace(whole, weight=constant, uses=(fact, reason))

    def _matches(self, monomial: Monomial) -> Iterator[tuple[Fact, Monomial, Match]]:
        context, present = self._context, symbols_in(*monomial)
        for fact in context.facts:
            own = symbols_in(context.view.unfolded(fact.statement))
            for pattern in _patterns(context, fact) if not own or own & present else ():
                if symbols_in(*pattern) <= present:
                    yield from (
                        (fact, pattern, match) for match in context.algebra.matches(pattern, monomial)
                    )

    def _completed(self, fact: Fact, pattern: Monomial, match: Match) -> Iterator[Match]:
        """With values for the other variables. One of them may also be averaged against a total."""
        context, (values, cofactors, indices) = self._context, match
        missing = [label for label in fact.variables if label not in values]
        is_tangent = pattern[0].op == "exp" or not fact.is_from_library
        if sum(variable_sort(label) in NUMBERS for label in missing) > is_tangent:
            return
        inside = [*(index.variable for index in indices), *context.members_of(*values.values())]
        terms = list(dict.fromkeys([*inside, *numbers_in(context, cofactors), *self._at_hand]))
        for choice in product(*(stand_ins(context, label, terms) for label in missing)):
            yield match._replace(values=values | dict(zip(missing, choice, strict=True)))
        is_averaged = any(label.startswith("?mean") for term in terms for label in term.names)
        for total in (
            weights(context, terms) if len(missing) == 1 and len(indices) < 2 and not is_averaged else ()
        ):
            own, factors = context.algebra.opened((total,), "?mean")
            if len(own) == 1 and context.algebra.fits(own[0].variable, missing[0]):
                yield Match(values | {missing[0]: own[0].variable}, cofactors + factors, indices + own)

    def _multiples(self, fact: Fact, match: Match, is_plain: bool) -> Iterator[Multiple]:
        context, instance = self._context, fact.at(match.values)
        conditions, conclusion = conditions_and_conclusion(instance.statement)
        sides = comparison(context.algebra, conclusion)
        assert sides
        is_equation, beside = sides.relation == "==", times(match.cofactors)
        factors = [(beside, ())] if is_equation else list(self._weights(match.cofactors))
        for switch, reasons in switches(context, conditions, match.indices) if factors else ():
            for weight, signs in factors if switch == ONE or not fact.is_from_library else ():
                uses = (instance, *reasons, *signs)
                multiple = Multiple(
                    match.indices, sides.larger, sides.smaller, weight * switch, uses, is_equation
                )
                yield replace(multiple, is_plain=is_plain and multiple.weight == beside)
                if switch.op == "apply" and switch in match.cofactors and weight == beside:
                    yield replace(multiple, weight=weight)  # it is 0 already where the condition fails
        for side in (sides.larger, sides.smaller) if is_equation and not conditions else ():
            for written in nonnegative_sums(context, side):
                yield from self._in_place(written, side, match)

    def _in_place(self, written: Multiple, side: Term, match: Match) -> Iterator[Multiple]:
        """A non-negative sum in one side of an equation, with the factors that stand beside it there."""
        own = next(iter(self._context.polynomial(written.gap)))
        for monomial in self._context.polynomial(side):
            if (beside := without(monomial, own)) is not None:
                factors = (*match.cofactors, *beside)
                if (signs := nonnegative_product(self._context, factors)) is not None:
                    indices = (*match.indices, *written.indices)
                    yield replace(
                        written, indices=indices, weight=times(factors), uses=(*written.uses, *signs)
                    )

    def _weights(self, cofactors: Monomial) -> Iterator[tuple[Term, tuple[Fact, ...]]]:
        """Non-negative terms in which this product occurs."""
        context = self._context
        if (signs := nonnegative_product(context, cofactors)) is not None:
            yield times(cofactors), signs
        for atom in (atom for atom in dict.fromkeys(cofactors) if self._has_products or atom.op == "if"):
            rest = without(cofactors, [atom]) or ()
            if (signs := nonnegative_product(context, rest)) is not None:
                yield from ((times(rest) * gap, (*signs, bound)) for gap, bound in bounds(context, atom))


def _is_cited(fact: Fact) -> bool:
    """Whether it is one of the file's facts, or a plain piece of one."""
    is_piece = fact.statement in subterms(fact.origin.statement)
    return isinstance(fact.origin, Cited) and not fact.is_from_library and is_piece


@remembered
def bounds(context: Context, atom: Term) -> list[tuple[Term, Fact]]:
    """Short non-negative terms in which the atom occurs, such as 1 - beta, each with its reason."""
    if atom.op == "if":
        return [(call("if", call("not", atom.args[0]), 1, 0), Routine(compare(atom, "<=", 1)))]
    found = []
    for fact, sides in context.comparisons:
        if sides.relation != "==" and sides.gap.size < _LONGEST_BOUND:
            polynomial = context.polynomial(sides.gap)
            patterns = [m[0] for m in polynomial if len(polynomial) > 1 and len(m) == 1]
            matches = (
                v
                for p in patterns
                if p.op != "name" or not fact.variables
                for v in context.algebra.atom_matches(p, atom)
            )
            found += [
                (substitute(sides.gap, v), fact.at(v)) for v in matches if set(fact.variables) <= v.keys()
            ]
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
    everywhere = [*atoms, *context.view.atoms_in(fact.statement for fact in context.facts)]
    sums = [atom for atom in dict.fromkeys(everywhere) if atom.op in SUMS and not general_variables(atom)]
    signatures = context.algebra.symbols
    return [s for s in sums if not any(REAL in signatures[symbol].arguments for symbol in symbols_in(s))]


@remembered
def _patterns(context: Context, fact: Fact) -> list[Monomial]:
    """The monomials by which the fact is to be recognised."""
    conditions, conclusion = conditions_and_conclusion(fact.statement)
    found = comparison(context.algebra, conclusion)
    if not found or any(rule.fact is fact for rule in symmetries(context)):
        return []
    if any(rule.fact is fact for rule in totals(context)):  # two totals may give one sum different values
        return [m for m in context.polynomial(found.gap) if m and not any(atom.args for atom in m)]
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
        is_positivity = len(open_) == 1 and found and found.relation == ">" and found.smaller == ZERO
        if found and is_positivity and (nonnegative := sign(context, found.larger)):
            yield found.larger, (*reasons, nonnegative)


@remembered
def _met(context: Context, condition: Term, indices: tuple[Index, ...]) -> Fact | None:
    ranges = in_range(index for index in indices if index.label in condition.names)
    if not ranges:
        return evident(context, condition)
    return follows(context, condition, [*ranges, *relevant(context, [condition], 0)], Routine)


def _telescoped(context: Context, opened: Opened, gap: Term) -> Iterator[Multiple]:
    """A term that is summed over rounds may be a potential, whose changes add up to f(n) - f(0)."""
    match [index for index in opened.indices if index.end]:
        case [Index(label, Term() as end)] if not general_variables(end):
            potential = summed([index for index in opened.indices if not index.end], times(opened.factors))
            changing = [part for part in subterms(potential) if label in part.names]
            stepped = [*context.stepped, *stepped_in([gap])]
            if any(p.label in stepped for p in changing) and all(p.op != "add" for p in changing):
                lemma = context.view.lemma_for("telescoping", {"f": Function((label,), potential)})
                instance = lemma.at(dict.fromkeys(lemma.words, end))
                left, right = instance.statement.args
                yield Multiple((), left, right, uses=(instance,), is_equation=True, is_plain=True)


def _about_quotients(context: Context, opened: Opened) -> Iterator[Multiple]:
    """a^2/d >= 2*a - d, which is the tangent where a = d."""
    indices, factors = opened
    for inverse, root in product(dict.fromkeys(factors), repeat=2):
        rest = without(factors, [inverse, root, root]) if inverse.op == "div" and indices else None
        if rest is not None and (signs := nonnegative_product(context, (*rest, inverse))) is not None:
            square = (root - inverse.args[1]) ** 2
            yield Multiple(
                indices, square, weight=times((*rest, inverse)), uses=signs, remark="a sum of squares"
            )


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
