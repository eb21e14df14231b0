"""The statements of Välimäki, "Topics in Game Theory: Bandit Problems" (lecture notes, 2022)."""

from __future__ import annotations

from whyimitate.ledger import valimaki_index, valimaki_pandora, valimaki_proof, valimaki_whittle
from whyimitate.ledger.entry import Entry, Omission

ENTRIES: tuple[Entry, ...] = (
    *valimaki_index.ENTRIES,
    *valimaki_proof.ENTRIES,
    *valimaki_whittle.ENTRIES,
    *valimaki_pandora.ENTRIES,
)

OUT_OF_SCOPE: tuple[Omission, ...] = (
    Omission("Section 1", "Applications of bandit models"),
    Omission("Section 2.2", "Near-optimal deterministic stopping, which is the definition of a supremum"),
    Omission("Section 2.2", "Arms that branch into new arms"),
    Omission("Section 3", "Regret bounds for Thompson sampling"),
    Omission("Section 3", "That no index at all serves under switching costs (Banks and Sundaram 1994)"),
    Omission("Section 3", "Boxes that may be taken unopened (Doval 2018)"),
)
