"""Terms as a JavaScript function, for pages that respond. It calls the arithmetic of `numbers.js`.

No name reaches the code: the function takes an array, and a name is a position in it.
"""

from __future__ import annotations

from collections.abc import Sequence
from importlib.resources import files

from symbolic.language.operators import OPERATORS, form, split
from symbolic.language.terms import Term, call, rewrite, subterms

_LOGIC = {"if": "choose", "and": "all", "or": "some", "not": "not"}
_LOGIC |= {"<": "lt", "<=": "le", "==": "eq", "!=": "ne", ">=": "ge", ">": "gt"}


def runtime() -> str:
    return files(__package__).joinpath("numbers.js").read_text(encoding="utf-8")


def to_javascript(terms: Sequence[Term], names: Sequence[str]) -> str:
    """From the values of the names to those of the terms. Each shared subterm is computed once."""
    spelled: dict[Term, str] = {}
    steps: list[str] = []
    results = rewrite(Term("list", tuple(terms)), _spelled_out).args
    for term in results:
        for node in subterms(term, spelled):
            if node.op == "name":
                spelled[node] = f"v[{names.index(str(node.label))}]"
            else:
                spelled[node] = f"t{len(steps)}"
                steps.append(f"const {spelled[node]} = {_operation(node, spelled)}; ")
    return f"v => {{ {''.join(steps)}return [{', '.join(spelled[term] for term in results)}]; }}"


def stays_exact(term: Term) -> bool:
    """Whether the browser computes it in fractions throughout, so that a mark may rest on it."""
    return not any(map(_rounds, subterms(rewrite(term, _spelled_out))))


def _rounds(node: Term) -> bool:
    if node.op == "pow":
        return node.args[1].op != "number" or node.args[1].value.denominator > 1
    return node.op in OPERATORS and _is_a_library_function(node.op)


def _is_a_library_function(op: str) -> bool:
    return form(op, "javascript").startswith("Math.")


def _spelled_out(node: Term) -> Term:
    """min, max, abs and clip become conditionals, which keep fractions exact."""
    cases = split(node) if node.op != "if" else None
    return rewrite(call("if", *cases), _spelled_out) if cases else node


def _operation(node: Term, spelled: dict[Term, str]) -> str:
    if node.op == "number":
        return f"fraction({node.value.numerator}n, {node.value.denominator}n)"
    args = ", ".join(spelled[arg] for arg in node.args)
    if node.op in _LOGIC:
        return f"{_LOGIC[node.op]}({args})"
    function = form(node.op, "javascript")
    return f"rounded({function}, {args})" if _is_a_library_function(node.op) else f"{function}({args})"
