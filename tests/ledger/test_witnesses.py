"""The errata's witnesses, worked out again by a plain enumeration that shares nothing with the model."""

from fractions import Fraction as F
from itertools import product
from math import prod

import pytest

from symbolic.deadline import Deadline
from whyimitate.ledger.catalogue import ENTRIES

COPYING = {
    "max(y - x, 0)": lambda x, y: max(y - x, 0),
    "1 - x": lambda x, y: 1 - x,
    "y": lambda x, y: y,
    "1 - max(x - y, 0)": lambda x, y: 1 - max(x - y, 0),
    "1/2 + (y - x)/2": lambda x, y: (1 + y - x) / 2,
}


def witnesses(key):
    first = ENTRIES[key].examine(Deadline.after(600)).witness
    return [first, *first.get("others", ())]


def rounds(witness, rule):
    """The chance, the arms, the payoffs and the next arms, for every draw, sample and decision."""
    copies, arms = COPYING[str(rule.formula)], witness["arms"]
    in_order = [arm + 1 for arm, count in enumerate(witness["counts"]) for _ in range(count)]
    now = [arms[arm - 1] for arm in witness.get("placement", in_order)]
    size = len(now)
    steps = (1, -1) if witness["sampling"] == "circle" else range(1, size)
    for draws, looks in product(product(*now), product(steps, repeat=size)):
        paid, seen = [payoff for payoff, _ in draws], [(c + step) % size for c, step in enumerate(looks)]
        chance = prod(p for _, p in draws) / len(steps) ** size
        decisions = [
            [(now[d], copies(paid[c], paid[d])), (now[c], 1 - copies(paid[c], paid[d]))]
            for c, d in enumerate(seen)
        ]
        for choices in product(*decisions):
            yield chance * prod(p for _, p in choices), now, paid, [arm for arm, _ in choices]


def changes(witness, rule, realized):
    for chance, now, paid, following in rounds(witness, rule):
        if realized:
            for draws in product(*following):
                yield chance * prod(p for _, p in draws), (sum(x for x, _ in draws) - sum(paid)) / len(now)
        else:
            means = [sum(x * p for arm in state for x, p in arm) for state in (now, following)]
            yield chance, (means[1] - means[0]) / len(now)


def chance_of_rise(witness, rule, *, realized, strictly):
    return sum(
        p for p, change in changes(witness, rule, realized) if change > 0 or (change == 0 and not strictly)
    )


def test_the_variances():
    found = witnesses("schlag.theorem2.iii")
    assert found[0]["variances"] == [F(7, 288), F(1, 48)]
    for witness in found:
        laws = [list(changes(witness, rule, realized=False)) for rule in witness["rules"]]
        variances = [sum(p * v * v for p, v in law) - sum(p * v for p, v in law) ** 2 for law in laws]
        assert variances == witness["variances"]


@pytest.mark.parametrize("key", ["schlag.theorem2.conjecture", "schlag.theorem2.conjecture.weak"])
def test_the_chances_of_a_rise(key):
    for witness in witnesses(key):
        reading = {"realized": "realized" in witness["event"], "strictly": "rises" in witness["event"]}
        ours, theirs = (chance_of_rise(witness, rule, **reading) for rule in witness["rules"])
        assert [ours, theirs] == witness["chances"]
        assert ours < theirs


@pytest.mark.parametrize("realized", [False, True])
@pytest.mark.parametrize("strictly", [False, True])
def test_the_three_coins_refute_every_reading(realized, strictly):
    [witness] = witnesses("schlag.theorem2.conjecture.weak")
    ours, theirs = (
        chance_of_rise(witness, rule, realized=realized, strictly=strictly) for rule in witness["rules"]
    )
    assert ours < theirs


def test_the_covariance():
    [witness] = witnesses("schlag.theorem3.independence-step")
    law = [
        (chance, following[0] != now[0], following[1] != now[1])
        for chance, now, _, following in rounds(witness, *witness["rules"])
    ]
    both = sum(p * a * b for p, a, b in law)
    assert both - sum(p * a for p, a, _ in law) * sum(p * b for p, _, b in law) == witness["covariance"] != 0


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("eq1", ["6/5", "13/10", "4/7", "2/3"]),
        ("whittle.integral", ["1", "2"]),
        ("pandora.retirement", ["2", "4/3"]),
    ],
)
def test_the_lecture_notes_against_values_found_by_hand(name, values):
    [witness] = witnesses(f"valimaki.{name}")
    assert list(map(str, witness["values"].values())) == values
