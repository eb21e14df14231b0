"""Numbers as they are spelled in tables: 0.25, 0,25, 25%, 1/4, 2.5E-01, 1 234,5. All are read exactly."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from symbolic.errors import InputError
from symbolic.language.reading import read_number
from symbolic.language.reals import Number

_NUMERAL = re.compile(
    r"(?P<sign>[-+]?)\s*(?P<digits>[.,]?[0-9][0-9.,'’\s]{0,400}?)(?P<exponent>[eE][-+]?[0-9]{1,3})?"
    r"(?:\s*/\s*(?P<denominator>[1-9][0-9]{0,400}))?\s*(?P<percent>%?)"
)
_WITH_MARK = {
    mark: re.compile(rf"([0-9]*|[1-9][0-9]{{0,2}}([{other}'’\s][0-9]{{3}})+)([{mark}][0-9]*)?")
    for mark, other in (".,", ",.")
}
_PLAIN = re.compile(r"0[.,]([0-9]{1,30})|[0-9]{1,30}(?:[.,]([0-9]{1,2}|[0-9]{4,30}))?")
"""The usual spelling, in which the mark is not in doubt. Large tables are read sooner for knowing it."""
_FORMULA = re.compile(r"\b[a-z]+\(")
_BOOLEANS = {"false": 0, "true": 1}
_MINUS_SIGNS = str.maketrans("−–", "--")


class Numeral(NamedTuple):
    value: Number
    last_place: Fraction
    """The worth of the last decimal digit, which bounds its rounding. It is 0 for what is exact."""


def is_numeral(cell: str) -> bool:
    return bool(_marks(cell))


def is_value(cell: str) -> bool:
    """A numeral, or TRUE or FALSE, which count as 1 and 0."""
    return is_numeral(cell) or cell.lower() in _BOOLEANS


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks, point or comma, that some cell can only be using for decimals."""
    return {marks for cell in cells if ("," in cell or "." in cell) and len(marks := _marks(cell)) == 1}


def read_numeral(cell: str, what: str, settle: Callable[[str], str | None] = lambda _: ".") -> Numeral:
    """`settle` gives the decimal mark of a cell such as 1,234 or 1.234, or None to refuse it."""
    if plain := _PLAIN.fullmatch(cell):
        decimals, units = plain[1] or plain[2] or "", int(cell.replace(",", "").replace(".", ""))
        return Numeral(Fraction(units, 10 ** len(decimals)), _unit(len(decimals) if units else 0))
    if cell.lower() in _BOOLEANS:
        return Numeral(Fraction(_BOOLEANS[cell.lower()]), Fraction(0))
    found, marks = _NUMERAL.fullmatch(cell.translate(_MINUS_SIGNS)), _marks(cell)
    if not (found and marks):
        if _FORMULA.search(cell):
            return Numeral(read_number(cell, what), Fraction(0))
        raise InputError(f"{what} must be a number, not {cell!r}" if cell else f"{what} is missing")
    digits = found["digits"].strip()
    mark = settle(cell) if len(marks) > 1 and ("," in digits or "." in digits) else marks[0]
    if mark is None:
        hint = "Use one decimal mark throughout the file, and no marks between thousands."
        raise InputError(
            f"{what} is ambiguous: the mark in {cell} may be for decimals or thousands", hint=hint
        )
    whole, _, decimals = digits.partition(mark)
    written = Decimal(f"{found['sign']}{re.sub('[^0-9]', '', whole)}.{decimals}{found['exponent'] or ''}")
    scale = Fraction(1, int(found["denominator"] or 1) * (100 if found["percent"] else 1))
    rounded = (decimals or found["exponent"] or found["percent"]) and written and not found["denominator"]
    place = Fraction(10) ** int(written.as_tuple().exponent) * scale if rounded else Fraction(0)
    return Numeral(Fraction(written) * scale, place)


@cache
def _unit(decimals: int) -> Fraction:
    return Fraction(1, 10**decimals) if decimals else Fraction(0)


def _marks(cell: str) -> str:
    """The decimal marks with which the cell is a number."""
    found = _NUMERAL.fullmatch(cell.translate(_MINUS_SIGNS))
    digits = found["digits"].strip() if found else "none"
    return "".join(mark for mark, pattern in _WITH_MARK.items() if pattern.fullmatch(digits))
