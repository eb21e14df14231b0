"""Gambit's strategic games (.nfg) of two players, given by their payoffs or by their outcomes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from symbolic.dynamics.games import require_small_game
from symbolic.errors import InputError, Place
from symbolic.language.reading import read_fraction
from whyimitate.files.numerals import read_numeral
from whyimitate.files.text import Source

_TOKEN = re.compile(r'"(?:\\.|[^"\\])*+"|[{}]|[^\s{},]+', re.DOTALL)


class StrategicGame(NamedTuple):
    payoffs: list[list[tuple[Fraction, Fraction]]]
    """Both players', by the first's strategy and then the second's."""
    strategies: tuple[tuple[str, ...], tuple[str, ...]]


def is_gambit(source: Source) -> bool:
    return re.match(r"\s*[NE]FG\s+\d\s", source.text) is not None


def read_gambit(source: Source) -> StrategicGame:
    tokens = _Tokens(source)
    tokens.take("NFG", "NFG: a strategic game, which Gambit can export")
    tokens.take("1", "the version 1")
    tokens.take("[RD]", "R or D")
    tokens.label()
    players = tokens.labels()
    if len(players) != 2:
        raise InputError(f"{source.name} is a game of {len(players)} players, not 2")
    tokens.take("{")
    rows, columns = _strategies(tokens), _strategies(tokens)
    tokens.take("}")
    require_small_game(len(rows), len(columns))
    if tokens.next.startswith('"'):
        tokens.label()  # a comment
    profiles = range(len(rows) * len(columns))
    if tokens.next == "{":
        outcomes = _outcomes(tokens)
        pairs = [outcomes[tokens.whole("an outcome's number", len(outcomes) - 1)] for _ in profiles]
    else:
        pairs = [(tokens.payoff(), tokens.payoff()) for _ in profiles]
    tokens.take("", "the end of the file")
    # The first player's strategy changes fastest.
    return StrategicGame([pairs[row :: len(rows)] for row in range(len(rows))], (rows, columns))


def _strategies(tokens: _Tokens) -> tuple[str, ...]:
    """One player's, which are listed by name or only counted."""
    names = tokens.labels() if tokens.next == "{" else [""] * tokens.whole("a number of strategies", 10_000)
    if all(names) and len(set(names)) == len(names):
        return tuple(names)
    return tuple(str(number + 1) for number in range(len(names)))


def _outcomes(tokens: _Tokens) -> list[tuple[Fraction, Fraction]]:
    """Outcome 0 is not listed, and pays nothing."""
    outcomes = [(Fraction(0), Fraction(0))]
    tokens.take("{")
    while tokens.next == "{":
        tokens.take("{")
        tokens.label()
        outcomes.append((tokens.payoff(), tokens.payoff()))
        tokens.take("}")
    tokens.take("}")
    return outcomes


class _Tokens:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._rest: Iterator[re.Match[str]] = _TOKEN.finditer(source.text)
        self._found = next(self._rest, None)

    @property
    def next(self) -> str:
        """Empty at the end of the file."""
        return self._found[0] if self._found else ""

    def take(self, pattern: str, what: str = "") -> str:
        token = self.next
        if not re.fullmatch(pattern, token, re.DOTALL):
            raise self._error(f"expected {what or pattern}")
        self._found = next(self._rest, None)
        return token

    def label(self) -> str:
        return self.take('".*"', "a name in quotes")[1:-1].replace('\\"', '"')

    def labels(self) -> list[str]:
        self.take("{")
        labels = []
        while self.next != "}":
            labels.append(self.label())
        self.take("}")
        return labels

    def whole(self, what: str, most: int) -> int:
        if not (re.fullmatch("[0-9]{1,9}", self.next) and int(self.next) <= most):
            raise self._error(f"expected {what}, at most {most:,}")
        return int(self.take(".+"))

    def payoff(self) -> Fraction:
        try:
            value = read_fraction(read_numeral(self.next, "a payoff").value, "a payoff")
        except InputError as error:
            raise self._error(error.cause) from None
        self.take(".+")
        return value

    def _error(self, cause: str) -> InputError:
        name, text, _ = self._source
        end = len(text.rstrip())
        return InputError(cause, Place(text, *(self._found.span() if self._found else (end, end)), name))
