"""Two populations, matched in pairs to play a game (Section 11).

The rule is applied to realized payoffs. The paper's display for the switching probabilities applies it
to expected payoffs, which is the same only for sure payoffs or a rule that is linear in each of them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from symbolic.dynamics.mean import RoundMap, Shares
from symbolic.errors import InputError, prefixed
from symbolic.language.reading import read_list
from symbolic.language.reals import Number, tidy, total
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.cached import MAX_CHOICES
from symbolic.model.improvement import Behaviour
from symbolic.model.population import Population

Payoffs: TypeAlias = tuple[tuple[Arm, ...], ...]


@dataclass(frozen=True)
class Game:
    """Each population's lotteries, by its own action and then the opponent's."""

    sides: tuple[Payoffs, Payoffs]

    @classmethod
    def read(cls, first: object, second: object) -> Game:
        """In both tables a row is an action of the first population. An entry is given as for `Arm`."""
        tables = _lotteries(first, "the first payoff table"), _lotteries(second, "the second payoff table")
        shapes = [f"{len(table)} × {len(table[0])}" for table in tables]
        if shapes[0] != shapes[1]:
            hint = "In both, rows are the first population's actions and columns the second's."
            raise InputError(f"the payoff tables are {shapes[0]} and {shapes[1]}", hint=hint)
        return cls((tables[0], tuple(zip(*tables[1], strict=True))))


def require_small_game(rows: int, columns: int) -> None:
    """Each population's actions are its arms, and every cell holds at least one payoff."""
    if (rows * columns) ** 2 * max(rows, columns) > MAX_CHOICES:
        raise InputError(
            f"{rows:,} × {columns:,} actions are past the limit of {MAX_CHOICES:,} for payoffs² × actions"
        )


def _lotteries(table: object, what: str) -> Payoffs:
    rows = [read_list(row, f"a row of {what}") for row in read_list(table, what)]
    if len(rows) < 2 or len(rows[0]) < 2:
        raise InputError(f"{what} needs at least 2 rows and 2 columns")
    lotteries = []
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} of {what} has {len(row)} entries, not {len(rows[0])}")
        with prefixed(f"row {number} of {what}: "):
            lotteries.append(tuple(map(Arm, row)))
    return tuple(lotteries)


def faced(payoffs: Payoffs, opponents: Sequence[Fraction] | None = None) -> Bandit:
    """The bandit that one individual faces, given the opponents' shares. By default they are equal."""
    shares = opponents or [Fraction(1, len(payoffs[0]))] * len(payoffs[0])
    return Bandit(
        [(x, share * p) for share, lottery in zip(shares, row, strict=True) for x, p in lottery]
        for row in payoffs
    )


def expected_shares(
    rule: Behaviour, payoffs: Payoffs, own: Population, opponents: Population
) -> list[Number]:
    """(22) under random sampling. An individual and her sample have two different opponents."""
    laws = [
        (weight * matched, _switching(rule, payoffs, i, u, j, v))
        for (i, j), weight in own.meetings.items()
        for (u, v), matched in opponents.meetings.items()
        if j is not None and v is not None
    ]
    return [tidy(total(weight * law[k] for weight, law in laws)) for k in range(len(payoffs))]


def _switching(rule: Behaviour, payoffs: Payoffs, i: int, u: int, j: int, v: int) -> list[Number]:
    """The next action of one who played i against u, and samples one who played j against v."""
    cases = [
        (p * q, rule.choice(i, x, j, y, len(payoffs))) for x, p in payoffs[i][u] for y, q in payoffs[j][v]
    ]
    return [total(weight * law[k] for weight, law in cases) for k in range(len(payoffs))]


def mean_game_step(game: Game, rules: Sequence[Behaviour]) -> RoundMap:
    """The dynamic of two infinite populations, on their shares laid end to end."""
    tables = []
    for rule, payoffs in zip(rules, game.sides, strict=True):
        plays = list(product(range(len(payoffs)), range(len(payoffs[0]))))
        tables.append(
            np.array([[_switching(rule, payoffs, *a, *b) for b in plays] for a in plays], dtype=float)
        )
    return partial(_step, tables)


def _step(tables: Sequence[NDArray[np.float64]], shares: Shares) -> Shares:
    p, q = np.split(shares, [tables[0].shape[-1]])
    plays = np.outer(p, q).ravel(), np.outer(q, p).ravel()
    revised = [mass @ (mass @ table) for mass, table in zip(plays, tables, strict=True)]
    return np.concatenate([side / side.sum() for side in revised])


def replicator_step(game: Game, widths: Sequence[Number]) -> RoundMap:
    """(24), on the shares laid end to end. `widths` are the lengths of the two payoff intervals."""
    first, second = (
        np.array([[(lottery.mean - side[0][0].mean) / width for lottery in row] for row in side], dtype=float)
        for side, width in zip(game.sides, widths, strict=True)
    )

    def step(shares: Shares) -> Shares:
        p, q = np.split(shares, [len(first)])
        grown = [own * (1 + means - own @ means) for own, means in ((p, first @ q), (q, second @ p))]
        return np.concatenate([side / side.sum() for side in grown])

    return step
