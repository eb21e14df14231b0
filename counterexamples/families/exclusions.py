"""Payoffs at which to try a member of a family, and the other members that fail there for the same reason."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import NamedTuple

from counterexamples.families.rays import SMALL_STEP, STEP, for_small_steps, moves
from symbolic.conditions.outcome import Domain
from symbolic.conditions.pieces import reasons_at
from symbolic.conditions.points import violates
from symbolic.conditions.signs import signs_behind
from symbolic.conditions.theorem1 import Obligation
from symbolic.errors import InternalError
from symbolic.language.exact import Point, holds_at, value_at
from symbolic.language.operators import requirements
from symbolic.language.terms import Operand, Term, all_of, any_of, conjuncts, substitute
from symbolic.model.rule import Rule

_ENDS = (Fraction(0), Fraction(1))
_ENDS_AND_MIDDLE = (*_ENDS, Fraction(1, 2))


class Exclusion(NamedTuple):
    """Every member that meets the condition fails an obligation of that kind."""

    kind: str
    condition: Term


@dataclass(frozen=True)
class SamplePoint:
    obligation: Obligation
    payoffs: Mapping[str, Term]
    """In terms of the parameters, and on a ray of `STEP` too."""

    @cached_property
    def _exists(self) -> list[Term]:
        return [needed for term in self.payoffs.values() for needed in requirements(term)]

    @cached_property
    def _same_for_all(self) -> Point:
        """The payoffs that no parameter moves."""
        fixed = {key: term for key, term in self.payoffs.items() if term.names <= SMALL_STEP.keys()}
        return {} if self._exists else {key: value_at(term, SMALL_STEP) for key, term in fixed.items()}

    def exclusions(self, member: Point) -> list[Exclusion]:
        """Empty unless the member fails here. Otherwise one of them holds at the member."""
        obligation, at = self.obligation, {**member, **SMALL_STEP}
        if not all(holds_at(needed, at) for needed in self._exists):
            return []
        known = self._same_for_all
        point = {
            key: known[key] if key in known else value_at(term, at) for key, term in self.payoffs.items()
        }
        if not violates(obligation.claim, obligation.domain, {**member, **point}):
            return []
        reasons = self._exists + self._reasons(at)
        on_ray = any(map(moves, self.payoffs.values()))
        alternatives = for_small_steps(reasons, member) if on_ray else [reasons]
        conditions = [_in_signs(alternative, member) for alternative in alternatives]
        if conditions and not holds_at(any_of(conditions), member):
            raise InternalError(f"{conditions} was derived from {member}, but does not hold there")
        return [Exclusion(obligation.kind, condition) for condition in conditions]

    def _reasons(self, at: Point) -> list[Term]:
        """One failing conjunct is reason enough."""
        claim = substitute(self.obligation.claim, self.payoffs)
        failing = next(part for part in conjuncts(claim) if violates(part, Domain({}), at))
        within = substitute(inside(self.obligation, list(self.payoffs)), self.payoffs)
        return reasons_at(within, at) + reasons_at(failing, at)


def _in_signs(reasons: Sequence[Term], member: Point) -> Term:
    # A member at which the condition is undefined would be neither ruled out nor among those that remain.
    total = dict.fromkeys(part for reason in reasons for part in (*requirements(reason), reason))
    return all_of(part for reason in total for part in _signs(reason, member))


def _signs(reason: Term, member: Point) -> list[Term]:
    return [sign.condition for sign in signs_behind(reason, member)] if holds_at(reason, member) else [reason]


def payoff_names(rule: Rule, obligation: Obligation) -> list[str]:
    return sorted((obligation.claim.names | obligation.domain.condition.names) - set(rule.parameters))


def inside(obligation: Obligation, payoffs: Sequence[str]) -> Term:
    """What the domain asks of the payoffs."""
    parts = conjuncts(obligation.domain.condition)
    return all_of(part for part in parts if not part.names.isdisjoint(payoffs))


def fixed_points(rule: Rule, obligations: Sequence[Obligation]) -> list[SamplePoint]:
    """Corners come first, as they give the plainest conditions."""
    return [
        _sample(rule, obligation, positions)
        for grid in (_ENDS, _ENDS_AND_MIDDLE)
        for obligation in obligations
        for positions in product(grid, repeat=len(payoff_names(rule, obligation)))
        if grid is _ENDS or not {*positions} <= {*_ENDS}
    ]


def rays(rule: Rule, obligations: Sequence[Obligation]) -> list[SamplePoint]:
    """From each corner of the square towards the other corners and the middles of the sides.

    A second sample earns what the observer does.
    """
    ends = product(product(_ENDS, repeat=2), product(_ENDS_AND_MIDDLE, repeat=2))
    paths = [
        [a + (b - a) * STEP if a != b else a for a, b in zip(start, end, strict=True)]
        for start, end in ends
        if start != end
    ]
    counts = [(obligation, len(payoff_names(rule, obligation))) for obligation in obligations]
    return [
        _sample(rule, obligation, [*path, path[0]][:count])
        for obligation, count in counts
        if count == 2 or (count == 3 and rule.samples == 2)
        for path in paths
    ]


def _sample(rule: Rule, obligation: Obligation, positions: Sequence[Operand]) -> SamplePoint:
    payoffs = zip(payoff_names(rule, obligation), positions, strict=True)
    return SamplePoint(obligation, {key: rule.low + (rule.high - rule.low) * t for key, t in payoffs})
