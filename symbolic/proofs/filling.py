"""A proof file with the proofs that were found written into it. Nothing that it had is changed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from symbolic.kernel.sorts import is_finite
from symbolic.language.text import to_text
from symbolic.proofs.outcome import Addition, Claim, Report
from symbolic.proofs.proof_reader import indented_under, is_step, logical_lines
from symbolic.proofs.reader import blocks
from symbolic.proofs.spans import Span

_INDENT = "  "


def filled_in(text: str, report: Report) -> str:
    claims = [claim for claim in report.claims.values() if claim.additions]
    spans = blocks(text, report.file)
    insertions = [
        found for claim in claims for found in _insertions(_around(spans, claim.place.start), claim)
    ]
    ending = "\r\n" if "\r\n" in text else "\n"
    text += "" if text.endswith(("\n", "\r")) or not insertions else ending
    insertions.sort(key=lambda insertion: insertion[0])
    for position, lines in reversed(insertions):
        text = text[:position] + "".join(line + ending for line in lines) + text[position:]
    return text


def _around(spans: Sequence[Span], position: int) -> Span:
    return next(span for span in reversed(spans) if span.start <= position)


def _insertions(block: Span, claim: Claim) -> Iterator[tuple[int, list[str]]]:
    """Where each group of lines goes, counted in characters."""
    above = _line_start(block)
    variables = {word: sort for addition in claim.additions for word, sort in addition.variables.items()}
    if variables:
        yield above, [*_declarations(variables), ""]
    spans = list(logical_lines(block))
    for addition in claim.additions:
        ending, *rest = _proof(addition.lines)
        if addition.kind == "claim":
            yield above, [f"claim {addition.statement}{ending}", *rest, ""]
        elif addition.kind == "proof":
            yield _line_after(block), rest or [_INDENT + ending.strip()]
        else:
            yield _within(spans, claim, addition)


def _proof(lines: Sequence[str]) -> list[str]:
    """What ends the line that is proved, and then the lines under it."""
    if len(lines) == 1:
        return [" " + lines[0].removeprefix("hence")]
    return ["", *(_INDENT + line for line in lines)]


def _within(spans: Sequence[Span], claim: Claim, addition: Addition) -> tuple[int, list[str]]:
    """The step that was too large becomes a side fact, which stands before it."""
    position = spans.index(_around(spans, addition.place.start))
    ending, *own = _proof(addition.lines)
    lines = [f"have {addition.statement}{ending}", *own]
    if addition.kind != "step":
        head = spans[position]
        under = indented_under(head, spans[position + 1 :])
        if not under or not under[-1].text.startswith("hence"):
            indent = " " * (head.column + len(_INDENT))
            closing = [] if addition.kind == "cited ending" else ["hence by arithmetic"]
            return _line_after([head, *under][-1]), [indent + line for line in (*lines, *closing)]
        position += len(under)
    while is_step(spans[position]) and position > 1:
        position -= 1
    if is_step(spans[position]):  # the calculation had started from the left side of the claim
        lines.append(f"({to_text(claim.calculations[0].first, proof=True) if claim.calculations else ''})")
    return _line_start(spans[position]), [" " * spans[position].column + line for line in lines]


def _line_start(span: Span) -> int:
    return span.whole.rfind("\n", 0, span.start) + 1


def _line_after(span: Span) -> int:
    return (span.whole + "\n").index("\n", span.end) + 1


def _declarations(variables: Mapping[str, str]) -> Iterator[str]:
    for sort in dict.fromkeys(variables.values()):
        words = ", ".join(word for word, own in variables.items() if own == sort)
        yield f"{'index' if is_finite(sort) else 'variable'} {words}: {sort}"
