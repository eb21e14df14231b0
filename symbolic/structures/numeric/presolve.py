"""What the conditions say outright: bounds, distributions, and unknowns that others determine."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from symbolic.graphs import reachable
from symbolic.language.terms import COMPARISONS, ONE, Term, add, conjuncts, name, opposite, subterms


class Distribution(NamedTuple):
    """Unknowns that are not negative, and have a fixed sum."""

    labels: tuple[str, ...]
    total: Fraction


class Presolved:
    """`choices` has each unknown, with its values if they are finitely many."""

    def __init__(self, conditions: Sequence[Term], choices: Mapping[str, Sequence[Term] | None]) -> None:
        self.conditions = list(dict.fromkeys(part for condition in conditions for part in _parts(condition)))
        self.unknowns = list(choices)
        self.choices = {label: [v.value for v in values] for label, values in choices.items() if values}
        self.low = dict.fromkeys(choices, -math.inf)
        self.high = dict.fromkeys(choices, math.inf)
        self.unary: dict[str, list[Term]] = {}
        """The conditions on one unknown alone."""
        self.discrete = set(self.choices)
        self.distributions: list[Distribution] = []
        self.determined: dict[str, Term] = {}
        self._settled: set[Term] = set()
        for condition in self.conditions:
            if len(condition.names) == 1:
                self._read_unary(condition)
        self._solve_equations()
        self.free = [label for label in choices if label not in self.determined]
        self.rest = [condition for condition in self.conditions if condition not in self._settled]
        """The conditions that do not hold by construction."""

    def _read_unary(self, condition: Term) -> None:
        (label,) = condition.names
        self.unary.setdefault(label, []).append(condition)
        parts = _difference(condition) if condition.op in COMPARISONS else {}
        if parts.keys() - {ONE} != {name(label)}:
            if any(part.op == "==" for part in subterms(condition)):
                self.discrete.add(label)
        elif condition.op not in ("==", "!="):
            slope = parts[name(label)]
            bound = float(-parts.get(ONE, Fraction(0)) / slope)
            if condition.op.startswith("<") == (slope > 0):
                self.high[label] = min(self.high[label], bound)
            else:
                self.low[label] = max(self.low[label], bound)

    def _solve_equations(self) -> None:
        equations = {c: _difference(c) for c in self.conditions if c.op == "=="}
        constants: set[Term] = set()
        for equation, parts in equations.items():
            if len(equation.names) == 1 and self._determine(equation, parts):
                constants.update(parts)
        linear = {e: parts for e, parts in equations.items() if all(not part.args for part in parts)}
        occurrences = Counter(part for parts in linear.values() for part in parts)
        for equation, parts in linear.items():
            members = [part for part in parts if part != ONE and part not in constants]
            labels = tuple(str(part.label) for part in members)
            slopes = {parts[part] for part in members}
            is_alone = all(occurrences[part] == 1 for part in members) and self.discrete.isdisjoint(labels)
            if len(slopes) == 1 and is_alone and all(self.low[label] == 0 for label in labels):
                known = (parts[p] * self.determined.get(str(p.label), p) for p in parts if p not in members)
                if (total := -add(known) / slopes.pop()).op == "number" and total.value > 0:
                    self.distributions.append(Distribution(labels, total.value))
                    self._settled.add(equation)
        for equation in sorted(equations, key=lambda equation: len(equation.names)):
            if equation not in self._settled:
                self._determine(equation, equations[equation])

    def _determine(self, equation: Term, parts: dict[Term, Fraction]) -> bool:
        """Solve it for an unknown that stands alone in it, and the less bounded the better."""
        taken = self.discrete.union(self.determined, *(group.labels for group in self.distributions))
        labels = [
            str(part.label) for part in reversed(parts) if part.op == "name" and part.label not in taken
        ]
        for label in sorted(labels, key=lambda label: len(self.unary.get(label, ()))):
            slope = parts[name(label)]
            value = add(-weight / slope * part for part, weight in parts.items() if part != name(label))
            if label not in self._depends_on(value):
                self.determined[label] = value
                self._settled.add(equation)
                return True
        return False

    def _depends_on(self, term: Term) -> set[str]:
        return set(reachable(term.names, lambda label: self.determined.get(label, ONE).names))


def _parts(condition: Term) -> list[Term]:
    if condition.op == "and":
        return [part for conjunct in conjuncts(condition) for part in _parts(conjunct)]
    if condition.op != "not":
        return [condition]
    (inner,) = condition.args
    if inner.op == "or":
        return [part for arg in inner.args for part in _parts(Term("not", (arg,)))]
    return _parts(inner.args[0]) if inner.op == "not" else [opposite(inner)]


def _difference(comparison: Term) -> dict[Term, Fraction]:
    """The left side less the right, as a combination of terms that are no sums. The constant goes with 1."""
    parts: dict[Term, Fraction] = {}
    waiting = [(comparison.args[1], Fraction(-1)), (comparison.args[0], Fraction(1))]
    while waiting:
        term, weight = waiting.pop()
        numbers = [arg.op == "number" for arg in term.args]
        if term.op in ("add", "neg") and term.size < 1000:
            waiting += [(arg, -weight if term.op == "neg" else weight) for arg in reversed(term.args)]
        elif term.op == "mul" and any(numbers):
            factor, other = term.args if numbers[0] else term.args[::-1]
            waiting.append((other, weight * factor.value))
        else:
            part, weight = (ONE, weight * term.value) if term.op == "number" else (term, weight)
            parts[part] = parts.get(part, Fraction(0)) + weight
    return {part: weight for part, weight in parts.items() if weight}
