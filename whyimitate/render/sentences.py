"""Our own prose and formulas, in the paper's notation. A template is never a user's text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from symbolic.errors import InternalError
from symbolic.language.parser import parse
from symbolic.language.reals import Number, Real, term_of
from symbolic.language.terms import Term, call, substitute
from whyimitate.render.document import Code, Formula, Inline, Link, Math, Para, math
from whyimitate.render.notation import PAPER

Value: TypeAlias = Term | Fraction | Real | int

_NOTATION = {
    **PAPER,
    # The kernel's names for what a page has already introduced.
    "EIP_better": PAPER["EIP"],
    "EIP_rival": r"\mathit{EIP}_G(s)",
    "F_proportional": "F^{p}(#1, #2, #3, #4)_{#5}",
    "Fbar_better": PAPER["Fbar"],
    "gain": r"\gamma_{#1#2}",
    "meet": "w_{#1#2}",
    "H_next": "H'",
    "Delta_p": r"\Delta p",
    "Delta_q": r"\Delta q",
    "next_q": "p'_{#1}",
    "q": PAPER["p"],
    "shock": r"\varepsilon_{#1}",
    "sigma_rival": r"\rho_{#1#2}",
    "slope": PAPER["sigma"],
}


@lru_cache(maxsize=512)
def _parsed(text: str) -> Term:
    return parse(text, "proof")


def formula(text: str, **values: Value) -> Term:
    """One of our own formulas, with values put in and nothing simplified."""
    return substitute(_parsed(text), {key: to_term(value) for key, value in values.items()})


def shown(value: Value) -> Math:
    return math(value, _NOTATION, proof=True)


def displayed(value: Value, label: str = "") -> Formula:
    return Formula(shown(value), label)


def words(template: str, *values: Value | Inline) -> list[Inline]:
    """Our own sentence. Between dollars stands a formula, between backticks code, and `{}` takes a value."""
    texts = re.split(r"(\$.*?\$|`.*?`|\{\})", template)
    slots = [position for position, text in enumerate(texts) if text == "{}"]
    parts: list[Inline] = [_marked_up(text) for text in texts]
    for position, value in zip(slots, values, strict=True):
        parts[position] = value if isinstance(value, str | Math | Code | Link) else shown(value)
    return parts


def say(template: str, *values: Value | Inline) -> Para:
    return Para(*words(template, *values))


def _marked_up(text: str) -> Inline:
    if text.startswith("$"):
        return shown(_parsed(text[1:-1]))
    return Code(text[1:-1]) if text.startswith("`") else text


def to_term(value: Value) -> Term:
    return value if isinstance(value, Term) else term_of(value)


def weighted(pairs: Iterable[tuple[Number, Number]]) -> Term:
    """A sum of products of weights and values, written out in full."""
    products = [call("mul", term_of(weight), term_of(value)) for weight, value in pairs]
    return call("add", *products) if products[1:] else products[0]


def require(condition: object, claim: str) -> None:
    """Whatever the prose asserts is asserted here too, so that a wrong page cannot be written."""
    if not condition:
        raise InternalError(f"a check of the teaching material failed: {claim}")
