"""The steps of the interchange proof of Theorem 2.1."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from itertools import pairwise, product

from counterexamples.scheduling_samples import random_bandit
from symbolic.gittins.elimination import exact_indices
from symbolic.gittins.interchange import Interchange
from symbolic.gittins.programme import Problem, action_value, all_actions, discounted_values, move, solve
from symbolic.gittins.stopping import all_spells, spell
from whyimitate.ledger.entry import Entry, Finding, Flaw, Run, Status
from whyimitate.ledger.valimaki_checks import HALF, contrast, sampled, sequences, solved
from whyimitate.render.document import Math

_PLACE = "Proof of Theorem 2.1"
_POLICIES = 4
_two_arms = partial(random_bandit, most_arms=2)


def _unimprovable_is_best(problem: Problem) -> bool:
    """Over every stationary policy, so that the optimum owes nothing to the principle in question."""
    moves = {
        at: [move(problem, at, action) for action in all_actions(problem)] for at in solve(problem).values
    }
    policies = [
        discounted_values(dict(zip(moves, choice, strict=True)), problem.discount)
        for choice in product(*moves.values())
    ]
    best = {at: max(values[at] for values in policies) for at in moves}
    return all(
        (values == best)
        == all(
            action_value(step, problem.discount, values) <= values[at] for at in moves for step in moves[at]
        )
        for values in policies
    )


def _sequence_is_stuck(_: Run) -> Finding:
    policies = Interchange(sequences((2, 1), (0,)), deviation=1, steps_down=False)
    values = {"V(π(n)), the same for all n ≥ 1": policies.value(2), "V(π*)": policies.value(None)}
    return contrast(policies.problem, "Arm 1 pays 2, then 1 for ever. Arm k = 2 pays 0.", values)


def _sequence_converges(problem: Problem) -> bool:
    policies = Interchange(problem, deviation=1)
    rewards = [reward for arm in problem.arms for reward in arm.rewards]
    stake, best = (max(rewards) - min(rewards)) / (1 - problem.discount), policies.value(None)
    return all(abs(best - policies.value(n)) <= problem.discount**n * stake for n in range(_POLICIES))


def _same_arm_differs(_: Run) -> Finding:
    policies = Interchange(sequences((2, 0), (1,)), deviation=0, stops_at_leader=False)
    values = {"V(π(1))": policies.value(1), "V(π(0))": policies.value(0)}
    return contrast(policies.problem, "Arm k = k* = 1 pays 2, then 0 for ever. Arm 2 pays 1.", values)


def _values_rise(count: int, problem: Problem) -> bool:
    return all(
        earlier <= later
        for deviation in range(len(problem.arms))
        for earlier, later in pairwise(map(Interchange(problem, deviation).value, range(count)))
    )


def _tie_ends_the_spell(_: Run) -> Finding:
    policies = Interchange(sequences((1,), (0, 1)), deviation=1)
    highest, later = policies.indices[0][0], policies.indices[1][1]
    values = {
        "arm played at t = 1, as claimed": Fraction(2 if later >= highest else 1),
        "arm played at t = 1 by π(0)": Fraction(policies.leader((0, 1)) + 1),
        "m*": highest,
        "index of k at t = 1": later,
    }
    return contrast(policies.problem, "Arm 1 pays 1. Arm k = 2 pays 0, then 1 for ever.", values)


def _spell_follows_priority(problem: Problem) -> bool:
    policies, start = Interchange(problem, deviation=0), (0,) * len(problem.arms)
    leader = policies.leader(start)
    highest = policies.indices[leader][0], -leader
    return all(
        policies.leader((*start[:arm], state, *start[arm + 1 :]))
        == (arm if (index, -arm) > highest else leader)
        for arm, indices in enumerate(policies.indices)
        if arm != leader
        for state, index in enumerate(indices)
    )


def _stops_no_higher(problem: Problem) -> bool:
    indices = exact_indices(problem.arms[0], problem.discount)
    best = (found for found in all_spells(problem.arms[0], problem.discount, 0) if found.rate == indices[0])
    return all(indices[end] <= indices[0] for found in best for end in found.exits)


def _rate_is_off_by_one(_: Run) -> Finding:
    problem = sequences((1, 0))
    once, paid = spell(problem.arms[0], HALF, 0, ()), problem.arms[0].rewards
    values = {
        "the rate as printed": (paid[0] + HALF * paid[1]) / (1 + HALF),
        "the rate that the display needs": once.reward * (1 - HALF) / (1 - once.discounting),
    }
    return contrast(problem, "The arm pays 1, then 0 for ever, and σ = 1.", values)


def _reward_is_rate_times_time(problem: Problem) -> bool:
    return all(
        found.reward == found.rate * (1 - found.discounting) / (1 - problem.discount)
        for found in all_spells(problem.arms[0], problem.discount, 0)
    )


_SPELLS = "0 <= delta < 1 and A = m_sigma*(1 - S)/(1 - delta) and B = m_star*(1 - T)/(1 - delta)"
_INTERCHANGE = f"{_SPELLS} -> A + S*B - (B + T*A) = (1 - T)*(1 - S)*(m_sigma - m_star)/(1 - delta)"
_NO_GAIN = f"{_SPELLS} and S <= 1 and T <= 1 and m_sigma <= m_star -> A + S*B <= B + T*A"
_SPELL_NAMES = (
    "A and B are the expected discounted rewards of the two spells, S = E δ^σ and T = E δ^τ*. That "
    "the spells "
    "are independent is what makes the two orders worth A + S·B and B + T·A."
)
_CONVERGES = Math("V(π(n)) → V(π*)", r"V_{\pi^{(n)}}(s) \to V_{\pi^*}(s)")

ENTRIES = (
    Entry(
        id="valimaki.proof.oneshot",
        place=_PLACE,
        statement="A policy is optimal exactly if no single deviation from it pays.",
        formula=Math(
            "V_π(s) >= E[X_k + δ V_π(s')] for all s, k  <->  V_π = V",
            r"\forall s, k: V_\pi(s) \ge \mathbb{E}[X^k + \delta V_\pi(s')] \iff V_\pi = V",
        ),
        check=sampled(
            _unimprovable_is_best,
            "Every stationary policy is valued.",
            generate=partial(_two_arms, most_states=2),
        ),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.proof.sequence",
        place=_PLACE,
        statement="If π(n) is π* up to τ* and then π(0), its value tends to that of π*.",
        formula=_CONVERGES,
        check=_sequence_is_stuck,
        recorded=Status.REFUTED,
        flaw=Flaw.SLIP,
        remark="As printed, the definition does not mention n.",
    ),
    Entry(
        id="valimaki.proof.sequence.corrected",
        place=_PLACE,
        statement="If π(n) is π* up to τ* and then π(n − 1), its value tends to that of π*.",
        formula=_CONVERGES,
        check=sampled(
            _sequence_converges,
            f"For n below {_POLICIES}, the gap is at most δ^n times the range of the rewards over 1 − δ.",
            generate=_two_arms,
        ),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.proof.samearm",
        place=_PLACE,
        statement="If the deviation k is the best arm k*, then π(1) and π(0) are the same policy.",
        formula=Math("k = k* -> π(1) = π(0)", r"k = k^* \Rightarrow \pi^{(1)} = \pi^{(0)}"),
        check=_same_arm_differs,
        recorded=Status.REFUTED,
        flaw=Flaw.STEP,
        remark="π(1) deviates to k after τ*, when k may no longer be best. The theorem is not touched.",
    ),
    Entry(
        id="valimaki.proof.samearm.corrected",
        place=_PLACE,
        statement="With π(n) defined as π* wherever k is k*, π(1) is never worse than π(0).",
        formula=Math("V(π(1)) >= V(π(0))", r"V_{\pi^{(1)}}(s) \ge V_{\pi^{(0)}}(s)"),
        check=sampled(partial(_values_rise, 2), "Both are valued, for each k.", generate=_two_arms),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.proof.recursion",
        place=_PLACE,
        statement="With both repairs, each policy in the sequence is at least as good as the one before.",
        formula=Math("V(π(n)) >= V(π(n - 1))", r"V_{\pi^{(n)}}(s) \ge V_{\pi^{(n - 1)}}(s)"),
        check=sampled(
            partial(_values_rise, _POLICIES),
            f"The first {_POLICIES} are valued, for each k.",
            generate=_two_arms,
        ),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.proof.sigma",
        place=_PLACE,
        statement="π(0) plays arm k until its index first falls below m*.",
        formula=Math("σ = min{t: m_k(s_t) < m*}", r"\sigma = \min\{t : m^k(s_t^k) < m^*\}"),
        check=_tie_ends_the_spell,
        recorded=Status.REFUTED,
        flaw=Flaw.STEP,
        remark="Counted from t = 0, σ is 0 whenever k starts below m*. The witness fails even from "
        "t = 1, by a tie.",
    ),
    Entry(
        id="valimaki.proof.sigma.corrected",
        place=_PLACE,
        statement="From t = 1, π(0) plays k until it ranks below k*: by index, and in a tie by the "
        "arms' numbers.",
        formula=Math(
            "σ = min{t >= 1: (m_k(s_t), -k) < (m*, -k*)}",
            r"\sigma = \min\{t \ge 1 : (m^k(s_t^k), -k) < (m^*, -k^*)\}",
        ),
        check=sampled(
            _spell_follows_priority, "In each state of k, π* picks the one of k and k* that ranks higher."
        ),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.proof.stopped",
        place=_PLACE,
        statement="Wherever a best stopping time ends the spell of k*, that arm's index is at most m*.",
        formula=Math("m_k*(s_τ*) <= m*", r"m^{k^*}(s_{\tau^*}) \le m^*"),
        check=sampled(_stops_no_higher, "Every stopping set that attains the index is tried."),
        recorded=Status.TESTED,
        flaw=Flaw.SLIP,
        remark="The source has k where the argument needs k*. This is the statement for k*.",
    ),
    Entry(
        id="valimaki.proof.interchange",
        place=_PLACE,
        statement="The gain from playing the spell of k before that of k* factorises.",
        formula=_INTERCHANGE,
        check=solved(_INTERCHANGE),
        recorded=Status.PROVED,
        remark=_SPELL_NAMES,
    ),
    Entry(
        id="valimaki.proof.interchange.sign",
        place=_PLACE,
        statement="Playing the spell with the lower rate first gains nothing.",
        formula=_NO_GAIN,
        check=solved(_NO_GAIN),
        recorded=Status.PROVED,
        remark=_SPELL_NAMES,
    ),
    Entry(
        id="valimaki.proof.rate",
        place=_PLACE,
        statement="The rate in that factorisation has sums that run up to σ itself.",
        formula=Math(
            "m_σ = E sum(t = 0..σ: δ^t X_t) / E sum(t = 0..σ: δ^t)",
            r"m_\sigma = \frac{\mathbb{E} \sum_{t=0}^{\sigma} \delta^t X_t}{\mathbb{E} "
            r"\sum_{t=0}^{\sigma} \delta^t}",
        ),
        check=_rate_is_off_by_one,
        recorded=Status.REFUTED,
        flaw=Flaw.SLIP,
    ),
    Entry(
        id="valimaki.proof.rate.corrected",
        place=_PLACE,
        statement="With sums up to σ − 1, a spell's reward is its rate times (1 − E δ^σ)/(1 − δ).",
        formula="A = m_sigma*(1 - S)/(1 - delta)",
        check=sampled(
            _reward_is_rate_times_time, "Reward, time and E δ^σ are found apart, for every stopping set."
        ),
        recorded=Status.TESTED,
    ),
)
