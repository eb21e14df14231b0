"""Writing a polynomial as a combination of a few others, exactly, by Z3's simplex method."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import z3

from symbolic.kernel.normal import Monomial, Polynomial
from symbolic.language.smt import numeral

_EFFORT = 200_000


class Column(NamedTuple):
    polynomial: Polynomial
    has_any_sign: bool
    """Otherwise its coefficient may not be negative."""


_contexts = threading.local()


def _context() -> z3.Context:
    """One for each thread, since Z3's cannot be shared and are slow to make."""
    if not hasattr(_contexts, "own"):
        _contexts.own = z3.Context()
    return _contexts.own


def exact_coefficients(
    target: Polynomial, columns: Sequence[Column], one_of: Sequence[int] | None = None
) -> list[Fraction] | None:
    """With `one_of`, the coefficient at one of those positions must be positive."""
    rows: dict[Monomial, list[str]] = {}
    for position, column in enumerate(columns):
        for monomial, value in column.polynomial.items():
            rows.setdefault(monomial, []).append(f"(* {numeral(value)} x{position})")
    if not target.keys() <= rows.keys():
        return None
    conditions = [f"(>= x{n} 0.0)" for n, column in enumerate(columns) if not column.has_any_sign]
    for monomial, row in rows.items():
        conditions.append(f"(= (+ 0.0 {' '.join(row)}) {numeral(target.get(monomial, Fraction(0)))})")
    if one_of is not None:
        conditions.append(f"(or false false {' '.join(f'(> x{position} 0.0)' for position in one_of)})")
    declarations = "".join(f"(declare-const x{position} Real)" for position in range(len(columns)))
    solver = z3.SimpleSolver(ctx=_context())
    solver.set(rlimit=_EFFORT, ctrl_c=False)
    solver.from_string(f"{declarations}(assert (and true true {' '.join(conditions)}))")
    if solver.check() != z3.sat:
        return None
    model = solver.model()
    values = {constant.name(): model[constant].as_fraction() for constant in model.decls()}
    return [values.get(f"x{position}", Fraction(0)) for position in range(len(columns))]
