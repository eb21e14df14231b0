"""A rule, a bandit and a population, as the results of evaluate, simulate and dynamic hold them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from symbolic.errors import InputError
from symbolic.model.bandit import Bandit
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.rule import Rule
from whyimitate.render.bandits import bandit_table, rule_blocks
from whyimitate.render.document import Block, Para
from whyimitate.results.result import UNSAVED

SCHEDULES = {
    "together": "Everyone revises together in each round.",
    "one-at-a-time": "They revise one at a time: a round is one revision, by an individual drawn at random.",
}
_SAMPLINGS = {
    "random": "Each samples one of the others at random.",
    "pairs": "They sample each other in pairs, drawn afresh in each round.",
    "circle": "They sit in a circle, arm by arm, and each samples one of her two neighbours.",
    "matrix": "",
}
_MOST_PAYOFFS_SHOWN = 12


def error_blocks(error: float | None) -> list[Block]:
    if error is None:
        return []
    return [Para(f"The averages over payoffs are numerical, with an estimated error of at most {error:.1g}.")]


@dataclass(frozen=True, kw_only=True)
class BanditSetting:
    """The inputs, as a result saves them. Arms count from 1 in `placement`."""

    rule: Rule
    arms: Bandit
    arm_names: tuple[str, ...]
    counts: tuple[int, ...] | None
    shares: tuple[Fraction, ...] | None
    chances: tuple[Fraction, ...] | None
    sampling: str | None
    graph: Mapping[str, Mapping[str, Fraction]] | None = field(repr=False)
    """The chance that each node samples each other."""
    placement: Mapping[str, int] | None = field(repr=False)
    readings: tuple[str, ...]
    """How each file was read."""
    state: Population | InfinitePopulation = field(metadata=UNSAVED, repr=False)

    def setting_blocks(self, schedule: str | None = None) -> list[Block]:
        table = bandit_table(self.arms, self.arm_names, _MOST_PAYOFFS_SHOWN)
        if isinstance(self.state, Population) and self.rule.samples > 1:
            others = f"{self.rule.samples} different others"
            who = f"There are {self.state.size:,} individuals. Each samples {others} at random."
        elif isinstance(self.state, Population):
            who = f"There are {self.state.size:,} individuals. {_SAMPLINGS[self.state.sampling.name]}"
        elif self.chances:
            who = f"She starts with the chances {', '.join(map(str, self.chances))}."
        else:
            who = "The population is infinite."
        sentences = [who.strip(), SCHEDULES[schedule]] if schedule else [who.strip()]
        rule = rule_blocks(self.rule, not self.arms.parameters and self.arms.is_bounded)
        return [*rule, table, *map(Para, self.readings), Para(" ".join(sentences))]

    def population(self, purpose: str) -> Population:
        if self.chances:
            raise InputError(f"{purpose} needs a population, not one learner", hint="simulate follows her.")
        if not isinstance(self.state, Population):
            raise InputError(f"{purpose} needs a finite population", hint="Give --counts, not --shares.")
        return self.state
