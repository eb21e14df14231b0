"""Bandits on which the index policy is not optimal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from counterexamples.gittins.failures import MAX_REWARD, MAX_STATES, Departure, Failure
from whyimitate.render.document import Block, Document, Heading, Prose, Table
from whyimitate.results.gittins.wording import departures, in_turn, shown
from whyimitate.results.result import ExitStatus, Result

_TITLES = {
    Departure.SWITCHING_COST: "Switching costs",
    Departure.TWO_PLAYS: "Two plays at once",
    Departure.FINITE_HORIZON: "A finite horizon",
}


@dataclass(frozen=True, kw_only=True)
class IndexFailures(Result):
    kind = "gittins failures"

    failures: tuple[Failure, ...]
    none_found: tuple[Departure, ...]
    """Those with no failure within the limits of the search. A larger bandit may still have one."""
    discount: Fraction

    @property
    def exit_status(self) -> ExitStatus:
        return ExitStatus.UNDECIDED if self.none_found else ExitStatus.HOLDS

    def table(self) -> Table:
        rows = [
            [f.departure, "; ".join(map(in_turn, f.arms)), str(f.optimum), str(f.index_policy)]
            for f in self.failures
        ]
        return Table(["departure", "arms", "optimum", "index_policy"], rows)

    def document(self) -> Document:
        blocks: list[Block] = [
            Prose(
                "Among arms that pay a fixed sequence of whole rewards, each bandit here has the fewest "
                "states, and then the smallest top reward. Ties are broken in the index policy's favour."
            )
        ]
        for failure in self.failures:
            blocks += [Heading(_TITLES[failure.departure]), *failure_blocks(failure, self.discount)]
        for departure in self.none_found:
            limits = f"up to {MAX_STATES} states in all and rewards up to {MAX_REWARD}"
            blocks += [Heading(_TITLES[departure]), Prose(f"Undecided: there is no failure with {limits}.")]
        return Document("Where the index theorem fails", blocks)


def failure_blocks(failure: Failure, discount: Fraction) -> Iterator[Block]:
    setting = departures(failure.switching_cost, failure.plays, failure.horizon)
    free = " (the first pull is free)" if failure.switching_cost else ""
    yield Prose("At the discount ", shown(discount), f"{setting}{free}:")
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
