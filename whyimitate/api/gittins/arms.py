"""The finite arms of a bandit, from tables, sequences of rewards, boxes or matrices."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from os import PathLike

from symbolic.errors import InputError, prefixed
from symbolic.gittins.arm import Chain, MarkovArm, box_arm, sequence_arm
from symbolic.gittins.elimination import check_exact_size
from symbolic.gittins.programme import check_arm_count
from symbolic.gittins.reading import read_chance
from symbolic.language.reading import read_fraction, read_list
from whyimitate.api.gittins.tables import read_given
from whyimitate.files.layout import Layout
from whyimitate.results.gittins.wording import in_turn, listed

_TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")


@dataclass(frozen=True)
class DescribedArms:
    arms: tuple[MarkovArm, ...]
    descriptions: tuple[str, ...]
    """What each arm is, and whether any of its rows were rescaled."""


def read_arms(arms: object, sequences: object, boxes: object, layout: Layout) -> DescribedArms:
    """In that order. Each of `arms` is a table's path, (transitions, rewards) or a sequence of rewards."""
    if isinstance(arms, str | PathLike | Mapping):
        arms = [arms]
    given: list[tuple[Callable[[object], tuple[MarkovArm, str]], object]] = [
        *((partial(_any_arm, layout=layout), arm) for arm in read_list(arms, "the arms")),
        *((_sequence, rewards) for rewards in read_list(sequences, "the sequences")),
        *((_box, box) for box in read_list(boxes, "the boxes")),
    ]
    if not given:
        raise InputError("there are no arms", hint="Give tables, or --sequence 2,0 or --box 1/2,4 for each.")
    check_arm_count(len(given))
    read = []
    for number, (reader, value) in enumerate(given, start=1):
        with prefixed(f"arm {number}: "):
            read.append(reader(value))
    return DescribedArms(tuple(arm for arm, _ in read), tuple(words for _, words in read))


def read_pair(value: object, what: str, parts: tuple[str, str]) -> tuple[Fraction, Fraction]:
    items = read_list(value, what)
    if len(items) != 2:
        raise InputError(f"{what} is two numbers, {parts[0]} and {parts[1]}, not {value!r}")
    return read_fraction(items[0], parts[0]), read_fraction(items[1], parts[1])


def _any_arm(value: object, layout: Layout) -> tuple[MarkovArm, str]:
    def from_table(
        transitions: object, rewards: object = None, states: object = None, durations: object = None
    ) -> tuple[MarkovArm, str]:
        given = read_given(transitions, rewards, states, durations, layout, exact=True)
        given.require_single_periods()
        arm, rescaled = given._replace(durations=None).in_fractions()
        source = transitions if isinstance(transitions, str | PathLike) else "a table"
        note = f" (rounding rescaled for state {listed(rescaled)})" if rescaled else ""
        return arm, f"{source}, from state {arm.states[0]}{note}"

    if isinstance(value, PathLike) or (isinstance(value, str) and value.lower().endswith(_TABLE_ENDINGS)):
        return from_table(value)
    match value:
        case Chain():
            return from_table(value.transitions, value.rewards, value.states, value.durations)
        case {"transitions": transitions, "rewards": rewards, **rest}:
            return from_table(transitions, rewards, rest.get("states"), rest.get("durations"))
        case [transitions, rewards] if isinstance(transitions, Iterable) and not isinstance(transitions, str):
            return from_table(transitions, rewards)
    return _sequence(value)


def _sequence(value: object) -> tuple[MarkovArm, str]:
    if isinstance(value, Mapping):
        raise InputError('a dictionary for an arm needs the keys "transitions" and "rewards"')
    items = read_list(value, "a sequence") if isinstance(value, Iterable) else [value]
    if not items:
        raise InputError("a sequence needs at least one reward")
    check_exact_size(len(items))
    rewards = [read_fraction(item, "a reward") for item in items]
    return sequence_arm(rewards), in_turn(rewards)


def _box(value: object) -> tuple[MarkovArm, str]:
    chance, prize = read_pair(value, "a box", ("the chance", "the prize"))
    read_chance(chance, "the chance")
    return box_arm(chance, prize), f"a box that holds {prize} with chance {chance}"
