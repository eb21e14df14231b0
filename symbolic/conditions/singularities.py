"""Removable singularities, such as that of (exp(y) − exp(x))/(y − x), removed by the mean value theorem."""

from __future__ import annotations

from contextlib import suppress
from itertools import permutations

from symbolic.conditions.bisection import encloser_on
from symbolic.conditions.outcome import Domain
from symbolic.language.algebra import cancels
from symbolic.language.calculus import NotSmooth, derivative
from symbolic.language.terms import Term, any_of, as_term, between, call, compare, name, rewrite, substitute

_HIGHEST_ORDER = 3
_MAX_NODES = 200


def by_mean_values(claim: Term, domain: Domain) -> tuple[Term, Domain] | None:
    """A claim that implies this one, with a quotient of derivatives for each quotient that can be 0/0."""
    box, conditions = dict(domain.box), []

    def replaced(node: Term) -> Term:
        if node.op != "div" or node.size > _MAX_NODES or not node.names <= domain.box.keys():
            return node
        if node.args[0] == node.args[1] or encloser_on(domain.box).truth(compare(node.args[1], "!=", 0)):
            return node
        starts = [(key, name(other)) for key, other in permutations(sorted(node.names), 2)]
        starts += [(key, as_term(end)) for key in sorted(node.names) for end in domain.box[key]]
        for key, start in starts:
            if all(domain.box[other] == domain.box[key] for other in start.names) and (
                slopes := _quotient_of_slopes(node, key, start, domain)
            ):
                word, end = f"mean {len(box)}", name(key)
                box[word] = domain.box[key]
                conditions.append(any_of([between(start, name(word), end), between(end, name(word), start)]))
                one = call("div", end - start, end - start)  # it is undefined just where the quotient is
                return substitute(slopes, {key: name(word)}) * one
        return node

    smooth = rewrite(claim, replaced)
    return (smooth, Domain(box, domain.where).given(*conditions)) if conditions else None


def _quotient_of_slopes(quotient: Term, key: str, start: Term, domain: Domain) -> Term | None:
    """Cauchy's theorem: where `key` is not at `start`, the quotient is this at some point between the two.

    Both parts must vanish at the start, as must their derivatives until the divisor's is nowhere 0.
    """
    encloser, parts = encloser_on(domain.box), quotient.args
    with suppress(NotSmooth):
        for _ in range(_HIGHEST_ORDER):
            if not all(encloser.bounds(part) and cancels(substitute(part, {key: start})) for part in parts):
                return None
            top, bottom = parts = tuple(derivative(part, key) for part in parts)
            if encloser.bounds(top) and encloser.truth(compare(bottom, "!=", 0)):
                return top / bottom
    return None
