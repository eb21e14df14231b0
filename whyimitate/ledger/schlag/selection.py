"""Section 9: dominant rules, Theorem 2, and the conjecture after it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from counterexamples.round_claims import PROPORTIONAL, rises_most_often
from counterexamples.small_cases import Case, small_cases
from symbolic.conditions.dominant import falls_no_less_often
from symbolic.language.parser import parse
from symbolic.language.reals import Number
from symbolic.language.terms import call, compare
from symbolic.model.bandit import Bandit
from symbolic.model.one_round import (
    Situation,
    chance_of_rise,
    change_given,
    change_in_average,
    covariance,
    expectation,
)
from symbolic.model.population import CircleSampling, Population, RandomSampling
from symbolic.model.rule import Rule
from symbolic.model.variance import variance
from whyimitate.ledger.entry import Entry, Finding, Flaw, Run, Status
from whyimitate.ledger.exhibits import case_blocks, case_data, round_blocks, two_values
from whyimitate.ledger.methods import (
    ByKernel,
    by_arithmetic,
    exhaustively,
    for_all_reals,
    is_dominant,
    refuted_if,
)
from whyimitate.ledger.schlag.rules import OBSERVATION, READIEST, REVIEWING
from whyimitate.render.document import Code, Prose

THREE_SURE_ARMS = Case(REVIEWING, Bandit([0, "1/2", 1]), Population((1, 1, 1)))
LEAST_VARIANCE = ByKernel("variance:same_mean", "variance:least_variance")
_DOMINANT_PAIR = "0 <= x <= y <= 1 and 0 <= forth <= 1 and 0 <= back <= 1 and forth - back = y - x"


def _copying_ties(run: Run) -> Finding:
    rival, half = Rule("1 if y == x else max(y - x, 0)"), Fraction(1, 2)
    downward = call("implies", parse("0 <= y < x <= 1", "condition"), compare(rival.formula, "==", 0))
    ours, theirs = (rule.choice(0, half, 1, half, 2)[1] for rule in (PROPORTIONAL, rival))
    fails = (
        ours != theirs and is_dominant(rival, run) and for_all_reals(run, [downward]).status is Status.PROVED
    )
    words = (
        " has the net switching y − x, so it is dominant, and it never copies a lower payoff. "
        f"At x = y it copies with chance {theirs}, and proportional imitation with chance {ours}."
    )
    witness: dict[str, object] = {
        "rules": [PROPORTIONAL, rival],
        "x": half,
        "y": half,
        "chances": [ours, theirs],
    }
    return refuted_if(
        fails, "another such rule copies ties", witness, [Prose("The rule ", Code(str(rival.formula)), words)]
    )


def smaller_variance(case: Case, run: Run, *, tie: bool = False) -> Finding:
    """A dominant rival has less variance than proportional imitation, or with `tie` the same."""
    rules = PROPORTIONAL, case.rule
    ours, theirs = variances = [variance(rule, case.bandit, case.population) for rule in rules]

    def mean(situation: Situation) -> Number:
        return expectation(change_given(situation, case.bandit, case.population), lambda change: change)

    def spread(situation: Situation) -> Number:
        law = change_given(situation, case.bandit, case.population)
        return covariance(law, lambda change: change, lambda change: change)

    blocks = [
        *case_blocks(case, rules),
        *round_blocks(case, rules, {"mean change": mean, "variance": spread}),
        two_values("The variance of next round's average expected payoff", rules, variances),
    ]
    fails = (theirs == ours if tie else theirs < ours) and is_dominant(case.rule, run)
    return refuted_if(
        fails,
        f"variance {theirs}, against {ours}",
        {**case_data(case, rules), "variances": variances},
        blocks,
    )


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
        *case_blocks(case, rules),
        *round_blocks(case, rules, {"rises" if strictly else "no fall": given_payoffs}),
        two_values(f"The chance that {event}", rules, chances),
    ]
    witness = {**case_data(case, rules), "event": event, "chances": chances}
    return refuted_if(
        theirs > ours and is_dominant(case.rule, run), f"chance {theirs}, against {ours}", witness, blocks
    )


def _together(first: Finding, others: Sequence[tuple[str, Finding]]) -> Finding:
    """One refutation, followed by further witnesses, each with the words that lead up to it."""
    if failed := [finding for finding in (first, *(other for _, other in others)) if finding.witness is None]:
        return failed[0]
    evidence = (
        *first.evidence,
        *(block for words, other in others for block in (Prose(words), *other.evidence)),
    )
    return replace(
        first,
        evidence=evidence,
        witness={**(first.witness or {}), "others": [other.witness for _, other in others]},
    )


def _variance_witnesses(run: Run) -> Finding:
    alternating = Population.placed((0, 1, 0, 1), 2, CircleSampling())
    on_a_circle = Case(REVIEWING, Bandit([0, "0:1/2, 1:1/2"]), alternating)
    pair = Case(READIEST, Bandit([0, "1/2"]), Population((1, 1)))
    return _together(
        smaller_variance(THREE_SURE_ARMS, run),
        [
            ("Two actions are enough, on a circle:", smaller_variance(on_a_circle, run)),
            (
                "Where it does have the least variance, it need not be alone:",
                smaller_variance(pair, run, tie=True),
            ),
        ],
    )


def _conjecture_witnesses(run: Run) -> Finding:
    sure = Case(Rule("1/2 + (y - x)/2"), Bandit([0, "1/2"]), Population((1, 1)))
    risky = Case(REVIEWING, Bandit(["1/2", "0:1/2, 1/2:1/2"]), Population((1, 1)))
    return _together(
        _more_rises(sure, run, strictly=True, realized=True),
        [
            (
                "It also fails if to increase means not to fall:",
                _more_rises(risky, run, strictly=False, realized=True),
            )
        ],
    )


def _three_coins(run: Run) -> Finding:
    coins = Bandit({0: 1 - chance, 1: chance} for chance in map(Fraction, ("1/8", "1/6", "1/5")))
    return _more_rises(Case(OBSERVATION, coins, Population((1, 1, 1))), run, strictly=False, realized=False)


def _fewest_individuals(run: Run) -> Finding:
    states = (0, 1), (0, 0, 1), (0, 1, 1)
    return for_all_reals(run, [claim for seats in states for claim in falls_no_less_often(seats)])


def _two_actions(_: Run) -> Finding:
    cases = small_cases(sizes=(4, 5), actions=(2,), finest=3, samplings=[RandomSampling()])
    return exhaustively(partial(rises_most_often, strictly=False), cases, "N = 4 and 5")


ENTRIES = (
    Entry(
        id="schlag.eq17",
        place="Equation (17)",
        statement="An improving rule's expected improvement is a weighted sum of squared "
        "differences of means.",
        formula="EIP = sum(i,j: meet(i,j)*sigma(i,j)*(pi(j) - pi(i))^2)/(2*N)",
        check=ByKernel("sufficiency:eq17", "necessity:eq17_of_improving"),
        recorded=Status.PROVED,
        remark="As printed, the square bracket closes the sum over i < j before the factors that depend on "
        "i and j. They are read as inside it.",
    ),
    Entry(
        id="schlag.proposition1",
        place="Proposition 1",
        statement="The dominant rules are the improving rules whose slopes are all as large as can be.",
        formula="sigma(i,j) = 1/(omega - alpha)",
        check=ByKernel(
            "proposition1:proposition1_if", "proposition1:proposition1_only_if", "rules:reviewing_improving"
        ),
        recorded=Status.PROVED,
    ),
    Entry(
        id="schlag.theorem2.i",
        place="Theorem 2(i)",
        statement="Proportional imitation is the only dominant rule that never copies a lower payoff.",
        formula="y < x -> F(i,x,j,y,j) = 0",
        check=_copying_ties,
        recorded=Status.REFUTED,
        flaw=Flaw.SIDE_CONDITION,
        remark="Lower is read strictly. Only ties are affected.",
    ),
    Entry(
        id="schlag.theorem2.i.corrected",
        place="Theorem 2(i)",
        statement="It is the only dominant rule that never copies a payoff that is lower or equal.",
        formula="y <= x -> F(i,x,j,y,j) = 0",
        check=ByKernel(
            "rules:proportional_linear", "consequences:proportional_is_upward", "consequences:upward_unique"
        ),
        recorded=Status.PROVED,
    ),
    Entry(
        id="schlag.theorem2.ii",
        place="Theorem 2(ii)",
        statement="Proportional imitation is the only dominant rule that switches least in every "
        "bandit and state.",
        formula="switching(proportional) <= switching(dominant)",
        check=ByKernel(
            "rules:proportional_improving",
            "rules:proportional_linear",
            "theorem2:theorem2_least",
            "theorem2:theorem2_unique",
        ),
        recorded=Status.PROVED,
    ),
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
        statement="With two actions and random sampling it does have the least variance, for every N: given "
        "the realized payoffs, every dominant rule has the same mean, and none has a smaller variance.",
        formula="Var(proportional, payoffs) <= Var(dominant, payoffs)",
        check=LEAST_VARIANCE,
        recorded=Status.PROVED,
        remark="The law of total variance then removes the condition on the payoffs.",
    ),
    Entry(
        id="schlag.theorem2.iii.pairs",
        place="Theorem 2(iii)",
        statement="If individuals sample each other, no dominant rule gives a pair a smaller variance, "
        "with any number of actions.",
        formula=f"{_DOMINANT_PAIR} -> forth*(1 - forth) + back*(1 - back) >= (y - x)*(1 - (y - x))",
        check=by_arithmetic,
        recorded=Status.PROVED,
        remark="The two chances of copying are forth and back, with payoffs scaled to [0, 1].",
    ),
    Entry(
        id="schlag.theorem2.sure-payoffs",
        place="After Theorem 2",
        statement="With sure payoffs, proportional imitation only ever moves to a higher one.",
        formula="alpha < omega and max(y - x, 0)/(omega - alpha) > 0 -> y > x",
        check=by_arithmetic,
        recorded=Status.PROVED,
    ),
    Entry(
        id="schlag.theorem2.conjecture",
        place="After Theorem 2",
        statement="Among dominant rules, proportional imitation makes the average realized payoff most "
        "likely to increase.",
        formula="rise(proportional) >= rise(dominant)",
        check=_conjecture_witnesses,
        recorded=Status.REFUTED,
        flaw=Flaw.FALSE,
        remark="The paper offers this only as a conjecture. Both the strict and the weak sense "
        "of increase fail.",
    ),
    Entry(
        id="schlag.theorem2.conjecture.corrected",
        place="After Theorem 2",
        statement="With two actions and random sampling among two or three individuals, it makes the average "
        "expected payoff least likely to fall.",
        formula="N <= 3 -> fall(proportional) <= fall(dominant)",
        check=_fewest_individuals,
        recorded=Status.PROVED,
        remark="There is one polynomial inequality for each state and each order of the realized payoffs.",
    ),
    Entry(
        id="schlag.theorem2.conjecture.weak",
        place="After Theorem 2",
        statement="Under random sampling, proportional imitation makes the average expected payoff least "
        "likely to fall.",
        formula="fall(proportional) <= fall(dominant)",
        check=_three_coins,
        recorded=Status.REFUTED,
        flaw=Flaw.FALSE,
        remark="That is the conjecture in its most cautious reading. The two rules differ only where two "
        "individuals both get 1.",
    ),
    Entry(
        id="schlag.theorem2.conjecture.weak.corrected",
        place="After Theorem 2",
        statement="With only two actions, no small case speaks against that reading.",
        formula="actions = 2 -> fall(proportional) <= fall(dominant)",
        check=_two_actions,
        recorded=Status.BOUNDED,
        remark="The cases are a grid of bandits and rival rules, and not all of them. For N ≥ 4 the "
        "question is open.",
    ),
    Entry(
        id="schlag.remark4",
        place="Remark 4",
        statement="Proportional reviewing is the only dominant rule that ignores the sampled payoff.",
        formula="F(i,x,j,y,j) = (omega - x)/(omega - alpha)",
        check=ByKernel(
            "rules:reviewing_improving",
            "rules:reviewing_linear",
            "remark4:reviewing_is_blind",
            "remark4:remark4_unique",
        ),
        recorded=Status.PROVED,
    ),
)
