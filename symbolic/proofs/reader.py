"""The text of a proof file, cut into its statements. Every line has a role, or gets a message."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches

from symbolic.errors import InputError
from symbolic.language.terms import TRUE
from symbolic.proofs import source
from symbolic.proofs.proof_reader import cited, logical_lines, read_claim
from symbolic.proofs.source import Equation, Statement, Word
from symbolic.proofs.spans import NAME, Span

MAX_FILE_CHARACTERS = 200_000

_KEYWORDS = (
    *("use", "index", "variable", "symbol", "define", "assume"),
    *("claim", "instance", "candidate", "section", "text"),
)
_PATH = r'"[^"\n]*"'
_OTHER_LINE_ENDS = re.compile("\r(?!\n)|[\v\f\x85\u2028\u2029]")
_COMMENT = re.compile(rf"^(use\s(?:{_PATH}|[^#\n])*)|#.*", re.MULTILINE)
_INDENTED_STATEMENT = re.compile(
    rf"""\n\s*( (claim|assume)\s+{NAME}\s*:
              | (define|candidate)\s+{NAME}\s*(\(.*\))?\s*:=
              | (index|variable|symbol)\s+{NAME}(\(.*\))?(\s*,.*)?\s*:\s*\w+(\s*->\s*\w+)*[^\S\n]*$
              | use\s+({_PATH}|{NAME}(\s*,\s*({NAME}|{_PATH}))*[^\S\n]*$) )""",
    re.MULTILINE | re.VERBOSE,
)
_SUCCESSOR = re.compile(rf"({NAME})\s*\+\s*1|1\s*\+\s*({NAME})")
_RECURSION_HINT = "Write define V(0,s) := ... and straight after it define V(n + 1,s) := ..."


def read_statements(text: str, file: str) -> list[Statement]:
    statements: list[Statement] = []
    declared: set[str] = set()
    remaining = iter(blocks(text, file))
    for block in remaining:
        statements.append(read_statement(block, remaining, declared))
        declared.update(word.text for word in _declared_by(statements[-1]))
    return statements


def blocks(text: str, file: str) -> list[Span]:
    """Each line that starts at the margin, with the indented lines under it."""
    if len(text) > MAX_FILE_CHARACTERS:
        raise InputError(f"{file} is longer than the limit of {MAX_FILE_CHARACTERS:,} characters")
    blanked = _COMMENT.sub(lambda found: found[1] or " " * len(found[0]), _OTHER_LINE_ENDS.sub("\n", text))
    matches = re.finditer(r"\S.*(\n[^\S\n].*|\n(?!\S))*", blanked)
    spans = [Span(blanked, *block.span(), file).stripped() for block in matches]
    if spans and spans[0].column:
        raise spans[0].error("a statement starts at the margin, and only its further lines are indented")
    return spans


def read_statement(block: Span, following: Iterator[Span], declared: Collection[str] = ()) -> Statement:
    """A recursion takes one more block. A word that the file has `declared` is no keyword in its proofs."""
    keyword, body = _keyword(block)
    match keyword:
        case "use":
            return source.Use(tuple(_theories(body)))
        case "index" | "variable":
            names, sort = body.halves(":", "index i, j: Action")
            return source.Variables(names.words(), sort.sort(), keyword == "index")
        case "symbol":
            heads, sort = body.halves(":", "symbol P(Action, Outcome): Real")
            signatures = (head.applied() for head in heads.split(","))
            return source.Symbols(
                tuple((word, tuple(map(Span.sort, sorts))) for word, sorts in signatures), sort.sort()
            )
        case "define":
            return _definition(body, following)
        case "candidate":
            return source.Candidate(body.equation())
        case "assume":
            name, rest = body.halves(":", "assume positive: P(i,x) >= 0")
            statement, general = rest.cut(r"\bfor\s+every\b")
            return source.Assume(name.word(), statement.formula(), general.words() if general else ())
        case "claim":
            return read_claim(body, declared)
        case "instance":
            return _instance(*logical_lines(body))
        case "section" | "text":
            if found := _INDENTED_STATEMENT.search(block.text):
                hint = f"Move it to the margin. If it is prose, break the {keyword} at another word."
                cause = f"this looks like a statement, but is indented under a {keyword}"
                raise block.part(*found.span(1)).error(cause, hint)
            return source.Prose(" ".join(body.text.split()), keyword == "section")
    near = get_close_matches(keyword, _KEYWORDS, n=1)
    hint = f"Did you mean {near[0]}?" if near else f"A statement starts with one of: {', '.join(_KEYWORDS)}."
    raise block.part(0, len(keyword)).error(
        f"unknown statement {keyword[:20]!r}", f"{hint} The lines of a proof are indented."
    )


def _keyword(block: Span) -> tuple[str, Span]:
    keyword = block.text.split()[0]
    return keyword, block.part(len(keyword))


def _declared_by(statement: Statement) -> list[Word]:
    match statement:
        case source.Variables(names):
            return list(names)
        case source.Symbols(heads):
            return [word for word, _ in heads]
        case source.Define(equation) | source.DefineByRecursion(_, equation):
            return [equation.name]
    return []


def _theories(body: Span) -> Iterator[Word]:
    without_paths = re.sub(_PATH, lambda path: "x" * len(path[0]), body.text)
    for found in re.finditer(r"(?:^|,)([^,]*)", without_paths):
        item = body.part(*found.span(1))
        if re.fullmatch(r"\S*[./\\“”']\S*", item.text) and not re.fullmatch(_PATH, item.text):
            raise item.error("expected a theory here", 'Write a file as in: use "lemmas.proof"')
        yield Word(item.text, item.place) if re.fullmatch(_PATH, item.text) else item.word()


def _definition(body: Span, following: Iterator[Span]) -> source.Define | source.DefineByRecursion:
    head, base = body.halves(":=", "pi(i) := sum(x: val(x)*P(i,x))")
    word, arguments = head.applied()
    if successor := next((arg for arg in arguments if _SUCCESSOR.fullmatch(arg.text)), None):
        raise successor.error(f"{word.text} has no value at 0 before this", _RECURSION_HINT)
    position = next((n for n, arg in enumerate(arguments) if arg.text == "0"), None)
    if position is None:
        return source.Define(body.equation())
    keyword, rest = _keyword(next(following, body))
    if keyword != "define" or not re.match(rf"{word.text}\s*\(", rest.text):
        raise head.error(f"{word.text} has no value at n + 1 after this", _RECURSION_HINT)
    step_head, step = rest.halves(":=", "V(n + 1,s) := r(s) + V(n,s)")
    step_word, later = step_head.applied()
    if len(later) != len(arguments) or not (found := _SUCCESSOR.fullmatch(later[position].text)):
        raise step_head.error("expected n + 1 where the line before has 0", _RECURSION_HINT)
    later[position] = later[position].part(*found.span(found.lastindex or 0))
    del arguments[position]
    return source.DefineByRecursion(
        position,
        Equation(word, tuple(map(Span.word, arguments)), base.formula()),
        Equation(step_word, tuple(map(Span.word, later)), step.formula()),
    )


def _instance(header: Span, *lines: Span) -> source.Instance:
    head, guard = header.cut(r"\bwhere\b")
    equations = tuple(line.equation() for line in lines if len(line.split(":=")) > 1)
    reasons = [cited(line) for line in lines if len(line.split(":=")) == 1]
    named = tuple((word, citations) for assumptions, citations in reasons for word in assumptions.words())
    source.require_distinct([word for word, _ in named])
    return source.Instance(*head.head(), guard.formula() if guard else TRUE, equations, named)
