"""What can be said of a claim that is not proved, and of the step at which its proof failed."""

from __future__ import annotations

from dataclasses import replace

from counterexamples.countermodels.search import CountermodelSearch
from symbolic.deadline import Deadline, Effort
from symbolic.proofs.outcome import Claim, Failure, OpenClaim
from symbolic.proofs.scope import display
from symbolic.structures.frames import at_these_sizes
from symbolic.structures.model import Model
from symbolic.structures.search import find_model

EFFORT_FOR_A_CLAIM = 4 * Effort.MODERATE
_EFFORT_FOR_A_GLANCE = 2 * Effort.BRIEF
_EFFORT_AT_FIRST = 2 * Effort.GLANCE
_SHARE = 1.5
"""Its units take about half as long as those of the prover, which so has more than half of the time."""


class Examiner:
    """Keeps the search for each claim, so that it can take turns with the prover."""

    def __init__(self, seed: int, deadline: Deadline) -> None:
        self._seed, self._deadline = seed, deadline
        self._searches: dict[object, CountermodelSearch] = {}

    def is_refuted(self, question: OpenClaim, spent: float) -> bool:
        """With effort in proportion to what the prover has `spent` on the claim."""
        effort = min(_EFFORT_AT_FIRST + int(_SHARE * spent), EFFORT_FOR_A_CLAIM)
        return self._search(question).run(effort, self._deadline) is not None

    def _search(self, question: OpenClaim) -> CountermodelSearch:
        setting = question.setting
        key = question.statement, setting.assumptions, *setting.definitions, *setting.candidates.values()
        if key not in self._searches:
            self._searches[key] = CountermodelSearch(setting, question.statement, self._seed)
        return self._searches[key]

    def glanced_at(self, claim: Claim) -> Claim:
        """Refuted, if little effort shows that, and with the verdict on its failed step."""
        if not (claim.question and claim.failure):
            return claim
        claim = replace(claim, failure=self._diagnosed(claim.failure))
        return self._refuted(claim, min(_EFFORT_FOR_A_GLANCE, _effort_for(claim)))

    def examined(self, claim: Claim) -> Claim:
        """With the status that the whole search earns it."""
        if not (question := claim.question) or claim.status == "refuted":
            return claim
        claim = self._refuted(claim, _effort_for(claim))
        if claim.status == "refuted" or self._deadline.passed:
            return claim
        effort = Effort.BRIEF // 2 if claim.is_written else Effort.MODERATE
        if any(assumption.general for assumption in question.setting.assumptions):
            lenient = CountermodelSearch(question.setting, question.statement, self._seed, at_these_sizes)
            if doubtful := lenient.run(effort // 2, self._deadline):
                return replace(claim, model=_displayed(doubtful))
        if not question.is_defined or not (example := find_model(question.setting, self._deadline)):
            return claim
        search, least = self._search(question), max([2, *example.sizes.values()])
        if (cleared := search.cleared(least, self._deadline.within(effort))) >= least:
            return replace(claim, status="bounded", size=cleared, model=example)
        return replace(claim, status="tested", samples=search.samples) if search.samples else claim

    def _refuted(self, claim: Claim, effort: int) -> Claim:
        if claim.question and (model := self._search(claim.question).run(effort, self._deadline)):
            return replace(claim, status="refuted", model=_displayed(model))
        return claim

    def _diagnosed(self, failure: Failure) -> Failure:
        if not (step := failure.step) or self._deadline.passed:
            return failure
        if model := self._search(step.question).run(_EFFORT_FOR_A_GLANCE, self._deadline):
            step = replace(step, verdict="false", model=_displayed(model))
        elif step.from_cited and self._search(step.from_cited).run(Effort.BRIEF // 2, self._deadline):
            step = replace(step, verdict="lacks a fact")
        else:
            step = replace(step, verdict="too large")
        return replace(failure, step=step)


def _effort_for(claim: Claim) -> int:
    """Less where a written proof fails, since its author is waiting to mend that."""
    if not claim.is_written:
        return EFFORT_FOR_A_CLAIM
    step = claim.failure and claim.failure.step
    if step and claim.question and step.question.statement == claim.question.statement:
        return 3 * Effort.BRIEF  # the step is the whole claim
    return Effort.BRIEF // 2 if step and step.verdict != "false" else _EFFORT_FOR_A_GLANCE


def _displayed(model: Model) -> Model:
    return replace(model, formulas={symbol: display(formula) for symbol, formula in model.formulas.items()})
