import random
from fractions import Fraction

import numpy as np
import pytest

from symbolic.dynamics import continuous
from symbolic.dynamics.continuous import IntegratedRule
from symbolic.dynamics.mean import switching_table
from symbolic.model.bandit import Arm, Bandit
from whyimitate import InputError, Rule, dynamic, evaluate, recheck, simulate

RNG = random.Random(1)
THOUSANDTHS = [[RNG.randint(low, 1000) for _ in range(700)] for low in (1, 100, 50)]


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "observations.csv"
    path.write_text("".join(f"{arm},{n / 1000}\n" for arm, seen in enumerate(THOUSANDTHS, 1) for n in seen))
    return path


@pytest.mark.parametrize(
    ("rule", "in_thousandths"),
    [
        ("max(y-x,0)", lambda x, y: np.maximum(y - x, 0) / 1000),
        ("y/(x+y)", lambda x, y: y / (x + y)),
        ("1 if y > x + 0.1 else 0", lambda x, y: y > x + 100),
        ("1/2 if y - x == 0.3 else x*y", lambda x, y: np.where(y - x == 300, 0.5, x * y / 10**6)),
        ("1/(1+exp(10*(x-y)))", lambda x, y: 1 / (1 + np.exp((x - y) / 100))),
    ],
)
def test_each_two_observations_count(table, rule, in_thousandths):
    result = evaluate(rule, bandit=table, counts=[1, 0, 1])
    first, _, last = map(np.array, THOUSANDTHS)
    forth, back = in_thousandths(first[:, None], last).mean(), in_thousandths(last[:, None], first).mean()
    assert abs(result.switching[0][2][2] - forth) <= result.error < 1e-12
    gain = (forth - back) * (last.mean() - first.mean()) / 2000
    assert abs(result.expected_improvement - gain) <= result.error
    assert "estimated error" in str(result)


def test_the_sums_are_the_exact_ones_with_mutation_and_labels():
    rule = Rule("(y if x <= y else 0)*j/3", mutation="x*y/i/5", actions=3)
    bandit = Bandit(Arm.observed([Fraction(n, 1000) for n in seen[:9]], range(1, 10)) for seen in THOUSANDTHS)
    summed, exact = IntegratedRule(rule, bandit).switching, switching_table(rule, bandit)
    assert np.array(summed, float) == pytest.approx(np.array(exact, float), abs=1e-15)


@pytest.mark.parametrize("rule", ["1 if y > x else 0", "x*y", "1 if x + y > 1 else 0"])
def test_quantiles_that_stand_for_the_payoffs_are_within_their_error(table, monkeypatch, rule):
    whole = dynamic(rule, bandit=table)
    monkeypatch.setattr(continuous, "MOST_PAIRS", 200_000)
    thinned = dynamic(rule, bandit=table)
    assert 0 < np.abs(np.subtract(thinned.switching, whole.switching)).max() < thinned.error < 0.1


def test_a_simulation_follows_the_mean_dynamic(table):
    result = simulate("imitate-if-better", bandit=table, counts=[1000] * 3, rounds=3, runs=30)
    assert np.mean(result.final_counts, axis=0) / 3000 == pytest.approx(result.mean_dynamic, abs=0.01)
    assert result.mean_dynamic[1] > 0.36


def test_a_saved_evaluation_is_rechecked(table, tmp_path):
    evaluate("imitate-if-better", bandit=table, counts=[2, 3, 4]).save(tmp_path / "result.json")
    assert recheck(tmp_path / "result.json").valid


@pytest.mark.parametrize("options", [{"fixation": True}, {"samples": 2}, {"mutation": "m"}], ids=str)
def test_exact_work_is_refused_before_the_table_is_read_to_its_end(table, options):
    table.write_text(table.read_text() + "a,row,that,is,too,wide\n")
    with pytest.raises(InputError, match="past the limit"):
        evaluate("y/2", bandit=table, counts=[2, 2, 2], **options)


def test_one_pair_at_which_the_formula_is_no_probability_is_found(table):
    x, y = THOUSANDTHS[0][5], THOUSANDTHS[1][7]
    with pytest.raises(InputError, match="above 1"):
        evaluate(f"2 if x == {x}/1000 and y == {y}/1000 else y", bandit=table, counts=[2, 2, 2])


def test_observations_that_floats_cannot_tell_apart_stay_apart():
    payoffs = [Fraction(1), 1 + Fraction(1, 10**30), Fraction(10**400), Fraction(1), Fraction(-2)]
    arm = Arm.observed(payoffs, [1, 2, 3, 4, 0])
    assert arm == Arm(zip(payoffs, [Fraction(n, 10) for n in (1, 2, 3, 4, 0)], strict=True))
    assert arm.mean == sum(payoff * chance for payoff, chance in arm)


def test_many_quotients_are_summed_in_floats():
    first, second = np.arange(1, 81), np.arange(101, 181)
    arms = [{Fraction(int(n), 1000): Fraction(1, 80) for n in seen} for seen in (first, second)]
    result = evaluate("y/(x+y)", arms, counts=[1, 1])
    assert result.switching[0][1][1] == pytest.approx((second / (first[:, None] + second)).mean(), rel=1e-13)
    assert "floating point" in str(result)
