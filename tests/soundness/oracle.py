"""What a kernel term means, by brute force. It shares no code with the kernel.

Members of a finite sort count from 1, and a function is the tuple of its values. A quantifier over numbers
is tried at a few of them, and raises `Unsettled` unless one decides it.
"""

import math
import operator
import random
from fractions import Fraction
from functools import cache, cached_property
from itertools import product

OUTSIDE_THE_DOMAIN = Fraction(7, 3)
"""1/0, and sqrt and log where they have no value."""
SAMPLES = {
    "Real": tuple(Fraction(n, 2) for n in (0, 1, 2, -1, -2, 4, 6, -4)),
    "Nat": tuple(map(Fraction, range(6))),
}
MOST_SAMPLED = 27
"""Of more functions to the reals than this, only a few are tried."""


class Unsettled(Exception):
    pass


def _compared(relation):
    def holds(a, b):
        are_close = float in (type(a), type(b)) and math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-9)
        return relation(0, 0) if are_close else relation(a, b)

    return holds


_RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_OPERATIONS = {
    **{sign: _compared(getattr(operator, word)) for sign, word in _RELATIONS.items()},
    "add": lambda *xs: sum(xs),
    "neg": operator.neg,
    "mul": operator.mul,
    "div": lambda a, b: a / (b * Fraction(1)) if b else a * OUTSIDE_THE_DOMAIN,
    "pow": lambda a, b: math.prod([a] * int(b), start=Fraction(1)),
    "abs": abs,
    "min": min,
    "max": max,
    "clip": lambda x, low, high: min(max(x, low), high),
    "sqrt": lambda x: math.sqrt(x) if x >= 0 else OUTSIDE_THE_DOMAIN,
    "exp": math.exp,
    "log": lambda x: math.log(x) if x > 0 else OUTSIDE_THE_DOMAIN,
    "not": operator.not_,
    "at": operator.call,
    "update": lambda function, point, new: Table(
        (key, new if key == point else old) for key, old in function
    ),
}
_OVER_MEMBERS = {"sum": sum, "prod": math.prod, "maximum": max, "minimum": min}


class Table(tuple):
    """A function: the pairs of a point and its value."""

    def __call__(self, point):
        return self._values[point]

    def __hash__(self):
        return self._hash

    @cached_property
    def _values(self):
        return dict(self)

    @cached_property
    def _hash(self):
        return super().__hash__()


@cache
def split(sort):
    """The two parts of "(A->B)"."""
    depth = 0
    for position, letter in enumerate(sort):
        depth += (letter == "(") - (letter == ")")
        if depth == 1 and letter == "-":
            return sort[1:position], sort[position + 2 : -1]
    return None


def members(sort, sizes):
    """All of them, or a few if `is_sampled`."""
    if parts := split(sort):
        return _functions(sort, *(members(part, sizes) for part in parts))
    return SAMPLES.get(sort) or range(1, sizes[sort] + 1)


@cache
def _functions(sort, points, values):
    values = values[:3] if split(sort)[1] == "Real" else values
    rows = product(values, repeat=len(points))
    if is_sampled(sort) and len(values) ** len(points) > MOST_SAMPLED:
        rng = random.Random(0)
        rows = (rng.choices(values, k=len(points)) for _ in SAMPLES["Real"])
    return tuple(Table(zip(points, row, strict=True)) for row in rows)


def is_sampled(sort):
    return "Real" in sort or sort == "Nat"


def evaluate(term, sizes, symbols, values):
    """`symbols` maps names to Python functions."""
    op, args = term.op, term.args
    if op == "name":
        return values[term.label]
    if op == "number":
        return term.value
    if op == "apply":
        return symbols[term.label](*[evaluate(arg, sizes, symbols, values) for arg in args])
    if op in _OPERATIONS:
        return _OPERATIONS[op](*[evaluate(arg, sizes, symbols, values) for arg in args])

    def value(part, values=values):
        return evaluate(part, sizes, symbols, values)

    match op:
        case "if":
            return value(args[1 if value(args[0]) else 2])
        case "and" | "or":
            return _some(args, lambda part: value(part) == (op == "or")) == (op == "or")
        case "implies":
            return _some([0, 1], lambda side: value(args[side]) == bool(side))
    sort = term.label.split(":")[1]
    domain = map(Fraction, range(int(value(args[1])))) if args[1:] else members(sort, sizes)
    return _bound(op, sort, list(domain), lambda member: value(args[0], {**values, term.label: member}))


def _some(cases, holds, is_complete=True):
    for case in cases:
        try:
            if holds(case):
                return True
        except Unsettled:
            is_complete = False
    if not is_complete:
        raise Unsettled
    return False


def _bound(op, sort, domain, body):
    match op:
        case "some":
            return _some(domain, body, not is_sampled(sort))
        case "all":
            return not _some(domain, lambda member: not body(member), not is_sampled(sort))
        case "choose":
            # The last, and for argmax the first, so that nothing can rest on one way of choosing.
            found = [member for member in domain if body(member)]
            if not found and is_sampled(sort):
                raise Unsettled
            return (found or domain)[-1]
        case "argmax" | "argmin":
            return (max if op == "argmax" else min)(domain, key=body)
        case "function":
            return Table((member, body(member)) for member in domain)
    return _OVER_MEMBERS[op.removesuffix("_below")](map(body, domain))
