"""The list of built-in rules."""

from __future__ import annotations

from dataclasses import dataclass

from whyimitate.render.document import Block, Code, Document, Items, Prose, Text
from whyimitate.results.result import Result


@dataclass(frozen=True)
class Listing:
    name: str
    description: str
    formula: str
    samples: int
    """Where this is 2, the rule also takes any other number."""


@dataclass(frozen=True)
class RulesResult(Result):
    kind = "rules"

    rules: tuple[Listing, ...]

    def document(self) -> Document:
        single: list[Text] = [
            [Code(r.name), f": {r.description}. ", Code(r.formula)] for r in self.rules if r.samples == 1
        ]
        several: list[Text] = [[Code(r.name), f": {r.description}."] for r in self.rules if r.samples > 1]
        blocks: list[Block] = [
            Items(single),
            Prose(
                "alpha and omega are the ends of the payoff interval. Fix other names with ",
                Code("--set"),
                ".",
            ),
            Prose("These observe two others, or as many as ", Code("--samples"), " says:"),
            Items(several),
        ]
        return Document("Built-in rules", blocks)
