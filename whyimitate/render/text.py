"""A document as plain text for a terminal. The title and the figures are left out."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable

from whyimitate.render.document import (
    Block,
    Calculation,
    Document,
    Foldout,
    Formula,
    Heading,
    Interactive,
    Items,
    Math,
    Para,
    Table,
    Text,
    Verbatim,
    inlines,
    printable,
)

_WIDTH = 100
_WIDEST_SUBJECT = 10
_GLUE = "\0"


def to_text(document: Document) -> str:
    return _blocks(document.blocks)


def _blocks(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks)))


def plain(text: Text) -> str:
    return _joined(text, " ")


def _joined(text: Text, space_in_formulas: str) -> str:
    pieces = []
    for part in inlines(text):
        words = printable(
            part if isinstance(part, str) else part.plain if isinstance(part, Math) else part.text
        )
        pieces.append(words if isinstance(part, str) else words.replace(" ", space_in_formulas))
    return "".join(pieces)


def _wrapped(text: Text, first: str = "", rest: str = "") -> str:
    """Formulas stay on one line, so that they can be copied."""
    wrapper = textwrap.TextWrapper(_WIDTH, first, rest, break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(_joined(text, _GLUE)).replace(_GLUE, " ")


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{plain(text)}\n{('-' if level > 2 else '=') * len(plain(text))}"
        case Para(parts):
            return _wrapped(parts)
        case Items(items):
            return "\n".join(_wrapped(item, "- ", "  ") for item in items)
        case Formula(math):
            return f"  {plain(math)}    {plain(block.tag)}".rstrip()
        case Calculation(first, steps, label):
            subject = f"{plain(first)} " if steps and len(first.plain) <= _WIDEST_SUBJECT else ""
            lines, indent = [] if subject else [f"    {plain(first)}"], " " * (len(subject) + 8)
            for step in steps:
                lead = " " * len(subject) if lines else subject
                lines.append(f"  {lead}{step.relation.plain} {plain(step.math)}")
                if note := plain(step.note):
                    lines.append(_wrapped(note.strip(), indent, indent))
            return "\n".join(lines) + (f"    {plain(label)}" if label else "")
        case Table(header, rows):
            cells = [[plain(cell) for cell in row] for row in (header, *rows)]
            widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
            return "\n".join(("  " + "   ".join(map(str.ljust, row, widths))).rstrip() for row in cells)
        case Verbatim(text):
            return "\n".join(map(printable, text.splitlines()))
        case Foldout(summary, blocks):
            return _blocks([Para(*inlines(summary)), *blocks])
        case Interactive():
            return _blocks(block.static())
    return ""
