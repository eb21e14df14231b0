"""Comparing one answer with the key's.

An answer is short and holds only rational arithmetic, so none is slow and no mark depends on a clock.
"""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from symbolic.errors import InputError
from symbolic.language.exact import Undefined, holds_at, value_at
from symbolic.language.parser import parse
from symbolic.language.reading import split_outside_brackets
from symbolic.language.reals import show
from symbolic.language.terms import COMPARISONS, CONNECTIVES, Term, number, rewrite, substitute, subterms
from symbolic.model.bandit import Bandit, outcome_pairs
from symbolic.model.improvement import expected_improvement
from symbolic.model.population import Population
from symbolic.model.rule import Rule
from whyimitate.files.numerals import is_numeral, read_numeral

MAX_CHARACTERS = 500
_MAX_EXPONENT = 100
_LARGEST = 10**60
_SPREADSHEET_DIGITS = 14
"""A cell keeps 15, of which the last is rounded."""

FORMS = {
    "classify": "`not a rule`, `not improving`, or `improving; SIGMA`",
    "break": "`ARM; ARM`, where an arm is a sure payoff or `PAYOFF:CHANCE, PAYOFF:CHANCE`",
    "parameters": "`LOW <= s <= HIGH`, or `s = VALUE`",
    "faulty-step": "`step NUMBER; RESULT`",
    "experiment": "the expected improvement alone",
    "switching": "`FIRST; SECOND`",
    "greedy": "`GREEDY VALUE < OPTIMAL VALUE`",
    "boxes": "`BOX, BOX, BOX`",
}
"""How to write an answer that is not one number."""

_ARITHMETIC = ("number", "add", "neg", "mul", "div", "pow", "sqrt", "abs", "min", "max")
_OPENING = re.compile(r"^(?:the )?(?:answer|result)(?: is|:) *")
_IN_DECIMALS = re.compile(r"(?<=[0-9)]) *(?:≈ *[-−]?[0-9.,]+|\((?:about|approx\.?|≈) *[-−]?[0-9.,]+\))$")
"""As in `1/6 ≈ 0.17`, where it is the exact value that counts."""
_VERDICT = re.compile(
    r"(?:(?:yes|no)[,;.] *|yes )?(?:it(?: is|'s) )?(?:(?:a )?rule[ ,;.]+(?:but |and )?(?:it(?: is|'s) )?)?"
    r"(not[ _-]*a[ _-]*rule|(?:not|non)[ _-]*improving|improving)[\s;,:]*(?:with\b)?(.*)"
)
_SIGMA = re.compile(r"^ *(?:sigma|σ) *[=:]?")
_STEP = re.compile(r"(?:step)? *([0-9]+)(?: is wrong)? *[;,: ] *(?:(?:it )?should be)?(.+)")
_ARM = re.compile(r"^ *arm *\w *[:=]")
_LABEL = re.compile(r"^[^\W\d][\w']*(\([\w, ]*\))? *=(?!=)")
"""As in `EIP = 1/6`."""
_INTERVAL = re.compile(r"(?:s *(?:in|∈))? *([\[(])([^;]+?)(?:[;,]|\.\.)([^,;]+)([\])])")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?/\d\d?/\d{4}|\d\d?-[a-z]{3}(-\d+)?|[a-z]{3}-\d\d")
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_COMPOSED = re.compile("[¼-¾⅐-⅞！-～]")
"""Fractions such as ½, and full-width characters."""


class Judgement(NamedTuple):
    correct: bool
    reason: str


_RIGHT = Judgement(True, "agrees with the key")


def judge(kind: str, answer: str, expected: str, rule: Rule | None = None) -> Judgement:
    """`rule` is the one that a `break` exercise set."""
    if not answer.strip():
        return Judgement(False, "no answer")
    try:
        text = _tidied(answer)
        if rule:
            return _counterexample(text, rule)
        return _COMPARISONS.get(kind, _numbers)(text, expected)
    except InputError as error:
        # The parser's words need its caret, for which a sheet of marks has no room.
        form = FORMS.get(kind, "one number").replace("`", "")
        return Judgement(False, f"unreadable: {f'it must be {form}' if error.place else error.cause}")
    except Undefined as error:
        return Judgement(False, f"unreadable: {error}")


def _tidied(answer: str) -> str:
    if len(answer) > MAX_CHARACTERS:
        raise InputError(f"it is longer than the limit of {MAX_CHARACTERS} characters")
    text = " ".join(answer.lower().replace("’", "'").split()).removeprefix("'").rstrip(".;,")
    text = _OPENING.sub("", text).strip("$= ")
    if _DATE.fullmatch(text):
        raise InputError("it looks like a fraction that a spreadsheet has turned into a date")
    text = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", text)
    text = _COMPOSED.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _VULGAR.sub(r" \g<0>", text))
    return text.replace("\N{FRACTION SLASH}", "/")


def _unbracketed(text: str) -> str:
    return found[1] if (found := re.fullmatch(r"\(([^()]*)\)", text)) else text


def _number(text: str) -> Fraction:
    text = _IN_DECIMALS.sub("", _LABEL.sub("", text.strip()).strip())
    if mixed := re.fullmatch(r"(-?)([0-9]+) ([0-9]+/[0-9]+)", text):
        text = f"{mixed[1]}({mixed[2]} + {mixed[3]})"
    elif is_numeral(text):
        numeral = read_numeral(text, "it", lambda cell: "." if "." in cell else ",")
        assert isinstance(numeral.value, Fraction)
        return _modest(numeral.value)
    term = parse(text)
    if term.names:
        raise InputError(f"it must be a number, but it has the name {min(term.names)!r}")
    return rewrite(term, _worked_out).value


def _worked_out(term: Term) -> Term:
    """A step for `rewrite`, which refuses a large number before anything is computed from it."""
    if term.names or term.is_condition:
        return term
    is_high_power = term.op == "pow" and max(map(abs, term.args[1].value.as_integer_ratio())) > _MAX_EXPONENT
    if term.op not in _ARITHMETIC or is_high_power or not isinstance(value := value_at(term, {}), Fraction):
        raise InputError("write each number as a fraction or a decimal")
    return number(_modest(value))


def _modest(value: Fraction) -> Fraction:
    if max(map(abs, value.as_integer_ratio())) > _LARGEST:
        raise InputError("a number in it is too long")
    return value


def _same(text: str, expected: str, what: str) -> Judgement:
    value, right = _number(text), Fraction(expected)
    if value == right or _is_from_a_cell(value, right):
        return _RIGHT
    decimals = re.search(r"[.,]([0-9]{2,})\s*$", text)
    if decimals and value and abs(value - right) < Fraction(1, 10 ** len(decimals[1])):
        return Judgement(False, f"rounded: {what} is exactly {right}")
    return Judgement(False, f"{what} is {right}, not {value}")


def _is_from_a_cell(value: Fraction, right: Fraction) -> bool:
    """A spreadsheet keeps only the digits of `=1/140`, or of a cell that it shows as that fraction."""
    is_close = abs(value - right) * 10**_SPREADSHEET_DIGITS <= abs(right)
    return is_close and _LARGEST % value.denominator == 0 and _LARGEST % right.denominator != 0


def _numbers(text: str, expected: str) -> Judgement:
    rights = re.split("[;<]", expected)
    if len(rights) == 1:
        return _same(text, expected, "the answer")
    text = re.sub(r"^first *:(.*)second *:", r"\1", text)
    for separator in (";", ", ", " and ", ",", " "):
        if len(parts := _unbracketed(text).split(separator)) == len(rights):
            pairs = enumerate(zip(parts, rights, strict=True), start=1)
            judgements = [_same(part, right, f"value {position}") for position, (part, right) in pairs]
            return next((judgement for judgement in judgements if not judgement.correct), _RIGHT)
    raise InputError(f"it must be {len(rights)} numbers")


def _inequality(text: str, expected: str) -> Judgement:
    """Both sides count, or any true inequality would pass."""
    if ">" in text:
        return _numbers(";".join(reversed(text.split(">"))), expected)
    return _numbers(text.replace("<", ";"), expected)


def _classification(text: str, expected: str) -> Judgement:
    if not (found := _VERDICT.fullmatch(text.replace("isn't", "is not").removeprefix("is "))):
        raise InputError("it must start with improving, not improving or not a rule")
    verdict, _, sigma = expected.replace("_", " ").partition(";")
    if re.sub("[ _-]", "", found[1].replace("non", "not")) != verdict.replace(" ", ""):
        return Judgement(False, f"it is {verdict}")
    if sigma:
        given = _SIGMA.sub("", _unbracketed(found[2]))
        return _same(given, sigma, "sigma") if given else Judgement(False, "sigma is missing")
    if found[2]:
        raise InputError(f"nothing may follow {verdict}")
    return _RIGHT


def _faulty_step(text: str, expected: str) -> Judgement:
    if not (found := _STEP.fullmatch(text)):
        raise InputError("it must be a step and a result, as in step 1; 1/2")
    step, result = expected.removeprefix("step").split(";")
    if int(found[1]) != int(step):
        return Judgement(False, f"the faulty step is {int(step)}")
    return _same(found[2], result, "the result")


def _order(text: str, expected: str) -> Judgement:
    boxes = re.sub(r"box(es)?|then|and|[-\s,;>→()\[\]]", "", text)
    if not boxes.isdecimal():
        raise InputError("it must be the boxes' numbers, in order")
    return _RIGHT if list(boxes) == expected.split(", ") else Judgement(False, f"the order is {expected}")


def _region(text: str, expected: str) -> Judgement:
    """Two linear conditions agree everywhere if they do at their ends, between those, and beyond."""
    condition, right = _condition(text), _condition(expected)
    ends = sorted({Fraction(0), *_ends(condition), *_ends(right)})
    for s in (*ends, *((low + high) / 2 for low, high in pairwise(ends)), ends[0] - 1, ends[-1] + 1):
        if (is_improving := holds_at(right, {"s": s})) != holds_at(condition, {"s": s}):
            fault = "leaves out" if is_improving else "lets in"
            return Judgement(False, f"it {fault} s = {s}: the answer is {expected}")
    return _RIGHT


def _condition(text: str) -> Term:
    text = re.sub(r"^only |^\{([^,;]*)\}$", r"\1", text).replace("=<", "<=")
    if is_numeral(_LABEL.sub("", text)) or not re.search("[s,;<>]|[.][.]", text):
        text = f"s == {_number(text)}"
    elif (found := _INTERVAL.fullmatch(text)) and not re.search("[<>=≤≥]", text):
        below, above = ("<=" if bracket in "[]" else "<" for bracket in (found[1], found[4]))
        text = f"{_number(found[2])} {below} s {above} {_number(found[3])}"
    text = re.sub(r"\\leq?\b", "<=", text)
    text = re.sub(r"\\geq?\b", ">=", text)
    text = re.sub(r"(?<=[0-9]),(?=[0-9])", ".", text)
    condition = parse(" and ".join(split_outside_brackets(text.replace(";", ","), ",")), "condition")
    if condition.names != {"s"}:
        raise InputError("it must be a condition on s alone")
    return rewrite(condition, _worked_out)


def _ends(condition: Term) -> list[Fraction]:
    """The values of s at which a comparison in it can change."""
    ends = []
    for part in subterms(condition):
        if part.op in COMPARISONS and all(map(_is_linear, part.args)):
            gap = part.args[0] - part.args[1]
            start, end = (rewrite(substitute(gap, {"s": s}), _worked_out).value for s in (0, 1))
            ends += [start / (start - end)] if start != end else []
        elif part.is_condition and part.op not in CONNECTIVES:
            raise InputError("it must be solved for s, as in 0 <= s <= 1")
    return ends


def _is_linear(term: Term) -> bool:
    match term.op, [arg for arg in term.args if arg.names]:
        case ("number" | "name", _):
            return True
        case ("add" | "neg", varying) | ("mul", [_] as varying):
            return all(map(_is_linear, varying))
        case "div", [top]:
            return not term.args[1].names and _is_linear(top)
    return False


def _counterexample(text: str, rule: Rule) -> Judgement:
    listed = (_unbracketed(_ARM.sub("", arm).strip()) for arm in text.strip("; ").split(";"))
    arms = [outcome_pairs(arm) for arm in listed]
    bandit = Bandit(
        [[(_number(str(payoff)), _number(str(chance))) for payoff, chance in arm] for arm in arms]
    )
    try:
        bandit.require_within(*rule.interval)
    except InputError as error:
        return Judgement(False, error.cause)
    improvement = expected_improvement(rule, bandit, Population((1,) * len(bandit)))
    if improvement < 0:
        return Judgement(True, f"expected improvement is {show(improvement)}")
    return Judgement(False, f"expected improvement is {show(improvement)}, which is not negative")


_COMPARISONS = {
    "classify": _classification,
    "parameters": _region,
    "faulty-step": _faulty_step,
    "greedy": _inequality,
    "boxes": _order,
}
