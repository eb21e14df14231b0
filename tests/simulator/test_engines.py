"""Each engine's whole one-round distribution, against laws that are enumerated exactly."""

import itertools
import math
import tracemalloc
from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import chi2

import whyimitate
from symbolic.dynamics.games import Game
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import switching
from symbolic.model.one_round import next_counts, next_states
from symbolic.model.population import Population
from symbolic.model.rule import Rule
from whyimitate.simulator.cells import Cells
from whyimitate.simulator.draws import Lotteries, split
from whyimitate.simulator.engines import AgentEngine, CountEngine, engine_for
from whyimitate.simulator.estimate import Estimate
from whyimitate.simulator.games import GameEngine
from whyimitate.simulator.in_turn import play_in_turn
from whyimitate.simulator.runs import play

RUNS = 40_000
BANDIT = Bandit(["0:1/2, 1:1/2", "1/4:2/3, 3/4:1/3", "1/2"])
RULES = {
    "better": Rule("imitate-if-better"),
    "mutating": Rule("fermi", set={"beta": 3}, mutation="x/4"),
}
WEIGHTED = [[0, "1/4", "3/4", 0], [1, 0, 0, 0], ["1/2", "1/3", 0, "1/6"], [0, 0, 0, 0]]
UNIFORM = [[0, "1/3", "1/3", "1/3"], [1, 0, 0, 0], ["1/2", 0, 0, "1/2"], ["1/2", 0, "1/2", 0]]
SAMPLINGS = {
    "random": "random",
    "circle": "circle",
    "pairs": "pairs",
    "weighted": WEIGHTED,
    "uniform": UNIFORM,
}


def fits(sample, law):
    """Nothing impossible was drawn, and a chi-squared test passes at one in a million."""
    seen = Counter(map(tuple, sample.tolist()))
    expected = {outcome: float(chance) * len(sample) for outcome, chance in law.items() if chance}
    common = {outcome: count for outcome, count in expected.items() if count >= 5}
    statistic = sum((seen[outcome] - count) ** 2 / count for outcome, count in common.items())
    return seen.keys() <= expected.keys() and chi2.sf(statistic, len(common)) > 1e-6


def one_round(engine):
    return engine.step(np.random.default_rng(0), np.tile(engine.start, (RUNS, 1)))


def tally(seats, arms=3):
    return tuple(seats.count(arm) for arm in range(arms))


def by_counts(law):
    counts = defaultdict(float)
    for seats, chance in law.items():
        counts[tally(seats)] += float(chance)
    return counts


def one_reviser(rule, population, seats=None):
    seats, law = seats or population.individuals, defaultdict(float)
    for c, own in enumerate(seats):
        row = population.sampling.row(c, len(seats))
        law[seats] += (not row) / len(seats)
        for d, sampled in row.items():
            for arm, chance in enumerate(switching(rule, BANDIT, own, seats[d])):
                law[(*seats[:c], arm, *seats[c + 1 :])] += float(sampled * chance) / len(seats)
    return law


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
@pytest.mark.parametrize("sampling", SAMPLINGS.values(), ids=SAMPLINGS)
def test_the_agent_engine_has_the_exact_law(rule, sampling):
    cells, population = Cells(rule, BANDIT), Population.read("2,1,1", 3, sampling)
    assert fits(one_round(AgentEngine(cells, population)), next_states(rule, BANDIT, population))
    assert fits(one_round(AgentEngine(cells, population, together=False)), one_reviser(rule, population))


@pytest.mark.parametrize("sampling", ["circle", WEIGHTED], ids=["circle", "weighted"])
def test_three_revisions_in_turn_have_the_exact_law(sampling):
    rule, population = RULES["mutating"], Population.read("2,1,1", 3, sampling)
    law = {population.individuals: 1.0}
    for _ in range(3):
        law, earlier = defaultdict(float), law
        for seats, chance in earlier.items():
            for following, step in one_reviser(rule, population, seats).items():
                law[following] += chance * step
    engine, rng = AgentEngine(Cells(rule, BANDIT), population, together=False), np.random.default_rng(0)
    assert fits(np.array([play_in_turn(engine, rng, 3, None) for _ in range(3_000)]), by_counts(law))


def test_a_long_run_in_turn_moves_by_the_exact_law():
    rule, population = RULES["mutating"], Population((2, 1, 1))
    engine = engine_for(Cells(rule, BANDIT), population, together=False)
    assert engine.in_turn(rounds=100_000, runs=1)
    runs = play(engine, np.random.default_rng(0), 100_000, 1, keep=True)
    (path,) = runs.trajectories
    assert fits(path[1:][(path[:-1] == (2, 1, 1)).all(axis=1)], by_counts(one_reviser(rule, population)))
    assert (path[-1] == runs.final[0]).all()
    assert (runs.final == play(engine, np.random.default_rng(0), 100_000, 1).final).all()


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
@pytest.mark.parametrize("counts", [(2, 1, 1), (1, 1, 0), (0, 3, 1)])
def test_the_count_engine_has_the_exact_law(rule, counts):
    cells, population = Cells(rule, BANDIT), Population(counts)
    assert fits(one_round(CountEngine(cells, population)), next_counts(rule, BANDIT, population))
    assert fits(one_round(CountEngine(cells, population, False)), by_counts(one_reviser(rule, population)))


def faulty_law(rule, seats, fresh_payoffs, samples_herself):
    """By brute force. With neither fault, it is the true law."""
    law = defaultdict(Fraction)
    for outcomes in itertools.product(*(BANDIT[arm] for arm in seats)):
        choices = []
        for c, (x, _) in enumerate(outcomes):
            others = [d for d in range(len(seats)) if samples_herself or d != c]
            views = [
                (d, *view)
                for d in others
                for view in (BANDIT[seats[d]] if fresh_payoffs else [(outcomes[d][0], 1)])
            ]
            choices.append(
                [
                    sum(q * rule.choice(seats[c], x, seats[d], y, 3)[k] for d, y, q in views) / len(others)
                    for k in range(3)
                ]
            )
        for chosen in itertools.product(range(3), repeat=len(seats)):
            law[tally(chosen)] += math.prod(p for _, p in outcomes) * math.prod(
                map(list.__getitem__, choices, chosen)
            )
    return law


@pytest.mark.parametrize("kind", [CountEngine, AgentEngine])
@pytest.mark.parametrize("faults", [(False, False), (True, False), (False, True)])
def test_the_comparison_would_catch_a_fresh_payoff_or_sampling_oneself(kind, faults):
    rule, population = RULES["better"], Population((2, 1, 1))
    engine = kind(Cells(rule, BANDIT), population)
    law = faulty_law(rule, population.individuals, *faults)
    assert fits(engine.counts(one_round(engine)), law) == (not any(faults))


def test_the_game_engine_has_the_law_of_brute_force():
    game = Game.read([["0:1/2, 1:1/2", 0.2], [0.5, 0.7]], [[0.1, 0.9], ["0:1/3, 1:2/3", 0.4]])
    rules, seats = [Rule("imitate-if-better"), Rule("y")], [(0, 0, 1), (0, 1, 1)]

    def side_law(k, opponents):
        law = defaultdict(Fraction)
        for outcomes in itertools.product(
            *(game.sides[k][a][b] for a, b in zip(seats[k], opponents, strict=True))
        ):
            cells = [(arm, x) for arm, (x, _) in zip(seats[k], outcomes, strict=True)]
            for sampled in itertools.product([1, 2], [0, 2], [0, 1]):
                choices = [rules[k].choice(*cells[c], *cells[d], 2) for c, d in enumerate(sampled)]
                for chosen in itertools.product(range(2), repeat=3):
                    chance = math.prod(map(list.__getitem__, choices, chosen)) / 8
                    law[tally(chosen, 2)] += chance * math.prod(p for _, p in outcomes)
        return law.items()

    law = defaultdict(Fraction)
    for order in itertools.permutations(range(3)):
        first = side_law(0, [seats[1][d] for d in order])
        second = side_law(1, [seats[0][order.index(d)] for d in range(3)])
        for (a, p), (b, q) in itertools.product(first, second):
            law[a + b] += p * q / 6
    assert fits(one_round(GameEngine(game, rules, [Population((2, 1)), Population((1, 2))])), law)


@pytest.mark.parametrize("width", [1, 3, 40])
def test_lotteries_of_any_width(width):
    weights = np.array([1, 3, 0, *np.arange(width) % 3 + (width == 1)], float)
    drawn = Lotteries(weights, [3, width]).draw(np.random.default_rng(0), np.array([0, 1]), (RUNS, 2))
    second = weights[3:] / weights[3:].sum()
    assert fits(drawn, {(a, 3 + b): p * q for a, p in enumerate([0.25, 0.75]) for b, q in enumerate(second)})


def test_an_outcome_of_no_chance_is_never_drawn_among_a_quadrillion():
    rng = np.random.default_rng(0)
    weights = np.hstack([rng.random((2000, 3)), np.zeros((2000, 1))])
    drawn = split(rng, np.full(2000, 10**15), weights)
    assert (drawn.sum(axis=1) == 10**15).all()
    assert not drawn[:, 3].any()


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("sampling", ["random", "circle"])
def test_kept_trajectories_are_those_of_the_same_runs(sampling, together):
    engine = engine_for(Cells(RULES["better"], BANDIT), Population.read("3,3,2", 3, sampling), together)
    kept, plain = (play(engine, np.random.default_rng(1), 400, 50, keep) for keep in (True, False))
    assert (kept.trajectories[:, 0] == (3, 3, 2)).all()
    assert (kept.trajectories.sum(axis=2) == 8).all()
    assert (kept.trajectories[:, -1] == plain.final).all()


def test_memory_does_not_grow_with_the_rounds():
    engine = engine_for(Cells(RULES["mutating"], BANDIT), Population((30, 30, 40)))

    def peak(rounds):
        tracemalloc.start()
        play(engine, np.random.default_rng(0), rounds, 600)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(400) < 1.5 * peak(20)


@pytest.mark.parametrize(
    ("sample", "text"),
    [([1, 2, 3], "2.00 ± 0.58"), ([0.1] * 3, "0.1 ± 0"), ([5], "5"), ([1e200, 3e200], "2.0e+200 ± 1.0e+200")],
)
def test_estimates(sample, text):
    assert str(Estimate.of(np.array(sample, float))) == text


@pytest.mark.parametrize("rare", [0, 1])
def test_one_mutant_among_very_many_spreads_whichever_arm_is_hers(rare):
    arms, counts = [0.5, 0.5], [10**15 - 1] * 2
    arms[rare], counts[rare] = 0.55, 1
    share = whyimitate.simulate("proportional-imitation", arms, counts, runs=4000).final_shares[rare]
    assert abs(share.mean - 1.05**100 / 10**15) < 4 * share.standard_error
