"""How large a formula may be. Each limit is checked before any work that depends on it."""

from __future__ import annotations

import math
from typing import NamedTuple

from symbolic.errors import InputError, Place
from symbolic.language.terms import Term, subterms

MAX_CHARACTERS = 20_000
MAX_NODES = 20_000
MAX_DEPTH = 150
MAX_DIGITS = 4_000
MAX_EXPONENT = 1_000
MAX_TOTAL_DIGITS = 100_000
MAX_CONSTANT_NODES = 200
MAX_ROOT_DEGREE = 60


def check_length(place: Place) -> None:
    if place.end - place.start > MAX_CHARACTERS:
        cut = Place(place.text, place.start + MAX_CHARACTERS, place.end, place.file)
        raise InputError(f"the formula is longer than the limit of {MAX_CHARACTERS:,} characters", cut)
    depth = 0
    for position in range(place.start, place.end):
        depth += (place.text[position] in "([") - (place.text[position] in ")]")
        if depth > MAX_DEPTH:
            raise _too_deep(Place(place.text, position, position + 1, place.file))


def check_shape(term: Term) -> None:
    if term.depth > MAX_DEPTH:
        raise _too_deep(term.place)
    if term.size > MAX_NODES:
        raise InputError(f"the formula has more than the limit of {MAX_NODES:,} operations", term.place)


def check_literal(digits: str, place: Place) -> None:
    mantissa, _, exponent = digits.lower().partition("e")
    if len(digits) > MAX_DIGITS or len(mantissa) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise InputError(f"this number needs more than the limit of {MAX_DIGITS:,} digits", place)


def check_constant(term: Term, what: str) -> None:
    if term.size > MAX_CONSTANT_NODES:
        raise InputError(f"{what} has more than the limit of {MAX_CONSTANT_NODES} operations", term.place)


def check_exponents(term: Term) -> None:
    """Refuse powers, and numbers made by them, that are past the limits."""
    if _growth(term).digits > MAX_TOTAL_DIGITS:
        cause = f"together these numbers need more than the limit of {MAX_TOTAL_DIGITS:,} digits"
        raise InputError(cause, term.place)


class _Growth(NamedTuple):
    power: float
    """The highest exponent, counting a power of a power as their product."""
    digits: float


def _growth(term: Term) -> _Growth:
    if term.op == "number":
        return _Growth(1, math.log10(max(map(abs, term.value.as_integer_ratio()))))
    parts = list(map(_growth, term.args))
    power, digits = max((part.power for part in parts), default=1), sum(part.digits for part in parts)
    if term.op != "pow" or not _is_constant(term.args[1]):
        return _Growth(power, digits)
    from symbolic.language.enclosure import enclose

    if (exponent := enclose(term.args[1], {})) is None:
        return _Growth(power, digits)
    size = max(1.0, -float(exponent.low), float(exponent.high))
    if power * size > MAX_EXPONENT:
        raise InputError(f"this power is past the limit of {MAX_EXPONENT:,} for an exponent", term.place)
    return _Growth(power * size, parts[0].digits * size + parts[1].digits)


def _is_constant(term: Term) -> bool:
    """Names, a proof's symbols and its binders are the parts that have a word for a label."""
    return not any(isinstance(part.label, str) and part.label for part in subterms(term))


def _too_deep(place: Place | None) -> InputError:
    return InputError(f"the formula is nested deeper than the limit of {MAX_DEPTH} levels", place)
