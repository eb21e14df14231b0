"""Schlag (1998), "Why imitate, and if so, how?", Journal of Economic Theory 78, in the paper's order."""

from whyimitate.ledger.schlag import (
    absorption,
    characterization,
    discussion,
    fluctuations,
    games,
    infinite_population,
    large_population,
    lemma,
    model,
    selection,
)
from whyimitate.results.statement import Omission

ENTRIES = (
    *model.ENTRIES,
    *lemma.ENTRIES,
    *characterization.ENTRIES,
    *selection.ENTRIES,
    *large_population.ENTRIES,
    *fluctuations.ENTRIES,
    *absorption.ENTRIES,
    *infinite_population.ENTRIES,
    *games.ENTRIES,
    *discussion.ENTRIES,
)

MOVED = {
    "schlag.lemma1-proof.bandit": "schlag.lemma1-proof.bandit.literal",
    "schlag.lemma1-proof.bandit.corrected": "schlag.lemma1-proof.bandit",
    "schlag.theorem3": "schlag.theorem3.pairwise",
    "schlag.theorem3.corrected": "schlag.theorem3",
}

OUT_OF_SCOPE = (
    Omission("Equations (1), (2), (6), (9) and (23)", "definitions and conditions, which claim nothing"),
    Omission("Footnote 9", "relaxing the entrant's memory, for which no model is given"),
    Omission("Section 5.2 and footnote 12", "the evolutionary case for the planner's criterion, cited"),
    Omission("Footnotes 13 and 16", "comparisons with the evolutionary literature, cited"),
    Omission("Section 11", "games of more than two players, for which no result is stated"),
    Omission(
        "Section 12", "the best-response dynamic, other derivations of the replicator, and experiments, cited"
    ),
)
