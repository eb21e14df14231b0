"""The text of a claim and its proof, cut into lines. Where a line break could change the claim, it asks."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from symbolic.errors import InputError
from symbolic.kernel.syntax import guarded
from symbolic.language.terms import COMPARISONS, TRUE, Term, subterms
from symbolic.proofs.source import (
    MOVES,
    Citation,
    Citations,
    Equation,
    Line,
    Proposition,
    Word,
    require_distinct,
)
from symbolic.proofs.spans import NAME, Span

_RELATION = r"==?|<(?!->)=?|>=?|≤|≥"
_RELATIONS = {"=": "==", "≤": "<=", "≥": ">="}
_OPEN_END = re.compile(r"([-+*/^,:=<>→]|\b(and|or|not|if|else|by|where))$")
_CONTINUES = re.compile(r"[+*/→↔]|<?->|:=|(by|and|or|if|else|where|for)\b")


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
    return Citation(fact, values, " ".join(span.text.split()))


def _completed(lines: Iterable[Span]) -> list[Span]:
    """A claim or a `have` that is no condition yet runs on, into a line that starts with a relation."""
    spans: list[Span] = []
    for line in lines:
        if spans and is_step(line) and _lacks_relation(spans[-1], is_header=len(spans) == 1):
            line = replace(line, start=spans.pop().start)
        spans.append(line)
    return spans


def _lacks_relation(line: Span, is_header: bool) -> bool:
    opening = re.match(r"[^:]*:" if is_header else rf"(have|suppose)\s+({NAME}\s*:)?", line.text)
    if not opening:
        return False
    try:
        return not cited(line.part(opening.end()))[0].formula().is_condition
    except InputError:
        return True


def read_claim(body: Span, declared: Collection[str]) -> Proposition:
    header, *spans = _completed(logical_lines(body))
    name, rest = header.halves(":", "claim bound: pi(i) <= omega")
    title, (subject, citations) = name.word(), cited(rest)
    statement = subject.formula()
    lines, ending = _proof(spans, citations, [move for move in MOVES if move not in declared])
    if lines and citations is None:
        _require_one_reading(statement, lines, has_hence=ending is not None)
    return Proposition(title, statement, ending, lines)


def _proof(
    spans: Sequence[Span], citations: Citations, moves: Sequence[str]
) -> tuple[tuple[Line, ...], Citations]:
    """The lines, and the facts cited for the last step: those given, or those of a closing `hence`."""
    lines: list[Line] = []
    rest = list(spans)
    while rest:
        span = rest.pop(0)
        if citations is None and not rest and _is_hence(span):
            return tuple(lines), cited(span)[1]
        line = _line(span, moves)
        own = indented_under(span, rest) if line.kind == "have" else []
        # A `hence` on the very last line closes the whole proof, however it is indented.
        is_closed = (
            own and line.citations is None and _is_hence(own[-1]) and (own != rest or citations is not None)
        )
        if own and (is_closed or _move(own[0], moves)):
            own_lines, own_citations = _proof(own, line.citations, moves)
            line, rest = replace(line, lines=own_lines, citations=own_citations), rest[len(own) :]
        lines.append(line)
    return tuple(lines), citations


def read_proof(text: str, declared: Collection[str]) -> tuple[tuple[Line, ...], Citations]:
    """The lines that the prover proposes. Its comments become their remarks."""
    blanked = re.sub("#.*", lambda comment: " " * len(comment[0]), text)
    spans = list(logical_lines(Span(blanked, 0, len(blanked), "the proof that was found")))

    def remarked(line: Line) -> Line:
        remark = text[line.place.end :].partition("\n")[0].partition("# ")[2]
        return replace(line, remark=remark, lines=tuple(map(remarked, line.lines)))

    lines, citations = _proof(spans, None, [move for move in MOVES if move not in declared])
    return tuple(map(remarked, lines)), citations


def is_step(span: Span) -> bool:
    return bool(re.match(_RELATION, span.text))


def _is_hence(span: Span) -> bool:
    return span.cut(r"\bby\b")[0].text == "hence"


def indented_under(head: Span, spans: Sequence[Span]) -> list[Span]:
    return [*takewhile(lambda span: span.column > head.column, spans)]


def _move(span: Span, moves: Sequence[str]) -> str | None:
    return next((move for move in moves if re.match(rf"{move}\s", span.text)), None)


def _line(span: Span, moves: Sequence[str]) -> Line:
    subject, citations = cited(span)
    if move := _move(subject, moves):
        return _move_line(move, subject.part(len(move)), citations, subject)
    if re.match(r"have\b", subject.text):
        title, condition = _named(subject.part(len("have")))
        return Line("have", condition, citations, subject.place, name=title)
    if opening := re.match(_RELATION, subject.text):
        term = subject.part(opening.end()).formula()
        return Line(_RELATIONS.get(opening[0], opening[0]), term, citations, subject.place)
    if subject.text == "hence":
        raise span.error('"hence" is the last line of a proof, and stands in place of a "by" after the claim')
    term = subject.formula()
    if citations is not None or term.is_condition:
        hint = 'A step starts with =, <=, <, >= or >, on a line of its own. A side fact starts with "have".'
        raise span.error("expected the first line of a calculation here", hint)
    return Line("start", term, None, subject.place)


def _named(span: Span) -> tuple[Word | None, Term]:
    if found := re.match(rf"({NAME})\s*:(?!=)", span.text):
        return span.part(*found.span(1)).word(), span.part(found.end()).formula()
    return None, span.formula()


def _move_line(move: str, body: Span, citations: Citations, whole: Span) -> Line:
    if citations is not None and move in ("fix", "suppose", "take"):
        raise whole.error(f'{move} needs no "by"', 'Cite facts on the lines after it, or in "hence by ...".')
    line = Line(move, TRUE, citations, whole.place)
    match move:
        case "fix":
            return replace(line, variables=body.words())
        case "suppose":
            title, condition = _named(body)
            return replace(line, term=condition, name=title)
        case "obtain":
            names, rest = body.halves(r"\bwhere\b", "obtain n where beta^n < eps")
            title, condition = _named(rest)
            return replace(line, term=condition, variables=names.words(), name=title)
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
        opening = first.place.text[first.place.start : first.place.start + 2]
        ends = [line.term for line in takewhile(lambda line: line.kind in COMPARISONS, lines[1:])][-1:]
        may_subtract = opening[1:].isspace() or any(first.term in subterms(end) for end in ends)
        if opening[0] in "-−–" and may_subtract and first.term not in subterms(statement):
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
