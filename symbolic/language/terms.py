"""The term type shared by rules, conditions and proofs.

Numbers:     number, name, if (condition, then, else), and those in `operators.py`.
Conditions:  the members of COMPARISONS, and, or, not, implies. An empty `and` is true, an empty `or` false.
Proofs only: apply (a symbol, named by the label), at and update (z(c) and z[c := i], for a function z),
             and the members of BINDERS, which bind the variable named by the label in their first argument.

Python's operators build terms too. They drop `+ 0`, `* 1` and the like, but never an operand that
might be undefined.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from symbolic.errors import Place

COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")
CONNECTIVES = ("and", "or", "not", "implies")
QUANTIFIERS = ("all", "some")
BINDERS = {
    **{op: op for op in ("sum", "prod", *QUANTIFIERS, "choose", "argmax", "argmin", "function")},
    "maximum": "max",
    "minimum": "min",
    "sum_below": "sum",
    "prod_below": "prod",
}
"""How each is spelled. The last two run over t < n, and have n as a second argument."""
FUNCTIONS = ("min", "max", "clip", "abs", "floor", "sqrt", "exp", "expm1", "log", "tanh", "polyroot")
"""Those whose names are reserved. The list never grows, or saved rules and proofs could change meaning."""
NAMED_ROOTS = ("polyroot", "root_between")
"""Constants that an equation defines."""
ROOT_VARIABLE = "t"
_OPPOSITES = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}

Operand: TypeAlias = "Term | Fraction | int"


class Term:
    """An immutable tree. Where it was typed (`place`) plays no part in equality."""

    __slots__ = ("_hash", "_mark", "args", "depth", "label", "names", "op", "place", "size")

    def __init__(
        self,
        op: str,
        args: tuple[Term, ...] = (),
        label: Fraction | str | Term = "",
        place: Place | None = None,
    ) -> None:
        self.op = op
        self.args = args
        self.label = label
        self.place = place
        size = depth = 0
        names = frozenset([str(label)] if op == "name" else ())
        for arg in args:
            size += arg.size
            depth = arg.depth if arg.depth > depth else depth
            if not arg.names <= names:  # most terms can share the set of one of their arguments
                names = names | arg.names if names else arg.names
        self.size: int = size + 1
        self.depth: int = depth + 1
        self.names: frozenset[str] = names - {label} if op in BINDERS else names
        """The free names."""
        self._hash = hash((op, args, label))
        self._mark = object()
        """Terms that were found equal share it, and so are not walked again."""

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Term) or self._hash != other._hash:
            return False
        if self._mark is not other._mark:
            if (self.op, self.label, self.args) != (other.op, other.label, other.args):
                return False
            other._mark = self._mark
        return True

    def __reduce__(self) -> tuple[type[Term], tuple[object, ...]]:
        # Hashes of strings differ between processes, so the cached one must not travel.
        return Term, (self.op, self.args, self.label, self.place)

    def __repr__(self) -> str:
        from symbolic.language.text import to_text

        return to_text(self)

    @property
    def value(self) -> Fraction:
        """The value of a `number`."""
        assert isinstance(self.label, Fraction)
        return self.label

    @property
    def equation(self) -> Term:
        """The function of which a `root_between` is the zero. Its name is not free, so it is no subterm."""
        assert isinstance(self.label, Term)
        return self.label

    @property
    def is_condition(self) -> bool:
        return self.op in COMPARISONS or self.op in CONNECTIVES or self.op in QUANTIFIERS

    @property
    def has_minus_sign(self) -> bool:
        return self.op == "neg" or (self.op == "number" and self.value < 0)

    def with_args(self, args: Iterable[Term]) -> Term:
        return Term(self.op, tuple(args), self.label, self.place)

    def __add__(self, other: Operand) -> Term:
        return add([self, as_term(other)])

    def __radd__(self, other: Operand) -> Term:
        return as_term(other) + self

    def __neg__(self) -> Term:
        if self.op == "number":
            return number(-self.value)
        return self.args[0] if self.op == "neg" else Term("neg", (self,))

    def __sub__(self, other: Operand) -> Term:
        return self + -as_term(other)

    def __rsub__(self, other: Operand) -> Term:
        return as_term(other) - self

    def __mul__(self, other: Operand) -> Term:
        factor = as_term(other)
        if self.op == factor.op == "number":
            return number(self.value * factor.value)
        if ONE in (self, factor):
            return factor if self == ONE else self
        return Term("mul", (self, factor))

    def __rmul__(self, other: Operand) -> Term:
        return as_term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        divisor = as_term(other)
        if self.op == divisor.op == "number" and divisor.value:
            return number(self.value / divisor.value)
        return self if divisor == ONE else Term("div", (self, divisor))

    def __rtruediv__(self, other: Operand) -> Term:
        return as_term(other) / self

    def __pow__(self, other: Operand) -> Term:
        exponent = as_term(other)
        return self if exponent == ONE else Term("pow", (self, exponent))


def number(value: Fraction | int) -> Term:
    return Term("number", label=value) if type(value) is Fraction else _whole_number(value)


@lru_cache(maxsize=256)
def _whole_number(value: Fraction | int) -> Term:
    """To make and hash a fraction takes longer than all the rest, and the same few keep coming."""
    return Term("number", label=Fraction(value))


def name(text: str) -> Term:
    return Term("name", label=text)


def fresh_name(word: str, taken: Collection[str]) -> Term:
    """A name of ours, changed as often as the user has taken it."""
    while word in taken:
        word += "_0"
    return name(word)


def as_term(value: Operand) -> Term:
    return value if isinstance(value, Term) else number(value)


ZERO, ONE = number(0), number(1)
TRUE, FALSE = Term("and"), Term("or")


def call(op: str, *args: Operand) -> Term:
    """Any operation by name, as in `call("max", y - x, 0)` or `call("if", condition, 1, 0)`."""
    return Term(op, tuple(map(as_term, args)))


def compare(left: Operand, relation: str, right: Operand) -> Term:
    return call(relation, left, right)


def opposite(condition: Term) -> Term:
    if condition.op in _OPPOSITES:
        return call(_OPPOSITES[condition.op], *condition.args)
    return call("not", condition)


def add(terms: Iterable[Term]) -> Term:
    parts = [part for term in terms for part in (term.args if term.op == "add" else [term]) if part != ZERO]
    if all(part.op == "number" for part in parts):
        return number(sum(part.value for part in parts))
    return parts[0] if len(parts) == 1 else Term("add", tuple(parts))


def root_between(function: Term, low: Fraction, high: Fraction) -> Term:
    """The one t between those numbers at which the function is 0."""
    return Term("root_between", (number(low), number(high)), function)


def scaled(coefficient: Fraction, term: Term) -> Term:
    """A multiple of the term, shaped as people write it: `3*t/4`, not `3/4*t`."""
    top, bottom = coefficient.as_integer_ratio()
    if top < 0:
        return -scaled(-coefficient, term)
    if term.op == "mul" and term.args[0].op == "number" and term.args[0].value:
        return scaled(coefficient * term.args[0].value, term.args[1])
    if term.op == "div":
        dividend, divisor = term.args
        if divisor.op == "number" and divisor.value:
            return scaled(coefficient / divisor.value, dividend)
        return Term("div", (top * dividend, bottom * divisor))
    if term.op == "number":
        return number(coefficient * term.value)
    if term.op == "mul":
        term = scaled(Fraction(top), term.args[0]) * term.args[1]
    elif top != 1:
        term = top * term
    return term if bottom == 1 else term / bottom


def all_of(conditions: Iterable[Term]) -> Term:
    return _joined("and", conditions)


def conjuncts(condition: Term) -> tuple[Term, ...]:
    return condition.args if condition.op == "and" else (condition,)


def any_of(conditions: Iterable[Term]) -> Term:
    return _joined("or", conditions)


def _joined(op: str, conditions: Iterable[Term]) -> Term:
    parts = dict.fromkeys(part for c in conditions for part in (c.args if c.op == op else [c]))
    return next(iter(parts)) if len(parts) == 1 else Term(op, tuple(parts))


def between(low: Operand, term: Term, high: Operand) -> Term:
    return all_of([compare(low, "<=", term), compare(term, "<=", high)])


def subterms(term: Term, done: Container[Term] = ()) -> Iterator[Term]:
    """Each distinct subterm once, arguments before the term that holds them. What is `done` is left out."""
    seen, stack = {term}, [] if term in done else [(term, iter(term.args))]
    while stack:
        for arg in stack[-1][1]:
            if arg not in seen and arg not in done:
                seen.add(arg)
                if arg.args:
                    stack.append((arg, iter(arg.args)))
                    break
                yield arg
        else:
            yield stack.pop()[0]


def rewrite(term: Term, step: Callable[[Term], Term]) -> Term:
    """Apply `step` to every subterm, from the leaves up."""
    done: dict[Term, Term] = {}
    for node in subterms(term):
        args = tuple(map(done.__getitem__, node.args))
        done[node] = step(node if args == node.args else node.with_args(args))
    return done[term]


def folded(term: Term) -> Term:
    """The operation built again by Python's operators, which drop `+ 0` and `* 1`. A step for `rewrite`."""
    match term.op, term.args:
        case "add", parts:
            return add(parts)
        case "neg", [inner]:
            return -inner
        case "mul", [left, right]:
            return left * right
        case "div", [top, bottom]:
            return top / bottom
    return term


def substitute(term: Term, values: Mapping[str, Operand]) -> Term:
    """Replace names, all at once. Not for binders: the kernel has its own, which avoids capture."""
    if term.names.isdisjoint(values):
        return term
    terms: dict[object, Term] = {key: as_term(values[key]) for key in term.names.intersection(values)}
    return rewrite(term, lambda node: terms.get(node.label, node) if node.op == "name" else node)
