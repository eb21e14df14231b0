"""The mean dynamic (18): the path of an infinite population, and for two arms its rest points."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import partial
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from symbolic.language.exact import value_at
from symbolic.language.reals import Number, sign, tidy
from symbolic.language.terms import call, name
from symbolic.model import panels
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import Behaviour, switching

Shares: TypeAlias = NDArray[np.float64]
RoundMap: TypeAlias = Callable[[Shares], Shares]
"""From this round's shares to the next round's."""
Switching: TypeAlias = Sequence[Sequence[Sequence[Number]]]
"""(2), by own arm, sampled arm and next arm."""

_MEETINGS_AT_ONCE = 32_768
_FEW_PASSES, _MOST_PASSES = 10, 24
_ROUNDING = 1e-14


class Stability(StrEnum):
    STABLE = "stable"
    UNSTABLE = "unstable"
    NEUTRAL = "neutral"


@dataclass(frozen=True)
class RestPoint:
    shares: tuple[Number | float, Number | float]
    slope: Number | float
    """Of next round's share of arm 1 against this round's."""
    stability: Stability

    def in_floats(self) -> RestPoint:
        return RestPoint((float(self.shares[0]), float(self.shares[1])), float(self.slope), self.stability)


def switching_table(rule: Behaviour, bandit: Bandit) -> Switching:
    arms = range(len(bandit))
    return [[tuple(map(tidy, switching(rule, bandit, own, other))) for other in arms] for own in arms]


def step_of(rule: Behaviour, bandit: Bandit, revising: float = 1.0) -> RoundMap:
    """`mean_step` for a rule that observes any number of others."""
    if panels.samples_of(rule) == 1:
        return mean_step(switching_table(rule, bandit), revising)
    table, arms = panels.switching(cast(panels.Observer, rule), bandit), range(len(bandit))
    present = np.array([np.bincount([own, *seen], minlength=len(arms)) for own, seen in table])
    flows = np.array(
        [[panels.orderings(seen) * float(law.get(k, 0)) for k in arms] for (_, seen), law in table.items()]
    )
    return _revised_by(partial(_panel_step, present, flows), revising)


def mean_step(table: Switching, revising: float = 1.0) -> RoundMap:
    """(18) in floats, when that share of the population revises in a round."""
    return _revised_by(partial(_step, np.array(table, dtype=float)), revising)


def _step(chances: NDArray[np.float64], shares: Shares) -> Shares:
    """Like `_panel_step`, it takes one state, or a state in each column."""
    meetings = (shares[:, None] * shares).reshape(-1, *shares.shape[1:])
    return _normalised(chances.reshape(-1, len(shares)).T @ meetings)


def _panel_step(present: NDArray[np.int64], flows: NDArray[np.float64], shares: Shares) -> Shares:
    return _normalised(flows.T @ (shares.T[..., None, :] ** present).prod(axis=-1).T)


def _normalised(shares: Shares) -> Shares:
    shares /= shares.sum(axis=0)  # (18) squares the total, and so would double its rounding error
    return shares


def _revised_by(everyone: RoundMap, revising: float) -> RoundMap:
    return everyone if revising == 1 else _SmallStep(everyone, revising)


@dataclass(frozen=True)
class _SmallStep:
    """A round in which only a small share of the population revises."""

    everyone: RoundMap
    revising: float

    def __call__(self, shares: Shares) -> Shares:
        return shares + self._change(shares)

    def _change(self, shares: Shares) -> Shares:
        return self.revising * (self.everyone(shares) - shares)

    def stretches(self, shares: Shares, rounds: int) -> Iterator[Shares]:
        """The same path by Picard's iteration, which takes many rounds at once. Each round has a row."""
        length, longest = 1, max(16, _MEETINGS_AT_ONCE // len(shares) ** 2)
        while rounds and not self._is_at_rest(shares):
            length = min(length, rounds, longest)
            states = np.repeat(shares[:, None], length + 1, axis=1)
            with np.errstate(all="ignore"):  # in a stretch that is too long, it need not settle
                passes = next((n for n in range(_MOST_PASSES) if self._improve(states)), None)
            if passes is None:
                length //= 2
                continue
            yield states[:, 1:].T
            shares, rounds = states[:, -1], rounds - length
            length *= 2 if passes < _FEW_PASSES else 1
        if rounds:
            yield np.broadcast_to(shares, (rounds, len(shares)))

    def _is_at_rest(self, shares: Shares) -> bool:
        with np.errstate(under="ignore"):
            return _is_close(self.everyone(shares), shares)

    def _improve(self, states: Shares) -> bool:
        """One pass, which makes at least one more round right. True if it hardly changed any."""
        better = states[:, :1] + self._change(states[:, :-1]).cumsum(axis=1)
        is_settled = _is_close(better, states[:, 1:])
        states[:, 1:] = better
        return is_settled


def _is_close(new: Shares, old: Shares) -> bool:
    return bool((abs(new - old) <= _ROUNDING * abs(new) + sys.float_info.min).all())


def path(step: RoundMap, start: Sequence[Fraction], rounds: int) -> Shares:
    """The start, and the shares after each round, as rows."""
    return np.concatenate([*_stretches(step, start, rounds)])


def last_shares(step: RoundMap, start: Sequence[Fraction], rounds: int) -> list[float]:
    return list(map(float, deque(_stretches(step, start, rounds), maxlen=1)[0][-1]))


def _stretches(step: RoundMap, start: Sequence[Fraction], rounds: int) -> Iterator[Shares]:
    shares = np.array(start, dtype=float)
    yield shares[None]
    if isinstance(step, _SmallStep):
        yield from step.stretches(shares, rounds)
        return
    for left in range(rounds, 0, -1):
        with np.errstate(under="ignore"):  # a share that dies out, whatever the caller's error mode
            before, shares = shares, step(shares)
        if before.tobytes() == shares.tobytes():
            yield np.broadcast_to(shares, (left, len(shares)))
            return
        yield shares[None]


def rest_points(table: Switching) -> tuple[RestPoint, ...]:
    """For two arms, exactly, by the share of arm 1. If there are none, every state is at rest."""
    # The share p of arm 1 changes by a·p² + b·p + c, which is at least 0 at p = 0 and at most 0 at p = 1.
    c, mixed = table[1][1][0], table[0][1][0] + table[1][0][0]
    a, b = tidy(table[0][0][0] - mixed + c), tidy(mixed - 2 * c - 1)
    roots: list[Number]
    if not a:
        roots = [-c / b] if b else []
    elif not c and table[0][0][0] == 1:  # −b/a is 1, which long formulas could not be shown to be
        roots = [Fraction(0), Fraction(1)]
    elif not c:
        roots = [Fraction(0), -b / a]
    elif table[0][0][0] == 1:
        roots = [Fraction(1), c / a]
    else:
        roots = [(-b - value_at(call("sqrt", name("d")), {"d": b * b - 4 * a * c})) / (2 * a)]
    inside = sorted({tidy(root) for root in roots if 0 <= root <= 1})
    slopes = [tidy(1 + b + 2 * a * p) for p in inside]
    return tuple(
        RestPoint((p, tidy(1 - p)), slope, _stability(p, slope, sign(a)))
        for p, slope in zip(inside, slopes, strict=True)
    )


def _stability(point: Number, slope: Number, curvature: int) -> Stability:
    if slope == 1:  # a double root, which can only be at an end; the curvature pushes in or out
        return Stability.STABLE if curvature == (1 if point else -1) else Stability.UNSTABLE
    if slope == -1:  # two rounds take a deviation e to e − 2a²e³, near enough
        return Stability.STABLE if curvature else Stability.NEUTRAL
    return Stability.STABLE if abs(slope) < 1 else Stability.UNSTABLE
