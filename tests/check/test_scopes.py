"""Narrower classes of bandits, and networks."""

from fractions import Fraction
from itertools import permutations, product

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic.model.bandit_class import BanditClass
from symbolic.model.improvement import expected_improvement
from symbolic.model.population import MatrixSampling, Population
from whyimitate import Bandit, InputError, Rule, check, evaluate, strategies

PATIENT = 120
THREE_POINT_NOISE = "(1 if 0.25 < y-x < 0.3 or 0.55 < y-x < 0.6 else 1/3) if y > x else 0"
HUMP = "4*max(y-x,0)*(1-max(y-x,0))"
STAR, CYCLE = nx.star_graph(3), nx.cycle_graph(3, nx.DiGraph)


@pytest.mark.parametrize(
    ("formula", "options", "verdict"),
    [
        ("imitate-if-better", {"bandits": "ordered"}, "improving"),
        ("imitate-if-better", {"bandits": "common-noise"}, "improving"),
        ("imitate-if-better", {"support": "0,1"}, "improving"),
        ("imitate-if-better", {"support": "0,1/2,1"}, "not_improving"),
        ("1/(1+exp(-10*(y-x)))", {"bandits": "ordered"}, "improving"),
        (HUMP, {"bandits": "deterministic"}, "improving"),
        (HUMP, {"bandits": "ordered"}, "not_improving"),
        (HUMP, {"bandits": "ordered", "support": [0, 0.25, 0.5]}, "improving"),
        ("1 if 0 < y-x < 1/4 else 0", {"bandits": "common-noise"}, "not_improving"),
        (THREE_POINT_NOISE, {"bandits": "common-noise"}, "not_improving"),
        ("1 if x < 1/2 or x > 3/4 else 0", {"bandits": "deterministic"}, "not_improving"),
        ("1/2 if j == 1 else 0", {"bandits": "ordered", "actions": 2}, "not_improving"),
        ("y", {"bandits": "deterministic", "mutation": 0.1}, "not_improving"),
        ("y", {"bandits": "deterministic", "mutation": "0.1 if x == y == 0 else 0"}, "undecided"),
    ],
)
def test_classes(formula, options, verdict):
    result = check(formula, timeout=PATIENT, **options)
    assert result.verdict == verdict
    assert str(result)
    if verdict == "not_improving":
        assert BanditClass(result.bandits, result.support).contains(result.counterexample.arms)


@pytest.mark.parametrize(
    ("arms", "classes"),
    [
        ([0, 1], {"deterministic", "common-noise", "ordered"}),
        (["0:1/3, 1/2:2/3", "1/4:1/3, 3/4:2/3"], {"common-noise", "ordered"}),
        (["0:1/2, 1:1/2", "0:1/3, 1:2/3"], {"ordered"}),
        ([0.5, "0:1/3, 1:2/3"], set()),
    ],
)
def test_membership(arms, classes):
    names = ("deterministic", "common-noise", "ordered")
    assert {name for name in names if BanditClass(name).contains(Bandit(arms))} == classes


@settings(max_examples=25)
@given(strategies.rules())
def test_sure_payoffs_against_brute_force(rule):
    support = [Fraction(k, 3) for k in range(4)]
    harmed = any(
        expected_improvement(rule, Bandit(arms), Population((1, 1))) < 0 for arms in product(support, support)
    )
    result = check(rule, bandits="deterministic", support=support, timeout=PATIENT)
    assert result.verdict == ("not_improving" if harmed else "improving")


def test_what_still_holds_is_said():
    assert check("imitate-if-better", timeout=PATIENT).still_holds == (
        "deterministic",
        "common-noise",
        "ordered",
        "symmetric",
    )
    assert check(HUMP, timeout=PATIENT).still_holds == ("deterministic",)
    assert check("max(x-y,0)", timeout=PATIENT).still_holds == ()
    assert check("y", mutation=0.1, timeout=PATIENT).still_holds == ("without mutation",)
    assert check("y", mutation=0.1, graph=STAR, timeout=PATIENT).still_holds is None


def test_one_payoff_in_two_spellings_counts_once():
    result = check("y^2", support="0, 1/3, sqrt(3+2*sqrt(2))-sqrt(2)-2/3, 1", timeout=PATIENT)
    assert (result.verdict, len(result.support)) == ("not_improving", 3)


def test_numbers_longer_than_python_prints():
    result = check("0.99995^1000*max(y-x,0)", timeout=PATIENT)
    assert result.sigma == Fraction("0.99995") ** 1000
    assert "about 0.9512" in str(result)
    assert len(result.to_dict()["sigma"]) > 8000


@pytest.mark.parametrize(
    ("formula", "graph", "options", "verdict"),
    [
        ("max(y-x,0)", nx.petersen_graph(), {}, "improving"),
        ("imitate-if-better", nx.petersen_graph(), {}, "not_improving"),
        ("y", nx.cycle_graph(5), {"mutation": 0.1}, "not_improving"),
        ("max(y-x,0)", STAR, {}, "not_improving"),
        ("1", STAR, {}, "not_improving"),
        ("1e-9 if x == y == 1 else 0", STAR, {}, "not_improving"),
        ("0", STAR, {}, "improving"),
        ("max(y-x,0)", nx.DiGraph([(0, 1)]), {}, "not_improving"),
        ("max(y-x,0)", CYCLE, {}, "not_improving"),
        ("max(y-x,0)", CYCLE, {"actions": 2}, "improving"),
        ("local-update", CYCLE, {}, "improving"),
        ("k*max(y-x,0)", STAR, {}, "depends"),
        ("imitate-if-better", STAR, {"bandits": "deterministic"}, "improving"),
        ("fermi", STAR, {"bandits": "deterministic", "set": {"beta": 10}}, "not_improving"),
        ("max(y-x,0)", STAR, {"bandits": "common-noise"}, "not_improving"),
        ("p*(y>x)", STAR, {"bandits": "deterministic", "where": "0 <= p <= 1"}, "improving"),
    ],
)
def test_networks(formula, graph, options, verdict):
    result = check(formula, graph=graph, timeout=PATIENT, **options)
    assert result.verdict == verdict
    assert str(result)
    if verdict != "improving":
        assert set(result.counterexample.placement) == set(map(str, graph))


@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_proportional_imitation_is_safe_exactly_on_graphs_that_are_regular_piece_by_piece(seed):
    graph = nx.gnm_random_graph(6, 3 + seed % 12, seed)
    regular = all(graph.degree[a] == graph.degree[b] for a, b in graph.edges)
    result = check("max(y-x,0)", graph=graph, timeout=PATIENT)
    assert result.verdict == ("improving" if regular else "not_improving")
    if found := result.counterexample:
        arm = {node: found.arms[found.placement[str(node)] - 1] for node in graph}
        gains = (
            p * q * max(y - x, 0) * (arm[d].mean - arm[c].mean) / graph.degree[c]
            for c in graph
            for d in graph[c]
            for (x, p), (y, q) in product(arm[c], arm[d])
        )
        assert sum(gains) / 6 == found.expected_improvement < 0


@given(strategies.bandits(min_arms=3, max_arms=3), st.lists(st.integers(0, 2), min_size=4, max_size=4))
def test_an_affine_rule_is_safe_on_a_directed_cycle(bandit, seats):
    cycle = MatrixSampling(tuple({(c + 1) % 4: Fraction(1)} for c in range(4)))
    assert expected_improvement(Rule("y/2 - x/5 + 1/4"), bandit, Population.placed(seats, 3, cycle)) >= 0


def test_no_rule_is_called_dominant_where_proposition_1_does_not_apply():
    seated = Population.placed(
        range(3), 3, MatrixSampling(tuple({(c + 1) % 3: Fraction(1)} for c in range(3)))
    )
    bandits = [Bandit(arms) for arms in permutations([0, 0.5, 1])]
    leads = [
        expected_improvement(Rule("y*(1 - x)"), bandit, seated)
        - expected_improvement(Rule("y"), bandit, seated)
        for bandit in bandits
    ]
    assert max(leads) > 0
    result = check("y", graph=CYCLE, timeout=PATIENT)
    assert (result.verdict, result.dominance) == ("improving", None)
    assert check("y", graph=CYCLE, actions=2, timeout=PATIENT).dominance == "dominant"


def test_a_family_under_unequal_attention_does_not_cite_theorem_1():
    result = check("a*y", graph=STAR, timeout=PATIENT)
    assert str(result.region) == "a == 0"
    assert result.method.startswith("Nobody ever switches")


@pytest.mark.parametrize(
    ("formula", "options", "blamed"),
    [
        ("y", {"mutation": 0.1}, ["neither played"]),
        ("(k == j)*x + (k == i)*(1 - x)", {"general": True, "actions": 2}, []),
        ("x", {"mutation": "(i != j)/10", "actions": 2}, []),
        ("1 if y < x else 0", {"graph": STAR}, []),
        ("y", {"graph": STAR}, ["watched more"]),
    ],
)
def test_the_reason_given_is_the_cause_of_the_harm(formula, options, blamed):
    text = " ".join(str(check(formula, bandits="deterministic", timeout=PATIENT, **options)).split())
    assert [cause for cause in ("neither played", "watched more") if cause in text] == blamed


@pytest.mark.parametrize("options", [{"graph": STAR}, {"mutation": 0.1}])
def test_what_still_holds_within_a_class_is_not_said_of_every_bandit(options):
    result = check("y^2", bandits="deterministic", timeout=PATIENT, **options)
    assert "Still holds among bandits with sure payoffs:" in str(result)


def test_the_repair_covers_a_mutation_that_copies():
    result = check("y", mutation="(i != j)/10", actions=2, graph=STAR, timeout=PATIENT)
    assert "copying someone, mutation included, by" in str(result)


def test_a_support_outside_the_interval_is_refused():
    with pytest.raises(InputError, match="payoff 2, outside"):
        check("y", support="0,2")


def test_counts_on_a_graph_are_placed_by_the_seed():
    def placed(seed, counts=(2, 7)):
        return evaluate("y", [0, 1], counts=counts, graph=nx.path_graph(9), seed=seed).placement

    assert sorted(placed(1).values()) == [1] * 2 + [2] * 7
    assert placed(1) == placed(1) != placed(2)
    with pytest.raises(InputError, match="sum to 4, but the graph has 9"):
        placed(0, (2, 2))


def test_a_rule_for_two_payoffs_needs_their_support():
    with pytest.raises(InputError, match="--support 0,1"):
        check("y == 1 and x == 0")
    assert check("y == 1 and x == 0", support="0,1").verdict == "improving"
    assert check("y >= 1 and x <= 0").verdict == "not_improving"
    assert check("1 if x == 0 and y == 1 else max(y - x, 0)/2").verdict == "not_improving"
