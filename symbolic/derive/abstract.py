"""Rules that mention an unspecified function, as max(f(y) - f(x), 0) does."""

from __future__ import annotations

import re

from symbolic.errors import InputError
from symbolic.language.parser import parse
from symbolic.language.spellings import function_named
from symbolic.language.terms import BINDERS, Term, rewrite, subterms

LETTERS = ("f", "g", "h", "u", "v", "w", "F", "G", "H", "U", "phi", "psi")
"""Only these, so that neither a misspelled function nor a product such as s(y - x) is taken for one."""
_CALL = re.compile(rf"(?<![\w.])(?:{'|'.join(LETTERS)})\(")


def with_functions(rule: object) -> object:
    """The formula as a term, if it has an unspecified function. Any other rule comes back as it is."""
    is_formula = isinstance(rule, str) or hasattr(rule, "free_symbols")
    if not (is_formula and _CALL.search(str(rule))):
        return rule
    term = rewrite(parse(str(rule), "proof"), _known_function)
    arities: dict[object, int] = {}
    for node in subterms(term):
        if node.op != "apply":
            continue
        if node.label in term.names:
            hint = f"For a product write {node.label}*(...)."
            raise InputError(f"{node.label} is used both as a function and as a number", node.place, hint)
        if arities.setdefault(node.label, len(node.args)) != len(node.args):
            raise InputError(f"{node.label} has two different numbers of arguments", node.place)
    return term


def _known_function(node: Term) -> Term:
    if node.op in (*BINDERS, "implies", "at", "update"):
        raise InputError("this can be used only in a proof file", node.place)
    if node.op != "apply" or node.label in LETTERS:
        return node
    function = function_named(str(node.label))
    if function is None or not function.takes(len(node.args)):
        hint = f"An unspecified function is one of {', '.join(LETTERS)}."
        raise InputError(f"cannot read this use of {node.label!r}", node.place, hint)
    return function.build(*node.args)


def functions_in(term: Term) -> list[str]:
    return sorted({str(node.label) for node in subterms(term) if node.op == "apply"})
