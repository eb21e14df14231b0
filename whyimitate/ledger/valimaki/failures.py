"""Where the index theorem fails."""

from __future__ import annotations

from functools import partial

from counterexamples.gittins.failures import Departure, smallest_failure
from whyimitate.ledger.entry import Entry, Finding, Run, proved, undecided
from whyimitate.ledger.valimaki.checks import HALF
from whyimitate.render.document import Math
from whyimitate.results.gittins.failures import failure_blocks


def _fails(departure: Departure, _: Run) -> Finding:
    if (failure := smallest_failure(departure, HALF)) is None:
        return undecided("the search found no such bandit")
    return proved(
        f"an exact witness: {failure.index_policy} < {failure.optimum}", *failure_blocks(failure, HALF)
    )


_FALLS_SHORT = Math("V(index policy) < V, in some bandit", r"V_{\text{index}}(s) < V(s)")

ENTRIES = (
    Entry(
        id="valimaki.fails.switching",
        place="Sections 2.2 and 3",
        statement="With a cost of switching arms, the index policy can be strictly worse than the best.",
        formula=_FALLS_SHORT,
        check=partial(_fails, Departure.SWITCHING_COST),
    ),
    Entry(
        id="valimaki.fails.plays",
        place="Sections 2.2 and 3",
        statement="With two plays at once, the two highest indices can be strictly worse than the best.",
        formula=_FALLS_SHORT,
        check=partial(_fails, Departure.TWO_PLAYS),
    ),
    Entry(
        id="valimaki.fails.horizon",
        place="Section 2.1",
        statement="With a finite horizon, the index policy can be strictly worse than the best.",
        formula=_FALLS_SHORT,
        check=partial(_fails, Departure.FINITE_HORIZON),
        is_ours=True,
        remark="The source assumes an infinite horizon. This shows that it has to.",
    ),
)
