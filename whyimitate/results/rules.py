"""The list of built-in rules."""

from __future__ import annotations

from dataclasses import dataclass

from whyimitate.render.document import Block, Code, Document, Items, Para, Text
from whyimitate.results.result import Result


@dataclass(frozen=True)
class Listing:
    name: str
    description: str
    formula: str
    samples: int
    """Where this is 2, the rule also takes any other number."""

    def with_formula(self) -> Text:
        return [Code(self.name), f": {self.description}. ", Code(self.formula)]


@dataclass(frozen=True)
class RulesResult(Result):
    kind = "rules"

    rules: tuple[Listing, ...]
    reinforcement: tuple[Listing, ...]

    def document(self) -> Document:
        several: list[Text] = [[Code(r.name), f": {r.description}."] for r in self.rules if r.samples > 1]
        blocks: list[Block] = [
            Items([r.with_formula() for r in self.rules if r.samples == 1]),
            Para(
                "alpha and omega are the ends of the payoff interval. Fix other names with ",
                Code("--set"),
                ".",
            ),
            Para("These observe two others, or as many as ", Code("--samples"), " says:"),
            Items(several),
            Para("These are for one learner, with ", Code("--reinforcement"), ":"),
            Items([r.with_formula() for r in self.reinforcement]),
        ]
        return Document("Built-in rules", blocks)
