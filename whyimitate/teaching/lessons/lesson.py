"""What a lesson is, and the checked material that it draws on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from symbolic.model.bandit import Bandit
from whyimitate.ledger.catalogue import ENTRIES
from whyimitate.render.document import Block, Code
from whyimitate.render.sentences import require
from whyimitate.render.theories import Sources
from whyimitate.results.statement import Status
from whyimitate.teaching.lessons.quiz import Quiz

EXAMPLE = Bandit(["1/4", "0:2/3, 1:1/3"])
"""The bandit that runs through the lessons on imitation."""


@dataclass(frozen=True, kw_only=True)
class Lesson:
    name: str
    """The end of its file's name."""
    title: str
    summary: str
    needs: tuple[str, ...] = ()
    """The names of the lessons that it builds on directly."""
    write: Callable[[Sources], Iterable[Block]]
    takeaway: str
    """It ends the lesson, and stands in for it where the lesson is needed but left out."""
    try_it: str
    """What to do with the code."""
    code: str
    """A cell of Python, which ends in the value to show."""
    quiz: Callable[[], Iterable[Quiz]]
    exercises: tuple[str, ...] = ()
    """Their kinds."""


def verify_command(statement: str) -> Code:
    """For a theorem that a lesson quotes but shows no step of. The ledger's tests prove it again."""
    entries = [entry for key, entry in ENTRIES.items() if key.startswith(f"{statement}.")]
    entries = [ENTRIES[statement]] if statement in ENTRIES else entries
    require(entries and all(entry.recorded is Status.PROVED for entry in entries), f"{statement} is proved")
    return Code(f"whyimitate verify {statement}")
