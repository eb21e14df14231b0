"""Calculations that are checked as they are written down."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

from symbolic.conditions.outcome import Domain, Holds
from symbolic.conditions.prove import prove
from symbolic.deadline import Deadline
from symbolic.language.algebra import cancels
from symbolic.language.exact import value_at
from symbolic.language.reals import Number
from symbolic.language.terms import Term, compare, rewrite
from whyimitate.render.document import Calculation, CalculationLine, Math, Table
from whyimitate.render.sentences import Value, formula, require, shown, to_term, words

_Line: TypeAlias = tuple[Value, str] | Value
"""What the calculation comes to, and why. Mere arithmetic needs no reason, and joins the line before."""

SECONDS = 120
"""For one check. Ours take a fraction of a second, so this is reached only if something is broken."""

_EQUALS = Math("=", "=")
_EVERYWHERE = Domain({})


def require_proof(claim: Term, domain: Domain = _EVERYWHERE) -> None:
    require(isinstance(prove(claim, domain, Deadline.after(SECONDS)), Holds), str(claim))


def given(conditions: str) -> Domain:
    return Domain({}, formula(conditions))


def table(header: Iterable[str], rows: Iterable[Iterable[Value | str]]) -> Table:
    """A heading may hold formulas, as in `words`. Each cell is a value, or plain text."""
    cells = [[cell if isinstance(cell, str) else shown(cell) for cell in row] for row in rows]
    return Table(list(map(words, header)), cells)


def worked(
    subject: str,
    *lines: _Line,
    known: Mapping[str, Value] | None = None,
    domain: Domain = _EVERYWHERE,
    label: str = "",
) -> Calculation:
    """`subject` = each line in turn. Every step is checked, with the `known` values of the symbols.

    Only if the subject is not known is the first line taken as its definition.
    """
    first = previous = formula(subject)
    values = {formula(symbol): to_term(value) for symbol, value in (known or {}).items()}
    steps: list[CalculationLine] = []
    for entry in lines:
        value, reason = entry if isinstance(entry, tuple) else (entry, "")
        line = to_term(value)
        if shown(line).latex == shown(previous).latex:
            continue
        left, right = (rewrite(side, lambda node: values.get(node, node)) for side in (previous, line))
        evidence = "definition" if previous is first and first not in values else _equal(left, right, domain)
        step = CalculationLine(_EQUALS, shown(line), words(reason), evidence)
        steps.append(step if reason or not steps else _continued(steps.pop(), step))
        previous = line
    return Calculation(shown(first), steps, label)


def evaluated(subject: str, text: str, reason: str, known: Mapping[str, Value]) -> Calculation:
    """The subject's formula, then the same with the `known` numbers put in, and then its known value."""
    lines = (formula(text), reason), (formula(text, **known), "put in the numbers"), known[subject]
    return worked(subject, *lines, known=known)


def _continued(step: CalculationLine, end: CalculationLine) -> CalculationLine:
    both = Math(f"{step.math.plain} = {end.math.plain}", f"{step.math.latex} = {end.math.latex}")
    kinds = dict.fromkeys(kind for kind in (step.evidence, end.evidence) if kind != "definition")
    return replace(step, math=both, evidence=", ".join(kinds))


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
