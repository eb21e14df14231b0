"""Whittle's indices of a restless arm, or the witness that it has none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal

from symbolic.gittins.restless import Witness
from whyimitate.render.document import Block, Document, Para, Table, math
from whyimitate.results.gittins.wording import as_list, rescaling_note, shown
from whyimitate.results.result import ExitStatus, Result

if TYPE_CHECKING:
    from symbolic.gittins.float_arm import Floats


@dataclass(frozen=True, eq=False)
class ActionTable:
    """How the arm moves and pays under one of its two actions."""

    transitions: tuple[tuple[Fraction, ...], ...] | Floats
    rewards: tuple[Fraction, ...] | Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class RestlessIndices(Result):
    """Everything is in the order of the active table's states."""

    kind = "gittins restless"

    indexable: bool | None
    indices: tuple[Fraction, ...] | Floats | None
    """For each state, the least subsidy for resting at which it is optimal to rest there."""
    witness: Witness | None
    verdict: Literal["undecided"] | None = None
    """Given when floats cannot tell, and the arm is too large for fractions."""
    arithmetic: Literal["exact", "float"]
    why_floats: str | None = None
    states: tuple[str, ...]
    active: ActionTable
    passive: ActionTable
    discount: Fraction
    rescaled: tuple[str, ...] = ()
    """The states whose rounded probabilities were rescaled to sum to 1."""

    @property
    def exit_status(self) -> ExitStatus:
        if self.verdict:
            return ExitStatus.UNDECIDED
        return ExitStatus.HOLDS if self.indexable else ExitStatus.REFUTED

    def table(self) -> Table:
        if self.witness:
            pairs = zip(self.witness.subsidies, self.witness.advantages, strict=True)
            rows = [[self.witness.state, str(subsidy), str(advantage)] for subsidy, advantage in pairs]
            return Table(["state", "subsidy", "advantage"], rows)
        return Table(
            ["state", "index"],
            [[s, str(index)] for s, index in zip(self.states, self._indices, strict=False)],
        )

    def document(self) -> Document:
        return Document("A restless arm", [*self._blocks(), *rescaling_note(self.rescaled)])

    @property
    def _indices(self) -> Sequence[Any]:
        return () if self.indices is None else as_list(self.indices)

    def _blocks(self) -> Iterator[Block]:
        if self.verdict:
            yield Para("Undecided: this arm is too close a call for floats, and too large for fractions.")
            return
        because = f", because {self.why_floats}" if self.why_floats else ""
        how = "" if self.arithmetic == "exact" else f" The figures are in floating point{because}."
        yield Para(
            "Indexable" if self.indexable else "Not indexable",
            " at the discount ",
            math(self.discount),
            f".{how}",
        )
        if self.witness:
            yield from witness_blocks(self.witness)
            return
        columns = as_list(self.active.rewards), as_list(self.passive.rewards), self._indices
        rows = [[state, *map(shown, figures)] for state, *figures in zip(self.states, *columns, strict=True)]
        yield Table(["state", "active reward", "passive reward", "Whittle index"], rows)
        yield Para(
            "A state's index is the least subsidy for resting at which it is optimal to rest there. "
            "To play the arms with the highest indices is a heuristic, which can lose."
        )


def witness_blocks(witness: Witness) -> Iterator[Block]:
    yield Para(f"In state {witness.state}, a higher subsidy for resting makes it best to play again:")
    actions = "rest" if witness.advantages[0] else "rest or play", "play"
    rows = zip(map(shown, witness.subsidies), map(shown, witness.advantages), actions, strict=True)
    yield Table(["subsidy", "gain from playing rather than resting", "best action"], list(rows))
