"""A confirmed point, put as a reader wants it."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from symbolic.kernel.sorts import NAT, REAL, split_sort, variable_sort
from symbolic.kernel.syntax import guarded, symbols_in
from symbolic.language.exact import Undefined, value_at
from symbolic.language.reals import Number, Unsettled, term_of, tidy
from symbolic.language.terms import COMPARISONS, TRUE, ZERO, Term, compare, folded, name, rewrite
from symbolic.structures.confirmation import Confirmation
from symbolic.structures.frames import Frame
from symbolic.structures.grounding import Form, Recurrence
from symbolic.structures.model import Key, Model, Table

_MAX_COMPUTED = 60


def describe(frame: Frame, confirmed: Confirmation) -> Model:
    problem, grounding = frame.problem, confirmed.grounding
    assert grounding.point is not None
    tables: dict[str, dict[Key, Number]] = {}
    witnesses = problem.witnesses.values()
    for label, unknown in frame.grounding.unknowns.items():
        if label in grounding.point and (unknown.symbol not in witnesses or label in grounding.unknowns):
            tables.setdefault(unknown.symbol, {})[unknown.key] = tidy(grounding.point[label])
    numeric = {symbol for symbol, (_, result) in problem.symbols.items() if result in (REAL, NAT)}
    coefficients = {
        symbol: table for symbol, table in tables.items() if symbol in numeric and symbol not in problem.free
    }
    formulas = {symbol: _formula(symbol, form, coefficients) for symbol, form in frame.shape.forms.items()}
    wanted = symbols_in(*formulas.values()).union(problem.free)
    sorts = {symbol: _curried(*signature) for symbol, signature in problem.symbols.items()}
    variables = {table: label for label, table in problem.variables.items()}
    variables |= {
        table: str(part.label) for part, table in problem.witnesses.items() if () in tables.get(table, ())
    }
    sorts |= {table: _curried((), variable_sort(label)) for table, label in variables.items()}
    shown = {symbol: table for symbol, table in tables.items() if symbol in wanted}
    computed = _computed(frame, confirmed)
    return Model(
        dict(frame.shape.sizes),
        shown,
        {symbol: sorts[symbol] for symbol in [*shown, *variables, *computed]},
        formulas,
        {variable: tables[variable] for variable in variables},
        computed,
        _sides(frame, confirmed),
        has_ties=any(condition != TRUE and not condition.names for condition in grounding.untied),
    )


def _curried(arguments: tuple[str, ...], result: str) -> tuple[str, ...]:
    parts = split_sort(result)
    return _curried((*arguments, parts[0]), parts[1]) if parts else (*arguments, result)


def _formula(symbol: str, form: Form, coefficients: Mapping[str, Table]) -> Term:
    """With each coefficient of a template written in, where it is the same throughout its table."""

    def step(part: Term) -> Term:
        if part.op == "apply" and part.label in coefficients:
            first, *others = coefficients[str(part.label)].values()
            return term_of(first) if all(other == first for other in others) else part
        return ZERO if part.op == "mul" and ZERO in part.args else folded(part)

    function = form.step if isinstance(form, Recurrence) else form
    arguments = [name(label) for label in function.parameters]
    if isinstance(form, Recurrence):
        arguments[form.position] += form.order
    return compare(Term("apply", tuple(arguments), symbol), "==", rewrite(function.body, step))


def _computed(frame: Frame, confirmed: Confirmation) -> dict[str, Table]:
    """The values that the claim used, of the symbols in it that have no table of their own."""
    problem, tables = frame.problem, dict[str, dict[Key, Number]]()
    mentioned = symbols_in(problem.claim) if problem.claim else frozenset()
    for (symbol, arguments), value in confirmed.grounding.applied.items():
        has_formula = symbol in frame.shape.forms or problem.setting.is_defined(symbol)
        is_wanted = symbol in mentioned and has_formula and all(arg.op == "number" for arg in arguments)
        if is_wanted and (number := _number(value)) is not None:
            tables.setdefault(symbol, {})[tuple(argument.value for argument in arguments)] = number
    return {s: dict(sorted(table.items())) for s, table in tables.items() if len(table) <= _MAX_COMPUTED}


def _sides(frame: Frame, confirmed: Confirmation) -> tuple[Number, Number] | None:
    if (claim := frame.problem.claim) and (relation := guarded(claim)[1]).op in COMPARISONS:
        values = frame.problem.claim_values(confirmed.grounding)
        left, right = (_number(confirmed.grounding.ground(side, values)) for side in relation.args)
        if left is not None and right is not None:
            return left, right
    return None


def _number(term: Term) -> Number | None:
    with suppress(Undefined, Unsettled):
        return None if term.names or term.op == "table" else tidy(value_at(term, {}))
    return None
