"""The document model. A result describes itself in these blocks, and each format walks them.

A plain string is always text: every format escapes it. Only `Math.latex` is markup, and it is built
from terms and numbers, never from a user's text.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, TypeAlias

from symbolic.language.latex import Notation, to_latex
from symbolic.language.reals import Real, show, significant, term_of, tidy
from symbolic.language.terms import Term
from symbolic.language.text import fraction_text, to_text
from whyimitate.render.canvas import drawn

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes


@dataclass(frozen=True, slots=True)
class Math:
    plain: str
    latex: str


@dataclass(frozen=True, slots=True)
class Code:
    """A command, a name or a formula as it is typed."""

    text: str


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    page: str
    """The stem of another page in the same folder. Each format adds its own ending."""


Inline: TypeAlias = str | Math | Code | Link
Text: TypeAlias = Inline | Sequence[Inline]


def math(
    value: Term | Real | Fraction | int, notation: Notation | None = None, *, proof: bool = False
) -> Math:
    if isinstance(value, Term):
        return Math(to_text(value, proof=proof), to_latex(value, notation))
    term = term_of(tidy(value) if isinstance(value, Real) else value)
    return Math(str(value) if isinstance(value, Real) else fraction_text(value), to_latex(term))


def quantity(value: Real | Fraction | float, digits: int = 4) -> Math:
    """A number as `show` has it, typeset."""
    shown = show(value, digits)
    exact = math(value).latex if shown.exact and not isinstance(value, float) else ""
    near = rf" \approx {decimal(value, digits).latex}" if shown.decimal else ""
    latex = rf"{near} \text{{ (exactly }} {exact} \text{{)}}" if shown.is_long else exact + near
    return Math(str(shown), latex.strip())


def decimal(value: Real | Fraction | float, digits: int = 4) -> Math:
    plain = significant(value, digits)
    mantissa, _, exponent = plain.partition("e")
    return Math(plain, rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else plain)


def counted(number: int, noun: str) -> str:
    """As in "1 run" and "2,000 runs"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def inlines(text: Text) -> Sequence[Inline]:
    return [text] if isinstance(text, Inline) else text


def printable(words: str) -> str:
    """One line with no control character, which could steer a terminal or end a block of markup."""
    return words if words.isprintable() else "".join(c if c.isprintable() else " " for c in words)


def label(words: str) -> str:
    """A user's words for use in a figure, where a dollar sign would start a formula."""
    return printable(words).replace("$", r"\$")


@dataclass(frozen=True, slots=True)
class Heading:
    text: Text
    level: int = 2
    """The document's title is level 1."""


@dataclass(frozen=True, slots=True, init=False)
class Para:
    """A paragraph, as Pandoc names it."""

    parts: tuple[Inline, ...]

    def __init__(self, *parts: Inline) -> None:
        object.__setattr__(self, "parts", parts)


@dataclass(frozen=True, slots=True)
class Items:
    items: Sequence[Text]


@dataclass(frozen=True, slots=True)
class Formula:
    math: Math
    label: str = ""
    """Its number in the source, as in "(7)"."""
    evidence: str = ""
    """What checked it, as for a step."""

    @property
    def tag(self) -> str:
        """The label and the evidence as one, for formats that have no way to set them apart."""
        return f"{self.label} [{self.evidence}]".lstrip() if self.evidence else self.label


@dataclass(frozen=True, slots=True)
class CalculationLine:
    relation: Math
    math: Math
    reason: Text = ""
    evidence: str = ""
    """What checked the step, as in "kernel" or "SymPy"."""

    @property
    def note(self) -> Text:
        """The reason and the evidence as one line, for formats that have no way to set them apart."""
        return [*inlines(self.reason), f" [{self.evidence}]" if self.evidence else ""]


@dataclass(frozen=True, slots=True)
class Calculation:
    first: Math
    steps: Sequence[CalculationLine]
    label: str = ""
    """The number of the equation that it arrives at."""


@dataclass(frozen=True, slots=True)
class Table:
    header: Sequence[Text]
    rows: Sequence[Sequence[Text]]


@dataclass(frozen=True, slots=True)
class Verbatim:
    text: str
    language: Literal["text", "python"] = "text"
    """In a notebook, Python is a cell that can be run. So it is always our own, and never a user's text."""


@dataclass(frozen=True, slots=True)
class Figure:
    """Drawn only by formats that can show it, so `draw` should do the computing too."""

    caption: Text
    draw: Callable[[Axes], None]

    def to_matplotlib(self, *, slide: bool = False) -> matplotlib.figure.Figure:
        """A new figure to restyle and save. To use axes of your own, call `draw` with them."""
        with drawn(self.draw, slide=slide) as canvas:
            return canvas


@dataclass(frozen=True, slots=True)
class Foldout:
    """A hint, a solution or evidence. It starts closed where a format can fold, and is in full elsewhere."""

    summary: Text
    blocks: Sequence[Block]


class Interactive(ABC):
    """What responds to the reader of an HTML page. Only a page with such a block has a script."""

    @abstractmethod
    def static(self) -> Sequence[Block]:
        """What takes its place in every other format, and in a browser that runs no scripts."""


Block: TypeAlias = (
    Heading | Para | Items | Formula | Calculation | Table | Verbatim | Figure | Foldout | Interactive
)


def unfolded(blocks: Iterable[Block]) -> Iterator[Block]:
    """Each block, and after a foldout those inside it."""
    for block in blocks:
        yield block
        if isinstance(block, Foldout):
            yield from unfolded(block.blocks)


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    blocks: Sequence[Block]
