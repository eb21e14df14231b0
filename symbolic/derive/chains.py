"""The shipped proofs' calculations, which carry a closed form from SymPy's few arms to every population."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TypeAlias

import sympy

from symbolic.deadline import Deadline
from symbolic.derive.steps import DEFINITION, KERNEL, DerivationStep, Role
from symbolic.errors import InternalError
from symbolic.language.sympy_terms import Expression, sympy_operation, to_sympy
from symbolic.language.terms import Term, compare, rewrite
from symbolic.proofs.checker import check_theories
from symbolic.proofs.outcome import Claim, Definition

_SHARES = {"q": "p", "next_q": "next_p"}
"""The proofs keep an infinite population's shares apart from a finite one's. The paper calls both p."""
_NO_HURRY = 1e6
"""Seconds. A shipped proof takes about one, and a caller's time limit is held by ending the process."""

Symbols: TypeAlias = dict[str, Callable[..., Expression]]
"""What each symbol of a proof stands for, given its indices."""


@cache
def _checked(theory: str) -> tuple[object, ...]:
    reports = check_theories([theory], {}, Deadline.after(_NO_HURRY)).values()
    return tuple(item for report in reports for item in report.contents)


class Chains:
    def __init__(self, theory: str) -> None:
        self._contents = _checked(theory)

    def definition(self, symbol: str, reason: str) -> DerivationStep:
        found = next(item for item in self._contents if isinstance(item, Definition) and item.name == symbol)
        return DerivationStep(reason, _renamed(found.statement), DEFINITION, role="opens")

    def statement(self, claim: str, reason: str) -> DerivationStep:
        """The theorem, as the kernel made it."""
        return DerivationStep(f"{reason} ({claim})", self._claim(claim).statement, KERNEL)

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


def require_same(
    chain: Sequence[DerivationStep],
    proposed: Expression,
    actions: int,
    symbols: Symbols,
) -> None:
    """The chain must end in what SymPy found, once its sums are written out over that many actions."""

    def value(term: Term, indices: Mapping[str, int]) -> Expression:
        label = str(term.label)
        if term.op == "sum":
            return sum(value(term.args[0], {**indices, label: action}) for action in range(actions))
        if term.op in ("name", "apply"):
            return symbols[label](*(indices[str(index.label)] for index in term.args))
        if not term.args:
            return to_sympy(term)
        return sympy_operation(term.op, [value(arg, indices) for arg in term.args])

    last = chain[-1].formula
    closed_form = (last.args[1] if last.op == "implies" else last).args[1]
    if sympy.cancel(value(closed_form, {"i": 0, "j": 1}) - proposed) != 0:
        raise InternalError(f"SymPy's closed form is not the proved one, {closed_form}")


def _renamed(term: Term) -> Term:
    return rewrite(term, lambda n: Term(n.op, n.args, _SHARES[str(n.label)]) if n.label in _SHARES else n)
