"""Assumptions that say how to compute a symbol, as `pw(n + 1) = beta*pw(n)` does.

A form made from one is only a proposal, and the assumption is still confirmed. But the form has to be
well founded, since confirming unfolds it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from symbolic.graphs import is_acyclic, reachable
from symbolic.kernel.sorts import NAT, variable_sort
from symbolic.kernel.syntax import (
    OVER_A_RANGE,
    Function,
    Rejected,
    replace_symbols,
    require_sort,
    substitute,
    symbols_in,
)
from symbolic.language.terms import BINDERS, TRUE, Term, add, all_of, call, conjuncts, name
from symbolic.structures.grounding import Form, Recurrence
from symbolic.structures.problem import ModelProblem
from symbolic.structures.setting import Setting

_MAX_ORDER = 4
_UNKNOWN = -(2**30)
"""The lead over a time that could be any."""


def equations(problem: ModelProblem, symbol: str, relations: Collection[str]) -> Iterator[Form]:
    """One form for each way in which the assumptions give the symbol. Cases under conditions are joined."""
    cases: dict[tuple[int, int], list[tuple[tuple[str, ...], Term, Term]]] = {}
    for hypothesis in problem.setting.assumptions:
        for guard, relation in () if hypothesis.general else _relations(hypothesis.statement, TRUE):
            for head, value in _solved(relation, symbol) if relation.op in relations else ():
                if (read := _read(problem, head, value)) and (guard.names | value.names) <= set(read[0]):
                    cases.setdefault(read[1], []).append((read[0], guard, value))
    for (position, order), listed in sorted(cases.items(), key=lambda item: -item[0][1]):
        parameters, _, body = listed.pop()
        for others, guard, value in listed:
            renaming = dict(zip(others, map(name, parameters), strict=True))
            guard, value = substitute(guard, renaming), substitute(value, renaming)
            body = value if guard == TRUE else call("if", guard, value, body)
        step = Function(parameters, body)
        form = Recurrence(position, order, step) if order else step
        if is_well_founded(problem.setting, {symbol: form}):
            yield form


def form_of(problem: ModelProblem, head: Term, value: Term) -> Form | None:
    """The one that a single equation gives."""
    if head.op != "apply" or not (read := _read(problem, head, value)) or not value.names <= set(read[0]):
        return None
    parameters, (position, order) = read
    step = Function(parameters, value)
    return Recurrence(position, order, step) if order else step


def _relations(statement: Term, guard: Term) -> Iterator[tuple[Term, Term]]:
    for part in conjuncts(statement):
        if part.op == "implies":
            yield from _relations(part.args[1], all_of([guard, part.args[0]]))
        elif part.op == "all":
            yield from _relations(part.args[0], guard)
        else:
            yield guard, part


def _solved(relation: Term, symbol: str) -> Iterator[tuple[Term, Term]]:
    """Each application of the symbol that is a summand of one side, with the value that equates the sides."""
    for side, other in (relation.args, relation.args[::-1]):
        summands = side.args if side.op == "add" else (side,)
        for position, head in enumerate(summands):
            if head.op == "apply" and head.label == symbol:
                rest = summands[:position] + summands[position + 1 :]
                yield head, other - add(rest)


def _read(problem: ModelProblem, head: Term, value: Term) -> tuple[tuple[str, ...], tuple[int, int]] | None:
    """The parameters, and the position and the size of the one shift, as in n + 1."""
    shifted = [_shifted(arg) for arg in head.args]
    shifts = [(position, shift) for position, (_, shift) in enumerate(shifted) if shift]
    parameters = tuple(label for label, _ in shifted)
    signature = problem.symbols[str(head.label)]
    if shifts[1:] or not Function(parameters, value).covers(signature):
        return None
    if any(signature.arguments[position] != NAT or shift > _MAX_ORDER for position, shift in shifts):
        return None
    try:
        require_sort(value, signature.result, problem.symbols)
    except Rejected:
        return None
    return parameters, shifts[0] if shifts else (0, 0)


def _shifted(term: Term) -> tuple[str, int]:
    """Read n + k. The label is empty for a number, and "?" for any other term."""
    parts = add([term]).args if term.op == "add" else (term,)
    variables = [part for part in parts if part.op != "number"]
    shift = sum(part.value for part in parts if part.op == "number")
    if variables[1:] or any(part.op != "name" for part in variables) or shift != int(shift) or shift < 0:
        return "?", 0
    return str(variables[0].label) if variables else "", int(shift)


def is_well_founded(setting: Setting, forms: Mapping[str, Form]) -> bool:
    """Whether each value is computed from earlier ones, or from others of its own time that have an order."""
    functions = {**setting.definitions, **{s: f for s, f in forms.items() if isinstance(f, Function)}}
    steps = {symbol: Recurrence(r.position, 1, r.step) for symbol, r in setting.recursions.items()}
    steps |= {symbol: form for symbol, form in forms.items() if isinstance(form, Recurrence)}
    mentions = {symbol: symbols_in(function.body) for symbol, function in functions.items()}
    if not is_acyclic(mentions):
        return False
    mentions |= {symbol: symbols_in(form.step.body) for symbol, form in steps.items()}
    for symbol, recursion in setting.recursions.items():
        mentions[symbol] |= symbols_in(recursion.base.body)
    at_once: dict[str, set[str]] = {}
    for symbol, (position, order, step) in steps.items():
        circle = {
            other for other in mentions if symbol in reachable(mentions[other], lambda s: mentions.get(s, ()))
        }
        inlined = {other: function for other, function in functions.items() if other in circle}
        bodies = [(step.body, {"": order, step.parameters[position]: order})]
        bodies += [(setting.recursions[symbol].base.body, {"": 0})] if symbol in setting.recursions else []
        at_once[symbol] = set()
        for body, leads in bodies:
            while not symbols_in(body).isdisjoint(inlined):
                body = replace_symbols(body, inlined)
            positions = {other: form.position for other, form in steps.items() if other in circle}
            for other, lead in _leads(body, positions, leads):
                if lead < 0:
                    return False
                at_once[symbol] |= set() if lead else {other}
    return is_acyclic(at_once)


def _leads(term: Term, positions: Mapping[str, int], leads: Mapping[str, int]) -> Iterator[tuple[str, int]]:
    """For each application, by how much the time being computed is sure to lie ahead of its own.

    `leads` says that of the variables, and under the empty label of 0.
    """

    def lead(time: Term) -> int:
        label, shift = _shifted(time)
        return leads[label] - shift if label in leads else _UNKNOWN

    if term.op == "apply" and term.label in positions:
        yield str(term.label), lead(term.args[positions[str(term.label)]])
    inner = dict(leads)
    if term.op in BINDERS and variable_sort(term.label) == NAT:
        inner[str(term.label)] = lead(term.args[1]) + 1 if term.op in OVER_A_RANGE else _UNKNOWN
    for position, arg in enumerate(term.args):
        yield from _leads(arg, positions, leads if position else inner)
