"""Branch and bound: cut a box in two until enclosures settle a question on every part."""

from __future__ import annotations

import heapq
from collections.abc import Mapping
from fractions import Fraction
from itertools import count
from typing import TypeAlias

from symbolic.conditions.outcome import Domain, Fails, Holds, Outcome, Undecided
from symbolic.conditions.points import simplest_between, violates
from symbolic.deadline import EFFORT_PER_NODE, Deadline
from symbolic.language.enclosure import Encloser, Interval
from symbolic.language.exact import Point
from symbolic.language.terms import Term, subterms

Ranges: TypeAlias = Mapping[str, tuple[Fraction, Fraction]]

_CUTS_PER_NAME = 45
_PEAK_STEPS = 400


def encloser_on(box: Ranges) -> Encloser:
    return Encloser({key: Interval.between(*ends) for key, ends in box.items()})


def bisect(claim: Term, domain: Domain, deadline: Deadline) -> Outcome:
    """Depth first: a claim that is tight somewhere cannot be proved this way, and that shows early."""
    names = sorted(claim.names)
    if not names or not claim.names <= domain.box.keys():
        return Undecided("enclosures need bounds on every name")
    sampled = domain.where.names <= domain.box.keys()
    cost = EFFORT_PER_NODE * (len(list(subterms(claim))) + len(list(subterms(domain.where))))
    stack: list[tuple[Ranges, int]] = [(domain.box, 0)]
    while stack and not deadline.passed:
        box, depth = stack.pop()
        deadline.spend(cost)
        encloser = encloser_on(box)
        truth = encloser.truth(claim)
        if truth or encloser.truth(domain.where) is False:
            continue
        if sampled and (truth is False or depth % 6 == 5) and violates(claim, domain, _inside(box)):
            return Fails(_inside(box))
        if depth == _CUTS_PER_NAME * len(names):
            return Undecided("enclosures cannot separate the two sides")
        stack += [(half, depth + 1) for half in _halves(box, names[depth % len(names)])]
    return Undecided(deadline.reason) if stack else Holds("enclosures")


def peak(term: Term, box: Ranges, deadline: Deadline) -> Point:
    """A simple point where the size of the term is probably near its greatest. Nothing rests on that."""
    names, order = sorted(box), count()
    heap = [(0.0, 0, next(order), False, box)]
    for _ in range(_PEAK_STEPS):
        _, height, _, is_level, box = heapq.heappop(heap)
        if is_level or deadline.passed or -height == _CUTS_PER_NAME * len(names):
            break
        for half in _halves(box, names[height % len(names)]):
            low, high = map(float, encloser_on(half).bounds(term) or (0, 0))
            is_level = low > high / 2 > 0 or high < low / 2 < 0
            heapq.heappush(heap, (-max(-low, high), height - 1, next(order), is_level, half))
    return _inside(box)


def _halves(box: Ranges, key: str) -> tuple[Ranges, Ranges]:
    low, high = box[key]
    middle = (low + high) / 2
    return {**box, key: (middle, high)}, {**box, key: (low, middle)}


def _inside(box: Ranges) -> Point:
    return {key: low if low == high else simplest_between(low, high) for key, (low, high) in box.items()}
