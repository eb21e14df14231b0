"""The index of equation (1), and Theorem 2.1."""

from __future__ import annotations

from fractions import Fraction

from symbolic.gittins.arm import box_arm, sequence_arm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.policies import priority_policy
from symbolic.gittins.programme import Position, Problem, solve
from symbolic.gittins.stopping import one_period_longer
from whyimitate.ledger.entry import Entry, Finding, Run, undecided
from whyimitate.ledger.methods import ByKernel
from whyimitate.ledger.valimaki.checks import HALF, contrast, sequences
from whyimitate.render.document import Math
from whyimitate.results.statement import Flaw, Status


def _printed_index_misleads(_: Run) -> Finding:
    problem = Problem((box_arm(HALF, Fraction(1)), sequence_arm([Fraction(3, 5)])), HALF)
    printed = [[one_period_longer(arm, HALF, state) for state in range(len(arm))] for arm in problem.arms]
    values = {
        "value of following (1) as printed": solve(problem, priority_policy(printed)).value,
        "optimum": solve(problem).value,
        "the box's index by (1) as printed": printed[0][0],
        "the box's index": exact_indices(problem.arms[0], HALF)[0],
    }
    working = (
        "Played until it is seen to be empty, the box earns 1 in the discounted time 3/2. As printed, the "
        "empty box is played once more, which adds 1/4 to the time. That ranks it below the sure arm, so it "
        "stays shut. Opening it earns 1/2 now, and then the mean of 2 and 6/5, discounted."
    )
    return contrast(
        problem, "A box holds 1 with chance 1/2, and the other arm pays 3/5 for ever.", values, working
    )


def _no_discount_no_necessity(_: Run) -> Finding:
    problem = sequences((1, 1), (0,), discount=Fraction(0))
    careless = solve(problem, lambda position: [(position.states[0],)])  # arm 1, and then arm 2
    later = Position((1, 0))
    indices = [
        exact_indices(arm, problem.discount)[s] for arm, s in zip(problem.arms, later.states, strict=True)
    ]
    if careless.value != solve(problem).value:
        return undecided("the recorded policy is not optimal")
    values = {
        "index of the arm played second": indices[careless.actions[later][0]],
        "highest index then": max(indices),
        "value of this policy, and the optimum": careless.value,
    }
    return contrast(
        problem, "The arms pay 1 and 0 for ever. Play the first once, and then the second.", values
    )


ENTRIES = (
    Entry(
        id="valimaki.eq1",
        place="Equation (1)",
        statement="The index that guides optimal play has sums that run up to the stopping time itself.",
        formula=Math(
            "m(s) = sup over τ of E sum(t = 0..τ: δ^t X(s_t)) / E sum(t = 0..τ: δ^t)",
            r"m(s) = \sup_\tau \frac{\mathbb{E} \sum_{t=0}^{\tau} \delta^t X(s_t)}"
            r"{\mathbb{E} \sum_{t=0}^{\tau} \delta^t}",
        ),
        check=_printed_index_misleads,
        recorded=Status.REFUTED,
        flaw=Flaw.SLIP,
        remark="With τ a stopping time of the states, as printed, bad news is acted on one period late. The "
        "formula is right if τ is the last period played, and may depend on that period's outcome. The "
        "source's own index for Pandora's boxes agrees with the corrected one.",
    ),
    Entry(
        id="valimaki.eq1.corrected",
        place="Equation (1)",
        statement="The index is the supremum of the rates whose sums stop one period before a stopping time "
        "τ ≥ 1.",
        check=ByKernel("stopping:no_higher_rate", "stopping:attained"),
        remark="The theories define m as 1 − δ times the retirement value. These theorems show that it is "
        "this supremum, over stopping times that may use the whole past and randomise. The sums are cut off "
        "after n + 1 periods, for each n.",
    ),
    Entry(
        id="valimaki.attained",
        place="After equation (1)",
        statement="The supremum is attained, by stopping when the index first falls below its first value.",
        check=ByKernel("stopping:attained", "spells:best_rate"),
        remark="That time may be infinite. The first theorem takes the rate as a limit, and the second "
        "finds it from the linear equations of the whole spell.",
    ),
    Entry(
        id="valimaki.theorem21",
        place="Theorem 2.1",
        statement="It is optimal always to play an arm of highest index: no policy does better, however it "
        "uses the past and however it randomises.",
        check=ByKernel("gittins:index_theorem", "gittins:index_policy_attains"),
        remark="With the corrected index, for any number of arms and any way of breaking ties. Each arm has "
        "finitely many states: arms with infinitely many, such as a Bayesian's posteriors, are not covered. "
        "The values are those of the first n periods, as n grows. The past that a policy may use is the "
        "arms played and the states that they reached.",
    ),
    Entry(
        id="valimaki.theorem21.necessity",
        place="Theorem 2.1",
        statement="For any discount in [0, 1), every policy that is optimal from the starting state plays "
        "only arms of highest index.",
        formula=Math(
            "a_t = k -> m_k(s_k) >= m_j(s_j) for all j", r"a_t = k \Rightarrow m^k(s^k) \ge m^j(s^j)"
        ),
        check=_no_discount_no_necessity,
        recorded=Status.REFUTED,
        flaw=Flaw.EDGE_CASE,
        remark="It fails only at δ = 0, where nothing after the first period counts. That the index policy "
        "is optimal stands.",
    ),
    Entry(
        id="valimaki.theorem21.necessity.corrected",
        place="Theorem 2.1",
        statement="For a positive discount, an optimal policy surely plays an arm of highest index in every "
        "period.",
        check=ByKernel("gittins:necessity"),
        remark="mean_lag is the expected gap, in period t, between the highest index and that of the arm "
        "played.",
    ),
)
