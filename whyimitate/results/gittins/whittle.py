"""The value of each arm, and of the bandit, as a function of a lump sum on offer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from symbolic.gittins.arm import MarkovArm
from symbolic.gittins.whittle import RetirementValue
from whyimitate.render.document import Block, Document, Formula, Heading, Math, Para, Table, Text
from whyimitate.render.gittins import value_picture
from whyimitate.render.sentences import say, words
from whyimitate.results.gittins.wording import shown
from whyimitate.results.result import UNSAVED, Result

PRODUCT_FORMULA = Math(
    "dV(s, M)/dM = product over k of dV_k(s_k, M)/dM",
    r"\frac{\partial V(s, M)}{\partial M} = \prod_k \frac{\partial V^k(s^k, M)}{\partial M}",
)
INTEGRAL_FORMULA = Math(
    "V(s, M) = B - integral from M to B of (product over k of dV_k(s_k, m)/dm) dm",
    r"V(s, M) = B - \int_M^B \prod_k \frac{\partial V^k(s^k, m)}{\partial m} \, dm",
)


@dataclass(frozen=True, kw_only=True)
class WhittleValues(Result):
    kind = "gittins whittle"

    value: Fraction
    """Of the whole bandit, with nothing on offer."""
    bandit_value: RetirementValue
    arm_values: tuple[RetirementValue, ...]
    """V(s, ·) at each arm's first state. Call one with M for its exact value there."""
    retirement_values: tuple[Fraction, ...]
    arms: tuple[MarkovArm, ...]
    discount: Fraction
    descriptions: tuple[str, ...] = field(metadata=UNSAVED)

    def document(self) -> Document:
        return Document("Whittle's retirement values", list(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        yield say(
            "$V(s, M)$ is the value when all play may be given up for a lump sum $M$, at the discount {}. "
            "It is linear between its kinks, and its last kink is the retirement value.",
            shown(self.discount),
        )
        curves = {f"arm {k}": value for k, value in enumerate(self.arm_values, start=1)}
        for (arm, value), description in zip(curves.items(), self.descriptions, strict=True):
            yield Heading(f"{arm.capitalize()}: {description}", 3)
            yield pieces_table(value)
        if len(self.arms) > 1:
            curves["bandit"] = self.bandit_value
            yield Heading("The bandit", 3)
            yield say("The slopes multiply, and $V = M$ from the last kink $B$ on:")
            yield Formula(PRODUCT_FORMULA)
            yield Formula(INTEGRAL_FORMULA)
            yield pieces_table(self.bandit_value)
        yield Para("With nothing on offer, the value is ", shown(self.value), ".")
        yield value_picture(curves)

    def table(self) -> Table:
        curves = [*enumerate(self.arm_values, start=1), ("bandit", self.bandit_value)]
        rows = [
            [
                str(arm),
                "" if piece.start is None else str(piece.start),
                str(piece.intercept),
                str(piece.slope),
            ]
            for arm, value in curves
            for piece in value.pieces
        ]
        return Table(["arm", "start", "intercept", "slope"], rows)


def pieces_table(value: RetirementValue) -> Table:
    ends: list[Text] = [Math("-∞", r"-\infty"), *map(shown, value.kinks), Math("∞", r"\infty")]
    rows = [
        [start, end, shown(piece.intercept), shown(piece.slope)]
        for start, end, piece in zip(ends, ends[1:], value.pieces, strict=False)
    ]
    return Table([words("$M$ from"), "to", "intercept", "slope"], rows)
