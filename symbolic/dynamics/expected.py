"""What one round is expected to do: exactly, or in floats where exact figures would fill pages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from symbolic.dynamics.in_floats import choice_count, tabulated
from symbolic.dynamics.mean import Switching, switching_table
from symbolic.language.operators import TRANSCENDENTAL
from symbolic.language.reals import Number, Real, tidy
from symbolic.language.terms import Term, subterms
from symbolic.model.bandit import Bandit
from symbolic.model.degrees import sees_degrees
from symbolic.model.improvement import Behaviour, improvement_to, next_shares
from symbolic.model.panels import samples_of
from symbolic.model.population import InfinitePopulation, MatrixSampling, Population
from symbolic.model.reinforcement import MixedAction
from symbolic.model.rule import Rule
from symbolic.model.variance import variance

_MOST_PAYOFFS_IN_A_FORMULA = 8
_LARGEST_GRAPH_DENOMINATOR = 10**1000
_MOST_QUOTIENTS = 50_000
"""Payoffs² × arms. Each quotient brings a new denominator, and a sum has them all."""
_LEAST_IN_FLOATS = 1e-9
"""Beside the largest mean: a smaller expected improvement would lose too many digits."""


@dataclass(frozen=True)
class ExpectedRound:
    """What follows from (2) and (3) for one bandit and state."""

    behaviour: Behaviour
    bandit: Bandit
    state: Population | InfinitePopulation
    shares: tuple[Number, ...]
    """Next round's."""

    @classmethod
    def of(
        cls, rule: Rule, exact: Behaviour, bandit: Bandit, state: Population | InfinitePopulation
    ) -> ExpectedRound:
        """In floats where exact figures would be very long, unless rounding could turn the sign of (3)."""
        is_long = _may_be_irrational(rule.formula) or (
            _divides(rule.formula) and choice_count(bandit) > _MOST_QUOTIENTS
        )
        if is_long and (in_floats := tabulated(rule, bandit)):
            rough = cls(in_floats, bandit, state, next_shares(in_floats, bandit, state))
            if float(abs(rough.improvement)) > _LEAST_IN_FLOATS * float(max(map(abs, bandit.means))):
                return rough
        return cls(exact, bandit, state, next_shares(exact, bandit, state))

    @cached_property
    def improvement(self) -> Number:
        return tidy(improvement_to(self.shares, self.bandit, self.state))

    @cached_property
    def switching(self) -> Switching | None:
        """None where it is not the two arms alone that settle it."""
        if (
            samples_of(self.behaviour) > 1
            or sees_degrees(self.behaviour)
            or isinstance(self.state, MixedAction)
        ):
            return None
        return switching_table(self.behaviour, self.bandit)

    @property
    def favoured(self) -> int | None:
        """The arm, from 1, whose share grows the most, if there is just one."""
        gains = [tidy(then) - now for now, then in zip(self.state.shares, self.shares, strict=True)]
        most = max(gains)
        return gains.index(most) + 1 if gains.count(most) == 1 else None

    @property
    def variance(self) -> Number | float | None:
        if not (self.switching and isinstance(self.state, Population)):
            return None
        irrational = any(isinstance(chance, Real) for row in self.switching for law in row for chance in law)
        if irrational and sum(map(len, self.bandit)) > _MOST_PAYOFFS_IN_A_FORMULA:
            return as_float(variance(_Rounded(self.behaviour), self.bandit, self.state))
        return variance(self.behaviour, self.bandit, self.state)


def rounded_graph(state: Population | InfinitePopulation) -> Population | None:
    """None unless it is needed. Weights such as 0.8473921 give each node a denominator, and a sum has all."""
    if not (isinstance(state, Population) and isinstance(state.sampling, MatrixSampling)):
        return None
    if state.sampling.has_common_denominator(_LARGEST_GRAPH_DENOMINATOR):
        return None
    return replace(state, sampling=state.sampling.rounded())


def as_float(value: Number | float) -> Number | float:
    return float(value) if abs(value) < 10**300 else value


def _may_be_irrational(formula: Term) -> bool:
    return any(
        node.op in {*TRANSCENDENTAL, "sqrt"}
        or (node.op == "pow" and not (node.args[1].op == "number" and node.args[1].value.denominator == 1))
        for node in subterms(formula)
    )


def _divides(formula: Term) -> bool:
    return any(node.op == "div" and node.args[1].names for node in subterms(formula))


@dataclass(frozen=True)
class _Rounded:
    """A rule whose chances are rounded to rationals, and still sum to 1."""

    rule: Behaviour

    def choice(self, own: int, x: Number, other: int, y: Number, actions: int) -> Sequence[Number]:
        law = [Fraction(float(chance)) for chance in self.rule.choice(own, x, other, y, actions)]
        law[law.index(max(law))] += 1 - sum(law)
        return law
