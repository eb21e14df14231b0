"""Well-sorted terms, and substitution that avoids capture.

A variable is a `name` whose label carries its sort, as in "i:Action". A symbol is an `apply`, with or
without arguments. Every sort but Real and Nat is a non-empty finite set of unknown size.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import reduce
from itertools import count
from typing import NamedTuple

from symbolic.language.terms import COMPARISONS, TRUE, Term, call, compare, name, subterms

REAL, NAT, CONDITION = "Real", "Nat", "Condition"
MAX_POWER = 32
MAX_UNFOLDED_NODES = 50_000
MAX_BITS = 10_000

_ARITIES = {
    **dict.fromkeys(["number", "name"], 0),
    **dict.fromkeys(["neg", "abs", "not", "sum"], 1),
    **dict.fromkeys(["mul", "div", "pow", "implies", *COMPARISONS], 2),
    **dict.fromkeys(["if", "clip"], 3),
}


class Rejected(Exception):
    """A side condition of a rule is not met. This never means that a statement is false."""

    def __init__(self, reason: str, culprit: Term | None = None) -> None:
        super().__init__(reason)
        self.culprit = culprit


class PastLimit(Exception):
    """The work would pass a limit on size or time."""


class Symbol(NamedTuple):
    arguments: tuple[str, ...]
    result: str


class Function(NamedTuple):
    """What stands for a symbol. `parameters` are the labels of variables."""

    parameters: tuple[str, ...]
    body: Term

    @property
    def free(self) -> frozenset[str]:
        return self.body.names - set(self.parameters)

    def covers(self, symbol: Symbol) -> bool:
        """Whether it gives every value. One for f(n), with n in Nat, says nothing of f at other reals."""
        distinct = len(set(self.parameters)) == len(self.parameters)
        return distinct and tuple(map(variable_sort, self.parameters)) == symbol.arguments


def variable_sort(label: object) -> str:
    return str(label).partition(":")[2]


def is_finite(sort: str) -> bool:
    return sort not in (REAL, NAT, CONDITION, "")


def require_short(*values: Fraction) -> None:
    if any(part.bit_length() > MAX_BITS for value in values for part in value.as_integer_ratio()):
        raise PastLimit(f"a number in it has more than the limit of {MAX_BITS:,} bits")


def fresh(label: str, taken: Collection[str]) -> str:
    """The label itself or a numbered variant, of the same sort."""
    stem, _, sort = label.partition(":")
    return next(new for n in count() if (new := f"{stem}{n or ''}:{sort}") not in taken)


def implies(guard: Term, conclusion: Term) -> Term:
    return conclusion if guard == TRUE else call("implies", guard, conclusion)


def guarded(statement: Term) -> tuple[Term, Term]:
    """The guard and the conclusion."""
    return (statement.args[0], statement.args[1]) if statement.op == "implies" else (TRUE, statement)


def symbols_in(term: Term) -> frozenset[str]:
    return frozenset(str(part.label) for part in subterms(term) if part.op == "apply")


def require_sort(term: Term, wanted: str, symbols: Mapping[str, Symbol]) -> str:
    sort = sort_of(term, symbols)
    if sort != wanted and (sort, wanted) != (NAT, REAL):
        raise Rejected(f"this has the sort {sort}, where {wanted} is needed", term)
    return sort


def sort_of(term: Term, symbols: Mapping[str, Symbol]) -> str:
    """Checks the whole term on the way."""
    op, args = term.op, term.args
    if len(args) != _ARITIES.get(op, len(args)):
        raise Rejected(f"{op} has the wrong number of arguments", term)
    match op:
        case "number":
            return NAT if term.value >= 0 and term.value.denominator == 1 else REAL
        case "name" if variable_sort(term.label) not in ("", CONDITION):
            return variable_sort(term.label)
        case "apply" if term.label in symbols:
            wanted, result = symbols[str(term.label)]
            if len(args) != len(wanted):
                raise Rejected(f"{term.label} takes ({', '.join(wanted)})", term)
            for arg, sort in zip(args, wanted, strict=True):
                require_sort(arg, sort, symbols)
            return result
        case "sum" if not is_finite(variable_sort(term.label)):
            raise Rejected("a sum must run over a finite sort", term)
        case "pow" if args[1].op != "number" or args[1].value not in range(MAX_POWER + 1):
            raise Rejected(f"an exponent must be a whole number from 0 to {MAX_POWER}", args[1])
        case "add" | "mul" | "pow" | "neg" | "div" | "sum" | "abs" | "min" | "max" | "clip" if args:
            sorts = {require_sort(arg, REAL, symbols) for arg in args}
            return NAT if sorts == {NAT} and op in ("add", "mul") else REAL
        case "if":
            require_sort(args[0], CONDITION, symbols)
            return _shared_sort(args[1], args[2], symbols)
        case _ if op in COMPARISONS:
            if is_finite(_shared_sort(args[0], args[1], symbols)) and op not in ("==", "!="):
                raise Rejected("a finite sort has no order: only = and != compare its members", term)
            return CONDITION
        case "and" | "or" | "not" | "implies":
            for arg in args:
                require_sort(arg, CONDITION, symbols)
            return CONDITION
    raise Rejected(f"{term.label or op} cannot be used in a proof", term)


def _shared_sort(left: Term, right: Term, symbols: Mapping[str, Symbol]) -> str:
    sorts = sort_of(left, symbols), sort_of(right, symbols)
    if set(sorts) == {NAT, REAL}:
        return REAL
    if sorts[0] != sorts[1] or CONDITION in sorts:
        raise Rejected(f"this has the sort {sorts[1]}, where {sorts[0]} is needed", right)
    return sorts[0]


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free variables, all at once."""
    if term.names.isdisjoint(values):
        return term
    if term.op == "name":
        return values[str(term.label)]
    if term.op == "sum":
        values = {label: value for label, value in values.items() if label in term.names}
        term = _avoiding(term, frozenset().union(*(value.names for value in values.values())))
    return term.with_args(substitute(arg, values) for arg in term.args)


def replace_symbols(term: Term, functions: Mapping[str, Function]) -> Term:
    """Replace symbols, all at once: those inside the functions' bodies stay."""
    if term.op == "sum":
        term = _avoiding(term, frozenset().union(*(function.free for function in functions.values())))
    args = tuple(replace_symbols(arg, functions) for arg in term.args)
    if sum(arg.size for arg in args) > MAX_UNFOLDED_NODES:
        raise PastLimit(f"unfolding it gives more than the limit of {MAX_UNFOLDED_NODES:,} operations")
    if term.op == "apply" and term.label in functions:
        parameters, body = functions[str(term.label)]
        return substitute(body, dict(zip(parameters, args, strict=True)))
    return term if args == term.args else term.with_args(args)


def _avoiding(total: Term, incoming: frozenset[str]) -> Term:
    """The same sum, with an index that would capture none of the incoming variables."""
    if (old := str(total.label)) not in incoming:
        return total
    new = fresh(old, incoming | total.names)
    return Term("sum", (substitute(total.args[0], {old: name(new)}),), new, total.place)


def as_conditional(term: Term) -> Term:
    """What abs, min, max and clip mean."""
    args = term.args
    if term.op == "abs":
        return call("max", args[0], -args[0])
    if term.op == "clip":
        return call("min", call("max", *args[:2]), args[2])
    return reduce(lambda a, b: call("if", compare(a, "<" if term.op == "max" else ">", b), b, a), args)
