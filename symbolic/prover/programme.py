"""Writing a polynomial as a combination of others, by linear programming. The answer is checked exactly."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm

from symbolic.kernel.normal import Polynomial, combined
from symbolic.tactics.monomials import SumAlgebra
from symbolic.tactics.simplex import Column, exact_coefficients

_FEW_COLUMNS = 60
_MAX_NODES = 200
_LARGEST_DENOMINATOR = 1000
_EFFORT_TO_SET_UP = 10_000
_EFFORT_PER_ENTRY = 25


def coefficients(
    algebra: SumAlgebra,
    target: Polynomial,
    columns: Sequence[Column],
    cuts: Sequence[Mapping[int, float]] = (),
    rounded: int = 0,
) -> list[Fraction] | None:
    """Small ones, and by preference for the early columns. Weighted by a cut, they add up to 0 or more.

    The last `rounded` must be small multiples of a simple fraction, once there are cuts.
    """
    if not target:
        return [Fraction(0)] * len(columns)
    if not target.keys() <= {monomial for column in columns for monomial in column.polynomial}:
        return None
    if not cuts and len(columns) <= _FEW_COLUMNS:  # which spares most proofs the time to load SciPy
        algebra.spend(
            _EFFORT_TO_SET_UP + _EFFORT_PER_ENTRY * sum(len(column.polynomial) for column in columns)
        )
        return exact_coefficients(algebra, target, columns)
    scale = 2 * lcm(*(value.denominator for value in target.values())) if rounded else 1
    solution = _solved(algebra, {m: value * scale for m, value in target.items()}, columns, cuts, rounded)
    if solution is None:
        return None
    found = [Fraction(value).limit_denominator(_LARGEST_DENOMINATOR) / scale for value in solution]
    total = combined(
        (value, column.polynomial) for value, column in zip(found, columns, strict=True) if value
    )
    return found if total == target else None


def _solved(
    algebra: SumAlgebra,
    target: Polynomial,
    columns: Sequence[Column],
    cuts: Sequence[Mapping[int, float]],
    rounded: int,
) -> list[float] | None:
    """Each coefficient is a positive part less a negative one, so that their sizes can be added up."""
    import numpy as np
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import coo_array, hstack

    rows = {m: row for row, m in enumerate(dict.fromkeys(m for c in columns for m in c.polynomial))}
    entries = [(rows[m], n, float(value)) for n, c in enumerate(columns) for m, value in c.polynomial.items()]
    entries += [(len(rows) + row, n, value) for row, cut in enumerate(cuts) for n, value in cut.items()]
    is_round = [0] * (len(columns) - rounded) + [1] * rounded
    algebra.spend((_EFFORT_TO_SET_UP + _EFFORT_PER_ENTRY * len(entries)) * (3 if rounded else 1))
    row_numbers, column_numbers, values = zip(*entries, strict=True)
    matrix = coo_array((values, (row_numbers, column_numbers)), shape=(len(rows) + len(cuts), len(columns)))
    wanted = [float(target.get(monomial, 0)) for monomial in rows]
    largest = 8 * max(map(abs, wanted)) if rounded else np.inf
    result = milp(
        np.tile(1 + np.arange(len(columns)) / (4 * len(columns)), 2),
        constraints=LinearConstraint(
            hstack([matrix, -matrix]), [*wanted, *[0] * len(cuts)], [*wanted, *[np.inf] * len(cuts)]
        ),
        bounds=Bounds(0, [largest] * len(columns) + [largest if c.has_any_sign else 0 for c in columns]),
        integrality=is_round * 2,
        options={"node_limit": _MAX_NODES, "time_limit": algebra.deadline.remaining, "mip_rel_gap": 0.1},
    )
    algebra.spend(300 * (result.get("mip_node_count") or 0))
    return None if result.x is None else list(result.x[: len(columns)] - result.x[len(columns) :])
