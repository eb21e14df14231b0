"""The shipped proofs' calculations, which carry a closed form from a few arms to every population."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import TypeAlias

from symbolic.deadline import Deadline
from symbolic.derive.steps import DEFINITION, KERNEL, DerivationStep, Role, Wording, conjoined, equation
from symbolic.errors import InternalError
from symbolic.language.algebra import cancels
from symbolic.language.terms import TRUE, Term, add, all_of, call, compare, conjuncts, name, rewrite
from symbolic.language.text import is_indicator
from symbolic.proofs.checker import Theories
from symbolic.proofs.outcome import Claim, Definition

_SHARES = {"q": "p", "next_q": "next_p"}
"""The proofs keep an infinite population's shares apart from a finite one's. The paper calls both p."""
_DIFFERENT_ARMS = compare(name("i"), "!=", name("j"))
_NO_HURRY = 1e6
"""Seconds. A shipped proof takes about one, and a caller's time limit is held by ending the process."""

Symbols: TypeAlias = dict[str, Callable[..., Term]]
"""What each symbol of a proof stands for, given its indices."""


@cache
def _theories() -> Theories:
    """One for the process, since the theories that derivations cite share most of what they use."""
    return Theories(Deadline.after(_NO_HURRY))


class Chains:
    def __init__(self, theory: str) -> None:
        theories = _theories()
        theories.deadline.end = Deadline.after(_NO_HURRY).end
        theories.report(theory)
        self._contents = [item for report in theories.reports.values() for item in report.contents]

    def definition(self, symbol: str, reason: Wording) -> DerivationStep:
        found = next(item for item in self._contents if isinstance(item, Definition) and item.name == symbol)
        return DerivationStep(reason, _renamed(found.statement), DEFINITION, role="opens")

    def statement(self, claim: str, reason: str, letters: Mapping[str, Term]) -> DerivationStep:
        """The theorem as the kernel made it, for two different arms, with our `letters` for its symbols."""
        statement = self._claim(claim).statement
        if statement.op == "implies":
            premise = conjoined(*(part for part in conjuncts(statement.args[0]) if part != _DIFFERENT_ARMS))
            statement = statement.args[1] if premise == TRUE else call("implies", premise, statement.args[1])
        if statement.op == "==" and all(map(is_indicator, statement.args)):
            left, right = (side.args[0] for side in statement.args)
            statement = all_of([call("implies", left, right), call("implies", right, left)])
        return DerivationStep(reason, rewrite(statement, lambda n: letters.get(str(n.label), n)), KERNEL)

    def conclusion(self, claim: str, reason: Wording, label: str) -> DerivationStep:
        """The two ends of the claim's calculation."""
        steps = self.steps(claim)
        return equation(reason, steps[0].formula.args[0], steps[-1].formula.args[1], KERNEL, label)

    def steps(self, claim: str, label: str = "") -> list[DerivationStep]:
        """The claim's calculation, which the kernel has just checked."""
        calculation = self._claim(claim).calculations[-1]
        steps: list[DerivationStep] = []
        left = calculation.first
        for line in calculation.steps:
            formula = _renamed(compare(left, line.relation, line.term))
            reason = f"by {', '.join(line.citations) or 'arithmetic'}"
            number = label if line is calculation.steps[-1] else ""
            role: Role = "continues" if steps else "opens"
            steps.append(DerivationStep(reason, formula, KERNEL, number, role, tuple(line.citations)))
            left = line.term
        return steps

    def _claim(self, title: str) -> Claim:
        claim = next(item for item in self._contents if isinstance(item, Claim) and item.name == title)
        if claim.status != "proved":
            raise InternalError(f"the shipped proof of {title} does not check")
        return claim


def require_same(theorem: DerivationStep, proposed: Term, actions: int, symbols: Symbols) -> None:
    """The theorem must end in what was derived, once its sums are written out over that many actions."""

    def value(term: Term, indices: Mapping[str, int]) -> Term:
        label = str(term.label)
        if term.op == "sum":
            return add(value(term.args[0], {**indices, label: action}) for action in range(actions))
        if term.op in ("name", "apply"):
            return symbols[label](*(indices[str(index.label)] for index in term.args))
        return term.with_args(value(arg, indices) for arg in term.args)

    formula = theorem.formula
    closed_form = (formula.args[1] if formula.op == "implies" else formula).args[1]
    if not cancels(value(closed_form, {"i": 0, "j": 1}) - proposed):
        raise InternalError(f"the derived closed form is not the proved one, {closed_form}")


def _renamed(term: Term) -> Term:
    return rewrite(term, lambda n: Term(n.op, n.args, _SHARES[str(n.label)]) if n.label in _SHARES else n)
