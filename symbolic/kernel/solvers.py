"""Z3's solvers. To set one up takes longer than most problems do, so an empty one is kept."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import z3

from symbolic.deadline import Deadline


class Solvers:
    """For one job, since a model depends on what Z3 has seen before."""

    def __init__(self) -> None:
        self._empty: z3.Solver | None = None
        self._stopped: z3.Solver | None = None

    @cached_property
    def context(self) -> z3.Context:
        return z3.Context()

    def general(self) -> z3.Solver:
        """It knows that equal arguments give equal values."""
        return z3.SimpleSolver(ctx=self.context)

    def for_polynomials(self) -> z3.Solver:
        return z3.Tactic("qfnra-nlsat", self.context).solver()

    @contextmanager
    def borrowed(self, script: str = "") -> Iterator[z3.Solver]:
        """The general solver, with those assertions. It is not used again if its work is cut short."""
        solver, self._empty = self._empty, None
        if solver is None:
            solver = self.general()
            solver.from_string("(push)")
        solver.push()
        solver.from_string(f"(pop)(push){script}")  # the parser has scopes of its own, for declarations
        yield solver
        if solver is not self._stopped:
            solver.pop()
            self._empty = solver

    def ask(self, solver: z3.Solver, effort: int, seconds: float, deadline: Deadline) -> z3.CheckSatResult:
        """`effort` is in Z3's units. They do not count its work on very long numbers, as `seconds` do.

        Z3's clock runs on while other programs have the processor, so it is set again until it is fair.
        """
        wait = seconds
        while True:
            solver.set(rlimit=effort, timeout=1 + int(1000 * min(wait, deadline.remaining)), ctrl_c=False)
            clock, work = time.monotonic(), time.thread_time()
            if (answer := solver.check()) != z3.unknown:
                return answer
            self._stopped = solver
            if time.monotonic() - clock < wait or time.thread_time() - work >= seconds / 2:
                return answer
            wait *= 4
