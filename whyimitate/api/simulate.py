"""Many runs of the paper's process."""

from __future__ import annotations

from typing import Unpack

from symbolic.dynamics.continuous import integrated_in
from symbolic.dynamics.in_floats import tabulated
from symbolic.dynamics.mean import last_shares, mean_step, step_of
from symbolic.errors import InputError
from symbolic.language.reading import read_whole
from symbolic.model.bandit import Bandit
from symbolic.model.cached import CachedRule, has_few_payoffs
from symbolic.model.degrees import AveragedOverDegrees
from whyimitate.api.setting import (
    MAX_ROUNDS,
    MAX_RUNS,
    SettingOptions,
    is_together,
    read_setting,
    settled,
)
from whyimitate.api.stopping import stoppable
from whyimitate.results.experiment import Experiment
from whyimitate.results.learning import Learning
from whyimitate.results.simulate import SimulatedRuns, Simulation
from whyimitate.simulator.engines import engine_for
from whyimitate.simulator.panels import cells_for


@stoppable
@settled()
def simulate(
    rule: object,
    arms: object = None,
    counts: object = None,
    *,
    rounds: int = 100,
    runs: int = 100,
    schedule: str = "together",
    compare_means: bool = False,
    trajectories: bool = False,
    seed: int = 0,
    timeout: float | None = None,
    **options: Unpack[SettingOptions],
) -> Simulation | Learning:
    """Play the process out. Each individual gets one payoff in a round, which all who sample her see."""
    together, seed = is_together(schedule), read_whole(seed, "seed")
    rounds, runs = read_whole(rounds, "rounds", 0, MAX_ROUNDS), read_whole(runs, "runs", 1, MAX_RUNS)
    setting = read_setting(rule, arms, counts, options, seed)
    if setting.chances:
        if compare_means or not together:
            raise InputError("--compare-means and --schedule are for a population, not for one learner")
        return Learning.simulated(setting, rounds, runs, seed, trajectories)
    population, is_exact = setting.population("a simulation"), has_few_payoffs(setting.arms)
    exact = CachedRule(setting.rule, setting.arms) if is_exact else setting.rule
    names = [f"arm {name}" for name in setting.arm_names]
    start, size = population.counts, population.size

    integrated = None if is_exact else integrated_in(population, setting.rule, setting.arms)

    def outcome(bandit: Bandit) -> SimulatedRuns:
        behaviour, revising = tabulated(setting.rule, bandit) or exact, 1 if together else 1 / size
        if integrated and not has_few_payoffs(bandit):
            step = mean_step(integrated.switching, revising)
        else:
            mixed = AveragedOverDegrees.placed_at_random(exact, population) if exact.degrees else behaviour
            step = step_of(mixed, bandit, revising)
        engine = engine_for(cells_for(behaviour, bandit, population), population, together)
        experiment = Experiment(engine, step, names, start, size, rounds, runs, seed)
        played = experiment.play(trajectories)
        return SimulatedRuns(
            final_counts=played.final.tolist(),
            final_shares=experiment.mean_shares(played.final),
            mean_dynamic=last_shares(step, population.shares, rounds),
            trajectories=played.trajectories,
            experiment=experiment,
        )

    return Simulation(
        **vars(setting),
        **vars(outcome(setting.arms)),
        schedule=schedule,
        rounds=rounds,
        runs=runs,
        seed=seed,
        error=integrated.error if integrated else None,
        with_mean_payoffs=outcome(Bandit(setting.arms.means)) if compare_means else None,
    )
