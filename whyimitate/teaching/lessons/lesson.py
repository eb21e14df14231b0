"""What a lesson is, and the checked material that it draws on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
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
from whyimitate.render.bandits import listed
from whyimitate.render.document import Block, Calculation, Code, Formula, Inline
from whyimitate.render.proofs import calculation_block
from whyimitate.teaching.working import SECONDS, displayed, require, shown, words

EXAMPLE = Bandit(["1/4", "0:2/3, 1:1/3"])
"""The bandit that runs through the lessons on imitation."""

_FACTS = {
    "arithmetic": "rearrange",
    "average": "the definition of $average$",
    "bounded": "payoffs lie in the interval",
    "EIP": "the definition (3)",
    "entrant": "write out $entrant$",
    "eq7": "equation (7)",
    "eq10": "equation (10)",
    "eq17": "equation (17)",
    "eq17_rival": "equation (17) for the rival",
    "eq20": "equation (20)",
    "condition6": "condition (6)",
    "F_total": "the rule's chances add up to 1",
    "Fbar": "the definition (2)",
    "Fbar_flows": "an imitator keeps her arm or takes the sampled one",
    "gain_as_difference": "the definition of $gain(i,j)$",
    "gain_imitating": "an imitator can only move to the sampled arm",
    "largest": "every $sigma(i,j)$ is $1/(omega - alpha)$",
    "linear": "condition (9)",
    "maximal": "every $sigma(i,j)$ is $1/(omega - alpha)$",
    "mean_gain": "the mean gain over all meetings",
    "meet": "group the individuals by their arms",
    "meet_nonnegative": "no $meet(i,j)$ is negative",
    "meet_symmetric": "sampling is symmetric, so $meet(i,j) = meet(j,i)$",
    "next_q": "the definition (18)",
    "noisy_switching": "one copies when the other's mean and shock add up to more",
    "p": "count the players of each arm",
    "P_total": "each arm's probabilities add up to 1",
    "pi": "the definition of $pi(i)$",
    "Pr_total": "everyone samples someone",
    "Q_nonnegative": "for each pair of shocks, the difference has the sign of $pi(j) - pi(i)$ or is 0",
    "q_total": "the shares add up to 1",
    "sigma_bounded_rival": "no $sigma_rival(i,j)$ is larger",
    "sigma_nonnegative": "no $sigma(i,j)$ is negative",
}
"""The facts that the kernel's proofs cite, in words."""
_SIDE_CONDITIONS = ("N", "interval")
"""They show only that a denominator is positive."""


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
            replace(
                block,
                math=shown(step.term),
                reason=_in_words(step.citations),
            )
            for block, step in zip(calculation_block(calculation).steps, calculation.steps, strict=True)
        ]
        return Calculation(shown(calculation.first), steps)


def _in_words(citations: Sequence[str]) -> list[Inline]:
    facts = [fact for fact in citations if fact not in _SIDE_CONDITIONS] or ["arithmetic"]
    return listed((words(_FACTS[fact]) if fact in _FACTS else [Code(fact)] for fact in facts), "; ")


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
