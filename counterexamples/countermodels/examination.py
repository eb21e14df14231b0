"""What can be said of a claim that was not proved, by looking at concrete models."""

from __future__ import annotations

from dataclasses import replace

from counterexamples.countermodels.search import Search
from symbolic.deadline import Deadline, Effort
from symbolic.proofs.outcome import Claim, Question, Report, Status
from symbolic.proofs.scope import display
from symbolic.structures.search import find_model


def examine(report: Report, seed: int, deadline: Deadline) -> Report:
    """Give each undecided claim the status that the search earns it."""
    contents = [
        _examined(replace(item, question=None), item.question, seed, deadline)
        if isinstance(item, Claim) and item.question
        else item
        for item in report.contents
    ]
    return replace(report, contents=tuple(contents))


def _examined(claim: Claim, question: Question, seed: int, deadline: Deadline) -> Claim:
    search = Search(question.setting, question.statement, seed)
    if countermodel := search.run(3 * Effort.MODERATE, deadline):
        formulas = {symbol: display(formula) for symbol, formula in countermodel.formulas.items()}
        # "For every bandit" is met too easily where there are few outcomes to make bandits from.
        is_doubtful = any(assumption.general for assumption in question.setting.assumptions)
        status: Status = "undecided" if is_doubtful else "refuted"
        return replace(claim, status=status, model=replace(countermodel, formulas=formulas))
    if not question.is_defined or (example := find_model(question.setting, deadline)) is None:
        return claim
    least = max([2, *example.sizes.values()])
    if (cleared := search.cleared(least, deadline.within(Effort.MODERATE))) >= least:
        return replace(claim, status="bounded", size=cleared, model=example)
    return replace(claim, status="tested", samples=search.samples) if search.samples else claim
