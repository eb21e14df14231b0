import math
import random
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings

from symbolic.dynamics.absorption import absorb
from symbolic.dynamics.fixation import fixation
from symbolic.dynamics.rounds import AnyRound, TwoArmRound
from symbolic.errors import InputError
from symbolic.model.bandit import Bandit
from symbolic.model.one_round import next_counts
from symbolic.model.population import Population
from symbolic.model.rule import Rule
from whyimitate import simulate, strategies

PROPORTIONAL, FERMI = Rule("proportional-imitation"), Rule("fermi", set={"beta": 10})
COINS = Bandit(["0:2/5, 1:3/5", "0:1/2, 1:1/2"])
TRAP = Bandit(["0.3", "0:0.6, 1:0.4"])
THREE = Bandit(["0:1/2, 1:1/2", "1/4:2/3, 3/4:1/3", "1/2"])


@pytest.mark.parametrize("size", [2, 10, 60])
def test_one_at_a_time_is_the_gamblers_ruin(size):
    ratio = Fraction(2, 3)
    solved = fixation(PROPORTIONAL, COINS, Population((1, size - 1)), together=False)
    assert solved.chances[0] == (1 - ratio) / (1 - ratio**size)
    assert (sum(solved.chances), solved.never) == (1, 0)


@pytest.mark.parametrize("size", [100, 5000])
def test_tiny_chances_keep_their_relative_accuracy(size):
    up = 0.6 / (1 + math.exp(3)) + 0.4 / (1 + math.exp(-7))
    ratio = (1 - up) / up
    expected = math.log10(ratio - 1) - size * math.log10(ratio) - math.log10(1 - ratio**-size)
    solved = fixation(FERMI, TRAP, Population((size - 1, 1)), together=False)
    assert solved.logarithms[1] == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(("size", "chance"), [(10, 0.298161151820887), (50, 0.285273480654072)])
def test_known_chances_when_all_revise_together(size, chance):
    solved = fixation(PROPORTIONAL, COINS, Population((1, size - 1)))
    assert float(solved.chances[0]) == pytest.approx(chance, rel=1e-13)
    assert isinstance(solved.time, Fraction) == (size == 10)


@pytest.mark.parametrize("sampling", ["random", "pairs"])
def test_chances_and_time_solve_the_linear_system(sampling):
    states = [(a, b, 4 - a - b) for a in range(4) for b in range(min(4, 5 - a)) if a + b]
    laws = [next_counts(PROPORTIONAL, THREE, Population.read(s, 3, sampling)) for s in states]
    matrix = sympy.eye(len(states)) - sympy.Matrix([[law.get(s, 0) for s in states] for law in laws])
    sides = sympy.Matrix([[law.get((0, 4, 0), 0), 1] for law in laws])
    chance, time = matrix.LUsolve(sides).row(states.index((1, 2, 1)))
    solved = fixation(PROPORTIONAL, THREE, Population.read("1,2,1", 3, sampling))
    assert (solved.chances[1], solved.time) == (chance, time)


@settings(max_examples=25)
@given(strategies.rules(), strategies.bandits(max_arms=2, max_outcomes=2))
def test_the_quick_laws_of_a_round_are_the_enumerated_one(rule, bandit):
    exact = {s: float(p) for s, p in next_counts(rule, bandit, Population((2, 3))).items() if p}
    assert AnyRound(rule, bandit, float)((2, 3)) == pytest.approx(exact, rel=1e-11, abs=0)
    assert TwoArmRound(rule, bandit, 5)((2, 3)) == pytest.approx(exact, rel=1e-11, abs=0)


@pytest.mark.parametrize(
    "rule", [PROPORTIONAL, FERMI, Rule("x*(1 - y) + (1 - x)*y/3"), Rule("1 - x/10^9")], ids=range(4)
)
def test_the_two_arm_law_is_accurate_far_into_its_tails(rule):
    general = AnyRound(rule, COINS, float)((37, 20))
    assert min(general.values()) < 1e-20
    assert TwoArmRound(rule, COINS, 57)((37, 20)) == pytest.approx(general, rel=1e-11, abs=0)


@pytest.mark.parametrize("seed", range(5))
def test_floats_in_a_matrix_end_where_rationals_do(seed):
    rng, states = random.Random(seed), [(n,) for n in range(9)]
    absorbing, first, second, start, *others = rng.sample(states, len(states))
    weights = {s: {t: Fraction(1, 10 ** rng.randrange(40)) for t in states} for s in [start, *others]}
    laws = {s: {t: w / sum(row.values()) for t, w in row.items()} for s, row in weights.items()}
    laws |= {absorbing: {}, first: {second: Fraction(1)}, second: {first: Fraction(1)}}
    ends, time = absorb(lambda s: {t: float(p) for t, p in laws[s].items()}, start, 1.0)
    exact, exact_time = absorb(laws.__getitem__, start, Fraction(1))
    assert ends == pytest.approx(exact, rel=1e-13, abs=0)
    assert time == pytest.approx(exact_time, rel=1e-13)


@pytest.mark.parametrize("schedule", ["together", "one-at-a-time"])
@pytest.mark.parametrize(
    "sampling", ["random", "circle", [[0, 0.5, 0.25, 0.25], *[[1, 0, 0, 0]] * 3]], ids=len
)
def test_the_simulator_finds_the_same_chances(sampling, schedule):
    solved = fixation(FERMI, TRAP, Population.read("1,3", 2, sampling), together=schedule == "together")
    run = simulate(FERMI, TRAP, (1, 3), sampling=sampling, schedule=schedule, rounds=1000, runs=5000)
    assert np.mean(np.array(run.final_counts)[:, 0] == 4) == pytest.approx(float(solved.chances[0]), abs=0.03)


def test_two_who_always_switch_swap_for_ever_unless_they_take_turns():
    swapping = fixation(Rule("1"), COINS, Population((1, 1)))
    assert (swapping.chances, swapping.never, swapping.time) == ((0, 0), 1, None)
    in_turn = fixation(Rule("1"), COINS, Population((1, 1)), together=False)
    assert (in_turn.chances, in_turn.time) == ((Fraction(1, 2), Fraction(1, 2)), 1)


def test_moves_too_rare_for_floats_are_not_taken_for_a_trap():
    rule = Rule("exp(-2000)*y")
    assert fixation(rule, TRAP, Population((3, 3))).time > 10**800
    with pytest.raises(InputError, match="too rarely"):
        fixation(rule, TRAP, Population((40, 40)))


def test_mutation_never_absorbs_at_any_size():
    assert fixation(Rule("y", mutation=0.01), COINS, Population((1, 10**9))).never == 1


def test_a_chain_may_absorb_only_sometimes():
    solved = fixation(PROPORTIONAL, Bandit([1, 1, 0]), Population((1, 1, 1)))
    assert (solved.chances, solved.never) == ((0, 0, 0), 1)
    solved = fixation(Rule("1 if x < 1 else 0"), Bandit([1, 1, 0]), Population((1, 0, 2)))
    assert solved.chances == (1, 0, 0)
    solved = fixation(Rule("1"), COINS, Population.read("2,2", 2, "circle"))
    assert 0 < solved.never < 1
    assert solved.time is None


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    ("counts", "sampling"), [("1,9999999", "random"), ("10,10", "circle"), ("1e30,0", "pairs")]
)
def test_a_chain_too_large_is_refused(counts, sampling, together):
    with pytest.raises(InputError, match="simulate"):
        fixation(PROPORTIONAL, COINS, Population.read(counts, 2, sampling), together=together)
