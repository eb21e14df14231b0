"""The search for a countermodel. Many shapes take turns, and the small ones get the most effort."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from math import prod, sqrt

from counterexamples.countermodels.generality import AtAllSizes
from symbolic.deadline import Deadline, Effort
from symbolic.kernel.syntax import PastLimit
from symbolic.language.terms import Term, all_of
from symbolic.structures.confirmation import Confirmation
from symbolic.structures.description import describe
from symbolic.structures.forms import forms_to_try
from symbolic.structures.frames import Frame, InGeneral
from symbolic.structures.grounding import Shape
from symbolic.structures.model import Model
from symbolic.structures.problem import ModelProblem
from symbolic.structures.search import sizes_to_try
from symbolic.structures.setting import Setting
from symbolic.structures.sizes import miscounts, rules_out, stated_numbers

_WEIGHTS_OF_ALL = {2: 1, 3: 1.2, 4: 2, 5: 4, 1: 10}
"""By the size of every sort. The heavier a shape is, the less effort it gets."""
_WEIGHTS_OF_ONE = {3: 2, 4: 3, 5: 5, 6: 6, 7: 7, 8: 8, 1: 10}
"""By the size of one sort, while the others are small."""
_WEIGHTS_OF_HORIZONS = {1: 1.5, 4: 2, 7: 3, 12: 4, 32: 6, 180: 10}
_WEIGHT_IF_STATED = 6
_FIRST_TURN = 100_000
"""The effort that a shape is taken to have had before it starts."""
_MAX_TURNS = 16
_TURNS_OF_Z3 = {1: Effort.GLANCE, 5: Effort.BRIEF}
_CLEARED_SIZE = 3
_MAX_CLEARED = 81


@dataclass(order=True)
class _Attempt:
    priority: float
    number: int
    weight: float = field(compare=False)
    shape: Shape = field(compare=False)
    frame: Frame | None = field(default=None, compare=False)
    turns: int = field(default=0, compare=False)


class CountermodelSearch:
    """It can be run for some effort, and later go on where it stopped."""

    def __init__(self, setting: Setting, claim: Term, seed: int, in_general: InGeneral | None = None) -> None:
        self._problem, self._seed = ModelProblem(setting, claim), seed % 2**32
        self._in_general = in_general or AtAllSizes()
        self._waiting: list[_Attempt] | None = None
        self._miscounted: dict[tuple[int, ...], bool] = {}
        self._ruled_out: dict[tuple[int, ...], bool] = {}
        self._spent = 0.0
        self._found: Model | None = None
        self.samples = 0
        """The points tried that seemed to meet the assumptions and the claim's own condition."""

    def run(self, effort: int, deadline: Deadline) -> Model | None:
        """Until it has had that much effort in all. A turn that has begun is finished."""
        while not self._found and self._spent < effort and self._waiting != [] and not deadline.passed:
            turn = deadline.within(Effort.THOROUGH)
            with suppress(PastLimit, RecursionError):
                self._advance(turn)
            self._spent += Effort.THOROUGH - turn.effort_left
        return self._found

    def _advance(self, deadline: Deadline) -> None:
        if self._waiting is None:
            self._waiting = []
            self._waiting += self._attempts(deadline)
            return
        attempt, before = heapq.heappop(self._waiting), deadline.effort_left
        if self._is_hopeless(attempt.shape.sizes, deadline):
            return
        frame = attempt.frame = attempt.frame or Frame(self._problem, attempt.shape, self._in_general)
        if found := self._turn(frame, attempt.turns, deadline):
            self._found = self._simplest(frame, found, deadline.within(2 * Effort.BRIEF))
        attempt.turns += 1
        attempt.priority += attempt.weight * (before - deadline.effort_left + _FIRST_TURN)
        if attempt.turns < _MAX_TURNS and not frame.is_empty:
            heapq.heappush(self._waiting, attempt)

    def _attempts(self, deadline: Deadline) -> list[_Attempt]:
        problem = self._problem
        deadline = deadline.within(Effort.BRIEF)
        allowed = (
            sizes
            for sizes in sizes_to_try(problem)
            if deadline.passed or not self._is_hopeless(sizes, deadline)
        )
        least = next(allowed, dict.fromkeys(problem.sorts, 2))
        every = forms_to_try(problem)
        # If the claim mentions no symbol with a form, then any form that the assumptions allow will do.
        mentioned = problem.setting.reached(problem.denial)
        spread = 1 / 3 if any(mentioned.intersection(forms) for forms in every) else 2
        weighted = [
            (weight * (1 + position * spread), Shape(sizes, forms, horizon))
            for position, forms in enumerate(every)
            for weight, sizes, horizon in _dimensions(problem, least)
        ]
        return sorted(
            _Attempt(weight * _FIRST_TURN * _growth(shape.sizes, least), number, weight, shape)
            for number, (weight, shape) in enumerate(weighted)
        )

    def _turn(self, frame: Frame, turn: int, deadline: Deadline) -> Confirmation | None:
        if turn in _TURNS_OF_Z3:
            is_hopeless = frame.shape.forms and self._rules_out(frame.shape.sizes, deadline)
            return None if is_hopeless else frame.by_z3(deadline, _TURNS_OF_Z3[turn])
        before = frame.admissible
        found = frame.by_numbers((self._seed, turn), deadline)
        self.samples += frame.admissible - before
        return found

    def _simplest(self, frame: Frame, found: Confirmation, deadline: Deadline) -> Model:
        """With smaller sorts, and with no tie for an argmax, where that is quickly found."""
        with suppress(PastLimit, RecursionError):
            for sort in self._problem.sorts:
                for size in range(2, frame.shape.sizes[sort]):
                    shape = frame.shape._replace(sizes={**frame.shape.sizes, sort: size})
                    if deadline.passed or self._is_hopeless(shape.sizes, deadline):
                        continue
                    smaller = Frame(self._problem, shape, self._in_general)
                    if simpler := smaller.by_numbers((self._seed,), deadline):
                        frame, found = smaller, simpler
                        break
            if describe(frame, found).has_ties:
                frame.require(all_of(frame.grounding.untied))
                found = frame.by_numbers((self._seed,), deadline) or found
        return describe(frame, found)

    def _is_hopeless(self, sizes: Mapping[str, int], deadline: Deadline) -> bool:
        if (key := tuple(sizes.values())) not in self._miscounted:
            self._miscounted[key] = miscounts(self._problem, sizes, deadline)
        return self._miscounted[key] or self._ruled_out.get(key, False)

    def _rules_out(self, sizes: Mapping[str, int], deadline: Deadline) -> bool:
        if (key := tuple(sizes.values())) not in self._ruled_out:
            self._ruled_out[key] = rules_out(self._problem, sizes, deadline)
        return self._ruled_out[key]

    def cleared(self, least: int, deadline: Deadline) -> int:
        """The size up to which Z3 rules out every countermodel. It tries to reach `least` at least."""
        sorts, most = self._problem.sorts, max(least, _CLEARED_SIZE)
        for size in range(1, most + 1):
            every = (dict(zip(sorts, s, strict=True)) for s in product(range(1, size + 1), repeat=len(sorts)))
            if size ** len(sorts) > _MAX_CLEARED or not all(self._rules_out(s, deadline) for s in every):
                return size - 1
        return most


def _growth(sizes: Mapping[str, int], least: Mapping[str, int]) -> float:
    """About how much more a turn costs than at the least sizes."""
    return max(1.0, sqrt(prod(sizes.values()) / prod(least.values())))


def _dimensions(problem: ModelProblem, least: dict[str, int]) -> Iterator[tuple[float, dict[str, int], int]]:
    """Weights, sizes and horizons. `least` has the smallest sizes that the assumptions seem to allow."""
    stated = dict.fromkeys((n + k for n in stated_numbers(problem)[-3:] for k in (0, 1)), _WEIGHT_IF_STATED)
    listed = [(1.0, least, 2)]
    for size, weight in _WEIGHTS_OF_ALL.items():
        listed.append((weight, {sort: max(size, least[sort]) if size > 1 else 1 for sort in least}, size))
    for sort, (size, weight) in product(least, (stated | _WEIGHTS_OF_ONE).items()):
        listed.append((weight, {**least, sort: size}, 2))
    listed += [(weight, least, horizon) for horizon, weight in (stated | _WEIGHTS_OF_HORIZONS).items()]
    seen = set()
    for weight, sizes, horizon in sorted(listed, key=lambda item: item[0]):
        horizon = horizon if problem.has_time else 0
        if (key := (*sizes.values(), horizon)) not in seen:
            seen.add(key)
            yield weight, sizes, horizon
