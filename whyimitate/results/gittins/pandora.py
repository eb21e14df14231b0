"""The index of a box, and its derivation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from symbolic.gittins.arm import Entry
from symbolic.language.terms import TRUE, Term, as_term, compare, name
from whyimitate.render.document import (
    Block,
    Calculation,
    CalculationLine,
    Document,
    Formula,
    Heading,
    Math,
    Para,
    Table,
    Text,
    math,
)
from whyimitate.render.sentences import say, words
from whyimitate.results.gittins.wording import shown
from whyimitate.results.result import UNSAVED, Result

_EQUALS = Math("=", "=")
_CHECKED = "SymPy, exact cancellation"
_LETTERS = {
    "p": "the chance",
    "v": "the prize",
    "delta": "the discount",
    "q": "the rival's chance",
    "m": "the flow index",
    "m_q": "the rival's index",
    "M": "a lump sum",
}


@dataclass(frozen=True, kw_only=True)
class PandoraBox(Result):
    """Each value is a fraction, or a formula if there are names in it."""

    kind = "gittins pandora"

    index: Entry
    retirement_value: Entry
    limit: Entry | None
    """Of the index, as the discount rises to 1. A chance or prize that shares its name moves with it."""
    limit_proviso: Term = field(metadata=UNSAVED)
    why_no_limit: Literal["unbounded", "ambiguous"] | None = None
    value_of_experimenting: Entry
    """The index less the mean."""
    chance: Entry
    prize: Entry
    discount: Entry
    rival_chance: Entry | None = None
    """That of a second box with the same mean."""
    lead_over_rival: Entry | None = None
    """This box's index less the rival's. The one with the higher index is opened first."""

    def document(self) -> Document:
        setting = Para(
            "The box holds a prize of ", math(self.prize), " a period with chance ", math(self.chance),
            ", and the discount is ", math(self.discount), ".",
        )  # fmt: skip
        rows: list[list[Text]] = [
            ["flow index", shown(self.index)],
            ["retirement value", shown(self.retirement_value)],
            ["limit of the index as the discount rises to 1", self._limit()],
            ["value of experimenting (index less mean)", shown(self.value_of_experimenting)],
        ]
        blocks = [setting, Table(["quantity", "value"], rows), *self._rival(), *self._own_letters()]
        return Document("Pandora's box", [*blocks, *derivation()])

    def _limit(self) -> Text:
        if self.why_no_limit == "unbounded":
            return "none: it grows without bound"
        if self.limit is None:
            return "not given: make the discount a single name"
        if self.limit_proviso == TRUE:
            return shown(self.limit)
        return [shown(self.limit), ", if ", math(self.limit_proviso)]

    def _own_letters(self) -> Iterator[Block]:
        given = {"p": self.chance, "v": self.prize, "delta": self.discount, "q": self.rival_chance or 1}
        used = frozenset().union(*(as_term(entry).names for entry in given.values()))
        for letter, meaning in _LETTERS.items():
            if letter in used and given.get(letter) != name(letter):
                yield Para(
                    "Above, ", math(name(letter)), f" is your own name. Below, it stands for {meaning}."
                )

    def _rival(self) -> Iterator[Block]:
        if self.rival_chance is None or (lead := self.lead_over_rival) is None:
            return
        advice = ""
        if isinstance(lead, Fraction):
            advice = f" Open {'this box' if lead > 0 else 'the rival' if lead else 'either'} first."
        yield Para(
            "Against a rival box with the same mean and the chance ", math(self.rival_chance),
            ", this one's index leads by ", shown(lead), f".{advice}",
        )  # fmt: skip


def derivation() -> Iterator[Block]:
    """For any chance p, prize v and discount δ."""
    from symbolic.gittins.pandora import CHANCE, DISCOUNT, LUMP, PRIZE, box_formulas

    formulas, index = box_formulas(), name("m")
    yield Heading("Derivation")
    yield say(
        "Take a chance $p$, a prize $v >= 0$, and a lump sum $M$ on offer. A full box is kept for ever, and "
        "an empty one is given up. At the retirement value, opening the box is just as good as taking $M$:"
    )
    yield Formula(math(compare(LUMP, "==", formulas.opening)))
    yield _equation(LUMP, formulas.retirement_value, "solve for $M$")
    by_period = "the flow index: that sum, paid by the period"
    in_the_limit = words("as $delta$ rises to 1, if $p > 0$")
    steps = [
        CalculationLine(_EQUALS, math((1 - DISCOUNT) * LUMP), by_period, "definition"),
        CalculationLine(_EQUALS, math(formulas.index), words("put in $M$"), _CHECKED),
        CalculationLine(Math("→", r"\to"), math(formulas.limit), in_the_limit, _CHECKED),
    ]
    yield Calculation(math(index), steps)
    yield _equation(
        index - CHANCE * PRIZE,
        formulas.value_of_experimenting,
        "the value of experimenting, which is positive if $0 < p < 1$, $delta > 0$ and $v > 0$",
    )
    yield say("Let $m_q$ be the index of a box with the same mean and the chance $q$.")
    yield _equation(
        index - name("m_q"),
        formulas.lead_over_rival,
        "so the longer shot is opened first",
    )


def _equation(left: Term, right: Term, reason: str) -> Calculation:
    return Calculation(math(left), [CalculationLine(_EQUALS, math(right), words(reason), _CHECKED)])
