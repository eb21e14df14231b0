"""The search is given a claim and nothing else."""

from functools import partial
from itertools import islice

import pytest

import whyimitate
from counterexamples.candidates.small_cases import small_cases
from counterexamples.round_claims import (
    PROPORTIONAL,
    covariances,
    hub_sampling,
    is_random_and_independent,
)
from symbolic.model.one_round import JointSampling, chance_of_rise, change_in_average, covariance
from symbolic.model.population import RandomSampling
from symbolic.model.variance import variance


def has_least_variance(case):
    """Theorem 2(iii), against the case's rule."""
    ours, rivals = (variance(rule, case.bandit, case.population) for rule in (PROPORTIONAL, case.rule))
    return ours <= rivals


def rises_most_often(case, *, strictly=True, realized=False):
    """The conjecture after Theorem 2, against the case's rule."""
    ours, rivals = (
        chance_of_rise(
            change_in_average(rule, case.bandit, case.population, realized=realized), strictly=strictly
        )
        for rule in (PROPORTIONAL, case.rule)
    )
    return ours >= rivals


def has_uncorrelated_choices(case):
    """What the independence in the proof of Theorem 3 implies."""
    return not any(any(covariances(case, arm).values()) for arm in range(len(case.bandit)))


def witness_against(claim, **limits):
    found = next(case for case in small_cases(**{"sizes": (2, 3, 4), **limits}) if not claim(case))
    assert whyimitate.check(found.rule).dominance == "dominant"
    return found


def test_theorem_2_iii():
    found = witness_against(has_least_variance)
    laws = [change_in_average(rule, found.bandit, found.population) for rule in (PROPORTIONAL, found.rule)]
    ours, theirs = (covariance(law, lambda v: v, lambda v: v) for law in laws)
    assert theirs < ours


@pytest.mark.parametrize(("strictly", "realized"), [(True, True), (True, False), (False, True)])
def test_the_conjecture(strictly, realized):
    assert (
        witness_against(partial(rises_most_often, strictly=strictly, realized=realized)).population.size == 2
    )


def test_the_weak_conjecture_under_random_sampling():
    claim = partial(rises_most_often, strictly=False)
    assert len(witness_against(claim, sizes=(3,), finest=8, samplings=[RandomSampling()]).bandit) == 3


def test_the_independence_step():
    found = witness_against(has_uncorrelated_choices, samplings=[RandomSampling()])
    assert max(map(len, found.bandit)) > 1


def test_nothing_is_found_against_what_is_proved():
    cases = small_cases(sizes=(2, 3, 4, 9), actions=(2,), samplings=[RandomSampling()])
    assert [has_least_variance(case) for case in islice(cases, 400)] == [True] * 400


def test_section_3s_definitions_admit_the_hub_and_not_the_rotation():
    assert is_random_and_independent(hub_sampling(5))
    assert not is_random_and_independent(JointSampling.rotation(3))
