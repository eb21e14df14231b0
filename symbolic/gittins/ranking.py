"""Closed forms as data: one case for each order of the states. Reading them needs neither SymPy nor Z3."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from symbolic.errors import InputError
from symbolic.gittins.arm import Chain, Entry
from symbolic.language.terms import ONE, ZERO, Term, any_of, call, scaled

MAX_SYMBOLIC_STATES = 12
MAX_SYMBOLIC_DURATION = 20


@dataclass(frozen=True)
class RankingCase:
    """Wherever `condition` holds, these are the flow indices. Cases that overlap agree where they do."""

    condition: Term
    order: tuple[str, ...]
    """The states from the highest index down."""
    indices: tuple[Term, ...]


def by_cases(cases: Sequence[RankingCase], state: int) -> Term:
    """The state's index as one formula, for cases that are complete."""
    conditions: dict[Term, list[Term]] = {}
    for case in cases:
        conditions.setdefault(case.indices[state], []).append(case.condition)
    *special, formula = sorted(conditions, key=lambda index: len(conditions[index]))
    for index in reversed(special):
        formula = call("if", any_of(conditions[index]), index, formula)
    return formula


def retirement_formula(index: Term, discount: Term) -> Term:
    """index/(1 − δ), case by case and as a single quotient."""
    if index.op == "if":
        return call("if", index.args[0], *(retirement_formula(branch, discount) for branch in index.args[1:]))
    if index == ZERO:
        return ZERO
    top, bottom = index.args if index.op == "div" else (index, ONE)
    if discount.op == bottom.op == "number":
        return scaled(1 / ((1 - discount.value) * bottom.value), top)
    if discount.op == "number":
        return scaled(1 / (1 - discount.value), index)
    return top / ((1 - discount) * bottom)


def check_symbolic_size(arm: Chain[Entry]) -> None:
    if len(arm) > MAX_SYMBOLIC_STATES:
        raise InputError(f"{len(arm)} states are past the limit of {MAX_SYMBOLIC_STATES} for closed forms")
    if any(duration.denominator > 1 or duration > MAX_SYMBOLIC_DURATION for duration in arm.durations or ()):
        raise InputError(f"for closed forms, durations must be whole numbers up to {MAX_SYMBOLIC_DURATION}")


def check_names_differ(entries: Iterable[Entry]) -> None:
    """`delta` and `δ` are two names, but a reader of the result would take them for one."""
    from symbolic.language.latex import name_to_latex

    printed: dict[str, str] = {}
    for word in sorted({word for entry in entries if isinstance(entry, Term) for word in entry.names}):
        if (twin := printed.setdefault(name_to_latex(word), word)) != word:
            hint = f"If they are the same, write {twin} for both. If not, rename one."
            raise InputError(f"{twin} and {word} are two names here, but they are printed alike", hint=hint)
