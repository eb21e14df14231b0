"""Where a course was written."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from whyimitate.render.document import Code, Document, Para
from whyimitate.results.result import Result


@dataclass(frozen=True, kw_only=True)
class LessonsResult(Result):
    kind = "lessons"

    folder: str
    seed: int
    lessons: tuple[str, ...]
    presupposes: tuple[str, ...] = ()
    """The lessons that these build on, and that were left out."""
    files: tuple[str, ...]
    """The index, or the handout, comes first."""

    def document(self) -> Document:
        start = Code(str(Path(self.folder, self.files[0])))
        written = f"{len(self.lessons)} lessons and their" if self.lessons[1:] else "1 lesson and its"
        lines = [Para(f"Wrote {written} solutions. Start at ", start, ".")]
        if self.presupposes:
            names = ", ".join(self.presupposes)
            lines.append(Para(f"Presupposed, and summed up on that page: {names}."))
        return Document("Lessons", lines)
