"""Theorem 3: a large population follows the mean dynamic, and how large it must be."""

from __future__ import annotations

from fractions import Fraction

from numpy.random import default_rng

from counterexamples.round_claims import PROPORTIONAL, hub_sampling, is_random_and_independent
from symbolic.dynamics.large_population import enough_individuals
from symbolic.dynamics.mean import mean_step, path, switching_table
from symbolic.language.parser import parse
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import next_shares
from symbolic.model.one_round import next_counts
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.rule import Rule
from whyimitate.ledger.entry import Entry, Finding, Run, tested, undecided
from whyimitate.ledger.methods import for_all_reals, refuted_if
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Math, Prose, Table
from whyimitate.results.statement import Flaw, Status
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


ENTRIES = (
    Entry(
        id="schlag.theorem3",
        place="Theorem 3 and equation (18)",
        statement="If sampling is random, and independent only in the pairwise sense of Section 3, a large "
        "population very probably stays close to (18) over a fixed horizon.",
        formula=Math(
            "N > N_0 -> Pr(|p^N(T) - p(T)| > delta) < epsilon",
            r"N > N_0 \Rightarrow \Pr\left(\lVert p^N(T) - p(T) \rVert > \delta\right) < \varepsilon",
        ),
        check=_hubs,
        recorded=Status.REFUTED,
        flaw=Flaw.SIDE_CONDITION,
        remark="Section 3 constrains just the chance that two sample each other, and only that reading is "
        "refuted. The theorem stands in its natural reading, which is the corrected entry.",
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
)
