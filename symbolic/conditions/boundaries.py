"""Exact points on a boundary, such as x = log(2) for exp(x) == 2, which no solver returns."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from symbolic.errors import InputError
from symbolic.language.exact import Point, Undefined, value_at
from symbolic.language.reals import Number, Unsettled, term_of, tidy
from symbolic.language.terms import COMPARISONS, Term, compare, substitute, subterms

_MAX_NODES = 40
_MAX_EXPONENT = 1_000


def boundary_points(claim: Term, near: Point) -> Iterator[Point]:
    """SymPy's solutions for one name at a time, the others staying as in `near`. They are only candidates."""
    comparisons = [compare(node.args[1], "==", 0) if node.op == "div" else node for node in subterms(claim)]
    comparisons = [node for node in comparisons if node.op in COMPARISONS and node.size <= _MAX_NODES]
    moved = dict(near)
    for comparison in sorted(comparisons, key=lambda node: node.op not in ("==", "!=")):
        for key in sorted(comparison.names):
            others = {word: term_of(value) for word, value in near.items() if word != key}
            if _would_swell(comparison, [near[word] for word in comparison.names if word != key]):
                continue
            for solution in _solutions(substitute(comparison.args[0] - comparison.args[1], others), key):
                try:
                    value = tidy(value_at(solution, {}))
                    if abs(float(value) - float(near[key])) < 1e-6:
                        moved[key] = value
                except (Undefined, Unsettled):
                    continue
                yield {**near, key: value}
                yield dict(moved)  # two equations may have to hold at once


def _would_swell(comparison: Term, values: list[Number]) -> bool:
    """SymPy turns a multiple of a logarithm into a power and works it out, however many digits that takes."""
    has_logarithm = any(node.op in ("log", "pow") for node in subterms(comparison))
    fractions = [value for value in values if isinstance(value, Fraction)]
    return has_logarithm and any(max(abs(v.numerator), v.denominator) > _MAX_EXPONENT for v in fractions)


def _solutions(difference: Term, key: str) -> Iterator[Term]:
    import sympy

    from symbolic.language.sympy_terms import from_sympy, to_sympy

    try:
        solutions = sympy.solve(to_sympy(difference), sympy.Symbol(key, real=True), simplify=False)
    except (NotImplementedError, TypeError, ValueError):
        return
    for solution in solutions:
        try:
            yield from_sympy(solution)
        except InputError:  # complex, or in functions that the language lacks
            continue
