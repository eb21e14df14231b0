"""What a lesson is, and the checked material that it draws on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from symbolic.derive.steps import KERNEL
from symbolic.language.terms import substitute
from symbolic.model.bandit import Bandit
from symbolic.model.rule import X, Y
from symbolic.proofs.checker import check_theories, shipped_theories
from symbolic.proofs.outcome import Claim, Definition, Report
from whyimitate.api.derive import derive, step_blocks
from whyimitate.isolation import run_isolated
from whyimitate.render.citations import in_words
from whyimitate.render.document import Block, Calculation, Formula
from whyimitate.render.proofs import calculation_block
from whyimitate.render.sentences import displayed, shown
from whyimitate.teaching.working import SECONDS, require

EXAMPLE = Bandit(["1/4", "0:2/3, 1:1/3"])
"""The bandit that runs through the lessons on imitation."""


class Sources:
    """The kernel checks its theories once for the whole course, when a lesson first needs one."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    @cached_property
    def _reports(self) -> Mapping[str, Report]:
        return run_isolated(check_theories, list(shipped_theories()), {}, seconds=SECONDS)

    def require(self, theory: str, *names: str) -> None:
        """For claims that a lesson states in words alone."""
        for name in names:
            require(self._reports[theory].claims[name].status == "proved", f"the kernel's claim {name}")

    def _claim(self, theory: str, name: str) -> Claim:
        self.require(theory, name)
        return self._reports[theory].claims[name]

    def definition(self, theory: str, name: str, label: str = "") -> Formula:
        contents = self._reports[theory].contents
        (found,) = (item for item in contents if isinstance(item, Definition) and item.name == name)
        return displayed(found.statement, label)

    def theorem(self, theory: str, name: str, label: str = "") -> Formula:
        """The conclusion of a proved claim with no sums. The prose round it must give its conditions."""
        statement = self._claim(theory, name).statement
        conclusion = statement.args[1] if statement.op == "implies" else statement
        return displayed(substitute(conclusion, {"u": X, "v": Y}), label)

    def proof(self, theory: str, name: str) -> Calculation:
        """A proved claim's calculation, with the facts that each step cites put into words."""
        (calculation,) = self._claim(theory, name).calculations
        steps = [
            replace(block, math=shown(step.term), reason=in_words(step.citations))
            for block, step in zip(calculation_block(calculation).steps, calculation.steps, strict=True)
        ]
        return Calculation(shown(calculation.first), steps)


def derived(topic: str) -> list[Block]:
    """The steps of `whyimitate derive` for the paper's own case, without the kernel's restatements."""
    result = derive(topic, timeout=SECONDS)
    require(result.steps, f"the derivation of {topic}")
    return list(step_blocks([step for step in result.steps if step.evidence != KERNEL]))


@dataclass(frozen=True)
class Lesson:
    name: str
    """The end of its file's name."""
    title: str
    summary: str
    write: Callable[[Sources], Iterable[Block]]
    exercises: tuple[str, ...]
    """Their kinds."""
