"""What a model has to interpret, and what it has to make true."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from symbolic.graphs import reachable
from symbolic.kernel.sorts import Symbol, is_finite
from symbolic.kernel.syntax import Function, symbols_in
from symbolic.language.terms import Term

if TYPE_CHECKING:
    from symbolic.kernel.rules import Hypothesis


class Recursion(NamedTuple):
    """`step` is the value at n + 1, and has n at `position`. `base` has no parameter there."""

    position: int
    base: Function
    step: Function


@dataclass(frozen=True)
class Setting:
    """All that a search for models needs, in the kernel's own terms."""

    symbols: Mapping[str, Symbol]
    definitions: Mapping[str, Function]
    candidates: Mapping[str, tuple[Function, ...]]
    assumptions: tuple[Hypothesis, ...]
    recursions: Mapping[str, Recursion] = field(default_factory=dict)

    def is_defined(self, symbol: str) -> bool:
        return symbol in self.definitions or symbol in self.recursions

    def bodies(self, symbol: str) -> list[Term]:
        """The right sides of its definition."""
        if recursion := self.recursions.get(symbol):
            return [recursion.base.body, recursion.step.body]
        return [self.definitions[symbol].body] if symbol in self.definitions else []

    def reached(self, terms: Iterable[Term]) -> set[str]:
        """The symbols in the terms, and in the definitions of those."""
        return set(reachable(symbols_in(*terms), lambda symbol: symbols_in(*self.bodies(symbol))))


def is_tabular(symbol: Symbol) -> bool:
    """Whether a finite table can give all its values."""
    return all(map(is_finite, symbol.arguments))
