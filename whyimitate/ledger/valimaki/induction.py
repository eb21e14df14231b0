"""The proof of Theorem 2.1, first half: a sequence of policies that leads to the index policy."""

from __future__ import annotations

from functools import partial
from itertools import pairwise, product

from counterexamples.gittins.samples import random_bandit
from symbolic.gittins.interchange import Interchange
from symbolic.gittins.programme import Problem, action_value, all_actions, discounted_values, move, solve
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.valimaki.checks import contrast, on_bandits, sequences
from whyimitate.render.document import Math
from whyimitate.results.statement import Flaw, Status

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
    working = "Here τ* = 1. So π(n) earns 2, 0, 1, 1, …, while π* earns 2, 1, 1, 1, …."
    return contrast(policies.problem, "Arm 1 pays 2, then 1 for ever. Arm k = 2 pays 0.", values, working)


def _sequence_converges(problem: Problem) -> bool:
    policies = Interchange(problem, deviation=1)
    rewards = [reward for arm in problem.arms for reward in arm.rewards]
    stake, best = (max(rewards) - min(rewards)) / (1 - problem.discount), policies.value(None)
    return all(abs(best - policies.value(n)) <= problem.discount**n * stake for n in range(_POLICIES))


def _same_arm_differs(_: Run) -> Finding:
    policies = Interchange(sequences((2, 0), (1,)), deviation=0, stops_at_leader=False)
    values = {"V(π(1))": policies.value(1), "V(π(0))": policies.value(0)}
    working = "Here τ* = 1. So π(1) earns 2, 0, 1, 1, …, while π(0) earns 2, 1, 1, 1, …."
    return contrast(
        policies.problem, "Arm k = k* = 1 pays 2, then 0 for ever. Arm 2 pays 1.", values, working
    )


def _values_rise(count: int, problem: Problem) -> bool:
    return all(
        earlier <= later
        for deviation in range(len(problem.arms))
        for earlier, later in pairwise(map(Interchange(problem, deviation).value, range(count)))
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
        check=on_bandits(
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
        check=on_bandits(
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
        check=on_bandits(partial(_values_rise, 2), "Both are valued, for each k.", generate=_two_arms),
        recorded=Status.TESTED,
    ),
    Entry(
        id="valimaki.proof.recursion",
        place=_PLACE,
        statement="With both repairs, each policy in the sequence is at least as good as the one before.",
        formula=Math("V(π(n)) >= V(π(n - 1))", r"V_{\pi^{(n)}}(s) \ge V_{\pi^{(n - 1)}}(s)"),
        check=on_bandits(
            partial(_values_rise, _POLICIES),
            f"The first {_POLICIES} are valued, for each k.",
            generate=_two_arms,
        ),
        recorded=Status.TESTED,
    ),
)
