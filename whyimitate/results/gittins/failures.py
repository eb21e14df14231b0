"""Bandits on which the index policy is not optimal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from counterexamples.gittins.failures import MAX_REWARD, MAX_STATES, Departure, IndexFailure
from counterexamples.gittins.restless import RestlessFailure, UnindexableArm
from symbolic.gittins.restless import RestlessArm
from whyimitate.render.document import Block, Document, Heading, Para, Table
from whyimitate.results.gittins.restless import witness_blocks
from whyimitate.results.gittins.wording import departures, in_turn, shown
from whyimitate.results.result import ExitStatus, Result

_TITLES = {
    Departure.SWITCHING_COST: "Switching costs",
    Departure.TWO_PLAYS: "Two plays at once",
    Departure.FINITE_HORIZON: "A finite horizon",
}
_SMALLEST = Para(
    "Among arms that pay a fixed sequence of whole rewards, each bandit here has the fewest "
    "states, and then the smallest top reward. Ties are broken in the index policy's favour."
)
_RESTLESS_COLUMNS = ("state", "reward", "next if played", "next if resting")


@dataclass(frozen=True, kw_only=True)
class IndexFailures(Result):
    kind = "gittins failures"

    failures: tuple[IndexFailure, ...]
    none_found: tuple[Departure, ...]
    """Those with no failure within the limits of the search. A larger bandit may still have one."""
    not_indexable: UnindexableArm | None = None
    restless: RestlessFailure | None = None
    """These two have their own discount, which is 9/10 if nothing was found at the one that was asked for."""
    discount: Fraction

    @property
    def exit_status(self) -> ExitStatus:
        return ExitStatus.UNDECIDED if self.none_found else ExitStatus.HOLDS

    def table(self) -> Table:
        rows = [
            [f.departure, "; ".join(map(in_turn, f.arms)), str(f.optimum), str(f.index_policy)]
            for f in self.failures
        ]
        if self.restless:
            arms = "; ".join(map(_restless_in_words, self.restless.arms))
            rows.append(["restless", arms, str(self.restless.optimum), str(self.restless.index_policy)])
        return Table(["departure", "arms", "optimum", "index_policy"], rows)

    def document(self) -> Document:
        blocks: list[Block] = [_SMALLEST] if self.failures else []
        for failure in self.failures:
            blocks += [Heading(_TITLES[failure.departure]), *failure_blocks(failure, self.discount)]
        for departure in self.none_found:
            limits = f"up to {MAX_STATES} states in all and rewards up to {MAX_REWARD}"
            blocks += [Heading(_TITLES[departure]), Para(f"Undecided: there is no failure with {limits}.")]
        if self.not_indexable:
            blocks += _unindexable_blocks(self.not_indexable, self.discount)
        if self.restless:
            blocks += _restless_blocks(self.restless)
        return Document("Where the index theorem fails", blocks)


def failure_blocks(failure: IndexFailure, discount: Fraction) -> Iterator[Block]:
    setting = departures(failure.switching_cost, failure.plays, failure.horizon)
    free = " (the first pull is free)" if failure.switching_cost else ""
    yield Para("At the discount ", shown(discount), f"{setting}{free}:")
    arms = zip(failure.arms, failure.indices, strict=True)
    rows = [
        [str(k), in_turn(paid), ", ".join(map(str, indices))] for k, (paid, indices) in enumerate(arms, 1)
    ]
    yield Table(["arm", "pays", "indices"], rows)
    ending = "" if failure.horizon else " for ever"
    policies = [
        ("optimum", failure.optimal_schedule, failure.optimum),
        ("index policy", failure.index_schedule, failure.index_policy),
    ]
    yield Table(
        ["policy", "plays", "exact value"],
        [
            [policy, ", then ".join(" and ".join(map(str, arms)) for arms in schedule) + ending, shown(value)]
            for policy, schedule, value in policies
        ],
    )


def _unindexable_blocks(found: UnindexableArm, asked: Fraction) -> Iterator[Block]:
    yield Heading("A restless arm that is not indexable")
    if found.discount != asked:
        always = 2 * asked <= 1
        yield Para(
            "Up to a discount of 1/2 every arm is indexable." if always else f"None was found at {asked}."
        )
    yield Para("At the discount ", shown(found.discount), ", with no reward while resting:")
    yield Table(_RESTLESS_COLUMNS, _restless_rows(found.arm))
    yield from witness_blocks(found.witness)


def _restless_blocks(failure: RestlessFailure) -> Iterator[Block]:
    yield Heading("Restless arms on which Whittle's index loses")
    yield Para("At the discount ", shown(failure.discount), ", with no reward while resting, from state 1:")
    rows = [
        [str(k), *row, str(index)]
        for k, (arm, indices) in enumerate(zip(failure.arms, failure.indices, strict=True), start=1)
        for row, index in zip(_restless_rows(arm), indices, strict=True)
    ]
    yield Table(["arm", *_RESTLESS_COLUMNS, "Whittle index"], rows)
    values = [["optimum", shown(failure.optimum)], ["index policy", shown(failure.index_policy)]]
    yield Table(["policy", "exact value"], values)


def _restless_rows(arm: RestlessArm) -> list[list[str]]:
    """For an arm that moves without chance."""
    states = arm.active.states
    parts = zip(states, arm.active.rewards, arm.active.transitions, arm.passive.transitions, strict=True)
    return [
        [state, str(reward), states[played.index(1)], states[rested.index(1)]]
        for state, reward, played, rested in parts
    ]


def _restless_in_words(arm: RestlessArm) -> str:
    return ", ".join(
        f"state {state} pays {reward} and goes to {played} or rests to {rested}"
        for state, reward, played, rested in _restless_rows(arm)
    )
