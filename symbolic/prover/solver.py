"""Z3, asked as the kernel would ask it. Unlike the kernel, the prover also wants to know why."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

import z3

from symbolic.conditions.solver import units_used
from symbolic.kernel.arithmetic import SmtProblem
from symbolic.kernel.normal import APPLICATIONS
from symbolic.kernel.sorts import NAT, NUMBERS
from symbolic.language.terms import COMPARISONS, Term, any_of, compare, subterms
from symbolic.prover.context import View
from symbolic.tactics.monomials import SumAlgebra

_EFFORT_FOR_A_POINT = 60_000
_EFFORT_TO_SET_UP = 3_000
_EFFORT_PER_NODE = 6
_EFFORT_OF_A_WAIT = 2_000_000
_LONGEST_WAIT = 1
"""Seconds of the processor's own time. Z3's units do not count its work on very long numbers."""


class _Reading(NamedTuple):
    background: list[z3.BoolRef]
    """What holds anyway."""
    conditions: list[z3.BoolRef]
    numbers: list[z3.ArithRef]


class SolverQuery:
    """Conditions, any of which can be asserted, and some numbers whose values are of interest."""

    def __init__(self, view: View, conditions: Sequence[Term], numbers: Sequence[Term] = ()) -> None:
        self._view, self._count = view, len(conditions)
        terms = [*map(view.unfolded, conditions), *(compare(view.unfolded(n), ">=", 0) for n in numbers)]
        self._whole = Term("and", tuple(terms))
        view.algebra.spend(_EFFORT_PER_NODE * self._whole.size)
        self._problem = SmtProblem(
            view.algebra.normaliser, view.algebra.symbols, [*self._gaps(), self._whole]
        )
        self._used_congruence = True
        """Whether congruence was used when the conditions were last found not to hold together."""
        self._readings: dict[bool, _Reading] = {}

    def _gaps(self) -> list[Term]:
        """No Nat lies strictly between two that follow each other. That is enough of their being whole."""
        sort = self._view.algebra.sort
        pairs = [part.args for part in subterms(self._whole) if part.op in COMPARISONS]
        return [
            any_of([compare(a + 1, "<=", b), compare(a, "==", b), compare(b + 1, "<=", a)])
            for a, b in pairs
            if a.names | b.names and sort(a) == sort(b) == NAT and a.op != "if" and b.op != "if"
        ]

    @cached_property
    def _needs_congruence(self) -> bool:
        """Whether two different arguments may turn out to be equal."""
        sort = self._view.algebra.sort
        for part in subterms(self._whole):
            if part.op in ("==", "!=", "update") and sort(part.args[0]) != "Real":
                return True
            if part.op in APPLICATIONS and any(
                arg.op == "name" and sort(arg) in NUMBERS for arg in part.args
            ):
                return True
        return False

    def _reading(self, congruence: bool) -> _Reading:
        if congruence not in self._readings:
            script = self._problem.script("functions" if congruence else "polynomials")
            *background, whole = z3.parse_smt2_string(script, ctx=self._view.algebra.solvers.context)
            terms = whole.children()[1:]
            numbers = [term.arg(0) for term in terms[self._count :]]
            self._readings[congruence] = _Reading(background, terms[: self._count], numbers)
        return self._readings[congruence]

    def core(self, effort: int) -> list[int] | None:
        """The positions of a few conditions that cannot all hold, if any. The first is among them."""
        kept = list(range(1, self._count))
        if self._ask([0, *kept], (), effort) != "unsat":
            return None
        size = max(1, len(kept) // 2)
        while kept:
            for start in reversed(range(0, len(kept), size)):
                fewer = kept[:start] + kept[start + size :]
                if self._ask([0, *fewer], (), effort // 3, is_hurried=True) == "unsat":
                    kept = fewer
            if size == 1:
                break
            size = max(1, min(size // 2, len(kept) // 2))
        return [0, *kept]

    def negative_point(self, weights: Sequence[Fraction]) -> list[float] | Literal["unsat", "unknown"]:
        """The numbers' values at a point where the conditions hold and this weighted sum is below 0."""
        answer = self._ask(range(self._count), weights, _EFFORT_FOR_A_POINT)
        if isinstance(answer, str):
            return answer
        values = [value.approx(12) if z3.is_algebraic_value(value) else value for value in answer]
        if not all(z3.is_rational_value(value) and len(value.as_string()) < 200 for value in values):
            return "unknown"
        return [float(value.as_fraction()) for value in values]

    def _ask(
        self, chosen: Sequence[int], weights: Sequence[Fraction], effort: int, is_hurried: bool = False
    ) -> list[z3.ArithRef] | Literal["unsat", "unknown"]:
        """The numbers' values, where the chosen conditions can all hold."""
        algebra, solvers = self._view.algebra, self._view.algebra.solvers
        order: tuple[bool, ...] = (False, True) if weights and not self._needs_congruence else (True, False)
        if is_hurried:
            order = (self._used_congruence,)
        for congruence in order:
            background, conditions, numbers = self._reading(congruence)
            with solvers.borrowed() if congruence else nullcontext(solvers.for_polynomials()) as solver:
                for assertion in (*background, *(conditions[position] for position in chosen)):
                    z3.Z3_solver_assert(solver.ctx.ref(), solver.solver, assertion.as_ast())
                if weights:
                    addends = [
                        z3.RealVal(str(w), solver.ctx) * n for w, n in zip(weights, numbers, strict=True) if w
                    ]
                    solver.add(z3.Sum(addends) < 0)
                answer = _checked(solver, effort, algebra)
                if answer == z3.sat:
                    return _values(solver.model(), numbers) if numbers else []
            if answer == z3.unsat:
                self._used_congruence = congruence
                return "unsat"
        return "unknown"


def _values(model: z3.ModelRef, numbers: Sequence[z3.ArithRef]) -> list[z3.ArithRef]:
    return [model.eval(number, model_completion=True) for number in numbers]


def _checked(solver: z3.Solver, effort: int, algebra: SumAlgebra) -> z3.CheckSatResult:
    before = units_used(solver)
    answer = algebra.solvers.ask(solver, effort, _LONGEST_WAIT, algebra.deadline)
    was_stopped = answer == z3.unknown and solver.reason_unknown() == "timeout"
    algebra.spend(_EFFORT_OF_A_WAIT if was_stopped else _EFFORT_TO_SET_UP + units_used(solver) - before)
    return answer
