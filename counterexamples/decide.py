"""The decision for a single rule: prove the obligations of a criterion, or else confirm a counterexample."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from counterexamples.candidates.two_arms import ActionPair
from counterexamples.criteria import criteria_for
from counterexamples.criteria.criterion import Criterion, FailingPoint
from counterexamples.scope import CheckScope
from counterexamples.verdict import OUT_OF_TIME, Decision, Discharged, Verdict, improving, undecided
from counterexamples.witness import CandidateWitness
from symbolic.conditions.discharge import Discharger
from symbolic.conditions.outcome import Fails, Holds, Undecided
from symbolic.conditions.theorem1 import Obligation
from symbolic.deadline import Deadline, Effort
from symbolic.errors import InternalError
from symbolic.language.exact import Point
from symbolic.language.reals import Unsettled
from symbolic.model.reinforcement import CHANCE
from symbolic.model.rule import NotARule, Rule

EVERYWHERE = CheckScope()


class ProofState:
    """Some obligations, with what has become of them so far."""

    def __init__(self, criterion: Criterion, obligations: Callable[[], list[Obligation]]) -> None:
        self.criterion, self._obligations = criterion, obligations
        self._discharger = Discharger()
        self.discharged: list[Discharged] = []
        self.failed: list[Obligation] = []
        self.doubts: list[tuple[Obligation, Undecided]] = []
        """Those that are neither proved nor refuted."""

    @cached_property
    def waiting(self) -> list[Obligation]:
        """Those that are not tried yet, or for which more effort may help."""
        return self._obligations()

    @property
    def holds(self) -> bool:
        return not (self.waiting or self.failed or self.doubts)

    def failures(self, deadline: Deadline, effort: float) -> Iterator[tuple[Obligation, Point]]:
        """Give each waiting obligation that much effort."""
        obligations, self.waiting = self.waiting, []
        self.doubts = [doubt for doubt in self.doubts if doubt[0] not in obligations]
        for obligation in obligations:
            # The `probability` claims show that everything built from the rule is defined.
            step, defined = deadline.within(effort), obligation.kind != "probability"
            claim, outcome = self._discharger.prove(obligation, step, defined=defined)
            if isinstance(outcome, Holds):
                self.discharged.append(Discharged(obligation.kind, claim, outcome.method))
            elif isinstance(outcome, Fails):
                self.failed.append(obligation)
                yield obligation, outcome.point
            else:
                self.doubts.append((obligation, outcome))
                if step.passed:
                    self.waiting.append(obligation)

    @property
    def why_open(self) -> str | None:
        if self.failed:
            return self.criterion.why_open(self.failed[0])
        for obligation, outcome in self.doubts:
            return f"it was not shown that {self.criterion.wording(obligation.kind)}: {outcome.reason}"
        return None


def decide(rule: Rule, deadline: Deadline, scope: CheckScope = EVERYWHERE) -> Decision:
    criteria = criteria_for(rule, scope)
    is_rule = ProofState(criteria[0], criteria[0].probability_obligations)
    proofs = [ProofState(criterion, criterion.obligations) for criterion in criteria]
    try:
        # One hard obligation must not keep the others, or a search, from their turn.
        decision = (
            _attempt(is_rule, proofs, deadline, Effort.MODERATE)
            or _search(is_rule, proofs, deadline)
            or _attempt(is_rule, [proof for proof in proofs if not proof.failed], deadline, math.inf)
        )
    except NotARule as fault:
        if is_rule.holds:
            raise InternalError(f"the formula was proved to be a rule, but {fault.cause}") from None
        method = "exact evaluation at a point"
        return Decision(verdict=Verdict.NOT_A_RULE, method=method, fault=fault, point=fault.point)
    except Unsettled as error:
        decision = undecided(str(error))
    if decision is None and deadline.timed_out:
        return OUT_OF_TIME
    return decision or undecided(str(is_rule.why_open or proofs[0].why_open))


def require_rule(rule: Rule, deadline: Deadline) -> str | None:
    """Raises `NotARule` at a point where the formula is none. Unless it is proved to be one, says why not."""
    criterion = criteria_for(rule, EVERYWHERE)[0]
    is_rule = ProofState(criterion, criterion.probability_obligations)
    _examine_formula(is_rule, deadline, Effort.MODERATE)
    return is_rule.why_open


def _examine_formula(is_rule: ProofState, deadline: Deadline, effort: float) -> None:
    """Where an obligation fails, exact evaluation raises `NotARule`."""
    rule = is_rule.criterion.rule
    for obligation, point in is_rule.failures(deadline, effort):
        if rule.reinforcement:
            rule.new_chance(point[CHANCE], point["x"])
        else:
            seen = zip((obligation.other, obligation.third), "yz"[: rule.samples], strict=False)
            panel = tuple((action, point[payoff]) for action, payoff in seen)
            rule.response(obligation.own, point["x"], panel, obligation.actions, obligation.degrees)
        raise InternalError(f"{obligation.claim} fails at {point}, where the rule is sound")


def _attempt(
    is_rule: ProofState, proofs: list[ProofState], deadline: Deadline, effort: float
) -> Decision | None:
    _examine_formula(is_rule, deadline, effort)
    for proof in proofs:
        criterion = proof.criterion
        for obligation, point in proof.failures(deadline, effort):
            pair = ActionPair(criterion.rule, obligation.own, obligation.other, obligation.actions)
            candidates = criterion.candidates(FailingPoint(obligation, point, pair), deadline)
            if decision := _refuted(is_rule, candidates, deadline):
                return decision
            break  # the criterion cannot hold any more
        if proof.holds and criterion.is_sufficient:
            return improving(criterion, is_rule.discharged + proof.discharged) if is_rule.holds else None
    return None


def _search(is_rule: ProofState, proofs: list[ProofState], deadline: Deadline) -> Decision | None:
    if any(proof.holds and proof.criterion.is_sufficient for proof in proofs):
        return None
    for proof in proofs:
        for obligation in [*proof.failed, *(doubted for doubted, _ in proof.doubts)][:1]:
            if decision := _refuted(is_rule, proof.criterion.search(obligation, deadline), deadline):
                return decision
    return None


def _refuted(
    is_rule: ProofState, candidates: Iterable[CandidateWitness], deadline: Deadline
) -> Decision | None:
    """A counterexample needs the formula to be a probability only at its own payoffs."""
    rule, scope = is_rule.criterion.rule, is_rule.criterion.scope
    for candidate in takewhile(lambda _: not deadline.passed, candidates):
        if found := scope.confirm(rule, candidate):
            source = "the definition" if rule.reinforcement else "equations (2) and (3)"
            return Decision(
                verdict=Verdict.NOT_IMPROVING,
                method=f"a counterexample, evaluated exactly from {source}",
                reason=is_rule.why_open,
                counterexample=found,
            )
    return None
