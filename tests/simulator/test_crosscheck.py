import json
from dataclasses import asdict
from fractions import Fraction

import pytest

from symbolic.errors import InternalError
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement
from symbolic.model.population import InfinitePopulation, MatrixSampling, Population
from symbolic.model.rule import Rule
from whyimitate.simulator.crosscheck import cross_check

BETTER = Rule("imitate-if-better")
TRAP = Bandit(["1/2", "0:1/3, 2/3:2/3"])
PAIR = Population((1, 1))


def star(size):
    hub = dict.fromkeys(range(1, size), Fraction(1, size - 1))
    return MatrixSampling([hub, *[{0: Fraction(1)}] * (size - 1)])


STATES = {
    "two": PAIR,
    "a billion": Population((4 * 10**8, 6 * 10**8)),
    "infinite": InfinitePopulation.read("1/3, 2/3", 2),
    "circle": Population.read("2,3", 2, "circle"),
    "pairs": Population.read("3000,3000", 2, "pairs"),
    "star": Population((1, 5), star(6)),
}


def checked(rule, bandit, state=PAIR, seed=0):
    return cross_check(rule, bandit, state, expected_improvement(rule, bandit, state), seed)


@pytest.mark.parametrize("state", STATES.values(), ids=STATES)
def test_a_right_figure_agrees(state):
    result = checked(BETTER, TRAP, state)
    assert result.agrees
    assert abs(result.simulated - expected_improvement(BETTER, TRAP, state)) < 4 * result.standard_error


@pytest.mark.parametrize("state", STATES.values(), ids=STATES)
@pytest.mark.parametrize("factor", [-1, 0, Fraction(3, 2)])
def test_a_wrong_figure_raises_the_alarm(state, factor):
    with pytest.raises(InternalError, match="exact expected improvement"):
        cross_check(BETTER, TRAP, state, factor * expected_improvement(BETTER, TRAP, state))


@pytest.mark.parametrize("chance", ["1/3000", "1/30000", "1e-9", "1e-400"])
def test_rare_events_raise_no_alarm(chance):
    bandit = Bandit(["0", f"0:1-{chance}, 1:{chance}"])
    assert sum(checked(BETTER, bandit, seed=seed).agrees for seed in range(20)) < 5


def test_a_hub_whose_one_payoff_sways_everybody_raises_no_alarm():
    bandit, state = Bandit(["0:0.99, 1:0.01", "1/2"]), Population((1, 999), star(1000))
    assert any(checked(BETTER, bandit, state, seed).standard_error for seed in range(5))


@pytest.mark.parametrize("power", [-900, -250, -30, 30, 250, 900])
def test_any_scale_of_payoffs_serves(power):
    result = checked(BETTER, Bandit([f"1e{power}/2", f"0:1/3, 2e{power}/3:2/3"]))
    assert result.agrees
    assert result.simulated * 10.0 ** (result.exponent - power) == pytest.approx(-1 / 108, rel=0.15)
    json.dumps(asdict(result), allow_nan=False)


def test_irrational_payoffs_and_chances_serve():
    assert checked(Rule("fermi", set={"beta": 10}), Bandit(["sqrt(2)/5", "0:0.6, 1:0.4"])).agrees


def test_a_sure_outcome_agrees_with_no_error():
    assert str(checked(BETTER, Bandit([0, 1]))) == "Simulated: 0.5 ± 0. Agrees."


def test_a_faint_effect_is_called_too_small():
    assert "too small" in str(checked(Rule("1/2 + (y - x)/1000000"), Bandit([0, 1])))


def test_equal_arms_allow_no_improvement():
    assert checked(BETTER, Bandit(["1/2", "0:1/2, 1:1/2"])).agrees
    with pytest.raises(InternalError):
        cross_check(BETTER, Bandit(["1/2", "0:1/2, 1:1/2"]), PAIR, Fraction(1, 10**9))
