"""Section 10, first half: Theorem 3 and the steps of its proof."""

from __future__ import annotations

from fractions import Fraction
from random import Random

from numpy.random import default_rng

from counterexamples.round_claims import PROPORTIONAL, covariances, hub_sampling, is_random_and_independent
from counterexamples.small_cases import Case, random_bandit, small_cases
from symbolic.dynamics.large_population import STRETCH, VARIANCE_TIMES_SIZE, enough_individuals
from symbolic.dynamics.mean import mean_step, path, switching_table
from symbolic.language.parser import parse
from symbolic.language.reals import Number, total
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import next_shares
from symbolic.model.one_round import Situation, expectation, next_counts, next_states
from symbolic.model.population import InfinitePopulation, Population, RandomSampling
from symbolic.model.rule import Rule
from symbolic.model.variance import variance
from whyimitate.ledger.entry import Entry, Finding, Flaw, Run, Status, tested, undecided
from whyimitate.ledger.exhibits import case_blocks, case_data, round_blocks
from whyimitate.ledger.methods import ByKernel, exhaustively, for_all_reals, refuted_if, sampled
from whyimitate.ledger.schlag.rules import ANY
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Math, Prose, Table
from whyimitate.simulator.cells import Cells
from whyimitate.simulator.engines import engine_for
from whyimitate.simulator.runs import play

_RUNS = 2_000
_TOLERANCES = (("1/10", "1/10", 2), ("1/20", "1/20", 4), ("1/100", "1/100", 8))
"""δ, ε and T."""
_NOISY = Bandit(["0:1/2, 1:1/2", "0:2/5, 1:3/5"])


def _hubs(run: Run) -> Finding:
    bandit, quarter = Bandit([0, 1]), Fraction(1, 4)
    limit = next_shares(PROPORTIONAL, bandit, InfinitePopulation((2 * quarter, 2 * quarter)))[1]
    chances, is_allowed = {}, True
    for size in (4, 6):
        sampling = hub_sampling(size)
        law = next_counts(PROPORTIONAL, bandit, Population((size // 2, size // 2), sampling))
        chances[size], is_allowed = law.get((0, size), 0), is_allowed and is_random_and_independent(sampling)
    every_size = "N >= 4 and h = N/(2*(N - 1)) -> h <= 1 and h*2/(N*(N - 1)) = 1/(N - 1)^2 and h/2 > 1/4"
    is_allowed = is_allowed and for_all_reals(run, [parse(every_size, "proof")]).status is Status.PROVED
    blocks: list[Block] = [
        bandit_table(bandit),
        Prose(
            "Half of an even N ≥ 4 play each arm, under proportional imitation. With chance h = N/(2(N − 1)) "
            "everyone samples one uniformly chosen hub, who samples uniformly. Otherwise they sample round a "
            "uniformly chosen cycle. By symmetry each samples each other with chance 1/(N − 1). Two sample "
            "each other only through the hub, with chance 2h/(N(N − 1)) = 1/(N − 1)², as Section 3 asks."
        ),
        Prose(
            f"(18) gives arm 2 the share {limit}. But if the hub plays arm 2 its share becomes 1, and that "
            "has chance h/2 > 1/4, however large N is. Enumeration gives a share of 1 the chance "
            + " and ".join(f"{chance} at N = {size}" for size, chance in chances.items())
            + "."
        ),
    ]
    witness: dict[str, object] = {"rules": [PROPORTIONAL], "arms": bandit, "limit": limit, "chances": chances}
    fails = is_allowed and limit < 1 and min(chances.values()) > quarter
    return refuted_if(fails, f"off by {1 - limit} with chance above 1/4", witness, blocks)


def _strays(rule: Rule, size: int, delta: Fraction, horizon: int, seed: int) -> float:
    """How often the simulated state in round T is further than δ from (18), from an even start."""
    start = Population((size // 2, size - size // 2))
    final = play(engine_for(Cells(rule, _NOISY), start), default_rng(seed), horizon - 1, _RUNS).final
    *_, end = path(mean_step(switching_table(rule, _NOISY)), start.shares, horizon - 1)
    return float((abs(final / size - end).max(axis=1) > float(delta)).mean())


def _explicit_bound(run: Run) -> Finding:
    rows = []
    for rule in (PROPORTIONAL, Rule("imitate-if-better", mutation="1/10")):
        for *tolerances, horizon in _TOLERANCES:
            delta, epsilon = map(Fraction, tolerances)
            bound = enough_individuals(delta, epsilon, horizon, len(_NOISY))
            if (share := _strays(rule, bound + 1, delta, horizon, run.seed)) >= epsilon:
                return undecided(f"at N = {bound + 1:,} the share {share} of the runs stray")
            sizes = (2**power for power in range(2, bound.bit_length() + 1))
            enough = next((n for n in sizes if _strays(rule, n, delta, horizon, run.seed) < epsilon), bound)
            title = "proportional imitation" if rule is PROPORTIONAL else "Imitate if Better, mutating"
            rows.append(
                [title, str(delta), str(epsilon), str(horizon), f"{bound:,}", f"{share:.1%}", f"{enough:,}"]
            )
    words = (
        f"Each row is {_RUNS:,} runs from an even start on this bandit. The bound holds for every rule and "
        "bandit, so it is generous: the last column is the first power of 2 at which fewer than ε of "
        "the runs stray."
    )
    table = Table(["rule", "δ", "ε", "T", "N₀", "stray at N₀ + 1", "N that sufficed"], rows)
    return tested(len(rows) * _RUNS, "simulated runs", run.seed, bandit_table(_NOISY), Prose(words), table)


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


def _one_coordinate(_: Run) -> Finding:
    case, delta = Case(Rule("always-switch"), Bandit([0, "1/2", 1]), Population((1, 1, 1))), Fraction(1, 4)
    some, each = _chances_of_straying(case, delta)
    words = (
        f"Each share has the mean 1/3, and is further than {delta} from it with chance {max(each)}. All "
        f"three stay only if the samples form a cycle, so some share is that far with chance {some}."
    )
    witness = {**case_data(case, [case.rule]), "delta": delta, "some": some, "each": each}
    blocks = [*case_blocks(case, [case.rule]), Prose(words)]
    return refuted_if(some > max(each), f"chance {some}, against {max(each)} for each", witness, blocks)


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
        id="schlag.theorem3",
        place="Theorem 3 and equation (18)",
        statement="Under random and independent sampling, a large population very probably stays close to "
        "(18) over a fixed horizon.",
        formula=Math(
            "N > N_0 -> Pr(|p^N(T) - p(T)| > delta) < epsilon",
            r"N > N_0 \Rightarrow \Pr\left(\lVert p^N(T) - p(T) \rVert > \delta\right) < \varepsilon",
        ),
        check=_hubs,
        recorded=Status.REFUTED,
        flaw=Flaw.SIDE_CONDITION,
        remark="This refutes only the reading in which independent has the meaning of Section 3, which "
        "constrains just the chance that two sample each other. The natural reading is the corrected entry.",
    ),
    Entry(
        id="schlag.theorem3.corrected",
        place="Theorem 3",
        statement="If all individuals draw their samples independently, the theorem holds with this "
        "N₀, for δ, ε ≤ 1.",
        formula=Math(
            "N_0 = 3*|A|^3*(T - 1)*(2^(T - 1) - 1)^2/(4*epsilon*delta^2)",
            r"N_0 = \frac{3\,|A|^3\,(T - 1)\,\left(2^{T - 1} - 1\right)^2}{4\,\varepsilon\,\delta^2}",
        ),
        check=_explicit_bound,
        recorded=Status.TESTED,
        remark="A share has variance at most 3/(4N) and, by (19), a bias of at most 1/(N − 1). Each round of "
        "(18) at most doubles an error. Chebyshev's inequality, summed over actions and rounds, gives N₀.",
    ),
    Entry(
        id="schlag.theorem3.independence-step",
        place="Proof of Theorem 3, and footnote 19",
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
        statement="A bound on the chance that any one given share strays also bounds the chance that "
        "some share does.",
        formula="strays(some) <= strays(likeliest)",
        check=_one_coordinate,
        recorded=Status.REFUTED,
        flaw=Flaw.STEP,
        remark="The proof fixes one action and concludes for the norm. This costs only a constant.",
    ),
    Entry(
        id="schlag.theorem3.norm-step.corrected",
        place="Proof of Theorem 3",
        statement="The bound must be multiplied by the number of actions.",
        formula="strays(some) <= actions*strays(likeliest)",
        check=_union_bound,
        recorded=Status.BOUNDED,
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
        formula="next_p(i) = N/(N - 1)*sum(j,r: p(j)*p(r)*Fbar(j,r,i)) - sum(j: p(j)*Fbar(j,j,i))/(N - 1)",
        check=ByKernel("replicator:eq19"),
        recorded=Status.PROVED,
    ),
)
