"""`rules`: the built-in rules."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from symbolic.language.terms import name
from symbolic.model.catalogue import BUILT_IN, PANEL_BUILT_IN
from whyimitate.render.document import Block, Code, Document, Items, Prose, Text
from whyimitate.render.result import Result


@dataclass(frozen=True)
class Listing:
    name: str
    description: str
    formula: str
    samples: int
    """Where this is 2, the rule also takes any other number."""


@dataclass(frozen=True)
class RulesResult(Result):
    kind: ClassVar[str] = "rules"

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


def rules() -> RulesResult:
    """The rules that a name can stand for, wherever a formula is taken."""
    ends = name("alpha"), name("omega")
    single = [Listing(key, rule.description, rule.formula, 1) for key, rule in BUILT_IN.items()]
    several = [
        Listing(key, rule.description, str(rule.on(*ends, 2)), 2) for key, rule in PANEL_BUILT_IN.items()
    ]
    return RulesResult((*single, *several))
