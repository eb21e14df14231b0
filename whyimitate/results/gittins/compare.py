"""What the index policy and its rivals earn."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from symbolic.gittins.arm import MarkovArm
from whyimitate.render.document import Block, Document, Prose, Table
from whyimitate.results.gittins.wording import departures, shown
from whyimitate.results.result import UNSAVED, Result

if TYPE_CHECKING:
    from whyimitate.simulator.estimate import Estimate

_POLICY_NAMES = {"index": "index policy", "greedy": "greedy policy", "thompson": "Thompson sampling"}


@dataclass(frozen=True, kw_only=True)
class Comparison(Result):
    """Expected discounted rewards. A policy's ties are broken in its favour."""

    kind = "gittins compare"

    optimum: Fraction
    index_policy: Fraction
    greedy_policy: Fraction
    indices: tuple[tuple[Fraction, ...], ...]
    joint_states: int
    arms: tuple[MarkovArm, ...]
    discount: Fraction
    switching_cost: Fraction
    plays: int
    horizon: int | None
    descriptions: tuple[str, ...] = field(metadata=UNSAVED)

    def table(self) -> Table:
        return Table(["policy", "value"], [[policy, str(value)] for policy, value in self._values.items()])

    def document(self) -> Document:
        arms = [
            [str(k + 1), words, shown(self.arms[k].rewards[0]), shown(self.indices[k][0])]
            for k, words in enumerate(self.descriptions)
        ]
        values = [
            [policy, shown(value), shown(self.optimum - value)] for policy, value in self._values.items()
        ]
        setting = departures(self.switching_cost, self.plays, self.horizon)
        verdict = "is optimal" if self.index_policy == self.optimum else "is not optimal"
        blocks: list[Block] = [
            Prose("At the discount ", shown(self.discount), f"{setting}, the index policy {verdict}."),
            Table(["policy", "exact value", "shortfall"], values),
            Table(["arm", "pays", "first reward", "first index"], arms),
            Prose(
                f"The optimum solves the dynamic programme on {self.joint_states:,} joint states, with no "
                "use of indices. Each policy's ties are broken in its favour."
            ),
        ]
        return Document("Policies compared", blocks)

    @property
    def _values(self) -> dict[str, Fraction]:
        return {
            "optimum": self.optimum,
            "index policy": self.index_policy,
            "greedy policy": self.greedy_policy,
        }


@dataclass(frozen=True)
class Performance:
    value: Estimate
    """Discounted."""
    regret: Estimate
    """Discounted, against knowing the arms' true chances."""
    total_regret: Estimate
    """The same, summed over the rounds without discount."""


@dataclass(frozen=True, kw_only=True)
class SimulatedComparison(Result):
    kind = "gittins compare"

    policies: Mapping[str, Performance]
    """Under the keys index, greedy and thompson."""
    priors: tuple[tuple[Fraction, Fraction], ...]
    discount: Fraction
    rounds: int
    runs: int
    seed: int

    def document(self) -> Document:
        rows = [
            [_POLICY_NAMES[policy], str(found.value), str(found.regret), str(found.total_regret)]
            for policy, found in self.policies.items()
        ]
        priors = ", ".join(f"Beta({a}, {b})" for a, b in self.priors)
        blocks: list[Block] = [
            Prose(
                f"Simulated: {self.runs:,} run{'s' * (self.runs > 1)} of {self.rounds:,} "
                f"round{'s' * (self.rounds > 1)} at the discount ",
                shown(self.discount),
                f", with the arms' true chances drawn from {priors} (seed {self.seed}).",
            ),
            Table(["policy", "discounted value", "discounted regret", "total regret"], rows),
            Prose("Regret is the loss against knowing the true chances. After ± stands one standard error."),
        ]
        return Document("Policies compared", blocks)
