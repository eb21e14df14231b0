"""A formula about sorts of given sizes, written out as plain arithmetic.

An entry of a symbol's table is a name such as "P(1, 2)", or its number if the point is known.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import partial, reduce
from itertools import product
from typing import NamedTuple, TypeAlias

from symbolic.kernel.sorts import NAT, REAL, base_sorts, is_finite, split_sort, variable_sort
from symbolic.kernel.syntax import Function, PastLimit
from symbolic.language.exact import Point
from symbolic.language.reals import term_of
from symbolic.language.terms import BINDERS, FALSE, ONE, TRUE, ZERO, Term, name, number
from symbolic.structures.folding import Folding
from symbolic.structures.model import Key, Member, entry_label
from symbolic.structures.ranges import largest, limits
from symbolic.structures.setting import Setting

MAX_MEMBERS = 5_000
MAX_NATURAL = 200
"""The furthest that a recursion, or a range t < n, is written out."""

Values: TypeAlias = Mapping[str, Term]


class Recurrence(NamedTuple):
    """`step` is the value at n + `order`, and has n at `position`. The values before that are a table."""

    position: int
    order: int
    step: Function


Form: TypeAlias = Function | Recurrence


def bodies(forms: Mapping[str, Form]) -> list[Term]:
    return [form.body if isinstance(form, Function) else form.step.body for form in forms.values()]


class Shape(NamedTuple):
    """A model, but for the numbers in its tables."""

    sizes: Mapping[str, int]
    """A sort that has none here is treated like an infinite one."""
    forms: Mapping[str, Form]
    horizon: int | None
    """No Nat in a table is larger, and a table over Nat repeats this row for ever.
    Without it nothing is restricted: a symbol that has no form gets an unknown for each application."""


class Unknown(NamedTuple):
    symbol: str
    arguments: tuple[Term, ...]
    sort: str

    @property
    def key(self) -> Key:
        return tuple(map(_member, self.arguments))


class Sequence(NamedTuple):
    """What is computed forward along Nat: a recursion, a power, or a sum or product over t < n."""

    family: Hashable
    sort: str
    order: int
    start: Callable[[int], Term]
    step: Callable[[Term], Term]
    """From n, the value at n + order."""


class Stand(NamedTuple):
    """What a name stands for: the value of a sequence at an argument that has no bound."""

    sequence: Sequence
    argument: Term
    path: tuple[Term, ...]
    """The arguments at which that value is taken, if it is a function."""


class Grounding:
    """`quantified` gives the value of a binder that has infinitely many cases.

    The symbols in `varying` are left wholly unknown, whatever the shape and the point say.
    """

    def __init__(
        self,
        setting: Setting,
        shape: Shape,
        quantified: Callable[[Term, Values], Term],
        point: Point | None = None,
        varying: frozenset[str] = frozenset(),
        folding: Folding | None = None,
    ) -> None:
        self.setting, self.shape, self.point = setting, shape, point
        self._quantified, self._varying = quantified, varying
        self.folding = folding or Folding()
        self.make = self.folding.make
        self.unknowns: dict[str, Unknown] = {}
        self.stands: dict[str, Stand] = {}
        self.sorts: dict[str, str] = {}
        """The sort of each name."""
        self.late: set[Term] = set()
        """Variables over Nat that are known to have reached the horizon."""
        self.applied: dict[tuple[str, tuple[Term, ...]], Term] = {}
        self.untied: list[Term] = []
        """For each argmax, that one member alone is best."""
        self._members: dict[str, list[Term]] = {}
        self._sequences: dict[Hashable, Sequence] = {}
        self._along: dict[tuple[Sequence, Term], Term] = {}
        self._largest: dict[str, int] = {}

    def _is_listed(self, sort: str) -> bool:
        return sort in self.shape.sizes or self.shape.sizes.keys() >= base_sorts(sort)

    def members(self, sort: str) -> list[Term]:
        if sort not in self._members:
            if parts := split_sort(sort):
                domain, values = map(self.members, parts)
                if len(values) ** len(domain) > MAX_MEMBERS:
                    raise PastLimit(f"{sort} has more than {MAX_MEMBERS:,} members")
                every = [self.folding.table(parts[0], row) for row in product(values, repeat=len(domain))]
            elif not 0 < self.shape.sizes.get(sort, 0) <= MAX_MEMBERS:
                raise PastLimit(f"{sort} has no size within the limit")
            else:
                every = [number(member + 1) for member in range(self.shape.sizes[sort])]
            self._members[sort] = every
        return self._members[sort]

    def assembled(self, sort: str, leaf: Callable[[tuple[Term, ...], str], Term], *path: Term) -> Term:
        """A value of the sort. `leaf` gives each number or member in it, from its place and its sort."""
        if parts := split_sort(sort):
            values = (self.assembled(parts[1], leaf, *path, member) for member in self.members(parts[0]))
            return self.folding.table(parts[0], values)
        return leaf(path, sort)

    def variable(self, sort: str) -> Term:
        """A new name, for any value of the sort."""
        label = f"#{len(self.sorts)}"
        self.sorts[label] = sort
        return name(label)

    def entry(self, symbol: str, arguments: tuple[Term, ...], sort: str) -> Term:
        def leaf(path: tuple[Term, ...], sort: str) -> Term:
            unknown = Unknown(symbol, (*arguments, *path), sort)
            is_listed = all(map(_is_literal, arguments))
            label = entry_label(symbol, unknown.key) if is_listed else f"{symbol}#{len(self.sorts)}"
            is_free = self.shape.horizon is None or symbol in self._varying
            if self.point is not None and not is_free:
                if not is_listed or label not in self.point:
                    raise PastLimit(f"the model gives no value to {label}")
                self.unknowns[label] = unknown
                return term_of(self.point[label])
            self.unknowns[label], self.sorts[label] = unknown, sort
            if sort == NAT and self.shape.horizon is not None and not is_free:
                self._largest[label] = self.shape.horizon
            return name(label)

        return self.assembled(sort, leaf)

    def choices(self, label: str) -> list[Term] | None:
        """The values that a name can take, if they are finitely many."""
        if label in self._largest:
            return [*map(number, range(self._largest[label] + 1))]
        return self.members(self.sorts[label]) if is_finite(self.sorts[label]) else None

    def within_sort(self, label: str) -> Term:
        """Of a Nat with no bound, this says only that it is not negative."""
        if choices := self.choices(label):
            return self.make("or", *(self.make("==", name(label), choice) for choice in choices))
        return self.make(">=", name(label), ZERO) if self.sorts[label] == NAT else TRUE

    def cases(self, binder: Term, values: Values) -> list[Term] | None:
        """The values of its variable that matter to a quantifier, if they are finitely many."""
        sort = variable_sort(binder.label)
        if self._is_listed(sort):
            return self.members(sort)
        for limit, excess in limits(binder) if sort == NAT else ():
            if (most := largest(self.ground(limit, values), self._largest)) is not None:
                return self._up_to(most + excess)
        return None

    def ground(self, term: Term, values: Values) -> Term:
        op, args = term.op, term.args
        match op:
            case "number":
                return term
            case "name":
                return values[str(term.label)]
            case "and" | "or":
                return self.folding.joined(op, (self.ground(arg, values) for arg in args))
            case "implies":
                return self.ground(Term("or", (Term("not", args[:1]), args[1])), values)
            case "if":
                condition = self.ground(args[0], values)
                if condition in (TRUE, FALSE):
                    return self.ground(args[1 if condition == TRUE else 2], values)
                return self.make(op, condition, *(self.ground(arg, values) for arg in args[1:]))
            case "sum_below" | "prod_below":
                return self.along(self._running(term, values), self.ground(args[1], values))
            case _ if op in BINDERS:
                return self._bound(term, values)
        args = tuple(self.ground(arg, values) for arg in args)
        match op:
            case "apply":
                return self.apply(str(term.label), args)
            case "at":
                return self.at(*args)
            case "update":
                table, place, value = args
                pairs = zip(self.members(str(table.label)), table.args, strict=True)
                changed = (self.make("if", self.make("==", place, at), value, old) for at, old in pairs)
                return self.folding.table(str(table.label), changed)
            case "pow" if args[1].op != "number":
                return self.along(self._power(args[0]), args[1])
        return self.make(op, *args)

    def at(self, table: Term, place: Term) -> Term:
        members = self.members(str(table.label))
        if _is_literal(place):
            return table.args[members.index(place)]
        conditions = (self.make("==", place, member) for member in members[:-1])
        return self.folding.first(zip(conditions, table.args, strict=False), table.args[-1])

    def _bound(self, term: Term, values: Values) -> Term:
        op, label = term.op, str(term.label)
        if (members := self.cases(term, values)) is None:
            return self._quantified(term, values)
        each = (self.ground(term.args[0], {**values, label: member}) for member in members)
        match op:
            case "all" | "some":
                return self.folding.joined("and" if op == "all" else "or", each)
            case "sum" | "maximum" | "minimum":
                return self.make("add" if op == "sum" else op[:3], *each)
            case "prod":
                return reduce(partial(self.make, "mul"), each, ONE)
            case "function":
                return self.folding.table(variable_sort(label), each)
            case "choose":
                otherwise = ZERO if variable_sort(label) == NAT else members[0]
                return self.folding.first(zip(each, members, strict=True), otherwise)
        scores = list(each)
        best = self.make(op.removeprefix("arg"), *scores)
        is_best = [self.make("==", score, best) for score in scores]
        count = self.make("add", *(self.make("if", condition, ONE, ZERO) for condition in is_best))
        self.untied.append(self.make("==", count, ONE))
        return self.folding.first(zip(is_best, members, strict=True), members[-1])

    def apply(self, symbol: str, args: tuple[Term, ...]) -> Term:
        if (symbol, args) not in self.applied:
            self.applied[symbol, args] = self._applied(symbol, args)
        return self.applied[symbol, args]

    def _applied(self, symbol: str, args: tuple[Term, ...]) -> Term:
        setting, horizon = self.setting, self.shape.horizon
        sorts, result = setting.symbols[symbol]
        is_varying = symbol in self._varying and not setting.is_defined(symbol)
        definition = setting.recursions.get(symbol) or setting.definitions.get(symbol)
        form = None if is_varying else definition or self.shape.forms.get(symbol)

        def changed(position: int, value: Term) -> Term:
            return self.apply(symbol, (*args[:position], value, *args[position + 1 :]))

        for position, (arg, sort) in enumerate(zip(args, sorts, strict=True)):
            is_passed_on = split_sort(sort) and form and not isinstance(form, Recurrence)
            if self._is_listed(sort) and not _is_literal(arg) and not is_passed_on:
                table = self.folding.table(sort, map(partial(changed, position), self.members(sort)))
                return self.at(table, arg)
            is_row = sort == NAT and form is None and not is_varying
            if is_row and horizon is not None and (arg.op != "number" or arg.value > horizon):
                if not self.late.isdisjoint(arg.args if arg.op == "add" else [arg]):
                    return changed(position, number(horizon))
                return self._by_cases(arg, horizon, partial(changed, position))
        if form is None:
            return self.entry(symbol, args, result)
        if isinstance(form, Function):
            return self.ground(form.body, dict(zip(form.parameters, args, strict=True)))
        before, after = args[: form.position], args[form.position + 1 :]

        def start(n: int) -> Term:
            if isinstance(form, Recurrence):
                if not all(map(_is_literal, before + after)):
                    raise PastLimit(f"no table gives the first values of {symbol}")
                return self.entry(symbol, (*before, number(n), *after), result)
            return self.ground(form.base.body, dict(zip(form.base.parameters, before + after, strict=True)))

        def step(n: Term) -> Term:
            values = dict(zip(form.step.parameters, (*before, n, *after), strict=True))
            return self.ground(form.step.body, values)

        sequence = Sequence(symbol, result, form.order if isinstance(form, Recurrence) else 1, start, step)
        return self.along(self._sequences.setdefault((symbol, before, after), sequence), args[form.position])

    def _power(self, base: Term) -> Sequence:
        def step(n: Term) -> Term:
            return self.make("mul", self.along(self._power(base), n), base)

        return self._sequences.setdefault(base, Sequence(base, REAL, 1, lambda _: ONE, step))

    def _running(self, term: Term, values: Values) -> Sequence:
        body, label = term.args[0], str(term.label)
        op, empty = ("add", ZERO) if term.op == "sum_below" else ("mul", ONE)
        key = op, body, label, tuple(self.ground(part, values) for part in _without(body, {label}))

        def step(n: Term) -> Term:
            return self.make(op, self.along(self._sequences[key], n), self.ground(body, {**values, label: n}))

        return self._sequences.setdefault(key, Sequence(body, REAL, 1, lambda _: empty, step))

    def along(self, sequence: Sequence, n: Term) -> Term:
        if n.op == "number" and (sequence, n) not in self._along:
            for earlier in self._up_to(int(n.value))[:-1]:  # forward, to keep Python's stack shallow
                self._value(sequence, earlier)
        return self._value(sequence, n)

    def _value(self, sequence: Sequence, n: Term) -> Term:
        if (sequence, n) in self._along:
            return self._along[sequence, n]

        def stand_in(path: tuple[Term, ...], sort: str) -> Term:
            variable = self.variable(sort)
            self.stands[str(variable.label)] = Stand(sequence, n, path)
            return variable

        offset = n.args[-1] if n.op == "add" else n
        if n.op != "number" and (most := largest(n, self._largest)) is not None:
            value = self._by_cases(n, most, partial(self.along, sequence))
        elif offset.op == "number" and offset.value >= sequence.order:
            value = sequence.step(self.make("add", n, number(-sequence.order)))
        elif n.op == "number":
            value = sequence.start(int(n.value))
        else:
            value = self.assembled(sequence.sort, stand_in)
        self._along[sequence, n] = value
        return value

    def _by_cases(self, n: Term, most: int, value: Callable[[Term], Term]) -> Term:
        *earlier, last = self._up_to(most)
        cases: Iterator[tuple[Term, Term]] = ((self.make("<=", n, k), k) for k in earlier)
        return self.folding.first(((c, value(k)) for c, k in cases if c != FALSE), value(last))

    def _up_to(self, most: int) -> list[Term]:
        if most > MAX_NATURAL:
            raise PastLimit(f"a natural number in it is larger than {MAX_NATURAL}")
        return [*map(number, range(most + 1))]


def _without(term: Term, labels: set[str]) -> Iterator[Term]:
    """The largest parts in which none of the variables occurs, nor any that is bound on the way there."""
    if term.names.isdisjoint(labels):
        yield term
    else:
        for arg in term.args:
            yield from _without(arg, labels | {str(term.label)} if term.op in BINDERS else labels)


def _is_literal(term: Term) -> bool:
    return term.op == "number" or (term.op == "table" and all(map(_is_literal, term.args)))


def _member(term: Term) -> Member:
    return tuple(map(_member, term.args)) if term.op == "table" else term.value
