"""What has one reading in the grammar, and may have another for the person who typed it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise

from symbolic.errors import InputError, Place
from symbolic.kernel.sorts import variable_sort
from symbolic.language.parser import parse
from symbolic.language.terms import QUANTIFIERS, Term, name
from symbolic.language.text import is_chain
from symbolic.proofs.source import Word
from symbolic.proofs.spans import NAME, Span

_BREAK_BEFORE_A_SIGN = r"(?<=[\w)\].])[^\S\n]*\n\s*(?=[-−–]\S)"


def require_plain_name(word: Word) -> None:
    """A formula reads a bold or an italic letter as the upright one, and x² as a power."""
    with suppress(InputError):
        if parse(word.text, "proof") == name(word.text):
            return
    raise InputError(f"a formula would not read {word.text} as this name", word.place, "Use plain letters.")


def refuse_second_arguments(function: Place) -> None:
    """The grammar reads T(S)(i) as a product."""
    if point := re.match(r"\(([^()]*)\)", function.text[function.end :]):
        head = function.text[function.start : function.end]
        hint = f"Write {head.removesuffix(')')}, {point[1]})."
        raise InputError(f"{head} is a function, whose argument goes in the same brackets", function, hint)


def refuse_ambiguities(formula: Term, variables: Mapping[str, str]) -> None:
    """The formula is as it was parsed, and `variables` has the label for each name."""
    if formula.op == "mul":
        _refuse_product_of_lines(*formula.args)
    elif is_chain(formula):
        for left, right in pairwise(formula.args):
            if left.args[1] is right.args[0]:
                _refuse_difference_of_lines(left.args[1])
    elif formula.op in QUANTIFIERS:
        _refuse_unclear_range(formula, variables)
    for part in formula.args:
        refuse_ambiguities(part, variables)


def _refuse_product_of_lines(left: Term, right: Term) -> None:
    """With `a >= 1` above `b >= 0`, the grammar sees a >= 1*b >= 0."""
    if left.place and right.place:
        between = left.place.text[left.place.end : right.place.start]
        if between.isspace() and "\n" in between:
            raise _two_lines(right.place)


def _refuse_difference_of_lines(middle: Term) -> None:
    """With `a >= 0` above `-1 <= b`, it sees a >= 0 - 1 <= b."""
    if place := middle.place:
        _, below = Span(place.text, place.start, place.end, place.file or "").cut(_BREAK_BEFORE_A_SIGN)
        if below:
            raise _two_lines(below.place)


def _two_lines(second: Place) -> InputError:
    hint = 'If it is a new one, put "and" before it. If not, end the line before with the operator.'
    return InputError("this could start a new condition, or go on from the line before", second, hint)


def _refuse_unclear_range(quantifier: Term, variables: Mapping[str, str]) -> None:
    (body,) = quantifier.args
    if not (place := body.place):  # it was not typed, but joins a range to the condition
        limit = body.args[0]
        if quantifier.label in limit.args[1].names:
            raise InputError("a range cannot end at its own variable", limit.place, "Use another variable.")
    elif body.op == quantifier.op and re.match(rf"{NAME}\s*[<≤]", place.text[place.start : place.end]):
        first, second = (variable_sort(variables[str(binder.label)]) for binder in (quantifier, body))
        if first == second:
            hint = "Give each its range, as in m < n, t < n. Put a variable that has none last."
            raise InputError("it is not clear whether this range is for both variables", place, hint)
