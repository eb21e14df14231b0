"""Each arm's chance of taking over a finite population (Remark 5), from the exact Markov chain."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import TypeAlias

import numpy as np
from flint import arb, arf, fmpq

from symbolic.cores import one_blas_thread, usable_cores
from symbolic.dynamics.absorption import ChainState, Mapper, Moves, Scalar, absorb
from symbolic.dynamics.mean import Switching, switching_table
from symbolic.dynamics.rounds import AnyRound, TwoArmRound
from symbolic.errors import InputError
from symbolic.language.balls import Precision
from symbolic.language.reals import Number, Real
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import Behaviour
from symbolic.model.one_round import gathered, next_counts, next_states
from symbolic.model.population import PairSampling, Population, RandomSampling

Magnitude: TypeAlias = Fraction | Decimal
"""Exact, or else good to about twelve digits, however small or large."""
Conversion: TypeAlias = Callable[[Number], Scalar]

MAX_WORK = 60_000_000
"""Multiplications in Python floats, or their like in time: some ten seconds' worth."""
MAX_TWO_ARM_SIZE = 300
SMALLEST_FLOAT_CHANCE = 1e-200
"""Below this, a chance from floats may have lost terms to underflow."""

_MOST_WORK_IN_WIDE_FLOATS = 10_000_000
_MOST_WORK_IN_RATIONALS = 3_000_000
_MOST_STATES_IN_RATIONALS = 101
_MOST_BITS_SHOWN = 12_000
_LONGEST_FLOAT_TIME = 10**100
_DIGITS = 15
_NUMPY_SPEEDUP = 50
_COST_OF_A_FRACTION = 20


@dataclass(frozen=True)
class Fixation:
    chances: tuple[Magnitude, ...]
    """That everybody comes to play each arm for good."""
    never: Magnitude
    """The chance that no arm takes over."""
    time: Magnitude | None
    """The expected rounds until one does, if one surely does."""
    resolution: float = 0.0
    """A chance below this counts as 0."""

    @property
    def logarithms(self) -> tuple[float | None, ...]:
        """Of the chances, to base 10. None stands for a chance of 0."""
        return tuple(_log10(chance) if chance else None for chance in self.chances)


@dataclass(frozen=True)
class _Chain:
    start: ChainState
    states: int
    work: int
    """In the units of `MAX_WORK`, with scalars that are Python objects."""
    float_work: int
    moves: Callable[[Conversion], Moves]


def fixation(rule: Behaviour, bandit: Bandit, population: Population, *, together: bool = True) -> Fixation:
    """If not `together`, one individual drawn at random revises in each round."""
    table, arms = switching_table(rule, bandit), range(len(bandit))
    lasting = [arm for arm in arms if table[arm][arm][arm] == 1]
    if not lasting:
        return Fixation((Fraction(0),) * len(bandit), Fraction(1), None)
    sampling, size = population.sampling, population.size
    by_counts = isinstance(sampling, RandomSampling)
    if size > MAX_WORK or (not by_counts and size > MAX_WORK.bit_length()):
        raise _too_large(population)
    chain = (_on_counts if by_counts else _on_placements)(rule, bandit, population, table, together)
    if chain.work > _MOST_WORK_IN_WIDE_FLOATS and chain.float_work > MAX_WORK:
        raise _too_large(population)

    taken_over = {
        arm: tuple(size * (k == arm) for k in arms) if by_counts else (arm,) * size for arm in lasting
    }
    scalar = _scalars(rule, bandit, chain)
    moves = chain.moves(scalar)

    def onward(state: ChainState) -> Mapping[ChainState, Scalar]:
        return {} if state in taken_over.values() else moves(state)

    # A thread for each state, and not BLAS's own, which on a busy machine wait for each other's small parts.
    pool = ThreadPoolExecutor(usable_cores(), initializer=partial(np.seterr, under="ignore"))
    precision = Precision() if scalar is _wide else nullcontext()
    with np.errstate(under="ignore"), one_blas_thread(), pool, precision:
        each: Mapper = pool.map if isinstance(moves, TwoArmRound) else map
        ends, time = absorb(onward, chain.start, scalar(Fraction(1)), each)
    chances = [ends.pop(taken_over[arm], 0) if arm in lasting else 0 for arm in arms]
    if scalar is float and _outruns_floats(table, time, bool(ends)):
        hint = "Use fewer individuals, or less extreme parameters."
        raise InputError("this chain moves too rarely to be solved at this size", hint=hint)
    with Precision():
        *shown, never, rounds = _figures([*chances, sum(ends.values()), time])
    return Fixation(tuple(shown), never, None if ends else rounds, SMALLEST_FLOAT_CHANCE * (scalar is float))


def _outruns_floats(table: Switching, time: float, is_trapped: bool) -> bool:
    """Whether moves that underflowed could matter: in a very long run, or as the way out of a trap."""
    faint = any(
        0 < chance < Fraction(1, _LONGEST_FLOAT_TIME) for row in table for law in row for chance in law
    )
    return not time < _LONGEST_FLOAT_TIME or (is_trapped and faint)


def _too_large(population: Population) -> InputError:
    return InputError(
        f"the chain for {population.size:,} individuals on {len(population.counts)} arms, with "
        f"{population.sampling.name} sampling, is too large to solve",
        hint="Estimate the chances with whyimitate simulate, or use fewer individuals or payoffs.",
    )


# Chains


def _on_counts(
    rule: Behaviour, bandit: Bandit, population: Population, table: Switching, together: bool
) -> _Chain:
    size, arms = population.size, len(bandit)
    states = math.comb(size + arms - 1, arms - 1)
    chain = partial(_Chain, population.counts, states)
    if not together:
        band = math.comb(size + arms - 2, arms - 2)
        work = states * (band * band + 12 * arms**3)
        return chain(work, work, partial(_one_at_a_time, table))
    solving = states**3 // 3
    if isinstance(population.sampling, PairSampling):
        work = solving + states * _enumerated(bandit, size) * math.prod(range(1, min(size, 40), 2))

        def law(counts: ChainState) -> dict[ChainState, Number]:
            return next_counts(rule, bandit, Population(counts, population.sampling))

        return chain(work, work, partial(_in_scalars, law))
    work = AnyRound.work(bandit, size)
    imitating = all(table[arm][arm][arm] == 1 for arm in range(arms))
    if imitating and arms == 2 and max(map(len, bandit)) == 2 and size <= MAX_TWO_ARM_SIZE:
        return chain(
            solving + work,
            solving,
            lambda scalar: (
                TwoArmRound(rule, bandit, size) if scalar is float else AnyRound(rule, bandit, scalar)
            ),
        )
    return chain(solving + work, solving + work // _NUMPY_SPEEDUP, partial(AnyRound, rule, bandit))


def _on_placements(
    rule: Behaviour, bandit: Bandit, population: Population, table: Switching, together: bool
) -> _Chain:
    size, arms = population.size, len(bandit)
    states = arms**size

    def law(seats: ChainState) -> dict[ChainState, Number]:
        if together:
            return next_states(rule, bandit, Population.placed(seats, arms, population.sampling))
        return gathered(
            ((*seats[:c], arm, *seats[c + 1 :]), sampled * chance / size)
            for c, own in enumerate(seats)
            for d, sampled in population.sampling.row(c, size).items()
            for arm, chance in enumerate(table[own][seats[d]])
            if chance and arm != own
        )

    work = states**3 // 3 + states * _enumerated(bandit, size) if together else states**3 // 20
    return _Chain(population.individuals, states, work, work, partial(_in_scalars, law))


def _enumerated(bandit: Bandit, size: int) -> int:
    """The work of one state's law, taken individual by individual."""
    payoffs: Fraction = Fraction(sum(map(len, bandit)), len(bandit)) ** min(size, 40)
    return int(_COST_OF_A_FRACTION * payoffs * (size * size + len(bandit) ** min(size, 40)))


def _one_at_a_time(table: Switching, scalar: Conversion) -> Moves:
    chances = [[list(map(scalar, law)) for law in row] for row in table]

    def moves(counts: ChainState) -> Iterator[tuple[ChainState, Scalar]]:
        size, arms = sum(counts), range(len(counts))
        each = scalar(Fraction(1, size * (size - 1)))
        for own, arm in permutations(arms, 2):
            ways = sum(chances[own][j][arm] * (counts[j] - (j == own)) for j in arms) if counts[own] else 0
            if ways > 0:
                after = tuple(n + (k == arm) - (k == own) for k, n in enumerate(counts))
                yield after, ways * counts[own] * each

    return lambda counts: dict(moves(counts))


def _in_scalars(law: Callable[[ChainState], dict[ChainState, Number]], scalar: Conversion) -> Moves:
    return lambda state: {target: value for target, p in law(state).items() if (value := scalar(p)) > 0}


# Kinds of number


def _scalars(rule: Behaviour, bandit: Bandit, chain: _Chain) -> Conversion:
    """The most exact kind that the size of the chain allows."""
    if chain.work > _MOST_WORK_IN_WIDE_FLOATS:
        return float
    if chain.work > _MOST_WORK_IN_RATIONALS or chain.states > _MOST_STATES_IN_RATIONALS:
        return _wide
    cells = [(arm, x, p) for arm in range(len(bandit)) for x, p in bandit[arm]]
    laws = [[p, *rule.choice(i, x, j, y, len(bandit))] for i, x, p in cells for j, y, _ in cells]
    is_plain = all(isinstance(p, Fraction) and p.denominator < 2**64 for law in laws for p in law)
    return _rational if is_plain else _wide


def _rational(value: Number) -> fmpq:
    assert isinstance(value, Fraction)
    return fmpq(value.numerator, value.denominator)


def _wide(value: Number) -> arf:
    """A float whose exponent has no limit."""
    with Precision():
        ball = value.ball() if isinstance(value, Real) else arb(_rational(value))
        return arf(ball.mid().man_exp() if value else 0)


def _figures(values: Sequence[Scalar]) -> list[Magnitude]:
    """Rationals stay exact unless one is too long to print."""
    if all(isinstance(v, fmpq | int) and fmpq(v).height_bits() <= _MOST_BITS_SHOWN for v in values):
        return [Fraction(int(v.numerator), int(v.denominator)) for v in values]
    balls = [arb(0 if isinstance(v, float) and v < SMALLEST_FLOAT_CHANCE else v) for v in values]
    return [_decimals().create_decimal(ball.mid().str(_DIGITS, radius=False)) for ball in balls]


def _log10(figure: Magnitude) -> float:
    if isinstance(figure, Fraction):
        return math.log10(figure.numerator) - math.log10(figure.denominator)
    return float(figure.log10(_decimals()))


def _decimals() -> Context:
    return Context(prec=_DIGITS + 2, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
