"""The shipped theories' definitions, theorems and proofs, as blocks of a document."""

from __future__ import annotations

from symbolic.deadline import Deadline
from symbolic.kernel.syntax import guarded
from symbolic.language.terms import substitute
from symbolic.model.rule import X, Y
from symbolic.proofs.checker import Theories
from symbolic.proofs.outcome import Claim, Definition
from whyimitate.render.citations import in_words
from whyimitate.render.document import Calculation, CalculationLine, Formula
from whyimitate.render.proofs import RELATIONS
from whyimitate.render.sentences import displayed, require, shown

_SECONDS = 1200
"""The theories take a few seconds, so this is reached only if something is broken."""


class Sources:
    """The kernel checks each theory once for the whole course, when a lesson first needs it."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        self._library = Theories(Deadline.after(_SECONDS))

    def require(self, theory: str, *names: str) -> None:
        """For claims that a lesson states in words alone."""
        for name in names:
            require(
                self._library.report(theory).claims[name].status == "proved", f"the kernel's claim {name}"
            )

    def _claim(self, theory: str, name: str) -> Claim:
        self.require(theory, name)
        return self._library.report(theory).claims[name]

    def definition(self, theory: str, name: str, label: str = "") -> Formula:
        contents = self._library.report(theory).contents
        (found,) = (item for item in contents if isinstance(item, Definition) and item.name == name)
        return displayed(found.statement, label)

    def theorem(self, theory: str, name: str, label: str = "") -> Formula:
        """The conclusion of a proved claim with no sums. The prose round it must give its conditions."""
        _, conclusion = guarded(self._claim(theory, name).statement)
        return displayed(substitute(conclusion, {"u": X, "v": Y}), label)

    def proof(self, theory: str, name: str, label: str = "") -> Calculation:
        """A proved claim's calculation, with the facts that each step cites put into words."""
        (calculation,) = self._claim(theory, name).calculations
        steps = [
            CalculationLine(RELATIONS[step.relation], shown(step.term), in_words(step.citations), "kernel")
            for step in calculation.steps
        ]
        return Calculation(shown(calculation.first), steps, label)
