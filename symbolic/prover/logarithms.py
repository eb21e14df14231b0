"""What lies behind the inequalities of information: log(y) <= y - 1, for a ratio y of the goal's terms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, permutations, product

from symbolic.kernel.normal import Monomial, Polynomial, combined, times
from symbolic.kernel.syntax import substitute
from symbolic.language.terms import ZERO, Term, call
from symbolic.prover.context import Context
from symbolic.prover.factoring import factored
from symbolic.prover.facts import Fact
from symbolic.prover.multiples import Multiple
from symbolic.prover.signs import nonnegative_product, sign
from symbolic.prover.terms_of_sums import term_of
from symbolic.tactics.monomials import Index, without

_MAX_ARGUMENTS = 4


def tangents(context: Context, monomial: Monomial, gap: Polynomial) -> Iterator[Multiple]:
    """Weighted by what stands beside a logarithm in the monomial, or in the whole gap."""
    indices, factors = context.algebra.opened(monomial)
    for logarithm in dict.fromkeys(factor for factor in factors if factor.op == "log"):
        beside, own = without(factors, [logarithm]) or (), logarithm.args[0]
        arguments = islice(dict.fromkeys([own, *_arguments(context, gap, indices)]), _MAX_ARGUMENTS)
        positive = {argument: reason for argument in arguments if (reason := sign(context, argument, ">"))}
        if own not in positive:
            continue
        if (signs := nonnegative_product(context, beside)) is not None:
            yield from _weighted(context, Multiple(indices, ZERO, weight=times(beside), uses=signs), positive)
        whole = _coefficient(context, gap, indices, logarithm)
        for weight in (
            (times(factored(whole)), times(factored(combined([(-1, whole)])))) if len(whole) > 1 else ()
        ):
            if reason := sign(context, weight):
                yield from _weighted(
                    context, Multiple(indices, ZERO, weight=weight, uses=(reason,)), positive
                )


def _coefficient(context: Context, gap: Polynomial, indices: Sequence[Index], logarithm: Term) -> Polynomial:
    """What multiplies the logarithm in those of the gap's sums that have these indices."""
    opened = ((context.algebra.opened(monomial), value) for monomial, value in gap.items())
    return combined(
        (value, context.polynomial(times(without(factors, [logarithm]) or ())))
        for (own, factors), value in opened
        if own == indices and logarithm in factors
    )


def _weighted(context: Context, blank: Multiple, positive: Mapping[Term, Fact]) -> Iterator[Multiple]:
    """The bounds that involve the first argument, with the indices and the weight of `blank`."""
    own, *others = positive

    def bound(larger: Term, smaller: Term, *uses: Fact) -> Multiple:
        return replace(blank, larger=larger, smaller=smaller, uses=(*uses, *blank.uses))

    for other in others:
        for u, v in ((own, other), (other, own)):
            if order := _is_a_term_of(context, u, v):
                law = context.view.lemma("log_increasing", u=u, v=v)
                yield bound(call("log", v), call("log", u), law, order, positive[u])
            if any(len(context.polynomial(argument)) > 1 for argument in (u, v)):  # log(v/u) will not split
                uses = context.view.lemma("log_tangent", u=u, v=v), positive[u], positive[v]
                yield bound(v / u - 1, call("log", v) - call("log", u), *uses)
    for powers in sorted(product((0, 1, -1), repeat=len(positive)), key=lambda p: sum(map(abs, p))):
        if powers[0]:
            chosen = {argument: power for argument, power in zip(positive, powers, strict=True) if power}
            ratio = times(a if power > 0 else call("div", 1, a) for a, power in chosen.items())
            law = context.view.lemma("log_bounds", u=ratio)
            yield bound(ratio - 1, call("log", ratio), law, *(positive[a] for a in chosen))


def _is_a_term_of(context: Context, term: Term, total: Term) -> Fact | None:
    """And so at most the total."""
    bound = term_of(context, total) if total.op == "sum" else None
    own = [label for label in bound.variables if label not in total.names] if bound else []
    for member in context.members_of(term) if len(own) == 1 else ():
        instance = bound.at({own[0]: member}) if bound and context.algebra.fits(member, own[0]) else None
        if instance and context.polynomial(instance.statement.args[0]) == context.polynomial(term):
            return instance
    return None


def _arguments(context: Context, gap: Polynomial, indices: Sequence[Index]) -> Iterator[Term]:
    """Those of the gap's logarithms at these indices, and exponentials whose logarithm is in the gap."""
    exponentials: list[Term] = []
    for monomial in gap:
        own, factors = context.algebra.opened(monomial)
        for factor in (factor for factor in factors if factor.op == "log"):
            labels = [index.label for index in own if index.label in factor.names]
            for chosen in permutations(indices, len(labels)):
                values = {label: index.variable for label, index in zip(labels, chosen, strict=True)}
                if all(context.algebra.fits(value, label) for label, value in values.items()):
                    yield (argument := context.algebra.normal(substitute(factor.args[0], values)))
                    exponentials += _exponentials(context, argument, indices)
    for fact in (fact for fact in context.facts if not fact.variables):
        for atom in context.view.atoms(fact.statement):
            exponentials += _exponentials(context, atom, indices) if atom.op == "sum" else ()
    yield from exponentials


def _exponentials(context: Context, argument: Term, indices: Sequence[Index]) -> Iterator[Term]:
    """The terms of a partition function, at these indices."""
    for monomial in context.polynomial(argument):
        own, factors = context.algebra.opened(monomial)
        if [index.domain for index in own] == [index.domain for index in indices]:
            values = {a.label: b.variable for a, b in zip(own, indices, strict=True)}
            yield from (context.algebra.normal(substitute(f, values)) for f in factors if f.op == "exp")
