"""The proof of Theorem 2.1, first half: a sequence of policies that leads to the index policy."""

from __future__ import annotations

from symbolic.gittins.interchange import Interchange
from whyimitate.ledger.entry import Entry, Finding, Run
from whyimitate.ledger.methods import ByKernel
from whyimitate.ledger.valimaki.checks import contrast, sequences
from whyimitate.render.document import Math
from whyimitate.results.statement import Flaw, Status

_PLACE = "Proof of Theorem 2.1"
_DEVIATING = (
    "deviating is defined by the recursion that the value of π(n) meets, with π(n) taken as π* wherever k is "
    "k*. The value of π* is written as the optimum, by Theorem 2.1, which the kernel proves by Whittle's "
    "road. So this confirms the step, and is no second proof of the theorem."
)


def _sequence_is_stuck(_: Run) -> Finding:
    policies = Interchange(sequences((2, 1), (0,)), deviation=1, steps_down=False)
    values = {"V(π(n)), the same for all n ≥ 1": policies.value(2), "V(π*)": policies.value(None)}
    working = "Here τ* = 1. So π(n) earns 2, 0, 1, 1, …, while π* earns 2, 1, 1, 1, …."
    return contrast(policies.problem, "Arm 1 pays 2, then 1 for ever. Arm k = 2 pays 0.", values, working)


def _same_arm_differs(_: Run) -> Finding:
    policies = Interchange(sequences((2, 0), (1,)), deviation=0, stops_at_leader=False)
    values = {"V(π(1))": policies.value(1), "V(π(0))": policies.value(0)}
    working = "Here τ* = 1. So π(1) earns 2, 0, 1, 1, …, while π(0) earns 2, 1, 1, 1, …."
    return contrast(
        policies.problem, "Arm k = k* = 1 pays 2, then 0 for ever. Arm 2 pays 1.", values, working
    )


ENTRIES = (
    Entry(
        id="valimaki.proof.oneshot",
        place=_PLACE,
        statement="A policy is optimal exactly when no single deviation from it pays.",
        check=ByKernel("gittins:one_shot"),
        remark="For a policy that looks only at the present states, as in the source. F is its value.",
    ),
    Entry(
        id="valimaki.proof.sequence",
        place=_PLACE,
        statement="If π(n) is π* up to τ* and then π(0), its value tends to that of π*.",
        formula=Math("V(π(n)) → V(π*)", r"V_{\pi^{(n)}}(s) \to V_{\pi^*}(s)"),
        check=_sequence_is_stuck,
        recorded=Status.REFUTED,
        flaw=Flaw.SLIP,
        remark="As printed, the definition does not mention n.",
    ),
    Entry(
        id="valimaki.proof.sequence.corrected",
        place=_PLACE,
        statement="If π(n) is π* up to τ* and then π(n − 1), its value tends to that of π*.",
        check=ByKernel("interchange:values_converge"),
        remark=_DEVIATING,
    ),
    Entry(
        id="valimaki.proof.differences",
        place=_PLACE,
        statement="Where k is not k*, the gain of π(n) over π(n − 1) is the discounted mean of the gain "
        "before it, in the state at τ*.",
        check=ByKernel("interchange:differences"),
        remark=_DEVIATING,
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
        check=ByKernel("interchange:first_step"),
        remark=_DEVIATING,
    ),
    Entry(
        id="valimaki.proof.recursion",
        place=_PLACE,
        statement="With both repairs, each policy in the sequence is at least as good as the one before.",
        check=ByKernel("interchange:values_rise"),
        remark=_DEVIATING,
    ),
)
