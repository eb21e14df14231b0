"""Z3, asked about an encoding."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import z3

from symbolic.deadline import Deadline
from symbolic.language.exact import value_at
from symbolic.language.reals import Number, tidy
from symbolic.language.smt import Encoding, conjunction
from symbolic.language.terms import call, number


@dataclass(frozen=True)
class Model:
    _model: z3.ModelRef
    _encoding: Encoding

    @property
    def point(self) -> dict[str, Number]:
        """The exact value of each name."""
        return {word: _exact(self._value(symbol)) for word, symbol in self._encoding.constants.items()}

    def near(self, symbol: str) -> Fraction:
        """The value of a constant of the script, to 40 decimals if it is irrational."""
        value = self._value(symbol)
        return _fraction(value.approx(40) if _is_irrational(value) else value)

    def _value(self, symbol: str) -> Any:
        return self._model.eval(z3.Real(symbol), model_completion=True)


Answer: TypeAlias = Model | Literal["unsat", "unknown"]


def solve(
    encoding: Encoding, deadline: Deadline, *extra: str, linear: bool = False, effort: int = 0
) -> Answer:
    """Look for a model of the script, and of the `extra` expressions, which are not kept.

    `effort` limits Z3's resource units, unless it is 0.
    """
    solver = z3.SimpleSolver() if linear else z3.Solver()  # whose tactics are slow to set up
    if effort:
        solver.set(rlimit=effort)
    solver.from_string(f"{encoding.script}\n(assert {conjunction(extra)})")
    return _answer(solver, encoding, deadline)


class Session:
    """Many small questions about one growing script, which is read only once."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._commands_read = 0
        self._solver = z3.Solver()
        # The incremental core is quick on linear questions. After 100 ms the complete one takes over.
        self._solver.set("combined_solver.solver2_timeout", 100)

    def solve(self, deadline: Deadline, *extra: str) -> Answer:
        commands = self._encoding.commands
        self._solver.from_string("\n".join(commands[self._commands_read :]))
        self._commands_read = len(commands)
        with self._solver:
            self._solver.from_string(f"(assert {conjunction(extra)})")
            return _answer(self._solver, self._encoding, deadline)


def _answer(solver: z3.Solver, encoding: Encoding, deadline: Deadline) -> Answer:
    if deadline.passed:
        return "unknown"
    solver.set(timeout=1 + int(deadline.remaining * 1000), ctrl_c=False)
    answer = solver.check()
    if answer != z3.sat:
        return "unsat" if answer == z3.unsat else "unknown"
    return Model(solver.model(), encoding)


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
