"""`gittins_search`: Weitzman's reservation values, the order of search, and its value."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from symbolic.errors import InputError, prefixed
from symbolic.gittins.weitzman import Prizes, check_search_size, reservation_value, search_value
from symbolic.language.reading import read_fraction, read_list, read_non_negative
from symbolic.model.bandit import Arm, outcome_pairs
from whyimitate.api.stopping import stoppable
from whyimitate.results.gittins.search import BoxSearch


@stoppable
def gittins_search(
    boxes: object = (), costs: object = (), *, fallback: object = 0, timeout: float | None = None
) -> BoxSearch:
    """How to search boxes, each of which holds a random prize and has a cost of opening.

    A box is written as `"0:1/2, 10:1/2"` or `{0: 0.5, 10: 0.5}`. `costs` has one for each box, or is a
    single number for all. The searcher keeps the best prize that she has found, or else the `fallback`.
    """
    given = [boxes] if isinstance(boxes, str | Mapping) else read_list(boxes, "the boxes")
    is_list = "," in costs if isinstance(costs, str) else isinstance(costs, Iterable)
    prices = read_list(costs, "the costs") if is_list else [costs] * len(given)
    if not given:
        raise InputError("there are no boxes", hint='Give --box "0:1/2, 10:1/2" --cost 1 for each.')
    if len(prices) != len(given):
        cause = f"the numbers of boxes and of costs differ: {len(given)} and {len(prices)}"
        raise InputError(cause, hint="Give one --cost for each --box.")
    check_search_size(len(given))
    read, prizes_so_far = [], 0
    for number, box in enumerate(given, start=1):
        with prefixed(f"box {number}: "):
            pairs = outcome_pairs(box)
            prizes_so_far += len(pairs)
            check_search_size(len(given), prizes_so_far)
            read.append((_read_prizes(pairs), read_non_negative(prices[number - 1], "the cost")))
    outside = read_fraction(fallback, "the fallback")
    indices = tuple(reservation_value(prizes, cost) for prizes, cost in read)
    return BoxSearch(
        indices=indices,
        order=tuple(box + 1 for box in sorted(range(len(read)), key=lambda box: -indices[box])),
        value=search_value([prizes for prizes, _ in read], indices, outside),
        boxes=tuple(prizes for prizes, _ in read),
        costs=tuple(cost for _, cost in read),
        fallback=outside,
    )


def _read_prizes(pairs: object) -> Prizes:
    return tuple((read_fraction(prize, "a prize"), read_fraction(p, "a chance")) for prize, p in Arm(pairs))
