"""Terms to text that parses back to the same term."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from itertools import pairwise

from symbolic.language.terms import BINDERS, COMPARISONS, ONE, ZERO, Term, conjuncts


class Precedence(IntEnum):
    """How tightly a spelling holds together, in the grammar's order."""

    CONDITIONAL = 0
    IMPLICATION = 1
    OR = 2
    AND = 3
    NOT = 4
    COMPARISON = 5
    SUM = 6
    PRODUCT = 7
    SIGN = 8
    POWER = 9
    ATOM = 10


def to_text(term: Term, *, proof: bool = False) -> str:
    """With `proof`, equality is `=` and a condition counted as 1 or 0 is in square brackets."""
    return _TextPrinter(proof).spell(term)[0]


def equivalent_sides(term: Term) -> tuple[Term, ...]:
    """A and B, if the term is `(A -> B) and (B -> A)`, which is what `A <-> B` stands for."""
    if term.op != "and" or [part.op for part in term.args] != ["implies", "implies"]:
        return ()
    forth, back = term.args
    return forth.args if forth.args == back.args[::-1] else ()


def is_chain(term: Term) -> bool:
    """Whether a conjunction can be written as `a < b <= c`."""
    return (
        term.op == "and"
        and len(term.args) > 1
        and all(link.op in COMPARISONS for link in term.args)
        and all(left.args[1] == right.args[0] for left, right in pairwise(term.args))
    )


def is_indicator(term: Term) -> bool:
    return term.op == "if" and term.args[1:] == (ONE, ZERO)


def sum_indices(term: Term) -> tuple[list[str], Term]:
    """The indices of directly nested sums, and the body inside them."""
    return bound_variables(term) if term.op == "sum" else ([], term)


def bound_variables(binder: Term) -> tuple[list[str], Term]:
    """Its variable, with those of the like binders that can be written as one with it, and their body."""
    labels, body = [str(binder.label)], binder.args[0]
    while body.op == binder.op and body.op in ("sum", "prod", "all", "some", "maximum", "minimum"):
        labels.append(str(body.label))
        body = body.args[0]
    return labels, body


def as_application(term: Term) -> Term:
    """z(c) as if z were a symbol, where z has a name. Otherwise the term itself."""
    if term.op == "at" and (head := as_application(term.args[0])).op in ("name", "apply"):
        return Term("apply", (*head.args, term.args[1]), head.label)
    return term


def fraction_text(value: Fraction | int) -> str:
    """Like `str`, which refuses whole numbers of more than 4,300 digits."""
    top, bottom = map(Decimal, value.as_integer_ratio())
    return str(top) if bottom == 1 else f"{top}/{bottom}"


def decimal_spelling(value: Fraction) -> str | None:
    """`0.371` or `1e-12`, where that is exact and easier to read than the fraction."""
    places = value.denominator.bit_length()
    if value.denominator < 100 or 10**places % value.denominator:
        return None
    digits = value.numerator * 10**places // value.denominator
    while digits % 10 == 0:
        digits, places = digits // 10, places - 1
    sign, figures, _ = Decimal(digits).as_tuple()
    return str(Decimal((sign, figures, -places))).lower() if len(figures) < 20 else None


class Printer(ABC):
    """Where brackets go, and the shape of a condition, which text and LaTeX have in common."""

    words: Mapping[str, str]
    """The spelling of each comparison and connective, and of `<->`, `true` and `false`."""
    after_equals = Precedence.SUM

    @abstractmethod
    def spell(self, term: Term) -> tuple[str, Precedence]: ...

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def within(self, term: Term, least: Precedence) -> str:
        text, precedence = self.spell(term)
        return text if precedence >= least else self.bracketed(text)

    def condition(self, term: Term) -> tuple[str, Precedence]:
        within, args, words = self.within, term.args, self.words
        if term.op in COMPARISONS or is_chain(term):
            links, least = conjuncts(term), self.after_equals if term.op == "==" else Precedence.SUM
            rest = "".join(f" {words[link.op]} {within(link.args[1], least)}" for link in links)
            return within(links[0].args[0], Precedence.SUM) + rest, Precedence.COMPARISON
        if term.op == "not":
            return f"{words['not']} {within(args[0], Precedence.ATOM)}", Precedence.NOT
        if sides := equivalent_sides(term):
            return f" {words['<->']} ".join(within(s, Precedence.OR) for s in sides), Precedence.CONDITIONAL
        if term.op == "implies":
            premise, conclusion = within(args[0], Precedence.OR), within(args[1], Precedence.IMPLICATION)
            return f"{premise} {words['implies']} {conclusion}", Precedence.IMPLICATION
        if not args:
            return words["true" if term.op == "and" else "false"], Precedence.ATOM
        precedence = Precedence.AND if term.op == "and" else Precedence.OR
        return f" {words[term.op]} ".join([within(arg, Precedence.NOT) for arg in args]), precedence


_WORDS = {word: word for word in (*COMPARISONS, "not", "and", "or", "<->", "true", "false")} | {
    "implies": "->"
}


class _TextPrinter(Printer):
    def __init__(self, proof: bool) -> None:
        self._proof, self.words = proof, _WORDS | {"==": "="} if proof else _WORDS

    def spell(self, term: Term) -> tuple[str, Precedence]:
        within, args = self.within, term.args
        match term.op:
            case "number":
                text = decimal_spelling(term.value) or fraction_text(term.value)
                if "/" in text:
                    return text, Precedence.PRODUCT
                return text, Precedence.SIGN if term.value < 0 else Precedence.ATOM
            case "name":
                return str(term.label), Precedence.ATOM
            case "add":
                return within(args[0], Precedence.PRODUCT) + "".join(
                    map(self._addend, args[1:])
                ), Precedence.SUM
            case "neg":
                return f"-{within(args[0], Precedence.POWER)}", Precedence.SIGN
            case "mul" | "div":
                sign = "*" if term.op == "mul" else "/"
                left, right = within(args[0], Precedence.PRODUCT), within(args[1], Precedence.POWER)
                return left + sign + right, Precedence.PRODUCT
            case "pow":
                return (
                    f"{within(args[0], Precedence.ATOM)}^{within(args[1], Precedence.ATOM)}",
                    Precedence.POWER,
                )
            case "if" if self._proof and is_indicator(term):
                return f"[{self.spell(args[0])[0]}]", Precedence.ATOM
            case "if":
                condition, then = within(args[0], Precedence.OR), within(args[1], Precedence.OR)
                return f"{then} if {condition} else {self.spell(args[2])[0]}", Precedence.CONDITIONAL
            case op if op in BINDERS:
                labels, body = bound_variables(term)
                below = f" < {within(args[1], Precedence.SUM)}" if args[1:] else ""
                return f"{BINDERS[op]}({', '.join(labels)}{below}: {self.spell(body)[0]})", Precedence.ATOM
            case "update":
                point, value = (self.spell(arg)[0] for arg in args[1:])
                return f"{within(args[0], Precedence.ATOM)}[{point} := {value}]", Precedence.ATOM
            case "at" if args[0].op == "update":
                return f"{self.spell(args[0])[0]}({self.spell(args[1])[0]})", Precedence.ATOM
            case "at" if as_application(term) != term:
                return self.spell(as_application(term))
            case _ if term.is_condition:
                return self.condition(term)
        args = (term.equation, *args) if term.op == "root_between" else args
        function = term.label if term.op == "apply" else term.op
        return f"{function}({', '.join([self.spell(arg)[0] for arg in args])})", Precedence.ATOM

    def _addend(self, term: Term) -> str:
        sign, size = ("-", -term) if term.has_minus_sign else ("+", term)
        return f" {sign} {self.within(size, Precedence.PRODUCT)}"
