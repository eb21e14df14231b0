"""`gittins_failures`: the smallest bandits on which the index theorem fails once an assumption is dropped."""

from __future__ import annotations

from counterexamples.gittins.failures import Departure, smallest_failure
from symbolic.errors import InputError
from symbolic.gittins.arm import read_numeric_discount
from symbolic.language.reading import read_list
from whyimitate.api.stopping import stoppable
from whyimitate.results.gittins.failures import IndexFailures


@stoppable
def gittins_failures(
    discount: object = "1/2", *, under: object = tuple(Departure), timeout: float | None = None
) -> IndexFailures:
    """Search for a failure under each of "switching-cost", "two-plays" and "finite-horizon"."""
    factor, names = read_numeric_discount(discount), read_list(under, "under")
    if unknown := [name for name in names if name not in tuple(Departure)]:
        raise InputError(f"cannot search under {unknown[0]!r}", hint=f"Choose among {', '.join(Departure)}.")
    found = {kind: smallest_failure(kind, factor) for kind in Departure if kind in names}
    return IndexFailures(
        failures=tuple(failure for failure in found.values() if failure),
        none_found=tuple(kind for kind, failure in found.items() if not failure),
        discount=factor,
    )
