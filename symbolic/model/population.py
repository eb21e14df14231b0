"""Population states and sampling procedures (Sections 2 and 3). Individuals and arms count from 0."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import accumulate
from typing import ClassVar, TypeAlias

from symbolic.errors import InputError
from symbolic.language.reading import read_fraction, read_list, read_whole
from symbolic.model.rounding import without_float_error

SamplingRow: TypeAlias = Mapping[int, Fraction]
"""Pr(c samples d) for one individual c, by d. Empty if c has nobody to sample."""

Meetings: TypeAlias = Mapping[tuple[int, int | None], Fraction]
"""The chance that a random individual plays i and samples a player of j, by (i, j). Nobody is `None`."""


@dataclass(frozen=True)
class RandomSampling:
    """Each individual samples one of the others, uniformly and independently."""

    name: ClassVar[str] = "random"

    def row(self, individual: int, size: int) -> SamplingRow:
        return {other: Fraction(1, size - 1) for other in range(size) if other != individual}


@dataclass(frozen=True)
class PairSampling(RandomSampling):
    """A fresh uniform matching each round, in which partners sample each other."""

    name: ClassVar[str] = "pairs"


@dataclass(frozen=True)
class CircleSampling:
    """Each individual samples her left or her right neighbour, independently."""

    name: ClassVar[str] = "circle"

    def row(self, individual: int, size: int) -> SamplingRow:
        neighbours = {(individual - 1) % size, (individual + 1) % size}
        return dict.fromkeys(sorted(neighbours), Fraction(1, len(neighbours)))


@dataclass(frozen=True)
class MatrixSampling:
    """Each individual samples by her own row, independently. It need not be symmetric."""

    rows: Sequence[SamplingRow]
    name: ClassVar[str] = "matrix"

    @classmethod
    def read(cls, matrix: object) -> MatrixSampling:
        """From a square table of probabilities."""
        table = [read_list(row, "a row of the sampling matrix") for row in read_list(matrix, "sampling")]
        rows = []
        for individual, entries in enumerate(table):
            where = f"row {individual + 1} of the sampling matrix"
            if len(entries) != len(table):
                raise InputError(f"{where} has {len(entries)} entries, not {len(table)}")
            written = [read_fraction(entry, f"an entry in {where}") for entry in entries]
            chances = without_float_error(written, entries)
            if min(chances) < 0:
                raise InputError(f"{where} has the negative entry {min(chances)}")
            if chances[individual]:
                raise InputError(f"{where} has {chances[individual]} on the diagonal: nobody samples herself")
            if sum(chances) not in (0, 1):
                raise InputError(f"{where} sums to {sum(chances)}, not 1")
            rows.append({other: chance for other, chance in enumerate(chances) if chance})
        return cls(tuple(rows))

    def row(self, individual: int, size: int) -> SamplingRow:
        return self.rows[individual]

    @cached_property
    def one_way_edge(self) -> tuple[int, int] | None:
        """Two individuals who sample each other with unequal chances, if there are any."""
        rows = self.rows
        edges = ((c, d) for c, row in enumerate(rows) for d, p in row.items() if rows[d].get(c) != p)
        return next(edges, None)

    @property
    def is_symmetric(self) -> bool:
        return self.one_way_edge is None

    def has_common_denominator(self, at_most: int) -> bool:
        return all(common <= at_most for common in accumulate(denominators_of(self.rows), math.lcm))

    def rounded(self) -> MatrixSampling:
        """With each chance rounded to a float, so that a row's sum is 1 only to about 16 digits."""
        near = cache(Fraction)
        return MatrixSampling(
            tuple({d: near(p.numerator / p.denominator) for d, p in row.items()} for row in self.rows)
        )


def denominators_of(rows: Iterable[SamplingRow]) -> set[int]:
    return {chance.denominator for row in rows for chance in row.values()}


Sampling: TypeAlias = RandomSampling | CircleSampling | MatrixSampling
NAMED_SAMPLING: Mapping[str, Sampling] = {
    s.name: s for s in (RandomSampling(), CircleSampling(), PairSampling())
}


def read_sampling(sampling: object) -> Sampling:
    if isinstance(sampling, Sampling):
        return sampling
    if not isinstance(sampling, str):
        return MatrixSampling.read(sampling)
    if sampling not in NAMED_SAMPLING:
        raise InputError(f"sampling must be one of {', '.join(NAMED_SAMPLING)} or a matrix, not {sampling!r}")
    return NAMED_SAMPLING[sampling]


@dataclass(frozen=True)
class Population:
    """A state of a finite population, with the way it samples."""

    counts: tuple[int, ...]
    sampling: Sampling = RandomSampling()
    placement: tuple[int, ...] | None = None
    """Each individual's arm. Without it the players of an arm sit together, in the order of the arms."""

    def __post_init__(self) -> None:
        if self.size < 2:
            raise InputError(f"a population needs at least 2 individuals, not {self.size}")
        if isinstance(self.sampling, PairSampling) and self.size % 2:
            raise InputError(f"sampling in pairs needs an even number of individuals, not {self.size}")
        if isinstance(self.sampling, MatrixSampling) and len(self.sampling.rows) != self.size:
            raise InputError(f"the sampling is for {len(self.sampling.rows)} individuals, not {self.size}")

    @classmethod
    def read(cls, counts: object, arms: int, sampling: object = "random") -> Population:
        entries = tuple(read_whole(count, "a count") for count in _one_for_each_arm(counts, "counts", arms))
        return cls(entries, read_sampling(sampling))

    @classmethod
    def placed(cls, placement: Iterable[int], arms: int, sampling: Sampling) -> Population:
        seats = tuple(placement)
        return cls(tuple(seats.count(arm) for arm in range(arms)), sampling, seats)

    @property
    def size(self) -> int:
        return sum(self.counts)

    @property
    def shares(self) -> tuple[Fraction, ...]:
        return tuple(Fraction(count, self.size) for count in self.counts)

    @cached_property
    def individuals(self) -> tuple[int, ...]:
        """The state s of the paper: each individual's arm."""
        return self.placement or tuple(arm for arm, count in enumerate(self.counts) for _ in range(count))

    @cached_property
    def meetings(self) -> Meetings:
        if isinstance(self.sampling, RandomSampling):
            return self._random_meetings()
        if isinstance(self.sampling, CircleSampling) and self.placement is None:
            return self._meetings_between_blocks()
        return self._meetings_by_rows()

    def _meetings_by_rows(self) -> Meetings:
        """A player's own arm gets what her row leaves over, so only the edges between arms are added up."""
        size, arms = self.size, self.individuals
        numerators: dict[tuple[int, int, int], int] = defaultdict(int)
        weights: dict[tuple[int, int | None], Fraction] = defaultdict(Fraction)
        loners = [0] * len(self.counts)
        for individual, own in enumerate(arms):
            row = self.sampling.row(individual, size)
            loners[own] += not row
            for other, chance in row.items():
                if arms[other] != own:
                    numerators[own, arms[other], chance.denominator] += chance.numerator
        for (own, other, denominator), numerator in numerators.items():
            weights[own, other] += Fraction(numerator, denominator)
        for arm, count in enumerate(self.counts):
            strangers = sum(weight for (own, _), weight in weights.items() if own == arm)
            weights[arm, None] += loners[arm]
            weights[arm, arm] += count - loners[arm] - strangers
        return {pair: weight / size for pair, weight in weights.items() if weight}

    def _random_meetings(self) -> Meetings:
        size, present = self.size, [(arm, count) for arm, count in enumerate(self.counts) if count]
        pairs = {(i, j): m * (n - (i == j)) for i, m in present for j, n in present}
        return {pair: Fraction(ways, size * (size - 1)) for pair, ways in pairs.items() if ways}

    def _meetings_between_blocks(self) -> Meetings:
        """On a circle only the ends of a block meet another arm, so the cost does not grow with N."""
        present = [arm for arm, count in enumerate(self.counts) if count]
        weights: dict[tuple[int, int | None], Fraction] = defaultdict(Fraction)
        for arm, following in zip(present, present[1:] + present[:1], strict=True):
            weights[arm, arm] += self.counts[arm] - 1
            weights[arm, following] += Fraction(1, 2)
            weights[following, arm] += Fraction(1, 2)
        return {pair: weight / self.size for pair, weight in weights.items() if weight}


@dataclass(frozen=True)
class InfinitePopulation:
    """The limit of random sampling, in which only the shares of the arms matter (Section 10)."""

    shares: tuple[Fraction, ...]

    @classmethod
    def read(cls, shares: object, arms: int) -> InfinitePopulation:
        return cls(read_distribution(shares, "share", arms))

    @property
    def meetings(self) -> Meetings:
        present = [(arm, share) for arm, share in enumerate(self.shares) if share]
        return {(i, j): p * q for i, p in present for j, q in present}


def read_distribution(values: object, noun: str, arms: int) -> tuple[Fraction, ...]:
    given = _one_for_each_arm(values, f"{noun}s", arms)
    entries = tuple(without_float_error([read_fraction(value, f"a {noun}") for value in given], given))
    if min(entries) < 0:
        raise InputError(f"a {noun} cannot be negative, as {min(entries)} is")
    if sum(entries) != 1:
        raise InputError(f"the {noun}s sum to {sum(entries)}, not 1")
    return entries


def _one_for_each_arm(values: object, what: str, arms: int) -> list[object]:
    entries = read_list(values, what)
    if len(entries) != arms:
        raise InputError(f"{what} has {len(entries)} entries ({values}), but the bandit has {arms} arms")
    return entries
