"""The two ways a call can fail: the input is at fault, or we are."""

from __future__ import annotations

from dataclasses import dataclass

_EXCERPT_WIDTH = 72


@dataclass(frozen=True, slots=True)
class Place:
    """A stretch of a user's text. `file` is given when `text` is the whole of a file."""

    text: str
    start: int
    end: int
    file: str | None = None

    @property
    def location(self) -> str:
        """`file:line:column`, counting from 1."""
        line = self.text.count("\n", 0, self.start) + 1
        return f"{self.file}:{line}:{self.start - self._line_start + 1}"

    @property
    def _line_start(self) -> int:
        return self.text.rfind("\n", 0, self.start) + 1

    def underlined(self, remark: str = "") -> str:
        """The line, cut to fit a terminal, above a row of carets."""
        line = self.text[self._line_start :].partition("\n")[0]
        column = self.start - self._line_start
        skipped = 0 if column < _EXCERPT_WIDTH - 10 else column - _EXCERPT_WIDTH // 2
        shown = "".join(c if c.isprintable() else " " for c in line[skipped : skipped + _EXCERPT_WIDTH])
        before = "..." if skipped else ""
        after = "..." if len(line) > skipped + _EXCERPT_WIDTH else ""
        carets = "^" * max(1, min(self.end - self.start, len(shown) - (column - skipped)))
        indent = " " * (len(before) + column - skipped)
        return f"  {before}{shown}{after}\n  {indent}{carets} {remark}".rstrip()


class InputError(ValueError):
    """Bad input: what is wrong, where, and a way forward."""

    def __init__(self, cause: str, place: Place | None = None, hint: str = "") -> None:
        super().__init__(cause, place, hint)
        self.cause = cause
        self.place = place
        self.hint = hint

    def __str__(self) -> str:
        lines = [self.cause]
        if self.place:
            located = f"{self.place.location}: {self.cause}" if self.place.file else self.cause
            lines = [located, self.place.underlined()]
        return "\n".join([*lines, self.hint] if self.hint else lines)


class prefixed:
    """Bad input in the `with` block is said to be in that part of the whole, as in "arm 2: "."""

    def __init__(self, part: str) -> None:
        self._part = part

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: object, _trace: object) -> None:
        if isinstance(error, InputError):
            raise InputError(self._part + error.cause, error.place, error.hint) from None


class InternalError(RuntimeError):
    """Two of our own methods disagree. No verdict may be given."""
