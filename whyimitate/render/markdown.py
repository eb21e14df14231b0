"""A document as Markdown with `$` formulas, which code hosts, Jupyter and Pandoc all read."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from typing import assert_never

from whyimitate.render.document import (
    Block,
    Calculation,
    CalculationLine,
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
    printable,
)
from whyimitate.render.drawing import Attach, ImageType, embedded
from whyimitate.render.line_breaks import starts_on_one_line
from whyimitate.render.text import plain

_ENTITIES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    # MathJax searches the finished page for these two, where a backslash no longer protects them.
    "$": "<span>&#36;</span>",
    "\\": "<span>&#92;</span>",
}
_SPECIAL = re.compile(r"[&<>$\\`*_\[\]|~#@{}]|:(?=//)|(?<=www)\.")
_BLOCK_MARKER = re.compile(r"^([0-9]+(?=[.)](?: |$))|(?=[-+=:]))")
_PLAIN_TAG = r"[A-Za-z0-9(). ,']*(\[[A-Za-z0-9 ,]+\])?"
_MATH_SPELLINGS = {
    # Code hosts apply Markdown inside formulas too. These say the same in words that it leaves alone.
    r"\\": r"\cr ",
    r"\,": r"\thinspace ",
    r"\;": r"\ ",
    r"\:": r"\ ",
    r"\!": r"\negthinspace ",
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\|": r"\Vert ",
    "|": r"\vert ",
    "*": r"\ast ",
    "](": "] (",
    "}_": "} _ ",
    ")_": ") _ ",
    "'_": "' _ ",
}
_MATH_HAZARD = re.compile("|".join(map(re.escape, _MATH_SPELLINGS)) + "|<(?! )")


def to_markdown(document: Document, attach: Attach) -> str:
    return MarkdownWriter(attach, "svg", ".md").blocks([Heading(document.title, 1), *document.blocks]) + "\n"


def for_display(document: Document) -> str:
    """For the output of a notebook's cell."""
    return MarkdownWriter(embedded, "png", ".ipynb").blocks(document.blocks)


class MarkdownWriter:
    def __init__(self, attach: Attach, images: ImageType, page_ending: str) -> None:
        self._attach = attach
        self._images = images
        self._page_ending = page_ending

    def blocks(self, blocks: Sequence[Block]) -> str:
        return "\n\n".join(map(self._block, blocks))

    def _block(self, block: Block) -> str:
        match block:
            case Heading(text, level):
                return f"{'#' * level} {self._line(text)}"
            case Para(parts):
                return self._line(parts)
            case Items(items):
                return "\n".join(f"- {self._line(item)}" for item in items)
            case Formula(math, tag=label):
                number = rf" \qquad \text{{{label}}}" if label and re.fullmatch(_PLAIN_TAG, label) else ""
                unusual_label = f"\n\n{self._line(label)}" if label and not number else ""
                return f"$$\n{_latex(math.latex)}{number}\n$${unusual_label}"
            case Calculation(first, steps, label):
                if starts_on_one_line(block):
                    lines = [self._step(steps[0], first.latex), *map(self._step, steps[1:])]
                else:
                    lines = [_quoted_formula(first.latex), *map(self._step, steps)]
                return "\n>\n".join(lines) + (f" &emsp;**{self._line(label)}**" if label else "")
            case Table(header, rows):
                head, *body = (" | ".join(map(self._cell, row)) for row in (header, *rows))
                return "\n".join(f"| {row} |" for row in (head, " | ".join(["---"] * len(header)), *body))
            case Verbatim(text, language):
                fence = _backticks(text, least=3)
                return "\n".join([f"{fence}{language}", *map(printable, text.splitlines()), fence])
            case Figure(caption):
                picture = f"![{_escaped(plain(caption))}]({self._attach(block, self._images)})"
                return f"{picture}\n\n{self._line(caption)}"
            case Foldout(summary, blocks):
                # Markdown is not read on the line of a tag.
                title = html.escape(plain(summary)).replace("$", _ENTITIES["$"])
                return f"<details><summary>{title}</summary>\n\n{self.blocks(blocks)}\n\n</details>"
            case Interactive():
                return self.blocks(block.static())
        assert_never(block)

    def _step(self, step: CalculationLine, subject: str = "") -> str:
        formula = _quoted_formula(f"{subject} {step.relation.latex} {step.math.latex}")
        note = self._line(step.note)
        return f"{formula}\\\n> &emsp;&emsp;{note}" if note else formula

    def _cell(self, text: Text) -> str:
        """A bar ends a cell even inside a code span."""
        return "".join(
            self._inline(part).replace("|", r"\|") if isinstance(part, Code) else self._inline(part)
            for part in inlines(text)
        )

    def _line(self, text: Text) -> str:
        return _BLOCK_MARKER.sub(r"\1\\", "".join(map(self._inline, inlines(text))).strip())

    def _inline(self, part: Inline) -> str:
        match part:
            case Math(_, latex):
                return f"${_latex(latex)}$"
            case Code(text):
                fence = _backticks(text, least=1)
                padding = " " if "`" in text or not text else ""
                return f"{fence}{padding}{printable(text)}{padding}{fence}"
            case Link(text, page):
                return f"[{_escaped(text)}]({page}{self._page_ending})"
        return _escaped(part)


def _escaped(words: str) -> str:
    return _SPECIAL.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), printable(words))


def _latex(latex: str) -> str:
    return _MATH_HAZARD.sub(lambda found: _MATH_SPELLINGS.get(found[0], "< "), latex).strip()


def _quoted_formula(latex: str) -> str:
    return rf"> $\displaystyle {_latex(latex)}$"


def _backticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
