"""Theorem 3: a large population follows the mean dynamic, and how large it must be."""

from __future__ import annotations

from fractions import Fraction

from counterexamples.round_claims import PROPORTIONAL, hub_sampling, is_random_and_independent
from symbolic.language.parser import parse
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import next_shares
from symbolic.model.one_round import next_counts
from symbolic.model.population import InfinitePopulation, Population
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.methods import ByKernel, for_all_reals, refuted_if
from whyimitate.render.bandits import bandit_table
from whyimitate.render.document import Block, Math, Para
from whyimitate.results.statement import Status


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
        Para(
            "Half of an even N ≥ 4 play each arm, under proportional imitation. With chance h = N/(2(N − 1)) "
            "everyone samples one uniformly chosen hub, who samples uniformly. Otherwise they sample round a "
            "uniformly chosen cycle. By symmetry each samples each other with chance 1/(N − 1). Two sample "
            "each other only through the hub, with chance 2h/(N(N − 1)) = 1/(N − 1)², as Section 3 asks."
        ),
        Para(
            f"(18) gives arm 2 the share {limit}. But if the hub plays arm 2 its share becomes 1, and that "
            "has chance h/2 > 1/4, however large N is. Enumeration gives a share of 1 the chance "
            + " and ".join(f"{chance} at N = {size}" for size, chance in chances.items())
            + "."
        ),
    ]
    witness: dict[str, object] = {"rules": [PROPORTIONAL], "arms": bandit, "limit": limit, "chances": chances}
    fails = is_allowed and limit < 1 and min(chances.values()) > quarter
    return refuted_if(fails, f"off by {1 - limit} with chance above 1/4", witness, blocks)


ENTRIES = (
    Entry(
        id="schlag.theorem3",
        place="Theorem 3 and equation (18)",
        statement="If everyone samples at random and independently of the others, then under any rule a "
        "population of more than N₀ = 5|A|²(2^(T−1) − 1)²/(16εδ²) is further than δ from (18) in round T "
        "with a chance below ε.",
        check=ByKernel("theorem3:theorem3"),
        remark="The theorem counts the t = T − 1 rounds that have passed. The paper gives no N₀. This one "
        "holds for every rule, bandit and initial state, so it is generous for any one of them.",
    ),
    Entry(
        id="schlag.theorem3.pairwise",
        place="Theorem 3, with the definition in Section 3",
        statement="The same holds if the samples are independent only in that the chance of two individuals "
        "sampling each other is the product of their chances.",
        formula=Math(
            "N > N_0 -> Pr(|p^N(T) - p(T)| > delta) < epsilon",
            r"N > N_0 \Rightarrow \Pr\left(\lVert p^N(T) - p(T) \rVert > \delta\right) < \varepsilon",
        ),
        check=_hubs,
        recorded=Status.REFUTED,
        is_ours=True,
        remark="Section 3 spells out only that property of independent sampling. The proof of Theorem 3 "
        "plainly means independent draws, and for those the theorem is proved.",
    ),
)
