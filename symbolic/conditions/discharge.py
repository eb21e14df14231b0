"""Proving obligations, by way of their stronger claims where they have any."""

from __future__ import annotations

from symbolic.conditions.outcome import Holds, Outcome
from symbolic.conditions.prove import prove
from symbolic.conditions.theorem1 import Obligation
from symbolic.deadline import Deadline, Effort
from symbolic.language.terms import TRUE, Term


class Discharger:
    """Many obligations may share one stronger claim, which is then tried only once."""

    def __init__(self) -> None:
        self._stronger: dict[tuple[Term, Term], Outcome] = {}

    def prove(
        self, obligation: Obligation, deadline: Deadline, *, defined: bool, given: Term = TRUE
    ) -> tuple[Term, Outcome]:
        """The claim that was settled, and how. `given` is a condition on the parameters."""
        if obligation.stronger:
            claim, domain = obligation.stronger
            domain = domain.given(given)
            if (key := (claim, domain.where)) not in self._stronger:
                step = deadline.within(min(Effort.MODERATE, deadline.effort_left / 2))
                self._stronger[key] = prove(claim, domain, step, defined=defined)
            if isinstance(self._stronger[key], Holds):
                return claim, self._stronger[key]
        domain = obligation.domain.given(given)
        return obligation.claim, prove(obligation.claim, domain, deadline, defined=defined)
