from functools import cache, reduce
from operator import getitem
from pathlib import Path

import pytest

import whyimitate as w

EXAMPLES = Path(__file__).parents[2] / "examples"
MACHINE = EXAMPLES / "machine_serviced.csv", EXAMPLES / "machine_left.csv"
RELAPSING = ([[1, 0, 0], [0, 1, 0], [1, 0, 0]], [0, 1, 2]), ([[1, 0, 0], [1, 0, 0], [0, 1, 0]], [0, 0, 0])
RESULTS = {
    "normal": lambda: w.gittins_normal(1, 2, 3, 0.8, pulls=2),
    "horizon": lambda: w.gittins_bernoulli(1, 2, 1, horizon=9),
    "horizon table": lambda: w.gittins_table(2, 1, horizon=4),
    "shortfall": lambda: w.gittins_compare(priors=["1,1", "1,2"], discount=1, horizon=5),
    "search": lambda: w.gittins_search(["0:1/2, 10:1/2", "2:1/2, 6:1/2"], [1, "1/2"]),
    "tree": lambda: w.gittins_branching(EXAMPLES / "research.csv", 0.9),
    "cells": lambda: w.gittins_branching([(1, 0, 1, 2), (2, 1, 0.5, "2 2"), (2, 1, 0.5, None)], 0.9),
    "job": lambda: w.gittins_indices(EXAMPLES / "repair.csv", discount=1),
    "float job": lambda: w.gittins_indices(EXAMPLES / "repair.csv", discount=0.9, arithmetic="float"),
    "indexable": lambda: w.gittins_restless(*MACHINE, 0.9),
    "float indexable": lambda: w.gittins_restless(*MACHINE, 0.9, arithmetic="float"),
    "witness": lambda: w.gittins_restless(*RELAPSING, 0.9),
    "float witness": lambda: w.gittins_restless(*RELAPSING, 0.9, arithmetic="float"),
    "failures": lambda: w.gittins_failures(under="restless"),
}
result = cache(lambda name: RESULTS[name]())


@pytest.mark.parametrize("name", RESULTS)
def test_results_are_valid(name):
    assert w.recheck(result(name)).valid


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("normal", "mean", "1001/1000"),
        ("normal", "noise", "4"),
        ("normal", "upper", 9.0),
        ("normal", "brackets.1.variance", "1"),
        ("normal", "brackets.2.lower", 0.0),
        ("horizon", "horizon", 10),
        ("horizon", "horizon", None),
        ("horizon table", "horizon", 5),
        ("shortfall", "index_policy", "3"),
        ("search", "indices.1", "6"),
        ("search", "order", [2, 1]),
        ("search", "value", "6"),
        ("search", "fallback", "3"),
        ("tree", "indices.0", "1"),
        ("tree", "rows.0.offspring", ["trial"]),
        ("cells", "indices.0", 0.7),
        ("cells", "lower.1", 1 + 1e-12),
        ("job", "durations.1", "3"),
        ("job", "indices.2", "-1"),
        ("float job", "durations", None),
        ("indexable", "indices.1", "1"),
        ("indexable", "indexable", False),
        ("indexable", "passive.rewards.0", "5"),
        ("float indexable", "indices.0", -0.5),
        ("witness", "witness.state", "2"),
        ("witness", "witness.subsidies.1", "5"),
        ("witness", "witness.advantages.0", "-3"),
        ("witness", "discount", "1/2"),
        ("witness", "indexable", True),
        ("float witness", "witness.subsidies.0", "1/2"),
        ("failures", "not_indexable.discount", "1/2"),
        ("failures", "restless.optimum", "2"),
        ("failures", "restless.indices.0.0", "0"),
    ],
)
def test_altered_results_are_not_valid(name, path, value):
    data = result(name).to_dict()
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
    reduce(getitem, parents, data)[last] = value
    assert w.recheck(data).exit_status == 1


@pytest.mark.parametrize("arithmetic", ["exact", "float"])
def test_indices_claimed_for_an_arm_that_has_none_are_denied(arithmetic):
    data = w.gittins_restless(*RELAPSING, 0.9, arithmetic=arithmetic).to_dict()
    del data["witness"]
    assert w.recheck({**data, "indexable": True, "indices": [0, 1, 2]}).exit_status == 1
