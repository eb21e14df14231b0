"""What can stand for a symbol when a table will not do: a candidate, an assumed equation, or a template."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, islice, pairwise, product

from symbolic.kernel.sorts import NAT, REAL, Symbol, is_finite, split_sort, variable_sort
from symbolic.kernel.syntax import Function, fresh
from symbolic.language.terms import ONE, Term, add, call, compare, name
from symbolic.structures.equations import equations, is_well_founded
from symbolic.structures.grounding import Form
from symbolic.structures.problem import Problem

MAX_FORMS = 24
_MAX_PICKS = 5_000
KNOTS = tuple(map(Fraction, ["-1", "0", "1/2", "1", "2"]))
"""Where a piecewise-linear template bends."""


def forms_to_try(problem: Problem) -> list[dict[str, Form]]:
    """Each gives a form to all the symbols that need one. The likeliest come first."""
    options: dict[str, list[Form | None]] = {}
    for symbol in problem.free:
        listed: list[Form | None] = [*problem.setting.candidates.get(symbol, ())]
        if not all(map(is_finite, problem.symbols[symbol].arguments)):
            listed += equations(problem, symbol, ["=="])
        listed += _templates(problem, symbol)
        if NAT in problem.symbols[symbol].arguments:
            listed += equations(problem, symbol, ["<=", ">="])
        if listed != [None]:
            options[symbol] = listed
    counts = [len(listed) for listed in options.values()]
    given = [len(problem.setting.candidates.get(symbol, ())) for symbol in options]
    # A candidate is likelier than a template, and templates of one kind often go together.
    costs = {
        pick: sum(k / 4 if k < most else k for k, most in zip(pick, given, strict=True))
        for pick in islice(product(*map(range, counts)), _MAX_PICKS)
    }
    for k in range(max(counts, default=0)):
        alike = tuple(min(k, count - 1) for count in counts)
        costs[alike] = min(costs.get(alike, 2 * k), 1.25 * k + 0.5)
    picks = sorted(costs, key=costs.__getitem__)
    chosen = (
        {symbol: form for symbol, k in zip(options, pick, strict=True) if (form := options[symbol][k])}
        for pick in picks
    )
    return list(islice((forms for forms in chosen if is_well_founded(problem.setting, forms)), MAX_FORMS))


def _templates(problem: Problem, symbol: str) -> Iterator[Function | None]:
    """None is a plain table. The coefficients of the others are new tables over the symbol's indices."""
    arguments, result = problem.symbols[symbol]
    parameters: tuple[str, ...] = ()
    for sort in arguments:
        stem = "i" if is_finite(sort) else "n" if sort == NAT else "u"
        parameters += (fresh(f"{stem}:{sort}", parameters),)
    indices = [v for v in parameters if is_finite(variable_sort(v)) or variable_sort(v) == NAT]
    times = [name(v) for v in indices if variable_sort(v) == NAT]
    reals = [name(v) for v in parameters if variable_sort(v) == REAL]
    vectors = [name(v) for v in parameters if v not in indices and name(v) not in reals]

    def coefficient(over: list[str] = indices) -> Term:
        table = problem.new_name(f"{symbol}_")
        problem.symbols[table] = Symbol(tuple(map(variable_sort, over)), result)
        return Term("apply", tuple(map(name, over)), table)

    def combined(*features: Term) -> Function:
        return Function(parameters, add(coefficient() * feature for feature in features))

    yield combined(ONE) if reals or vectors else None
    if result not in (REAL, NAT):
        return
    if times and not (reals or vectors):
        timeless = [v for v in indices if variable_sort(v) != NAT]
        yield Function(parameters, coefficient() * coefficient([]) ** times[0])
        yield Function(parameters, coefficient() + coefficient(timeless) * times[0])
        if result == REAL:
            yield Function(parameters, coefficient() / (times[0] + 1))
    if result == NAT:
        return
    if vectors:
        parts = [coefficient(), *(coefficient() * u for u in reals)]
        for vector in vectors:
            domain, values = split_sort(variable_sort(vector.label)) or ("", "")
            if values == REAL:
                index = fresh(f"j:{domain}", parameters)
                parts.append(
                    Term("sum", (coefficient([*indices, index]) * call("at", vector, name(index)),), index)
                )
        yield Function(parameters, add(parts))
    elif reals:
        yield combined(ONE, *reals)
        yield combined(
            ONE, *reals, *(u * v if u != v else u**2 for u, v in combinations_with_replacement(reals, 2))
        )
        if reals[1:]:
            yield combined(ONE, *reals, *(call("max", v - u, 0) for u, v in combinations(reals, 2)))
        pieces = [call("clip", u, low, high) for u in reals for low, high in pairwise(KNOTS)]
        ends = [end for u in reals for end in (call("min", u, KNOTS[0]), call("max", u, KNOTS[-1]))]
        yield combined(ONE, *pieces)
        yield combined(ONE, *pieces, *ends)
        yield combined(ONE, *(call("if", compare(u, ">=", knot), 1, 0) for u in reals for knot in KNOTS))
