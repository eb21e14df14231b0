"""The search is given a claim and nothing else."""

from functools import partial
from itertools import islice

import pytest

import whyimitate
from counterexamples.candidates.small_cases import search, small_cases
from counterexamples.round_claims import (
    PROPORTIONAL,
    has_least_variance,
    has_uncorrelated_choices,
    hub_sampling,
    is_random_and_independent,
    rises_most_often,
)
from symbolic.model.one_round import JointSampling, change_in_average, covariance
from symbolic.model.population import RandomSampling


def witness_against(claim, **limits):
    found = search(claim, small_cases(**{"sizes": (2, 3, 4), **limits})).witness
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
    found = search(has_least_variance, islice(cases, 400))
    assert (found.witness, found.cases) == (None, 400)


def test_section_3s_definitions_admit_the_hub_and_not_the_rotation():
    assert is_random_and_independent(hub_sampling(5))
    assert not is_random_and_independent(JointSampling.rotation(3))
