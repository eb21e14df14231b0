"""`rules`: the built-in rules."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from symbolic.model.catalogue import BUILT_IN, BuiltIn
from whyimitate.render.document import Code, Document, Items, Prose, Text
from whyimitate.render.result import Result


@dataclass(frozen=True)
class RulesResult(Result):
    kind: ClassVar[str] = "rules"

    rules: Mapping[str, BuiltIn]

    def document(self) -> Document:
        items: list[Text] = [
            [Code(key), f": {rule.description}. ", Code(rule.formula)] for key, rule in self.rules.items()
        ]
        key = Prose(
            "alpha and omega are the ends of the payoff interval. Fix other parameters with ",
            Code("--set"),
            ".",
        )
        return Document("Built-in rules", [Items(items), key])


def rules() -> RulesResult:
    """The rules that a name can stand for, wherever a formula is taken."""
    return RulesResult(BUILT_IN)
