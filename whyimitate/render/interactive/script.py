"""A page's one script: the arithmetic, the formulas generated from its terms, and the wiring."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib.resources import files

from symbolic.language.javascript import runtime, to_javascript
from symbolic.language.terms import Operand, as_term


class Script:
    def __init__(self) -> None:
        self._formulas: dict[str, int] = {}

    def number(self, terms: Iterable[Operand], names: Sequence[str]) -> int:
        """Add a formula. An element of the page refers to it by this number."""
        source = to_javascript(list(map(as_term, terms)), names)
        return self._formulas.setdefault(source, len(self._formulas))

    @property
    def source(self) -> str:
        """Empty for a page on which nothing responds."""
        if not self._formulas:
            return ""
        wiring = files(__package__).joinpath("wiring.js").read_text(encoding="utf-8")
        formulas = ",\n".join(self._formulas)
        return f'"use strict";\n{runtime()}\nconst formulas = [\n{formulas}\n];\n\n{wiring}'
