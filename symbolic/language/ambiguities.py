"""Spellings that mean one thing in mathematics and another in a language that the formula may come from.

Each is refused, with both readings and a way to write each.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from symbolic.errors import InputError
from symbolic.language.origins import (
    C_FAMILY,
    JAVA,
    JAVASCRIPT,
    JULIA,
    MATHEMATICS,
    MATLAB,
    NETLOGO,
    NUMPY,
    PYTHON,
    SPREADSHEET,
    C,
    Origin,
    R,
)
from symbolic.language.pasted import Pasted

if TYPE_CHECKING:
    import lark

Kind: TypeAlias = Literal["truth", "whole", "real"]
"""The type that a program would give to a value."""

_CONDITIONS = ("comparison", "conjunction", "disjunction", "inversion")
_KEEP_WHOLE = ("sum", "multiply", "divide", "sign", "c_conditional", "indicator")
_LONGEST_QUOTED = 60


class _Part(NamedTuple):
    """A production of the grammar, or a token."""

    production: str
    start: int
    end: int
    text: str
    kind: Kind = "real"
    parts: Sequence[_Part] = ()

    def __str__(self) -> str:
        return self.text if len(self.text) <= _LONGEST_QUOTED else "(...)"

    @property
    def bracketed(self) -> str:
        return str(self) if self.production in ("name", "number", "call", "group") else f"({self})"


def refuse_ambiguities(tree: lark.ParseTree, pasted: Pasted) -> None:
    checks, done = _Checks(pasted), dict[int, _Part]()
    for node in tree.iter_subtrees():
        parts = [done.get(id(child)) or _token(child) for child in node.children]
        start, end = parts[0].start, parts[-1].end
        part = _Part(
            str(node.data),
            start,
            end,
            pasted.typed[start : min(end, start + _LONGEST_QUOTED + 1)],
            "real",
            parts,
        )
        done[id(node)] = part._replace(kind=_kind(part, pasted))
        if check := getattr(checks, part.production, None):
            check(part, *parts)


def _token(token: object) -> _Part:
    return _Part("token", getattr(token, "start_pos", 0), getattr(token, "end_pos", 0), str(token))


def _kind(part: _Part, pasted: Pasted) -> Kind:
    kinds = {inner.kind for inner in part.parts if inner.production != "token"}
    is_cast = pasted.typed[max(part.start - 12, 0) : part.start].rstrip().endswith(("(double)", "(float)"))
    word = part.parts[0].text.rpartition(".")[2].rpartition(":")[2].lower()
    match part.production:
        case production if production in _CONDITIONS:
            return "truth"
        case _ if is_cast:
            return "real"
        case "number":
            return "whole" if part.parts[0].text.isdigit() else "real"
        case "name":
            is_action = word in ("i", "j") and part.text == word and word not in pasted.declared
            return "whole" if is_action else "truth" if word in ("true", "false") else "real"
        case "group" | "arguments" | "multiply" if kinds == {"truth"}:
            return "truth"
        case "call" if word in ("min", "max", "minimum", "maximum", "abs", "clamp"):
            return part.parts[2].kind
        case "call" if word == "int":
            return "whole"
        case production if production in ("group", "arguments", *_KEEP_WHOLE) and "real" not in kinds:
            return "whole"
    return "real"


class _Checks:
    """A method for each production that can mislead. It takes the whole, and then the parts."""

    def __init__(self, pasted: Pasted) -> None:
        self._pasted, self._origin = pasted, pasted.origin

    def _refusal(self, part: _Part, where: Origin, meaning: str, theirs: object, ours: object) -> InputError:
        cause = f"this can be read in two ways: in {where & self._origin or where}, {meaning}"
        hint = f"For that reading write {theirs}. Otherwise write {ours}."
        return self._pasted.error(cause, (part.start, part.end), hint)

    def _between(self, left: _Part, right: _Part) -> str:
        return self._pasted.text[left.end : right.start].strip()

    def number(self, whole: _Part, digits: _Part) -> None:
        if self._origin & C_FAMILY and re.fullmatch(r"0+[1-7][0-7]{1,20}", digits.text):
            octal, decimal = int(digits.text, 8), int(digits.text)
            raise self._refusal(whole, C_FAMILY, "a leading 0 makes a number octal", octal, decimal)

    def name(self, whole: _Part, word: _Part) -> None:
        if word.text in self._pasted.declared or word.text not in ("pi", "π", "e"):
            return
        has_angles = re.search(r"(?i)\b(a|arc)?(sin|cos|tan)\s*\(", self._pasted.text)
        with_pi, ours = R | JULIA | MATLAB | NETLOGO, "another name for the parameter"
        if word.text != "e" and (has_angles or self._origin & with_pi):
            raise self._refusal(whole, with_pi, "it is 3.14159...", "math.pi", ours)
        if word.text == "e" and self._origin == NETLOGO:
            raise self._refusal(whole, NETLOGO, "it is 2.71828...", "exp(1)", ours)

    def call(self, whole: _Part, function: _Part, _open: _Part, inner: _Part, _close: _Part) -> None:
        if function.text.lower() == "log" and (function.text == "LOG" or self._origin == SPREADSHEET):
            raise self._refusal(whole, SPREADSHEET, "it is to base 10", f"log10({inner})", f"ln({inner})")
        if function.text in ("sin", "cos", "tan") and self._origin == NETLOGO:
            in_degrees, in_radians = f"math.{function}(({inner})*math.pi/180)", f"math.{whole}"
            raise self._refusal(whole, NETLOGO, "angles are in degrees", in_degrees, in_radians)
        if function.text == "abs" and self._origin == C and inner.kind == "real":
            meaning = "abs drops the fractional part"
            raise self._refusal(whole, C, meaning, f"floor(fabs({inner}))", f"fabs({inner})")

    def divide(self, whole: _Part, top: _Part, bottom: _Part) -> None:
        down = f"floor(1.0*{top.bracketed}/{bottom})"
        if self._between(top, bottom) == "÷" and self._origin & JULIA:
            raise self._refusal(whole, JULIA, "÷ drops the remainder", down, f"{top}/{bottom}")
        if self._origin & (C | JAVA) and "real" not in (top.kind, bottom.kind):
            if re.fullmatch("[0-9]+/[1-9][0-9]*", f"{top}/{bottom}"):
                quotient, remainder = divmod(int(top.text), int(bottom.text))
                if not remainder:
                    return
                down = str(quotient)
            real = f"{top}.0/{bottom}" if top.text.isdigit() else f"1.0*{top}/{bottom}"
            raise self._refusal(whole, C | JAVA, "dividing whole numbers drops the remainder", down, real)

    def floor_divide(self, whole: _Part, top: _Part, bottom: _Part) -> None:
        down = f"floor({top}/{bottom})"
        if self._origin & C_FAMILY:
            raise self._refusal(whole, C_FAMILY, "// starts a comment", "only what comes before it", down)
        if self._origin & (JULIA | MATHEMATICS) and top.text.isdigit() and bottom.text.isdigit():
            raise self._refusal(whole, JULIA, "// makes a fraction", f"{top}/{bottom}", down)

    def sum(self, _whole: _Part, first: _Part, sign: _Part, second: _Part, *_: _Part) -> None:
        if self._origin & NUMPY and sign.text == "+" and first.kind == second.kind == "truth":
            both, either = first._replace(end=second.end), f"({first} | {second})"
            raise self._refusal(both, NUMPY, "True + True is True", either, f"1*{first} + {second}")

    def sign(self, whole: _Part, sign: _Part, operand: _Part) -> None:
        if self._origin & C_FAMILY and whole.text[:2] in ("++", "--"):
            variable = operand.parts[1]
            changed = f"({variable} {sign} 1)"
            raise self._refusal(whole, C_FAMILY, "this changes the variable by 1", changed, variable)
        if self._origin & SPREADSHEET and sign.text != "+" and operand.production == "raised":
            base, exponent = operand.parts
            theirs, ours = f"(-{base})^{exponent}", f"-({operand})"
            raise self._refusal(whole, SPREADSHEET, "a minus sign is applied before a power", theirs, ours)

    def raised(self, whole: _Part, base: _Part, exponent: _Part) -> None:
        is_caret = self._between(base, exponent) == "^"
        if is_caret and base.kind == exponent.kind == "truth":
            theirs, ours = f"({base} != {exponent})", f"pow({base}, {exponent})"
            raise self._refusal(whole, PYTHON | C_FAMILY, "^ is exclusive or", theirs, ours)
        are_whole = "real" not in (base.kind, exponent.kind)
        if is_caret and (self._origin == JAVASCRIPT or (self._origin in C_FAMILY and are_whole)):
            theirs, ours = "its values case by case", f"pow({base}, {exponent})"
            raise self._refusal(whole, C_FAMILY, "^ is exclusive or", theirs, ours)
        sign, inner = exponent.parts if exponent.production == "sign" else ("", exponent)
        from_the_left = SPREADSHEET | MATLAB | NETLOGO
        # Code in those languages may look just like mathematics.
        if is_caret and self._origin & (from_the_left | MATHEMATICS) and inner.production == "raised":
            theirs, ours = f"({base}^{sign}{inner.parts[0]})^{inner.parts[1]}", f"{base}^({exponent})"
            raise self._refusal(whole, from_the_left, "powers are taken from the left", theirs, ours)

    def juxtapose(self, whole: _Part, left: _Part, right: _Part) -> None:
        last = left
        while last.production in ("multiply", "juxtapose", "sign"):
            last = last.parts[-1]
        if self._origin & JULIA and last.production == "raised" and left.end == right.start:
            base, exponent = last.parts
            theirs, ours = f"{base}^({exponent}*{right})", f"{last}*{right}"
            raise self._refusal(whole, JULIA, "the factor belongs to the exponent", theirs, ours)

    def comparison(self, whole: _Part, *parts: _Part) -> None:
        first, relation, second, *rest = parts
        unchained = C_FAMILY | MATLAB | SPREADSHEET
        if self._origin & unchained and rest:
            more = " ".join(map(str, rest))
            theirs, links = f"1*({first} {relation} {second}) {more}", (f"{first} {relation} {second}", more)
            both = f"{links[0]} and {second} {links[1]}"
            raise self._refusal(whole, unchained, "comparisons do not chain", theirs, both)
        if self._origin == SPREADSHEET and (first.kind == "truth") != (second.kind == "truth"):
            truth = first if first.kind == "truth" else second
            meaning = "TRUE and FALSE are above every number"
            raise self._refusal(whole, SPREADSHEET, meaning, "the constant that results", f"1*{truth}")

    def inversion(self, whole: _Part, sign: _Part, operand: _Part) -> None:
        bitwise = PYTHON | C_FAMILY
        if sign.text == "~" and self._origin & (bitwise | MATHEMATICS):
            meaning = "~ turns true into -2 and false into -1, which both count as true"
            raise self._refusal(whole, bitwise, meaning, "true", f"(not {operand.bracketed})")
        is_loose = operand.production not in ("group", "call", "name", "inversion")
        if sign.text in "!~" and is_loose and self._origin != R:
            first = operand
            while first.parts and first.production not in ("group", "call", "name", "number"):
                first = first.parts[0]
            alone = f"({first} == 0){operand.text[len(first.text) :][:_LONGEST_QUOTED]}"
            meaning = f"{sign} applies to {first} alone"
            raise self._refusal(whole, C_FAMILY | JULIA | MATLAB | NUMPY, meaning, alone, f"not ({operand})")

    def conjunction(self, whole: _Part, *parts: _Part) -> None:
        if self._origin & NETLOGO and any(part.production == "conjunction" for part in parts[1:]):
            meaning = '"and" and "or" are taken from the left'
            raise self._refusal(whole, NETLOGO, meaning, "(a or b) and c", "a or (b and c)")
        tight = JULIA if self._origin == JULIA else PYTHON | NUMPY
        theirs = "brackets round it and its nearest operands"
        for pair in pairwise(parts):
            sign = self._between(*pair)
            for part in pair if sign in ("&", "|") else ():
                if self._origin & tight and part.production == "comparison":
                    meaning, ours = (
                        f"{sign} comes before a comparison",
                        f" {sign} ".join(p.bracketed for p in pair),
                    )
                    raise self._refusal(whole, tight, meaning, theirs, ours)
                if self._origin not in R | MATHEMATICS and self._is_logical(part):
                    meaning = f"{sign} comes before the other logical operators"
                    raise self._refusal(whole, PYTHON | C_FAMILY | MATLAB, meaning, theirs, f"({part})")

    disjunction = conjunction

    def _is_logical(self, part: _Part) -> bool:
        """Whether it is made by `not`, `and` or `&&`, with no brackets."""
        if part.production == "conjunction":
            return any(self._between(*pair) != "&" for pair in pairwise(part.parts))
        return part.production == "inversion" and part.parts[0].text == "not"
