"""How large a formula may be. Each limit is checked before any work that depends on it."""

from __future__ import annotations

from symbolic.errors import InputError, Place
from symbolic.language.terms import Term

MAX_CHARACTERS = 20_000
MAX_NODES = 20_000
MAX_DEPTH = 150
MAX_DIGITS = 4_000
MAX_EXPONENT = 1_000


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


def check_exponents(term: Term) -> int:
    """Refuse powers past the limit, counting a power of a power as their product. Returns that product."""
    from symbolic.language.enclosure import enclose

    inner = max(map(check_exponents, term.args), default=1)
    if term.op != "pow" or term.args[1].names:
        return inner
    exponent = enclose(term.args[1], {})
    power = 1.0 if exponent is None else inner * max(1.0, -float(exponent.low), float(exponent.high))
    if power > MAX_EXPONENT:
        raise InputError(f"this power is past the limit of {MAX_EXPONENT:,} for an exponent", term.place)
    return round(power)


def _too_deep(place: Place | None) -> InputError:
    return InputError(f"the formula is nested deeper than the limit of {MAX_DEPTH} levels", place)
