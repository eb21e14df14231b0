"""A formula about sorts of given sizes, written out as plain arithmetic.

The members of a sort are the numbers from 1. An entry of a symbol's table is a name such as "P(1, 2)".
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from symbolic.kernel.syntax import Function, is_finite, variable_sort
from symbolic.language.exact import Undefined, holds_at, value_at
from symbolic.language.reals import term_of
from symbolic.language.terms import FALSE, TRUE, ZERO, Term, add, all_of, any_of, call, compare, name, number
from symbolic.proofs.outcome import Setting

MAX_APPLICATIONS = 200_000


class TooLarge(Exception):
    """Writing the formula out would pass the limit."""


@dataclass(frozen=True)
class Unknown:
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
        self._work = 0

    def members(self, sort: str) -> list[Term]:
        return [number(member) for member in range(1, self.sizes[sort] + 1)]

    def unknown(self, symbol: str, arguments: tuple[Term, ...], sort: str) -> Term:
        label = f"{symbol}({', '.join(map(str, arguments))})"
        self.unknowns[label] = Unknown(symbol, arguments, sort)
        return name(label)

    def cases(self, statement: Term) -> Iterator[Term]:
        """The statement at every value of its finite variables. The others stay, under their labels."""
        labels = sorted(statement.names)
        ranges = [self.members(s) if is_finite(s := variable_sort(v)) else [name(v)] for v in labels]
        for values in product(*ranges):
            if (case := self.ground(statement, dict(zip(labels, values, strict=True)))) != TRUE:
                yield case

    def ground(self, term: Term, values: Mapping[str, Term]) -> Term:
        self._work += 1
        if self._work > MAX_APPLICATIONS:
            raise TooLarge
        label = str(term.label)
        match term.op:
            case "number":
                return term
            case "name":
                return values[label]
            case "sum":
                members = self.members(variable_sort(label))
                return add(self.ground(term.args[0], {**values, label: member}) for member in members)
            case "if" | "implies":
                condition = self.ground(term.args[0], values)
                branches = term.args[1:] if term.op == "if" else (term.args[1], TRUE)
                if condition in (TRUE, FALSE):
                    return self.ground(branches[condition == FALSE], values)
                then, otherwise = (self.ground(branch, values) for branch in branches)
                return (
                    call("if", condition, then, otherwise)
                    if term.op == "if"
                    else folded(call("or", call("not", condition), then))
                )
        args = tuple(self.ground(arg, values) for arg in term.args)
        return self._applied(label, args) if term.op == "apply" else folded(Term(term.op, args))

    def _applied(self, symbol: str, args: tuple[Term, ...]) -> Term:
        if (symbol, args) not in self._known:
            self._known[symbol, args] = self._apply(symbol, args)
        return self._known[symbol, args]

    def _apply(self, symbol: str, args: tuple[Term, ...]) -> Term:
        sorts, result = self.setting.symbols[symbol]
        for position, (arg, sort) in enumerate(zip(args, sorts, strict=True)):
            if is_finite(sort) and arg.op != "number":
                members = self.members(sort)
                *others, value = (
                    self._applied(symbol, (*args[:position], m, *args[position + 1 :])) for m in members
                )
                for member, other in zip(members, others, strict=False):
                    value = call("if", compare(arg, "==", member), other, value)
                return value
        if symbol not in self._functions:
            return self.unknown(symbol, args, result)
        parameters, body = self._functions[symbol]
        return self.ground(body, dict(zip(parameters, args, strict=True)))


def folded(term: Term) -> Term:
    """One operation carried out, as far as its arguments are known."""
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


def finite_sorts(setting: Setting, symbols: Iterable[str], terms: Iterable[Term]) -> list[str]:
    """The sorts whose sizes matter to those symbols and terms."""
    sorts = {
        sort
        for symbol in symbols
        for sort in (*setting.symbols[symbol].arguments, setting.symbols[symbol].result)
    }
    stack = list(terms)
    while stack:
        stack += (term := stack.pop()).args
        sorts.add(variable_sort(term.label) if term.op in ("name", "sum") else "")
    return sorted(filter(is_finite, sorts))
