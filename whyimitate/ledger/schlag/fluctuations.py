"""The steps of the proof of Theorem 3: one round's mean and spread, and how an error grows."""

from __future__ import annotations

from fractions import Fraction
from random import Random

from counterexamples.candidates.small_cases import Case, random_bandit, small_cases
from counterexamples.round_claims import PROPORTIONAL, covariances
from symbolic.dynamics.large_population import STRETCH, VARIANCE_TIMES_SIZE
from symbolic.language.reals import Number, total
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import next_shares
from symbolic.model.one_round import Situation, expectation, next_counts, next_states
from symbolic.model.population import InfinitePopulation, Population, RandomSampling
from symbolic.model.variance import variance
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.exhibits import case_blocks, case_data, round_blocks
from whyimitate.ledger.methods import ByKernel, exhaustively, refuted_if, sampled
from whyimitate.ledger.schlag.rules import ANY
from whyimitate.render.document import Prose
from whyimitate.results.statement import Flaw, Status


def _shared_payoff(_: Run) -> Finding:
    case = Case(PROPORTIONAL, Bandit([0, "0:1/2, 1:1/2"]), Population((2, 1)))
    law = next_states(case.rule, case.bandit, case.population)
    each, both = expectation(law, lambda state: state[0]), expectation(law, lambda state: state[0] * state[1])
    value = covariances(case, 1)[0, 1]

    def both_move(situation: Situation) -> Number:
        first, second = (choices.get(1, Fraction(0)) for choices in situation.choices[:2])
        return first * second

    blocks = [
        *case_blocks(case, [case.rule]),
        *round_blocks(case, [case.rule], {"1 and 2 both move": both_move}),
        Prose(
            f"Individuals 1 and 2 see the same payoff of individual 3. Each moves with chance {each}, and "
            f"both with chance {both}. The covariance is {value}."
        ),
    ]
    return refuted_if(
        value != 0, f"covariance {value}", {**case_data(case, [case.rule]), "covariance": value}, blocks
    )


def _variance_is_small(random: Random) -> bool:
    bandit, most = random_bandit(random, random.randint(2, 3)), 10 ** random.randint(0, 6)
    population = Population(tuple(random.randint(1, 2 * most) for _ in bandit))
    share_of_first = [Fraction(arm == 0) for arm in range(len(bandit))]
    return (
        variance(random.choice(ANY), bandit, population, share_of_first)
        <= VARIANCE_TIMES_SIZE / population.size
    )


def _chances_of_straying(case: Case, delta: Fraction) -> tuple[Number, list[Number]]:
    """That some share is further than δ from its mean, and that each one is."""
    instance, size = (case.rule, case.bandit, case.population), case.population.size
    means, law = next_shares(*instance), next_counts(*instance)
    strays = {
        counts: [abs(Fraction(n, size) - mean) > delta for n, mean in zip(counts, means, strict=True)]
        for counts in law
    }
    each = [total(law[counts] for counts in law if strays[counts][arm]) for arm in range(len(means))]
    return total(law[counts] for counts in law if any(strays[counts])), each


def _union_bound(_: Run) -> Finding:
    def holds(case: Case) -> bool:
        some, each = _chances_of_straying(case, Fraction(1, 4))
        return some <= len(each) * max(each)

    cases = small_cases(sizes=(3,), actions=(3,), samplings=[RandomSampling()], rules=ANY[-3:])
    return exhaustively(holds, cases, "N = 3")


def _stretch_is_bounded(random: Random) -> bool:
    rule, bandit = random.choice(ANY), random_bandit(random, random.randint(2, 3))
    states = [Population(tuple(random.randint(1, 9) for _ in bandit)).shares for _ in range(2)]
    images = [next_shares(rule, bandit, InfinitePopulation(state)) for state in states]
    before, after = (total(abs(a - b) for a, b in zip(*pair, strict=True)) for pair in (states, images))
    return after <= STRETCH * before


ENTRIES = (
    Entry(
        id="schlag.theorem3.independence-step",
        place="Proof of Theorem 3",
        statement="Different individuals' next actions are independent.",
        formula="c != d -> Cov(w_i(c), w_i(d)) = 0",
        check=_shared_payoff,
        recorded=Status.REFUTED,
        flaw=Flaw.STEP,
        remark="The bound 1/N on the variance, which is all that the proof takes from this step, survives.",
    ),
    Entry(
        id="schlag.theorem3.independence-step.corrected",
        place="Proof of Theorem 3",
        statement="They are independent given all the payoffs, and a share's variance is at most 3/(4N).",
        formula="Var(next_p(i)) <= 3/(4*N)",
        check=sampled(300, "cases", _variance_is_small),
        recorded=Status.TESTED,
        remark="The variances are exact, for N from 2 to several million.",
    ),
    Entry(
        id="schlag.theorem3.norm-step",
        place="Proof of Theorem 3",
        statement="A bound on the chance that any one share strays, times the number of actions, bounds the "
        "chance that some share does.",
        formula="strays(some) <= actions*strays(likeliest)",
        check=_union_bound,
        recorded=Status.BOUNDED,
        remark="The proof fixes one action and leaves this step to the reader. Since ε is arbitrary, the "
        "factor does no harm.",
    ),
    Entry(
        id="schlag.theorem3.induction-step",
        place="Proof of Theorem 3, for T ≥ 3",
        statement="The map f of (18) is uniformly continuous: it at most doubles a distance in the 1-norm.",
        formula="sum(i: abs(f(v,i) - f(w,i))) <= 2*sum(i: abs(v(i) - w(i)))",
        check=sampled(200, "pairs of states", _stretch_is_bounded),
        recorded=Status.TESTED,
    ),
    Entry(
        id="schlag.eq19",
        place="Equation (19)",
        statement="Under random sampling, next round's expected share differs from (18) by a "
        "term of order 1/N.",
        check=ByKernel("replicator:eq19"),
        recorded=Status.PROVED,
    ),
)
