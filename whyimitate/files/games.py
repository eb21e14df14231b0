"""A game: from a payoff table for each population, from one table of pairs, or from Gambit's .nfg."""

from __future__ import annotations

from dataclasses import dataclass
from os import PathLike
from typing import NamedTuple

from symbolic.dynamics.games import Game
from symbolic.errors import InputError
from whyimitate.files.gambit import is_gambit, read_gambit
from whyimitate.files.layout import Layout
from whyimitate.files.payoff_tables import PayoffTable, payoff_table
from whyimitate.files.table import TableFile
from whyimitate.files.text import Source


@dataclass(frozen=True)
class NamedGame:
    game: Game
    actions: tuple[tuple[str, ...], ...]
    """Each population's names for its actions: "1", "2", ... unless a file says otherwise."""
    readings: tuple[str, ...] = ()
    """How the files were read, where that needs saying."""


class _Side(NamedTuple):
    """One population's payoffs."""

    entries: object
    actions: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    """The names of the rows and of the columns, where there are any."""
    readings: tuple[str, ...] = ()


def read_game(first: object, second: object = None, layout: Layout | None = None) -> NamedGame:
    """Each is a path or an array, in which a row is an action of the first population.

    A file that holds both populations' payoffs needs no second.
    """
    layout = layout or Layout()
    one = layout.open(first) if isinstance(first, str | PathLike) else first
    if second is None and not isinstance(one, Source):
        raise InputError("the second population's payoffs are missing", hint="Give them as second.")
    if second is None or (isinstance(one, Source) and str(second) == str(first)):
        two = one
    else:
        two = layout.open(second) if isinstance(second, str | PathLike) else second
    is_twice = isinstance(one, Source) and isinstance(two, Source) and one.text == two.text
    sides = [
        _side(given, population, layout, is_alone=second is None, is_twice=is_twice)
        for population, given in enumerate((one, two))
    ]
    game = Game.read(sides[0].entries, sides[1].entries)
    actions = []
    for payoffs, ours, theirs in zip(game.sides, sides[0].actions, sides[1].actions, strict=True):
        if ours and theirs and [*map(str.casefold, ours)] != [*map(str.casefold, theirs)]:
            hint = "In both, rows are the first population's actions and columns the second's, in one order."
            raise InputError(
                f"one table has {', '.join(ours)} where the other has {', '.join(theirs)}", hint=hint
            )
        actions.append(ours or theirs or tuple(str(action + 1) for action in range(len(payoffs))))
    return NamedGame(game, tuple(actions), tuple(dict.fromkeys(sides[0].readings + sides[1].readings)))


def _side(given: object, population: int, layout: Layout, *, is_alone: bool, is_twice: bool) -> _Side:
    if not isinstance(given, Source):
        return _Side(given)
    if is_gambit(given):
        payoffs, strategies = read_gambit(given)
        return _Side([[pair[population] for pair in row] for row in payoffs], strategies)
    table = payoff_table(TableFile(given, layout))
    if is_alone or _holds_pairs(table, is_twice):
        reading = "Each cell is a pair: the first population's payoff, and then the second's."
        return _Side(table.lotteries(population), table.actions, (reading, *table.readings))
    return _Side(table.lotteries(), table.actions, table.readings)


def _holds_pairs(table: PayoffTable, is_twice: bool) -> bool:
    """Cells such as 3,5 are pairs or decimals. Two different tables are one for each population."""
    if table.must_hold_pairs():
        return True
    if not (is_twice and table.could_hold_pairs()):
        return False
    if table.is_symmetric_game():
        return True
    hint = "For pairs, give the table once, as --first with no --second. For decimals, write points."
    cause = "these cells could be pairs of payoffs or numbers with a decimal comma"
    raise table.table.error(table.rows[0], cause, table.columns[0], hint)
