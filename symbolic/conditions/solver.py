"""Z3, asked about an encoding."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias
from weakref import WeakKeyDictionary

import z3

from symbolic.deadline import EFFORT_PER_QUERY, Deadline, Effort, processor_seconds
from symbolic.language.exact import value_at
from symbolic.language.reals import Number, tidy
from symbolic.language.smt import Encoding, conjunction
from symbolic.language.terms import call, number


@dataclass(frozen=True)
class SolverModel:
    _model: z3.ModelRef
    _encoding: Encoding

    @property
    def point(self) -> dict[str, Number]:
        """The exact value of each name."""
        return {word: _exact(self._value(symbol)) for word, symbol in self._encoding.constants.items()}

    def near(self, symbol: str) -> Fraction:
        """The value of a constant of the script, to 40 decimals if it is irrational."""
        value = self._value(symbol)
        return _fraction(value.approx(40) if isinstance(value, z3.AlgebraicNumRef) else value)

    def _value(self, symbol: str) -> Any:
        return self._model.eval(z3.Real(symbol, self._model.ctx), model_completion=True)


Answer: TypeAlias = SolverModel | Literal["unsat", "unknown"]
Fragment: TypeAlias = Literal["any", "linear", "nearly linear", "nonlinear"]

_CONTEXTS: WeakKeyDictionary[Deadline, z3.Context] = WeakKeyDictionary()
"""One for each job. Z3 orders terms by age, so in a shared one a model would depend on earlier jobs."""
_UNUSED: list[z3.Context] = []


def solve(encoding: Encoding, deadline: Deadline, *extra: str, arithmetic: Fragment = "any") -> Answer:
    """Look for a model of the script, and of the `extra` expressions, which are not kept.

    Naming the `arithmetic` skips Z3's own choice among its methods, which is slow to set up, and which after
    some seconds goes by the clock.
    """
    context = _context(deadline)
    if arithmetic == "nonlinear":
        solver = z3.Tactic("qfnra-nlsat", context).solver()
    else:
        solver = z3.SimpleSolver(context) if arithmetic != "any" else z3.Solver(ctx=context)
    solver.from_string(f"{encoding.script}\n(assert {conjunction(extra)})")
    with _watched(solver, deadline) if arithmetic in ("nearly linear", "nonlinear") else nullcontext():
        return _answer(solver, encoding, deadline)


class Session:
    """Many small questions about one growing script, which is read only once."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._commands_read = 0
        self._solver: z3.Solver | None = None

    def solve(self, deadline: Deadline, *extra: str) -> Answer:
        """The incremental core is quick on linear questions. Where it is not, the complete one takes over."""
        if self._solver is None:
            self._solver = z3.SimpleSolver(_context(deadline))
        commands = self._encoding.commands
        self._solver.from_string("\n".join(commands[self._commands_read :]))
        self._commands_read = len(commands)
        step = deadline.within(Effort.GLANCE)
        with self._solver:
            self._solver.from_string(f"(assert {conjunction(extra)})")
            answer = _answer(self._solver, self._encoding, step)
        if answer != "unknown":
            return answer
        self._solver, self._commands_read = None, 0
        return solve(self._encoding, deadline, *extra, arithmetic="nonlinear")


def prepare_context() -> None:
    """For a worker between jobs. To make a context takes longer than many a whole job."""
    _CONTEXTS.clear()
    if not _UNUSED:
        _UNUSED.append(z3.Context())


def _context(deadline: Deadline) -> z3.Context:
    if deadline.outermost not in _CONTEXTS:
        _CONTEXTS[deadline.outermost] = _UNUSED.pop() if _UNUSED else z3.Context()
    return _CONTEXTS[deadline.outermost]


def _answer(solver: z3.Solver, encoding: Encoding, deadline: Deadline) -> Answer:
    if deadline.passed:
        return "unknown"
    limit = _resource_limit(encoding, deadline.effort_left)
    solver.set(timeout=1 + int(deadline.remaining * 1000), rlimit=limit, ctrl_c=False)
    before = units_used(solver) if limit else 0
    answer = solver.check()
    if answer == z3.unknown:
        _CONTEXTS.pop(deadline.outermost, None)  # what is left in it depends on where Z3 was stopped
        deadline.spend(deadline.effort_left if limit else 0)
        return "unknown"
    if limit:
        deadline.spend(units_used(solver) - before + EFFORT_PER_QUERY)
    return SolverModel(solver.model(), encoding) if answer == z3.sat else "unsat"


@contextmanager
def _watched(solver: z3.Solver, deadline: Deadline) -> Iterator[None]:
    """Z3 counts no units for arithmetic on long algebraic numbers, so a query can stall within its limit.

    It is then stopped as if it had reached the limit, by processor time, which others' work does not use up.
    """
    end, done = time.process_time() + processor_seconds(deadline.effort_left), threading.Event()

    def watch() -> None:
        while not done.wait(min(1.0, max(0.01, end - time.process_time()))):
            if time.process_time() >= end:
                solver.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _resource_limit(encoding: Encoding, effort: float) -> int:
    """0 stands for none."""
    if effort >= 2**31:
        return 0
    if encoding.exponentials:
        # Bounds on exp bring ever longer numbers, whose cost Z3 does not count: time grows about as units².
        return math.ceil(min(effort, 120 * math.sqrt(effort)))
    return math.ceil(effort)


def units_used(solver: z3.Solver) -> int:
    """In the solver's context so far. Each statistic is slow to fetch, and this one is among the last."""
    return int(next((value for key, value in reversed(solver.statistics()) if key == "rlimit count"), 0))


def _fraction(value: Any) -> Fraction:
    readable = isinstance(value, z3.RatNumRef) and len(value.as_string()) < 4000
    return Fraction(value.as_string()) if readable else Fraction(0)  # a model is only ever a candidate


def _exact(value: Any) -> Number:
    if not isinstance(value, z3.AlgebraicNumRef):
        return _fraction(value)
    coefficients = [_fraction(c) for c in reversed(value.poly())]
    if len(coefficients) != 3:
        return value_at(call("polyroot", value.index(), *coefficients), {})
    a, b, c = coefficients
    side = 1 if value.index() == 2 else -1
    return tidy(value_at(number(-b / (2 * a)) + side * call("sqrt", b * b - 4 * a * c) / abs(2 * a), {}))
