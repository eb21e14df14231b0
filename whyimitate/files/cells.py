"""Cutting a line of a table into cells."""

from __future__ import annotations

import re
from collections.abc import Collection

from whyimitate.files.numerals import is_numeral

SEPARATORS = "\t;|, "

_QUOTED = r'"(?:[^"]|"")*+"'
_TUPLE = r"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
_DICTIONARY = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_GROUP = re.compile(f"{_QUOTED}|{_TUPLE}|{_DICTIONARY}")
"""What a separator cannot cut. NetworkX writes tuples and dictionaries with no quotes round them."""

_WORD = re.compile(rf"(?:{_GROUP.pattern})(?!\S)|\S+")
_CELL = {s: re.compile(rf"[{s}]( *+(?:{_GROUP.pattern}) *+(?=[{s}]|$)|[^{s}]*)") for s in SEPARATORS}
_BARE = {s: re.compile(rf'[^\s"({{{s}]++(?:[{s}][^\s"({{{s}]++)*+') for s in SEPARATORS}
"""A line with nothing to strip or unquote. Large tables are read sooner for knowing it."""


def cells_of(line: str, separator: str) -> tuple[str, ...]:
    """Stripped, unquoted, and without the empty ones at the end."""
    if _BARE[separator].fullmatch(line):
        return tuple(line.split(separator))
    if separator == " ":
        written = _WORD.findall(line)
    elif _GROUP.search(line):
        written = _CELL[separator].findall(separator + line)
    else:
        written = line.split(separator)
    cells = [_unquoted(" ".join(cell.split())) for cell in written]
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)


def _unquoted(cell: str) -> str:
    if cell.startswith('"') and re.fullmatch(_QUOTED, cell):
        return cell[1:-1].replace('""', '"').strip()
    return cell


def has_open_quote(line: str, separator: str) -> bool:
    """Whether a quoted cell runs on into the next line."""
    return line.count('"') % 2 == 1 and re.search(f'(^|[{separator}]) *"([^"]|"")*$', line) is not None


def likely_separators(lines: Collection[str]) -> str:
    """The one that cuts the most lines, or a comma and a space if they do equally well.

    Spaces come last, since titles and names have them too.
    """
    outlines = [_GROUP.sub("x", line) for line in lines]
    cut = {
        separator: {number for number, line in enumerate(outlines) if _is_cut(line, separator)}
        for separator in SEPARATORS
    }
    spaced = cut.pop(" ")
    best = max(cut, key=lambda separator: len(cut[separator]))
    if best == "," and cut[best] and cut[best] <= spaced:  # every comma could be a decimal mark
        return ", " if cut[best] == spaced else " "
    is_usual = len(outlines) - 1 in cut[best] or len(cut[best]) * 2 > len(outlines)
    return best if is_usual else " "


def _is_cut(line: str, separator: str) -> bool:
    """Into several cells, with no stray commas left if the cut is at spaces."""
    cells = cells_of(line, separator)
    if separator != " ":
        return len(cells) > 1
    with_commas = [cell for cell in cells if "," in cell]
    return len(cells) > 1 and all(is_numeral(cell) and cell == cell.strip(",") for cell in with_commas)
