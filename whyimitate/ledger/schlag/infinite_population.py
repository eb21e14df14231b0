"""Section 10, from equation (20): the long run of an infinite population."""

from __future__ import annotations

from fractions import Fraction
from random import Random

from numpy.random import default_rng

from counterexamples.candidates.small_cases import random_bandit
from counterexamples.decide import decide
from counterexamples.round_claims import PROPORTIONAL
from symbolic.dynamics.large_population import enough_individuals
from symbolic.model.improvement import next_shares
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.rule import Rule
from whyimitate.ledger.entry import Entry, Finding, Run, tested, undecided
from whyimitate.ledger.methods import ByKernel, by_arithmetic, sampled
from whyimitate.results.statement import Status
from whyimitate.simulator.cells import Cells
from whyimitate.simulator.engines import engine_for
from whyimitate.simulator.runs import play

_RULES_TRIED = 20
_RUNS = 200


def _others_fail(run: Run) -> Finding:
    """With two arms the flow keeps its sign for ever, so one round shows where the population is going."""
    random, even = Random(run.seed), InfinitePopulation((Fraction(1, 2),) * 2)
    for _ in range(_RULES_TRIED):
        rule = Rule(
            f"(x^{random.randint(0, 3)}*y^{random.randint(0, 3)} + max(y - x, 0)^{random.randint(2, 3)})/2"
        )
        found = decide(rule, run.deadline).counterexample
        if found is None:
            return undecided(f"no bandit was found for {rule.formula}")
        best = max((0, 1), key=lambda arm: found.arms[arm].mean)
        if next_shares(rule, found.arms, even)[best] >= even.shares[best]:
            return undecided(f"the best arm holds its share under {rule.formula}")
    return tested(_RULES_TRIED, "imitating rules", run.seed)


def _most_play_the_best(random: Random) -> bool:
    bandit = random_bandit(random, 2)
    while (gap := abs(float(bandit[0].mean - bandit[1].mean))) < 0.5:
        bandit = random_bandit(random, 2)
    best, tolerance = max((0, 1), key=lambda arm: bandit[arm].mean), Fraction(1, 5)
    # T is when (21) is within δ/2 of the end from the least share γ. Theorem 3's N₀ covers the other half.
    horizon, share = 1, float(tolerance)
    while share < 1 - tolerance / 2:
        horizon, share = horizon + 1, share + gap * share * (1 - share)
    size = enough_individuals(tolerance / 2, tolerance, horizon, len(bandit)) + 1
    few = random.randint(int(size * tolerance) + 1, size // 2)
    start = Population(tuple(few if arm == best else size - few for arm in (0, 1)))
    engine = engine_for(Cells(PROPORTIONAL, bandit), start)
    final = play(engine, default_rng(random.getrandbits(32)), horizon - 1, _RUNS).final
    return float((final[:, best] / size < 1 - float(tolerance)).mean()) < tolerance


ENTRIES = (
    Entry(
        id="schlag.eq20",
        place="Equation (20)",
        statement="Under an improving rule, an action draws from each other in proportion to the "
        "difference in means.",
        check=ByKernel("replicator:eq20"),
        recorded=Status.PROVED,
    ),
    Entry(
        id="schlag.section10.convergence",
        place="After equation (20)",
        statement="With positive slopes, the share of the best actions that are present grows at "
        "least logistically.",
        check=ByKernel("convergence:best_grow", "convergence:absent_stay"),
        recorded=Status.PROVED,
        remark="The pace is the least of σ times the gap in means, from a best action to another that is "
        "present. So the share tends to 1. That last step, a limit, is outside the kernel.",
    ),
    Entry(
        id="schlag.section10.converse",
        place="After equation (20)",
        statement="A rule that is not improving fails to find the best action in some bandit.",
        formula="next_p(best) < p(best)",
        check=_others_fail,
        recorded=Status.TESTED,
        remark="The converse is read over all bandits. In a single one, Imitate if Better may well converge.",
    ),
    Entry(
        id="schlag.section10.imitate-if-better",
        place="After equation (20)",
        statement="In Section 7's bandit, the share q of the better action dies out geometrically under "
        "Imitate if Better.",
        formula="1/2 < lambda < 1 and 0 < q <= q_1 < 1 and q_next = q + q*(1 - q)*((1 - lambda) - lambda)"
        " -> 0 < q_next <= (1 - (2*lambda - 1)*(1 - q_1))*q and q_next < q",
        check=by_arithmetic,
        recorded=Status.PROVED,
        remark="Eventually is read as in the limit: the share never reaches 0.",
    ),
    Entry(
        id="schlag.eq21",
        place="Equation (21)",
        statement="Under a dominant rule the shares follow the discrete replicator dynamic.",
        check=ByKernel("replicator:eq21"),
        recorded=Status.PROVED,
    ),
    Entry(
        id="schlag.remark6",
        place="Remark 6",
        statement="In a large population that starts with every action well represented, at some round T "
        "most individuals very probably play a best action.",
        formula="N > N_0 -> chance(best_share(T) < 1 - delta) < epsilon",
        check=sampled(20, "simulated bandits", _most_play_the_best),
        recorded=Status.TESTED,
        remark="T comes from (21) and N₀ from the corrected Theorem 3, with γ = δ = ε = 1/5.",
    ),
)
