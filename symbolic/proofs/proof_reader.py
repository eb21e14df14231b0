"""The text of a claim and its proof, cut into lines. Where a line break could change the claim, it asks."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from symbolic.errors import InputError
from symbolic.kernel.syntax import guarded
from symbolic.language.terms import COMPARISONS, TRUE, Term, subterms
from symbolic.proofs.source import MOVES, Citation, Citations, Claim, Equation, Line, require_distinct
from symbolic.proofs.spans import Span

_RELATION = r"==?|<=?|>=?|≤|≥"
_RELATIONS = {"=": "==", "≤": "<=", "≥": ">="}
_OPEN_END = re.compile(r"([-+*/^,:=<>→]|\b(and|or|not|if|else|by|where))$")
_CONTINUES = re.compile(r"[+*/→]|->|:=|(by|and|or|if|else|where|for)\b")


def logical_lines(body: Span) -> Iterator[Span]:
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


def cited(span: Span) -> tuple[Span, Citations]:
    subject, reasons = span.cut(r"\bby\b")
    return subject, None if reasons is None else tuple(map(_citation, reasons.split(",")))


def _citation(span: Span) -> Citation:
    fact, arguments = span.applied()
    if fact.text == "induction":
        return Citation(fact, tuple(Equation(argument.word(), (), TRUE) for argument in arguments))
    if fact.text == "arithmetic" and arguments:
        raise span.error("arithmetic takes no values")
    values = tuple(argument.equation("by linear(u := alpha)") for argument in arguments)
    require_distinct([value.name for value in values])
    return Citation(fact, values)


def read_claim(body: Span, declared: Collection[str]) -> Claim:
    header, *spans = logical_lines(body)
    name, rest = header.halves(":", "claim bound: pi(i) <= omega")
    title, (subject, citations) = name.word(), cited(rest)
    statement = subject.formula()
    lines, ending = _proof(spans, citations, [move for move in MOVES if move not in declared])
    if lines and citations is None:
        _require_one_reading(statement, lines, has_hence=ending is not None)
    return Claim(title, statement, ending, lines)


def _proof(
    spans: Sequence[Span], citations: Citations, moves: Sequence[str]
) -> tuple[tuple[Line, ...], Citations]:
    """The lines, and the facts cited for the last step: those given, or those of a closing `hence`."""
    lines: list[Line] = []
    rest = list(spans)
    while rest:
        span = rest.pop(0)
        if citations is None and not rest and cited(span)[0].text == "hence":
            return tuple(lines), cited(span)[1]
        line = _line(span, moves)
        if line.kind == "have" and rest and rest[0].column > span.column and _move(rest[0], moves):
            own = _indented_under(span, rest)
            own_lines, own_citations = _proof(own, line.citations, moves)
            line, rest = replace(line, lines=own_lines, citations=own_citations), rest[len(own) :]
        lines.append(line)
    return tuple(lines), citations


def _indented_under(head: Span, spans: Sequence[Span]) -> list[Span]:
    return [*takewhile(lambda span: span.column > head.column, spans)]


def _move(span: Span, moves: Sequence[str]) -> str | None:
    return next((move for move in moves if re.match(rf"{move}\s", span.text)), None)


def _line(span: Span, moves: Sequence[str]) -> Line:
    subject, citations = cited(span)
    if move := _move(subject, moves):
        return _move_line(move, subject.part(len(move)), citations, subject)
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


def _move_line(move: str, body: Span, citations: Citations, whole: Span) -> Line:
    if citations is not None and move in ("fix", "suppose", "take"):
        raise whole.error(f'{move} needs no "by"', 'Cite facts on the lines after it, or in "hence by ...".')
    line = Line(move, TRUE, citations, whole.place)
    match move:
        case "fix":
            return replace(line, variables=body.words())
        case "suppose":
            return replace(line, term=body.formula())
        case "obtain":
            names, condition = body.halves(r"\bwhere\b", "obtain n where beta^n < eps")
            return replace(line, term=condition.formula(), variables=names.words())
        case "take":
            variable, value = body.halves(":=", "take n := m + 1")
            return replace(line, term=value.formula(), variables=(variable.word(),))
    if not re.match(r"on\s", body.text):
        raise body.error('expected "on" here', "Write it as in: induct on n")
    return replace(line, variables=(body.part(len("on")).word(),))


def _require_one_reading(statement: Term, lines: Sequence[Line], has_hence: bool) -> None:
    """A proof may begin with a step or a minus sign. But so may the rest of a long claim."""
    first, conclusion = lines[0], guarded(statement)[1]
    if first.kind == "start":
        is_signed = first.place.text[first.place.start] in "-−–"
        if is_signed and first.term not in subterms(statement):
            hint = "If it ends the claim, move the sign up. If it starts the proof, put the line in brackets."
            raise InputError("this line could belong to the claim or to its proof", first.place, hint)
    elif first.kind in COMPARISONS:
        steps = [*takewhile(lambda line: line.kind in COMPARISONS, lines)]
        ends_there = conclusion.op in COMPARISONS and steps[-1].term == conclusion.args[1]
        # A claim ends at its "by", so steps or a "hence" after one show that these are a proof.
        goes_on = any(step.citations is not None for step in (steps if has_hence else steps[:-1]))
        if not ends_there and not goes_on:
            hint = (
                "If it ends the claim, move the sign to the end of the line before. "
                "If it is a step, write the calculation's first line above it."
            )
            raise InputError("this line could belong to the claim or to its proof", first.place, hint)
