"""The models of one shape. What is left open is a list of unknowns, for Z3 or a numeric search to fill."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, TypeAlias

from symbolic.deadline import Deadline, Effort
from symbolic.kernel.rules import Hypothesis
from symbolic.kernel.sorts import NAT
from symbolic.kernel.syntax import Function, PastLimit
from symbolic.language.exact import Point
from symbolic.language.terms import FALSE, Term, all_of, conjuncts, number
from symbolic.structures.confirmation import Confirmation, Objection, finite_premises
from symbolic.structures.folding import EFFORT_PER_OPERATION
from symbolic.structures.grounding import Recurrence, Shape, bodies
from symbolic.structures.instances import Instances
from symbolic.structures.problem import ModelProblem
from symbolic.structures.quantifiers import closed, is_infinite
from symbolic.structures.validity import solution

if TYPE_CHECKING:
    from symbolic.structures.numeric.search import NumericSearch

InGeneral: TypeAlias = Callable[[Confirmation, Hypothesis, Deadline], Objection | None]
"""Checks an assumption that has `for every`."""

_MAX_PROPOSALS = 8


def at_these_sizes(model: Confirmation, hypothesis: Hypothesis, _: Deadline) -> Objection | None:
    return model.objection_in_general(hypothesis)


class Frame:
    def __init__(self, problem: ModelProblem, shape: Shape, in_general: InGeneral = at_these_sizes) -> None:
        self.problem, self.shape, self._in_general = problem, shape, in_general
        self._instances = Instances(problem, shape)
        self.grounding = self._instances.grounding
        self._declare_tables()
        self._values = problem.claim_values(self.grounding)
        self.conditions: list[Term] = []
        """Necessary for the assumptions. Each objection to a proposal adds to them."""
        general = [clause for hypothesis in problem.general for clause in closed(hypothesis.statement)]
        for clause in sorted([*problem.assumed, *general], key=is_infinite):
            self.conditions += conjuncts(self._instances.read(clause, {}))
            if FALSE in self.conditions:
                break
        denial = () if FALSE in self.conditions else problem.denial
        self._denial = [self._instances.read(clause, self._values) for clause in denial]
        self.is_empty = FALSE in (*self.conditions, *self._denial)
        """Whether it is known to hold no model."""
        self.admissible = 0
        self._numeric: NumericSearch | None = None
        self._charged = 0

    def _declare_tables(self) -> None:
        grounding, forms, symbols = self.grounding, self.shape.forms, self.problem.symbols
        times = [*map(number, range((self.shape.horizon or 0) + 1))]
        coefficients = grounding.setting.reached(bodies(forms))
        for symbol, (arguments, _) in symbols.items():
            form = forms.get(symbol)
            is_wanted = symbol in self.problem.free or symbol in coefficients
            if is_wanted and not grounding.setting.is_defined(symbol) and not isinstance(form, Function):
                rows = [times if sort == NAT else grounding.members(sort) for sort in arguments]
                if isinstance(form, Recurrence):
                    rows[form.position] = [*map(number, range(form.order))]
                for row in product(*rows):
                    grounding.apply(symbol, row)

    def require(self, condition: Term) -> None:
        self.conditions += [part for part in conjuncts(condition) if part not in self.conditions]
        self.is_empty |= FALSE in self.conditions
        self._numeric = None

    def by_z3(self, deadline: Deadline, effort: int = Effort.GLANCE) -> Confirmation | None:
        return self._search(self._from_z3, effort, deadline)

    def by_numbers(self, seed: tuple[int, ...], deadline: Deadline) -> Confirmation | None:
        return self._search(partial(self._from_numbers, seed), 2 * Effort.BRIEF, deadline)

    def _search(
        self, proposals: Callable[[Deadline], Iterator[Point]], effort: int, deadline: Deadline
    ) -> Confirmation | None:
        """`effort` is for the proposals alone."""
        proposing = deadline.within(effort)
        with suppress(PastLimit, RecursionError):
            for _ in range(_MAX_PROPOSALS):
                operations, known = self.grounding.folding.operations, len(self.conditions)
                deadline.spend(EFFORT_PER_OPERATION * (operations - self._charged))
                self._charged = operations
                for point in () if self.is_empty or proposing.passed else proposals(proposing):
                    if confirmed := self.confirmed(point, deadline):
                        return confirmed
                    if len(self.conditions) > known:
                        break
                else:
                    break
        return None

    def _from_z3(self, deadline: Deadline) -> Iterator[Point]:
        ranges = map(self.grounding.within_sort, self.grounding.unknowns)
        answer = solution(all_of([*self.conditions, *self._denial, *ranges]), deadline)
        self.is_empty = answer == "unsat"
        if not isinstance(answer, str):
            yield {**dict.fromkeys(self.grounding.unknowns, Fraction(0)), **answer}

    def _from_numbers(self, seed: tuple[int, ...], deadline: Deadline) -> Iterator[Point]:
        from symbolic.structures.numeric.search import NumericSearch

        grounding = self.grounding
        if self._numeric is None:
            choices = {label: grounding.choices(label) for label in grounding.sorts}
            tables: dict[str, list[str]] = {}
            for label, unknown in grounding.unknowns.items():
                tables.setdefault(unknown.symbol, []).append(label)
            # What is solved for is mostly a small table, but a constant such as a discount is in everything.
            ordered = sorted(tables.values(), key=lambda labels: (len(labels) == 1, len(labels)))
            self._numeric = NumericSearch([*self.conditions, *self._denial], choices, ordered)
        search, before = self._numeric, self._numeric.admissible
        yield from search.points(seed, deadline)
        self.admissible += search.admissible - before

    def confirmed(self, point: Point, deadline: Deadline) -> Confirmation | None:
        """If the point is not a model, the frame learns from why."""
        confirmation = Confirmation(self.problem, self.shape, point, deadline)
        try:
            objection = confirmation.objection()
            for hypothesis in self.problem.general:
                objection = objection or self._in_general(confirmation, hypothesis, deadline)
        except PastLimit:
            return None
        finally:
            deadline.spend(EFFORT_PER_OPERATION * confirmation.grounding.folding.operations)
        if not objection:
            return confirmation
        if objection.clause:
            values = self._values if objection.clause in self.problem.denial else {}
            self.require(self._instances.instance(objection.clause, values, objection.values))
        if failed := objection.hypothesis:
            given = all_of(self._instances.read(clause, {}) for clause in finite_premises(failed))
            wanted = all_of(self._instances.read(clause, {}) for clause in closed(failed.statement))
            tables = {label: v for label, v in objection.tables.items() if label in self.grounding.unknowns}
            instance = self.grounding.make("or", self.grounding.make("not", given), wanted)
            self.require(self.grounding.folding.substituted(instance, tables))
        return None
