"""The runs of a game between two populations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from symbolic.dynamics.games import Payoffs
from symbolic.language.reals import Number
from symbolic.model.rule import Rule
from whyimitate.render.bandits import rule_blocks
from whyimitate.render.document import Block, Document, Heading, Para, Table, Text, quantity
from whyimitate.results.experiment import Experiment, runs_summary
from whyimitate.results.result import UNSAVED, Result
from whyimitate.results.setting import SCHEDULES
from whyimitate.simulator.draws import Integers
from whyimitate.simulator.estimate import Estimate


@dataclass(frozen=True, kw_only=True)
class PopulationInPlay:
    rule: Rule
    actions: tuple[str, ...]
    payoffs: Payoffs
    """Lotteries, by this population's action and then the opponent's."""
    counts: tuple[int, ...]
    next_shares: list[Number]
    """(22), exactly."""
    final_counts: list[list[int]] = field(repr=False)
    final_shares: list[Estimate]
    mean_dynamic: list[float]
    """The last shares of infinite populations under these rules."""
    replicator: list[float]
    """The last shares under (24), which is the mean dynamic of the dominant rules."""
    trajectories: Integers | None = field(repr=False, compare=False)

    def blocks(self, opposing: Sequence[str]) -> list[Block]:
        means: list[list[Text]] = [
            [action, *(quantity(lottery.mean) for lottery in row)]
            for action, row in zip(self.actions, self.payoffs, strict=True)
        ]
        columns = (
            self.actions,
            self.counts,
            self.next_shares,
            self.final_shares,
            self.mean_dynamic,
            self.replicator,
        )
        rows: list[list[Text]] = [
            [action, f"{count:,}", f"{float(soon):.6g}", str(last), f"{mean:.6g}", f"{replicated:.6g}"]
            for action, count, soon, last, mean, replicated in zip(*columns, strict=True)
        ]
        header = ["action", "players", "expected next share", "last share", "mean dynamic", "replicator (24)"]
        payoffs = Table(["mean payoff", *(f"against {action}" for action in opposing)], means)
        return [*rule_blocks(self.rule), payoffs, Table(header, rows)]


@dataclass(frozen=True, kw_only=True)
class Play(Result):
    kind = "game"

    first: PopulationInPlay
    second: PopulationInPlay
    schedule: str = "together"
    rounds: int
    runs: int
    seed: int
    readings: tuple[str, ...] = field(default=(), metadata=UNSAVED)
    """How the files were read."""
    experiment: Experiment = field(metadata=UNSAVED, repr=False, compare=False)

    def document(self) -> Document:
        process = (
            f"Two populations of {self.experiment.size:,} are matched at random in each round. Each player "
            "samples another of her own population, and compares realized payoffs. "
            + SCHEDULES[self.schedule]
        )
        blocks: list[Block] = [*map(Para, self.readings), Para(process)]
        blocks.append(runs_summary(self.runs, self.rounds, self.seed))
        shown: list[int] = []
        for ordinal, side, other in (("first", self.first, self.second), ("second", self.second, self.first)):
            blocks += [Heading(f"The {ordinal} population"), *side.blocks(other.actions)]
            offset = 0 if side is self.first else len(other.actions)
            shown += range(offset, offset + (1 if len(side.actions) == 2 else len(side.actions)))
        return Document("A game between two populations", [*blocks, self.experiment.figure(shown)])

    def table(self) -> Table:
        return self.experiment.table()
