"""Simplifying a polynomial: totals such as sum(x: P(i,x)) = 1, symmetries, and fractions that cancel."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from symbolic.kernel.normal import APPLICATIONS, Monomial, Polynomial, as_sum, combined, times
from symbolic.kernel.syntax import symbols_in
from symbolic.language.terms import Term, compare, rewrite
from symbolic.language.text import to_text
from symbolic.prover.context import Context, remembered
from symbolic.prover.facts import Fact, Inference
from symbolic.prover.identities import RewriteRule, rule_for
from symbolic.prover.multiples import Multiple
from symbolic.tactics.matching import parts_of
from symbolic.tactics.monomials import SUMS, depth_of_sums

_MAX_ARRANGEMENTS = 16
_DEEPEST_TO_REARRANGE = 3
_MAX_STEPS = 400


class _Rewrite(NamedTuple):
    """The monomial is the multiple's gap, which is 0, plus the rest."""

    multiple: Multiple
    rest: Polynomial


@remembered
def totals(context: Context) -> list[RewriteRule]:
    """The equations that give the value of a sum by constants."""
    rules = []
    for fact, sides in context.comparisons:
        if sides.relation == "==" and context.view.sums_in([fact.statement]):
            varying = [m for m in context.polynomial(sides.gap) if any(atom.args for atom in m)]
            if len(varying) == 1 and len(varying[0]) == 1 and varying[0][0].op in SUMS:
                rules += [RewriteRule(varying[0], fact)] * (set(fact.variables) <= varying[0][0].names)
    return rules


@remembered
def symmetries(context: Context) -> list[RewriteRule]:
    """The equations that only rearrange the arguments of a symbol, perhaps with a change of sign."""
    rules = []
    for fact in context.facts:
        if fact.statement.op == "==" and len(atoms := context.view.atoms(fact.statement)) == 2:
            alike = all(atom.op == "apply" and atom.label == atoms[0].label for atom in atoms)
            if alike and sorted(map(repr, atoms[0].args)) == sorted(map(repr, atoms[1].args)):
                gap = context.polynomial(fact.statement.args[0] - fact.statement.args[1])
                if set(gap) == {(atom,) for atom in atoms} and len({*map(abs, gap.values())}) == 1:
                    rules += [RewriteRule(atoms[:1], fact)] * bool(fact.variables)
    return rules


def simplified(context: Context, polynomial: Polynomial) -> Polynomial:
    return combined((weight, _simplest(context, monomial)) for monomial, weight in polynomial.items())


def simple(context: Context, term: Term) -> Polynomial:
    return simplified(context, context.polynomial(term))


def _simplest(context: Context, monomial: Monomial) -> Polynomial:
    found = _settled(context, monomial)
    return {monomial: Fraction(1)} if found is None else found


@remembered
def _settled(context: Context, monomial: Monomial) -> Polynomial | None:
    found = _rewrite(context, monomial)
    return found and simplified(context, found.rest)


def simplifications(context: Context, polynomial: Polynomial) -> list[Multiple]:
    """Equations whose gaps add up to the polynomial less its simplified form."""
    multiples = []
    for _ in range(_MAX_STEPS):
        steps = ((monomial, _rewrite(context, monomial)) for monomial in polynomial)
        monomial, found = next((step for step in steps if step[1]), ((), None))
        if not found:
            break
        weight = polynomial[monomial]
        multiples.append(found.multiple.scaled(weight))
        polynomial = combined([(1, polynomial), (-weight, {monomial: Fraction(1)}), (weight, found.rest)])
    return multiples


def concluded(context: Context, goal: Term, gap: Term, parts: Sequence[Multiple] = ()) -> Inference:
    """The goal, where its gap simplifies to what the parts' gaps add up to."""
    rest = combined([(1, context.polynomial(gap)), *((-1, context.polynomial(part.gap)) for part in parts)])
    return Inference(goal, tuple(part.fact() for part in (*parts, *simplifications(context, rest))))


def value_of(context: Context, term: Term) -> Fact | None:
    """That the term equals its simplified form, if that is another."""
    polynomial = context.polynomial(term)
    if (simpler := simplified(context, polynomial)) == polynomial:
        return None
    statement = compare(term, "==", as_sum(simpler))
    return Inference(statement, concluded(context, statement, term - statement.args[1]).uses)


@remembered
def _rewrite(context: Context, monomial: Monomial) -> _Rewrite | None:
    factors = context.algebra.opened(monomial).factors
    identities = (rule for atom in dict.fromkeys(factors) if atom.args and (rule := _about(context, atom)))
    for rule in chain(totals(context) or (), identities):
        for found in _rewrites(context, rule, monomial):
            if monomial not in found.rest:
                return found
    return _rearranged(context, monomial) if depth_of_sums(times(monomial)) <= _DEEPEST_TO_REARRANGE else None


def _rewrites(context: Context, rule: RewriteRule, monomial: Monomial) -> Iterator[_Rewrite]:
    pattern, fact = rule
    if symbols_in(*pattern) <= symbols_in(*monomial):
        for values, cofactors, indices in context.algebra.matches(pattern, monomial):
            equation = fact.at(values)
            left, right = equation.statement.args
            multiple = Multiple(
                indices, left, right, times(cofactors), (equation,), is_equation=True, is_routine=True
            ).scaled(1 / _leading(context, rule))
            rest = combined([(1, {monomial: Fraction(1)}), (-1, context.polynomial(multiple.gap))])
            yield _Rewrite(multiple, rest)


@remembered
def _leading(context: Context, rule: RewriteRule) -> Fraction:
    left, right = rule.fact.statement.args
    return context.polynomial(left - right)[rule.pattern]


def _rearranged(context: Context, monomial: Monomial) -> _Rewrite | None:
    """A step toward the last in the alphabet of the monomials that the symmetries make of this one."""
    first_steps: dict[Monomial, _Rewrite | None] = {monomial: None}
    waiting = [monomial]
    while waiting and len(first_steps) < _MAX_ARRANGEMENTS:
        current = waiting.pop(0)
        for rule in symmetries(context) or ():
            for found in _rewrites(context, rule, current):
                if current == monomial and found.rest == {monomial: -1}:
                    return _Rewrite(found.multiple.scaled(Fraction(1, 2)), {})
                for other in [other for other in found.rest if other not in first_steps]:
                    first_steps[other] = first_steps[current] or found
                    waiting.append(other)
    if len(first_steps) == 1 or waiting:
        return None
    return first_steps[max(first_steps, key=lambda m: to_text(times(m)))]


@remembered
def _about(context: Context, atom: Term) -> RewriteRule | None:
    """The arguments are simplified first."""
    compared = (
        atom.args[0].args if atom.op == "if" else atom.args if atom.op in (*APPLICATIONS, "div") else ()
    )
    values = {arg: value for arg in compared if arg.args and (value := value_of(context, arg))}
    values = {
        arg: value for arg, value in values.items() if _sums_in(value.statement.args[1]) < _sums_in(arg)
    }
    if not values:
        return rule_for(context, atom)
    simpler = rewrite(atom, lambda part: values[part].statement.args[1] if part in values else part)
    return RewriteRule((atom,), Inference(compare(atom, "==", simpler), tuple(values.values())))


def _sums_in(term: Term) -> int:
    return sum(part.op in SUMS for part, _ in parts_of(term))
