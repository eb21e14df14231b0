from fractions import Fraction as F
from itertools import combinations, pairwise, product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from flint import fmpq, fmpq_mat

from tests.gittins.samples import random_arm
from whyimitate import InputError, gittins_failures, gittins_indices, gittins_restless, recheck

EXAMPLES = Path(__file__).parents[2] / "examples"
RELAPSING = ([[1, 0, 0], [0, 1, 0], [1, 0, 0]], [0, 1, 2]), ([[1, 0, 0], [1, 0, 0], [0, 1, 0]], [0, 0, 0])


def rational(value):
    return fmpq(*F(value).as_integer_ratio())


def brute_force(active, passive, discount):
    """The states in which resting is optimal, as a function of the subsidy, and where that can change."""
    size, factor = len(active[1]), rational(discount)
    tables = [
        (fmpq_mat([list(map(rational, row)) for row in p]), list(map(rational, r)))
        for p, r in (active, passive)
    ]
    lines = []  # for each policy: each state's value, as an intercept and a slope
    for rests in product((0, 1), repeat=size):
        system = [[(s == t) - factor * tables[rests[s]][0][s, t] for t in range(size)] for s in range(size)]
        lines.append(
            fmpq_mat(system)
            .solve(fmpq_mat([[tables[rests[s]][1][s], rests[s]] for s in range(size)]))
            .tolist()
        )

    def resting(subsidy):
        values = fmpq_mat([[max(line[s][0] + line[s][1] * subsidy for line in lines)] for s in range(size)])
        play, rest = ([r[s] + factor * (p * values)[s, 0] for s in range(size)] for p, r in tables)
        return {s for s in range(size) if rest[s] + subsidy >= play[s]}

    pairs = (pair for one, other in combinations(lines, 2) for pair in zip(one, other, strict=True))
    return resting, sorted({(a[0] - b[0]) / (b[1] - a[1]) for a, b in pairs if a[1] != b[1]})


def small_arm(seed):
    """Every other one moves without chance, for the sake of ties and relapses."""
    random = Random(seed)
    arms = [random_arm(random, 3) for _ in range(2)]
    sure = [[[int(t == to) for t in range(3)] for to in random.choices(range(3), k=3)] for _ in arms]
    return [
        (moves if seed % 2 else arm.transitions, arm.rewards) for moves, arm in zip(sure, arms, strict=True)
    ]


def test_small_arms_agree_with_trying_every_policy():
    verdicts = []
    for seed in range(400):
        arm, discount = small_arm(seed), F(9, 10) if seed % 3 else F(2, 3)
        found, (resting, kinks) = gittins_restless(*arm, discount), brute_force(*arm, discount)
        subsidies = sorted([*kinks, *((a + b) / 2 for a, b in pairwise(kinks)), kinks[-1] + 1])
        sets = list(map(resting, subsidies))
        assert found.indexable == all(a <= b for a, b in pairwise(sets))
        in_floats = gittins_restless(*arm, discount, arithmetic="float")
        if found.indexable:
            first = [
                next(x for x, rests in zip(subsidies, sets, strict=True) if s in rests) for s in range(3)
            ]
            assert list(map(rational, found.indices)) == first
        for result in (found, in_floats):
            assert result.indexable == found.indexable
            if result.indexable:
                assert result.indices == pytest.approx(found.indices, abs=1e-9)
            else:
                state, (low, high) = int(result.witness.state) - 1, map(rational, result.witness.subsidies)
                assert low < high
                assert state in resting(low) - resting(high)
        verdicts.append(found.indexable)
    assert verdicts.count(False) >= 5


@pytest.mark.parametrize("size", [1, 7, 150, 300])
def test_an_arm_that_stands_still_has_its_gittins_indices(size):
    generator = np.random.default_rng(size)
    moves, rewards = generator.dirichlet(np.full(size, 0.1), size), generator.normal(size=size)
    found = gittins_restless((moves, rewards), (np.eye(size), np.zeros(size)), 0.95)
    assert found.indices == pytest.approx(gittins_indices(moves, rewards, 0.95).indices, abs=1e-10)


def test_large_arms_agree_with_value_iteration():
    generator = np.random.default_rng(0)
    arm = [(generator.dirichlet(np.full(200, 0.05), 200), generator.random(200)) for _ in range(2)]
    found = gittins_restless(*arm, 0.8)
    for state in (0, 77, 199):
        values = np.zeros(200)
        for _ in range(150):
            play, rest = (rewards + 0.8 * moves @ values for moves, rewards in arm)
            values = np.maximum(play, rest + found.indices[state])
        assert play[state] - rest[state] == pytest.approx(found.indices[state], abs=1e-10)


def test_a_relapse_inside_a_large_arm_is_found_and_confirmed():
    generator, arm = np.random.default_rng(1), []
    for small_moves, small_rewards in RELAPSING:
        moves, rewards = generator.dirichlet(np.ones(250), 250), generator.random(250)
        moves[:3], rewards[:3] = np.pad(small_moves, ((0, 0), (0, 247))), small_rewards
        arm.append((moves, rewards))
    found = gittins_restless(*arm, 0.9)
    assert (found.indexable, found.witness.state, found.exit_status) == (False, "3", 1)
    assert recheck(found).valid


def test_the_age_of_information_has_its_known_index():
    """A cost of 1 for each period since the last update gives the index h(h + 1)/2 (Kadota et al. 2018)."""
    ages = range(1, 11)
    costs = [-age for age in ages]
    update, wait = (
        [[int(to == after(age)) for to in ages] for age in ages]
        for after in (lambda _: 1, lambda h: min(h + 1, 10))
    )
    found = gittins_restless((update, costs), (wait, costs), "1 - 1e-12")
    assert found.indices[:9] == pytest.approx([h * (h + 1) / 2 for h in range(1, 10)], abs=1e-8)


def test_the_tables_are_matched_by_the_states_names(tmp_path):
    (tmp_path / "left.csv").write_text(
        "state,reward,broken,good,worn\nbroken,0,1,0,0\ngood,4,0,.7,.3\nworn,3,.4,0,.6"
    )
    active = EXAMPLES / "machine_serviced.csv"
    expected = gittins_restless(active, EXAMPLES / "machine_left.csv", 0.9).indices
    assert gittins_restless(active, tmp_path / "left.csv", 0.9).indices == expected
    (tmp_path / "left.csv").write_text("state,reward,a,b,c\na,0,1,0,0\nb,4,0,1,0\nc,3,0,0,1")
    with pytest.raises(InputError, match=r"state good is in .*machine_serviced\.csv, but not in"):
        gittins_restless(active, tmp_path / "left.csv", 0.9)


def test_the_failures_are_real():
    found = gittins_failures("9/10", under="restless")
    arm, witness = found.not_indexable.arm, found.not_indexable.witness
    resting, _ = brute_force(
        *((part.transitions, part.rewards) for part in (arm.active, arm.passive)), F(9, 10)
    )
    assert int(witness.state) - 1 in resting(rational(witness.subsidies[0])) - resting(
        rational(witness.subsidies[1])
    )
    # The best policy earns 1 in every period but the first, and Whittle's only in every other.
    assert (found.restless.optimum, found.restless.index_policy) == (9, F(9, 10) / (1 - F(81, 100)))
    assert gittins_failures("1/2", under="restless").not_indexable.discount == F(9, 10)


@pytest.mark.parametrize("arithmetic", ["exact", "float"])
@pytest.mark.parametrize(
    ("passive", "discount", "message"),
    [
        (([[1, 0], [0.9, 0.9]], [0, 0]), 0.5, "in the passive table, the row of state 2 sums to 1.8"),
        (([[1]], [0]), 0.5, "active table has 2 states, but the passive one 1"),
        (np.eye(2), 0.5, "the passive table must be a path, or a pair"),
        ((np.eye(2), ["a", 0]), 0.5, "name"),
        ((np.eye(2), [0, 0]), 1, "below 1"),
    ],
)
def test_bad_input(passive, discount, message, arithmetic):
    with pytest.raises(InputError, match=message):
        gittins_restless(([[0, 1], [1, 0]], [1, 2]), passive, discount, arithmetic=arithmetic)


def test_what_floats_cannot_tell_is_left_to_fractions():
    arm = [tuple(np.array(part, dtype=float) for part in table) for table in RELAPSING]
    assert gittins_restless(*arm, 0.9).arithmetic == "float"
    assert gittins_restless(*arm, 0.999999).arithmetic == "exact"
    large = np.eye(201), np.zeros(201)
    with pytest.raises(InputError, match=r"above 0\.9999 needs fractions, but 201 states"):
        gittins_restless(large, large, 0.999999)
