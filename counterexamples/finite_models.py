"""What can be said of a claim that was not proved, by looking at small concrete models.

Hypothesis draws models at random, and Z3 then goes through the sizes from the smallest up. Either can only
propose: a claim is refuted when exact evaluation finds every assumption in scope true and the claim false.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from symbolic.conditions.solver import Model as Solution
from symbolic.conditions.solver import Session
from symbolic.deadline import Deadline
from symbolic.kernel.syntax import is_finite
from symbolic.language.exact import Point
from symbolic.language.smt import Encoding
from symbolic.language.terms import Term, all_of, compare, name
from symbolic.proofs.grounding import TooLarge
from symbolic.proofs.models import Frame, ModelSpace, find_model, holds_exactly
from symbolic.proofs.outcome import Claim, Model, Question, Report

SEARCH_SIZE = 3
"""Members of a sort, unless the assumptions need more."""
SAMPLES = 80
_SHRINKS = 60
_SECONDS_PER_CLAIM = 12
_MAX_SIZES = 256
_SIMPLE = tuple(map(Fraction, ["0", "1", "1/2", "1/3", "2/3", "1/4", "3/4", "2", "-1"]))


class _Draw(NamedTuple):
    sizes: tuple[int, ...]
    form: int
    wishes: tuple[tuple[str, Fraction], ...]
    """For the unknowns of the largest sizes, so that they keep their meaning when a sort shrinks."""


def examine(report: Report, seed: int, deadline: Deadline) -> Report:
    """Give each undecided claim the status that the search earns it. Hypothesis needs a worker process."""
    waiting = sum(claim.question is not None for claim in report.claims.values())
    contents = []
    for item in report.contents:
        if isinstance(item, Claim) and (question := item.question):
            allowance = Deadline.after(min(_SECONDS_PER_CLAIM, 0.9 * deadline.remaining / waiting))
            item = _examined(replace(item, question=None), question, seed, allowance)
            waiting -= 1
        contents.append(item)
    return replace(report, contents=tuple(contents))


def _examined(claim: Claim, question: Question, seed: int, deadline: Deadline) -> Claim:
    example = find_model(question.setting, deadline.share(0.3))
    if example is None:
        return claim
    least = max([2, *example.sizes.values()])
    search = _Search(question, max(SEARCH_SIZE, least))
    countermodel = search.by_hypothesis(seed, deadline.share(0.5)) or search.by_z3(deadline)
    if countermodel:
        return replace(claim, status="refuted", model=countermodel)
    if not question.is_defined:
        return claim
    if search.cleared >= least:
        return replace(claim, status="bounded", size=search.cleared, model=example)
    return replace(claim, status="tested", samples=len(search.passed)) if search.passed else claim


class _Search:
    def __init__(self, question: Question, limit: int) -> None:
        self._space = space = ModelSpace(question.setting, question.statement)
        self._limit = limit
        self._sizes: list[tuple[int, ...]] = []
        self.cleared = 0
        """There is no countermodel whose sorts all have this size or less."""
        for size in range(1, limit + 1):
            layer = (
                s for s in product(range(1, size + 1), repeat=len(space.sorts)) if max(s, default=1) == size
            )
            self._sizes += sorted(islice(layer, _MAX_SIZES + 1), key=sum)
            if len(self._sizes) > _MAX_SIZES:
                break
            self.cleared = size
        self._frames: dict[tuple[tuple[int, ...], int], Frame] = {}
        self.passed: set[object] = set()
        """The distinct models of the assumptions that were drawn, in which the claim held."""

    def _named(self, sizes: tuple[int, ...]) -> dict[str, int]:
        return dict(zip(self._space.sorts, sizes, strict=True))

    def _frame(self, sizes: tuple[int, ...], form: int) -> Frame:
        if (sizes, form) not in self._frames:
            self._frames[sizes, form] = Frame(self._space, self._named(sizes), self._space.forms[form])
        return self._frames[sizes, form]

    def by_z3(self, deadline: Deadline) -> Model | None:
        for sizes in self._sizes:
            with suppress(TooLarge):
                if not deadline.passed and self._space.rules_out(self._named(sizes), deadline.share(0.15)):
                    continue
            self.cleared = min(self.cleared, max(sizes, default=1) - 1)
            for form in range(len(self._space.forms)):
                with suppress(TooLarge):
                    if deadline.passed:
                        return None
                    frame = self._frame(sizes, form)
                    if (point := frame.search(deadline.share(0.08))) is not None:
                        return frame.model(_simplified(frame, point, deadline))
        return None

    def by_hypothesis(self, seed: int, deadline: Deadline) -> Model | None:
        from hypothesis import strategies as st

        from counterexamples.search.drawing import shrunk_example

        # Most false claims fail in most large models, so those are favoured. Shrinking undoes that.
        a_size = st.sampled_from([size for size in range(1, self._limit + 1) for _ in range(size * size)])
        largest = (self._limit,) * len(self._space.sorts)

        @st.composite
        def draws(draw: st.DrawFn) -> _Draw:
            sizes, form = (
                tuple(draw(a_size) for _ in largest),
                draw(st.sampled_from(range(len(self._space.forms)))),
            )
            frame = self._frame(largest, form)
            wishes = (
                (label, draw(st.sampled_from(_choices(frame, label)))) for label in frame.grounding.unknowns
            )
            return _Draw(sizes, form, tuple(wishes))

        found: dict[_Draw, Model | None] = {}
        patience = _SHRINKS

        def refutes(drawn: _Draw) -> bool:
            nonlocal patience
            if drawn not in found and patience:
                patience -= any(found.values())
                found[drawn] = self._countermodel_near(drawn, deadline)
            return found.get(drawn) is not None

        with suppress(TooLarge):
            for form in range(len(self._space.forms)):
                self._frame(largest, form)
            if simplest := shrunk_example(draws(), refutes, SAMPLES, seed, deadline):
                return found[simplest]
        return None

    def _countermodel_near(self, drawn: _Draw, deadline: Deadline) -> Model | None:
        frame = self._frame(drawn.sizes, drawn.form)
        point = _nearest_model(frame, dict(drawn.wishes), deadline)
        if point is None or not frame.meets_assumptions(point, deadline):
            return None
        if holds_exactly(frame.denial, point):
            return frame.model(point)
        self.passed.add((drawn.sizes, drawn.form, *point.values()))
        return None


def _choices(frame: Frame, label: str) -> Sequence[Fraction]:
    sort = frame.grounding.unknowns[label].sort
    return [member.value for member in frame.grounding.members(sort)] if is_finite(sort) else _SIMPLE


def _nearest_model(frame: Frame, wishes: Mapping[str, Fraction], deadline: Deadline) -> Point | None:
    """Give each unknown in turn its wish, or the simple value nearest to it that the assumptions still allow."""
    encoding = Encoding()
    encoding.require(encoding.holds(all_of(frame.conditions)))
    session = Session(encoding)
    if not isinstance(solution := session.solve(deadline.share(0.1)), Solution):
        return None
    for label in frame.grounding.unknowns:
        distances = {value: abs(value - wishes.get(label, 0)) for value in _choices(frame, label)}
        for value in sorted(distances, key=distances.__getitem__):
            wish = encoding.value(compare(name(label), "==", value))
            if isinstance(answer := session.solve(deadline.share(0.02), wish), Solution):
                encoding.require(wish)
                solution = answer
                break
    return dict.fromkeys(frame.grounding.unknowns, Fraction(0)) | solution.point


def _simplified(frame: Frame, point: Point, deadline: Deadline) -> Point:
    """The same countermodel with numbers that can be followed by hand, as far as time allows."""
    settled: list[Term] = []
    for label in point:
        for value in _choices(frame, label):
            wish = compare(name(label), "==", value)
            other = point if point[label] == value else frame.search(deadline.share(0.03), *settled, wish)
            if other is not None:
                point = other
                settled.append(wish)
                break
    return point
