"""Writing a polynomial as a combination of a few others, exactly, by Z3's simplex method."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import z3

from symbolic.kernel.normal import Monomial, Polynomial
from symbolic.language.smt import numeral
from symbolic.tactics.monomials import SumAlgebra

_EFFORT, _MAX_SECONDS = 200_000, 3


class Column(NamedTuple):
    polynomial: Polynomial
    has_any_sign: bool
    """Otherwise its coefficient may not be negative."""


def exact_coefficients(
    algebra: SumAlgebra, target: Polynomial, columns: Sequence[Column], one_of: Sequence[int] | None = None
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
    with algebra.solvers.borrowed(f"{declarations}(assert (and true true {' '.join(conditions)}))") as solver:
        if algebra.solvers.ask(solver, _EFFORT, _MAX_SECONDS, algebra.deadline) != z3.sat:
            return None
        model = solver.model()
    unknowns = (z3.Real(f"x{position}", model.ctx) for position in range(len(columns)))
    return [model.eval(unknown, model_completion=True).as_fraction() for unknown in unknowns]
