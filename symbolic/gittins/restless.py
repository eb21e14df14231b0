"""Restless arms (Whittle 1988), which move and pay while they rest. Indexability is decided exactly.

Resting earns a subsidy. A state's advantage is what playing it earns above resting, with the best policy
afterwards. The arm is indexable if, as the subsidy rises, no advantage that has reached 0 is positive again.
A state's Whittle index is then the least subsidy at which resting is optimal in it.

The elimination starts from the policy that always plays. Under a fixed policy each advantage is
reward − subsidy·time. The state whose advantage reaches 0 first is made to rest, which is one pivot on its
row. The rows of resting states are kept, to show whether the policy stays optimal until the next pivot
(Niño-Mora 2007; Gast, Gaujal and Khun 2023).
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from flint import fmpq_mat, fmpz, fmpz_mat

from symbolic.conditions.points import simple_middle
from symbolic.errors import InternalError
from symbolic.gittins.arm import MarkovArm, over_common_denominator
from symbolic.gittins.elimination import REWARD, TIME, check_bits, check_exact_size, fold
from symbolic.language.balls import to_fmpq, to_fraction

Advantages: TypeAlias = Callable[[Fraction, Collection[int]], tuple[Sequence[Fraction | float], float]]
"""At a subsidy, and from a guess at the states that rest: each advantage, and a bound on their errors."""


@dataclass(frozen=True)
class RestlessArm:
    active: MarkovArm
    passive: MarkovArm


@dataclass(frozen=True)
class Witness:
    """Resting is optimal in `state` at the lower subsidy, but playing is strictly better at the higher."""

    state: str
    subsidies: tuple[Fraction, Fraction]
    advantages: tuple[Fraction | float, Fraction | float]


def whittle_indices(arm: RestlessArm, discount: Fraction) -> tuple[Fraction, ...] | Witness:
    """The index of each state, or else a witness that the arm is not indexable."""
    table, last_pivot, reward_unit = _whole_table(arm, discount)
    playing, indices = list(range(len(table))), dict[int, Fraction]()

    def root(state: int) -> Fraction:
        return Fraction(int(table[state][REWARD]), int(table[state][TIME]) * reward_unit)

    while playing:
        subsidy = min((root(state) for state in playing if table[state][TIME] > 0), default=None)
        relapse = min((root(state) for state in indices if table[state][TIME] < 0), default=None)
        if relapse is not None and (subsidy is None or relapse < subsidy):
            return _exact_witness(arm, discount, indices, relapse)
        assert subsidy is not None  # a large enough subsidy makes every state rest
        for state in [state for state in playing if _is_zero(table[state], subsidy * reward_unit)]:
            indices[state], column = subsidy, playing.index(state)
            playing.remove(state)
            own_row = [*table[state][:column], *table[state][column + 1 :]]
            table, last_pivot = fold(table, state, last_pivot, column), table[state][column]
            table.insert(state, own_row)
    return tuple(indices[state] for state in range(len(table)))


def _is_zero(row: Sequence[fmpz], subsidy: Fraction) -> bool:
    return row[REWARD] * subsidy.denominator == row[TIME] * subsidy.numerator


def _whole_table(arm: RestlessArm, discount: Fraction) -> tuple[list[list[fmpz]], fmpz, int]:
    """(I − δP₀)(I − δP₁)⁻¹ beside each advantage's reward and time, as Bareiss's rule would leave them.

    Also the last pivot of that rule, and what the rewards were multiplied by.
    """
    size = len(arm.active)
    check_exact_size(size)
    rewards, reward_unit = over_common_denominator([*arm.active.rewards, *arm.passive.rewards])
    active: list[list[int]] = []
    passive: list[list[int]] = []
    units = []
    for state, rows in enumerate(zip(arm.active.transitions, arm.passive.transitions, strict=True)):
        chances, denominator = over_common_denominator([*rows[0], *rows[1]])
        units.append(denominator * discount.denominator)
        for matrix, row in ((active, chances[:size]), (passive, chances[size:])):
            matrix.append([-discount.numerator * chance for chance in row])
            matrix[state][state] += units[state]
    check_bits(sum(number.bit_length() for number in (max(reward_unit, *map(abs, rewards)), *units)))
    system = fmpz_mat(active).transpose()
    solved: Any = system.solve(fmpz_mat(passive).transpose())
    last_pivot = system.det()
    whole, _ = (solved.transpose() * last_pivot).numer_denom()
    earned = whole * fmpz_mat([[unit * reward] for unit, reward in zip(units, rewards, strict=False)])
    table = []
    for state, moves in enumerate(whole.tolist()):
        time = last_pivot * units[state]
        table.append([*moves, earned[state, 0] - time * rewards[size + state], time])
    return table, last_pivot, reward_unit


def advantages(
    arm: RestlessArm, discount: Fraction, subsidy: Fraction, resting: Collection[int] = ()
) -> list[Fraction]:
    """By policy iteration from the policy that rests in those states. This knows nothing of indices."""
    size, factor = len(arm.active), to_fmpq(discount)
    moves = [_matrix(part.transitions) * factor for part in (arm.active, arm.passive)]
    subsidised = [reward + subsidy for reward in arm.passive.rewards]
    rewards = [_matrix([part]).transpose() for part in (arm.active.rewards, subsidised)]
    rows = [part.tolist() for part in moves]
    identity = fmpq_mat([[int(s == t) for t in range(size)] for s in range(size)])
    rests = [state in resting for state in range(size)]
    while True:
        system = identity - fmpq_mat([rows[rest][state] for state, rest in enumerate(rests)])
        values = system.solve(fmpq_mat([[rewards[rest][state, 0]] for state, rest in enumerate(rests)]))
        gains = (rewards[0] - rewards[1] + (moves[0] - moves[1]) * values).entries()
        better = [gain < 0 if gain else rest for gain, rest in zip(gains, rests, strict=True)]
        if better == rests:
            return [to_fraction(gain) for gain in gains]
        rests = better


def _matrix(rows: Sequence[Sequence[Fraction]]) -> fmpq_mat:
    return fmpq_mat([[to_fmpq(entry) for entry in row] for row in rows])


def _exact_witness(
    arm: RestlessArm, discount: Fraction, since: Mapping[int, Fraction], until: Fraction
) -> Witness:
    def exactly(subsidy: Fraction, resting: Collection[int]) -> tuple[list[Fraction], float]:
        return advantages(arm, discount, subsidy, resting), 0

    rewards = [*arm.active.rewards, *arm.passive.rewards]
    if found := find_witness(
        arm.active.states, exactly, since, until, max(rewards) - min(rewards), Fraction(0)
    ):
        return found
    raise InternalError("the elimination and policy iteration disagree on whether an arm is indexable")


def find_witness(
    states: Sequence[str],
    advantages_at: Advantages,
    since: Mapping[int, Fraction],
    until: Fraction,
    step: Fraction,
    least: Fraction,
) -> Witness | None:
    """A witness with short numbers, evaluated afresh. Steps above `until` are tried from `step` to `least`.

    Each state in `since` rests from that subsidy on, and one of them stops doing so at `until`.
    """
    while step > least:
        higher = simple_middle(until, until + step)
        later, later_error = advantages_at(higher, since)
        if relapsed := [state for state in since if later[state] > later_error]:
            state = min(relapsed, key=since.__getitem__)
            lower = simple_middle(since[state], until)
            earlier, error = advantages_at(lower, [other for other in since if since[other] <= lower])
            if earlier[state] <= -error:
                return Witness(states[state], (lower, higher), (earlier[state], later[state]))
        step /= 8
    return None
