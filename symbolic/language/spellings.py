"""The functions of the formula language, under the names that other languages give them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from symbolic.language.terms import Term, call, compare

LIBRARY_PREFIXES = frozenset({"np", "numpy", "math", "Math", "std", "sp", "sympy", "scipy", "special", "jnp"})

ARRAY_REDUCTIONS = frozenset(f"{library}.{op}" for library in ("np", "numpy", "jnp") for op in ("min", "max"))
"""Their second argument is an axis, and no number to compare with."""


@dataclass(frozen=True, slots=True)
class Function:
    build: Callable[..., Term]
    arity: int
    variadic: bool = False


def _own(op: str, arity: int = 1, variadic: bool = False) -> Function:
    return Function(partial(call, op), arity, variadic)


_SPELLINGS = {
    "min minimum fmin pmin": _own("min", 2, variadic=True),
    "max maximum fmax pmax": _own("max", 2, variadic=True),
    "clip clamp": _own("clip", 3),
    "abs fabs absolute": _own("abs"),
    "floor": _own("floor"),
    "sqrt": _own("sqrt"),
    "exp": _own("exp"),
    "expm1": _own("expm1"),
    "log ln": _own("log"),
    "tanh": _own("tanh"),
    "polyroot": _own("polyroot", 3, variadic=True),
    "pow power": _own("pow", 2),
    "where ifelse if": _own("if", 3),
    "float": Function(lambda t: t, 1),
    "ceil ceiling": Function(lambda t: -call("floor", -t), 1),
    "sign sgn": Function(
        lambda t: call("if", compare(t, ">", 0), 1, call("if", compare(t, "<", 0), -1, 0)), 1
    ),
    "heaviside": Function(
        lambda t, tie: call("if", compare(t, ">", 0), 1, call("if", compare(t, "<", 0), 0, tie)), 2
    ),
    "log1p": Function(lambda t: call("log", 1 + t), 1),
    "log2": Function(lambda t: call("log", t) / call("log", 2), 1),
    "log10": Function(lambda t: call("log", t) / call("log", 10), 1),
    "sinh": Function(lambda t: (call("exp", t) - call("exp", -t)) / 2, 1),
    "cosh": Function(lambda t: (call("exp", t) + call("exp", -t)) / 2, 1),
    "expit sigmoid logistic": Function(lambda t: 1 / (1 + call("exp", -t)), 1),
}
_FUNCTIONS = {word: function for words, function in _SPELLINGS.items() for word in words.split()}


def function_named(word: str) -> Function | None:
    # A spreadsheet's LOG is to base 10, so that one spelling is left unread.
    return None if word == "LOG" else _FUNCTIONS.get(word.lower())
