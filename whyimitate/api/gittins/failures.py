"""`gittins_failures`: the smallest bandits on which the index theorem fails once an assumption is dropped."""

from __future__ import annotations

from counterexamples.gittins.failures import Departure, smallest_failure
from counterexamples.gittins.restless import restless_failure, unindexable_arm
from symbolic.errors import InputError
from symbolic.gittins.reading import read_numeric_discount
from symbolic.language.reading import read_list
from whyimitate.api.stopping import stoppable
from whyimitate.results.gittins.failures import IndexFailures

RESTLESS = "restless"
_CHOICES = (*Departure, RESTLESS)


@stoppable
def gittins_failures(
    discount: object = "1/2", *, under: object = _CHOICES, timeout: float | None = None
) -> IndexFailures:
    """Search for a failure under each of "switching-cost", "two-plays", "finite-horizon" and "restless"."""
    factor, names = read_numeric_discount(discount), read_list(under, "under")
    if unknown := [name for name in names if name not in _CHOICES]:
        raise InputError(f"cannot search under {unknown[0]!r}", hint=f"Choose among {', '.join(_CHOICES)}.")
    found = {kind: smallest_failure(kind, factor) for kind in Departure if kind in names}
    return IndexFailures(
        failures=tuple(failure for failure in found.values() if failure),
        none_found=tuple(kind for kind, failure in found.items() if not failure),
        not_indexable=unindexable_arm(factor) if RESTLESS in names else None,
        restless=restless_failure(factor) if RESTLESS in names else None,
        discount=factor,
    )
