"""An arm that branches, and its reading from rows of state, reward, chance and offspring."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from symbolic.errors import InputError
from symbolic.gittins.reading import read_duration, read_numeric, rescaled_row
from symbolic.language.reading import read_list

MAX_BRANCHING_STATES = 200
MAX_OFFSPRING = 5_000
"""The rows and their offspring, counted together."""

_NO_OFFSPRING = ("none", "na", "nan", "null", "-")
_FIELDS = ("state", "reward", "chance", "offspring", "duration")


@dataclass(frozen=True)
class BranchingRow:
    """Played in `state`, the arm pays `reward`, and with `chance` it is replaced by these arms."""

    state: str
    reward: Fraction
    chance: Fraction
    offspring: tuple[str, ...]
    duration: Fraction = Fraction(1)


class Outcome(NamedTuple):
    chance: Fraction
    offspring: tuple[int, ...]


@dataclass(frozen=True)
class BranchingArm:
    states: tuple[str, ...]
    rewards: tuple[Fraction, ...]
    durations: tuple[Fraction, ...]
    outcomes: tuple[tuple[Outcome, ...], ...]
    """For each state. Their chances are positive and sum to 1."""


class BadRow(InputError):
    """A fault in the row at `position`, in the field `role`. A reader of files can show the place."""

    def __init__(self, position: int, role: str, cause: str, hint: str = "") -> None:
        super().__init__(cause, hint=hint)
        self.position, self.role = position, role


def check_branching_size(states: int, rows_and_offspring: int) -> None:
    if states > MAX_BRANCHING_STATES:
        raise InputError(f"{states:,} states are past the limit of {MAX_BRANCHING_STATES} for branching arms")
    if rows_and_offspring > MAX_OFFSPRING:
        raise InputError(f"the rows and their offspring together are past the limit of {MAX_OFFSPRING:,}")


def read_offspring(value: object, states: Iterable[str]) -> tuple[str, ...]:
    """A list of states, or text with spaces or commas between them."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(map(str, value))
    text, known = str(value).strip(), set(states)
    if text in known:
        return (text,)
    if text.casefold() in _NO_OFFSPRING:
        return ()
    # A data frame turns a column of numbered states with gaps into floats.
    return tuple(
        word if word in known else word.removesuffix(".0") for word in text.replace(",", " ").split()
    )


def read_rows(given: object) -> tuple[list[BranchingRow], tuple[str, ...]]:
    """From tuples, dictionaries or a data frame. Also the states whose rounded chances were rescaled."""
    listed = given.to_dict("records") if hasattr(given, "columns") and hasattr(given, "to_dict") else given
    items = read_list(listed, "the rows")
    check_branching_size(0, len(items))
    records = [_record(item, number) for number, item in enumerate(items, start=1)]
    states = [str(record["state"]) for record in records]
    chances = [read_numeric(record["chance"], f"the chance of state {record['state']}") for record in records]
    rescaled = []
    for state in dict.fromkeys(states):
        own = [position for position, name in enumerate(states) if name == state]
        if min(chances[position] for position in own) < 0:
            raise InputError(f"state {state} has a negative chance")
        if sum(chances[position] for position in own) != 1:
            exact = rescaled_row(state, [chances[p] for p in own], [records[p]["chance"] for p in own])
            for position, chance in zip(own, exact, strict=True):
                chances[position] = chance
            rescaled.append(state)
    rows = [
        BranchingRow(
            state,
            read_numeric(record["reward"], f"the reward of state {state}"),
            chance,
            read_offspring(record["offspring"], states),
            read_duration(state, record.get("duration", 1)),
        )
        for state, chance, record in zip(states, chances, records, strict=True)
    ]
    return rows, tuple(rescaled)


def _record(item: object, number: int) -> Mapping[str, object]:
    if isinstance(item, BranchingRow):
        return vars(item)
    if isinstance(item, Mapping) and set(_FIELDS[:-1]) <= item.keys() <= set(_FIELDS):
        return item
    if isinstance(item, list | tuple) and len(item) in (4, 5):
        return dict(zip(_FIELDS, item, strict=False))
    raise InputError(f"row {number} must have a state, a reward, a chance, offspring and perhaps a duration")


def branching_arm(rows: Sequence[BranchingRow]) -> BranchingArm:
    """The states are in the order of their first rows."""
    firsts: dict[str, BranchingRow] = {}
    for row in rows:
        firsts.setdefault(row.state, row)
    if not firsts:
        raise InputError("an arm needs at least one state")
    check_branching_size(len(firsts), sum(1 + len(row.offspring) for row in rows))
    numbers = {state: number for number, state in enumerate(firsts)}
    outcomes: list[list[Outcome]] = [[] for _ in firsts]
    for position, row in enumerate(rows):
        _check_row(position, row, firsts)
        if row.chance:
            outcomes[numbers[row.state]].append(
                Outcome(row.chance, tuple(map(numbers.__getitem__, row.offspring)))
            )
    return BranchingArm(
        tuple(firsts),
        tuple(row.reward for row in firsts.values()),
        tuple(row.duration for row in firsts.values()),
        tuple(map(tuple, outcomes)),
    )


def _check_row(position: int, row: BranchingRow, firsts: Mapping[str, BranchingRow]) -> None:
    first = firsts[row.state]
    if row.reward != first.reward:
        cause = f"state {row.state} has the reward {row.reward} here, but {first.reward} above"
        raise BadRow(position, "reward", cause, "Give its expected reward on each of its rows.")
    if row.duration != first.duration:
        cause = f"state {row.state} has the duration {row.duration} here, but {first.duration} above"
        raise BadRow(position, "duration", cause, "For a longer outcome, go on to a further state.")
    for child in row.offspring:
        if child not in firsts:
            cause = f"state {row.state} has the offspring {child}, which has no row of its own"
            hint = "Give it a row. Spaces stand between offspring, so join a name's words, as in late_trial."
            raise BadRow(position, "offspring", cause, hint)
