"""Z3, asked about an encoding."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import z3

from symbolic.deadline import Deadline
from symbolic.language.exact import value_at
from symbolic.language.reals import Number, tidy
from symbolic.language.smt import Encoding
from symbolic.language.terms import call, number


@dataclass(frozen=True)
class Model:
    _values: dict[str, Any]
    _encoding: Encoding

    @property
    def point(self) -> dict[str, Number]:
        """The exact value of each name."""
        return {word: _exact(self._values.get(symbol)) for word, symbol in self._encoding.constants.items()}

    def near(self, symbol: str) -> Fraction:
        """The value of a constant of the script, to 40 decimals if it is irrational."""
        value = self._values.get(symbol)
        return (
            Fraction(0) if value is None else _fraction(value.approx(40) if _is_irrational(value) else value)
        )


def solve(encoding: Encoding, deadline: Deadline, *extra: str) -> Model | Literal["unsat", "unknown"]:
    """Look for a model of the script, and of the `extra` expressions, which are not kept."""
    if deadline.passed:
        return "unknown"
    solver = z3.Solver()
    solver.set(timeout=1 + int(deadline.remaining * 1000), ctrl_c=False)
    solver.from_string("\n".join([encoding.script, *(f"(assert {expression})" for expression in extra)]))
    answer = solver.check()
    if answer != z3.sat:
        return "unsat" if answer == z3.unsat else "unknown"
    model = solver.model()
    values = {symbol.name(): model.eval(symbol(), True) for symbol in model.decls() if symbol.arity() == 0}
    return Model(values, encoding)


def _is_irrational(value: Any) -> bool:
    return isinstance(value, z3.AlgebraicNumRef)


def _fraction(value: Any) -> Fraction:
    readable = isinstance(value, z3.RatNumRef) and len(value.as_string()) < 4000
    return Fraction(value.as_string()) if readable else Fraction(0)  # a model is only ever a candidate


def _exact(value: Any) -> Number:
    if not _is_irrational(value):
        return _fraction(value)
    coefficients = [_fraction(c) for c in reversed(value.poly())]
    if len(coefficients) != 3:
        return value_at(call("polyroot", value.index(), *coefficients), {})
    a, b, c = coefficients
    side = 1 if value.index() == 2 else -1
    return tidy(value_at(number(-b / (2 * a)) + side * call("sqrt", b * b - 4 * a * c) / abs(2 * a), {}))
