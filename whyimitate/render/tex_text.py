"""Any text as LaTeX that prints it and does nothing else."""

from __future__ import annotations

import re
import unicodedata

from symbolic.language.latex import greek_command
from whyimitate.render.document import printable

_LONGEST_UNBROKEN_WORD = 17
"""It must fit the narrowest column that wraps."""
_TEXT = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    # After \\ or \item these would be read as options.
    **{c: f"{{{c}}}" for c in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    **{c: c for c in "–—‘’“”…€•†"},
}
_MATH = {
    "−": "-",
    "≈": r"\approx",
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "∞": r"\infty",
    "∈": r"\in",
    "∑": r"\Sigma",
    "√": r"\surd",
    "→": r"\to",
    "⇒": r"\Rightarrow",
    "⇝": r"\rightsquigarrow",
    "′": "'",
}
_LATIN = re.compile("[ -\u017e](?<![ĦħĸĿŀŉŦŧ])")
"""What the T1 fonts hold."""


def escaped(words: str, *, typed: bool = False) -> str:
    """With `typed`, quotes stay straight. A character that the fonts lack appears as its code point."""
    spelled = []
    unbroken = 0
    words = unicodedata.normalize("NFC", printable(words))
    for character, following in zip(words, f"{words} "[1:], strict=True):
        spelled.append(r"\textquotesingle{}" if typed and character == "'" else _character(character))
        if character == following and character in "-,":
            spelled.append("{}")  # or the pair would be one ligature
        unbroken = 0 if character == " " else unbroken + (1 if character.isascii() else 4)
        if unbroken >= _LONGEST_UNBROKEN_WORD:
            spelled.append(r"\allowbreak{}")
    return "".join(spelled)


def _character(character: str) -> str:
    if character in _TEXT:
        return _TEXT[character]
    if _LATIN.fullmatch(character):
        return character
    if symbol := _MATH.get(character) or greek_command(character):
        return rf"\ensuremath{{{symbol}}}"
    match unicodedata.decomposition(character).split():
        case ["<sub>" | "<super>" as position, code]:
            return rf"\text{position.strip('<>')}script{{{_character(chr(int(code, 16)))}}}"
    return f"{{[U+{ord(character):04X}]}}"
