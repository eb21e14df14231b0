"""Where a course was written."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from whyimitate.render.document import Code, Document, Prose
from whyimitate.results.result import Result


@dataclass(frozen=True, kw_only=True)
class LessonsResult(Result):
    kind = "lessons"

    folder: str
    seed: int
    lessons: tuple[str, ...]
    files: tuple[str, ...]
    """The index, or the handout, comes first."""

    def document(self) -> Document:
        start = Code(str(Path(self.folder, self.files[0])))
        written = f"{len(self.lessons)} lessons and their" if self.lessons[1:] else "1 lesson and its"
        return Document("Lessons", [Prose(f"Wrote {written} solutions. Start at ", start, ".")])
