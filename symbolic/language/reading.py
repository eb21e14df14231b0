"""Whatever a caller may pass as a formula or a number, turned into a term or an exact value."""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction

from symbolic.errors import InputError
from symbolic.language.builder import Dialect
from symbolic.language.exact import Undefined, value_at
from symbolic.language.limits import check_constant, check_exponents
from symbolic.language.parser import parse
from symbolic.language.reals import Number, Real, Unsettled, approximate, distinct, term_of, tidy
from symbolic.language.terms import Term, number

_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,50}(\.[0-9]{1,50}|/[1-9][0-9]{0,50})?")


def read_term(
    value: object,
    what: str,
    dialect: Dialect = "number",
    declared: Mapping[str, str] | None = None,
    chance: str | None = None,
) -> Term:
    """From text, a number, a term or a SymPy expression. `what` names the value in errors."""
    if isinstance(value, Term):
        return value
    if isinstance(value, str):
        plain = dialect != "condition" and _PLAIN_NUMBER.fullmatch(value)  # saves building the parser
        return number(Fraction(value)) if plain else parse(value, dialect, declared, chance)
    if any(kind.__module__ == "sympy.core.basic" for kind in type(value).__mro__):
        from symbolic.language.sympy_terms import from_sympy

        return from_sympy(value)
    if isinstance(value, Real):
        return term_of(value)
    if isinstance(value, numbers.Rational):
        return number(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, numbers.Real | Decimal) and math.isfinite(value):
        return number(Fraction(str(value)))  # 0.1 means 1/10
    raise InputError(f"{what} must be a finite number or a formula, not {value!r}")


def read_number(value: object, what: str) -> Number:
    if type(value) is Fraction:
        return value
    term = read_term(value, what)
    if term.names:
        raise InputError(f"{what} must be a number, but it has the name {min(term.names)!r}", term.place)
    check_exponents(term)
    try:
        return tidy(value_at(term, {}))
    except (Undefined, Unsettled) as error:
        raise InputError(f"{what} has no value: {error}", term.place) from None


def read_constant(value: object, what: str) -> Number:
    """A number that goes into a rule. It is read before any timeout applies, so it must be a modest one."""
    term = read_term(value, what)
    check_constant(term, what)
    result = read_number(term, what)
    try:
        approximate(result)
    except Unsettled as error:
        raise InputError(f"{what} cannot be used: {error}", term.place) from None
    return result


def read_increasing(values: Iterable[object], what: str) -> list[Number]:
    """The different constants among the values, the least first."""
    try:
        return distinct([read_constant(value, what) for value in values])
    except Unsettled:
        raise InputError(f"{what} is too close to another to tell which is greater") from None


def read_fraction(value: object, what: str) -> Fraction:
    result = read_number(value, what)
    if not isinstance(result, Fraction):
        raise InputError(f"{what} must be a rational number, not {result}")
    return result


def read_non_negative(value: object, what: str) -> Fraction:
    if (result := read_fraction(value, what)) < 0:
        raise InputError(f"{what} must be at least 0, not {result}")
    return result


def read_whole(value: object, what: str, least: int = 0, most: float = math.inf) -> int:
    result = read_number(value, what)
    if not isinstance(result, Fraction) or result.denominator != 1 or result < least:
        raise InputError(f"{what} must be a whole number, at least {least}, not {result}")
    if result > most:
        raise InputError(f"{what} is {int(result):,}, past the limit of {most:,}")
    return int(result)


def read_list(value: object, what: str) -> list[object]:
    """The items of `"3,7"` or of any iterable."""
    if isinstance(value, str):
        return list(split_outside_brackets(value, ","))
    if not isinstance(value, Iterable):
        raise InputError(f"{what} must be a list, not {value!r}")
    return list(value)


def split_outside_brackets(text: str, separator: str) -> list[str]:
    pieces, depth, start = [], 0, 0
    for position, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if character == separator and depth == 0:
            pieces.append(text[start:position].strip())
            start = position + 1
    return [*pieces, text[start:].strip()]
