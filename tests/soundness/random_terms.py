"""Random terms and worlds. Few names and few numbers are used, so that they meet one another all the time."""

import random
from fractions import Fraction
from functools import cache

from symbolic.language.terms import COMPARISONS, Term, call, name, number
from tests.soundness.oracle import Table, members, split

PROFILE, VECTOR = "(Agent->Action)", "(Action->Real)"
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
MORE_SYMBOLS = {
    "path": (("Nat",), "Real"),
    "age": (("Action",), "Nat"),
    "worth": ((PROFILE,), "Real"),
    "norm": ((VECTOR,), "Real"),
}
MORE_VARIABLES = {
    "Nat": ["n:Nat", "t:Nat", "t1:Nat"],
    PROFILE: [f"z:{PROFILE}", f"w:{PROFILE}"],
    VECTOR: [f"v:{VECTOR}"],
}
EVERY_SYMBOL, EVERY_VARIABLE = SYMBOLS | MORE_SYMBOLS, VARIABLES | MORE_VARIABLES


def random_member(rng, sort, sizes):
    if parts := split(sort):
        return Table((point, random_member(rng, parts[1], sizes)) for point in members(parts[0], sizes))
    if sort == "Real":
        return Fraction(rng.randint(-2, 3), rng.choice([1, 1, 2]))
    return Fraction(rng.randint(0, 3)) if sort == "Nat" else rng.randint(1, sizes[sort])


def random_world(rng, sizes=None):
    """Sizes, symbols and values of variables."""
    sizes = sizes or {"Agent": rng.randint(1, 3), "Action": rng.randint(1, 3)}
    own = random.Random(rng.random())
    symbols = {
        symbol: cache(lambda *_, sort=result: random_member(own, sort, sizes))
        for symbol, (_, result) in EVERY_SYMBOL.items()
    }
    values = {
        label: random_member(own, sort, sizes) for sort, labels in EVERY_VARIABLE.items() for label in labels
    }
    return sizes, symbols, values


def random_term(rng, sort="Real", depth=4, whole_logic=False):
    """Sums and arithmetic, or with `whole_logic`, every operator that has an exact value."""

    def sub(inner="Real"):
        return random_term(rng, inner, depth - 1, whole_logic)

    if whole_logic and (sort in MORE_VARIABLES or (depth > 0 and rng.random() < 0.5)):
        return _of_the_whole_logic(rng, sort, depth, sub)
    if sort == "Condition":
        if depth > 1 and rng.random() < 0.25:
            op = rng.choice(["and", "or", "implies", "not"])
            return call(op, *(sub(sort) for _ in range(1 if op == "not" else 2)))
        if (inner := rng.choice(["Agent", "Action", "Action", "Real"])) != "Real":
            return call(rng.choice(["==", "==", "!="]), sub(inner), sub(inner))
        return call(rng.choice(COMPARISONS), sub(), sub())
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
    args = [random_term(rng, "Real", depth - 2, whole_logic) for _ in range(arity)]
    return call(op, *args, *[rng.randint(0, 2)] * (op == "pow"))


def _of_the_whole_logic(rng, sort, depth, sub):
    def variable(*sorts):
        return rng.choice(EVERY_VARIABLE[rng.choice(sorts)])

    def bind(op, body_sort, *sorts):
        return Term(op, (sub(body_sort),), variable(*sorts))

    def below(op):
        end = sub("Nat")
        labels = [label for label in MORE_VARIABLES["Nat"] if label not in end.names]
        return Term(op, (sub(), end), rng.choice(labels)) if labels else end

    def applied(symbol):
        return Term("apply", tuple(map(sub, MORE_SYMBOLS[symbol][0])), symbol)

    def conditional():
        return call("if", sub("Condition"), sub(sort), sub(sort))

    finite = ("Agent", "Action", "Action")
    if depth <= 0 or (sort in MORE_VARIABLES and rng.random() < 0.4):
        return number(rng.randint(0, 2)) if sort == "Nat" and rng.random() < 0.3 else name(variable(sort))
    if parts := split(sort):
        makers = [
            lambda: call("update", sub(sort), *map(sub, parts)),
            lambda: bind("function", parts[1], parts[0]),
            conditional,
        ]
    elif sort == "Condition":
        makers = [
            lambda: bind(rng.choice(["all", "some"]), sort, *finite, PROFILE),
            lambda: call(rng.choice(COMPARISONS), sub("Nat"), sub("Nat")),
            lambda: call("==", *map(sub, [rng.choice([PROFILE, VECTOR])] * 2)),
        ]
    elif sort == "Nat":
        makers = [
            lambda: call("add", sub(sort), 1),
            lambda: call(rng.choice(["add", "max"]), sub(sort), sub(sort)),
            lambda: Term("sum", (call("if", sub("Condition"), 1, 0),), variable(*finite)),
            lambda: applied("age"),
            conditional,
        ]
    elif sort == "Real":
        makers = [
            lambda: bind(rng.choice(["prod", "maximum", "minimum"]), sort, *finite),
            lambda: bind("sum", sort, PROFILE),
            lambda: below("sum_below"),
            lambda: below(rng.choice(["sum_below", "prod_below"])),
            lambda: call("pow", sub(), sub("Nat")),
            lambda: call("at", sub(VECTOR), sub("Action")),
            lambda: applied(rng.choice(["path", "path", "worth", "norm"])),
        ]
    else:
        makers = [
            lambda: bind(rng.choice(["argmax", "argmin"]), "Real", sort),
            lambda: bind("choose", "Condition", sort),
        ]
        makers += [lambda: call("at", sub(PROFILE), sub("Agent"))] * 2 * (sort == "Action")
    return rng.choice(makers)()
