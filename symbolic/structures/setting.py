"""What a model has to interpret, and what it has to make true."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from symbolic.kernel.sorts import Symbol, is_finite
from symbolic.kernel.syntax import Function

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


def is_tabular(symbol: Symbol) -> bool:
    """Whether a finite table can give all its values."""
    return all(map(is_finite, symbol.arguments))
