"""The indices of a branching arm."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from symbolic.gittins.branching_arm import BranchingRow
from whyimitate.render.document import Block, Document, Para, Table, math
from whyimitate.results.gittins.wording import rescaling_note, shown
from whyimitate.results.result import Result


@dataclass(frozen=True, kw_only=True)
class BranchingIndices(Result):
    """Everything is in the order of the states' first rows."""

    kind = "gittins branching"

    indices: tuple[Fraction | float, ...]
    """The flow index of each state."""
    lower: tuple[float, ...] | None = None
    upper: tuple[float, ...] | None = None
    """Given with floats: each index lies between its entries in these."""
    arithmetic: Literal["exact", "float"]
    why_floats: str | None = None
    states: tuple[str, ...]
    rows: tuple[BranchingRow, ...]
    discount: Fraction
    rescaled: tuple[str, ...] = ()
    """The states whose rounded chances were rescaled to sum to 1."""

    def table(self) -> Table:
        return Table(
            ["state", "index"], [[s, str(index)] for s, index in zip(self.states, self.indices, strict=True)]
        )

    def document(self) -> Document:
        how = "Exact indices" if self.arithmetic == "exact" else "Indices, right to the digits shown,"
        because = f" They are not exact, because {self.why_floats}." if self.why_floats else ""
        rewards = {row.state: row.reward for row in self.rows}
        rows = [
            [state, shown(rewards[state]), shown(index)]
            for state, index in zip(self.states, self.indices, strict=True)
        ]
        blocks: list[Block] = [
            Para(f"{how} at the discount ", math(self.discount), f".{because}"),
            Table(["state", "reward", "flow index"], rows),
            Para("Of the arms that are there, it is best always to play one with the highest index."),
        ]
        return Document("Indices of a branching arm", [*blocks, *rescaling_note(self.rescaled)])
