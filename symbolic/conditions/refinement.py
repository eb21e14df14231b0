"""Z3 in a loop: each model that is no solution teaches it a fact, and it is asked again."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from symbolic.conditions.lemmas import chords_of_exp, laws_of_exp, refinements
from symbolic.deadline import Deadline
from symbolic.language.exact import Point
from symbolic.language.smt import Encoding


class Refinement:
    """Counterexample-guided refinement of an encoding. What it learns is kept from one run to the next."""

    def __init__(self, encoding: Encoding, *, linear: bool = False, chords: bool = False) -> None:
        self._encoding, self._linear, self._chords = encoding, linear, chords
        self.rounds = 0
        """How often the bounds on exp and floor have been tightened."""
        self.ending: Literal["unsat", "unknown", "stuck"] = "unknown"
        """Why the last run ended. It is stuck on a model that no known fact rules out."""

    def points(self, deadline: Deadline) -> Iterator[Point]:
        """Candidates. The caller may rule one out by adding to the encoding; otherwise that is done here."""
        from symbolic.conditions.solver import solve

        encoding = self._encoding
        while True:
            model = solve(encoding, deadline, arithmetic="linear" if self._linear else "nonlinear")
            if isinstance(model, str):
                self.ending = model
                return
            known = len(encoding.commands)
            yield model.point
            if len(encoding.commands) > known:
                continue
            facts = refinements(encoding, model)
            if not facts:
                self.ending = "stuck"
                return
            self.rounds += 1
            if self.rounds == 2:
                facts += [*laws_of_exp(encoding), *(chords_of_exp(encoding) if self._chords else ())]
            for fact in facts:
                encoding.require(fact)
