"""The indices of a finite arm, and how they are shown."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any, Literal

from symbolic.gittins.arm import Entry
from symbolic.gittins.elimination import EliminationStep
from symbolic.gittins.ranking import RankingCase, retirement_formula
from symbolic.language.exact import value_at
from symbolic.language.reals import significant
from symbolic.language.terms import TRUE, Term, as_term, subterms
from whyimitate.render.document import (
    Block,
    Code,
    Document,
    Heading,
    Inline,
    Items,
    Para,
    Table,
    Text,
    counted,
    math,
)
from whyimitate.results.gittins.wording import TWO_SCALES, as_list, listed, rescaling_note, shown
from whyimitate.results.result import ExitStatus, Result, plain_data

if TYPE_CHECKING:
    from symbolic.gittins.float_arm import Floats

_MOST_STATES_LISTED = 8


@dataclass(frozen=True, kw_only=True, eq=False)
class Indices(Result):
    """Everything is in the order of the states, as they were given."""

    kind = "gittins chain"

    indices: tuple[Entry, ...] | Floats
    """The flow index m: the best expected discounted reward per unit of expected discounted time."""
    arithmetic: Literal["exact", "float", "symbolic"]
    states: tuple[str, ...]
    rewards: tuple[Entry, ...] | Floats
    transitions: tuple[tuple[Entry, ...], ...] | Floats
    durations: tuple[Fraction, ...] | None = None
    """How many periods each play takes, if not 1."""
    discount: Entry
    rescaled: tuple[str, ...] = ()
    """The states whose rounded probabilities were rescaled to sum to 1."""
    why_floats: str | None = None
    """Given when floats were not asked for."""
    steps: tuple[EliminationStep, ...] | None = None
    domain: Term | None = None
    """The values of the names that the closed forms are for."""
    cases: tuple[RankingCase, ...] | None = None
    verdict: Literal["undecided"] | None = None
    """Given, with no indices, when closed forms were not found in time."""

    @cached_property
    def retirement_values(self) -> tuple[Entry | float, ...]:
        """M = m/(1 − δ): the lump sum that is just as good as the arm with the option of taking it later.

        There are none at a discount of 1.
        """
        if self.discount == 1:
            return ()
        return tuple(map(self._retirement_value, self._listed_indices))

    @cached_property
    def order(self) -> tuple[str, ...] | None:
        """The states from the highest index down. Closed forms have one for each of their `cases`."""
        if self.arithmetic == "symbolic":
            return None
        ranked = sorted(zip(self._listed_indices, self.states, strict=True), key=lambda pair: -pair[0])
        return tuple(state for _, state in ranked)

    @cached_property
    def stopping_sets(self) -> tuple[tuple[str, ...], ...] | None:
        """For each state, those with a lower index. Stopping on reaching one of them attains its index."""
        if self.order is None:
            return None
        index_of = dict(zip(self.states, self._listed_indices, strict=True))
        after = {index_of[state]: place for place, state in enumerate(self.order, start=1)}
        return tuple(self.order[after[index] :] for index in self._listed_indices)

    @property
    def exit_status(self) -> ExitStatus:
        return ExitStatus.UNDECIDED if self.verdict else ExitStatus.HOLDS

    def to_dict(self) -> dict[str, Any]:
        # JSON has no infinity, which a float index near the largest float can give.
        lumps = [None if value in (inf, -inf) else value for value in self.retirement_values]
        saved = super().to_dict()
        if self.discount != 1:
            saved["retirement_values"] = plain_data(lumps)
        if self.order is not None and self.stopping_sets is not None:
            saved |= {"order": list(self.order), "stopping_sets": list(map(list, self.stopping_sets))}
        return saved

    def table(self) -> Table:
        columns = {"state": self.states, "index": self._listed_indices}
        if self.discount != 1:
            columns["retirement_value"] = self.retirement_values
        return Table(list(columns), [list(map(str, row)) for row in zip(*columns.values(), strict=False)])

    def document(self) -> Document:
        blocks = [*self._closed_forms()] if self.arithmetic == "symbolic" else [*self._numbers()]
        return Document(
            "Gittins indices", [*blocks, *rescaling_note(self.rescaled), *step_blocks(self.steps or ())]
        )

    @cached_property
    def _listed_indices(self) -> Sequence[Any]:
        return as_list(self.indices)

    def _retirement_value(self, index: Entry | float) -> Entry | float:
        if isinstance(index, Term):
            return retirement_formula(index, as_term(self.discount))
        assert isinstance(self.discount, Fraction)
        return index / (1 - self.discount)

    def _numbers(self) -> Iterator[Block]:
        how = "Exact indices" if self.arithmetic == "exact" else "Indices in floating point"
        because = f", because {self.why_floats}" if self.why_floats else ""
        yield Para(f"{how} at the discount ", math(self.discount), f"{because}.")
        figures = {
            "reward": as_list(self.rewards),
            "duration": self.durations,
            "flow index": self._listed_indices,
            "retirement value": self.retirement_values,
        }
        columns: dict[str, Sequence[Text]] = {"state": self.states}
        columns |= {title: list(map(shown, column)) for title, column in figures.items() if column}
        if len(self.states) <= _MOST_STATES_LISTED and self.stopping_sets:
            columns["stop on reaching"] = [", ".join(states) or "(never)" for states in self.stopping_sets]
        yield Table(list(columns), list(zip(*columns.values(), strict=True)))
        scales = TWO_SCALES if self.retirement_values else ["The flow index is a reward per period."]
        yield Para(*scales, " To attain a state's index, play until a state with a lower one is reached.")

    def _closed_forms(self) -> Iterator[Block]:
        if self.cases is None or self.domain is None:
            yield Para("Undecided: time ran out. Allow more with ", Code("--timeout"), ", or fix some names.")
            return
        scope: list[Inline] = [] if self.domain == TRUE else [" for ", math(self.domain)]
        yield Para("Closed forms", *scope, f", in {counted(len(self.cases), 'case')}.")
        for case in self.cases:
            lead: list[Inline] = ["Throughout"] if case.condition == TRUE else ["If ", math(case.condition)]
            yield Para(*lead, f", the states rank {listed(case.order)}.")
            rows = [
                [state, shown(index), shown(self._retirement_value(index))]
                for state, index in zip(self.states, case.indices, strict=True)
            ]
            yield Table(["state", "flow index", "retirement value"], rows)
        roots = {t: None for case in self.cases for t in subterms(case.condition) if t.op == "polyroot"}
        if roots:
            yield Items([[math(root), f" is about {significant(value_at(root, {}), 7)}."] for root in roots])
        yield Para(*TWO_SCALES)


def step_blocks(steps: Sequence[EliminationStep]) -> Iterator[Block]:
    """The elimination as it is done by hand."""
    for number, step in enumerate(steps, start=1):
        yield Heading(f"Step {number}", 3)
        if gone := [earlier.state for earlier in steps[: number - 1]]:
            yield Para(f"Play once, and go on while in {listed(gone, 'or')}. Discounted and in expectation:")
        else:
            yield Para("Play once, and stop.")
        rows = [[run.state, *map(shown, (run.reward, run.time, run.reward / run.time))] for run in step.runs]
        yield Table(["from", "reward", "time", "ratio"], rows)
        yield Para(f"The largest ratio is that of {step.state}, so its index is ", shown(step.index), ".")
