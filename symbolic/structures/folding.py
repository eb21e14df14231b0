"""Plain arithmetic, with each operation carried out as far as its arguments are known.

A member of a finite sort is a number from 1. A function is a `table` of its values, labelled by its domain.
Nothing that may be undefined is dropped, unless a condition to its left makes it irrelevant.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction

from symbolic.kernel.syntax import PastLimit
from symbolic.language.exact import Undefined, holds_at, value_at
from symbolic.language.operators import requirement
from symbolic.language.reals import Unsettled
from symbolic.language.terms import COMPARISONS, FALSE, ONE, TRUE, ZERO, Term, all_of, any_of, number, rewrite

MAX_OPERATIONS = 150_000
EFFORT_PER_OPERATION = 80
_MAX_BITS = 100_000


class Folding:
    """Makes each term once, so that equal terms are the same object and compare at once."""

    def __init__(self) -> None:
        self._terms = {term: term for term in (TRUE, FALSE, ZERO, ONE)}
        self._partial: set[Term] = set()
        self.operations = 0

    def make(self, op: str, *args: Term) -> Term:
        self.operations += 1
        if self.operations > MAX_OPERATIONS:
            raise PastLimit(f"writing it out takes more than {MAX_OPERATIONS:,} operations")
        return self.shared(self._folded(op, args))

    def shared(self, term: Term) -> Term:
        if term not in self._terms:
            self._terms[term] = term
            if not self._partial.isdisjoint(term.args) or requirement(term):
                self._partial.add(term)
        return self._terms[term]

    def table(self, domain: str, values: Iterable[Term]) -> Term:
        return self.shared(Term("table", tuple(values), domain))

    def joined(self, op: str, conditions: Iterable[Term]) -> Term:
        """`and` or `or`. The conditions after one that settles it are not even computed."""
        parts = []
        for condition in conditions:
            parts.append(condition)
            if condition == (FALSE if op == "and" else TRUE):
                break
        return self.make(op, *parts)

    def first(self, cases: Iterable[tuple[Term, Term]], otherwise: Term) -> Term:
        """The value beside the first condition that holds."""
        for condition, value in reversed(list(cases)):
            otherwise = self.make("if", condition, value, otherwise)
        return otherwise

    def substituted(self, term: Term, values: Mapping[str, Term]) -> Term:
        def step(part: Term) -> Term:
            if part.op == "name":
                return values.get(str(part.label), part)
            return self.make(part.op, *part.args) if part.args else part

        return term if term.names.isdisjoint(values) else rewrite(term, step)

    def _folded(self, op: str, args: tuple[Term, ...]) -> Term:
        match op:
            case "and" | "or":
                settled = FALSE if op == "and" else TRUE
                if settled in args and self._partial.isdisjoint(args[: args.index(settled)]):
                    return settled
                return all_of(args) if op == "and" else any_of(args)
            case "not" if args[0] in (TRUE, FALSE):
                return TRUE if args[0] == FALSE else FALSE
            case "if":
                return self._conditional(*args)
            case "==" | "!=" if args[0].op == "table":
                pairs = zip(args[0].args, args[1].args, strict=True)
                return self.make("and" if op == "==" else "or", *(self.make(op, *pair) for pair in pairs))
            case _ if op in COMPARISONS and args[0] == args[1] and args[0] not in self._partial:
                return TRUE if op in ("==", "<=", ">=") else FALSE
            case "add":
                return _sum(args)
            case "mul" if ZERO in args and self._partial.isdisjoint(args):
                return ZERO
            case "mul" | "div" if args[1] == ONE:
                return args[0]
            case "mul" if args[0] == ONE:
                return args[1]
            case "min" | "max" if len(args) == 1:
                return args[0]
        return _computed(Term(op, args))

    def _conditional(self, condition: Term, then: Term, otherwise: Term) -> Term:
        if condition in (TRUE, FALSE):
            return then if condition == TRUE else otherwise
        if then == otherwise and condition not in self._partial:
            return then
        if then.op == "table":
            pairs = zip(then.args, otherwise.args, strict=True)
            return then.with_args(self.make("if", condition, *pair) for pair in pairs)
        return Term("if", (condition, then, otherwise))


def _sum(args: tuple[Term, ...]) -> Term:
    """Flat, and with one number at most, which comes last."""
    parts = [part for arg in args for part in (arg.args if arg.op == "add" else [arg])]
    constant = sum((part.value for part in parts if part.op == "number"), Fraction(0))
    _require_short(constant)
    parts = [part for part in parts if part.op != "number"]
    if constant or not parts:
        parts.append(number(constant))
    return parts[0] if len(parts) == 1 else Term("add", tuple(parts))


def bit_length(value: Fraction) -> int:
    return max(map(int.bit_length, value.as_integer_ratio()))


def _require_short(value: Fraction) -> None:
    if bit_length(value) > _MAX_BITS:
        raise PastLimit(f"a number in it has more than {_MAX_BITS:,} bits")


def _computed(term: Term) -> Term:
    """An irrational number, and one that is undefined, stay as they are written."""
    if term.names:
        return term
    with suppress(Undefined, Unsettled):
        if term.is_condition:
            return TRUE if holds_at(term, {}) else FALSE
        if all(arg.op == "number" for arg in term.args) and isinstance(value := value_at(term, {}), Fraction):
            _require_short(value)
            return number(value)
    return term
