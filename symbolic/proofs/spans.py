"""A stretch of a proof file, and the small things that it can be read as."""

from __future__ import annotations

import re
from dataclasses import dataclass

from symbolic.errors import InputError, Place
from symbolic.kernel.sorts import function_sort
from symbolic.kernel.syntax import PastLimit, require_short
from symbolic.language.parser import parse
from symbolic.language.terms import Term, subterms
from symbolic.proofs.source import Equation, Word

NAME = r"[^\W\d_]\w*"
_WORD_EDGE = r"\b"
_FOREIGN_NOTATION = {
    r"<=>|⇔": "Write <-> for if and only if.",
    r"=>|⇒": "Write -> for an implication.",
    r"\b(forall|for\s+all)\b(?!\s*\()|∀": "Write all(i: ...). A whole formula holds for all values anyway.",
    r"\bexists(?=\s+\w+\s*[:,.])|∃": "Write some(i: ...).",
    r"\bsum_\w+(?=\s+\w+\()|∑": "Write a sum as in sum(i: p(i)).",
    r"∏": "Write a product as in prod(i: p(i)).",
}


@dataclass(frozen=True)
class Span:
    whole: str
    start: int
    end: int
    file: str

    @property
    def text(self) -> str:
        return self.whole[self.start : self.end]

    @property
    def place(self) -> Place:
        return Place(self.whole, self.start, self.end, self.file)

    @property
    def column(self) -> int:
        return len(self.whole[self.whole.rfind("\n", 0, self.start) + 1 : self.start].expandtabs())

    def error(self, cause: str, hint: str = "") -> InputError:
        return InputError(cause, self.place, hint)

    def part(self, start: int, end: int | None = None) -> Span:
        return Span(
            self.whole, self.start + start, self.end if end is None else self.start + end, self.file
        ).stripped()

    def stripped(self) -> Span:
        start = self.end - len(self.text.lstrip()) if self.text.strip() else self.start
        return Span(self.whole, start, start + len(self.text.strip()), self.file)

    def split(self, separator: str) -> list[Span]:
        """At each match of the pattern that is outside all brackets."""
        pieces, depth, start = [], 0, 0
        for match in re.finditer(rf"[(\[]|[)\]]|({separator})", self.text):
            depth += (match[0] in "([") - (match[0] in ")]")
            if match[1] and depth == 0:
                pieces.append(self.part(start, match.start()))
                start = match.end()
        return [*pieces, self.part(start)]

    def cut(self, separator: str) -> tuple[Span, Span | None]:
        first, *rest = self.split(separator)
        return first, self.part(rest[0].start - self.start) if rest else None

    def halves(self, separator: str, example: str) -> tuple[Span, Span]:
        first, rest = self.cut(separator)
        if rest is None:
            raise self.error(
                f"expected {separator.replace(_WORD_EDGE, '')!r} here", f"Write it as in: {example}"
            )
        return first, rest

    def word(self) -> Word:
        if not re.fullmatch(NAME, self.text):
            raise self.error("expected a name here", "A name is a letter, then letters, digits or _.")
        return Word(self.text, self.place)

    def words(self) -> tuple[Word, ...]:
        return tuple(piece.word() for piece in self.split(","))

    def sort(self) -> Word:
        """A name, or A -> B for the functions from A to B."""
        domain, values = self.cut("->|→")
        if values is not None:
            return Word(function_sort(domain.sort().text, values.sort().text), self.place)
        return self.part(1, len(self.text) - 1).sort() if re.fullmatch(r"\(.*\)", self.text) else self.word()

    def applied(self) -> tuple[Word, list[Span]]:
        """`name` or `name(a, b)`"""
        if not (match := re.fullmatch(r"([^(]*)\((.*)\)", self.text, re.DOTALL)):
            return self.word(), []
        return self.part(*match.span(1)).word(), self.part(*match.span(2)).split(",")

    def head(self) -> tuple[Word, tuple[Word, ...]]:
        name, arguments = self.applied()
        return name, tuple(argument.word() for argument in arguments)

    def equation(self, example: str = "pi(i) := sum(x: val(x)*P(i,x))") -> Equation:
        head, body = self.halves(":=", example)
        return Equation(*head.head(), body.formula())

    def formula(self) -> Term:
        for pattern, hint in _FOREIGN_NOTATION.items():
            if found := re.search(pattern, self.text):
                raise self.part(*found.span()).error(f"unexpected {found[0]!r}", hint)
        term = parse(self.place, "proof")
        try:
            require_short(*(part.value for part in subterms(term) if part.op == "number"))
        except PastLimit as error:
            raise self.error(str(error)) from None
        return term
