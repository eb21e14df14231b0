"""The conjecture after Theorem 2: whether proportional imitation makes a rise most likely."""

from __future__ import annotations

from fractions import Fraction
from functools import cache

from counterexamples.candidates.small_cases import Case, small_cases
from counterexamples.round_claims import PROPORTIONAL
from symbolic.conditions.dominant import falls_no_less_often
from symbolic.language.exact import Point
from symbolic.language.reals import Number
from symbolic.model.bandit import Bandit
from symbolic.model.one_round import Situation, chance_of_rise, change_given, change_in_average
from symbolic.model.population import CircleSampling, Population, RandomSampling
from symbolic.model.rule import Rule
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.exhibits import round_blocks, two_values
from whyimitate.ledger.methods import (
    by_arithmetic,
    for_all_reals,
    in_each_case,
    is_dominant,
    refuted_in,
    together,
)
from whyimitate.ledger.schlag.rules import OBSERVATION, REVIEWING
from whyimitate.results.statement import Flaw, Status


def _more_rises(case: Case, run: Run, *, strictly: bool, realized: bool) -> Finding:
    rules, instance = (PROPORTIONAL, case.rule), (case.bandit, case.population)
    ours, theirs = chances = [
        chance_of_rise(change_in_average(rule, *instance, realized=realized), strictly=strictly)
        for rule in rules
    ]

    def given_payoffs(situation: Situation) -> Number:
        return chance_of_rise(change_given(situation, *instance, realized=realized), strictly=strictly)

    kind, change = "realized" if realized else "expected", "rises" if strictly else "does not fall"
    event = f"the average {kind} payoff {change}"
    blocks = [
        *round_blocks(case, rules, {"rises" if strictly else "no fall": given_payoffs}),
        two_values(f"The chance that {event}", rules, chances),
    ]
    fails, values = theirs > ours and is_dominant(case.rule, run), {"event": event, "chances": chances}
    return refuted_in(case, fails, f"chance {theirs}, against {ours}", values, *blocks, rules=rules)


def _conjecture_witnesses(run: Run) -> Finding:
    sure = Case(Rule("1/2 + (y - x)/2"), Bandit([0, "1/2"]), Population((1, 1)))
    risky = Case(REVIEWING, Bandit(["1/2", "0:1/2, 1/2:1/2"]), Population((1, 1)))
    alternating = Population.placed((0, 1, 0, 1), 2, CircleSampling())
    on_a_circle = Case(REVIEWING, Bandit(["1/2", "0:1/3, 1:2/3"]), alternating)
    return together(
        _more_rises(sure, run, strictly=True, realized=True),
        [
            (
                "It also fails if to increase means not to fall:",
                _more_rises(risky, run, strictly=False, realized=True),
            ),
            (
                "On a circle, the average expected payoff is not least likely to fall either:",
                _more_rises(on_a_circle, run, strictly=False, realized=False),
            ),
        ],
    )


def _three_coins(run: Run) -> Finding:
    coins = Bandit({0: 1 - chance, 1: chance} for chance in map(Fraction, ("1/8", "1/6", "1/5")))
    return _more_rises(Case(OBSERVATION, coins, Population((1, 1, 1))), run, strictly=False, realized=False)


def _fewest_individuals(run: Run) -> Finding:
    states = (0, 1), (0, 0, 1), (0, 1, 1)
    return for_all_reals(run, [claim for seats in states for claim in falls_no_less_often(seats)])


def _two_actions(run: Run) -> Finding:
    @cache  # each rival meets proportional imitation in the same bandits and states
    def fall(rule: Rule, bandit: Bandit, population: Population) -> Number:
        return 1 - chance_of_rise(change_in_average(rule, bandit, population), strictly=False)

    def falls(case: Case) -> Point:
        ours, theirs = (fall(rule, case.bandit, case.population) for rule in (PROPORTIONAL, case.rule))
        return {"actions": Fraction(len(case.bandit)), "fall_proportional": ours, "fall_dominant": theirs}

    cases = small_cases(sizes=(4, 5), actions=(2,), finest=3, samplings=[RandomSampling()])
    return in_each_case(run, falls, cases, "N = 4 and 5")


ENTRIES = (
    Entry(
        id="schlag.theorem2.sure-payoffs",
        place="After Theorem 2",
        statement="With sure payoffs, proportional imitation only ever moves to a higher one.",
        formula="alpha < omega and max(y - x, 0)/(omega - alpha) > 0 -> y > x",
        check=by_arithmetic,
    ),
    Entry(
        id="schlag.theorem2.conjecture",
        place="After Theorem 2",
        statement="Among dominant rules, proportional imitation makes the average realized payoff most "
        "likely to increase.",
        formula="rise(proportional) >= rise(dominant)",
        check=_conjecture_witnesses,
        recorded=Status.REFUTED,
        flaw=Flaw.CONJECTURE,
        remark="We read it as about one round, from a given state. Another dominant rule does better "
        "already with two individuals, whether to increase means to rise or not to fall.",
    ),
    Entry(
        id="schlag.theorem2.conjecture.corrected",
        place="After Theorem 2",
        statement="With two actions, and two or three individuals who sample at random and independently, "
        "it makes the average expected payoff least likely to fall, given the payoffs drawn.",
        formula="N <= 3 -> fall(proportional) <= fall(dominant)",
        check=_fewest_individuals,
        remark="The check is one polynomial inequality for each state and each order of those payoffs. The "
        "formula sums them up.",
    ),
    Entry(
        id="schlag.theorem2.conjecture.weak",
        place="After Theorem 2",
        statement="Under random and independent sampling, no dominant rule makes the average expected "
        "payoff less likely to fall than proportional imitation does.",
        formula="fall(proportional) <= fall(dominant)",
        check=_three_coins,
        recorded=Status.REFUTED,
        is_ours=True,
        remark="The conjecture itself speaks of realized payoffs. The rival is proportional observation, "
        "and the two rules differ only where two individuals both get 1.",
    ),
    Entry(
        id="schlag.theorem2.conjecture.weak.corrected",
        place="After Theorem 2",
        statement="With only two actions, no small case speaks against that reading.",
        formula="actions = 2 -> fall_proportional <= fall_dominant",
        check=_two_actions,
        recorded=Status.BOUNDED,
        is_ours=True,
        remark="The cases are a grid of bandits and rival rules, and not all of them. For N ≥ 4 the "
        "question is open.",
    ),
)
