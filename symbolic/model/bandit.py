"""Multi-armed bandits (Section 2): a payoff distribution for each action."""

from __future__ import annotations

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import groupby
from operator import itemgetter
from typing import ClassVar

from symbolic.errors import InputError, prefixed
from symbolic.language.reading import read_list, read_number, split_outside_brackets
from symbolic.language.reals import Number, Real, tidy, total
from symbolic.model.distributions import Distribution, distribution_of
from symbolic.model.rounding import without_float_error


@dataclass(frozen=True, init=False)
class Arm:
    """A payoff distribution: `0.3` (sure), `"0:3/5, 1:2/5"`, `{0: 0.6, 1: 0.4}` or a list of pairs."""

    outcomes: tuple[tuple[Number, Number], ...]
    """(payoff, probability), payoffs distinct and rising, probabilities positive."""
    is_finite: ClassVar[bool] = True

    def __init__(self, distribution: object) -> None:
        chances: dict[Number, Number] = {}
        pairs = outcome_pairs(distribution)
        payoffs = [read_number(payoff, "a payoff") for payoff, _ in pairs]
        for payoff, chance in zip(payoffs, _read_chances([chance for _, chance in pairs]), strict=True):
            if chance < 0:
                raise InputError(f"the payoff {payoff} has the negative probability {chance}")
            chances[payoff] = chances.get(payoff, Fraction(0)) + chance
        if (whole := total(chances.values())) != 1:
            raise InputError(f"the probabilities sum to {whole}, not 1")
        object.__setattr__(self, "outcomes", tuple(sorted(item for item in chances.items() if item[1])))

    @classmethod
    def observed(cls, payoffs: Sequence[Number], counts: Sequence[int | Fraction]) -> Arm:
        """From how often each payoff was seen. Counts are not negative, and not all 0."""
        whole, arm = sum(counts), object.__new__(cls)
        share = cache(lambda count: Fraction(count, whole))
        # Floats are far quicker to compare, and the exact payoffs are asked only where those are equal.
        rising = sorted(zip(map(_nearest_float, payoffs), payoffs, counts, strict=True))
        totals = (
            (key[1], sum(map(itemgetter(2), alike))) for key, alike in groupby(rising, itemgetter(0, 1))
        )
        vars(arm).update(outcomes=tuple((payoff, share(count)) for payoff, count in totals if count))
        return arm

    def __iter__(self) -> Iterator[tuple[Number, Number]]:
        return iter(self.outcomes)

    def __len__(self) -> int:
        return len(self.outcomes)

    def __repr__(self) -> str:
        return f'Arm("{", ".join(f"{payoff}:{chance}" for payoff, chance in self)}")'

    @property
    def payoffs(self) -> tuple[Number, ...]:
        return tuple(payoff for payoff, _ in self)

    @cached_property
    def mean(self) -> Number:
        numerators: Counter[int] = Counter()  # observations share a few denominators
        others = []
        for payoff, chance in self:
            if type(payoff) is type(chance) is Fraction:
                (a, b), (c, d) = payoff.as_integer_ratio(), chance.as_integer_ratio()
                numerators[b * d] += a * c
            else:
                others.append(payoff * chance)
        return tidy(total([*(Fraction(top, bottom) for bottom, top in numerators.items()), *others]))

    @cached_property
    def in_floats(self) -> tuple[array[float], array[float]]:
        """The payoffs, and their probabilities."""
        payoffs, chances = (array("d", map(_nearest_float, map(itemgetter(n), self))) for n in (0, 1))
        if math.isinf(payoffs[0]) or math.isinf(payoffs[-1]):
            raise InputError("a payoff is too large for floating point", hint="Use a larger unit.")
        return payoffs, chances

    @property
    def ends(self) -> tuple[Number | None, Number | None]:
        """The least and the greatest payoff. None where there is no bound."""
        return self.outcomes[0][0], self.outcomes[-1][0]


@dataclass(frozen=True, init=False)
class ContinuousArm(Arm):
    """One that is given by a distribution. Whatever asks for a list of its payoffs is refused."""

    distribution: Distribution
    is_finite = False

    def __init__(self, distribution: Distribution) -> None:
        vars(self).update(outcomes=(), distribution=distribution)

    def __iter__(self) -> Iterator[tuple[Number, Number]]:
        hint = "evaluate, simulate and dynamic take continuous arms."
        raise InputError(f"this needs arms with finitely many payoffs, not {self.distribution}", hint=hint)

    def __len__(self) -> int:
        return len(list(self.__iter__()))

    def __repr__(self) -> str:
        return f'Arm("{self.distribution}")'

    @cached_property
    def mean(self) -> Number:
        return self.distribution.mean

    @property
    def ends(self) -> tuple[Number | None, Number | None]:
        return self.distribution.ends


@dataclass(frozen=True, init=False)
class Bandit:
    """Two or more arms, each as for `Arm`, or a distribution. Here they count from 0; for users, from 1."""

    arms: tuple[Arm, ...]

    def __init__(self, arms: Iterable[object]) -> None:
        if isinstance(arms, str | Mapping):
            raise InputError(f"a bandit is a list of arms, not {arms!r}")
        read = []
        for position, arm in enumerate(read_list(arms, "a bandit"), start=1):
            with prefixed(f"arm {position}: "):
                read.append(arm if isinstance(arm, Arm) else _read_arm(arm))
        if len(read) < 2:
            raise InputError(f"a bandit needs at least 2 arms, not {len(read)}")
        object.__setattr__(self, "arms", tuple(read))

    def __iter__(self) -> Iterator[Arm]:
        return iter(self.arms)

    def __len__(self) -> int:
        return len(self.arms)

    def __getitem__(self, position: int) -> Arm:
        return self.arms[position]

    @property
    def means(self) -> tuple[Number, ...]:
        return tuple(arm.mean for arm in self)

    @property
    def is_finite(self) -> bool:
        return all(arm.is_finite for arm in self)

    @property
    def is_bounded(self) -> bool:
        return all(end is not None for arm in self for end in arm.ends)

    @property
    def parameters(self) -> frozenset[str]:
        """The free parameters of its distributions."""
        return frozenset().union(*(a.distribution.parameters for a in self if isinstance(a, ContinuousArm)))

    def member(self, values: Mapping[str, Number]) -> Bandit:
        return Bandit(
            ContinuousArm(arm.distribution.member(values)) if isinstance(arm, ContinuousArm) else arm
            for arm in self
        )

    def require_within(self, low: Number, high: Number) -> None:
        """No interval is asked to hold an unbounded bandit."""
        for position, arm in enumerate(self if self.is_bounded else (), start=1):
            for payoff in arm.ends:
                if payoff is not None and not low <= payoff <= high:
                    hint = "Set the interval with --payoffs LO..HI."
                    raise InputError(f"arm {position} pays {payoff}, outside [{low}, {high}]", hint=hint)


def _nearest_float(value: Number) -> float:
    try:
        return value.numerator / value.denominator if type(value) is Fraction else float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _read_arm(source: object) -> Arm:
    distribution = distribution_of(source)
    return ContinuousArm(distribution) if distribution else Arm(source)


def _read_chances(given: Sequence[object]) -> Sequence[Number]:
    chances = [read_number(chance, "a probability") for chance in given]
    if not any(isinstance(chance, float) for chance in given):
        return chances
    fractions = [chance for chance in chances if isinstance(chance, Fraction)]
    return without_float_error(fractions, given) if len(fractions) == len(chances) else chances


def outcome_pairs(distribution: object) -> list[tuple[object, object]]:
    if isinstance(distribution, Mapping):
        return list(distribution.items())
    if isinstance(distribution, Real) or not isinstance(distribution, Iterable):
        return [(distribution, 1)]
    if isinstance(distribution, str):
        entries = [split_outside_brackets(entry, ":") for entry in split_outside_brackets(distribution, ",")]
        if len(entries) == len(entries[0]) == 1:
            return [(entries[0][0], 1)]
        return _checked_pairs(entries, distribution)
    return _checked_pairs(distribution, distribution)


def _checked_pairs(entries: Iterable[object], whole: object) -> list[tuple[object, object]]:
    pairs = []
    for entry in entries:
        match entry:
            case [payoff, chance]:
                pairs.append((payoff, chance))
            case _:
                hint = (
                    'An arm is a sure payoff, as in 0.3, or payoff:probability pairs, as in "0:3/5, 1:2/5".'
                )
                raise InputError(f"cannot read {whole!r} as an arm", hint=hint)
    return pairs
