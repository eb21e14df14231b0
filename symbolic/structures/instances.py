"""Finitely many instances of clauses that have infinitely many. They are necessary, and not sufficient."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping
from itertools import islice, product

from symbolic.kernel.sorts import NAT, REAL, Symbol, is_finite, variable_sort
from symbolic.kernel.syntax import PastLimit
from symbolic.language.terms import TRUE, Term, name, number, subterms
from symbolic.structures.grounding import Shape, Values
from symbolic.structures.problem import ModelProblem
from symbolic.structures.quantifiers import Path, Reading
from symbolic.structures.templates import knots

_MAX_TRIED = 400
_MAX_INSTANCES = 32
_MAX_POINTS = 12


class Instances(Reading):
    """A `some` gets a new unknown, and an `all` is taken at a few values."""

    def __init__(self, problem: ModelProblem, shape: Shape) -> None:
        super().__init__(problem.setting, shape, problem.witnesses)
        points = knots(problem)
        self._numbers = [*map(number, sorted([*points, points[0] - 4, points[-1] + 3], key=abs))]
        self._only: Mapping[str, Term] = {}

    def instance(self, clause: Term, values: Values, only: Mapping[str, Term]) -> Term:
        """With those values for its quantified variables."""
        self._only = only
        try:
            return self.read(clause, values)
        finally:
            self._only = {}

    def _quantifier(self, clause: Term, values: Values, path: Path) -> Term:
        grounding, label = self.grounding, str(clause.label)
        if clause.op == "some":
            if grounding.shape.horizon is not None and clause in self._witnesses:
                return self._at_witness(clause, values, path)
            value = grounding.assembled(variable_sort(label), lambda _, sort: grounding.variable(sort))
            return self._at(clause, value, values, path)
        if label in self._only or variable_sort(label) == NAT:
            cases = [self._only[label]] if label in self._only else self._times(clause)
            return grounding.folding.joined("and", (self._at(clause, n, values, path) for n in cases))
        labels, body = [], clause
        while body.op == "all" and not is_finite(sort := variable_sort(body.label)) and sort != NAT:
            labels.append(str(body.label))
            body = body.args[0]
        instances = (
            self.read(body, {**values, **dict(zip(labels, chosen, strict=True))}, (*path, *chosen))
            for chosen in islice(self._samples(labels, self._points(body)), _MAX_TRIED)
        )
        return grounding.make("and", *islice((each for each in instances if each != TRUE), _MAX_INSTANCES))

    def _inside_a_number(self, binder: Term, values: Values) -> Term:
        grounding, sort = self.grounding, variable_sort(binder.label)
        if grounding.shape.horizon is None or not binder.is_condition:
            raise PastLimit("a condition inside it has infinitely many cases")
        cases = (
            self._times(binder)
            if sort == NAT
            else [v for (v,) in self._samples([str(binder.label)], self._numbers)]
        )
        each = (grounding.ground(binder.args[0], {**values, str(binder.label): value}) for value in cases)
        return grounding.folding.joined("and" if binder.op == "all" else "or", each)

    def _times(self, quantifier: Term) -> list[Term]:
        """One past the horizon, unless a witness may have to come later still."""
        if (horizon := self.grounding.shape.horizon) is None:
            return [*map(number, range(3))]
        has_witness = any(part in self._witnesses for part in subterms(quantifier.args[0]))
        return [*map(number, range(max(horizon, 1) if has_witness else horizon + 2))]

    def _points(self, body: Term) -> list[Term]:
        """The reals at which the condition is likely to bite."""
        grounding = self.grounding
        symbols, mentioned = grounding.setting.symbols, grounding.setting.reached([body])
        unknowns = {label: u for label, u in grounding.unknowns.items() if u.symbol in mentioned}
        applied = [
            argument
            for unknown in unknowns.values()
            for argument, sort in zip(unknown.arguments, symbols[unknown.symbol].arguments, strict=False)
            if sort == REAL
        ]
        constants = [name(label) for label, u in unknowns.items() if symbols[u.symbol] == Symbol((), REAL)]
        entries = [name(label) for label, u in unknowns.items() if u.sort == REAL and len(u.arguments) == 1]
        if applied:
            return list(dict.fromkeys(applied))[:_MAX_POINTS]
        if constants[1:] and not entries:
            return constants[:3]  # such as the ends of an interval
        return [*constants, *entries][:_MAX_POINTS] + self._numbers

    def _samples(self, labels: list[str], points: list[Term]) -> Iterator[tuple[Term, ...]]:
        sorts, draws = [variable_sort(label) for label in labels], random.Random(0)
        if set(sorts) == {REAL} and len(points) ** len(sorts) <= _MAX_TRIED:
            every = list(product(points, repeat=len(sorts)))
            draws.shuffle(every)
            yield from every
            return
        for _ in range(_MAX_INSTANCES):
            yield tuple(self.grounding.assembled(sort, lambda *_: draws.choice(points)) for sort in sorts)
