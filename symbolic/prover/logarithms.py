"""What lies behind the inequalities of information: log(y) <= y - 1, for a ratio y of the goal's terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product

from symbolic.kernel.normal import Monomial
from symbolic.kernel.syntax import substitute
from symbolic.language.terms import Term, call
from symbolic.prover.context import Context
from symbolic.prover.facts import Fact
from symbolic.prover.multiples import Multiple
from symbolic.prover.signs import nonnegative_product, sign
from symbolic.prover.terms_of_sums import term_of
from symbolic.tactics.monomials import Index, times, without

_MAX_ARGUMENTS = 4


def tangents(context: Context, monomial: Monomial, gap: Sequence[Monomial]) -> Iterator[Multiple]:
    """Weighted by what stands beside a logarithm in the monomial."""
    indices, factors = context.algebra.opened(monomial)
    for logarithm in dict.fromkeys(factor for factor in factors if factor.op == "log"):
        weight = without(factors, [logarithm]) or ()
        if (signs := nonnegative_product(context, weight)) is None:
            continue
        arguments = dict.fromkeys([logarithm.args[0], *_arguments(context, gap, indices, weight)])
        positive = {a: reason for a in islice(arguments, _MAX_ARGUMENTS) if (reason := sign(context, a, ">"))}
        for other in (
            other for other in positive if other != logarithm.args[0] and logarithm.args[0] in positive
        ):
            for u, v in ((logarithm.args[0], other), (other, logarithm.args[0])):
                if order := _is_a_term_of(context, u, v):
                    uses = (context.view.lemma("log_increasing", u=u, v=v), order, positive[u], *signs)
                    yield Multiple(indices, call("log", v), call("log", u), times(weight), uses)
        for powers in sorted(product((0, 1, -1), repeat=len(positive)), key=lambda p: sum(map(abs, p))):
            if powers and powers[0]:
                chosen = [
                    (argument, power) for argument, power in zip(positive, powers, strict=True) if power
                ]
                ratio = times(
                    argument if power > 0 else call("div", 1, argument) for argument, power in chosen
                )
                uses = (context.view.lemma("log_bounds", u=ratio), *signs, *(positive[a] for a, _ in chosen))
                yield Multiple(indices, ratio - 1, call("log", ratio), times(weight), uses)


def _is_a_term_of(context: Context, term: Term, total: Term) -> Fact | None:
    """And so at most the total."""
    bound = term_of(context, total) if total.op == "sum" else None
    own = [label for label in bound.variables if label not in total.names] if bound else []
    for member in context.members_of(term) if len(own) == 1 else ():
        instance = bound.at({own[0]: member}) if bound and context.algebra.fits(member, own[0]) else None
        if instance and context.polynomial(instance.statement.args[0]) == context.polynomial(term):
            return instance
    return None


def _arguments(
    context: Context, gap: Sequence[Monomial], indices: Sequence[Index], weight: Monomial
) -> Iterator[Term]:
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
