"""Theorem 2(iii): whether proportional imitation has the least variance."""

from __future__ import annotations

import math
from functools import partial
from itertools import product

from counterexamples.candidates.small_cases import Case
from counterexamples.round_claims import PROPORTIONAL
from symbolic.conditions.dominant import varies_no_less
from symbolic.language.reals import Number
from symbolic.model.bandit import Bandit
from symbolic.model.one_round import Situation, change_given, covariance
from symbolic.model.population import CircleSampling, Population
from symbolic.model.variance import variance
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.exhibits import mean_change, round_blocks, two_values
from whyimitate.ledger.methods import (
    ByKernel,
    by_arithmetic,
    for_all_reals,
    is_dominant,
    refuted_in,
    together,
)
from whyimitate.ledger.schlag.rules import READIEST, REVIEWING
from whyimitate.results.statement import Flaw, Status

THREE_SURE_ARMS = Case(REVIEWING, Bandit([0, "1/2", 1]), Population((1, 1, 1)))
_DOMINANT_PAIR = "0 <= x <= y <= 1 and 0 <= forth <= 1 and 0 <= back <= 1 and forth - back = y - x"


def smaller_variance(case: Case, run: Run, *, tie: bool = False) -> Finding:
    """A dominant rival has less variance than proportional imitation, or with `tie` the same."""
    rules = PROPORTIONAL, case.rule
    ours, theirs = variances = [variance(rule, case.bandit, case.population) for rule in rules]

    def spread(situation: Situation) -> Number:
        law = change_given(situation, case.bandit, case.population)
        return covariance(law, lambda change: change, lambda change: change)

    blocks = [
        *round_blocks(case, rules, {"mean change": partial(mean_change, case), "variance": spread}),
        two_values("The variance of next round's average expected payoff", rules, variances),
    ]
    fails = (theirs == ours if tie else theirs < ours) and is_dominant(case.rule, run)
    summary = f"variance {theirs}, against {ours}"
    return refuted_in(case, fails, summary, {"variances": variances}, *blocks, rules=rules)


def _variance_witnesses(run: Run) -> Finding:
    alternating = Population.placed((0, 1, 0, 1), 2, CircleSampling())
    on_a_circle = Case(REVIEWING, Bandit([0, "0:1/2, 1:1/2"]), alternating)
    pair = Case(READIEST, Bandit([0, "1/2"]), Population((1, 1)))
    return together(
        smaller_variance(THREE_SURE_ARMS, run),
        [
            ("Two actions are enough, on a circle:", smaller_variance(on_a_circle, run)),
            (
                "Where it does have the least variance, it need not be alone:",
                smaller_variance(pair, run, tie=True),
            ),
        ],
    )


def _any_procedure_of_three(run: Run) -> Finding:
    """Each of three looks left or right, and symmetry makes each of those choices a fair coin."""
    looks = list(product((-1, 1), repeat=3))
    opposites = [[look, tuple(-step for step in look)] for look in looks if look[0] == 1]
    by_parity = [[look for look in looks if math.prod(look) == sign] for sign in (-1, 1)]
    procedures = [
        [tuple((c + step) % 3 for c, step in enumerate(look)) for look in extreme]
        for extreme in opposites + by_parity
    ]
    states = (0, 0, 1), (0, 1, 1)
    return for_all_reals(
        run, [claim for seats, draws in product(states, procedures) for claim in varies_no_less(seats, draws)]
    )


ENTRIES = (
    Entry(
        id="schlag.theorem2.iii",
        place="Theorem 2(iii)",
        statement="Among dominant rules, proportional imitation alone gives next round's average payoff "
        "the least variance, in every bandit and state.",
        formula="Var(proportional) <= Var(dominant)",
        check=_variance_witnesses,
        recorded=Status.REFUTED,
        flaw=Flaw.FALSE,
        remark="The average is of expected payoffs. With sure arms, as in the first witness, it is also the "
        "realized one. Theorem 1 stands, and so does part (ii), which still singles out "
        "proportional imitation.",
    ),
    Entry(
        id="schlag.theorem2.iii.corrected",
        place="Theorem 2(iii)",
        statement="With two actions, and samples drawn at random and independently, no dominant rule gives "
        "next round's average expected payoff a smaller variance, for any N.",
        check=ByKernel("least_variance:least_payoff_variance"),
        remark="Uniqueness is not claimed.",
    ),
    Entry(
        id="schlag.theorem2.iii.three",
        place="Theorem 2(iii)",
        statement="With two actions and three individuals, and given their payoffs, every dominant rule has "
        "the same mean and none a smaller variance, under each of six extreme sampling procedures.",
        formula="N = 3 -> Var(proportional, payoffs) <= Var(dominant, payoffs)",
        check=_any_procedure_of_three,
        is_ours=True,
        remark="Every symmetric procedure for three, correlated or not, is a mixture of those six. The "
        "step to mixtures, and to payoffs that are not given, is not checked.",
    ),
    Entry(
        id="schlag.theorem2.iii.pairs",
        place="Theorem 2(iii)",
        statement="If two individuals sample each other, then given their payoffs no dominant rule gives "
        "their choices a smaller total variance.",
        formula=f"{_DOMINANT_PAIR} -> forth*(1 - forth) + back*(1 - back) >= (y - x)*(1 - (y - x))",
        check=by_arithmetic,
        is_ours=True,
        remark="Only this inequality is checked. The two chances of copying are forth and back, with "
        "payoffs scaled to [0, 1].",
    ),
)
