"""Which members of a family are rules. Only those may be refuted."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import TypeAlias

from counterexamples.candidates.numbers import landmarks, unit_fractions
from counterexamples.decide import require_rule
from symbolic.conditions.outcome import Domain
from symbolic.conditions.points import lies_in
from symbolic.conditions.theorem1 import probability_obligations
from symbolic.deadline import Deadline
from symbolic.errors import InputError
from symbolic.language.reals import Number, Unsettled, term_of
from symbolic.language.terms import Term, all_of, compare, substitute
from symbolic.model.rule import NotARule, Rule

ParameterValues: TypeAlias = tuple[Number, ...]
"""One for each free parameter, in the order of `Rule.parameters`."""

_SIMPLE_VALUES = "0 1 1/2 2 -1 1/3 2/3 3 1/4 3/4 -1/2 3/2 5 -2 1/5 4/5 10 1/10 9/10 -1/4 -10 100 1/100"


def replaced(values: ParameterValues, index: int, value: Number) -> ParameterValues:
    return (*values[:index], value, *values[index + 1 :])


class Members:
    """A family, with what has been learnt of the parameter values at which it is a rule."""

    def __init__(self, family: Rule, *conditions: Term) -> None:
        family.require_one_sample()
        family.require_no_degrees()
        self.family = family
        self.allowed = all_of([family.where, compare(family.low, "<", family.high), *conditions])
        self._proved: dict[ParameterValues, bool] = {}

    @cached_property
    def necessary(self) -> list[Term]:
        """Conditions on the parameters that every rule meets. Each member that is no rule adds one."""
        return [self._claim_at(point) for point in product(unit_fractions(2), repeat=2)]

    @cached_property
    def _plausible(self) -> Domain:
        return Domain({}, all_of([self.allowed, *self.necessary]))

    @cached_property
    def _claim(self) -> Term:
        return all_of(obligation.claim for obligation in probability_obligations(self.family))

    def point(self, values: ParameterValues) -> dict[str, Number]:
        return dict(zip(self.family.parameters, values, strict=True))

    def is_plausible(self, values: ParameterValues) -> bool:
        """Whether the values are allowed, and give a rule at least at a few payoffs. This is quick."""
        try:
            self.family.member(self.point(values))
        except InputError:  # the values are not allowed, or an exponent is past the limit
            return False
        return lies_in(self._plausible, self.point(values))

    def is_rule(self, values: ParameterValues, deadline: Deadline) -> bool:
        """Whether the member is allowed, and proved to be a rule."""
        if values not in self._proved:
            try:
                self._proved[values] = self.is_plausible(values) and self._prove(values, deadline)
            except Unsettled:
                self._proved[values] = False
        return self._proved[values]

    @cached_property
    def simple_values(self) -> list[Fraction]:
        """Values worth trying for any parameter, simplest first."""
        written = landmarks(self.family.formula, self.family.where)[:20]
        return list(
            dict.fromkeys([*map(Fraction, _SIMPLE_VALUES.split()), *written, *(-value for value in written)])
        )

    def _prove(self, values: ParameterValues, deadline: Deadline) -> bool:
        member = self.family.member(self.point(values))
        try:
            return require_rule(member, deadline) is None
        except NotARule as fault:
            low, high = member.interval
            self.necessary.append(self._claim_at((fault.point[key] - low) / (high - low) for key in "xy"))
            return False

    def _claim_at(self, positions: Iterable[Number]) -> Term:
        """A point is given by how far along the interval it lies, since the ends may be parameters."""
        low, high = self.family.low, self.family.high
        payoffs: Sequence[Term] = [low + (high - low) * term_of(position) for position in positions]
        return substitute(self._claim, dict(zip("xy", payoffs, strict=True)))
