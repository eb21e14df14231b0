"""Lining up the sums of a term, so that they can be compared term by term."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from symbolic.kernel.sorts import variable_sort
from symbolic.kernel.syntax import body_at, fresh, rebound
from symbolic.language.terms import BINDERS, ONE, ZERO, Term, add, name, rewrite, subterms
from symbolic.tactics.monomials import SUMS, Index


def ranges(term: Term) -> list[Index]:
    """Those of the sums that the normal form can move to the front, outermost first."""
    inside = {"add": term.args, "mul": term.args, **dict.fromkeys(["neg", "div", *SUMS], term.args[:1])}
    inner = [found for arg in inside.get(term.op, ()) for found in ranges(arg)]
    if term.op in SUMS:
        movable = (r for r in inner if not r.end or (term.op == "sum" and term.label not in r.end.names))
        inner = [Index.of(term), *movable]
    return list(dict.fromkeys(inner))


def opened(term: Term, wanted: Index, index: str, by_sort: bool) -> tuple[Term, Term]:
    """A body and a rest, such that the term is the sum of the body over `index`, plus the rest.

    The sums opened are those over `wanted`, or with `by_sort`, where there is none, any over the like.
    """
    present = ranges(term)
    alike = [other for other in present if other.domain == wanted.domain]
    if wanted not in present and not (by_sort and alike):
        return ZERO, term
    wanted = wanted if wanted in present else alike[0]
    if term.op == "add":
        bodies, rests = zip(*(opened(arg, wanted, index, by_sort) for arg in term.args), strict=True)
        return add(bodies), add(rests)
    if term.op in SUMS and Index.of(term) == wanted:
        return body_at(term, name(index)), ZERO
    if term.op in SUMS and term.label == index:
        term = rebound(term, fresh(index, {index, *term.names, *(other.label for other in present)}))
    position = next(n for n, arg in enumerate(term.args) if wanted in ranges(arg))
    body, rest = (
        ZERO if part == ZERO else _with_arg(term, position, part)
        for part in opened(term.args[position], wanted, index, by_sort)
    )
    return body, rest


def swaps(term: Term) -> Iterator[Term]:
    """The same term with two indices' names exchanged, throughout or in one part, to line it up anew."""
    for (a, _), (b, _) in combinations([found for found in ranges(term) if not found.end], 2):
        if variable_sort(a) == variable_sort(b) and term.names.isdisjoint((a, b)):
            yield _exchanged(term, {a: b, b: a})
    for position, arg in enumerate(term.args if term.op in ("add", "mul", "neg", "div") else ()):
        for swapped in swaps(arg):
            yield _with_arg(term, position, swapped)


def dividing_sizes(term: Term) -> list[Term]:
    """The denominators that are the size of a sort, as in a mean."""
    bottoms = (part.args[1] for part in subterms(term) if part.op == "div")
    return [bottom for bottom in bottoms if bottom.op == "sum" and bottom.args[0] == ONE]


def times(term: Term, size: Term) -> Term:
    """With the division by that size cancelled, so that a mean and a constant become two sums."""
    if term.op in ("add", "neg"):
        return term.with_args(times(arg, size) for arg in term.args)
    return term.args[0] if term.op == "div" and term.args[1] == size else term * size


def hidden_binders(term: Term, is_hidden: bool = False) -> Iterator[Term]:
    """The products, and the sums that `opened` cannot reach, such as one in a denominator."""
    if term.op in ("prod", "prod_below") or (term.op in SUMS and is_hidden):
        yield term
    elif term.op not in BINDERS:
        is_open = term.is_condition or term.op in ("add", "mul", "neg", "div")
        for position, arg in enumerate(term.args):
            yield from hidden_binders(arg, is_hidden or not is_open or (term.op, position) == ("div", 1))


def _with_arg(term: Term, position: int, arg: Term) -> Term:
    return term.with_args([*term.args[:position], arg, *term.args[position + 1 :]])


def _exchanged(term: Term, labels: dict[str, str]) -> Term:
    return rewrite(term, lambda t: Term(t.op, t.args, labels.get(str(t.label), t.label)))
