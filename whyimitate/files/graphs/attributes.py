"""The dictionary that NetworkX's `write_edgelist` puts after each edge. It is parsed, never evaluated."""

from __future__ import annotations

import ast
import re
import warnings

from symbolic.errors import InputError

_ONE_NUMBER = re.compile(r"\{'(\w+)': ([0-9.]+)\}")
"""The usual dictionary. Large files are read sooner for knowing it."""


def is_dictionary(cell: str) -> bool:
    return cell.startswith("{")


def attribute(dictionary: str, name: str) -> str | None:
    """The value under this key as a number is written, or None if the key is absent."""
    if plain := _ONE_NUMBER.fullmatch(dictionary):
        return plain[2] if plain[1].casefold() == name.casefold() else None
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = ast.parse(dictionary, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        parsed = None
    if not isinstance(parsed, ast.Dict):
        raise InputError("the attributes of this edge are not a dictionary")
    for key, value in zip(parsed.keys, parsed.values, strict=True):
        if isinstance(key, ast.Constant) and str(key.value).casefold() == name.casefold():
            return _number(ast.get_source_segment(dictionary, value) or "")
    return None


def _number(written: str) -> str:
    """Python writes some numbers as np.float64(0.5), Decimal('0.5') or Fraction(1, 2)."""
    if fraction := re.fullmatch(r"Fraction\((-?\d+), ?(\d+)\)", written):
        return f"{fraction[1]}/{fraction[2]}"
    wrapped = re.fullmatch(r"(?:np\.(?:float|u?int)\d+|Decimal)\((.*)\)", written)
    return (wrapped[1] if wrapped else written).strip("'\"")
