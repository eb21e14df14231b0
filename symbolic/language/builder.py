"""From the syntax tree of a formula to its term."""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from symbolic.errors import InputError, Place
from symbolic.language import hints, limits
from symbolic.language.balls import is_smooth
from symbolic.language.origins import NETLOGO, SPREADSHEET
from symbolic.language.pasted import Pasted
from symbolic.language.programs import Lookup, as_number
from symbolic.language.spellings import (
    ARRAY_PAIRS,
    ARRAY_REDUCTIONS,
    CONSTANTS,
    LIBRARY_PREFIXES,
    function_named,
    power,
)
from symbolic.language.terms import (
    BINDERS,
    FALSE,
    FUNCTIONS,
    QUANTIFIERS,
    TRUE,
    Term,
    call,
    number,
    root_between,
)

if TYPE_CHECKING:
    import lark

Dialect: TypeAlias = Literal["number", "rule", "condition", "proof"]
"""A `number` or a `condition` is that sort of formula. A `rule` is a number that may have been pasted from a
program. A `proof` formula is of either sort, and may use symbols, binders and `->`."""

_RELATIONS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "~=": "!=", "<>": "!="}
_TRUTH_VALUES = {"true": TRUE, "True": TRUE, "TRUE": TRUE, "false": FALSE, "False": FALSE, "FALSE": FALSE}
_SIGNED_EXPONENT = re.compile(r"(\^|\*\*)\s*[-−–+]\s*[0-9.]+$")


class _Piece(NamedTuple):
    """A term with the facts about its spelling that decide what may stand next to it."""

    term: Term
    start: int
    end: int
    production: str


class Builder:
    """One method for each production of the grammar."""

    def __init__(
        self, whole: Place, dialect: Dialect, pasted: Pasted | None, lookup: Lookup | None = None
    ) -> None:
        self._lookup = lookup
        self.whole, self._dialect = whole, dialect
        self.text = pasted.text if pasted else whole.text[whole.start : whole.end]
        self._masked = pasted.names if pasted else {}
        self._equals_compares = dialect in ("condition", "proof") or bool(
            pasted and pasted.origin in SPREADSHEET | NETLOGO
        )

    def build(self, tree: lark.ParseTree) -> _Piece:
        built: dict[int, object] = {}
        for node in tree.iter_subtrees():  # leaves first, and without recursion
            children = [built.get(id(child), child) for child in node.children]
            if node.data == "arguments":
                built[id(node)] = children
                continue
            start, end = _extent(children[0])[0], _extent(children[-1])[1]
            term: Term = getattr(self, f"_{node.data}")(*children)
            placed = Term(term.op, term.args, term.label, self.place(start, end))
            limits.check_shape(placed)
            built[id(node)] = piece = _Piece(placed, start, end, str(node.data))
        return piece

    def place(self, start: int, end: int) -> Place:
        whole = self.whole
        return Place(whole.text, whole.start + start, whole.start + end, whole.file)

    def single(self, piece: _Piece) -> Term:
        if piece.term.op == "list":
            raise self._error("a list can only be the argument of min or max", piece)
        return piece.term

    def as_number(self, piece: _Piece) -> Term:
        return as_number(self.single(piece))

    def as_condition(self, piece: _Piece) -> Term:
        if not piece.term.is_condition:
            hint = "Compare it with something, as in y > x. For a number that is not 0, write t != 0."
            hint = hints.NUMBER_AS_CONDITION if self._dialect == "rule" else hint
            raise self._error("expected a condition here", piece, hint)
        return piece.term

    def _error(self, cause: str, where: object, hint: str = "") -> InputError:
        return InputError(cause, self.place(*_extent(where)), hint)

    def _only_in_proofs(self, token: lark.Token) -> None:
        if self._dialect != "proof":
            raise self._error(f"{str(token)!r} cannot be used like this outside a proof file", token)

    def _python_conditional(self, then: _Piece, condition: _Piece, otherwise: _Piece) -> Term:
        return self._c_conditional(condition, then, otherwise)

    def _r_conditional(self, _open: object, condition: _Piece, _close: object, *branches: _Piece) -> Term:
        return self._c_conditional(condition, *branches)

    def _c_conditional(self, condition: _Piece, then: _Piece, otherwise: _Piece) -> Term:
        return call("if", self.as_condition(condition), self.as_number(then), self.as_number(otherwise))

    def _implies(self, premise: _Piece, arrow: lark.Token, conclusion: _Piece) -> Term:
        self._only_in_proofs(arrow)
        return call("implies", self.as_condition(premise), self.as_condition(conclusion))

    def _equivalence(self, left: _Piece, arrow: lark.Token, right: _Piece) -> Term:
        self._only_in_proofs(arrow)
        sides = self.as_condition(left), self.as_condition(right)
        return call("and", call("implies", *sides), call("implies", *reversed(sides)))

    def _disjunction(self, *parts: _Piece) -> Term:
        return call("or", *map(self.as_condition, parts))

    def _conjunction(self, *parts: _Piece) -> Term:
        return call("and", *map(self.as_condition, parts))

    def _inversion(self, _: lark.Token, operand: _Piece) -> Term:
        return call("not", self.as_condition(operand))

    def _comparison(self, *parts: _Piece | lark.Token) -> Term:
        operands = [self.as_number(part) for part in parts if isinstance(part, _Piece)]
        links = []
        for sign, (left, right) in zip(parts[1::2], pairwise(operands), strict=True):
            if sign == "=" and not self._equals_compares:
                hint = "Give only the right-hand side of an assignment, and write == to compare."
                raise self._error("unexpected '='", sign, hint)
            links.append(call(_RELATIONS.get(str(sign), str(sign)), left, right))
        return links[0] if len(links) == 1 else call("and", *links)

    def _sum(self, first: _Piece, *rest: _Piece | lark.Token) -> Term:
        operands = [part for part in rest if isinstance(part, _Piece)]
        return call("add", self.as_number(first), *map(self._sign, rest[::2], operands))

    def _sign(self, sign: object, operand: _Piece) -> Term:
        term = self.as_number(operand)
        if sign == "+":
            return term
        return -term if term.op == "number" else call("neg", term)

    def _multiply(self, left: _Piece, right: _Piece) -> Term:
        return call("mul", self.as_number(left), self.as_number(right))

    def _divide(self, left: _Piece, right: _Piece) -> Term:
        top, bottom = self.as_number(left), self.as_number(right)
        return top / bottom if top.op == bottom.op == "number" and bottom.value else call("div", top, bottom)

    def _floor_divide(self, left: _Piece, right: _Piece) -> Term:
        return call("floor", self._divide(left, right))

    def _juxtapose(self, left: _Piece, right: _Piece) -> Term:
        text = self.text
        if left.production in ("divide", "floor_divide"):
            hint = "Write (a/b)*c or a/(b*c), whichever you mean."
            raise self._error("it is not clear whether this multiplies or divides", right, hint)
        after_number_or_bracket = text[left.end - 1] in "0123456789.)]" and left.production != "name"
        gap = text[left.end : right.start]
        is_apart = "\t" in gap or ("\n" in gap and self._dialect == "rule")
        if text[right.start] in "0123456789.[" or is_apart or not after_number_or_bracket:
            raise self._missing_operator(left, right)
        if _SIGNED_EXPONENT.search(text, left.start, left.end):
            hint = "Put the whole exponent in brackets, or write * after it."
            raise self._error("it is not clear whether this belongs to the exponent", right, hint)
        if left.end == right.start and text[right.start : right.end] in ("f", "F"):
            raise self._error("unexpected suffix", right, "Leave it out, or write * to multiply.")
        return self._multiply(left, right)

    def _missing_operator(self, left: _Piece, right: _Piece) -> InputError:
        before, after = self._typed(left, left)[-30:], self._typed(right, right)[:30]
        hint = f"For a product write {before}*{after}."
        if left.production == "name" and function_named(before):
            hint = f"Give the argument in brackets: {before}({after})."
        elif re.fullmatch(r"[^\W\d]{3,}", after):
            hint += " If these words are a remark, leave them out."
        return self._error("an operator is missing before this", right, hint)

    def _typed(self, first: object, last: object) -> str:
        place = self.place(_extent(first)[0], _extent(last)[1])
        return place.text[place.start : place.end]

    def _raised(self, base: _Piece, exponent: _Piece) -> Term:
        operands = self.as_number(base), self.as_number(exponent)
        return power(*operands) if base.production == "name" else call("pow", *operands)

    def _superscript(self, base: _Piece, digits: lark.Token) -> Term:
        return call("pow", self.as_number(base), self._number(digits))

    def _number(self, token: lark.Token) -> Term:
        digits = unicodedata.normalize("NFKC", token).replace("−", "-")
        limits.check_literal(digits, self.place(*_extent(token)))
        return number(Fraction(digits))

    def _name(self, token: lark.Token) -> Term:
        spelling = self._masked.get(_extent(token)[0], str(token))
        if self._lookup and (value := self._lookup(spelling)):
            return value
        if spelling in CONSTANTS and self._dialect != "proof":
            return CONSTANTS[spelling]
        if spelling != token:
            return Term("name", label=spelling)
        word = self._unqualified(token)
        if len(word) < len(token):
            if constant := CONSTANTS.get(f"M_{word.upper()}"):
                return constant
            hint = "Write its value, or name a parameter. For a bound on one side only, use min or max."
            raise self._error(f"unknown constant {str(token)!r}", token, hint)
        if word in FUNCTIONS:
            hint = f"Give its argument in brackets: {word}(...). If it is a variable, write {word}_ for it."
            raise self._error(f"{word} is a function", token, hint)
        return _TRUTH_VALUES.get(word) or Term("name", label=word)

    def _unqualified(self, token: lark.Token) -> str:
        *prefixes, word = _qualifiers(token)
        if not LIBRARY_PREFIXES.issuperset(prefixes):
            raise self._error(f"cannot read the name {str(token)!r}", token, "Use a plain name, with no dot.")
        if any(unicodedata.decomposition(letter).startswith("<super>") for letter in word):
            raise self._error("cannot read a raised letter", token, "Write a power with ^.")
        return "".join(map(_upright, word))

    def _call(self, token: lark.Token, _open: lark.Token, args: list[_Piece], close: lark.Token) -> Term:
        if self._dialect == "rule" and not LIBRARY_PREFIXES.issuperset(_qualifiers(token)[:-1]):
            cause = f"cannot read the name {str(token)!r}"
            raise self._error(cause, token, hints.for_unknown_name(self._typed(token, close)))
        word = self._unqualified(token)
        if self._dialect == "proof" and word not in FUNCTIONS:
            return Term("apply", tuple(map(self.as_number, args)), word)
        if word == "int" and len(args) == 1 and args[0].term.is_condition:
            return self.as_number(args[0])
        if word in ("AND", "OR") or (word == "NOT" and len(args) == 1):
            return call(word.lower(), *map(self.as_condition, args))
        function = function_named(word)
        if function is None:
            is_lookup = all(arg.production == "name" and arg.term.label not in ("x", "y") for arg in args)
            hint = hints.for_unknown_function(word, self._typed(token, close), is_lookup)
            raise self._error(f"unknown function {word!r}", token, hint)
        if len(args) == 1 and args[0].term.op == "list" and word.lower() in ("min", "max"):
            return function.build(*args[0].term.args)
        if token in ARRAY_REDUCTIONS:
            hint = f"To compare two numbers write {token}imum(a, b) or {word}(a, b)."
            raise self._error(f"{token} takes a list, and then an axis", token, hint)
        if token in ARRAY_PAIRS and len(args) > 2:
            hint = f"To compare more numbers write {word[:3]}(a, b, c)."
            raise self._error(f"the third argument of {token} is where it puts the result", token, hint)
        if not function.takes(len(args)):
            hint = "For another base write log(t)/log(base)." if word == "log" else ""
            raise self._error(f"{word} takes {function.arity}, not {len(args)}", token, hint)
        if function == function_named("where"):
            return self._c_conditional(*args)
        term = function.build(*map(self.as_number, args))
        if term.op == "root_between":
            equation, *ends = term.args
            if not (is_smooth(equation) and all(end.op == "number" for end in ends)):
                raise self._error("root_between takes a smooth function of t, and two fractions", token)
            return root_between(equation, *(end.value for end in ends))
        if term.op == "polyroot" and any(a.op != "number" or a.value.denominator > 1 for a in term.args):
            raise self._error("polyroot takes whole numbers only", token)
        if term.op == "polyroot" and len(args) - 2 > limits.MAX_ROOT_DEGREE:
            raise self._error(f"this polynomial is past the limit of degree {limits.MAX_ROOT_DEGREE}", token)
        return term

    def _binder(
        self, token: lark.Token, _open: lark.Token, indices: list[_Piece], body: _Piece, _close: lark.Token
    ) -> Term:
        self._only_in_proofs(token)
        op = next((op for op, spelling in BINDERS.items() if spelling == token), None)
        if op is None:
            hint = f"Those that can are {', '.join(dict.fromkeys(BINDERS.values()))}."
            raise self._error(f"{token} cannot bind a variable", token, hint)
        if len(indices) > 1 and op in ("choose", "argmax", "argmin"):
            raise self._error(f"{token} gives one value, and so takes one variable", indices[1])
        term = self.as_condition(body) if op in (*QUANTIFIERS, "choose") else self.as_number(body)
        for index in reversed(indices):
            term = self._bound(op, index, term)
            term = Term(term.op, term.args, term.label, self.place(index.start, body.end))
        return term

    def _bound(self, op: str, index: _Piece, body: Term) -> Term:
        """The index is a name, or a range such as t < n."""
        written = index.term
        if written.op == "name":
            return Term(op, (body,), written.label)
        if written.op not in ("<", "<=") or written.args[0].op != "name":
            raise self._error("expected a variable, or a range such as t < n", index)
        variable, end = written.args
        if op in QUANTIFIERS:
            return Term(op, (call("implies" if op == "all" else "and", written, body),), variable.label)
        if op not in ("sum", "prod"):
            raise self._error(f"{BINDERS[op]} cannot run over a range", index, "Give it a finite sort.")
        return Term(f"{op}_below", (body, end + 1 if written.op == "<=" else end), variable.label)

    def _update(
        self, function: _Piece, _open: lark.Token, point: _Piece, sign: lark.Token, value: _Piece, _: object
    ) -> Term:
        self._only_in_proofs(sign)
        return call("update", *map(self.as_number, (function, point, value)))

    def _updated_at(self, function: _Piece, _open: lark.Token, point: _Piece, _close: lark.Token) -> Term:
        return call("at", function.term, self.as_number(point))

    def _subscripted(self, left: _Piece, bracket: lark.Token, _inner: _Piece, close: lark.Token) -> Term:
        hint = "Write * to multiply."
        if self._dialect != "proof":
            hint = hints.for_unknown_name(self._typed(left, close))
        raise self._error("an operator is missing before this", bracket, hint)

    def _group(self, _open: lark.Token, inner: _Piece, _close: lark.Token) -> Term:
        return inner.term

    def _indicator(self, _open: lark.Token, inner: _Piece, _close: lark.Token) -> Term:
        return self.as_number(inner)

    def _listed(self, *parts: _Piece | lark.Token) -> Term:
        return call("list", *(self.as_number(part) for part in parts if isinstance(part, _Piece)))


def _qualifiers(token: str) -> list[str]:
    return re.split(r"(?<!norm)\.|::", token)


def _upright(letter: str) -> str:
    """A formula copied from a PDF has mathematical italics, which are letters of their own."""
    return (
        unicodedata.normalize("NFKC", letter)
        if unicodedata.decomposition(letter).startswith("<font>")
        else letter
    )


def _extent(part: object) -> tuple[int, int]:
    if isinstance(part, _Piece):
        return part.start, part.end
    return getattr(part, "start_pos", 0), getattr(part, "end_pos", 0)
