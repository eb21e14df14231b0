"""A document as a LaTeX article that pdfLaTeX compiles with the standard packages alone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files
from math import ceil
from typing import assert_never

from whyimitate.render.document import (
    Block,
    Calculation,
    Code,
    Document,
    Figure,
    Foldout,
    Formula,
    Heading,
    Inline,
    Interactive,
    Items,
    Link,
    Math,
    Para,
    Table,
    Text,
    Verbatim,
    inlines,
)
from whyimitate.render.drawing import Attach
from whyimitate.render.line_breaks import ems, pieces, starts_on_one_line, width
from whyimitate.render.tex_text import escaped
from whyimitate.render.text import plain

# Widths are in characters.
_LINE = 78
_WIDEST_CELL = 34
_COLUMN_GAP = 2.5
_MOST_UNBROKEN_LINES = 18
_WIDEST_WHOLE_FORMULA = 45
_WIDEST_LEGIBLE_PIECE = 300
"""A formula with a wider piece would shrink past reading, so it is set as it is typed."""
_LONGEST_TAG = 95
_DISPLAY = 33
"""Ems: the room for a formula beside its subject."""
_DEFINED = re.compile(r"\\new(?:command|environment)\{\\?(\w+)\}")


def to_tex(document: Document, attach: Attach) -> str:
    title = rf"{{\LARGE\bfseries\raggedright {escaped(document.title)}\par}}\bigskip"
    body = "\n\n".join([title, *(_block(block, attach) for block in document.blocks)])
    # A display that starts a paragraph gets an empty line above it.
    body = body.replace("\n\n\\begin{align*}", "\n\\begin{align*}")
    return f"{_preamble(body)}\n\n{_environment('document', body)}\n"


def _preamble(body: str) -> str:
    """Each paragraph after the first defines something, and is left out unless the body uses it."""
    whole = files(__package__).joinpath("preamble.tex").read_text(encoding="utf-8")
    opening, *definitions = whole.strip().split("\n\n")
    used = set(re.findall(r"\\(?:begin\{)?(\w+)", body))
    return "\n\n".join([opening, *(text for text in definitions if used & set(_DEFINED.findall(text)))])


def _environment(name: str, body: str, arguments: str = "") -> str:
    return f"\\begin{{{name}}}{arguments}\n{body}\n\\end{{{name}}}"


def _block(block: Block, attach: Attach) -> str:
    match block:
        case Heading(text, level):
            return rf"\{'sub' * min(max(level - 2, 0), 2)}section*{{{_text(text)}}}"
        case Para(parts):
            return _text(parts)
        case Items(items):
            return _environment("itemize", "\n".join(rf"\item {_text(i)}" for i in items)) if items else ""
        case Formula(math, label, evidence):
            return _environment("align*", _row("", "", math, _evidence(evidence), label))
        case Calculation():
            return _environment("align*", " \\\\\n".join(_calculation(block)))
        case Table():
            return "\n".join(_table(block, columns) for columns in _column_groups(block))
        case Verbatim(text):
            # Not the verbatim environment, which a line of the text could end.
            lines = [rf"\mbox{{}}{_code(line)}\par" for line in text.splitlines()]
            return "\\medskip\n" + _environment("flushleft", "\n".join([r"\small\parskip=0pt", *lines]))
        case Figure(caption):
            return rf"\illustration{{{attach(block, 'pdf')}}}{{{_text(caption)}}}"
        case Foldout(summary, blocks):
            title = rf"\textit{{{_text(summary)}}}\par\nopagebreak"
            return "\n\n".join([title, *(_block(inner, attach) for inner in blocks)])
        case Interactive():
            return "\n\n".join(_block(inner, attach) for inner in block.static())
    assert_never(block)


def _evidence(kind: str) -> str:
    return rf" \textsf{{[{escaped(kind)}]}}" if kind else ""


def _calculation(block: Calculation) -> Iterator[str]:
    subject = block.first.latex if starts_on_one_line(block) else ""
    if not block.steps:
        yield _row("", "", block.first, "", block.label)
    elif not subject:
        yield _row("", r"\phantom{{}={}}", block.first, "", "")
    for number, step in enumerate(block.steps, start=1):
        note = _text(step.reason) + _evidence(step.evidence)
        label = block.label if number == len(block.steps) else ""
        is_long = len(plain(step.note)) > _LONGEST_TAG
        yield _row(subject if number == 1 else "", step.relation.latex, step.math, note, label, is_long)


def _row(subject: str, relation: str, math: Math, note: str, label: str, is_long: bool = False) -> str:
    """A line of `align*`, or several. The note is its tag, which amsmath moves down if there is no room."""
    first, *rest = _lines(math)
    rows = " \\\\\n".join(
        [f"{subject} &{relation} {first}".lstrip(), *(rf"&\qquad {{}}{line}" for line in rest)]
    )
    if is_long:
        note = rf"\parbox[t]{{0.8\linewidth}}{{\raggedleft {note.strip()}}}"
    tag = r"\qquad ".join(filter(None, [note and rf"{{\footnotesize {note.strip()}}}", escaped(label)]))
    return f"{rows}\n  \\tag*{{{tag}}}" if tag else rows


def _lines(math: Math) -> list[str]:
    if ems(math.latex) <= _DISPLAY:
        return [math.latex]
    parts = pieces(math.latex)
    if max(map(width, parts)) > _WIDEST_LEGIBLE_PIECE:
        return [rf"\parbox[t]{{0.75\linewidth}}{{\raggedright {_code(math.plain)}}}"]
    lines = [parts[0]]
    for part in parts[1:]:
        lines[-1:] = [lines[-1] + part] if ems(lines[-1] + part) <= _DISPLAY else [lines[-1], part]
    shrunk = r"\resizebox{{0.75\linewidth}}{{!}}{{$\displaystyle {}$}}".format
    return [line if ems(line) <= _DISPLAY else shrunk(line) for line in lines]


def _text(text: Text) -> str:
    return "".join(map(_inline, inlines(text)))


def _inline(part: Inline) -> str:
    match part:
        case Math():
            return _math(part)
        case Code(text):
            return _code(text)
        case Link(text, page):
            return rf"\href{{{page}.pdf}}{{{escaped(text)}}}"
    return escaped(part)


def _code(text: str) -> str:
    spaced = re.sub("^ |(?<= ) ", r"\\ ", escaped(text, typed=True))
    return rf"\texttt{{{spaced}}}"


def _math(math: Math) -> str:
    if width(math.latex) <= _WIDEST_CELL:
        return f"${math.latex}$"
    first, *rest = parts = pieces(math.latex)
    if max(map(width, parts)) > _WIDEST_LEGIBLE_PIECE:
        return _code(math.plain)
    # An empty group in front keeps a leading + or - binary.
    return "%\n  ".join(rf"\piece{{{piece}}}" for piece in [first, *(f"{{}}{p}" for p in rest)])


def _cell_width(cell: Text) -> int:
    return width(escaped(plain(cell)))


def _widest(table: Table, column: int) -> Text:
    return max((row[column] for row in (table.header, *table.rows)), key=_cell_width)


def _column_groups(table: Table) -> Iterator[list[int]]:
    """A table too wide for the page becomes several, each of which repeats the first column."""
    # A column of long text can wrap, down to half the widest cell.
    sizes = [_cell_width(_widest(table, column)) for column in range(len(table.header))]
    least = [(size if size <= _WIDEST_CELL else _WIDEST_CELL // 2) + _COLUMN_GAP for size in sizes]
    group = [0]
    for column in range(1, len(least)):
        if len(group) > 1 and sum(least[c] for c in [*group, column]) > _LINE:
            yield group
            group = [0]
        group.append(column)
    yield group


def _table(table: Table, columns: Sequence[int]) -> str:
    widest = [_widest(table, column) for column in columns]
    sizes, free = list(map(_cell_width, widest)), _LINE - _COLUMN_GAP * len(columns)
    longest_unwrapped = _WIDEST_WHOLE_FORMULA if sum(sizes) <= free else _WIDEST_CELL
    narrow = [size for size in sizes if size <= longest_unwrapped]
    room = (free - sum(narrow)) / max(1, len(sizes) - len(narrow))
    wrapping = rf">{{\raggedright\arraybackslash}}p{{{room / _LINE:.2f}\linewidth}}"
    layout = "".join("l" if size <= longest_unwrapped else wrapping for size in sizes)
    head, *rows = (
        " & ".join(_text(row[column]) for column in columns) + r" \\" for row in (table.header, *table.rows)
    )
    top, rest = [r"\toprule", head, r"\midrule"], [*rows, r"\bottomrule"]
    lines_in_a_row = 1 if narrow == sizes else ceil(max(sizes) / room)
    if len(rows) * lines_in_a_row <= _MOST_UNBROKEN_LINES:
        return _environment("shorttable", "\n".join([*top, *rest]), f"{{{layout}}}")
    # Without this unseen row, the head would fit its columns only on a second run.
    gauge = " & ".join(map(_text, widest)) + r" \kill"
    long = _environment("longtable", "\n".join([gauge, *top, r"\endhead", *rest]), f"{{{layout}}}")
    return rf"{{\renewcommand{{\arraystretch}}{{1.3}}{long}}}"
