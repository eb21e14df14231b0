"""Rules that mention the degrees on a graph."""

import random
from fractions import Fraction
from itertools import product

import networkx as nx
import numpy as np
import pytest

import whyimitate
from whyimitate import InputError, check, evaluate, recheck, simulate

PATIENT = 120
REPAIRED = "max(y - x, 0)*min(1, a/b)"
KITE = nx.Graph([(0, 1), (0, 2), (0, 3), (1, 2), (3, 4)])
ARMS = [[(Fraction(3, 10), 1)], [(0, Fraction(3, 5)), (1, Fraction(2, 5))]]
FACTORS = ["min(1, a/b)", "a/max(a, b)", "a/(a + b)", "a/3", "1/b", "1/max(a, b)", "min(1, b/a)", "b/(a + b)"]
SHAPES = ["max(y - x, 0)", "y", "(1 - x)", "y*y", "x", "(y > x)", "y*(1 - x)"]


def by_definition(formula, graph, arms, seats):
    """Equation (3), with nothing from the product."""
    means = [sum(x * p for x, p in arm) for arm in arms]
    gain = 0
    for c, d in graph.to_directed().edges:
        a, b = (Fraction(len(graph[node])) for node in (c, d))
        for (x, p), (y, q) in product(arms[seats[c]], arms[seats[d]]):
            copying = eval(formula, {"x": x, "y": y, "a": a, "b": b})  # noqa: S307
            gain += p * q * copying * (means[seats[d]] - means[seats[c]]) / a
    return gain / len(graph)


@pytest.mark.parametrize("seed", range(14))
def test_generated_rules_against_brute_force(seed):
    draw = random.Random(seed)
    graph = nx.gnm_random_graph(4, draw.randint(3, 5), seed, directed=seed % 7 == 0)
    formula = f"{SHAPES[seed % 7]}*{draw.choice(FACTORS[:4] if graph.is_directed() else FACTORS)}"
    formula = formula.replace("a/b", "a/max(b, 1)")
    result = check(formula, graph=graph, degrees="a,b", timeout=PATIENT)
    if result.verdict == "improving":
        stock = [*ARMS, [(Fraction(2, 5) + Fraction(1, 1000), 1)], [(0, 1)], [(1, 1)]]
        for _ in range(60):
            assert by_definition(formula, graph, stock, draw.choices(range(5), k=4)) >= 0
    else:
        found = result.counterexample
        seats = [found.placement[str(node)] - 1 for node in graph]
        assert by_definition(formula, graph, found.arms, seats) == found.expected_improvement < 0


@pytest.mark.parametrize(
    ("formula", "options", "verdict"),
    [
        (REPAIRED, {}, "improving"),
        ("max(y - x, 0)/max(a, b)", {}, "not_improving"),
        ("max(y - x, 0)*a/b", {}, "not_a_rule"),
        ("min(1, a/b)/(1 + exp(-5*(y - x)))", {}, "not_improving"),
        ("min(1, a/b)/(1 + exp(-5*(y - x)))", {"bandits": "symmetric"}, "improving"),
        ("min(1, a/b)/(1 + exp(-5*(y - x)))", {"bandits": "ordered"}, "improving"),
        ("min(1, b/a)/(1 + exp(-5*(y - x)))", {"bandits": "symmetric"}, "not_improving"),
        ("(y > x)/b", {"bandits": "deterministic"}, "improving"),
        ("(y > x)*min(1, a/b)", {"support": "0,1"}, "improving"),
        (REPAIRED, {"mutation": 0.1}, "not_improving"),
        (f"{REPAIRED}/(i + j)", {"actions": 3}, "improving"),
        (f"{REPAIRED}/i", {"actions": 3}, "not_improving"),
        (f"w*{REPAIRED}", {}, "depends"),
    ],
)
def test_verdicts_are_saved_and_confirmed(tmp_path, formula, options, verdict):
    result = check(formula, graph=KITE, degrees="a,b", timeout=PATIENT, **options)
    assert result.verdict == verdict
    assert str(result)
    result.save(tmp_path / "result.json")
    assert recheck(tmp_path / "result.json").exit_status == 0


def test_a_large_graph_is_proved_for_all_degrees_at_once():
    result = check(REPAIRED, graph=nx.barabasi_albert_graph(300, 2, 0), degrees="a,b", timeout=PATIENT)
    assert (result.verdict, result.theorems) == ("improving", ("extensions.degrees.linear",))
    assert len(result.obligations) == 3


def test_the_repair_by_counts_of_neighbours_does_not_serve_a_weighted_graph():
    graph = nx.Graph([(0, 1, {"weight": 1}), (1, 2, {"weight": 5})])
    assert check(REPAIRED, graph=graph, degrees="a,b", timeout=PATIENT).verdict == "not_improving"
    assert "own_degree" not in str(check("max(y - x, 0)", graph=graph, timeout=PATIENT))


@pytest.mark.parametrize("schedule", ["together", "one-at-a-time"])
def test_evaluation_and_simulation_follow_the_definition(tmp_path, schedule):
    formula, seats = "y*b/(a + b)", [0, 1, 1, 1, 0]
    setting = {"graph": KITE, "degrees": ("a", "b"), "placement": {n: arm + 1 for n, arm in enumerate(seats)}}
    exact, result = by_definition(formula, KITE, ARMS, seats), evaluate(formula, ARMS, **setting)
    assert result.expected_improvement == exact
    result.save(tmp_path / "result.json")
    assert recheck(tmp_path / "result.json").exit_status == 0
    runs = simulate(formula, ARMS, rounds=1, runs=40_000, schedule=schedule, **setting)
    gains = (np.array(runs.final_counts)[:, 1] - 3) / (50 if schedule == "together" else 10)
    assert abs(gains.mean() - exact) < 4 * gains.std() / 200 < abs(exact)


def test_a_free_parameter_gets_its_threshold():
    found = evaluate(
        "min(1, a/b)/(1 + exp(-beta*(y - x)))", ARMS, [2, 3], graph=KITE, degrees="a,b", where="beta > 0"
    )
    assert found.thresholds == pytest.approx([4.8797], abs=1e-4)


def test_a_slight_preference_for_one_end_shows_between_coins_that_are_nearly_the_same():
    formula, path = "max(y - x, 0)**2*a/(30 + b)", nx.path_graph(3)
    found = check(formula, graph=path, degrees="a,b", bandits="symmetric", timeout=PATIENT).counterexample
    seats = [arm - 1 for arm in found.placement.values()]
    assert by_definition(formula, path, found.arms, seats) == found.expected_improvement < 0


def test_names_are_taken_as_code_spells_them(cli):
    formula = "max(pay[j] - pay[i], 0)*min(1, deg[i]/deg[j])"
    names = "--own", "pay[i]", "--other", "pay[j]", "--graph", "examples/scale_free.csv"
    assert cli("check", formula, *names, "--degrees", "deg[i], deg[j]").exit_code == 0
    assert "--degrees" in cli("check", formula, *names).stderr


@pytest.mark.parametrize("factor", ["min(1, k_i/k_j)", "1/max(kx, ky)", "1/deg", "my_degree/her_degree"])
def test_undeclared_degrees_are_named_in_place_of_a_verdict(factor):
    with pytest.raises(InputError, match="--degrees"):
        check(f"y*{factor}", graph=KITE)


def test_constants_are_not_taken_for_degrees():
    assert check("kx*(1 - x) + ky*y + degradation", timeout=PATIENT).verdict == "depends"


@pytest.mark.parametrize(
    "use",
    [
        lambda rule: check(rule),
        lambda rule: evaluate(rule, ARMS, [1, 1]),
        lambda rule: simulate(rule, ARMS, [1, 1]),
        lambda rule: whyimitate.dynamic(rule, ARMS, shares=[0.5, 0.5]),
        lambda rule: whyimitate.counterexamples(rule),
        lambda rule: whyimitate.derive("replicator", rule),
    ],
)
def test_without_a_graph_no_command_takes_the_degrees_for_constants(use):
    with pytest.raises(InputError, match="needs a graph"):
        use(whyimitate.Rule(REPAIRED, degrees="a,b"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"degrees": "a"}, "two names"),
        ({"degrees": "a,a"}, "cannot both"),
        ({"degrees": "a,bb"}, "does not mention bb, and has the unknown name 'b'"),
        ({"degrees": "c,d"}, "neither of the degrees"),
        ({"degrees": "a,b", "set": {"a": 2}}, "stands for a degree"),
        ({"degrees": "a,b", "mutation": "1/a"}, "mutation cannot depend"),
    ],
)
def test_bad_declarations(options, cause):
    with pytest.raises(InputError, match=cause):
        check(REPAIRED, graph=KITE, **options)
