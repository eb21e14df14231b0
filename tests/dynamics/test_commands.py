import csv
import json
import math
import pickle
from fractions import Fraction
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import brentq

from symbolic.model.improvement import expected_improvement
from symbolic.model.population import Population
from symbolic.model.variance import variance
from whyimitate import InputError, dynamic, evaluate, game, simulate
from whyimitate.files.networks import read_network

EXAMPLES = Path(__file__).parents[2] / "examples"
TRAP = ["0.3", "0:0.6, 1:0.4"]
ARMS = ["--arm", TRAP[0], "--arm", TRAP[1]]
PENNIES = [[1, 0], [0, 1]], [[0, 1], [1, 0]]
PENALTY = ["--first", EXAMPLES / "kicker.csv", "--second", EXAMPLES / "keeper.csv"]


def test_evaluate_gives_the_figures_worked_out_by_hand(cli):
    result = cli(
        "evaluate",
        "imitate-if-better",
        "--arm",
        "1/2",
        "--arm",
        "0:1/3, 2/3:2/3",
        "--counts",
        "1,1",
        "--json",
    )
    data = json.loads(result.stdout)
    # Everybody ends on arm 2 with chance 2/3, and otherwise on arm 1, whose mean is 1/18 higher.
    assert data["expected_improvement"] == "-1/108"
    assert Fraction(data["variance"]) == Fraction(2, 9) / 18**2
    assert (data["favoured"], data["switching"][0][1], result.exit_code) == (2, ["1/3", "2/3"], 0)


def test_a_variance_too_long_to_write_out_is_a_float():
    arms = [{n / 10: 0.2 for n in range(start, 10, 2)} for start in (0, 1)]
    result = evaluate("fermi", arms, (2, 3), set={"beta": 3})
    assert result.variance == pytest.approx(
        float(variance(result.rule, result.arms, result.state)), rel=1e-12
    )
    assert isinstance(result.variance, float)


def test_evaluate_in_an_infinite_population():
    result = evaluate("proportional-imitation", TRAP, shares=[0.25, 0.75])
    assert (result.expected_improvement, result.variance) == (Fraction(3, 16) / 100, None)


def test_on_a_star_proportional_imitation_favours_the_worse_arm():
    result = evaluate(
        "proportional-imitation", TRAP, graph=nx.star_graph(3), placement={0: 1, 1: 2, 2: 2, 3: 2}
    )
    assert result.expected_improvement == (Fraction(7, 25) - 3 * Fraction(9, 50)) / 4 / 10
    assert "although another has a higher mean" in " ".join(str(result).split())
    assert result.to_dict()["graph"]["1"] == {"0": "1"}


def test_a_graph_with_long_weights_gets_floats_that_match_the_exact_figures(cli, tmp_path):
    graph, rng = nx.barabasi_albert_graph(120, 2, seed=1), np.random.default_rng(1)
    nx.set_edge_attributes(graph, {edge: rng.random() for edge in graph.edges}, "weight")
    seats = [node % 2 for node in graph]
    where = {"graph": graph, "placement": [arm + 1 for arm in seats]}
    result = evaluate("proportional-imitation", TRAP, **where)
    exact = result.rule, result.arms, Population.placed(seats, 2, read_network(graph).sampling)
    assert result.expected_improvement == pytest.approx(float(expected_improvement(*exact)), rel=1e-12)
    assert result.variance == pytest.approx(float(variance(*exact)), rel=1e-12)
    assert isinstance(result.expected_improvement, float)
    assert "approximate" in str(result)
    assert evaluate("never-switch", TRAP, **where).variance == 0
    result.save(tmp_path / "saved.json")
    assert cli("recheck", tmp_path / "saved.json").exit_code == 0


def test_mean_payoffs_turn_a_hopeless_mutant_into_a_favourite():
    result = evaluate(
        "fermi", TRAP, (99, 1), set={"beta": 10}, fixation=True, schedule="one-at-a-time", compare_means=True
    )
    assert result.fixation[1] == pytest.approx(8.9e-14, rel=0.01)
    assert result.with_mean_payoffs.fixation[1] == pytest.approx(1 - math.exp(-1))
    assert result.expected_improvement < 0 < result.with_mean_payoffs.expected_improvement
    run = simulate("fermi", TRAP, (50, 50), set={"beta": 10}, compare_means=True)
    assert run.final_shares[0].mean > 0.9 > 0.1 > run.with_mean_payoffs.final_shares[0].mean


def test_a_chain_that_never_absorbs_is_reported_as_that(cli):
    assert "never absorbs" in cli("evaluate", "1", *ARMS, "--counts", "1,1", "--fixation").stdout


def test_the_threshold_of_fermi_is_the_root_of_net_switching():
    root = brentq(lambda beta: 0.4 * math.tanh(0.35 * beta) - 0.6 * math.tanh(0.15 * beta), 1, 10)
    assert evaluate("fermi", TRAP, (1, 1), where="beta > 0").thresholds == [pytest.approx(root)]


def test_a_scan_finds_jumps_and_where_the_formula_is_a_rule():
    result = evaluate("threshold", TRAP, (1, 1), where="t >= 0")
    assert result.thresholds == [0.3]
    assert [(s.low, s.effect) for s in result.stretches] == [(0, "falls"), (0.3, "rises"), (0.7, "stays")]
    result = evaluate("k*max(y - x, 0)", TRAP, (1, 1))
    assert result.thresholds == []
    assert [(s.low, s.high) for s in result.stretches if s.effect == "rises"] == [(0, pytest.approx(1 / 0.7))]


def test_a_seed_repeats_the_runs_which_differ_from_each_other():
    first, second, other = (
        simulate("y", TRAP, (50, 50), rounds=5, runs=200, seed=seed) for seed in (0, 0, 1)
    )
    assert first.final_counts == second.final_counts != other.final_counts
    assert len(set(map(tuple, first.final_counts))) > 10


def test_the_schedule_matters_and_is_named():
    together, in_turn = (
        simulate("1", TRAP, (1, 1), rounds=1, schedule=s) for s in ("together", "one-at-a-time")
    )
    assert set(map(tuple, together.final_counts)) == {(1, 1)}
    assert set(map(tuple, in_turn.final_counts)) == {(2, 0), (0, 2)}
    assert "together" in str(together)
    assert "one at a time" in " ".join(str(in_turn).split())


@pytest.mark.parametrize(
    ("schedule", "size", "rounds"), [("together", 10**9, 20), ("one-at-a-time", 400, 1200)]
)
def test_a_large_population_follows_the_mean_dynamic(schedule, size, rounds):
    run = simulate(
        "imitate-if-better", TRAP, (size // 2, size // 2), rounds=rounds, schedule=schedule, mutation=0.1
    )
    share = run.final_shares[0]
    assert abs(share.mean - run.mean_dynamic[0]) < 4 * share.standard_error < 0.02 < share.mean - 0.5


def test_the_csv_holds_the_runs_that_were_reported(cli, tmp_path):
    file = tmp_path / "runs.csv"
    result = cli(
        "simulate", "y", *ARMS, "--counts", "5,5", "--rounds", 3, "--runs", 4, "--json", "--output", file
    )
    header, *rows = csv.reader(file.read_text().splitlines())
    assert header == ["run", "round", "arm 1", "arm 2"]
    assert [list(map(int, row[2:])) for row in rows if row[1] == "3"] == json.loads(result.stdout)[
        "final_counts"
    ]


def test_under_dominant_rules_a_game_follows_the_replicator():
    first, second = [[3, "0:1/2, 4:1/2"], [5, 1], [0, 4]], [[0.2, 0.9], [1, 0], ["0:1/4, 1:3/4", 0.5]]
    play = game(
        "proportional-imitation", first, second, ("2e7", "3e7", "5e7"), ("6e7", "4e7"),
        payoffs="0..5", second_payoffs="0..1", second_rule="1 - x", rounds=15, runs=10,
    )  # fmt: skip
    a, b = np.array([[3, 2], [5, 1], [0, 4]]), np.array([[0.2, 0.9], [1, 0], [0.75, 0.5]])
    p, q = np.array([0.2, 0.3, 0.5]), np.array([0.6, 0.4])
    for _ in range(15):
        p, q = p * (1 + (a @ q - p @ a @ q) / 5), q * (1 + p @ b - p @ b @ q)
    for side, shares in ((play.first, p), (play.second, q)):
        assert side.replicator == pytest.approx(shares)
        assert side.mean_dynamic == pytest.approx(shares)
        assert [share.mean for share in side.final_shares] == pytest.approx(shares, abs=1e-3)


def test_a_game_compares_realized_payoffs():
    play = game(
        "imitate-if-better", [[TRAP[0]] * 2, [TRAP[1]] * 2], PENNIES[1], (1, 1), (1, 1), rounds=1, runs=4000
    )
    assert play.first.next_shares == [Fraction(3, 5), Fraction(2, 5)]
    assert play.first.final_shares[0].mean == pytest.approx(0.6, abs=0.03)
    assert play.first.replicator[0] < 0.5 < play.first.mean_dynamic[0]


def test_two_players_of_one_population_never_share_an_opponent():
    # Of the two matchings, one pays both 1 and the other pays both 0.
    play = game("1 if y > x and i == 1 else 0", *PENNIES, (1, 1), (1, 1), actions=2, rounds=1)
    assert play.first.next_shares == [Fraction(1, 2)] * 2


def test_each_rule_of_a_game_takes_the_values_that_it_mentions():
    play = game("fermi", *PENNIES, (1, 1), (1, 1), second_rule="s*y", set={"beta": 2, "s": 0.5}, rounds=0)
    assert (play.first.rule.fixed.keys(), play.second.rule.fixed.keys()) == ({"beta"}, {"s"})
    with pytest.raises(InputError, match="set must map names to values"):
        game("fermi", *PENNIES, (1, 1), (1, 1), second_rule="y", set="beta=2")


RESULTS = {
    "evaluate": lambda: evaluate("fermi", TRAP, (2, 2), set={"beta": 1}, fixation=True),
    "simulate": lambda: simulate("y", [*TRAP, 0.5], (2, 2, 2), sampling="circle", runs=1, trajectories=True),
    "phase line": lambda: dynamic("y", TRAP),
    "simplex": lambda: dynamic("y", [*TRAP, 0.5]),
    "game": lambda: game("y", *PENNIES, (2, 2), (1, 3), rounds=5, trajectories=True),
}


@pytest.mark.parametrize("name", RESULTS)
def test_results_can_be_saved_and_sent_to_another_process(name, tmp_path):
    result = RESULTS[name]()
    assert pickle.loads(pickle.dumps(result)).to_json() == result.to_json()
    result.save(tmp_path / "result.csv")
    result.save(tmp_path / "result.html")
    assert ("<img" in (page := (tmp_path / "result.html").read_text()) or "<svg" in page) == (
        name != "evaluate"
    )


@pytest.mark.parametrize("command", ["evaluate", "simulate"])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--arm", "0:0.5, 1:0.4", "--arm", 0, "--counts", "1,1"], "sum to 9/10"),
        (["--arm", 7, "--arm", 0, "--counts", "1,1"], "arm 1 pays 7, outside [0, 1]"),
        ([*ARMS, "--counts", "1,2,3"], "3 entries (1,2,3), but the bandit has 2 arms"),
        ([*ARMS, "--counts", "1,0"], "at least 2 individuals, not 1"),
        ([*ARMS, "--counts", "1,-2"], "not -2"),
        ([*ARMS, "--counts", "1,2", "--sampling", "pairs"], "even number"),
        ([*ARMS, "--counts", "1,1", "--actions", 3], "for 3 actions"),
        ([*ARMS, "--counts", "1,1", "--graph", EXAMPLES / "friends.csv"], "the graph has 5 nodes"),
        ([*ARMS, "--counts", "1,1", "--directed"], "need a --graph"),
        ([*ARMS, "--counts", "1,1", "--bandit", EXAMPLES / "bandit.csv"], "given twice"),
        (ARMS, "Give --counts"),
        (["--counts", "1,1"], "no bandit"),
    ],
)
def test_bad_input_is_named(cli, command, arguments, message):
    result = cli(command, "y", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["simulate", "y", *ARMS, "--counts", "1,1", "--runs", "1e9"], "limit of 1,000,000"),
        (["simulate", "y", *ARMS, "--counts", "1e9,1", "--sampling", "circle"], "limit of 10,000,000"),
        (["simulate", "y", *ARMS, "--counts", "1,1", "--runs", "1e6", "--rounds", "1e6"], "draws"),
        (["simulate", "y", *ARMS, "--counts", "1,1", "--runs", "1e6", "--trajectories"], "keeping"),
        (["simulate", "fermi", *ARMS, "--counts", "1,1"], "--set beta"),
        (["evaluate", "y - x", *ARMS, "--counts", "1,1"], "--clip"),
        (["evaluate", "y", *ARMS, "--shares", "1,0", "--fixation"], "finite population"),
        (["evaluate", "s*y", *ARMS, "--counts", "1,1", "--where", "s > 1 and s < 0"], "no value of s"),
        (["game", "y", *PENALTY, "--counts", "1,1", "--second-counts", "1,2"], "not 2 and 3"),
        (
            ["game", "y", *PENALTY, "--counts", "1,1", "--second-counts", "1,1", "--second-payoffs", "1..2"],
            "second",
        ),
    ],
)
def test_what_cannot_be_done_is_refused(cli, arguments, message):
    result = cli(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_bandit_of_too_many_payoffs_is_refused():
    with pytest.raises(InputError, match="Round the payoffs"):
        evaluate("y", [0, {n / 1000: 0.001 for n in range(1000)}], (1, 1), fixation=True)


def test_too_many_trajectories_for_a_file_are_refused_before_any_is_played(cli, tmp_path, monkeypatch):
    monkeypatch.delattr("whyimitate.results.experiment.play")
    run = cli("simulate", "y", *ARMS, "--counts", "5,5", "--rounds", 10**6, "--output", tmp_path / "runs.csv")
    assert (run.exit_code, "past the limit" in run.stderr) == (2, True)


def test_a_bound_too_large_for_a_float_does_not_stop_the_scan():
    result = evaluate("min(1, k*max(y - x, 0))", TRAP, (1, 1), where="0 < k < 1e400")
    # The sure player's chance is capped at 2/5, and the other's reaches that when 3/5 × 0.3k does.
    assert result.thresholds == pytest.approx([20 / 9])
