"""Points at which some conditions seem to hold."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from symbolic.cores import one_blas_thread
from symbolic.deadline import Deadline
from symbolic.language.exact import Point
from symbolic.language.terms import Term, all_of
from symbolic.structures.numeric.descent import Swarm, descended
from symbolic.structures.numeric.presolve import Presolved
from symbolic.structures.numeric.rounding import exact, has_equation, repaired, simplified
from symbolic.structures.numeric.space import Space
from symbolic.structures.numeric.violations import Array
from symbolic.structures.validity import holds_exactly

_POPULATION = 256
_GENERATIONS = 24
_STARTS = 24
_STEPS = 20
_MAX_NUMBERS = 4_000_000
"""In the registers of one evaluation."""
_MAX_MOVING = 150
_MAX_ROUNDED = 3


class NumericSearch:
    """The last condition is the one that is hard to meet. `tables` is explained at `repaired`."""

    def __init__(
        self,
        conditions: Sequence[Term],
        choices: Mapping[str, Sequence[Term] | None],
        tables: Sequence[Sequence[str]],
    ) -> None:
        self._space, self._tables = Space(Presolved(conditions, choices)), tables
        self._equations = all_of(filter(has_equation, self._space.presolved.rest))
        self.admissible = 0
        """How many of the points tried met every condition but the last."""

    def points(self, seed: Sequence[int], deadline: Deadline) -> Iterator[Point]:
        """One run. Each point meets the equations exactly."""
        space, random = self._space, np.random.default_rng(seed)
        population = Swarm(space, _POPULATION, random)
        for _ in range(_GENERATIONS):
            if deadline.passed or population.costs.min() == 0:
                break
            population.advance()
            self._charge(_POPULATION, deadline)
        self.admissible += population.admissible
        yield from self._rounded(population.best(_MAX_ROUNDED), deadline)
        moving = int(space.is_continuous.sum())
        count = min(_STARTS, _MAX_NUMBERS // (space.violations.length * (moving + 1)))
        if count > 1 and 0 < moving <= _MAX_MOVING and not deadline.passed:
            starts = np.hstack([population.best(count // 2), population.points[:, : count // 2]])
            starts = space.normalised(space.jittered(starts, 0.1, random))
            with one_blas_thread():  # on systems this small, more threads only wait for each other
                points = descended(space, starts, _STEPS, random)
            self._charge(count * (moving + 4), deadline, 2 * _STEPS)
            self.admissible += int((space.violations.excess(points)[:-1] < 1e-6).all(axis=0).sum())
            yield from self._rounded(points, deadline)

    def _charge(self, points: int, deadline: Deadline, times: int = 1) -> None:
        """An operation on a thousand numbers takes about as long as twenty of Z3's units."""
        deadline.spend(times * (self._space.violations.length + 200) * (800 + points) // 100)

    def _rounded(self, points: Array, deadline: Deadline) -> Iterator[Point]:
        space = self._space
        excess = space.violations.excess(points)
        is_near = (excess < 1e-6).all(axis=0) & ~excess[-1:].any(axis=0) | ~excess.any(axis=0)
        for point in islice(points.T[is_near], _MAX_ROUNDED):
            if deadline.passed:
                return
            self._charge(10, deadline, 3 * len(point))
            simple = simplified(space, point)
            rounded = exact(space, simple) if not space.violations.excess(simple[:, None]).any() else None
            if rounded is not None and holds_exactly(self._equations, rounded):
                yield rounded
            else:
                yield from filter(self._seems_to_hold, repaired(space, point, self._tables, deadline))

    def _seems_to_hold(self, point: Point) -> bool:
        column = np.array([float(point[label]) for label in self._space.presolved.free]).reshape(-1, 1)
        return not self._space.violations.excess(column).any()
