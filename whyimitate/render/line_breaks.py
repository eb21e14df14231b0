"""Where a long formula may be broken. Neither a browser nor a LaTeX display does that by itself."""

from __future__ import annotations

import re
from collections.abc import Iterator

from whyimitate.render.document import Calculation

_WIDEST_SUBJECT = 9
_WIDEST_PIECE = 30
"""In symbols: about the width of a phone."""

_EMS = (
    (r"\\(math\w+|text|operatorname|nolimits|bar|hat|tilde)", 0.0),
    (r"\\(,|left|right|Big[lr])", 0.2),
    (r"[][()|,.'ijlt]", 0.42),
    (r"[A-Zmw]|\\([A-Z][a-z]+|cdot|sqrt)", 0.85),
    (r"[-+=<>&]|\\(le|ge|ne|approx|quad)", 1.3),
    (r"\\(sum|prod|max|min|exp|log|tanh|sin|cos|arctan|\w+arrow|qquad)", 2.0),
)
_CONNECTIVE = r" \\(?:Rightarrow\b|iff\b|text\{ (?:and|or) \})"
_RELATION = r" (?:[=<>]|\\(?:le|ge|ne|approx)\b)"
_SIGN = r" [-+] "
_FACTOR = r"\\,| \\cdot |(?<=,) |\\q?quad\b"
_OPENS, _CLOSES = r"\{|\\left\b|\\begin\b", r"\}|\\right\b|\\end\b"
_PLACES = (
    # The places to try, best first, and whether a plain bracket keeps its contents together.
    (_CONNECTIVE, True),
    (_RELATION, True),
    (_SIGN, True),
    (_FACTOR, True),
    (f"{_CONNECTIVE}|{_RELATION}|{_SIGN}", False),
    (_FACTOR, False),
)


def width(latex: str) -> int:
    """Roughly how many symbols wide a formula is. It errs on the wide side."""
    symbols = re.sub(r"\\(?:left|right|frac|math[a-z]+|text|operatorname)\b|(?<!\\)[{}^_]", "", latex)
    return len(re.sub(r"\\(?:[A-Za-z]+|.)", "x", symbols))


def ems(latex: str) -> float:
    """About how wide a displayed formula is in print, where scripts are small and fractions are stacked."""
    return _group(iter(re.findall(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|\S", latex)))


def _group(tokens: Iterator[str]) -> float:
    """Up to its closing brace. Of rows that stand above each other, the widest counts."""
    rows = [0.0]
    for mark in tokens:
        if mark == "}" or mark.startswith(r"\end"):
            break
        if mark == r"\\":
            rows.append(0.0)
        else:
            rows[-1] += _symbol(mark, tokens)
    return max(rows)


def _symbol(mark: str, tokens: Iterator[str]) -> float:
    def argument() -> float:
        return _symbol(next(tokens, " "), tokens)

    match mark:
        case "{":
            return _group(tokens)
        case "^" | "_":
            return 0.7 * argument()
        case r"\frac":
            return 0.3 + max(argument(), argument())
        case _ if mark.startswith(r"\begin"):
            return 1.5 + _group(tokens)
    return next((size for marks, size in _EMS if re.fullmatch(marks, mark)), 0.58)


def starts_on_one_line(calculation: Calculation) -> bool:
    """Whether the first formula is short enough to stand beside the first step, even on a phone."""
    return bool(calculation.steps) and width(calculation.first.latex) <= _WIDEST_SUBJECT


def pieces(latex: str) -> list[str]:
    """Formulas that, set side by side, make up this one. Each is narrow unless it cannot be split."""
    if width(latex) <= _WIDEST_PIECE:
        return [latex]
    for places, respect_brackets in _PLACES:
        if len(parts := _split(latex, places, respect_brackets)) > 1:
            return [piece for part in parts for piece in pieces(part)]
    loosened = _with_fixed_brackets(latex)
    return [latex] if loosened == latex else pieces(loosened)


def _split(latex: str, places: str, respect_brackets: bool) -> list[str]:
    opens, closes = (rf"{_OPENS}|[(\[]", rf"{_CLOSES}|[)\]]") if respect_brackets else (_OPENS, _CLOSES)
    cuts, depth = [0], 0
    tokens = rf"(?P<place>{places})|(?P<opens>{opens})|(?P<closes>{closes})|\\Big[lr][][()]|\\."
    for token in re.finditer(tokens, latex):
        # A bracket may close that an earlier piece opened.
        depth = max(0, depth + (token.lastgroup == "opens") - (token.lastgroup == "closes"))
        if token.lastgroup == "place" and not depth and latex[cuts[-1] : token.start()].strip():
            cuts.append(token.start())
    return [latex[start:end] for start, end in zip(cuts, [*cuts[1:], len(latex)], strict=True)]


def _with_fixed_brackets(latex: str) -> str:
    """Give the outermost growing brackets a fixed size, so that they need not share a line."""
    depth = 0

    def resized(token: re.Match[str]) -> str:
        nonlocal depth
        outside_before = depth == 0
        depth += (token.lastgroup == "opens") - (token.lastgroup == "closes")
        if outside_before or depth == 0:
            return {r"\left": r"\Bigl", r"\right": r"\Bigr"}.get(token[0], token[0])
        return token[0]

    return re.sub(rf"(?P<opens>{_OPENS})|(?P<closes>{_CLOSES})|\\.", resized, latex)
