"""`gittins_pandora`: the index of a box, derived from the indifference equation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from symbolic.errors import InputError
from symbolic.gittins.arm import Entry, read_discount, read_entry
from symbolic.language.terms import Term, as_term, compare, name
from whyimitate.api.gittins.arms import check_chance
from whyimitate.api.gittins.wording import shown
from whyimitate.api.stopping import stoppable
from whyimitate.render.document import (
    Block,
    Calculation,
    Document,
    Formula,
    Heading,
    Math,
    Prose,
    Step,
    Table,
    math,
)
from whyimitate.render.result import Result
from whyimitate.render.sentences import say, words

_EQUALS = Math("=", "=")
_CHECKED = "SymPy, exact cancellation"


@dataclass(frozen=True, kw_only=True)
class PandoraBox(Result):
    """Each value is a fraction, or a formula if there are names in it."""

    kind: ClassVar[str] = "gittins pandora"

    index: Entry
    retirement_value: Entry
    limit: Entry
    """Of the index, as the discount rises to 1."""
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
        setting = Prose(
            "The box holds a prize of ", math(self.prize), " a period with chance ", math(self.chance),
            ", and the discount is ", math(self.discount), ".",
        )  # fmt: skip
        rows = [
            ["flow index", shown(self.index)],
            ["retirement value", shown(self.retirement_value)],
            ["limit of the index as the discount rises to 1", shown(self.limit)],
            ["value of experimenting (index less mean)", shown(self.value_of_experimenting)],
        ]
        blocks = [setting, Table(["quantity", "value"], rows), *self._rival(), *derivation()]
        return Document("Pandora's box", blocks)

    def _rival(self) -> Iterator[Block]:
        if self.rival_chance is None or (lead := self.lead_over_rival) is None:
            return
        advice = ""
        if isinstance(lead, Fraction):
            advice = f" Open {'this box' if lead > 0 else 'the rival' if lead else 'either'} first."
        yield Prose(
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
    yield Calculation(
        math(index),
        [
            Step(
                _EQUALS,
                math((1 - DISCOUNT) * LUMP),
                "the flow index: that sum, paid by the period",
                "definition",
            ),
            Step(_EQUALS, math(formulas.index), words("put in $M$"), _CHECKED),
            Step(
                Math("→", r"\to"), math(formulas.limit), words("as $delta$ rises to 1, if $p > 0$"), _CHECKED
            ),
        ],
    )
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
    return Calculation(math(left), [Step(_EQUALS, math(right), words(reason), _CHECKED)])


@stoppable
def gittins_pandora(
    chance: object = "p",
    prize: object = "v",
    discount: object = "delta",
    *,
    rival_chance: object = None,
    timeout: float | None = None,
) -> PandoraBox:
    """The index of a box that holds `prize` with probability `chance`. Each argument may be a formula."""
    from symbolic.gittins.pandora import box_formulas, specialised

    p, v, factor = _read_chance(chance, "the chance"), read_entry(prize, "the prize"), read_discount(discount)
    if isinstance(v, Fraction) and v < 0:
        raise InputError(f"the prize must be at least 0, not {v}")
    q = None if rival_chance is None else _read_chance(rival_chance, "the rival's chance")
    if q == 0:
        raise InputError("the rival's chance must be above 0")
    values = {"p": as_term(p), "v": as_term(v), "delta": as_term(factor), "q": as_term(q or 1)}

    def at(formula: Term) -> Entry:
        term = specialised(formula, values)
        return term.value if term.op == "number" else term

    formulas = box_formulas()
    return PandoraBox(
        index=at(formulas.index),
        retirement_value=at(formulas.retirement_value),
        limit=Fraction(0) if p == 0 else at(formulas.limit),  # a box that is surely empty has the index 0
        value_of_experimenting=at(formulas.value_of_experimenting),
        chance=p,
        prize=v,
        discount=factor,
        rival_chance=q,
        lead_over_rival=None if q is None else at(formulas.lead_over_rival),
    )


def _read_chance(value: object, what: str) -> Entry:
    chance = read_entry(value, what)
    if isinstance(chance, Fraction):
        check_chance(chance, what)
    return chance
