"""A formula about sorts of given sizes, written out as plain arithmetic.

The members of a sort are the numbers from 1. An entry of a symbol's table is a name such as "P(1, 2)".
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from symbolic.kernel.sorts import NAT, REAL, Symbol, is_finite, variable_sort
from symbolic.kernel.syntax import Function, PastLimit, require_short
from symbolic.language.exact import Undefined, holds_at, value_at
from symbolic.language.reals import term_of
from symbolic.language.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    add,
    all_of,
    any_of,
    call,
    compare,
    name,
    number,
    rewrite,
)
from symbolic.structures.setting import Setting

MAX_OPERATIONS = 200_000
MAX_NATURAL = 12
"""The largest value that a model gives to a natural number."""


class Unknown(NamedTuple):
    symbol: str
    arguments: tuple[Term, ...]
    sort: str


class Grounding:
    """`forms` gives closed forms. A symbol with real arguments and no form has an unknown per application."""

    def __init__(self, setting: Setting, sizes: Mapping[str, int], forms: Mapping[str, Function]) -> None:
        self.setting = setting
        self.sizes = sizes
        self.forms = forms
        self.unknowns: dict[str, Unknown] = {}
        self._functions = {**setting.definitions, **forms}
        self._known: dict[tuple[str, tuple[Term, ...]], Term] = {}
        self._operations = 0

    def members(self, sort: str) -> list[Term]:
        return [*map(number, range(MAX_NATURAL + 1) if sort == NAT else range(1, self.sizes[sort] + 1))]

    def unknown(self, symbol: str, arguments: tuple[Term, ...], sort: str) -> Term:
        self._count()
        label = f"{symbol}({', '.join(map(str, arguments))})"
        self.unknowns[label] = Unknown(symbol, arguments, sort)
        return name(label)

    @property
    def constants(self) -> list[Term]:
        """The real symbols without arguments, such as the ends of an interval."""
        real = Symbol((), REAL)
        return [
            name(label) for label, u in self.unknowns.items() if self.setting.symbols.get(u.symbol) == real
        ]

    @property
    def real_arguments(self) -> list[Term]:
        """The points at which a symbol without a closed form has been applied so far."""
        applied = [unknown for unknown in self.unknowns.values() if unknown.arguments]
        pairs = (zip(u.arguments, self.setting.symbols[u.symbol].arguments, strict=True) for u in applied)
        return list(dict.fromkeys(arg for pair in pairs for arg, sort in pair if sort == REAL))

    def ranges(self, *, exact: bool) -> Iterator[Term]:
        """Each unknown is in its sort. A natural number is one of the first few if `exact`, else any."""
        for label, unknown in self.unknowns.items():
            if unknown.sort == NAT and not exact:
                yield compare(name(label), ">=", 0)
            elif unknown.sort != REAL:
                yield any_of(compare(name(label), "==", member) for member in self.members(unknown.sort))

    def at_unknowns(self, term: Term) -> Term:
        """With an unknown for each of its variables."""
        return self.ground(term, {v: self.unknown(v, (), variable_sort(v)) for v in sorted(term.names)})

    def cases(self, statement: Term, points: Sequence[Term] | None = None) -> Iterator[Term]:
        """The statement at each value of its finite variables. The others stay, unless `points` are given."""

        def values(label: str) -> Sequence[Term]:
            sort = variable_sort(label)
            if points is None and not is_finite(sort):
                return [name(label)]
            return (points or ()) if sort == REAL else self.members(sort)

        labels = sorted(statement.names)
        for chosen in product(*map(values, labels)):
            if (case := self.ground(statement, dict(zip(labels, chosen, strict=True)))) != TRUE:
                yield case

    def ground(self, term: Term, values: Mapping[str, Term]) -> Term:
        self._count()
        match term.op:
            case "number":
                return term
            case "name":
                return values[str(term.label)]
            case "sum":
                members = self.members(variable_sort(index := str(term.label)))
                return add(self.ground(term.args[0], {**values, index: member}) for member in members)
            case "implies":
                return self.ground(call("or", call("not", term.args[0]), term.args[1]), values)
        args = []
        for arg in term.args:
            args.append(self.ground(arg, values))
            if (term.op, args[-1]) in (("and", FALSE), ("or", TRUE)):
                return args[-1]
        if term.op != "apply":
            return folded(Term(term.op, tuple(args)))
        if (key := (str(term.label), tuple(args))) not in self._known:
            self._known[key] = self._apply(*key)
        return self._known[key]

    def _apply(self, symbol: str, args: tuple[Term, ...]) -> Term:
        sorts, result = self.setting.symbols[symbol]
        for position, (arg, sort) in enumerate(zip(args, sorts, strict=True)):
            if is_finite(sort) and arg.op != "number":
                return self._by_cases(symbol, args, position)
        if symbol not in self._functions:
            return self.unknown(symbol, args, result)
        parameters, body = self._functions[symbol]
        return self.ground(body, dict(zip(parameters, args, strict=True)))

    def _by_cases(self, symbol: str, args: tuple[Term, ...], position: int) -> Term:
        """Where an argument is an unknown member of its sort."""
        labels = [str(n) for n in range(len(args))]
        applied, values = (
            Term("apply", tuple(map(name, labels)), symbol),
            dict(zip(labels, args, strict=True)),
        )
        members = self.members(self.setting.symbols[symbol].arguments[position])
        *others, result = (self.ground(applied, {**values, str(position): member}) for member in members)
        for member, other in zip(members, others, strict=False):
            result = call("if", compare(args[position], "==", member), other, result)
        return result

    def _count(self) -> None:
        self._operations += 1
        if self._operations > MAX_OPERATIONS:
            raise PastLimit(f"writing it out takes more than {MAX_OPERATIONS:,} operations")


def has_real_variables(statement: Term) -> bool:
    return not all(is_finite(variable_sort(label)) for label in statement.names)


def at(term: Term, values: Mapping[str, Term]) -> Term:
    """A formula that has been written out, with values for some of its names."""
    return rewrite(
        term, lambda part: values.get(str(part.label), part) if part.op == "name" else folded(part)
    )


def folded(term: Term) -> Term:
    """One operation carried out, as far as its arguments are known."""
    result = _carried_out(term)
    if result.op == "number":
        require_short(result.value)
    return result


def _carried_out(term: Term) -> Term:
    args = term.args
    match term.op:
        case "and":
            return FALSE if FALSE in args else all_of(args)
        case "or":
            return TRUE if TRUE in args else any_of(args)
        case "if" if args[0] in (TRUE, FALSE):
            return args[1 if args[0] == TRUE else 2]
        case "add":
            return add(args)
        case "mul":
            return ZERO if ZERO in args else args[0] * args[1]
    if args and not term.names:
        with suppress(Undefined):
            if term.is_condition:
                return TRUE if holds_at(term, {}) else FALSE
            return term_of(value_at(term, {}))
    return term
