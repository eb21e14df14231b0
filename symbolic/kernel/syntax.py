"""Well-sorted terms, substitution that avoids capture, and the operators that only abbreviate others.

A variable is a `name` whose label carries its sort. A symbol is an `apply`, with or without arguments.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import count
from typing import NamedTuple

from symbolic.kernel.sorts import (
    CONDITION,
    NAT,
    NUMBERS,
    REAL,
    Symbol,
    base_sorts,
    function_sort,
    is_finite,
    is_sort,
    resort,
    split_sort,
    variable_sort,
)
from symbolic.language.terms import BINDERS, COMPARISONS, TRUE, Term, call, compare, name, rewrite, subterms

MAX_POWER = 32
MAX_UNFOLDED_NODES = 50_000
MAX_BITS = 10_000

ANALYTIC = ("sqrt", "exp", "log")
"""Each has some fixed unknown value outside its domain, as 1/0 has."""
OVER_A_RANGE = ("sum_below", "prod_below")

_ARITIES = {
    **dict.fromkeys(["number", "name"], 0),
    **dict.fromkeys(["neg", "abs", "not", *ANALYTIC, *BINDERS], 1),
    **dict.fromkeys(["mul", "div", "pow", "implies", "at", *OVER_A_RANGE, *COMPARISONS], 2),
    **dict.fromkeys(["if", "clip", "update"], 3),
}


class Rejected(Exception):
    """A side condition of a rule is not met. This never means that a statement is false."""

    def __init__(self, reason: str, culprit: Term | None = None) -> None:
        super().__init__(reason)
        self.culprit = culprit


class PastLimit(Exception):
    """The work would pass a limit on size or time."""


class Signature(dict[str, Symbol]):
    """Symbols that are never changed or removed, so that the sort of a term can be remembered."""

    def __init__(self, symbols: Mapping[str, Symbol]) -> None:
        super().__init__(symbols)
        self.sorts: dict[Term, str] = {}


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


def require_short(*values: Fraction) -> None:
    if any(part.bit_length() > MAX_BITS for value in values for part in value.as_integer_ratio()):
        raise PastLimit(f"a number in it has more than the limit of {MAX_BITS:,} bits")


def require_small(term: Term) -> Term:
    if term.size > MAX_UNFOLDED_NODES:
        raise PastLimit(f"unfolding it gives more than the limit of {MAX_UNFOLDED_NODES:,} operations")
    return term


def fresh(label: str, taken: Collection[str]) -> str:
    """The label itself or a numbered variant, of the same sort."""
    stem, _, sort = label.partition(":")
    return next(new for n in count() if (new := f"{stem}{n or ''}:{sort}") not in taken)


def implies(guard: Term, conclusion: Term) -> Term:
    return conclusion if guard == TRUE else call("implies", guard, conclusion)


def guarded(statement: Term) -> tuple[Term, Term]:
    """The guard and the conclusion."""
    return (statement.args[0], statement.args[1]) if statement.op == "implies" else (TRUE, statement)


@lru_cache(maxsize=50_000)
def symbols_in(*terms: Term) -> frozenset[str]:
    own = frozenset(str(term.label) for term in terms if term.op == "apply")
    return own.union(*(symbols_in(*term.args) for term in terms))


def labels_in(term: Term) -> frozenset[str]:
    """Those of all its variables, free or bound."""
    return frozenset(str(part.label) for part in subterms(term) if part.op == "name" or part.op in BINDERS)


def sorts_in(term: Term, symbols: Mapping[str, Symbol]) -> frozenset[str]:
    """The base sorts of its variables and its symbols."""
    signatures = [symbols[symbol] for symbol in symbols_in(term)]
    sorts = [
        *map(variable_sort, labels_in(term)),
        *(s for args, result in signatures for s in (*args, result)),
    ]
    return frozenset[str]().union(*map(base_sorts, sorts))


def fits(sort: str, wanted: str) -> bool:
    return sort == wanted or (sort, wanted) == (NAT, REAL)


def require_sort(term: Term, wanted: str, symbols: Mapping[str, Symbol]) -> str:
    sort = sort_of(term, symbols)
    if not fits(sort, wanted):
        raise Rejected(f"this has the sort {sort}, where {wanted} is needed", term)
    return sort


def is_natural(term: Term, symbols: Mapping[str, Symbol]) -> bool:
    """Whether its form shows that. A normal form need not be well sorted, and then the answer is no."""
    try:
        return sort_of(term, symbols) == NAT
    except Rejected:
        return False


def sort_of(term: Term, symbols: Mapping[str, Symbol]) -> str:
    """Checks the whole term on the way."""
    known = symbols.sorts if isinstance(symbols, Signature) else {}
    if (sort := known.get(term)) is None:
        sort = known[term] = _sort_of(term, symbols)
    return sort


def _sort_of(term: Term, symbols: Mapping[str, Symbol]) -> str:
    op, args = term.op, term.args
    if len(args) != _ARITIES.get(op, len(args)):
        raise Rejected(f"{op} has the wrong number of arguments", term)
    match op:
        case "number":
            return NAT if term.value >= 0 and term.value.denominator == 1 else REAL
        case "name" if is_sort(variable_sort(term.label)):
            return variable_sort(term.label)
        case "apply" if term.label in symbols:
            wanted, result = symbols[str(term.label)]
            if len(args) != len(wanted):
                raise Rejected(f"{term.label} takes ({', '.join(wanted)})", term)
            for arg, sort in zip(args, wanted, strict=True):
                require_sort(arg, sort, symbols)
            return result
        case "add" | "mul" | "abs" | "min" | "max" | "clip" | "neg" | "div" | "sqrt" | "exp" | "log" if args:
            sorts = {require_sort(arg, REAL, symbols) for arg in args}
            return NAT if sorts == {NAT} and op not in ("neg", "div", *ANALYTIC) else REAL
        case "pow":
            if sort_of(args[1], symbols) != NAT or (args[1].op == "number" and args[1].value > MAX_POWER):
                raise Rejected(f"an exponent must be a Nat, or a whole number up to {MAX_POWER}", args[1])
            return require_sort(args[0], REAL, symbols)
        case "at" | "update":
            sort = sort_of(args[0], symbols)
            if not (parts := split_sort(sort)):
                raise Rejected(f"this has the sort {sort}, where a function is needed", args[0])
            for arg, part in zip(args[1:], parts, strict=False):
                require_sort(arg, part, symbols)
            return parts[1] if op == "at" else sort
        case "if":
            require_sort(args[0], CONDITION, symbols)
            return _shared_sort(args[1], args[2], symbols)
        case _ if op in COMPARISONS:
            if _shared_sort(args[0], args[1], symbols) not in NUMBERS and op not in ("==", "!="):
                raise Rejected("a finite sort has no order: only = and != compare its members", term)
            return CONDITION
        case "and" | "or" | "not" | "implies":
            for arg in args:
                require_sort(arg, CONDITION, symbols)
            return CONDITION
        case _ if op in BINDERS and is_sort(variable_sort(term.label)):
            return _binder_sort(term, symbols)
    raise Rejected(f"{term.label or op} cannot be used in a proof", term)


def _binder_sort(term: Term, symbols: Mapping[str, Symbol]) -> str:
    op, body, domain = term.op, term.args[0], variable_sort(term.label)
    if op in ("all", "some", "choose"):
        require_sort(body, CONDITION, symbols)
        return domain if op == "choose" else CONDITION
    if op in OVER_A_RANGE:
        require_sort(term.args[1], NAT, symbols)
        if domain != NAT or term.label in term.args[1].names:
            raise Rejected("in a range t < n, t must be a variable of the sort Nat that is not in n", term)
    elif not is_finite(domain):
        raise Rejected(f"a {BINDERS[op]} must run over a finite sort", term)
    if op == "function":
        if (values := sort_of(body, symbols)) == CONDITION:
            raise Rejected("a function gives a value, not a condition", body)
        return function_sort(domain, REAL if values == NAT else values)
    values = require_sort(body, REAL, symbols)
    return domain if op in ("argmax", "argmin") else values


def _shared_sort(left: Term, right: Term, symbols: Mapping[str, Symbol]) -> str:
    first, second = sort_of(left, symbols), sort_of(right, symbols)
    if {first, second} == {NAT, REAL}:
        return REAL
    if first != second or first == CONDITION:
        raise Rejected(f"this has the sort {second}, where {first} is needed", right)
    return first


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free variables, all at once."""
    if term.names.isdisjoint(values):
        return term
    if term.op == "name":
        return values[str(term.label)]
    if term.op in BINDERS:
        values = {label: value for label, value in values.items() if label in term.names}
        term = _avoiding(term, frozenset().union(*(value.names for value in values.values())))
    return require_small(term.with_args(substitute(arg, values) for arg in term.args))


def body_at(binder: Term, value: Term) -> Term:
    return substitute(binder.args[0], {str(binder.label): value})


def rebound(binder: Term, label: str) -> Term:
    """The same binder with another variable, which must not be free in it."""
    return Term(binder.op, (body_at(binder, name(label)), *binder.args[1:]), label, binder.place)


def replace_symbols(term: Term, functions: Mapping[str, Function]) -> Term:
    """Replace symbols, all at once: those inside the functions' bodies stay."""
    if term.op in BINDERS:
        term = _avoiding(term, frozenset().union(*(function.free for function in functions.values())))
    args = tuple(replace_symbols(arg, functions) for arg in term.args)
    if term.op == "apply" and term.label in functions:
        parameters, body = functions[str(term.label)]
        return substitute(body, dict(zip(parameters, args, strict=True)))
    return term if args == term.args else require_small(term.with_args(args))


def replace_sorts(term: Term, sorts: Mapping[str, str]) -> Term:
    """In the labels of its variables, which stay distinct."""
    labels = {label: label for label in sorted(labels_in(term))}
    for label in labels:
        stem, _, sort = label.partition(":")
        if resort(sort, sorts) != sort:
            labels[label] = fresh(f"{stem}:{resort(sort, sorts)}", {*labels, *labels.values()})

    def relabelled(part: Term) -> Term:
        is_variable = part.op == "name" or part.op in BINDERS
        return Term(part.op, part.args, labels[str(part.label)]) if is_variable else part

    return rewrite(term, relabelled)


def _avoiding(binder: Term, incoming: frozenset[str]) -> Term:
    """The same binder, with a variable that would capture none of the incoming ones."""
    label = str(binder.label)
    return rebound(binder, fresh(label, incoming | binder.names)) if label in incoming else binder


def is_plain_power(term: Term) -> bool:
    """Whether it is short for a product that can be written out."""
    return term.op == "pow" and term.args[1].op == "number" and term.args[1].value in range(MAX_POWER + 1)


def meaning(term: Term) -> Term:
    """What an abbreviation stands for."""
    args, label = term.args, term.label
    match term.op:
        case "abs":
            return call("max", args[0], -args[0])
        case "clip":
            return call("min", call("max", *args[:2]), args[2])
        case "max" | "min":
            loses = "<" if term.op == "max" else ">"
            return reduce(lambda a, b: call("if", compare(a, loses, b), b, a), args)
        case "maximum" | "minimum":
            return body_at(term, Term("argmax" if term.op == "maximum" else "argmin", args, label))
        case "argmin":
            return Term("argmax", (-args[0],), label)
        case "pow":
            return Term("prod_below", args, fresh(f"t:{NAT}", term.names))
    raise Rejected(f"{term.op} is no abbreviation", term)


def applied(term: Term) -> Term:
    """z(c) worked out, where z is written as a function or as an update. Any other term stays."""
    if term.op != "at":
        return term
    function, point = applied(term.args[0]), term.args[1]
    if function.op == "function":
        return applied(body_at(function, point))
    if function.op == "update":
        before, changed, value = function.args
        return call("if", compare(point, "==", changed), value, call("at", before, point))
    return term.with_args((function, point))
