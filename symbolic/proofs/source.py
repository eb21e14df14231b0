"""The text of a proof file, cut into its statements. Formulas are left to the shared grammar."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeAlias

from symbolic.errors import InputError, Place
from symbolic.kernel.syntax import PastLimit, require_short
from symbolic.language.parser import parse
from symbolic.language.terms import TRUE, Term, subterms

MAX_FILE_CHARACTERS = 200_000

_NAME = r"[^\W\d_]\w*"
_RELATION = r"==?|<=?|>=?|≤|≥"
_RELATIONS = {"=": "==", "≤": "<=", "≥": ">="}
_OPEN_END = re.compile(r"([-+*/^,:=<>→]|\b(and|or|not|if|else|by|where))$")
_CONTINUES = re.compile(r"[+*/→]|->|:=|(by|and|or|if|else|where|for)\b")
_FOREIGN_NOTATION = {
    r"<[=-]>|[⇔↔]": "Write (a -> b) and (b -> a).",
    r"=>|⇒": "Write -> for an implication.",
    r"\b(forall|for\s+all)\b|∀": "Leave it out: a formula holds for all values of its variables.",
    r"\bexists(?=\s+\w+\s*[:,.])|∃": "Declare a symbol for the witness, or write the witness out.",
    r"\bsum_\w+(?=\s+\w+\()|∑": "Write a sum as in sum(i: p(i)).",
}


@dataclass(frozen=True)
class Word:
    text: str
    place: Place


@dataclass(frozen=True)
class Citation:
    fact: Word
    values: tuple[tuple[Word, Term], ...] = ()


Citations: TypeAlias = tuple[Citation, ...] | None
"""`None` where there is no `by`, and the facts in scope are to be tried."""


@dataclass(frozen=True)
class Use:
    theories: tuple[Word, ...]


@dataclass(frozen=True)
class Variables:
    names: tuple[Word, ...]
    sort: Word
    is_index: bool
    """Only an index may bring in a new sort."""


@dataclass(frozen=True)
class Symbols:
    heads: tuple[tuple[Word, tuple[Word, ...]], ...]
    result: Word


@dataclass(frozen=True)
class Equation:
    """`name(parameters) := body`"""

    name: Word
    parameters: tuple[Word, ...]
    body: Term


@dataclass(frozen=True)
class Define:
    equation: Equation


@dataclass(frozen=True)
class Candidate:
    equation: Equation


@dataclass(frozen=True)
class Assume:
    name: Word
    statement: Term
    general: tuple[Word, ...]


@dataclass(frozen=True)
class Line:
    """A line of a proof. `kind` is a relation, "have", or "start" for the first line of a calculation."""

    kind: str
    term: Term
    citations: Citations
    place: Place


@dataclass(frozen=True)
class Claim:
    name: Word
    statement: Term
    citations: Citations
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Instance:
    name: Word
    parameters: tuple[Word, ...]
    guard: Term
    equations: tuple[Equation, ...]
    reasons: tuple[tuple[Word, Citations], ...]


@dataclass(frozen=True)
class Prose:
    text: str
    is_heading: bool


Statement: TypeAlias = Use | Variables | Symbols | Define | Candidate | Assume | Claim | Instance | Prose

_KEYWORDS = (
    *("use", "index", "variable", "symbol", "define", "assume"),
    *("claim", "instance", "candidate", "section", "text"),
)


def read_statements(text: str, file: str) -> list[Statement]:
    if len(text) > MAX_FILE_CHARACTERS:
        raise InputError(f"{file} is longer than the limit of {MAX_FILE_CHARACTERS:,} characters")
    blanked = re.sub(r"#.*", lambda comment: " " * len(comment[0]), text)
    blocks = [
        _Span(blanked, *block.span(), file).stripped()
        for block in re.finditer(r"\S.*(\n[ \t\r].*|\n(?!\S))*", blanked)
    ]
    if blocks and blocks[0].start and blanked[blocks[0].start - 1] != "\n":
        raise blocks[0].error("a statement starts at the margin, and only its further lines are indented")
    return [_statement(block) for block in blocks]


@dataclass(frozen=True)
class _Span:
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

    def error(self, cause: str, hint: str = "") -> InputError:
        return InputError(cause, self.place, hint)

    def part(self, start: int, end: int | None = None) -> _Span:
        return _Span(
            self.whole, self.start + start, self.end if end is None else self.start + end, self.file
        ).stripped()

    def stripped(self) -> _Span:
        start = self.end - len(self.text.lstrip()) if self.text.strip() else self.start
        return _Span(self.whole, start, start + len(self.text.strip()), self.file)

    def split(self, separator: str) -> list[_Span]:
        """At each match of the pattern that is outside all brackets."""
        pieces, depth, start = [], 0, 0
        for match in re.finditer(rf"[(\[]|[)\]]|({separator})", self.text):
            depth += (match[0] in "([") - (match[0] in ")]")
            if match[1] and depth == 0:
                pieces.append(self.part(start, match.start()))
                start = match.end()
        return [*pieces, self.part(start)]

    def cut(self, separator: str) -> tuple[_Span, _Span | None]:
        first, *rest = self.split(separator)
        return first, self.part(rest[0].start - self.start) if rest else None

    def halves(self, separator: str, example: str) -> tuple[_Span, _Span]:
        first, rest = self.cut(separator)
        if rest is None:
            raise self.error(f"expected {separator!r} here", f"Write it as in: {example}")
        return first, rest

    def word(self) -> Word:
        if not re.fullmatch(_NAME, self.text):
            raise self.error("expected a name here", "A name is a letter, then letters, digits or _.")
        return Word(self.text, self.place)

    def words(self) -> tuple[Word, ...]:
        return tuple(piece.word() for piece in self.split(","))

    def applied(self) -> tuple[Word, list[_Span]]:
        """`name` or `name(a, b)`"""
        if not (match := re.fullmatch(r"([^(]*)\((.*)\)", self.text, re.DOTALL)):
            return self.word(), []
        return self.part(*match.span(1)).word(), self.part(*match.span(2)).split(",")

    def head(self) -> tuple[Word, tuple[Word, ...]]:
        name, arguments = self.applied()
        return name, tuple(argument.word() for argument in arguments)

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


def _statement(block: _Span) -> Statement:
    keyword = block.text.split()[0]
    body = block.part(len(keyword))
    match keyword:
        case "use":
            return Use(body.words())
        case "index" | "variable":
            names, sort = body.halves(":", "index i, j: Action")
            return Variables(names.words(), sort.word(), keyword == "index")
        case "symbol":
            heads, sort = body.halves(":", "symbol P(Action, Outcome): Real")
            return Symbols(tuple(head.head() for head in heads.split(",")), sort.word())
        case "define":
            return Define(_equation(body))
        case "candidate":
            return Candidate(_equation(body))
        case "assume":
            name, rest = body.halves(":", "assume positive: P(i,x) >= 0")
            statement, general = rest.cut(r"\bfor\s+every\b")
            return Assume(name.word(), statement.formula(), general.words() if general else ())
        case "claim":
            header, *lines = _logical_lines(body)
            name, rest = header.halves(":", "claim bound: pi(i) <= omega")
            title, (statement, citations) = name.word(), _cited(rest)
            if lines and citations is None and (ending := _cited(lines[-1]))[0].text == "hence":
                lines, citations = lines[:-1], ending[1]
            return Claim(title, statement.formula(), citations, tuple(map(_proof_line, lines)))
        case "instance":
            return _instance(*_logical_lines(body))
        case "section" | "text":
            return Prose(" ".join(body.text.split()), keyword == "section")
    near = get_close_matches(keyword, _KEYWORDS, n=1)
    hint = f"Did you mean {near[0]}?" if near else f"A statement starts with one of: {', '.join(_KEYWORDS)}."
    raise block.part(0, len(keyword)).error(
        f"unknown statement {keyword[:20]!r}", f"{hint} The lines of a proof are indented."
    )


def _logical_lines(body: _Span) -> Iterator[_Span]:
    """A line runs on while a bracket is open, or an operator stands on either side of the break."""
    start = end = depth = 0
    in_header = True
    for line in re.finditer(r"\S(.*\S)?", body.text):
        subtracts = line[0].startswith("- ") and not in_header
        runs_on = depth > 0 or _OPEN_END.search(body.text, max(0, end - 8), end) or _CONTINUES.match(line[0])
        if end and not (runs_on or subtracts):
            yield body.part(start, end)
            start, in_header = line.start(), False
        end = line.end()
        depth += sum(map(line[0].count, "([")) - sum(map(line[0].count, ")]"))
    yield body.part(start, end)


def _equation(span: _Span) -> Equation:
    head, body = span.halves(":=", "pi(i) := sum(x: val(x)*P(i,x))")
    return Equation(*head.head(), body.formula())


def _cited(span: _Span) -> tuple[_Span, Citations]:
    subject, reasons = span.cut(r"\bby\b")
    return subject, None if reasons is None else tuple(map(_citation, reasons.split(",")))


def _citation(span: _Span) -> Citation:
    fact, arguments = span.applied()
    if fact.text == "induction":
        return Citation(fact, tuple((argument.word(), TRUE) for argument in arguments))
    pairs = [argument.halves(":=", "by linear(u := alpha)") for argument in arguments]
    return Citation(fact, tuple((variable.word(), value.formula()) for variable, value in pairs))


def _proof_line(span: _Span) -> Line:
    subject, citations = _cited(span)
    if opening := re.match(rf"{_RELATION}|have\b", subject.text):
        term = subject.part(opening.end()).formula()
        return Line(_RELATIONS.get(opening[0], opening[0]), term, citations, subject.place)
    if subject.text == "hence":
        raise span.error('"hence" is the last line of a proof, and stands in place of a "by" after the claim')
    term = subject.formula()
    if citations is not None or term.is_condition:
        hint = 'A step starts with =, <=, <, >= or >, on a line of its own. A side fact starts with "have".'
        raise span.error("expected the first line of a calculation here", hint)
    return Line("start", term, None, subject.place)


def _instance(header: _Span, *lines: _Span) -> Instance:
    head, guard = header.cut(r"\bwhere\b")
    equations = tuple(_equation(line) for line in lines if len(line.split(":=")) > 1)
    reasons = [_cited(line) for line in lines if len(line.split(":=")) == 1]
    named = tuple((word, citations) for assumptions, citations in reasons for word in assumptions.words())
    return Instance(*head.head(), guard.formula() if guard else TRUE, equations, named)
