"""Terms as SMT-LIB text over the reals, which is how they reach Z3 or any other solver.

A solver gives 0/0 any value it likes, so where a term is defined is encoded beside its value.
Floor and the transcendental functions are not in the theory. Each becomes a variable under true axioms:
`unsat` then still proves, but a model is only a candidate.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from symbolic.errors import InternalError
from symbolic.language.algebra import simplify
from symbolic.language.balls import fraction_bounds, root_ball
from symbolic.language.operators import OPERATORS, TRANSCENDENTAL, operator_named, requirement, split
from symbolic.language.terms import (
    COMPARISONS,
    CONNECTIVES,
    NAMED_ROOTS,
    ROOT_VARIABLE,
    Term,
    call,
    compare,
    substitute,
    subterms,
)
from symbolic.language.text import fraction_text

_MAX_ROOT_ORDER = 12
"""Past this, a fractional power is cheaper as an exponential than as a root of a polynomial."""
_MAX_PAIRED = 8
_MAX_RELATED_POWER = 6
_SYMBOLS = {op: op for op in (*COMPARISONS, *CONNECTIVES)}
_SYMBOLS |= {op: operator.smt for op, operator in OPERATORS.items() if operator.smt}
_SYMBOLS |= {"if": "ite", "implies": "=>", "==": "=", "!=": "distinct"}
_PARTIAL = {*NAMED_ROOTS, *(op for op, operator in OPERATORS.items() if operator.domain)}


class StandIn(NamedTuple):
    """Two constants of the script: `value` stands for a function of `argument`."""

    argument: str
    value: str


def numeral(value: Fraction | int) -> str:
    text = fraction_text(value)
    top, _, bottom = text.lstrip("-").partition("/")
    size = f"(/ {top}.0 {bottom}.0)" if bottom else f"{top}.0"
    return f"(- {size})" if text[0] == "-" else size


def conjunction(parts: Iterable[str]) -> str:
    kept = [part for part in dict.fromkeys(parts) if part != "true"]
    return "true" if not kept else kept[0] if len(kept) == 1 else f"(and {' '.join(kept)})"


class Encoding:
    """One script under construction. Its methods return expressions, and add the commands that they need."""

    def __init__(self) -> None:
        self.commands: list[str] = []
        self.constants: dict[str, str] = {}
        """The constant for each name of the terms."""
        self.exponentials: list[StandIn] = []
        self.floors: list[StandIn] = []
        self.functions: list[tuple[str, StandIn]] = []
        """Each other transcendental function, by name."""
        self._values: dict[Term, str] = {}
        self._domains: dict[Term, str] = {}
        self._arguments: list[tuple[Term, StandIn]] = []

    @property
    def is_exact(self) -> bool:
        """Whether a model of the script is sure to be a model of the terms."""
        return not (self.exponentials or self.floors or self.functions)

    @property
    def script(self) -> str:
        return "\n".join(self.commands)

    def require(self, expression: str) -> None:
        self.commands.append(f"(assert {expression})")

    def holds(self, condition: Term) -> str:
        """The condition is defined, and true."""
        return conjunction([self.defined(condition), self.value(condition)])

    def value(self, term: Term) -> str:
        """The value of a number or a condition, wherever it is defined."""
        if term not in self._values:
            for node in subterms(term, self._values):
                if node not in self._values:  # spelling an earlier node may have needed it
                    sort = "Bool" if node.is_condition else "Real"
                    self._values[node] = self._named(self._spell(node), sort)
        return self._values[term]

    def defined(self, term: Term) -> str:
        if term not in self._domains:
            for node in subterms(term, self._domains):
                self._domains[node] = self._named(self._domain(node), "Bool")
        return self._domains[term]

    def _named(self, expression: str, sort: str) -> str:
        """Long expressions get a name, so that the script grows with the distinct subterms only."""
        if len(expression) <= 60:
            return expression
        return self.define("t", expression, sort)

    def define(self, stem: str, expression: str, sort: str) -> str:
        """Each symbol ends in the number of the command that brings it in, so no two are alike."""
        symbol = f"{stem}.{len(self.commands)}"
        self.commands.append(f"(define-fun {symbol} () {sort} {expression})")
        return symbol

    def _fresh(self, stem: str) -> str:
        symbol = f"{stem}.{len(self.commands)}"
        self.commands.append(f"(declare-const {symbol} Real)")
        return symbol

    def _spell(self, term: Term) -> str:
        args = [self._values[arg] for arg in term.args]
        match term.op:
            case "number":
                return numeral(term.value)
            case "name":
                word = str(term.label)
                self.constants[word] = self._fresh(word if word.isascii() and word.isalnum() else "name")
                return self.constants[word]
            case "and" | "or" if len(args) < 2:
                return args[0] if args else "true" if term.op == "and" else "false"
            case op if op in _SYMBOLS:
                return f"({_SYMBOLS[op]} {' '.join(args)})"
            case "sqrt":
                return self._root(args[0], 2)
            case "pow":
                return self._power(*term.args)
            case "exp":
                return self._among_powers(term.args[0], self._exponential(args[0]))
            case "log":
                stand = self._exponential(None)
                self.require(f"(= {stand.value} (ite (> {args[0]} 0.0) {args[0]} 1.0))")
                return stand.argument
            case "floor":
                return self._floor(args[0])
            case "polyroot" | "root_between":
                return self._named_root(term)
        if definition := operator_named(term.op).definition:
            return self.value(definition(*term.args))
        if cases := split(term):
            return f"(ite {' '.join(map(self.value, cases))})"
        if term.op in TRANSCENDENTAL:
            return self._smooth_function(term)
        raise InternalError(f"{term.op} has no form in smt")

    def _domain(self, term: Term) -> str:
        inner = [self._domains[arg] for arg in term.args]
        if term.op not in _PARTIAL and inner.count("true") == len(inner):
            return "true"
        match term.op:
            case "if":
                return conjunction([inner[0], f"(ite {self.value(term.args[0])} {inner[1]} {inner[2]})"])
            case "and" | "or":
                rest = inner[-1]
                for arg, own in zip(term.args[-2::-1], inner[-2::-1], strict=True):
                    stops = self.value(arg) if term.op == "or" else f"(not {self.value(arg)})"
                    rest = conjunction([own, f"(or {stops} {rest})"])
                return rest
        return conjunction([*inner, self._own_domain(term)])

    def _own_domain(self, term: Term) -> str:
        if term.op in NAMED_ROOTS and root_ball(term) is None:
            return "false"
        if term.op == "pow" and term.args[1].op != "number":
            # A negative base is defined at whole exponents, which this leaves open.
            (base, exponent), unknown = map(self.value, term.args), self._fresh("whole")
            return f"(ite (= {base} 0.0) (>= {exponent} 0.0) (or (> {base} 0.0) (> {unknown} 0.0)))"
        condition = requirement(term)
        return self.value(condition) if condition else "true"

    def _whole_power(self, base: str, exponent: int) -> str:
        if exponent < 0:
            return f"(/ 1.0 {self._whole_power(base, -exponent)})"
        if exponent < 2:
            return base if exponent else "1.0"
        half = self._named(self._whole_power(base, exponent // 2), "Real")
        return f"(* {half} {half} {base})" if exponent % 2 else f"(* {half} {half})"

    def _root(self, radicand: str, order: int) -> str:
        root = self._fresh("root")
        power = self._whole_power(root, order)
        self.require(f"(and (>= {root} 0.0) (=> (>= {radicand} 0.0) (= {power} {radicand})))")
        return root

    def _power(self, base: Term, exponent: Term) -> str:
        if exponent.op == "number" and exponent.value.denominator <= _MAX_ROOT_ORDER:
            top, order = exponent.value.as_integer_ratio()
            if order > 1 and top == 1:
                return self._root(self.value(base), order)
            return self._whole_power(self.value(base ** Fraction(1, order)), top)
        at_zero = self.value(call("if", compare(exponent, "==", 0), 1, 0))
        positive = self.value(call("exp", exponent * call("log", base)))
        b = self.value(base)
        return f"(ite (> {b} 0.0) {positive} (ite (= {b} 0.0) {at_zero} {self._fresh('power')}))"

    def _exponential(self, argument: str | None) -> StandIn:
        t, v = stand = StandIn(self._fresh("log"), self._fresh("exp"))
        if argument:
            self.require(f"(= {t} {argument})")
        self.require(f"(and (> {v} 0.0) (= (> {t} 0.0) (> {v} 1.0)) (= (= {t} 0.0) (= {v} 1.0)))")
        self.require(f"(or (= {t} 0.0) (> {v} (+ 1.0 {t})))")
        for s, u in self.exponentials[:_MAX_PAIRED]:
            self.require(f"(and (= (< {s} {t}) (< {u} {v})) (= (= {s} {t}) (= {u} {v})))")
        self.exponentials.append(stand)
        return stand

    def _among_powers(self, argument: Term, stand: StandIn) -> str:
        """Say that exp(3t) is the cube of exp(t), where both occur."""
        for other, its_stand in self._arguments[:_MAX_PAIRED]:
            if argument.names != other.names:
                continue
            ratio = simplify(argument / other)
            if ratio.op == "number" and ratio.value > 0 and 1 in ratio.value.as_integer_ratio():
                (t, v), (s, u) = (stand, its_stand) if ratio.value > 1 else (its_stand, stand)
                if (power := max(ratio.value.as_integer_ratio())) <= _MAX_RELATED_POWER:
                    self.require(f"(=> (= {t} (* {power}.0 {s})) (= {v} {self._whole_power(u, power)}))")
        self._arguments.append((argument, stand))
        return stand.value

    def _smooth_function(self, term: Term) -> str:
        """A constant, of which all is said that the function's record knows."""
        operator, (argument,) = operator_named(term.op), term.args
        t, v = stand = StandIn(self._fresh("real"), self._fresh(term.op))
        self._values[term] = v
        is_defined = self._own_domain(term)
        self.require(f"(=> {is_defined} (= {t} {self._values[argument]}))")
        if operator.bounds:
            self.require(f"(<= {numeral(operator.bounds[0])} {v} {numeral(operator.bounds[1])})")
        points = [
            StandIn(self.value(a), self.value(b)) for a, b in operator.values.items() if a.op == "number"
        ]
        points += [other for op, other in self.functions if op == term.op][:_MAX_PAIRED]
        if operator.parity:
            points += [StandIn(f"(- {s})", f"(* {numeral(operator.parity)} {u})") for s, u in points]
        for s, u in points:
            self.require(f"(=> (= {s} {t}) (= {u} {v}))")
            if operator.increasing:
                self.require(f"(and (= (< {s} {t}) (< {u} {v})) (= (> {s} {t}) (> {u} {v})))")
        self.functions.append((term.op, stand))
        if operator.fact:
            self.require(f"(=> {is_defined} {self.value(operator.fact(argument, term))})")
        if operator.square:
            self.require(f"(=> {is_defined} (= (* {v} {v}) {self.value(operator.square(argument))}))")
        return v

    def _floor(self, argument: str) -> str:
        t, v = stand = StandIn(self._fresh("real"), self._fresh("floor"))
        self.require(f"(and (= {t} {argument}) (<= {v} {t}) (< {t} (+ {v} 1.0)))")
        for s, u in self.floors[:_MAX_PAIRED]:
            self.require(f"(and (=> (<= {s} {t}) (<= {u} {v})) (=> (>= {s} {t}) (>= {u} {v})))")
        self.floors.append(stand)
        return v

    def _named_root(self, term: Term) -> str:
        root, around = self._fresh("root"), root_ball(term)
        if around is not None:
            low, high = map(numeral, fraction_bounds(around))
            value = "0.0"
            if term.op == "root_between":
                self._values[term] = root
                value = self.value(substitute(term.equation, {ROOT_VARIABLE: term}))
            for coefficient in term.args[1:] if term.op == "polyroot" else ():
                value = f"(+ (* {value} {root}) {numeral(coefficient.value)})"
            self.require(f"(and (<= {low} {root} {high}) (= {value} 0.0))")
        return root
