"""The index of equation (1), and Theorem 2.1."""

from __future__ import annotations

from fractions import Fraction

from symbolic.gittins.arm import box_arm, sequence_arm
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.policies import bellman_violation, index_policy, priority_policy
from symbolic.gittins.programme import Position, Problem, solve
from symbolic.gittins.stopping import all_spells, one_period_longer, spell
from whyimitate.ledger.entry import Entry, Finding, Run, undecided
from whyimitate.ledger.valimaki.checks import HALF, contrast, on_bandits, sequences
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


def _index_is_best_rate(problem: Problem) -> bool:
    arm = problem.arms[0]
    return all(
        index == max(found.rate for found in all_spells(arm, problem.discount, state))
        for state, index in enumerate(exact_indices(arm, problem.discount))
    )


def _first_passage_attains(problem: Problem) -> bool:
    arm = problem.arms[0]
    indices = exact_indices(arm, problem.discount)
    playing = [state for state, index in enumerate(indices) if index >= indices[0]]
    best = max(found.rate for found in all_spells(arm, problem.discount, 0))
    return spell(arm, problem.discount, 0, playing).rate == best


def _is_certified(problem: Problem) -> bool:
    return bellman_violation(problem, index_policy(problem)) is None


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


def _index_formula(plain_end: str, latex_end: str) -> Math:
    return Math(
        f"m(s) = sup over τ of E sum(t = 0..{plain_end}: δ^t X(s_t)) / E sum(t = 0..{plain_end}: δ^t)",
        rf"m(s) = \sup_\tau \frac{{\mathbb{{E}} \sum_{{t=0}}^{{{latex_end}}} \delta^t X(s_t)}}"
        rf"{{\mathbb{{E}} \sum_{{t=0}}^{{{latex_end}}} \delta^t}}",
    )


_CERTIFICATE = (
    "On each bandit the index policy's value is found exactly, and it satisfies Bellman's equation in every "
    "joint state, with equality for just the arms of highest index. That proves the statement for that "
    "bandit, and for no other."
)
_PLAYS_HIGHEST = Math(
    "a_t = k -> m_k(s_k) >= m_j(s_j) for all j", r"a_t = k \Rightarrow m^k(s^k) \ge m^j(s^j)"
)

ENTRIES = (
    Entry(
        id="valimaki.eq1",
        place="Equation (1)",
        statement="The index that guides optimal play has sums that run up to the stopping time itself.",
        formula=_index_formula("τ", r"\tau"),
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
        statement="The sums stop one period before a stopping time τ ≥ 1.",
        formula=_index_formula("τ - 1", r"\tau - 1"),
        check=on_bandits(
            _index_is_best_rate, "The best rate over all stopping sets is the index by elimination."
        ),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.attained",
        place="After equation (1)",
        statement="The supremum is attained, by stopping when the index first falls below its first value.",
        formula=Math("τ* = min{t >= 1: m(s_t) < m(s_0)}", r"\tau^* = \min\{t \ge 1 : m(s_t) < m(s_0)\}"),
        check=on_bandits(_first_passage_attains, "No stopping set has a better rate than this one."),
        recorded=Status.TESTED,
        remark="The stopping time may be infinite.",
    ),
    Entry(
        id="valimaki.theorem21",
        place="Theorem 2.1",
        statement="It is optimal always to play an arm of highest index.",
        formula=Math("V(index policy) = V", r"V_{\text{index}}(s) = V(s)"),
        check=on_bandits(_is_certified, _CERTIFICATE, count=200),
        recorded=Status.TESTED,
        remark="With the corrected index. Each bandit has an exact certificate; the theorem as a "
        "whole has none.",
    ),
    Entry(
        id="valimaki.theorem21.necessity",
        place="Theorem 2.1",
        statement="For any discount in [0, 1), every policy that is optimal from the starting state plays "
        "only arms of highest index.",
        formula=_PLAYS_HIGHEST,
        check=_no_discount_no_necessity,
        recorded=Status.REFUTED,
        flaw=Flaw.SIDE_CONDITION,
        remark="Only this strong reading is refuted, and only at δ = 0. What the source sets out to prove, "
        "that the index policy is optimal, stands.",
    ),
    Entry(
        id="valimaki.theorem21.necessity.corrected",
        place="Theorem 2.1",
        statement="For a positive discount, an optimal policy plays an arm of highest index in each "
        "state it reaches.",
        formula=_PLAYS_HIGHEST,
        check=on_bandits(_is_certified, _CERTIFICATE),
        recorded=Status.TESTED,
    ),
)
