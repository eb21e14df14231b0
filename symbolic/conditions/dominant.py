"""Claims about every dominant rule in a very small population, given the realized payoffs in [0, 1].

Individual c has the payoff x_c. By Corollary 2, if she samples d she copies with chance
max(x_d − x_c, 0) + h_cd, where h_cd = h_dc lies between 0 and 1 − |x_d − x_c|.
Proportional imitation has h = 0.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise, permutations, product
from typing import TypeAlias

from symbolic.language.terms import ONE, ZERO, Term, add, all_of, between, call, compare, name
from symbolic.model.one_round import Draw

_Copies: TypeAlias = Mapping[tuple[int, int], Term]
"""The chance that c copies d, if she samples her."""


def falls_no_less_often(seats: Sequence[int]) -> Iterator[Term]:
    """For each order of the payoffs: a fall in the average is least likely under proportional imitation.

    `seats` gives each individual's arm, 0 or 1, of which 1 is the better. Sampling is random.
    """
    for given, proportional, rival in _by_order(seats):
        falls = compare(_chance_of_fall(seats, rival), ">=", _chance_of_fall(seats, proportional))
        yield call("implies", given, falls)


def varies_no_less(seats: Sequence[int], draws: Sequence[Draw]) -> Iterator[Term]:
    """For each order: the number on arm 1 has one mean, and the least variance under proportional imitation.

    Who samples whom is one of `draws`, each as likely as the others.
    """
    for given, *rules in _by_order(seats):
        (mean, pairs), (rival_mean, rival_pairs) = (_moments(seats, draws, copies) for copies in rules)
        claim = all_of([compare(rival_mean, "==", mean), compare(rival_pairs, ">=", pairs)])
        yield call("implies", given, claim)


def _by_order(seats: Sequence[int]) -> Iterator[tuple[Term, _Copies, _Copies]]:
    """What is given about the payoffs and h, and the chances of proportional imitation and of the rival."""
    payoffs = [name(f"x_{c + 1}") for c in range(len(seats))]
    for order in permutations(range(len(seats))):
        given = [compare(a, "<=", b) for a, b in pairwise([ZERO, *(payoffs[c] for c in order), ONE])]
        proportional, rival = {}, {}
        for c, d in combinations(order, 2):
            if seats[c] != seats[d]:
                gap, extra = payoffs[d] - payoffs[c], name(f"h_{c + 1}{d + 1}")
                given.append(between(0, extra, 1 - gap))
                proportional[c, d], rival[c, d], rival[d, c] = gap, gap + extra, extra
        yield all_of(given), proportional, rival


def _moments(seats: Sequence[int], draws: Sequence[Draw], copies: _Copies) -> tuple[Term, Term]:
    """The expected number of individuals on arm 1, and of pairs. At one mean, the second orders variances."""
    singles: list[Term] = []
    pairs: list[Term] = []
    for draw in draws:
        leaves = [copies.get(meeting, ZERO) for meeting in enumerate(draw)]
        on_arm = [1 - leaving if seat else leaving for seat, leaving in zip(seats, leaves, strict=True)]
        singles += on_arm
        pairs += [a * b for a, b in combinations(on_arm, 2)]
    return add(singles) / len(draws), add(pairs) / len(draws)


def _chance_of_fall(seats: Sequence[int], copies: _Copies) -> Term:
    size = len(seats)
    leaves = [add(copies.get((c, d), ZERO) for d in range(size)) / (size - 1) for c in range(size)]
    return add(
        math.prod((leaves[c] if state[c] != seats[c] else 1 - leaves[c] for c in range(size)), start=ONE)
        for state in product((0, 1), repeat=size)
        if sum(state) < sum(seats)
    )
