"""Brackets round the indices of an arm with a Beta posterior."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, log10
from typing import TYPE_CHECKING

from whyimitate.render.document import Document, Figure, Prose, Table, math
from whyimitate.results.result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_CURVES = 6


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

    def document(self) -> Document:
        a, b = self.prior[0] + self.wins, self.prior[1] + self.losses
        mean, periods = a / (a + b), 1 / (1 - self.discount)
        lower, upper = Fraction(self.lower), Fraction(self.upper)
        rows = [
            ["flow index", *_outward(lower, upper, self.width)],
            ["retirement value", *_outward(lower * periods, upper * periods, self.width)],
            ["value of experimenting", *_outward(max(lower, mean) - mean, upper - mean, self.width)],
        ]
        opening = Prose(
            f"The posterior is Beta({a}, {b}), with the mean ",
            math(mean),
            ". At the discount ",
            math(self.discount),
            ":",
        )
        closing = Prose(
            f"The bounds allow for rounding, and for all that lies beyond {self.depth:,} more pulls."
        )
        return Document(
            "A Bernoulli arm's index", [opening, Table(["", "at least", "at most"], rows), closing]
        )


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

    def __getitem__(self, state: tuple[int, int]) -> Bracket:
        wins, losses = state
        if min(state) < 0 or (pulls := wins + losses) > self.pulls:
            raise KeyError(state)
        return self.brackets[pulls * (pulls + 1) // 2 + wins]

    def table(self) -> Table:
        rows = [[str(b.wins), str(b.losses), repr(b.lower), repr(b.upper)] for b in self.brackets]
        return Table(["wins", "losses", "lower", "upper"], rows)

    def document(self) -> Document:
        digits = _digits(self.width)
        opening = Prose(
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
        picture = Figure("The index by wins, for several numbers of losses.", self._draw)
        return Document("Gittins indices of a Bernoulli arm", [opening, *strips, picture])

    def _cell(self, wins: int, losses: int, digits: int) -> str:
        return f"{self._middle(wins, losses):.{digits}f}" if wins + losses <= self.pulls else ""

    def _middle(self, wins: int, losses: int) -> float:
        return (self[wins, losses].lower + self[wins, losses].upper) / 2

    def _draw(self, axes: Axes) -> None:
        for losses in range(0, self.pulls // 2 + 1, 1 + self.pulls // (2 * _CURVES)):
            wins = range(self.pulls - losses + 1)
            axes.plot(wins, [self._middle(won, losses) for won in wins], label=f"losses: {losses}")
        axes.set(xlabel="wins", ylabel="flow index")
        axes.legend()


def _digits(width: float) -> int:
    """As many decimals as leave the rounded middle of a bracket within one unit of the last."""
    return floor(1e-9 - log10(width))


def _outward(lower: Fraction, upper: Fraction, width: float) -> tuple[str, str]:
    digits = _digits(width) + 2
    ends = floor(lower * 10**digits), ceil(upper * 10**digits)
    low, high = (f"{end // 10**digits}.{end % 10**digits:0{digits}}" for end in ends)
    return low, high
