"""Bernoulli arms with a finite horizon: the optimum and the values of policies, by backward induction.

No index policy is optimal here, so the finite-horizon index is a heuristic. This measures what it loses.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias

from flint import fmpq

from symbolic.errors import InputError
from symbolic.gittins.bernoulli import brackets
from symbolic.gittins.elimination import check_bits
from symbolic.language.balls import to_fmpq, to_fraction

MAX_HORIZON = 60
MAX_JOINT_POSTERIORS = 600_000
TIE = 1e-9
"""The width of the brackets by which the index policy ranks arms. Those that overlap count as tied."""

_Posterior: TypeAlias = tuple[int, int, int]
"""Which prior, the pulls so far, and the wins among them."""
_Policy: TypeAlias = Callable[[Sequence[_Posterior], int], Iterable[_Posterior]]
"""From the arms and the number of pulls left, the arms that may be pulled."""


class PolicyValues(NamedTuple):
    """Each policy's ties are broken in its favour."""

    optimum: Fraction
    index_policy: Fraction
    greedy_policy: Fraction


def policy_values(
    priors: Sequence[tuple[Fraction, Fraction]], discount: Fraction, horizon: int
) -> PolicyValues:
    arm_count, longest = len(priors), MAX_HORIZON
    while math.comb(longest - 1 + 2 * arm_count, 2 * arm_count) > MAX_JOINT_POSTERIORS:
        longest -= 1
    if horizon > longest:
        raise InputError(f"a horizon of {horizon:,} is past the limit of {longest} for this many arms")
    longest_number = max(
        max(n.as_integer_ratio()) for n in (discount, *(sum(prior) + Fraction(horizon) for prior in priors))
    )
    check_bits(2 * horizon * longest_number.bit_length())
    factor = to_fmpq(discount)

    @cache
    def mean(arm: _Posterior) -> fmpq:
        prior, pulls, wins = arm
        a, b = priors[prior]
        return to_fmpq((a + wins) / (a + b + pulls))

    @cache
    def table(prior: int, last_pull: int) -> tuple[list[list[float]], list[list[float]]]:
        found = brackets(*priors[prior], discount, TIE, last_pull - 1, last_pull)
        return found.lower.tolist(), found.upper.tolist()

    def by_index(arms: Sequence[_Posterior], left: int) -> list[_Posterior]:
        bounds = [[end[pulls][wins] for end in table(prior, pulls + left)] for prior, pulls, wins in arms]
        best = max(lower for lower, _ in bounds)
        return [arm for arm, (_, upper) in zip(arms, bounds, strict=True) if upper >= best]

    def by_mean(arms: Sequence[_Posterior], _left: int) -> list[_Posterior]:
        best = max(map(mean, arms))
        return [arm for arm in arms if mean(arm) == best]

    start = tuple(sorted((priors.index(prior), 0, 0) for prior in priors))
    policies: list[_Policy] = [lambda arms, _left: arms, by_index, by_mean]
    return PolicyValues(*(_value(policy, start, mean, factor, horizon) for policy in policies))


def _value(
    policy: _Policy,
    start: tuple[_Posterior, ...],
    mean: Callable[[_Posterior], fmpq],
    discount: fmpq,
    horizon: int,
) -> Fraction:
    @cache
    def value(arms: tuple[_Posterior, ...], left: int) -> fmpq:
        """The arms are kept sorted, so that those with one prior are interchangeable."""
        return max(pulling(arm, arms, left) for arm in set(policy(arms, left)))

    def pulling(arm: _Posterior, arms: tuple[_Posterior, ...], left: int) -> fmpq:
        if left == 1:
            return mean(arm)
        (prior, pulls, wins), others = arm, list(arms)
        others.remove(arm)
        won = value(tuple(sorted([*others, (prior, pulls + 1, wins + 1)])), left - 1)
        lost = value(tuple(sorted([*others, (prior, pulls + 1, wins)])), left - 1)
        return mean(arm) + discount * (lost + mean(arm) * (won - lost))

    best = value(start, horizon)
    value.cache_clear()  # the two functions refer to each other, so the cache would outlive this call
    return to_fraction(best)
