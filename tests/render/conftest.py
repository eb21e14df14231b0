from dataclasses import dataclass

import pytest

from symbolic.language.parser import parse
from symbolic.language.terms import name
from whyimitate.render.document import (
    Calculation,
    CalculationLine,
    Code,
    Document,
    Figure,
    Foldout,
    Formula,
    Heading,
    Items,
    Link,
    Math,
    Para,
    Table,
    Verbatim,
    label,
    math,
)
from whyimitate.results.result import Result

EQUALS = Math("=", "=")


@dataclass(frozen=True)
class Shown(Result):
    kind = "shown"
    content: Document

    def document(self):
        return self.content


@pytest.fixture
def result_of():
    """A result that consists of the given blocks."""
    return lambda *blocks, title="Title": Shown(Document(title, blocks))


@pytest.fixture
def everywhere():
    """Blocks that hold the given words in every place that takes text."""

    def blocks(words):
        x = math(name("x"))
        return [
            Heading(words),
            Para(words),
            Para("see ", Code(words), " and ", Link(words, "index"), " and ", math(name(words))),
            Items([words, words]),
            Formula(x, words),
            Calculation(x, [CalculationLine(EQUALS, x, words, words)]),
            Table([words, "n"], [[words, Code(words)], [words, "1"]]),
            Verbatim(words),
            Foldout(words, [Para(words), Calculation(x, [CalculationLine(EQUALS, x)], words)]),
        ]

    return blocks


@pytest.fixture
def picture():
    def draw(axes):
        axes.plot([0, 1], [0, 1], "o", label=label(r"$\nonsense{$ <script>"))
        axes.fill([0, 1, 1], [0, 0, 1], hatch="//")
        axes.imshow([[0, 1], [1, 0]])
        axes.legend()

    return Figure("A picture", draw)


@pytest.fixture
def wide_blocks():
    """What is too wide for any page unless it is broken, wrapped or shrunk."""
    series = " + ".join(f"{n}/7*(y - x)^{n}" for n in range(1, 13))
    formulas = [
        series,
        f"max(0, min(1, {series}))",
        f"1/({series})",
        f"1/({' + '.join([series] * 12)})",
        "*".join(f"(y - x + {n})" for n in range(20)),
        f"{series} if y > x else abs({series})",
        " and ".join(f"0 <= a{n} + b_c <= 1" for n in range(12)),
        "sum(c, d: Pr(c, d)*[s(c) = i]*(F(i, x, j, y) - F(j, y, i, x))*(pi_j - pi_bar)^2)/N",
        "floor(x/2)^2 + sqrt(2)*exp(-β*y)*lambda_star^2 + clip(x, 0, 1) + 1e-12",
        "1" + "7" * 200,
    ]
    maths = [math(parse(formula, "proof")) for formula in formulas]
    return [
        *(Formula(formula, "(17)") for formula in maths),
        *(Para("In a line of text, ", formula, " is followed by more.") for formula in maths),
        Calculation(
            maths[0], [CalculationLine(EQUALS, formula, "a reason " * 14, "kernel") for formula in maths]
        ),
        Table([f"column {n}" for n in range(25)], [[f"0.{n:06}" for n in range(25)]] * 2),
        Table(["id", "claim", "why"], [["schlag.eq7", formula, "because " * 12] for formula in maths[:3]]),
        Para("W" * 200, " ", Code("x" * 200)),
        Verbatim("  indented " + "y" * 200),
    ]
