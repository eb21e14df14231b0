"""Each operator on numbers, once. Every reading of a term takes what it needs from this table."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, partial, reduce
from operator import add, mul, neg, truediv
from pkgutil import resolve_name
from typing import Any, Literal, TypeAlias

from symbolic.errors import InternalError
from symbolic.language.terms import ONE, ZERO, Term, all_of, any_of, between, call, compare, subterms

Cases: TypeAlias = tuple[Term, Term, Term]
"""A condition, and what a term is with it and without it."""

EIGHTH_TURN = call("atan", 1)
PI = 4 * EIGHTH_TURN


@dataclass(frozen=True, slots=True)
class Operator:
    name: str
    spellings: str = ""
    """Its names in other languages."""
    arity: int = 1
    variadic: bool = False
    domain: Callable[..., Term | None] | None = None
    """From its arguments, a comparison with 0 (by >, >= or !=) under which it is defined."""
    definition: Callable[..., Term] | None = None
    """The same value from simpler operators."""
    cases: Callable[..., Cases] | None = None
    """Where the two sides of the condition are equal, so are the two cases."""
    exact: Callable[..., Any] | None = None
    """Computes it on exact numbers. Without this a value is kept as a term, unless it is among `values`."""
    values: Mapping[Term, Term] = field(default_factory=dict)
    derivative: Callable[..., Term | tuple[Term, ...]] | None = None
    """From its arguments, the derivative by each of them."""
    increasing: bool = False
    """In every argument. A transcendental function must be strictly so."""
    bounds: tuple[int, int] | None = None
    parity: int = 0
    """f(−t) is f(t) times this, unless it is 0."""
    sinusoid: bool = False
    """f(t + π/2) is the derivative f′(t)."""
    square: Callable[[Term], Term] | None = None
    """f(t)², without f."""
    fact: Callable[[Term, Term], Term] | None = None
    """Of t and f(t), a true condition that a solver could not learn from bounds on intervals."""
    overloaded: Callable[..., Any] | None = None
    """Python's own operator, which serves in Arb, NumPy and SymPy alike."""
    arb: str = ""
    numpy: str = ""
    sympy: str = ""
    smt: str = ""
    latex: str = ""
    lean: str = ""
    javascript: str = ""
    """A function of `numbers.js`, or of `Math`. An operator with `cases` needs none."""


def _power_domain(base: Term, exponent: Term) -> Term | None:
    """It asks too much if the exponent is not a plain number."""
    if exponent.op != "number":
        return compare(base, ">", 0)
    if exponent.value.denominator == 1:
        return None if exponent.value >= 0 else compare(base, "!=", 0)
    return compare(base, ">=" if exponent.value > 0 else ">", 0)


def _power_derivatives(base: Term, exponent: Term) -> tuple[Term, Term]:
    power = call("pow", base, exponent)
    by_base = exponent * base ** (exponent - 1) if exponent.op == "number" else exponent * power / base
    return ZERO if exponent == ZERO else by_base, power * call("log", base)


def _extreme_cases(op: str, relation: str, *args: Term) -> Cases:
    halves = args[: len(args) // 2], args[len(args) // 2 :]
    first, second = (call(op, *half) if half[1:] else half[0] for half in halves)
    return compare(first, relation, second), first, second


def _size(t: Term) -> Term:
    return call("abs", t)


def _arctangent_fact(t: Term, angle: Term) -> Term:
    return all_of([compare(_size(angle), "<=", _size(t)), compare(_size(angle), "<", PI / 2)])


def _sine_fact(t: Term, sine: Term) -> Term:
    """Within half a turn of 0, it lies between 0 and t."""
    lies_between = between(call("min", t, 0), sine, call("max", t, 0))
    return any_of([compare(_size(t), ">", PI), lies_between])


_SIXTH_OF_PI, _HALF_ROOT_2 = 2 * EIGHTH_TURN / 3, call("sqrt", 2) / 2

# fmt: off
_ARITHMETIC = (
    Operator("add", arity=2, variadic=True, derivative=lambda *parts: (ONE,) * len(parts), increasing=True,
             overloaded=add, exact=lambda *parts: reduce(add, parts), sympy="Add", smt="+", javascript="add"),
    Operator("neg", derivative=lambda _: -ONE, overloaded=neg, exact=neg, smt="-", javascript="neg"),
    Operator("mul", arity=2, derivative=lambda a, b: (b, a), overloaded=mul, exact=mul, smt="*",
             javascript="mul"),
    Operator("div", arity=2, derivative=lambda a, b: (1 / b, -(a / b) / b), overloaded=truediv, smt="/",
             domain=lambda _, b: None if b.op == "number" and b.value else compare(b, "!=", 0),
             javascript="div"),
    Operator("pow", arity=2, domain=_power_domain, derivative=_power_derivatives, overloaded=pow,
             javascript="pow"),
)
_PIECEWISE = (
    Operator("min", "minimum fmin fminf pmin", 2, variadic=True, cases=partial(_extreme_cases, "min", "<="),
             increasing=True, exact=min, arb="min", numpy="minimum", sympy="Min", latex=r"\min", lean="min"),
    Operator("max", "maximum fmax fmaxf pmax", 2, variadic=True, cases=partial(_extreme_cases, "max", ">="),
             increasing=True, exact=max, arb="max", numpy="maximum", sympy="Max", latex=r"\max", lean="max"),
    Operator("clip", "clamp", 3, definition=lambda t, low, high: call("min", call("max", t, low), high),
             exact=lambda t, low, high: min(max(t, low), high), numpy="clip", latex=r"\operatorname{clip}"),
    Operator("abs", "fabs fabsf absolute", cases=lambda t: (compare(t, ">=", 0), t, -t),
             overloaded=abs, exact=abs, lean="abs"),
    Operator("floor", increasing=True, exact=lambda t: Fraction(math.floor(t)),
             arb="floor", numpy="floor", sympy="floor", javascript="floor"),
)
_ROOTS = (
    Operator("sqrt", "sqrtf", domain=lambda t: compare(t, ">=", 0), increasing=True,
             derivative=lambda t: 1 / (2 * call("sqrt", t)), arb="sqrt", numpy="sqrt", sympy="sqrt",
             javascript="Math.sqrt"),
    Operator("polyroot", arity=3, variadic=True, latex=r"\operatorname{polyroot}"),
    Operator("root_between", arity=3, latex=r"\operatorname{root\_between}"),
)
_TRANSCENDENTAL = (
    Operator("exp", "expf", values={ZERO: ONE}, derivative=lambda t: call("exp", t), increasing=True,
             arb="exp", numpy="exp", sympy="exp", latex=r"\exp", javascript="Math.exp"),
    Operator("expm1", definition=lambda t: call("exp", t) - 1, values={ZERO: ZERO},
             derivative=lambda t: call("exp", t), increasing=True,
             arb="expm1", numpy="expm1", latex=r"\operatorname{expm1}", javascript="Math.expm1"),
    Operator("log", "ln logf", domain=lambda t: compare(t, ">", 0), values={ONE: ZERO},
             derivative=lambda t: 1 / t, increasing=True, arb="log", numpy="log", sympy="log", latex=r"\log",
             javascript="Math.log"),
    Operator("tanh", "tanhf", definition=lambda t: 1 - 2 / (call("exp", 2 * t) + 1), values={ZERO: ZERO},
             derivative=lambda t: 1 - call("tanh", t) ** 2, increasing=True, bounds=(-1, 1), parity=-1,
             arb="tanh", numpy="tanh", sympy="tanh", latex=r"\tanh", javascript="Math.tanh"),
    Operator("erf", values={ZERO: ZERO}, increasing=True, bounds=(-1, 1), parity=-1,
             fact=lambda _, erf: compare(_size(erf), "<", 1),
             derivative=lambda t: call("exp", -(t**2)) / call("sqrt", EIGHTH_TURN),
             arb="erf", numpy="scipy.special:erf", sympy="erf", latex=r"\operatorname{erf}"),
    Operator("atan", "arctan", values={ZERO: ZERO}, derivative=lambda t: 1 / (1 + t**2),
             increasing=True, bounds=(-2, 2), parity=-1, fact=_arctangent_fact,
             arb="atan", numpy="arctan", sympy="atan", latex=r"\arctan", javascript="Math.atan"),
    Operator("sin", values={ZERO: ZERO, _SIXTH_OF_PI: ONE / 2, EIGHTH_TURN: _HALF_ROOT_2},
             derivative=lambda t: call("cos", t), bounds=(-1, 1), parity=-1, sinusoid=True, fact=_sine_fact,
             arb="sin", numpy="sin", sympy="sin", latex=r"\sin", javascript="Math.sin"),
    Operator("cos", values={ZERO: ONE, _SIXTH_OF_PI: call("sqrt", 3) / 2, EIGHTH_TURN: _HALF_ROOT_2},
             derivative=lambda t: -call("sin", t), bounds=(-1, 1), parity=1, sinusoid=True,
             square=lambda t: 1 - call("sin", t) ** 2,
             fact=lambda t, cosine: any_of([compare(_size(t), ">", PI / 2), compare(cosine, ">=", 0)]),
             arb="cos", numpy="cos", sympy="cos", latex=r"\cos", javascript="Math.cos"),
)
# fmt: on

FUNCTIONS = {operator.name: operator for operator in (*_PIECEWISE, *_ROOTS, *_TRANSCENDENTAL)}
OPERATORS = {operator.name: operator for operator in _ARITHMETIC} | FUNCTIONS
PIECEWISE = frozenset(operator.name for operator in _PIECEWISE)
TRANSCENDENTAL = frozenset(operator.name for operator in _TRANSCENDENTAL)

_LIBRARIES = {"arb": "flint:arb.", "numpy": "numpy:", "sympy": "sympy:"}


def operator_named(op: str) -> Operator:
    if op not in OPERATORS:
        raise InternalError(f"{op!r} is not an operator on numbers")
    return OPERATORS[op]


def form(op: str, reading: Literal["arb", "numpy", "sympy", "latex", "lean", "javascript"]) -> str:
    if not (spelling := str(getattr(operator_named(op), reading))):
        raise InternalError(f"{op} has no form in {reading}")
    return spelling


@cache
def implementation(op: str, library: Literal["arb", "numpy", "sympy"]) -> Callable[..., Any]:
    """The library's function. A form with a colon names another module, as in `scipy.special:erf`."""
    operator = operator_named(op)
    function = operator.overloaded
    if getattr(operator, library) or not function:
        path = form(op, library)
        function = resolve_name(path if ":" in path else _LIBRARIES[library] + path)
    return (lambda *args: reduce(function, args)) if operator.variadic and library != "sympy" else function


def split(term: Term) -> Cases | None:
    """The outermost operation as two cases, if it is a conditional, min, max or abs."""
    if term.op == "if":
        return term.args[0], term.args[1], term.args[2]
    if term.op not in PIECEWISE:
        return None
    operator = OPERATORS[term.op]
    if operator.definition:
        return split(operator.definition(*term.args))
    return operator.cases(*term.args) if operator.cases else None


def requirement(term: Term) -> Term | None:
    """A comparison that makes the outermost operation defined, or None if it needs none."""
    domain = OPERATORS[term.op].domain if term.op in OPERATORS else None
    return domain(*term.args) if domain else None


def requirements(term: Term) -> Iterator[Term]:
    """Those of every subterm with a name, innermost first: each is defined where the earlier ones hold."""
    return filter(None, (requirement(node) for node in subterms(term) if node.names))
