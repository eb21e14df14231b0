"""The functions of the formula language, under the names that other languages give them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from symbolic.language.operators import FUNCTIONS, PI
from symbolic.language.terms import ONE, ZERO, Operand, Term, call, compare

LIBRARY_PREFIXES = frozenset(
    {
        "np",
        "numpy",
        "math",
        "Math",
        "std",
        "sp",
        "sympy",
        "scipy",
        "special",
        "stats",
        "Mathf",
        "torch",
        "tf",
        "jnp",
    }
)

ARRAY_REDUCTIONS = frozenset(f"{library}.{op}" for library in ("np", "numpy", "jnp") for op in ("min", "max"))
"""Their second argument is an axis, and no number to compare with."""
ARRAY_PAIRS = frozenset(f"{reduction}imum" for reduction in ARRAY_REDUCTIONS)

CONSTANTS = {"M_PI": PI, "PI()": PI, "M_E": call("exp", 1), "ℯ": call("exp", 1)}


@dataclass(frozen=True, slots=True)
class Spelling:
    build: Callable[..., Term]
    least: int
    most: float

    def takes(self, count: int) -> bool:
        return self.least <= count <= self.most

    @property
    def arity(self) -> str:
        if self.least == self.most:
            return "1 argument" if self.least == 1 else f"{self.least} arguments"
        count = f"at least {self.least}" if self.most == math.inf else f"{self.least} to {self.most}"
        return f"{count} arguments"


def power(base: Term, exponent: Term) -> Term:
    return call("exp", exponent) if base == CONSTANTS["M_E"] else call("pow", base, exponent)


def _by_sign(t: Term, below: Operand, at_zero: Operand) -> Term:
    return call("if", compare(t, ">", 0), 1, call("if", compare(t, "<", 0), below, at_zero))


_ABBREVIATIONS: dict[str, Callable[..., Term]] = {
    "pow power powf": power,
    "where ifelse if": lambda condition, then, otherwise: call("if", condition, then, otherwise),
    "float double": lambda t: t,
    "ceil ceiling": lambda t: -call("floor", -t),
    "sign sgn signum": lambda t: _by_sign(t, -1, 0),
    "heaviside": lambda t, at_zero=ONE / 2: _by_sign(t, 0, at_zero),
    "log1p": lambda t: call("log", 1 + t),
    "log2": lambda t: call("log", t) / call("log", 2),
    "log10": lambda t: call("log", t) / call("log", 10),
    "sinh": lambda t: (call("exp", t) - call("exp", -t)) / 2,
    "cosh": lambda t: (call("exp", t) + call("exp", -t)) / 2,
    "tan": lambda t: call("sin", t) / call("cos", t),
    "erfc": lambda t: 1 - call("erf", t),
    "pnorm norm.cdf normcdf normsdist ndtr": lambda t, mean=ZERO, sd=ONE: (
        (1 + call("erf", (t - mean) / (call("sqrt", 2) * sd))) / 2
    ),
    "expit sigmoid logistic plogis": lambda t: 1 / (1 + call("exp", -t)),
}
"""These are written out as they are read, so nothing else needs to know of them."""


def function_named(word: str) -> Spelling | None:
    # A spreadsheet's LOG is to base 10, so that one spelling is left unread.
    word = "" if word == "LOG" else word.lower()
    for op, operator in FUNCTIONS.items():
        if word == op or word in operator.spellings.split():
            most = math.inf if operator.variadic else operator.arity
            return Spelling(partial(call, op), operator.arity, most)
    for words, build in _ABBREVIATIONS.items():
        if word in words.split():
            most = build.__code__.co_argcount
            return Spelling(build, most - len(build.__defaults__ or ()), most)
    return None
