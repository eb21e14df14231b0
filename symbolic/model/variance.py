"""The variance of next round's average expected payoff, without enumerating the round.

Let Y be the expected payoff of an individual's next arm. Two individuals' Y are correlated through the
payoffs that both see. Hoeffding's decomposition splits the mean of Y, given her two payoffs, into
uncorrelated parts. The covariances then depend only on how much each individual samples and is sampled.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple, Protocol

from symbolic.language.reals import Number, tidy, total
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.improvement import Behaviour
from symbolic.model.one_round import JointSampling
from symbolic.model.population import (
    CircleSampling,
    PairSampling,
    Population,
    RandomSampling,
    Row,
)


def variance(
    rule: Behaviour, bandit: Bandit, population: Population, worth: Sequence[Number] | None = None
) -> Number:
    """With `worth`, each arm counts for that much and not for its mean: (1, 0) gives the first arm's share.

    Under random sampling, in pairs, and on a circle in blocks, the cost does not grow with N.
    """
    meeting = cache(partial(_Meeting.of, rule, bandit, worth or bandit.means))
    if isinstance(population.sampling, PairSampling):
        of_sum = _in_pairs(meeting, bandit, population)
    elif isinstance(population.sampling, JointSampling):
        of_sum = _over_draws(meeting, bandit, population.individuals, population.sampling)
    else:
        of_sum = _independent(meeting, bandit, _places(population))
    return tidy(of_sum / population.size**2)


@dataclass(frozen=True)
class _Meeting:
    """Y for a player of one arm who samples a player of another.

    Given her payoff x and the other's payoff y, its mean is `mean + by_own[x] + by_other[y] + by_both[x][y]`.
    """

    mean: Number
    second_moment: Number
    by_own: Sequence[Number]
    by_other: Sequence[Number]
    by_both: Sequence[Sequence[Number]]

    @classmethod
    def of(cls, rule: Behaviour, bandit: Bandit, worth: Sequence[Number], own: int, other: int) -> _Meeting:
        mine, theirs = bandit[own], bandit[other]
        laws = [[rule.choice(own, x, other, y, len(bandit)) for y in theirs.payoffs] for x in mine.payoffs]

        def table(values: Sequence[Number]) -> list[list[Number]]:
            return [
                [total(p * v for p, v in zip(law, values, strict=True) if p) for law in row] for row in laws
            ]

        means, squares = table(worth), table([value * value for value in worth])
        given_own = [_mean(theirs, row) for row in means]
        mean = _mean(mine, given_own)
        by_other = [_mean(mine, column) - mean for column in zip(*means, strict=True)]
        return cls(
            mean,
            _mean(mine, (_mean(theirs, row) for row in squares)),
            [value - mean for value in given_own],
            by_other,
            [
                [m - a - b for m, b in zip(row, by_other, strict=True)]
                for row, a in zip(means, given_own, strict=True)
            ],
        )


class _Meetings(Protocol):
    def __call__(self, own: int, other: int, /) -> _Meeting: ...


class _Ties(NamedTuple):
    """How an individual c is tied to the players d of one arm. Each is a sum over those d."""

    arm: int
    samples: Fraction
    """Pr(c samples d)"""
    sampled: Fraction
    """Pr(d samples c)"""
    sampled_squared: Fraction
    mutual: Fraction
    """Pr(c samples d)·Pr(d samples c)"""


class _Place(NamedTuple):
    """All that matters about an individual."""

    arm: int
    ties: tuple[_Ties, ...]


def _mean(arm: Arm, values: Iterable[Number]) -> Number:
    return total(chance * value for (_, chance), value in zip(arm, values, strict=True))


def _inner(arm: Arm, first: Iterable[Number], second: Iterable[Number]) -> Number:
    return _mean(arm, (a * b for a, b in zip(first, second, strict=True)))


def _independent(meeting: _Meetings, bandit: Bandit, places: Counter[_Place]) -> Number:
    """The variance of the sum of all Y, when the individuals sample independently."""

    @cache
    def shared(i: int, j: int) -> Number:
        """The covariance of two who sample each other, beyond what either payoff explains alone."""
        rows = zip(meeting(i, j).by_both, zip(*meeting(j, i).by_both, strict=True), strict=True)
        return _mean(bandit[i], (_inner(bandit[j], row, column) for row, column in rows))

    def contribution(i: int, ties: Sequence[_Ties]) -> Number:
        """Her own variance, and every covariance that her payoff causes."""
        arm = bandit[i]
        outgoing = [(t.samples, meeting(i, t.arm)) for t in ties if t.samples]
        incoming = [(t, meeting(t.arm, i)) for t in ties if t.sampled]
        mean = total(weight * m.mean for weight, m in outgoing)
        on_herself = [total(weight * m.by_own[x] for weight, m in outgoing) for x in range(len(arm))]
        on_others = [total(t.sampled * m.by_other[x] for t, m in incoming) for x in range(len(arm))]
        return total(
            [
                total(weight * m.second_moment for weight, m in outgoing) - mean * mean,
                2 * _inner(arm, on_herself, on_others) + _inner(arm, on_others, on_others),
                *(-t.sampled_squared * _inner(arm, m.by_other, m.by_other) for t, m in incoming),
                *(t.mutual * shared(i, t.arm) for t in ties if t.mutual),
            ]
        )

    return total(count * contribution(*place) for place, count in places.items())


def _places(population: Population) -> Counter[_Place]:
    """Where the individuals are, and how many are in each kind of place."""
    counts, sampling = population.counts, population.sampling
    if isinstance(sampling, RandomSampling):
        chance = Fraction(1, population.size - 1)

        def ties(arm: int, others: int) -> _Ties:
            return _Ties(arm, others * chance, others * chance, others * chance**2, others * chance**2)

        return Counter(
            {
                _Place(i, tuple(ties(j, n - (i == j)) for j, n in enumerate(counts))): m
                for i, m in enumerate(counts)
                if m
            }
        )
    inner: dict[int, int] = {}
    if isinstance(sampling, CircleSampling) and population.placement is None:
        # Everyone inside a block is in the same kind of place, so a block of three shows them all.
        population = Population(tuple(min(count, 3) for count in counts), sampling)
        inner = {sum(population.counts[:arm]) + 1: count - 3 for arm, count in enumerate(counts) if count > 3}
    rows = [sampling.row(c, population.size) for c in range(population.size)]
    places: Counter[_Place] = Counter()
    for c, place in enumerate(_places_by_rows(population.individuals, rows)):
        places[place] += 1 + inner.get(c, 0)
    return places


def _places_by_rows(seats: Sequence[int], rows: Sequence[Row]) -> list[_Place]:
    sums: list[dict[int, list[Fraction]]] = [defaultdict(lambda: [Fraction(0)] * 4) for _ in seats]
    for c, row in enumerate(rows):
        for d, chance in row.items():
            sampler, sampled = sums[c][seats[d]], sums[d][seats[c]]
            sampler[0] += chance
            sampled[1] += chance
            sampled[2] += chance * chance
            sampler[3] += chance * rows[d].get(c, 0)
    return [
        _Place(own, tuple(_Ties(arm, *ties[arm]) for arm in sorted(ties)))
        for own, ties in zip(seats, sums, strict=True)
    ]


def _over_draws(meeting: _Meetings, bandit: Bandit, seats: Sequence[int], sampling: JointSampling) -> Number:
    """The law of total variance, given who samples whom."""
    first, second = [], []
    for draw, chance in sampling.draws.items():
        places = Counter(_places_by_rows(seats, [{d: Fraction(1)} for d in draw]))
        mean = total(meeting(seats[c], seats[d]).mean for c, d in enumerate(draw))
        first.append(chance * mean)
        second.append(chance * (_independent(meeting, bandit, places) + mean * mean))
    return total(second) - total(first) ** 2


def _in_pairs(meeting: _Meetings, bandit: Bandit, population: Population) -> Number:
    """The law of total variance, given the matching. The pairs are then independent of each other."""
    size, present = population.size, [(arm, count) for arm, count in enumerate(population.counts) if count]
    partners = {(i, j): n - (i == j) for i, _ in present for j, n in present if n > (i == j)}
    pairs = {(i, j): Fraction(population.counts[i] * n, 2) for (i, j), n in partners.items()}
    mean = {(i, j): meeting(i, j).mean + meeting(j, i).mean for i, j in pairs}
    each_other: list[Row] = [{1: Fraction(1)}, {0: Fraction(1)}]
    within = total(
        count * _independent(meeting, bandit, Counter(_places_by_rows(pair, each_other)))
        for pair, count in pairs.items()
    )
    means = total(count * mean[pair] for pair, count in pairs.items())
    squares = total(count * mean[pair] ** 2 for pair, count in pairs.items())
    overlapping = total(
        m * total(n * mean[pair] for pair, n in partners.items() if pair[0] == i) ** 2 for i, m in present
    )
    # A given pair forms with chance 1/(N − 1), and then another, disjoint from it, with chance 1/(N − 3).
    disjoint = (means**2 - overlapping + squares) / (size - 3)
    return (within + squares + disjoint) / (size - 1) - (means / (size - 1)) ** 2
