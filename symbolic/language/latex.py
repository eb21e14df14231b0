"""Terms to LaTeX, in the order in which they were written."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction
from typing import TypeAlias

from symbolic.language.operators import form
from symbolic.language.terms import BINDERS, QUANTIFIERS, Term
from symbolic.language.text import (
    Precedence,
    Printer,
    as_application,
    bound_variables,
    decimal_spelling,
    fraction_text,
    is_indicator,
)

Notation: TypeAlias = Mapping[str, str]
"""How a source prints a name or a symbol, with #1, #2, ... for the arguments. Never a user's text."""

_GREEK = re.compile(
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|upsilon|phi"
    "|chi|psi|omega|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Upsilon|Phi|Psi|Omega"
)
_DECORATIONS = {
    "bar": r"\bar{{{}}}",
    "hat": r"\hat{{{}}}",
    "tilde": r"\tilde{{{}}}",
    "star": r"{{{}^{{\ast}}}}",
}
_WORDS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}
_WORDS |= {"not": r"\neg", "implies": r"\Rightarrow", "<->": r"\Leftrightarrow", "true": r"\text{true}"}
_WORDS |= {"false": r"\text{false}", "and": r"\text{ and }", "or": r"\text{ or }"}
_LARGE_OPERATORS = {
    **{word: f"\\{word}" for word in ("sum", "prod", "max", "min")},
    **{word: rf"\operatorname*{{{word}}}" for word in ("argmax", "argmin")},
}
_TALL = re.compile(r"\\frac|\\sum|\\prod|\\begin|\\left")


def to_latex(term: Term, notation: Notation | None = None) -> str:
    return _LatexPrinter(notation or {}).latex(term)


def name_to_latex(word: str) -> str:
    """`pi_a` is π with the subscript a, `p1` is p₁ and `pi_bar` is barred. No name can carry markup."""
    first, *subscripts = [part for part in word.split("_") if part] or ["_"]
    numbered = re.fullmatch(r"([^\W\d]+)([0-9]+)", first)
    if numbered and (len(numbered[1]) == 1 or _GREEK.fullmatch(numbered[1])):
        first, subscripts = numbered[1], [numbered[2], *subscripts]
    stem = _word(first)
    if subscripts and subscripts[0] in _DECORATIONS:
        stem = _DECORATIONS[subscripts.pop(0)].format(stem)
    return f"{stem}_{{{','.join(map(_word, subscripts))}}}" if subscripts else stem


def greek_command(character: str) -> str | None:
    """The command for a Greek letter, if LaTeX has one."""
    match unicodedata.name(character, "").lower().replace("lamda", "lambda").split():
        case ["greek", size, "letter", letter]:
            spelled = letter.capitalize() if size == "capital" else letter
            return f"\\{spelled}" if _GREEK.fullmatch(spelled) else None
    return None


def _word(word: str) -> str:
    if _GREEK.fullmatch(word):
        return rf"{{\{word}}}"
    letters = [_letter(character) for character in word]
    return "".join(letters) if len(word) == 1 or word.isdigit() else rf"\mathit{{{''.join(letters)}}}"


def _letter(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    return f"{{{greek_command(character) or f'u{ord(character):x}'}}}"


def _fenced(latex: str, left: str = "(", right: str = ")") -> str:
    """Fences grow only round something tall, because a line cannot break between ones that grow."""
    return rf"\left{left}{latex}\right{right}" if _TALL.search(latex) else left + latex + right


def _number(value: Fraction) -> tuple[str, Precedence]:
    if value < 0:
        return f"-{_number(-value)[0]}", Precedence.SUM
    if value.denominator == 1:
        return fraction_text(value), Precedence.ATOM
    mantissa, _, exponent = (decimal_spelling(value) or "").partition("e")
    if exponent:
        return rf"{mantissa} \cdot 10^{{{exponent}}}", Precedence.PRODUCT
    if mantissa:
        return mantissa, Precedence.ATOM
    return (
        rf"\frac{{{fraction_text(value.numerator)}}}{{{fraction_text(value.denominator)}}}",
        Precedence.POWER,
    )


def _ends_in_sum(term: Term) -> bool:
    while term.op in ("mul", "neg", "div"):
        term = term.args[1] if term.op == "mul" else term.args[0]
    return BINDERS.get(term.op) in _LARGE_OPERATORS


class _LatexPrinter(Printer):
    words = _WORDS
    after_equals = Precedence.CONDITIONAL  # a brace of cases needs no bracket there

    def __init__(self, notation: Notation) -> None:
        self._notation = notation

    def latex(self, term: Term) -> str:
        return self.spell(term)[0]

    def bracketed(self, text: str) -> str:
        return _fenced(text)

    def spell(self, term: Term) -> tuple[str, Precedence]:
        latex, within, args = self.latex, self.within, term.args
        match term.op:
            case "number":
                return _number(term.value)
            case "name" | "apply":
                return self._symbol(str(term.label), args), Precedence.ATOM
            case "add":
                return within(args[0], Precedence.SUM) + "".join(map(self._addend, args[1:])), Precedence.SUM
            case "neg":
                return f"-{within(args[0], Precedence.PRODUCT)}", Precedence.SUM
            case "mul":
                return self._product(*args)
            case "div" if _ends_in_sum(args[0]):
                return self._product(1 / args[1], args[0])
            case "div":
                return rf"\frac{{{latex(args[0])}}}{{{latex(args[1])}}}", Precedence.POWER
            case "pow":
                base = within(args[0], Precedence.ATOM)
                raised_already = "^" in base and not base.endswith(")")
                return f"{_fenced(base) if raised_already else base}^{{{latex(args[1])}}}", Precedence.POWER
            case "if":
                return self._cases(term)
            case op if op in BINDERS:
                return self._binder(term)
            case "update":
                change = _fenced(rf"{latex(args[1])} \mapsto {latex(args[2])}", "[", "]")
                return within(args[0], Precedence.ATOM) + change, Precedence.ATOM
            case "at" if as_application(term) != term:
                return self.spell(as_application(term))
            case "at":
                return within(args[0], Precedence.ATOM) + _fenced(latex(args[1])), Precedence.ATOM
            case "abs":
                return rf"\left|{latex(args[0])}\right|", Precedence.ATOM
            case "floor":
                return _fenced(latex(args[0]), r"\lfloor ", r"\rfloor "), Precedence.ATOM
            case "sqrt":
                return rf"\sqrt{{{latex(args[0])}}}", Precedence.ATOM
            case _ if term.is_condition:
                return self.condition(term)
        args = (term.equation, *args) if term.op == "root_between" else args
        return form(term.op, "latex") + _fenced(", ".join(map(latex, args))), Precedence.ATOM

    def _binder(self, term: Term) -> tuple[str, Precedence]:
        labels, body = bound_variables(term)
        variables = ",".join(map(name_to_latex, labels))
        if term.op in QUANTIFIERS:
            sign = r"\forall" if term.op == "all" else r"\exists"
            return rf"{sign} {variables}\,{_fenced(self.latex(body))}", Precedence.NOT
        if term.op == "function":
            return _fenced(rf"{variables} \mapsto {self.latex(body)}"), Precedence.ATOM
        if term.op == "choose":
            return r"\operatorname{choose}" + _fenced(f"{variables} : {self.latex(body)}"), Precedence.ATOM
        below = f"{variables} < {self.latex(term.args[1])}" if term.args[1:] else variables
        sign = _LARGE_OPERATORS[BINDERS[term.op]]
        return f"{sign}_{{{below}}} {self.within(body, Precedence.PRODUCT)}", Precedence.PRODUCT

    def _symbol(self, word: str, args: tuple[Term, ...]) -> str:
        template = self._notation.get(word)
        # A user's own symbol may share a name with the source's and take other arguments.
        if template and set(re.findall("#([1-9])", template)) == {str(n + 1) for n in range(len(args))}:
            return re.sub("#([1-9])", lambda slot: self.latex(args[int(slot[1]) - 1]), template)
        return name_to_latex(word) + (_fenced(", ".join(map(self.latex, args))) if args else "")

    def _addend(self, term: Term) -> str:
        latex = self.within(term, Precedence.SUM)
        return f" - {latex[1:]}" if latex.startswith("-") else f" + {latex}"

    def _product(self, first: Term, second: Term) -> tuple[str, Precedence]:
        left, binding = self.spell(first)
        # A sum reaches as far right as it can, so it is fenced off from a factor that follows.
        if _ends_in_sum(first) or first.op == "add" or binding < Precedence.SUM:
            left = _fenced(left)
        right = self.within(second, Precedence.PRODUCT)
        # Side by side, 2 and a fraction would read as a mixed number.
        gap = r" \cdot " if re.match(r"[0-9]|\\frac\{(\\frac\{)*[0-9]", right) else r"\,"
        return left + gap + right, Precedence.SUM if left.startswith("-") else Precedence.PRODUCT

    def _cases(self, term: Term) -> tuple[str, Precedence]:
        if is_indicator(term):
            return r"\mathbf{1}" + _fenced(self.latex(term.args[0]), "[", "]"), Precedence.ATOM
        rows = []
        while term.op == "if":
            rows.append(rf"{self.latex(term.args[1])} & \text{{if }} {self.latex(term.args[0])}")
            term = term.args[2]
        rows.append(rf"{self.latex(term)} & \text{{otherwise}}")
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", Precedence.CONDITIONAL
