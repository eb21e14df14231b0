"""What a lesson is, and the checked material that it draws on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from symbolic.derive.steps import Derivation
from symbolic.model.bandit import Bandit
from whyimitate.render.document import Block
from whyimitate.render.sentences import require
from whyimitate.render.theories import Sources
from whyimitate.results.derive import step_blocks

EXAMPLE = Bandit(["1/4", "0:2/3, 1:1/3"])
"""The bandit that runs through the lessons on imitation."""


def derived(derivation: Derivation) -> list[Block]:
    """Its steps, without its headings."""
    require(derivation.solved, "the derivation")
    return list(step_blocks([step for part in derivation.parts for step in part.steps]))


@dataclass(frozen=True)
class Lesson:
    name: str
    """The end of its file's name."""
    title: str
    summary: str
    write: Callable[[Sources], Iterable[Block]]
    exercises: tuple[str, ...]
    """Their kinds."""
