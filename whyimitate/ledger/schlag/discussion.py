"""Section 12: other information. To observe expected payoffs is to face a bandit of sure arms."""

from __future__ import annotations

import math
from fractions import Fraction
from itertools import product
from random import Random

from counterexamples.candidates.small_cases import Case, random_bandit
from symbolic.language.terms import add, all_of, between, call, compare, name, substitute
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import expected_improvement, next_shares
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.rule import Rule
from whyimitate.ledger.entry import Entry, Finding, Run, bounded, undecided
from whyimitate.ledger.exhibits import case_data
from whyimitate.ledger.methods import by_arithmetic, for_all_reals, refuted_if, sampled
from whyimitate.ledger.schlag.rules import IMITATE_IF_BETTER
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Prose
from whyimitate.results.statement import Flaw, Status

_MOST_PULLS = 20


def _leaving_the_worst(run: Run) -> Finding:
    rival = Rule("k == j if y > x else (k != i if i == j and x == 0 else k == i)", general=True, actions=2)
    means, arms = [name("pi_1"), name("pi_2")], range(2)
    gains = [
        add(
            substitute(rival.chance(i, j, k, 2), {"x": means[i], "y": means[j]}) * (means[k] - means[i])
            for k in arms
        )
        for i, j in product(arms, arms)
    ]
    inside = all_of(between(0, mean, 1) for mean in means)
    never_loses = for_all_reals(run, [call("implies", inside, compare(gain, ">=", 0)) for gain in gains])
    case, rules = Case(rival, Bandit([0, 1]), Population((2, 0))), [IMITATE_IF_BETTER, rival]
    ours, theirs = (expected_improvement(rule, case.bandit, case.population) for rule in rules)
    words = (
        "Change Imitate if Better in one case: when two players of the same arm see that its mean is 0, the "
        "lowest possible, try the other arm. No meeting can lose by this, so the rule is improving in this "
        f"setting. With everyone on arm 1 its expected improvement is {theirs}, and that of Imitate if "
        f"Better is {ours}."
    )
    witness = {**case_data(case, rules), "expected_improvements": [ours, theirs]}
    fails = never_loses.status is Status.PROVED and theirs > ours
    return refuted_if(
        fails, f"improvement {theirs}, against {ours}", witness, [bandit_table(case.bandit), Prose(words)]
    )


def _best_grow(random: Random) -> bool:
    bandit = Bandit(random_bandit(random, random.randint(2, 4)).means)
    state = InfinitePopulation(Population((2, *(random.randint(0, 5) for _ in bandit.arms[1:]))).shares)
    top = max(mean for mean, share in zip(bandit.means, state.shares, strict=True) if share)
    best = [arm for arm, mean in enumerate(bandit.means) if mean == top]
    mass, following = (
        sum(shares[arm] for arm in best)
        for shares in (state.shares, next_shares(IMITATE_IF_BETTER, bandit, state))
    )
    return following == mass + mass * (1 - mass)


def _averages_mislead(_: Run) -> Finding:
    for pulls in range(1, _MOST_PULLS + 1):
        rare = Fraction(1, 4 * pulls)
        average = {
            Fraction(k, pulls): math.comb(pulls, k) * rare**k * (1 - rare) ** (pulls - k)
            for k in range(pulls + 1)
        }
        if expected_improvement(IMITATE_IF_BETTER, Bandit([rare / 2, average]), Population((1, 1))) >= 0:
            return undecided(f"no loss with {pulls} pulls")
    words = "With n pulls, a sure 1/(8n) against a coin that pays 1 with chance 1/(4n) gives a loss."
    return bounded(f"up to {_MOST_PULLS} pulls", Prose(words))


ENTRIES = (
    Entry(
        id="schlag.section12.best-response",
        place="Section 12",
        statement="With full information, only a best response is dominant: any chance of a "
        "worse action loses.",
        formula="worse < best and 0 <= chance <= 1 -> [chance*worse + (1 - chance)*best >= "
        "best] = [chance = 0]",
        check=by_arithmetic,
        recorded=Status.PROVED,
        remark="Unique is read as up to ties between best actions.",
    ),
    Entry(
        id="schlag.section12.imitate-if-better",
        place="Section 12",
        statement="If individuals observe expected payoffs, Imitate if Better is the only dominant rule.",
        formula="EIP(better) >= EIP(improving)",
        check=_leaving_the_worst,
        recorded=Status.REFUTED,
        flaw=Flaw.SIDE_CONDITION,
        remark="Lemma 1 does not carry over: an improving rule may here leave an arm whose mean is the "
        "lowest possible, for one that it has not seen. The paper may well have only imitating rules in "
        "mind.",
    ),
    Entry(
        id="schlag.section12.imitate-if-better.corrected",
        place="Section 12",
        statement="Among imitating rules it is, up to ties: it alone gives each term of (7) its "
        "greatest value.",
        formula="x < y and 0 <= forth <= 1 and 0 <= back <= 1 -> (forth - back)*(y - x) <= y - x"
        " and [(forth - back)*(y - x) = y - x] = [forth = 1 and back = 0]",
        check=by_arithmetic,
        recorded=Status.PROVED,
    ),
    Entry(
        id="schlag.section12.convergence",
        place="Section 12",
        statement="There, the share of the best actions that are present grows logistically under "
        "Imitate if Better.",
        formula="next_mass = mass + mass*(1 - mass)",
        check=sampled(100, "cases", _best_grow),
        recorded=Status.TESTED,
    ),
    Entry(
        id="schlag.footnote20",
        place="Footnote 20",
        statement="Finitely many pulls do not give that setting: on their average, Imitate if Better "
        "can still lose.",
        formula="EIP < 0",
        check=_averages_mislead,
        recorded=Status.BOUNDED,
    ),
)
