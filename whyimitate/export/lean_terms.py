"""Terms in the normal form of `symbolic.certificates.piecewise`, spelled in Lean."""

from __future__ import annotations

from symbolic.certificates.piecewise import MINUS_ONE
from symbolic.language.operators import form
from symbolic.language.terms import Term

# Lean's own precedences.
_IF, _OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER, _CALL, _ATOM = range(11)
_INFIX = {
    "or": ("∨", _OR),
    "and": ("∧", _AND),
    "add": ("+", _SUM),
    "mul": ("*", _PRODUCT),
    "div": ("/", _PRODUCT),
}
_RELATIONS = {"<": "<", "<=": "≤", "==": "="}


def spell(term: Term) -> str:
    return _spell(term)[0]


def argument(term: Term) -> str:
    """Spelled so that it can follow the name of a function."""
    return _within(term, _ATOM)


def variable(word: str) -> str:
    """A parameter gets a prime, so that it is never a keyword or a name of the prelude."""
    if word in ("x", "y", "i", "j", "k"):
        return word
    return f"{word}'" if word.isascii() else f"«{word}'»"


def _within(term: Term, least: int) -> str:
    text, binding = _spell(term)
    return text if binding >= least else f"({text})"


def _spell(term: Term) -> tuple[str, int]:
    match term.op, term.args:
        case "number", _:
            return str(term.value), _ATOM
        case "name", _:
            return variable(str(term.label)), _ATOM
        case "mul", [first, operand] if first == MINUS_ONE:
            return f"-{_within(operand, _CALL)}", _SIGN
        case "add", [left, right] if right.op == "neg":
            return f"{_within(left, _SUM)} - {_within(right.args[0], _PRODUCT)}", _SUM
        case "pow", [base, exponent]:
            return f"{_within(base, _CALL)} ^ {exponent.value}", _POWER
        case "if", [condition, then, otherwise]:
            return f"if {spell(condition)} then {_within(then, _OR)} else {spell(otherwise)}", _IF
        case "not", [inner]:
            return f"¬{_within(inner, _ATOM)}", _NOT
        case "and" | "or", []:
            return "True" if term.op == "and" else "False", _ATOM
        case op, [left, right] if op in _RELATIONS:
            # With no variable to go by, Lean would take 1/2 for the natural number 0.
            typed = _within(left, _SUM) if _shows_type(left) or _shows_type(right) else f"({spell(left)} : K)"
            return f"{typed} {_RELATIONS[op]} {_within(right, _SUM)}", _COMPARISON
        case op, [left, right] if op in _INFIX:
            symbol, binding = _INFIX[op]
            on_the_left = binding + 1 if term.is_condition else binding  # ∧ and ∨ group to the right
            return f"{_within(left, on_the_left)} {symbol} {_within(right, binding + 1)}", binding
    return " ".join([form(term.op, "lean"), *map(argument, term.args)]), _CALL


def _shows_type(term: Term) -> bool:
    return term.op == "name" or (term.op != "if" and any(map(_shows_type, term.args)))
