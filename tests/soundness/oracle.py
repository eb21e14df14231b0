"""What a kernel term means, by brute force, and random terms to try. It shares no code with the kernel."""

import math
import operator
import random
from fractions import Fraction
from functools import cache

from symbolic.language.terms import Term, call, name, number

SYMBOLS = {
    "a": ((), "Real"),
    "c0": ((), "Agent"),
    "s": (("Agent",), "Action"),
    "f": (("Action",), "Real"),
    "W": (("Agent", "Agent"), "Real"),
    "M": (("Action", "Action"), "Real"),
    "h": (("Action", "Real"), "Real"),
}
VARIABLES = {
    "Agent": ["c:Agent", "d:Agent", "c1:Agent"],
    "Action": ["i:Action", "j:Action", "i1:Action"],
    "Real": ["u:Real"],
}
ONE_OVER_ZERO = Fraction(7, 3)

_RELATIONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OPERATIONS = {
    **_RELATIONS,
    "add": lambda *xs: sum(xs),
    "neg": operator.neg,
    "mul": operator.mul,
    "div": lambda a, b: a / b if b else a * ONE_OVER_ZERO,
    "pow": lambda a, b: math.prod([a] * int(b), start=Fraction(1)),
    "abs": abs,
    "min": min,
    "max": max,
    "clip": lambda x, low, high: min(max(x, low), high),
    "if": lambda condition, a, b: a if condition else b,
    "and": lambda *xs: all(xs),
    "or": lambda *xs: any(xs),
    "not": operator.not_,
    "implies": lambda a, b: b or not a,
}


def evaluate(term, sizes, symbols, values):
    """`symbols` maps names to Python functions. Members of a finite sort count from 1."""
    if term.op == "number":
        return term.value
    if term.op == "name":
        return values[term.label]
    if term.op == "sum":
        members = range(1, sizes[term.label.split(":")[1]] + 1)
        return sum(evaluate(term.args[0], sizes, symbols, {**values, term.label: m}) for m in members)
    args = [evaluate(arg, sizes, symbols, values) for arg in term.args]
    return (symbols[term.label] if term.op == "apply" else _OPERATIONS[term.op])(*args)


def random_world(rng, sizes=None):
    """Sizes, symbols and values of variables. The numbers are few, so that coincidences happen."""
    sizes = sizes or {"Agent": rng.randint(1, 3), "Action": rng.randint(1, 3)}
    own = random.Random(rng.random())

    def member(sort):
        return (
            Fraction(own.randint(-2, 3), own.choice([1, 1, 2]))
            if sort == "Real"
            else own.randint(1, sizes[sort])
        )

    symbols = {symbol: cache(lambda *_, sort=result: member(sort)) for symbol, (_, result) in SYMBOLS.items()}
    return sizes, symbols, {label: member(sort) for sort, labels in VARIABLES.items() for label in labels}


def random_term(rng, sort="Real", depth=4):
    """Few names are used, so that indices shadow and meet one another all the time."""

    def sub(inner="Real"):
        return random_term(rng, inner, depth - 1)

    if sort == "Condition":
        if depth > 1 and rng.random() < 0.25:
            op = rng.choice(["and", "or", "implies", "not"])
            return call(op, *(sub(sort) for _ in range(1 if op == "not" else 2)))
        if (inner := rng.choice(["Agent", "Action", "Action", "Real"])) != "Real":
            return call(rng.choice(["==", "==", "!="]), sub(inner), sub(inner))
        return call(rng.choice(list(_RELATIONS)), sub(), sub())
    kinds = ["name", "apply"] + ["name"] * 2 * (sort != "Real")
    if depth > 0:
        kinds += (
            ["if"]
            if sort != "Real"
            else ["apply", "if", "other", "number", *["sum", "mul"] * 4, "add", "[]", "[]"]
        )
    match kind := rng.choice(kinds):
        case "name":
            return name(rng.choice(VARIABLES[sort]))
        case "number":
            return number(Fraction(rng.randint(-2, 3), rng.choice([1, 2])))
        case "apply":
            symbol = rng.choice(
                [
                    s
                    for s, (args, result) in SYMBOLS.items()
                    if result == sort and (depth > 0 or "Real" not in args)
                ]
            )
            return Term("apply", tuple(map(sub, SYMBOLS[symbol][0])), symbol)
        case "sum":
            return Term("sum", (sub(),), rng.choice(VARIABLES[rng.choice(["Agent", "Action"])]))
        case "if":
            return call("if", sub("Condition"), sub(sort), sub(sort))
        case "[]":
            return call("mul", call("if", sub("Condition"), 1, 0), sub())
        case "add" | "mul":
            return call(kind, sub(), sub())
    op, arity = rng.choice(
        [("neg", 1), ("abs", 1), ("div", 2), ("min", 2), ("max", 3), ("clip", 3), ("pow", 1)]
    )
    args = [random_term(rng, "Real", depth - 2) for _ in range(arity)]
    return call(op, *args, *[rng.randint(0, 2)] * (op == "pow"))
