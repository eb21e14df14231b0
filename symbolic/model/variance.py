"""The variance of next round's average expected payoff, without enumerating the round.

Let Y be an individual's gain in expected payoff. Two individuals' Y are correlated through the
payoffs that both see. Hoeffding's decomposition splits the mean of Y, given her two payoffs, into
uncorrelated parts. The covariances then depend only on how much each individual samples and is sampled.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import TypeAlias

from symbolic.language.reals import Number, tidy, total
from symbolic.model.bandit import Arm, Bandit
from symbolic.model.improvement import Behaviour
from symbolic.model.one_round import JointSampling
from symbolic.model.population import (
    CircleSampling,
    PairSampling,
    Population,
    RandomSampling,
    SamplingRow,
    denominators_of,
)


def variance(rule: Behaviour, bandit: Bandit, population: Population) -> Number:
    """Under random sampling, in pairs, and on a circle in blocks, the cost does not grow with N."""
    meeting = cache(partial(_Meeting.of, rule, bandit))
    if isinstance(population.sampling, PairSampling):
        of_sum = _in_pairs(meeting, bandit, population)
    elif isinstance(population.sampling, JointSampling):
        of_sum = _over_draws(meeting, bandit, population.individuals, population.sampling)
    else:
        of_sum = _independent(meeting, bandit, _ties(population))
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
    def of(cls, rule: Behaviour, bandit: Bandit, own: int, other: int) -> _Meeting:
        mine, theirs = bandit[own], bandit[other]
        laws = [[rule.choice(own, x, other, y, len(bandit)) for y in theirs.payoffs] for x in mine.payoffs]

        def table(values: Sequence[Number]) -> list[list[Number]]:
            return [
                [total(p * v for p, v in zip(law, values, strict=True) if p) for law in row] for row in laws
            ]

        gains = [mean - bandit[own].mean for mean in bandit.means]
        means, squares = table(gains), table([gain * gain for gain in gains])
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


_Meetings: TypeAlias = Callable[[int, int], _Meeting]
_ByArm: TypeAlias = Mapping[int, int]


class _Ties:
    """All that matters about who samples whom: sums over the players c of arm i, under the key (i, j).

    Let s(j) be the chance that c samples a player of j, and r(j) the expected number of players of j who
    sample c. Chances are counted in parts of `whole`, since fractions would be many times slower.
    """

    def __init__(self, whole: int) -> None:
        self.whole = whole
        self.samples, self.squares, self.mutual = (defaultdict[tuple[int, int], int](int) for _ in range(3))
        """Of s(j); and over the players d of j, of Pr(c samples d)² and Pr(c samples d)·Pr(d samples c)."""
        self.ss, self.rs, self.rr = (
            defaultdict[tuple[int, int], dict[int, int]](partial(defaultdict, int)) for _ in range(3)
        )
        """By k, of s(j)·s(k), of r(j)·s(k) and of r(j)·r(k)."""

    def add_players(self, count: int, arm: int, s: _ByArm, r: _ByArm) -> None:
        for j, chance in s.items():
            self.samples[arm, j] += count * chance
        for sums, first, second in ((self.ss, s, s), (self.rs, r, s), (self.rr, r, r)):
            for j, one in first.items():
                by_arm, weight = sums[arm, j], count * one
                for k, other in second.items():
                    by_arm[k] += weight * other


def _mean(arm: Arm, values: Iterable[Number]) -> Number:
    return total(chance * value for (_, chance), value in zip(arm, values, strict=True))


def _inner(arm: Arm, first: Iterable[Number], second: Iterable[Number]) -> Number:
    return _mean(arm, (a * b for a, b in zip(first, second, strict=True)))


def _independent(meeting: _Meetings, bandit: Bandit, ties: _Ties) -> Number:
    """The variance of the sum of all Y, when the individuals sample independently."""

    def own_variance(i: int, j: int) -> Number:
        means = total(weight * meeting(i, k).mean for k, weight in ties.ss[i, j].items())
        return ties.whole * ties.samples[i, j] * meeting(i, j).second_moment - meeting(i, j).mean * means

    def through_a_payoff(i: int, j: int) -> Number:
        """What a player of i's payoff does to the players of j who see it, against all else that it does."""
        effects = [
            *((2 * weight, meeting(i, k).by_own) for k, weight in ties.rs[i, j].items()),
            *((weight, meeting(k, i).by_other) for k, weight in ties.rr[i, j].items()),
            (-ties.squares[j, i], meeting(j, i).by_other),  # nobody is paired with herself
        ]
        combined = (total(weight * effect[x] for weight, effect in effects) for x in range(len(bandit[i])))
        return _inner(bandit[i], meeting(j, i).by_other, combined)

    def shared(i: int, j: int) -> Number:
        """The covariance of two who sample each other, beyond what either payoff explains alone."""
        rows = zip(meeting(i, j).by_both, zip(*meeting(j, i).by_both, strict=True), strict=True)
        return _mean(bandit[i], (_inner(bandit[j], row, column) for row, column in rows))

    parts = [
        *(own_variance(*arms) for arms in ties.ss),
        *(through_a_payoff(*arms) for arms in ties.rr),
        *(weight * shared(*arms) for arms, weight in ties.mutual.items() if weight),
    ]
    return total(parts) / ties.whole**2


def _ties(population: Population) -> _Ties:
    counts, sampling = population.counts, population.sampling
    if isinstance(sampling, RandomSampling):
        return _ties_at_random(counts)
    inner: dict[int, int] = {}
    if isinstance(sampling, CircleSampling) and population.placement is None:
        # Everyone inside a block is in the same kind of place, so a block of three shows them all.
        population = Population(tuple(min(count, 3) for count in counts), sampling)
        inner = {sum(population.counts[:arm]) + 1: count - 2 for arm, count in enumerate(counts) if count > 3}
    size = population.size
    return _ties_by_rows(population.individuals, [sampling.row(c, size) for c in range(size)], inner)


def _ties_at_random(counts: Sequence[int]) -> _Ties:
    ties = _Ties(sum(counts) - 1)
    for i in filter(counts.__getitem__, range(len(counts))):
        others = {j: n - (i == j) for j, n in enumerate(counts) if n > (i == j)}
        ties.add_players(counts[i], i, others, others)
    ties.squares = ties.mutual = ties.samples
    return ties


def _ties_by_rows(
    seats: Sequence[int], rows: Sequence[SamplingRow], stands_for: Mapping[int, int] | None = None
) -> _Ties:
    """An individual in `stands_for` counts that many times."""
    denominators = denominators_of(rows)
    ties = _Ties(math.lcm(*denominators))
    scales = {denominator: ties.whole // denominator for denominator in denominators}
    parts = [{d: p.numerator * scales[p.denominator] for d, p in row.items()} for row in rows]
    sampled: list[dict[int, int]] = [{} for _ in seats]
    for arm, row in zip(seats, parts, strict=True):
        for d, chance in row.items():
            sampled[d][arm] = sampled[d].get(arm, 0) + chance
    for c, (arm, row) in enumerate(zip(seats, parts, strict=True)):
        count = stands_for.get(c, 1) if stands_for else 1
        samples: dict[int, int] = {}
        for d, chance in row.items():
            arms, weight = (arm, seats[d]), count * chance
            samples[seats[d]] = samples.get(seats[d], 0) + chance
            ties.squares[arms] += weight * chance
            ties.mutual[arms] += weight * parts[d].get(c, 0)
        ties.add_players(count, arm, samples, sampled[c])
    return ties


def _over_draws(meeting: _Meetings, bandit: Bandit, seats: Sequence[int], sampling: JointSampling) -> Number:
    """The law of total variance, given who samples whom."""
    first, second = [], []
    for draw, chance in sampling.draws.items():
        ties = _ties_by_rows(seats, [{d: Fraction(1)} for d in draw])
        mean = total(meeting(seats[c], seats[d]).mean for c, d in enumerate(draw))
        first.append(chance * mean)
        second.append(chance * (_independent(meeting, bandit, ties) + mean * mean))
    return total(second) - total(first) ** 2


def _in_pairs(meeting: _Meetings, bandit: Bandit, population: Population) -> Number:
    """The law of total variance, given the matching. The pairs are then independent of each other."""
    size, present = population.size, [(arm, count) for arm, count in enumerate(population.counts) if count]
    partners = {(i, j): n - (i == j) for i, _ in present for j, n in present if n > (i == j)}
    pairs = {(i, j): Fraction(population.counts[i] * n, 2) for (i, j), n in partners.items()}
    mean = {(i, j): meeting(i, j).mean + meeting(j, i).mean for i, j in pairs}
    each_other: list[SamplingRow] = [{1: Fraction(1)}, {0: Fraction(1)}]
    within = total(
        count * _independent(meeting, bandit, _ties_by_rows(pair, each_other))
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
