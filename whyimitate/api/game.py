"""Two populations that are matched to play a game (Section 11)."""

from __future__ import annotations

from typing import Unpack

from symbolic.dynamics.games import Payoffs, expected_shares, faced, mean_game_step, replicator_step
from symbolic.dynamics.mean import last_shares
from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from symbolic.model.cached import CachedRule, require_few_payoffs
from symbolic.model.population import Population
from symbolic.model.rule import Rule, RuleOptions
from symbolic.model.rule_reading import read_assignments
from whyimitate.api.setting import MAX_ROUNDS, MAX_RUNS, settled
from whyimitate.api.stopping import stoppable
from whyimitate.files.games import read_game
from whyimitate.files.layout import Layout
from whyimitate.results.experiment import Experiment
from whyimitate.results.game import Play, PopulationInPlay
from whyimitate.simulator.games import GameEngine

_ORDINALS = ("first", "second")


@stoppable
@settled()
def game(
    rule: object,
    first: object,
    second: object = None,
    counts: object = None,
    second_counts: object = None,
    *,
    second_rule: object = None,
    second_payoffs: object = None,
    columns: object = None,
    sheet: str | None = None,
    rounds: int = 100,
    runs: int = 100,
    trajectories: bool = False,
    seed: int = 0,
    timeout: float | None = None,
    **options: Unpack[RuleOptions],
) -> Play:
    """Simulate the finite process beside its mean dynamic and the replicator dynamic (24).

    `first` and `second` are the two populations' payoff tables, as paths or arrays, with a row for each
    action of the first. A table of pairs or a Gambit file holds both, and needs no `second`.
    The second population has the first's rule and interval, unless it is given its own.
    """
    rounds, runs = read_whole(rounds, "rounds", 0, MAX_ROUNDS), read_whole(runs, "runs", 1, MAX_RUNS)
    if counts is None or second_counts is None:
        raise InputError("counts and second_counts must say how many of each population play each action")
    with Layout(columns, sheet) as layout:
        named = read_game(first, second, layout)
    rules = _rules(rule, second_rule, second_payoffs, options)
    sides = named.game.sides
    behaviours, populations = zip(
        *map(_read_side, _ORDINALS, rules, sides, (counts, second_counts)), strict=True
    )
    names = [f"{_ORDINALS[k]}: {name}" for k, actions in enumerate(named.actions) for name in actions]
    engine = GameEngine(named.game, behaviours, populations)
    start, seed = populations[0].counts + populations[1].counts, read_whole(seed, "seed")
    step, widths = mean_game_step(named.game, behaviours), [r.interval[1] - r.interval[0] for r in rules]
    experiment = Experiment(engine, step, names, start, populations[0].size, rounds, runs, seed)
    played, mean = experiment.play(trajectories), last_shares(step, experiment.shares, rounds)
    replicated = last_shares(replicator_step(named.game, widths), experiment.shares, rounds)
    one, two = (
        PopulationInPlay(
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
        seed=seed,
        readings=named.readings,
        experiment=experiment,
    )


def _rules(rule: object, second_rule: object, second_payoffs: object, options: RuleOptions) -> list[Rule]:
    """`set` serves both rules, and each takes the values that it mentions."""
    shared = options.copy()
    values = read_assignments(shared.pop("set", None))
    own: RuleOptions = shared if second_payoffs is None else {**shared, "payoffs": second_payoffs}
    if second_rule is None:
        return [Rule.read(rule, **options), Rule.read(rule, **(own | {"set": values}))]
    rules = [Rule.read(rule, **shared), Rule.read(second_rule, **own)]
    if unused := sorted(values.keys() - {*rules[0].parameters, *rules[1].parameters}):
        raise InputError(f"{unused[0]} is given a value, but neither rule mentions it")
    return [r.member({key: values[key] for key in r.parameters if key in values}) for r in rules]


def _read_side(ordinal: str, rule: Rule, payoffs: Payoffs, counts: object) -> tuple[CachedRule, Population]:
    try:
        require_few_payoffs(sum(len(lottery) for row in payoffs for lottery in row), len(payoffs))
        rule.require_imitation()
        return CachedRule(rule, faced(payoffs)), Population.read(counts, len(payoffs))
    except InputError as error:
        hint = error.hint.replace("--payoffs", "--second-payoffs") if ordinal == "second" else error.hint
        raise InputError(f"the {ordinal} population: {error.cause}", error.place, hint) from None
