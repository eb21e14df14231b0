"""The members of a family that meet some obligations, found by ruling out the others.

A member that fails at a point gives a condition on the parameters under which every member fails at that
point. Those members are ruled out, and so on until the obligations are proved for all that remain. Both
directions are then established: outside by the failing points, inside by the proof.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from counterexamples.decision import Record
from symbolic.conditions.outcome import Domain, Fails, Holds, Undecided
from symbolic.conditions.pieces import reasons_at
from symbolic.conditions.points import violates
from symbolic.conditions.projection import moving_point
from symbolic.conditions.prove import find_point, prove
from symbolic.conditions.signs import signs_behind
from symbolic.conditions.theorem1 import Obligation, payoff_domain
from symbolic.deadline import Deadline
from symbolic.errors import InternalError
from symbolic.language.definedness import requirements
from symbolic.language.exact import Point, holds_at, value_at
from symbolic.language.reals import Number
from symbolic.language.terms import Term, all_of, call, substitute
from symbolic.model.rule import Rule

_ENDS = (Fraction(0), Fraction(1))
_MAX_MOVING_POINTS = 30


class Refinement:
    def __init__(self, rule: Rule, obligations: Sequence[Obligation]) -> None:
        self._rule, self._obligations = rule, obligations
        self._open = list(obligations)
        self._moving_points = 0
        self._stock = [*self._fixed_points(_ENDS), *self._fixed_points([*_ENDS, Fraction(1, 2)])]
        """Points at which to try a member. Corners come first, as they give the plainest conditions."""
        self.record = Record()
        self.exclusions: list[tuple[str, Term]] = []
        """The kind of obligation, and a condition under which it fails."""

    @property
    def remaining(self) -> Term:
        """The allowed members that are not ruled out. No other member meets the obligations."""
        ruled_out = [call("not", condition) for _, condition in self.exclusions]
        return all_of([payoff_domain(self._rule, ()).where, *ruled_out])

    def member(self, point: Point) -> dict[str, Number]:
        return {key: point.get(key, Fraction(0)) for key in self._rule.parameters}

    def run(self, deadline: Deadline) -> Holds | Undecided:
        """`Holds` once the obligations are proved for all that remain, which may be none."""
        while self._open:
            if deadline.passed or self._moving_points > _MAX_MOVING_POINTS:
                return Undecided("the search for the region did not come to an end")
            sample = find_point(self.remaining, deadline.share(0.3))
            if isinstance(sample, Holds):
                return sample
            if isinstance(sample, Undecided) or not self.rule_out(self.member(sample)):
                outcome = self._prove_open(deadline)
                if isinstance(outcome, Undecided):
                    return outcome
        return Holds("refinement")

    def _prove_open(self, deadline: Deadline) -> Undecided | None:
        """Prove what is open until something fails for good reason. Then rule out more, and come back."""
        is_a_rule = self._obligations[0].kind == "probability"
        while self._open:
            obligation = self._open[0]
            claim, domain = obligation.claim, obligation.domain.given(self.remaining)
            if is_a_rule:
                outcome = self.record.prove(obligation.kind, claim, domain, deadline)
            else:
                outcome = prove(claim, domain, deadline)
            if isinstance(outcome, Undecided):
                return outcome
            if isinstance(outcome, Fails):
                member = self.member(outcome.point)
                if not self.rule_out(member):
                    self._rule_out_from(obligation, {**outcome.point, **member})
                return None
            self._open.pop(0)
        return None

    def rule_out(self, member: Point) -> bool:
        """Try the member at the points in stock, which needs no solver. True if it fails at one."""
        for obligation, terms in self._stock:
            if not all(holds_at(needed, member) for needed in _requirements_of(terms)):
                continue
            point = {key: value_at(term, member) for key, term in terms.items()}
            if violates(obligation.claim, obligation.domain, {**member, **point}):
                self._exclude(obligation, terms, member)
                return True
        return False

    def _rule_out_from(self, obligation: Obligation, point: Point) -> None:
        self._moving_points += 1
        terms = moving_point(obligation.claim, self._inside(obligation), point, self._payoffs(obligation))
        self._stock.append((obligation, terms))
        self._exclude(obligation, terms, self.member(point))

    def _fixed_points(self, positions: Sequence[Fraction]) -> Iterator[tuple[Obligation, dict[str, Term]]]:
        low, high = self._rule.low, self._rule.high
        for obligation in self._obligations:
            payoffs = self._payoffs(obligation)
            for choice in product(positions, repeat=len(payoffs)):
                yield (
                    obligation,
                    {key: low + (high - low) * t for key, t in zip(payoffs, choice, strict=True)},
                )

    def _payoffs(self, obligation: Obligation) -> list[str]:
        return sorted(
            (obligation.claim.names | obligation.domain.condition.names) - set(self._rule.parameters)
        )

    def _inside(self, obligation: Obligation) -> Term:
        """What the domain asks of the payoffs."""
        domain, payoffs = obligation.domain.condition, self._payoffs(obligation)
        return all_of(
            part
            for part in (domain.args if domain.op == "and" else [domain])
            if not part.names.isdisjoint(payoffs)
        )

    def _exclude(self, obligation: Obligation, payoffs: dict[str, Term], member: Point) -> None:
        # A member at which the condition is undefined would be neither ruled out nor among those that remain.
        reasons = _requirements_of(payoffs)
        for condition in (self._inside(obligation), _first_failing(obligation.claim, payoffs, member)):
            for reason in reasons_at(substitute(condition, payoffs), member):
                reasons += [*requirements(reason), reason]
        condition = all_of(
            sign.condition for reason in dict.fromkeys(reasons) for sign in signs_behind(reason, member)
        )
        if not holds_at(condition, member):
            raise InternalError(f"{condition} was derived from {member}, but does not hold there")
        self.exclusions.append((obligation.kind, condition))


def _requirements_of(payoffs: dict[str, Term]) -> list[Term]:
    return [needed for term in payoffs.values() for needed in requirements(term)]


def _first_failing(claim: Term, payoffs: dict[str, Term], member: Point) -> Term:
    """One failing conjunct is reason enough."""
    parts: Iterator[Term] = iter(claim.args if claim.op == "and" else [claim])
    return next(part for part in parts if violates(substitute(part, payoffs), Domain({}), member))
