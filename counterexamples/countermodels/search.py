"""The search for a countermodel. Many shapes take turns, and the small ones get the most effort."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product

from symbolic.deadline import Deadline, Effort
from symbolic.kernel.syntax import PastLimit
from symbolic.language.terms import Term, all_of
from symbolic.structures.confirmation import Confirmation
from symbolic.structures.description import describe
from symbolic.structures.forms import forms_to_try
from symbolic.structures.frames import Frame
from symbolic.structures.grounding import Shape
from symbolic.structures.model import Model
from symbolic.structures.problem import Problem
from symbolic.structures.setting import Setting
from symbolic.structures.sizes import miscounts, rules_out, stated_numbers

LARGEST_SIZE = 8
_CLEARED_SIZE = 3
_MAX_CLEARED = 81
_MAX_TURNS = 12
_FIRST_TURN = 100_000
"""The effort that a shape is taken to have had before it starts."""


@dataclass(order=True)
class _Attempt:
    priority: float
    number: int
    weight: float = field(compare=False)
    shape: Shape = field(compare=False)
    frame: Frame | None = field(default=None, compare=False)
    turns: int = field(default=0, compare=False)


class Search:
    """It can be run for some effort, and later go on where it stopped."""

    def __init__(self, setting: Setting, claim: Term, seed: int) -> None:
        self._problem, self._seed = Problem(setting, claim), seed
        forms = forms_to_try(self._problem)
        weighted = [
            (weight * (1 + position / 2), Shape(sizes, chosen, horizon))
            for weight, sizes, horizon in _dimensions(self._problem)
            for position, chosen in enumerate(forms)
        ]
        self._waiting = sorted(
            _Attempt(w * _FIRST_TURN, k, w, shape) for k, (w, shape) in enumerate(weighted)
        )
        self._ruled_out: dict[tuple[int, ...], bool] = {}
        self._miscounted: dict[tuple[int, ...], bool] = {}
        self.samples = 0
        """The points tried that seemed to meet the assumptions and the claim's own condition."""
        self.largest = 0
        """The size of the largest sort among those."""

    def run(self, effort: int, deadline: Deadline) -> Model | None:
        """A turn that has begun is finished, so the result does not depend on how the effort is divided."""
        deadline = deadline.within(Effort.THOROUGH + effort)
        last = deadline.effort_left - effort
        while self._waiting and deadline.effort_left > last and not deadline.passed:
            attempt, before = heapq.heappop(self._waiting), deadline.effort_left
            with suppress(PastLimit, RecursionError):
                if self._is_hopeless(attempt.shape.sizes, deadline):
                    continue
                frame = attempt.frame = attempt.frame or Frame(self._problem, attempt.shape)
                if found := self._turn(frame, attempt.turns, deadline):
                    return self._simplest(frame, found, deadline.within(Effort.BRIEF))
                attempt.turns += 1
                attempt.priority += attempt.weight * (before - deadline.effort_left + _FIRST_TURN)
                if attempt.turns < _MAX_TURNS and not frame.is_empty:
                    heapq.heappush(self._waiting, attempt)
        return None

    def _turn(self, frame: Frame, turn: int, deadline: Deadline) -> Confirmation | None:
        if turn == 1:
            if frame.shape.forms and self._rules_out(frame.shape.sizes, deadline):
                return None
            return frame.by_z3(deadline)
        before = frame.admissible
        found = frame.by_numbers((self._seed % 2**32, turn), deadline)
        if frame.admissible > before:
            self.samples += frame.admissible - before
            self.largest = max(self.largest, *frame.shape.sizes.values(), 0)
        return found

    def _simplest(self, frame: Frame, found: Confirmation, deadline: Deadline) -> Model:
        """With smaller sorts, and with no tie for an argmax, where that is quickly found."""
        with suppress(PastLimit, RecursionError):
            for sort in self._problem.sorts:
                for size in range(2, frame.shape.sizes[sort]):
                    smaller = Frame(
                        self._problem, frame.shape._replace(sizes={**frame.shape.sizes, sort: size})
                    )
                    if simpler := smaller.by_numbers((0,), deadline):
                        frame, found = smaller, simpler
                        break
            if describe(frame, found).has_ties:
                frame.require(all_of(frame.grounding.untied))
                found = frame.by_numbers((0,), deadline) or found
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
        sorts = self._problem.sorts
        for size in range(1, (most := max(least, _CLEARED_SIZE)) + 1):
            every = (dict(zip(sorts, s, strict=True)) for s in product(range(1, size + 1), repeat=len(sorts)))
            if size ** len(sorts) > _MAX_CLEARED or not all(self._rules_out(s, deadline) for s in every):
                return size - 1
        return most


def _dimensions(problem: Problem) -> Iterator[tuple[float, dict[str, int], int]]:
    """Sizes and horizons, each with a weight: the heavier, the less effort it gets."""
    sorts, stated = problem.sorts, [n + k for n in stated_numbers(problem)[-3:] for k in (0, 1)]
    listed = [
        (weight, dict.fromkeys(sorts, size), size) for size, weight in [(2, 1), (3, 1.2), (4, 2), (5, 4)]
    ]
    for sort in sorts:
        apart = [(3, 2), (4, 3), (5, 5), (6, 6), (LARGEST_SIZE, 8), (1, 10), *((size, 8) for size in stated)]
        listed += [(weight, {**dict.fromkeys(sorts, 2), sort: size}, 2) for size, weight in apart]
    listed.append((10, dict.fromkeys(sorts, 1), 2))
    times = [(1, 1.5), (4, 2), (7, 3), (12, 4), (30, 6), *((horizon + 1, 4) for horizon in stated)]
    listed += [(weight, dict.fromkeys(sorts, 2), horizon) for horizon, weight in times]
    seen = set()
    for weight, sizes, horizon in sorted(listed, key=lambda item: item[0]):
        horizon = horizon if problem.has_time else 0
        if (key := (*sizes.values(), horizon)) not in seen:
            seen.add(key)
            yield weight, sizes, horizon
