"""The one test that a proposal is a model. Nothing that proposes is trusted.

Whatever has finitely many cases is evaluated exactly. The rest is shown by Z3 and by induction.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from symbolic.deadline import Deadline, Effort
from symbolic.kernel.rules import Hypothesis
from symbolic.kernel.sorts import NAT, REAL, is_finite, variable_sort
from symbolic.kernel.syntax import PastLimit
from symbolic.language.exact import Point
from symbolic.language.reals import approximate
from symbolic.language.terms import FALSE, ONE, TRUE, Term, all_of, number
from symbolic.structures.grounding import Shape, Values, bodies
from symbolic.structures.induction import Conjecture, Induction
from symbolic.structures.problem import ModelProblem
from symbolic.structures.quantifiers import Path, Reading, clauses, closed, is_infinite
from symbolic.structures.validity import Binding, exception_to, holds_quantified, within_sorts

_MAX_STATES = 256
_LOOK_AHEAD = 16
"""How far past the horizon a failure is looked for, when induction does not succeed."""


class Objection(NamedTuple):
    """Why a proposal is not accepted: what was not shown, and where it fails if that is known."""

    clause: Term | None = None
    values: Mapping[str, Term] = {}
    """Of the clause's quantified variables."""
    hypothesis: Hypothesis | None = None
    tables: Mapping[str, Term] = {}
    """Entries of the hypothesis's general symbols."""


class Confirmation(Reading):
    def __init__(
        self,
        problem: ModelProblem,
        shape: Shape,
        point: Point,
        deadline: Deadline,
        varying: frozenset[str] = frozenset(),
    ) -> None:
        super().__init__(problem.setting, shape, {} if varying else problem.witnesses, point, varying)
        self._problem, self._point, self._deadline = problem, point, deadline
        self._prefix: list[Binding] = []
        self._bound: dict[str, Term] = {}
        self._is_guessing = False

    def objection(self) -> Objection | None:
        """To the denial of the claim, or to an assumption that has no `for every`."""
        values = self._problem.claim_values(self.grounding)
        asked = [(clause, values) for clause in self._problem.denial]
        asked += [(clause, {}) for clause in self._problem.assumed]
        lasting = []
        for clause, values in sorted(asked, key=lambda pair: is_infinite(pair[0])):
            if not self._matrix(clause, values).names.isdisjoint(self.grounding.stands):
                lasting.append((clause, values))
            elif objection := self._objection_to(clause, values):
                return objection
        if lasting and (objection := self._objection_by_induction(lasting)):
            return objection
        return None if all(map(self._is_in_its_sort, self.grounding.unknowns)) else Objection()

    def _is_in_its_sort(self, label: str) -> bool:
        value, sort = self._point[label], self.grounding.unknowns[label].sort
        if sort == REAL:
            return True
        low, high = (0, math.inf) if sort == NAT else (1, self.grounding.shape.sizes[sort])
        return isinstance(value, Fraction) and value.denominator == 1 and low <= value <= high

    def _matrix(self, clause: Term, values: Values) -> Term:
        """The clause without the quantifiers that cannot be written out, which go to the prefix."""
        self._prefix, self._bound = [], {}
        return self.read(clause, values)

    def _quantifier(self, clause: Term, values: Values, path: Path) -> Term:
        if clause in self._witnesses and not any(place.names for place in path):
            table = self._witnesses[clause]
            if any(label.partition("(")[0] == table for label in self._point):
                return self._at_witness(clause, values, path)
        if self._is_guessing and clause.op == "some" and variable_sort(clause.label) == NAT:
            times = [values[label] for label in sorted(clause.names) if variable_sort(label) == NAT]
            times.append(number(self.grounding.shape.horizon or 0))
            guesses = [*times, self.grounding.make("add", *times), self.grounding.make("add", *times, ONE)]
            return self.grounding.make("or", *(self._at(clause, guess, values, path) for guess in guesses))
        value = self.grounding.assembled(
            variable_sort(clause.label), lambda _, sort: self.grounding.variable(sort)
        )
        self._prefix += [Binding(clause.op, v, self.grounding.sorts[v]) for v in sorted(value.names)]
        self._bound[str(clause.label)] = value
        return self._at(clause, value, values, path)

    def _inside_a_number(self, binder: Term, values: Values) -> Term:
        outer = self._prefix, self._bound, self._witnesses
        try:
            self._witnesses = {}
            if binder.is_condition and not any(values[label].names for label in binder.names):
                for truth in (True, False):
                    if not any(self._objection_to(clause, values) for clause in clauses(binder, truth)):
                        return TRUE if truth else FALSE
        finally:
            self._prefix, self._bound, self._witnesses = outer
        raise PastLimit("a condition inside it has infinitely many cases")

    def _objection_to(self, clause: Term, values: Values, known: Induction | None = None) -> Objection | None:
        grounding, matrix = self.grounding, self._matrix(clause, values)
        prefix, bound = self._prefix, self._bound
        if not matrix.names:
            return None if matrix == TRUE else Objection()
        facts = known.facts(matrix.names) if known else TRUE
        labels = matrix.names | facts.names
        if any(binding.op == "some" for binding in prefix):
            rest = sorted(labels - {binding.label for binding in prefix})
            if not set(rest) <= grounding.stands.keys():
                return Objection()
            prefix = [*prefix, *(Binding("all", label, grounding.sorts[label]) for label in rest)]
            given = all_of([facts, *map(grounding.within_sort, rest)])
            if holds_quantified(prefix, matrix, given, self._deadline):
                return None
            return Objection() if self._is_guessing else self._by_guessing(clause, values, known)
        answer = exception_to(matrix, all_of([facts, within_sorts(grounding, labels)]), self._deadline)
        if isinstance(answer, str):
            return None if answer == "unsat" else Objection()
        point = dict.fromkeys(grounding.sorts, Fraction(0)) | dict(answer)
        return Objection(clause, {label: self._near(value, point) for label, value in bound.items()})

    def _by_guessing(self, clause: Term, values: Values, known: Induction | None) -> Objection | None:
        """With a few likely times in place of each `some` over Nat, as in "some t >= n"."""
        self._is_guessing = True
        try:
            return self._objection_to(clause, values, known) and Objection()
        finally:
            self._is_guessing = False

    def _near(self, value: Term, point: Point) -> Term:
        if value.op == "table":
            return value.with_args(self._near(part, point) for part in value.args)
        near = approximate(point[str(value.label)], 20)
        return number(math.ceil(near) if self.grounding.sorts[str(value.label)] == NAT else near)

    def _objection_by_induction(self, lasting: list[tuple[Term, Values]]) -> Objection | None:
        """To the clauses that speak of sequences at all times."""
        horizon = self.grounding.shape.horizon or 0
        conjectures: dict[Term, Conjecture] = {
            clause: partial(self._at_time, clause, values)
            for clause, values in lasting
            if clause.op == "all" and variable_sort(clause.label) == NAT and not is_infinite(clause.args[0])
        }
        if objection := next(_failures(conjectures, range(horizon + 2)), None):
            return objection
        induction = Induction(self.grounding, self._deadline.within(Effort.MODERATE))
        for guessing in (False, True):
            induction.establish(list(conjectures.values()), guessing=guessing)
            lasting = [
                (clause, values)
                for clause, values in lasting
                if conjectures.get(clause) not in induction.invariants
                and self._objection_to(clause, values, induction)
            ]
            if not lasting:
                return None
        left = {clause: conjectures[clause] for clause, _ in lasting if clause in conjectures}
        return next(_failures(left, range(horizon + 2, horizon + _LOOK_AHEAD)), Objection())

    def _at_time(self, clause: Term, values: Values, n: Term) -> Term:
        return self.grounding.ground(clause.args[0], {**values, str(clause.label): n})

    def objection_in_general(self, hypothesis: Hypothesis) -> Objection | None:
        """It has to hold for all tables of its general symbols, at the sizes of this model."""
        setting, shape = self.grounding.setting, self.grounding.shape
        if not hypothesis.general.isdisjoint(setting.reached(bodies(shape.forms))):
            return Objection()  # the closed form would vary with them
        other = Confirmation(self._problem, shape, self._point, self._deadline, hypothesis.general)
        grounding, substituted = other.grounding, other.grounding.folding.substituted
        given = all_of(other.read(clause, {}) for clause in finite_premises(hypothesis))
        claim = all_of(other.read(clause, {}) for clause in closed(hypothesis.statement))
        labels = given.names | claim.names
        finite = {v: grounding.members(s) for v in sorted(labels) if is_finite(s := grounding.sorts[v])}
        states = list(islice(product(*finite.values()), _MAX_STATES + 1))
        if len(states) > _MAX_STATES or any(binding.op == "some" for binding in other._prefix):
            return Objection()
        given = all_of([given, within_sorts(grounding, labels - finite.keys())])
        for members in states:
            state = dict(zip(finite, members, strict=True))
            answer = exception_to(substituted(claim, state), substituted(given, state), self._deadline)
            if answer == "unknown":
                return Objection()
            if not isinstance(answer, str):
                point = dict.fromkeys(labels, Fraction(0)) | dict(answer)
                tables = {label: number(approximate(value, 20)) for label, value in point.items()} | state
                return Objection(hypothesis=hypothesis, tables=tables)
        return None


def finite_premises(hypothesis: Hypothesis) -> list[Term]:
    """Leaving out the others only asks for more."""
    premises = (
        c for premise in hypothesis.premises if not premise.is_definition for c in closed(premise.statement)
    )
    return [clause for clause in premises if not is_infinite(clause)]


def _failures(conjectures: Mapping[Term, Conjecture], times: range) -> Iterator[Objection]:
    for n in map(number, times):
        for clause, conjecture in conjectures.items():
            if conjecture(n) != TRUE:
                yield Objection(clause, {str(clause.label): n})
