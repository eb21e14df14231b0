"""Section 10, from equation (20): the long run of an infinite population."""

from __future__ import annotations

from whyimitate.ledger.entry import Entry
from whyimitate.ledger.methods import ByKernel

ENTRIES = (
    Entry(
        id="schlag.eq20",
        place="Equation (20)",
        statement="Under an improving rule, an action draws from each other in proportion to the "
        "difference in means.",
        check=ByKernel("replicator:eq20"),
    ),
    Entry(
        id="schlag.section10.convergence",
        place="After equation (20)",
        statement="Under an improving rule with positive slopes, the share of an action tends to 0 unless it "
        "is among the best of those present at the start.",
        check=ByKernel("long_run:dies_out"),
        remark="The rule is assumed to meet the conditions of Theorem 1, as the improving rules do. The "
        "proof shows that the share falls geometrically.",
    ),
    Entry(
        id="schlag.section10.converse",
        place="After equation (20)",
        statement="If under an imitating rule one of two actions dies out, then more switch from it to the "
        "other than back.",
        check=ByKernel("two_actions:dies_only_if"),
        remark="So an imitating rule under which the worse action dies out in every bandit meets (6) "
        "strictly, and Lemma 1 makes it improving. In a single bandit, Imitate if Better may well converge. "
        "That the rule must be imitating is not checked.",
    ),
    Entry(
        id="schlag.section10.imitate-if-better",
        place="After equation (20)",
        statement="In Section 7's bandit, the share of the better action tends to 0 under Imitate if Better.",
        check=ByKernel("two_actions:better_action_loses"),
        remark="The paper's “eventually” is read as “in the limit”.",
    ),
    Entry(
        id="schlag.eq21",
        place="Equation (21)",
        statement="Under a dominant rule the shares follow the discrete replicator dynamic.",
        check=ByKernel("replicator:eq21"),
    ),
    Entry(
        id="schlag.remark6",
        place="Remark 6",
        statement="In a large population that starts with every share above γ, at some round T all but δ of "
        "the individuals play a best action, except with a chance below ε.",
        check=ByKernel("remark6:remark6", "long_run:rate_bounded"),
        remark="T and N₀ are explicit, and depend on neither N nor the initial state. The rule is any that "
        "meets the conditions of Theorem 1 with positive slopes, as proportional imitation does. Sampling "
        "is random and independent.",
    ),
)
