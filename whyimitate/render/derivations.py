"""A derivation's terms in the paper's notation, in text as in LaTeX, with long ones broken into lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from symbolic.derive.naming import LINE, length
from symbolic.derive.steps import Wording
from symbolic.language.latex import to_latex
from symbolic.language.terms import ONE, Term, name, rewrite
from symbolic.language.text import is_indicator, to_text
from whyimitate.render.document import Block, Calculation, CalculationLine, Formula, Inline, Math, Text

_SYMBOLS = {
    # By name and number of arguments: the text, and the LaTeX.
    ("Delta", 2): ("Delta_{#1#2}", r"\Delta_{#1#2}"),
    ("E", 2): ("E_{#1}[#2]", r"\mathrm{E}_{#1}\left[#2\right]"),
    ("E", 3): ("E_{#1#2}[#3]", r"\mathrm{E}_{#1#2}\left[#3\right]"),
    ("E", 4): ("E_{#1#2#3}[#4]", r"\mathrm{E}_{#1#2#3}\left[#4\right]"),
    ("event", 2): ("Pr_{#1}[#2]", r"\Pr\nolimits_{#1}[#2]"),
    ("event", 3): ("Pr_{#1#2}[#3]", r"\Pr\nolimits_{#1#2}[#3]"),
    ("event", 4): ("Pr_{#1#2#3}[#4]", r"\Pr\nolimits_{#1#2#3}[#4]"),
    ("F", 5): ("F(#1, #2, #3, #4)_{#5}", "F(#1, #2, #3, #4)_{#5}"),
    ("Fbar", 3): ("F_{#1#2}^#3", "F_{#1#2}^{#3}"),
    ("M", 2): ("M_{#1#2}", "M_{#1#2}"),
    ("Pr", 2): ("Pr(#1, #2)", r"\Pr(#1 \rightsquigarrow #2)"),
    ("R", 1): ("R_{#1}", "R_{#1}"),
    ("entrant", 0): ("E[pi']", r"E_{F,s}\,\pi'"),
    ("gain", 2): ("gamma_{#1#2}", r"\gamma_{#1#2}"),
    ("m", 1): ("m_{#1}", "m_{#1}"),
    ("meet", 2): ("w_{#1#2}", "w_{#1#2}"),
    ("next_p", 1): ("p'_{#1}", "p'_{#1}"),
    ("p", 1): ("p_{#1}", "p_{#1}"),
    ("pi", 1): ("pi_{#1}", r"\pi_{#1}"),
    ("sigma", 2): ("sigma_{#1#2}", r"\sigma_{#1#2}"),
}
_LATEX = {f"{word}/{arity}": latex for (word, arity), (_, latex) in _SYMBOLS.items()}
_LONGEST_NUMERATOR = 30
"""Characters. The longer factors of a numerator stand after the fraction."""


def shown(term: Term) -> Math:
    term = rewrite(term, _as_probability)
    return Math(to_text(rewrite(term, _in_text), proof=True), to_latex(rewrite(term, _for_latex), _LATEX))


def in_print(wording: Wording) -> list[Inline]:
    parts = [wording] if isinstance(wording, str) else wording
    return [part if isinstance(part, str) else shown(part) for part in parts]


def equal_to(term: Term, reason: Text = "", evidence: str = "") -> list[CalculationLine]:
    """One step of a calculation. A long sum takes several lines, and the last has the reason."""
    if term.op != "add" or len(shown(term).plain) <= LINE:
        return [CalculationLine(Math("=", "="), shown(term), reason, evidence)]
    first, *rest = _packed(term.args)
    lines = [CalculationLine(Math("=", "="), shown(_sum(first)))]
    for lead, *others in rest:
        sign, size = ("-", -lead) if lead.has_minus_sign else ("+", lead)
        lines.append(CalculationLine(Math(f"  {sign}", rf"\quad {{}}{sign}"), shown(_sum([size, *others]))))
    return [*lines[:-1], replace(lines[-1], reason=reason, evidence=evidence)]


def displayed(term: Term, label: str = "", evidence: str = "") -> Block:
    """A formula alone, on as many lines as it needs."""
    if term.op == "==" and len(lines := equal_to(term.args[1], label, evidence)) > 1:
        return Calculation(shown(term.args[0]), lines)
    if term.op == "add" and len(lines := equal_to(term, label, evidence)) > 1:
        return Calculation(lines[0].math, lines[1:])
    if term.op == "or" and term.args and length(term) > LINE:
        first, *middle, last = map(shown, term.args)
        lines = [CalculationLine(Math("or", r"\text{or }"), case) for case in middle]
        return Calculation(first, [*lines, CalculationLine(Math("or", r"\text{or }"), last, label, evidence)])
    return Formula(shown(term), label, evidence)


def _packed(addends: Sequence[Term]) -> list[list[Term]]:
    lines: list[list[Term]] = []
    for addend in addends:
        if lines and len(shown(_sum([*lines[-1], addend])).plain) <= LINE:
            lines[-1].append(addend)
        else:
            lines.append([addend])
    return lines


def _sum(addends: Sequence[Term]) -> Term:
    """Even one addend is printed as part of a sum, with the brackets that it needs there."""
    return Term("add", tuple(addends))


def _as_probability(node: Term) -> Term:
    if node.op == "apply" and node.label == "E" and is_indicator(node.args[-1]):
        return Term("apply", (*node.args[:-1], node.args[-1].args[0]), "event")
    return node


def _in_text(node: Term) -> Term:
    if node.op not in ("apply", "name") or (key := (str(node.label), len(node.args))) not in _SYMBOLS:
        return node
    args = [to_text(arg, proof=True) for arg in node.args]
    text = re.sub("#([1-9])", lambda slot: args[int(slot[1]) - 1], _SYMBOLS[key][0])
    return name(re.sub(r"\{(\w+)\}", r"\1", text))


def _for_latex(node: Term) -> Term:
    if node.op in ("apply", "name") and (key := f"{node.label}/{len(node.args)}") in _LATEX:
        return Term(node.op, node.args, key)
    if node.op != "div" or node.args[0].op != "mul" or length(node.args[0]) <= _LONGEST_NUMERATOR:
        return node
    top, after = node.args[0], list[Term]()
    while top.op == "mul" and top.args[1].op not in ("name", "number"):
        top, after = top.args[0], [top.args[1], *after]
    if top.op not in ("mul", "name", "number"):
        top, after = ONE, [top, *after]
    fraction = Term("div", (top, node.args[1]))
    for factor in after:
        fraction = Term("mul", (fraction, factor))
    return fraction
