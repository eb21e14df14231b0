"""The best way to search Weitzman's boxes."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from symbolic.gittins.weitzman import Prizes
from whyimitate.render.document import Block, Document, Para, Table
from whyimitate.results.gittins.wording import listed, shown
from whyimitate.results.result import Result


@dataclass(frozen=True, kw_only=True)
class BoxSearch(Result):
    kind = "gittins search"

    indices: tuple[Fraction, ...]
    """Each box's reservation value: the prize in hand at which opening it is just worth its cost."""
    order: tuple[int, ...]
    """The boxes, counting from 1, from the highest reservation value down."""
    value: Fraction
    """The expected prize that is kept, less the expected costs."""
    boxes: tuple[Prizes, ...]
    costs: tuple[Fraction, ...]
    fallback: Fraction

    def table(self) -> Table:
        rows = [[str(k + 1), str(self.costs[k]), str(index)] for k, index in enumerate(self.indices)]
        return Table(["box", "cost", "index"], rows)

    def document(self) -> Document:
        means = [sum((prize * chance for prize, chance in box), Fraction(0)) for box in self.boxes]
        columns = zip(means, self.costs, self.indices, strict=True)
        rows = [[str(box), *map(shown, figures)] for box, figures in enumerate(columns, start=1)]
        blocks: list[Block] = [
            Table(["box", "mean prize", "cost", "reservation value"], rows),
            Para(self._advice()),
            Para(
                "With a fallback of ", shown(self.fallback), ", the search is worth ", shown(self.value), "."
            ),
        ]
        return Document("Weitzman's search", blocks)

    def _advice(self) -> str:
        opened = [str(box) for box in self.order if self.indices[box - 1] > self.fallback]
        if not opened:
            return "Open no box: no reservation value is above the fallback."
        if len(opened) == 1:
            return f"Open box {opened[0]} only."
        return (
            f"Open boxes in the order {listed(opened)}. "
            "Stop once the best prize found is at least the next box's reservation value."
        )
