"""Prose with formulas in it, and calculations that are checked as they are written down."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from symbolic.conditions.outcome import Domain, Holds
from symbolic.conditions.prove import prove
from symbolic.deadline import Deadline
from symbolic.errors import InternalError
from symbolic.language.algebra import cancels
from symbolic.language.exact import value_at
from symbolic.language.parser import parse
from symbolic.language.reals import Number, Real, term_of
from symbolic.language.terms import Term, compare, rewrite, substitute
from whyimitate.render.document import Calculation, Code, Formula, Inline, Link, Math, Prose, Step, math
from whyimitate.render.notation import PAPER

Value: TypeAlias = Term | Fraction | Real | int
Line: TypeAlias = tuple[Value, str]
"""What the calculation comes to, and why."""

_NOTATION = {
    **PAPER,
    # The kernel's names for what a lesson has already introduced.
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
SECONDS = 120
"""For one check. Ours take a fraction of a second, so this is reached only if something is broken."""

_EQUALS = Math("=", "=")
_EVERYWHERE = Domain({})


@lru_cache(maxsize=512)
def _parsed(text: str) -> Term:
    return parse(text, "proof")


def formula(text: str, **values: Value) -> Term:
    """One of our own formulas, with values put in and nothing simplified."""
    return substitute(_parsed(text), {key: _term(value) for key, value in values.items()})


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


def say(template: str, *values: Value | Inline) -> Prose:
    return Prose(*words(template, *values))


def _marked_up(text: str) -> Inline:
    if text.startswith("$"):
        return shown(_parsed(text[1:-1]))
    return Code(text[1:-1]) if text.startswith("`") else text


def require(condition: object, claim: str) -> None:
    """Whatever the prose asserts is asserted here too, so that a wrong page cannot be written."""
    if not condition:
        raise InternalError(f"a check of the teaching material failed: {claim}")


def require_proof(claim: Term, domain: Domain = _EVERYWHERE) -> None:
    require(isinstance(prove(claim, domain, Deadline.after(SECONDS)), Holds), str(claim))


def worked(
    subject: str, *lines: Line, known: Mapping[str, Value] | None = None, domain: Domain = _EVERYWHERE
) -> Calculation:
    """`subject` = each line in turn. Every step is checked, with the `known` values of the symbols.

    Only if the subject is not known is the first line taken as its definition.
    """
    first = previous = formula(subject)
    values = {formula(symbol): _term(value) for symbol, value in (known or {}).items()}
    steps: list[Step] = []
    for value, reason in lines:
        line = _term(value)
        if shown(line).latex == shown(previous).latex:
            continue
        left, right = (rewrite(side, lambda node: values.get(node, node)) for side in (previous, line))
        evidence = "definition" if previous is first and first not in values else _equal(left, right, domain)
        steps.append(Step(_EQUALS, shown(line), words(reason), evidence))
        previous = line
    return Calculation(shown(first), steps)


def _equal(left: Term, right: Term, domain: Domain) -> str:
    """The kind of evidence that the two are equal."""
    if not (left.names or right.names):
        require(value_at(left, {}) == value_at(right, {}), f"{left} = {right}")
        return "exact arithmetic"
    if cancels(left - right):
        return "cancellation"
    require_proof(compare(left, "==", right), domain)
    return "solver"


def exact(term: Term) -> Fraction:
    return rational(value_at(term, {}))


def rational(value: Number) -> Fraction:
    assert isinstance(value, Fraction)
    return value


def _term(value: Value) -> Term:
    return value if isinstance(value, Term) else term_of(value)
