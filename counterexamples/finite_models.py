"""What can be said of a claim that was not proved, by looking at small concrete models.

Hypothesis draws models at random, and Z3 then goes through the sizes from the smallest up. Either can only
propose: a claim is refuted when every assumption in scope is shown true in a model, and exact evaluation
finds the claim false there.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from symbolic.conditions.solver import Model as Solution
from symbolic.conditions.solver import Session
from symbolic.deadline import Deadline
from symbolic.kernel.sorts import REAL
from symbolic.kernel.syntax import PastLimit
from symbolic.language.exact import Point
from symbolic.language.reals import term_of
from symbolic.language.smt import Encoding
from symbolic.language.terms import Term, all_of, compare, name, number
from symbolic.proofs.outcome import Claim, Question, Report
from symbolic.proofs.scope import display
from symbolic.structures.frames import Frame, holds_exactly
from symbolic.structures.model import Model
from symbolic.structures.search import ModelSpace, find_model

SEARCH_SIZE = 3
"""Members of a sort, unless the assumptions need more."""
SAMPLES = 50
_MAX_SHRINKS = 30
_MAX_ROUNDS = 3
_MAX_SAMPLED_FORMS = 5
_MAX_SIZES = 256
_MAX_FRAMES = 24
_SIMPLE = tuple(map(Fraction, ["0", "1", "1/2", "1/3", "2/3", "1/4", "3/4", "2", "-1"]))


def examine(report: Report, seed: int, deadline: Deadline) -> Report:
    """Give each undecided claim the status that the search earns it. Hypothesis needs a worker process."""
    waiting = sum(claim.question is not None for claim in report.claims.values())
    contents = []
    for item in report.contents:
        if isinstance(item, Claim) and (question := item.question):
            item = replace(item, question=None)
            with suppress(PastLimit, RecursionError):
                item = _examined(item, question, seed, deadline.share(0.9 / waiting))
            waiting -= 1
        contents.append(item)
    return replace(report, contents=tuple(contents))


def _examined(claim: Claim, question: Question, seed: int, deadline: Deadline) -> Claim:
    example = find_model(question.setting, deadline.share(0.5))
    if example is None:
        return claim
    least = max([2, *example.sizes.values()])
    search = Search(question, max(SEARCH_SIZE, least))
    if countermodel := search.by_hypothesis(example, seed, deadline.share(0.6)) or search.by_z3(deadline):
        formulas = {symbol: display(formula) for symbol, formula in countermodel.formulas.items()}
        countermodel = replace(countermodel, formulas=formulas)
        # "For every bandit" is met too easily where there are few outcomes to make bandits from.
        is_doubtful = any(assumption.general for assumption in question.setting.assumptions)
        return replace(claim, status="undecided" if is_doubtful else "refuted", model=countermodel)
    if not question.is_defined:
        return claim
    if search.cleared >= least:
        return replace(claim, status="bounded", size=search.cleared, model=example)
    return replace(claim, status="tested", samples=len(search.passed)) if search.passed else claim


class _Draw(NamedTuple):
    sizes: tuple[int, ...]
    form: int
    wishes: tuple[tuple[str, int], ...]
    """For the unknowns of the largest sizes, so that they keep their meaning when a sort shrinks."""
    loose: tuple[str, ...]
    """One row of a table, which Z3 may change to make the claim false."""


class Search:
    """For a countermodel whose sorts have at most `limit` members."""

    def __init__(self, question: Question, limit: int) -> None:
        self._space = ModelSpace(question.setting, question.statement)
        self._limit = limit
        self._frames: dict[tuple[tuple[int, ...], int], Frame] = {}
        self.cleared = 0
        """Z3 has shown that there is no countermodel whose sorts all have this size or less."""
        self.passed: set[object] = set()
        """The distinct models of the assumptions that were drawn, in which the claim held."""

    def _named(self, sizes: tuple[int, ...]) -> dict[str, int]:
        return dict(zip(self._space.sorts, sizes, strict=True))

    def _frame(self, sizes: tuple[int, ...], form: int) -> Frame:
        if (sizes, form) not in self._frames:
            self._frames[sizes, form] = self._space.frame(self._named(sizes), self._space.forms[form])
        return self._frames[sizes, form]

    def by_z3(self, deadline: Deadline) -> Model | None:
        space, frames_left = self._space, _MAX_FRAMES
        for size in range(1, self._limit + 1):
            if size ** len(space.sorts) > _MAX_SIZES:
                break
            every = product(range(1, size + 1), repeat=len(space.sorts))
            all_clear = self.cleared == size - 1
            for sizes in sorted((s for s in every if max(s, default=1) == size), key=sum):
                if deadline.passed or not (all_clear or frames_left):
                    return None
                with suppress(PastLimit):
                    if space.rules_out(self._named(sizes), deadline):
                        continue
                all_clear = False
                for form in range(min(frames_left, len(space.forms))):
                    frames_left -= 1
                    with suppress(PastLimit):
                        frame = self._frame(sizes, form)
                        if (point := frame.search(deadline)) is not None:
                            return frame.model(_simplified(frame, point, deadline, {}))
            self.cleared += all_clear
        return None

    def by_hypothesis(self, example: Model, seed: int, deadline: Deadline) -> Model | None:
        """`example` is any model of the assumptions."""
        from hypothesis import strategies as st

        from counterexamples.search.drawing import shrunk_example

        largest = (self._limit,) * len(self._space.sorts)
        try:
            frames = {form: self._frame(largest, form) for form in self._viable_forms(example, deadline)}
        except PastLimit:
            return None
        # Most false claims fail in most large models, so those are favoured. `_shrunk` undoes that.
        a_size = st.sampled_from([size for size in range(1, self._limit + 1) for _ in range(size * size)])
        a_wish = st.sampled_from(range(len(_SIMPLE)))
        # Constants mostly take the first values allowed, as an interval does 0 and 1, to leave the rest room.
        a_constant = st.one_of(st.just(0), st.sampled_from([0] * len(_SIMPLE)), a_wish)

        @st.composite
        def draws(draw: st.DrawFn) -> _Draw:
            sizes = tuple(draw(a_size) for _ in largest)
            grounding = frames[form := draw(st.sampled_from(list(frames)))].grounding
            constants = grounding.constants
            wishes = ((u, draw(a_constant if name(u) in constants else a_wish)) for u in grounding.unknowns)
            return _Draw(sizes, form, tuple(wishes), draw(st.sampled_from(_rows(frames[form]))))

        found: list[tuple[_Draw, Model]] = []

        def record(drawn: _Draw) -> bool:
            if not found and (model := self._countermodel_near(drawn, deadline)):
                found.append((drawn, model))
            return False  # Hypothesis's own shrinking would take hundreds of solver rounds

        if frames:
            shrunk_example(draws(), record, SAMPLES, seed, deadline)
        return self._shrunk(*found[0], deadline) if found else None

    def _shrunk(self, drawn: _Draw, model: Model, deadline: Deadline) -> Model:
        """Smaller sorts, and then simpler values for one symbol after another."""
        smaller = sorted(product(*(range(1, size + 1) for size in drawn.sizes)), key=sum)[:-1]
        for sizes in smaller[:_MAX_SHRINKS]:
            if simpler := self._countermodel_near(drawn._replace(sizes=sizes), deadline):
                drawn, model = drawn._replace(sizes=sizes), simpler
                break
        for symbol in model.tables:
            attempt = drawn._replace(
                wishes=tuple(w for w in drawn.wishes if not w[0].startswith(f"{symbol}("))
            )
            if simpler := self._countermodel_near(attempt, deadline):
                drawn, model = attempt, simpler
        return model

    def _viable_forms(self, example: Model, deadline: Deadline) -> list[int]:
        """The closed forms that the assumptions allow."""
        space = self._space
        sizes = {sort: example.sizes.get(sort, 2) for sort in space.sorts}
        frames = (space.frame(sizes, forms, denied=False) for forms in space.forms)
        viable = (form for form, frame in enumerate(frames) if frame.search(deadline) is not None)
        return list(islice(viable, _MAX_SAMPLED_FORMS))

    def _countermodel_near(self, drawn: _Draw, deadline: Deadline) -> Model | None:
        frame = self._frame(drawn.sizes, drawn.form)
        for _ in range(_MAX_ROUNDS):  # a point that breaks an assumption leaves the frame a new condition
            if (point := _nearest_model(frame, dict(drawn.wishes), deadline)) is None:
                return None
            if frame.meets_assumptions(point, deadline):
                break
        else:
            return None
        if holds_exactly(frame.denial, point):
            return frame.model(point)
        self.passed.add((drawn.sizes, drawn.form, *point.values()))
        kept = {label: term_of(value) for label, value in point.items() if label not in drawn.loose}
        if len(kept) == len(point) or (moved := frame.search(deadline.share(0.1), fixed=kept)) is None:
            return None
        return frame.model(_simplified(frame, moved, deadline, kept))


def _rows(frame: Frame) -> list[tuple[str, ...]]:
    """The entries of real tables that differ in their last argument only, such as one arm's chances."""
    rows: dict[object, tuple[str, ...]] = {}
    for label, (symbol, arguments, sort) in frame.grounding.unknowns.items():
        if arguments and sort == REAL:
            rows[symbol, arguments[:-1]] = (*rows.get((symbol, arguments[:-1]), ()), label)
    return list(rows.values()) or [()]


def _wishes(frame: Frame, label: str, first: int = 0) -> list[Term]:
    """The simple values for the unknown, starting from that place in their list."""
    sort = frame.grounding.unknowns[label].sort
    wishes = [*map(number, _SIMPLE)] if sort == REAL else frame.grounding.members(sort)
    return wishes[first % len(wishes) :] + wishes[: first % len(wishes)]


def _nearest_model(frame: Frame, firsts: Mapping[str, int], deadline: Deadline) -> Point | None:
    """Give each unknown in turn the first of its wishes that the assumptions still allow."""
    encoding = Encoding()
    encoding.require(encoding.holds(all_of(frame.conditions)))
    session = Session(encoding)
    if not isinstance(solution := session.solve(deadline.share(0.1)), Solution):
        return None
    for label in frame.grounding.unknowns:
        for value in _wishes(frame, label, firsts.get(label, 0)):
            wish = encoding.value(compare(name(label), "==", value))
            if isinstance(answer := session.solve(deadline.share(0.02), wish), Solution):
                encoding.require(wish)
                solution = answer
                break
    return dict.fromkeys(frame.grounding.unknowns, Fraction(0)) | solution.point


def _simplified(frame: Frame, point: Point, deadline: Deadline, fixed: Mapping[str, Term]) -> Point:
    """The same countermodel, with numbers that can be followed by hand where that is possible."""
    settled = dict(fixed)
    for label in [label for label in frame.grounding.unknowns if label not in fixed]:
        wishes, present = _wishes(frame, label), term_of(point[label])
        for wish in [present] if present in wishes else wishes:
            other = point if wish == present else frame.search(deadline, fixed={**settled, label: wish})
            if other is not None:
                point, settled[label] = other, wish
                break
    return point
