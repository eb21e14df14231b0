"""The members of a family that meet some obligations, found by ruling out the others.

A member that fails at a point gives a condition on the parameters under which every member fails at that
point. Those members are ruled out, and so on until the obligations are proved for all that remain. Both
directions are then established: outside by the failing points, inside by the proof.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from counterexamples.families.curved import CurvedCells, Elimination
from counterexamples.families.exclusions import (
    Exclusion,
    SamplePoint,
    fixed_points,
    inside,
    payoff_names,
    rays,
)
from counterexamples.families.projection import moving_point
from counterexamples.verdict import Discharged
from symbolic.conditions.discharge import Discharger
from symbolic.conditions.outcome import Fails, Holds, Outcome, Undecided
from symbolic.conditions.prove import find_point, joined_methods
from symbolic.conditions.pruning import pruned
from symbolic.conditions.region import readable
from symbolic.conditions.solver import solve
from symbolic.conditions.theorem1 import Obligation, payoff_domain
from symbolic.deadline import Deadline, Effort
from symbolic.language.exact import Point
from symbolic.language.operators import TRANSCENDENTAL
from symbolic.language.reals import Number
from symbolic.language.smt import Encoding
from symbolic.language.terms import TRUE, Term, all_of, call, subterms
from symbolic.model.rule import Rule

_MAX_MOVING_POINTS = 30
_FEW_PARAMETERS = 3
_STATIONARY_POINTS = "stationary points"


class RegionSearch:
    def __init__(
        self, rule: Rule, obligations: Sequence[Obligation], known: Sequence[Exclusion] = ()
    ) -> None:
        self._rule, self._obligations = rule, obligations
        self._open: list[tuple[Obligation, Elimination]] = []
        self._discharger = Discharger()
        self._fixed_points, self._rays = fixed_points(rule, obligations), rays(rule, obligations)
        self._moving_points: list[SamplePoint] = []
        self.discharged: list[Discharged] = []
        self._curved = CurvedCells(rule)
        self._exclusions = list(known)
        """They may have names that stand for conditions, which only `_curved` can write out."""

    @property
    def exclusions(self) -> list[Exclusion]:
        return [Exclusion(kind, self._curved.written_out(condition)) for kind, condition in self._exclusions]

    @property
    def remaining(self) -> Term:
        """The allowed members that are not ruled out. No other member meets the obligations."""
        return self._curved.written_out(self._remaining)

    @property
    def _remaining(self) -> Term:
        ruled_out = [call("not", condition) for _, condition in self._exclusions]
        return all_of([payoff_domain(self._rule, ()).where, *ruled_out])

    def region(self, deadline: Deadline) -> Term:
        """`remaining`, as a person would write it."""
        outline = readable(self._remaining, deadline)
        if (region := self._curved.written_out(outline)) == outline:
            return region
        region = pruned(region, deadline)
        if len(region.names) > _FEW_PARAMETERS:
            return region
        return min(readable(region, deadline.within(Effort.MODERATE)), region, key=lambda term: term.size)

    def member(self, point: Point) -> dict[str, Number]:
        return {key: point.get(key, Fraction(0)) for key in self._rule.parameters}

    def run(self, deadline: Deadline) -> Holds | Undecided:
        """`Holds` once the obligations are proved for all that remain, which may be none."""
        self._open = [(obligation, self._curved.eliminate(obligation)) for obligation in self._obligations]
        self._exclusions += [found for _, elimination in self._open for found in elimination.exclusions]
        while self._open:
            if deadline.passed or len(self._moving_points) > _MAX_MOVING_POINTS:
                return Undecided("the search for the region did not come to an end")
            sample = find_point(self._remaining, deadline.within(Effort.MODERATE))
            if isinstance(sample, Holds):
                return sample
            if isinstance(sample, Undecided) or not self.rule_out(self.member(sample)):
                outcome = self._prove_open(deadline)
                if isinstance(outcome, Undecided):
                    return outcome
        return Holds("refinement")

    def _prove_open(self, deadline: Deadline) -> Undecided | None:
        """Prove what is open until something fails for good reason. Then rule out more, and come back."""
        while self._open:
            obligation, elimination = self._open[0]
            claim, outcome = self._prove(obligation, elimination, deadline)
            if isinstance(outcome, Undecided):
                return outcome
            if isinstance(outcome, Fails):
                member = self.member(outcome.point)
                if not self.rule_out(member):
                    self._rule_out_from(obligation, {**outcome.point, **member})
                return None
            self.discharged.append(Discharged(obligation.kind, claim, outcome.method))
            self._open.pop(0)
        return None

    def _prove(self, obligation: Obligation, found: Elimination, deadline: Deadline) -> tuple[Term, Outcome]:
        if found.is_complete:
            return obligation.claim, Holds(_STATIONARY_POINTS)
        defined = self._obligations[0].kind == "probability" and obligation.kind != "probability"
        given = all_of([self._remaining, found.facts])
        has_facts = any(elimination.facts != TRUE for _, elimination in self._open)
        outcome: Outcome
        if has_facts and _follows_plainly(obligation, given, deadline.within(Effort.MODERATE)):
            claim, outcome = obligation.claim, Holds("Z3")
        else:
            claim, outcome = self._discharger.prove(obligation, deadline, defined=defined, given=given)
        if isinstance(outcome, Holds) and found.facts != TRUE:
            return claim, Holds(joined_methods([_STATIONARY_POINTS, outcome.method]))
        return claim, outcome

    def rule_out(self, member: Point) -> bool:
        """Try the member at the points in stock, which needs no solver. True if it fails at one."""
        at_point = self._first_failure(self._fixed_points, member)
        if at_point and not any(_needs_exp(condition) for _, condition in at_point):
            found = at_point
        else:
            on_ray = self._first_failure(self._rays, member)
            found = on_ray or at_point or self._first_failure(self._moving_points, member)
        self._exclusions += found
        return bool(found)

    def _first_failure(self, samples: Sequence[SamplePoint], member: Point) -> list[Exclusion]:
        return next(filter(None, (sample.exclusions(member) for sample in samples)), [])

    def _rule_out_from(self, obligation: Obligation, point: Point) -> None:
        payoffs = payoff_names(self._rule, obligation)
        sample = SamplePoint(
            obligation, moving_point(obligation.claim, inside(obligation, payoffs), point, payoffs)
        )
        self._moving_points.append(sample)
        self._exclusions += sample.exclusions(self.member(point))


def _follows_plainly(obligation: Obligation, given: Term, deadline: Deadline) -> bool:
    """Z3's incremental core mostly treats products as unknowns, which is all that the facts call for."""
    encoding = Encoding()
    premise, claim = map(encoding.holds, (obligation.domain.given(given).condition, obligation.claim))
    return solve(encoding, deadline, premise, f"(not {claim})", arithmetic="nearly linear") == "unsat"


def _needs_exp(condition: Term) -> bool:
    """Whether a parameter is in an exponent or a transcendental function, or must miss such a value."""
    missed = (part for node in subterms(condition) if node.op == "!=" for part in subterms(node))
    return any(part.op in TRANSCENDENTAL for part in missed) or any(
        node.op in {*TRANSCENDENTAL, "pow"} and node.args[-1].names for node in subterms(condition)
    )
