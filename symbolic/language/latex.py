"""Terms to LaTeX, in the order in which they were written."""

from __future__ import annotations

import unicodedata
from fractions import Fraction

from symbolic.language.terms import COMPARISONS, Term
from symbolic.language.text import Binding, decimal_spelling, is_chain, is_indicator, sum_indices

_GREEK = frozenset(
    ["alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu", "xi", "pi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega", "Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega"]
)
_RELATIONS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}
_FENCES = {
    "abs": (r"\left|", r"\right|"),
    "floor": (r"\left\lfloor ", r"\right\rfloor"),
    "sqrt": (r"\sqrt{", "}"),
}


def to_latex(term: Term) -> str:
    return _spell(term)[0]


def name_to_latex(word: str) -> str:
    """`pi_a` becomes π with the subscript a. Whatever the name holds, the result is harmless."""
    stem, *subscripts = [_word(part) for part in word.split("_") if part] or [r"\_"]
    return f"{stem}_{{{','.join(subscripts)}}}" if subscripts else stem


def _word(word: str) -> str:
    if len(word) == 1 and (letter := unicodedata.name(word, "")).startswith("GREEK"):
        spelled = letter.split()[-1].lower().replace("lamda", "lambda")
        word = spelled.capitalize() if word.isupper() else spelled
    if word in _GREEK:
        return rf"{{\{word}}}"
    safe = "".join(c if c.isascii() and c.isalnum() else f"u{ord(c):x}" for c in word)
    return safe if len(safe) == 1 or safe.isdigit() else rf"\mathit{{{safe}}}"


def _within(term: Term, least: Binding) -> str:
    latex, binding = _spell(term)
    return latex if binding >= least else rf"\left({latex}\right)"


def _number(value: Fraction) -> tuple[str, Binding]:
    if value < 0:
        return f"-{_number(-value)[0]}", Binding.SUM
    if value.denominator == 1:
        return str(value), Binding.ATOM
    mantissa, _, exponent = (decimal_spelling(value) or "").partition("e")
    if exponent:
        return rf"{mantissa} \cdot 10^{{{exponent}}}", Binding.PRODUCT
    return (
        (mantissa, Binding.ATOM)
        if mantissa
        else (rf"\frac{{{value.numerator}}}{{{value.denominator}}}", Binding.POWER)
    )


def _spell(term: Term) -> tuple[str, Binding]:
    args = term.args
    match term.op:
        case "number":
            return _number(term.value)
        case "name":
            return name_to_latex(str(term.label)), Binding.ATOM
        case "add":
            parts = [_within(arg, Binding.SUM) for arg in args]
            return parts[0] + "".join(
                f" - {p[1:]}" if p[0] == "-" else f" + {p}" for p in parts[1:]
            ), Binding.SUM
        case "neg":
            return f"-{_within(args[0], Binding.PRODUCT)}", Binding.SUM
        case "mul":
            left = to_latex(args[0]) if args[0].op in ("neg", "number") else _factor(args[0])
            right = _within(args[1], Binding.PRODUCT)
            gap = r" \cdot " if right[0].isdigit() or right.startswith(r"\frac") else r"\,"
            return left + gap + right, Binding.SUM if left[0] == "-" else Binding.PRODUCT
        case "div":
            return rf"\frac{{{to_latex(args[0])}}}{{{to_latex(args[1])}}}", Binding.POWER
        case "pow":
            return f"{{{_within(args[0], Binding.ATOM)}}}^{{{to_latex(args[1])}}}", Binding.POWER
        case "if":
            return _cases(term)
        case "sum":
            indices, body = sum_indices(term)
            below = ",".join(map(name_to_latex, indices))
            return rf"\sum_{{{below}}} {_within(body, Binding.PRODUCT)}", Binding.PRODUCT
        case op if op in _FENCES:
            return to_latex(args[0]).join(_FENCES[op]), Binding.ATOM
        case _ if term.is_condition:
            return _condition(term)
    function = name_to_latex(str(term.label)) if term.op == "apply" else rf"\operatorname{{{term.op}}}"
    return rf"{function}\left({', '.join(map(to_latex, args))}\right)", Binding.ATOM


def _factor(term: Term) -> str:
    """A factor that others follow. A sum reaches as far right as it can, so it is fenced off."""
    last = term
    while last.op == "mul":
        last = last.args[1]
    return _within(term, Binding.ATOM if last.op == "sum" else Binding.PRODUCT)


def _cases(term: Term) -> tuple[str, Binding]:
    if is_indicator(term):
        return rf"\mathbf{{1}}\left[{to_latex(term.args[0])}\right]", Binding.ATOM
    rows = []
    while term.op == "if":
        rows.append(rf"{to_latex(term.args[1])} & \text{{if }} {to_latex(term.args[0])} \\")
        term = term.args[2]
    return (
        rf"\begin{{cases}} {' '.join(rows)} {to_latex(term)} & \text{{otherwise}} \end{{cases}}",
        Binding.CONDITIONAL,
    )


def _condition(term: Term) -> tuple[str, Binding]:
    args = term.args
    if term.op in COMPARISONS or is_chain(term):
        links = args if term.op == "and" else (term,)
        rest = "".join(f" {_RELATIONS[link.op]} {_within(link.args[1], Binding.SUM)}" for link in links)
        return _within(links[0].args[0], Binding.SUM) + rest, Binding.COMPARISON
    if term.op == "not":
        return rf"\neg {_within(args[0], Binding.ATOM)}", Binding.NOT
    if term.op == "implies":
        return rf"{_within(args[0], Binding.OR)} \Rightarrow {to_latex(args[1])}", Binding.IMPLICATION
    if not args:
        return (r"\text{true}" if term.op == "and" else r"\text{false}"), Binding.ATOM
    binding = Binding.AND if term.op == "and" else Binding.OR
    return rf"\text{{ {term.op} }}".join(_within(arg, Binding.NOT) for arg in args), binding
