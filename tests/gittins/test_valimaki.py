from fractions import Fraction

import pytest

from symbolic.deadline import Deadline
from symbolic.gittins.policies import bellman_violation, greedy_policy
from whyimitate.ledger.entry import Run, Status
from whyimitate.ledger.valimaki import ENTRIES
from whyimitate.ledger.valimaki_checks import contrast, sampled, sequences, solved

BY_ID = {entry.id: entry for entry in ENTRIES}


def run(check, seed=1):
    return check(Run(Deadline.after(300), seed))


@pytest.mark.parametrize("entry", ENTRIES, ids=BY_ID)
def test_each_outcome_is_the_recorded_one_with_another_seed(entry):
    assert run(entry.check).status == entry.recorded


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("eq1", ["6/5", "13/10", "4/7", "2/3"]),
        ("whittle.integral", ["1", "2"]),
        ("pandora.retirement", ["2", "4/3"]),
    ],
)
def test_the_main_errata(name, values):
    assert list(map(str, run(BY_ID[f"valimaki.{name}"].check).witness["values"].values())) == values
    assert BY_ID[f"valimaki.{name}.corrected"].recorded in (Status.TESTED, Status.PROVED)


@pytest.mark.parametrize(
    "entry",
    [e for e in ENTRIES if e.recorded == Status.PROVED and isinstance(e.formula, str)],
    ids=lambda e: e.id,
)
def test_no_proof_is_vacuous(entry):
    hypothesis = entry.formula.partition(" -> ")[0]
    assert run(solved(f"{hypothesis} -> 0 > 1")).status == Status.REFUTED


def test_the_checks_can_come_out_the_other_way():
    greed_is_optimal = sampled(lambda problem: bellman_violation(problem, greedy_policy(problem)) is None, "")
    assert run(greed_is_optimal).status == Status.REFUTED
    assert contrast(sequences((1,)), "", {"a": Fraction(1), "b": Fraction(1)}).status == Status.UNDECIDED
