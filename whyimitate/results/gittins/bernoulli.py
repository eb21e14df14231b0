"""Brackets round the indices of an arm with a Beta posterior."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from whyimitate.render.document import Block, Document, Para, Table, counted, math
from whyimitate.render.gittins import index_picture
from whyimitate.results.gittins.wording import bracket_table, decimals_for, look_ahead_note
from whyimitate.results.result import Result

_CURVES = 6
_HEURISTIC = Para(
    "With a finite horizon the index is a heuristic: to play the arm with the highest one is not always "
    "best. gittins compare --prior A,B --prior A,B --horizon T shows how much that loses."
)


@dataclass(frozen=True, kw_only=True)
class BernoulliIndex(Result):
    kind = "gittins bernoulli"

    lower: float
    upper: float
    """The flow index lies between these, which are at most `width` apart."""
    wins: int
    losses: int
    prior: tuple[Fraction, Fraction]
    discount: Fraction
    width: float
    depth: int
    """How many pulls ahead the computation looked."""
    horizon: int | None = None
    """How many pulls are left, this one included."""

    def document(self) -> Document:
        a, b = self.prior[0] + self.wins, self.prior[1] + self.losses
        left = f", with {counted(self.horizon, 'pull')} left" if self.horizon else ""
        opening = Para(
            f"The posterior is Beta({a}, {b}), with the mean ", math(a / (a + b)),
            ". At the discount ", math(self.discount), f"{left}:",
        )  # fmt: skip
        discount = None if self.horizon else self.discount
        bounds = bracket_table(self.lower, self.upper, self.width, a / (a + b), discount)
        closing = _HEURISTIC if self.horizon else look_ahead_note(self.depth)
        return Document("A Bernoulli arm's index", [opening, bounds, closing])


@dataclass(frozen=True, slots=True)
class Bracket:
    wins: int
    losses: int
    lower: float
    upper: float


@dataclass(frozen=True, kw_only=True)
class BernoulliTable(Result):
    kind = "gittins table"

    brackets: tuple[Bracket, ...]
    """By the number of pulls, and then by wins. `table[wins, losses]` picks one."""
    pulls: int
    prior: tuple[Fraction, Fraction]
    discount: Fraction
    width: float
    depth: int
    horizon: int | None = None
    """How many pulls are left before any win or loss. Each win or loss uses one up."""

    def __getitem__(self, state: tuple[int, int]) -> Bracket:
        wins, losses = state
        if min(state) < 0 or (pulls := wins + losses) > self.pulls:
            raise KeyError(state)
        return self.brackets[pulls * (pulls + 1) // 2 + wins]

    def table(self) -> Table:
        rows = [[str(b.wins), str(b.losses), repr(b.lower), repr(b.upper)] for b in self.brackets]
        return Table(["wins", "losses", "lower", "upper"], rows)

    def document(self) -> Document:
        digits = decimals_for(self.width)
        opening = Para(
            f"Flow indices from the prior Beta({self.prior[0]}, {self.prior[1]}) at the discount ",
            math(self.discount),
            f", with wins across and losses down. Each is within {10.0**-digits:g} of the truth.",
        )
        # In strips of a few columns, as printed tables are, so that any size fits a page.
        strips = []
        across = 80 // (digits + 5)
        for first in range(0, self.pulls + 1, across):
            wins = range(first, min(first + across, self.pulls + 1))
            rows = [
                [str(losses), *(self._cell(won, losses, digits) for won in wins)]
                for losses in range(self.pulls - first + 1)
            ]
            strips.append(Table(["losses", *map(str, wins)], rows))
        curves = {
            f"losses: {losses}": [self._middle(wins, losses) for wins in range(self.pulls - losses + 1)]
            for losses in range(0, self.pulls // 2 + 1, 1 + self.pulls // (2 * _CURVES))
        }
        picture = index_picture("The index by wins, for several numbers of losses.", "wins", curves)
        blocks: list[Block] = [opening, *strips, picture]
        if self.horizon:
            left = Para(f"The horizon is {counted(self.horizon, 'pull')}, and each win or loss uses one.")
            blocks += [left, _HEURISTIC]
        return Document("Gittins indices of a Bernoulli arm", blocks)

    def _cell(self, wins: int, losses: int, digits: int) -> str:
        return f"{self._middle(wins, losses):.{digits}f}" if wins + losses <= self.pulls else ""

    def _middle(self, wins: int, losses: int) -> float:
        return (self[wins, losses].lower + self[wins, losses].upper) / 2
