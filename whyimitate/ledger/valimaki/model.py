"""Sections 1 and 2: the model."""

from __future__ import annotations

from whyimitate.ledger.entry import Entry
from whyimitate.ledger.methods import ByKernel

ENTRIES = (
    Entry(
        id="valimaki.markov",
        place="Section 1",
        statement="The posterior on an arm's parameter is a Markov process: the chance of the next outcome, "
        "and the posterior that follows it, depend on the past only through the present posterior.",
        check=ByKernel("posterior:next_outcome", "posterior:next_belief"),
        remark="For finitely many parameters and outcomes.",
    ),
    Entry(
        id="valimaki.independence",
        place="Section 2.2",
        statement="If an arm moves only when it is played, and by its own state, the arms are independent.",
        check=ByKernel("schedule:independent_arms"),
        remark="For an order of play that is fixed in advance. A policy that reacts can tie the arms' "
        "states together.",
    ),
)
