"""Sizes at which there can be no model, whatever the closed forms are and however large the naturals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress

from symbolic.deadline import Deadline, Effort
from symbolic.kernel.sorts import is_finite
from symbolic.kernel.syntax import PastLimit
from symbolic.language.terms import TRUE, Term, all_of, subterms
from symbolic.structures.folding import EFFORT_PER_OPERATION
from symbolic.structures.grounding import Shape
from symbolic.structures.instances import Instances
from symbolic.structures.problem import ModelProblem
from symbolic.structures.quantifiers import is_infinite
from symbolic.structures.validity import solution

MAX_STATED = 64


def stated_numbers(problem: ModelProblem) -> list[int]:
    """The whole numbers in the formulas, which may be meant as a size or a time."""
    numbers = {part.value for term in problem.terms for part in subterms(term) if part.op == "number"}
    return sorted(int(number) for number in numbers if number.denominator == 1 and 2 <= number <= MAX_STATED)


def miscounts(problem: ModelProblem, sizes: Mapping[str, int], deadline: Deadline) -> bool:
    """A quick test, by the assumptions that speak only of members, such as that four outcomes differ."""

    def is_about_members(clause: Term) -> bool:
        free = problem.setting.reached([clause]).intersection(problem.free)
        return not is_infinite(clause) and all(is_finite(problem.symbols[s].result) for s in free)

    return _contradict(problem, sizes, [], list(filter(is_about_members, problem.assumed)), deadline)


def rules_out(problem: ModelProblem, sizes: Mapping[str, int], deadline: Deadline) -> bool:
    return _contradict(problem, sizes, problem.denial, problem.assumed, deadline)


def _contradict(
    problem: ModelProblem,
    sizes: Mapping[str, int],
    denial: Sequence[Term],
    assumed: Sequence[Term],
    deadline: Deadline,
) -> bool:
    instances = Instances(problem, Shape(sizes, {}, None))
    grounding, conditions = instances.grounding, []
    with suppress(PastLimit, RecursionError):
        values = problem.claim_values(grounding)
        asked = [(clause, values) for clause in denial] + [(clause, {}) for clause in assumed]
        for clause, values in sorted(asked, key=lambda pair: is_infinite(pair[0])):
            with suppress(PastLimit):  # leaving one out only allows more
                conditions.append(instances.read(clause, values))
        deadline.spend(EFFORT_PER_OPERATION * grounding.folding.operations)
        if (condition := all_of(conditions)) != TRUE:
            condition = all_of([condition, *map(grounding.within_sort, grounding.sorts)])
            return solution(condition, deadline.within(Effort.GLANCE), total=True) == "unsat"
    return False
