"""Välimäki (2022), "Topics in Game Theory: Bandit Problems", lecture notes, in their order."""

from whyimitate.ledger.valimaki import (
    failures,
    index,
    induction,
    interchange,
    model,
    pandora,
    retirement,
    whittle,
)
from whyimitate.results.statement import Omission

ENTRIES = (
    *model.ENTRIES,
    *index.ENTRIES,
    *induction.ENTRIES,
    *interchange.ENTRIES,
    *retirement.ENTRIES,
    *whittle.ENTRIES,
    *pandora.ENTRIES,
    *failures.ENTRIES,
)

MOVED: dict[str, str] = {}

OUT_OF_SCOPE = (
    Omission("Section 1", "applications of bandit models"),
    Omission("Section 2.1", "arms with infinitely many states, for which nothing is proved here"),
    Omission("Section 2.2", "near-optimal deterministic stopping, which is the definition of a supremum"),
    Omission("Section 2.2", "arms that branch into new arms, mentioned without a model"),
    Omission("Section 3", "the regret of Thompson sampling, cited"),
    Omission("Section 3", "that no index at all serves under switching costs (Banks and Sundaram 1994)"),
    Omission("Section 3", "boxes that may be taken unopened (Doval 2018)"),
)
