"""Two populations that are matched to play a game (Section 11)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Unpack

from symbolic.dynamics.games import Payoffs, expected_shares, faced, mean_game_step, replicator_step
from symbolic.dynamics.mean import Step
from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from symbolic.language.reals import Number
from symbolic.model.population import Population
from symbolic.model.rule import Rule, RuleOptions
from whyimitate.api.experiment import MAX_ROUNDS, MAX_RUNS, Experiment, last_shares, read_limited
from whyimitate.api.setting import MAX_CHOICES, SCHEDULES, Remembered, settled
from whyimitate.api.stopping import stoppable
from whyimitate.files.games import read_game
from whyimitate.render.bandits import rule_blocks
from whyimitate.render.document import Block, Document, Heading, Prose, Table, Text, quantity
from whyimitate.render.result import UNSAVED, Result
from whyimitate.simulator.draws import Integers
from whyimitate.simulator.estimate import Estimate
from whyimitate.simulator.games import GameEngine

_ORDINALS = ("first", "second")


@dataclass(frozen=True, kw_only=True)
class Side:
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

    first: Side
    second: Side
    schedule: str = "together"
    rounds: int
    runs: int
    seed: int
    experiment: Experiment = field(metadata=UNSAVED, repr=False, compare=False)
    step: Step = field(metadata=UNSAVED, repr=False, compare=False)

    def document(self) -> Document:
        process = (
            f"Two populations of {self.experiment.size:,} are matched at random in each round. Each player "
            f"samples another of her own population, and compares realized payoffs. "
            + SCHEDULES[self.schedule]
        )
        blocks: list[Block] = [Prose(process), self.experiment.summary()]
        shown: list[int] = []
        for ordinal, side, other in zip(
            _ORDINALS, (self.first, self.second), (self.second, self.first), strict=True
        ):
            blocks += [Heading(f"The {ordinal} population"), *side.blocks(other.actions)]
            offset = 0 if side is self.first else len(other.actions)
            shown += range(offset, offset + (1 if len(side.actions) == 2 else len(side.actions)))
        return Document("A game between two populations", [*blocks, self.experiment.figure(self.step, shown)])

    def table(self) -> Table:
        return self.experiment.table()


@stoppable
def game(
    rule: object,
    first: object,
    second: object,
    counts: object,
    second_counts: object,
    *,
    second_rule: object = None,
    second_payoffs: object = None,
    rounds: int = 100,
    runs: int = 100,
    trajectories: bool = False,
    seed: int = 0,
    timeout: float | None = None,
    **options: Unpack[RuleOptions],
) -> Play:
    """Simulate the finite process beside its mean dynamic and the replicator dynamic (24).

    `first` and `second` are the two populations' payoff tables, as paths or arrays, with a row for each
    action of the first. The second has the first's rule and interval, unless it is given its own.
    """
    rounds, runs = read_limited(rounds, "rounds", 0, MAX_ROUNDS), read_limited(runs, "runs", 1, MAX_RUNS)
    with settled():
        named, rules = read_game(first, second), _rules(rule, second_rule, second_payoffs, options)
        sides = named.game.sides
        behaviours, populations = zip(
            *map(_read_side, _ORDINALS, rules, sides, (counts, second_counts)), strict=True
        )
        names = [
            f"{which}: {name}" for which, side in zip(_ORDINALS, named.actions, strict=True) for name in side
        ]
        engine, start = (
            GameEngine(named.game, behaviours, populations),
            populations[0].counts + populations[1].counts,
        )
        experiment = Experiment(
            engine, names, start, populations[0].size, rounds, runs, read_whole(seed, "seed")
        )
        step, widths = mean_game_step(named.game, behaviours), [r.interval[1] - r.interval[0] for r in rules]
        played, mean = experiment.play(trajectories), last_shares(step, experiment.shares, rounds)
        replicated = last_shares(replicator_step(named.game, widths), experiment.shares, rounds)
        one, two = (
            Side(
                rule=rules[k],
                actions=named.actions[k],
                payoffs=sides[k],
                counts=populations[k].counts,
                next_shares=expected_shares(behaviours[k], sides[k], populations[k], populations[1 - k]),
                final_counts=played.final[:, part].tolist(),
                final_shares=experiment.mean_shares(played.final[:, part]),
                mean_dynamic=mean[part],
                replicator=replicated[part],
                trajectories=None if played.trajectories is None else played.trajectories[:, :, part],
            )
            for k, part in enumerate((slice(len(sides[0])), slice(len(sides[0]), None)))
        )
    return Play(
        first=one,
        second=two,
        rounds=rounds,
        runs=runs,
        seed=experiment.seed,
        experiment=experiment,
        step=step,
    )


def _rules(rule: object, second_rule: object, second_payoffs: object, options: RuleOptions) -> list[Rule]:
    """`set` serves both rules, and each takes the values that it mentions."""
    shared = options.copy()
    values = shared.pop("set", None) or {}
    own: RuleOptions = shared if second_payoffs is None else {**shared, "payoffs": second_payoffs}
    if second_rule is None:
        return [Rule.read(rule, **options), Rule.read(rule, **(own | {"set": values}))]
    rules = [Rule.read(rule, **shared), Rule.read(second_rule, **own)]
    if unused := sorted(values.keys() - {*rules[0].parameters, *rules[1].parameters}):
        raise InputError(f"{unused[0]} is given a value, but neither rule mentions it")
    return [r.member({key: values[key] for key in r.parameters if key in values}) for r in rules]


def _read_side(ordinal: str, rule: Rule, payoffs: Payoffs, counts: object) -> tuple[Remembered, Population]:
    try:
        if (outcomes := sum(len(lottery) for row in payoffs for lottery in row)) ** 2 * len(
            payoffs
        ) > MAX_CHOICES:
            raise InputError(
                f"{outcomes:,} payoffs are past the limit of {MAX_CHOICES:,} for payoffs² × actions"
            )
        return Remembered(rule, faced(payoffs)), Population.read(counts, len(payoffs))
    except InputError as error:
        hint = error.hint.replace("--payoffs", "--second-payoffs") if ordinal == "second" else error.hint
        raise InputError(f"the {ordinal} population: {error.cause}", error.place, hint) from None
