"""Brackets round the index of an arm with Normal payoffs."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from whyimitate.render.document import Block, Document, Para, Table, math
from whyimitate.render.gittins import index_picture
from whyimitate.results.gittins.wording import bracket_table, look_ahead_note, rounded_outward, shown
from whyimitate.results.result import Result


@dataclass(frozen=True, slots=True)
class NormalBracket:
    """After `pulls` more pulls the belief has this variance. The bounds are for an unchanged mean."""

    pulls: int
    variance: Fraction
    lower: float
    upper: float


@dataclass(frozen=True, kw_only=True)
class NormalIndex(Result):
    kind = "gittins normal"

    lower: float
    upper: float
    """The flow index lies between these, which are at most `width` apart."""
    mean: Fraction
    variance: Fraction
    noise: Fraction
    discount: Fraction
    width: float
    depth: int
    """How many pulls ahead the computation looked."""
    brackets: tuple[NormalBracket, ...] | None = None
    """The table, if one was asked for."""

    def table(self) -> Table:
        brackets = self.brackets or [NormalBracket(0, self.variance, self.lower, self.upper)]
        rows = [[str(b.pulls), repr(float(b.variance)), repr(b.lower), repr(b.upper)] for b in brackets]
        return Table(["pulls", "variance", "lower", "upper"], rows)

    def document(self) -> Document:
        opening = Para(
            "The belief has the mean ", math(self.mean), " and the variance ", math(self.variance),
            ", and one payoff has the variance ", math(self.noise),
            ". At the discount ", math(self.discount), ":",
        )  # fmt: skip
        blocks: list[Block] = [
            opening,
            bracket_table(self.lower, self.upper, self.width, self.mean, self.discount),
        ]
        if self.brackets:
            rows = [
                [
                    str(b.pulls),
                    shown(b.variance),
                    *rounded_outward(Fraction(b.lower), Fraction(b.upper), self.width),
                ]
                for b in self.brackets
            ]
            curves = {"at the present mean": [(b.lower + b.upper) / 2 for b in self.brackets]}
            blocks += [
                Para("After more pulls, the flow index is this plus whatever the belief's mean has gained:"),
                Table(["pulls", "variance", "at least", "at most"], rows),
                index_picture("The index falls as the belief sharpens.", "pulls", curves),
            ]
        return Document("A Normal arm's index", [*blocks, look_ahead_note(self.depth)])
