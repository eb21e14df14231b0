"""What the index policy and its rivals earn."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from symbolic.gittins.arm import MarkovArm
from whyimitate.render.document import Block, Document, Para, Table, counted
from whyimitate.results.gittins.wording import departures, shown
from whyimitate.results.result import UNSAVED, Result

if TYPE_CHECKING:
    from whyimitate.simulator.estimate import Estimate

_POLICY_NAMES = {"index": "index policy", "greedy": "greedy policy", "thompson": "Thompson sampling"}


@dataclass(frozen=True, kw_only=True)
class _ExactValues(Result):
    """Expected discounted rewards. A policy's ties are broken in its favour."""

    kind = "gittins compare"

    optimum: Fraction
    index_policy: Fraction
    greedy_policy: Fraction

    def table(self) -> Table:
        return Table(["policy", "value"], [[policy, str(value)] for policy, value in self._values.items()])

    def _shortfalls(self) -> Table:
        rows = [[policy, shown(value), shown(self.optimum - value)] for policy, value in self._values.items()]
        return Table(["policy", "exact value", "shortfall"], rows)

    @property
    def _verdict(self) -> str:
        return "is optimal" if self.index_policy == self.optimum else "is not optimal"

    @property
    def _values(self) -> dict[str, Fraction]:
        return {
            "optimum": self.optimum,
            "index policy": self.index_policy,
            "greedy policy": self.greedy_policy,
        }


@dataclass(frozen=True, kw_only=True)
class PolicyComparison(_ExactValues):
    """Of finite arms."""

    indices: tuple[tuple[Fraction, ...], ...]
    joint_states: int
    arms: tuple[MarkovArm, ...]
    discount: Fraction
    switching_cost: Fraction
    plays: int
    horizon: int | None
    descriptions: tuple[str, ...] = field(metadata=UNSAVED)

    def document(self) -> Document:
        arms = [
            [str(k + 1), words, shown(self.arms[k].rewards[0]), shown(self.indices[k][0])]
            for k, words in enumerate(self.descriptions)
        ]
        setting = departures(self.switching_cost, self.plays, self.horizon)
        blocks: list[Block] = [
            Para("At the discount ", shown(self.discount), f"{setting}, the index policy {self._verdict}."),
            self._shortfalls(),
            Table(["arm", "pays", "first reward", "first index"], arms),
            Para(
                f"The optimum solves the dynamic programme on {self.joint_states:,} joint states, with no "
                "use of indices. Each policy's ties are broken in its favour."
            ),
        ]
        return Document("Policies compared", blocks)


@dataclass(frozen=True, kw_only=True)
class HorizonComparison(_ExactValues):
    """Of Bernoulli arms. At each pull, the index policy follows the indices for the pulls that are left."""

    priors: tuple[tuple[Fraction, Fraction], ...]
    discount: Fraction
    horizon: int

    def document(self) -> Document:
        blocks: list[Block] = [
            Para(
                f"With the priors {_beta_laws(self.priors)}, "
                f"{counted(self.horizon, 'pull')} and the discount ",
                shown(self.discount),
                f", the index policy {self._verdict}.",
            ),
            self._shortfalls(),
            Para(
                "The index policy follows the finite-horizon index for the pulls that are left, which is a "
                "heuristic. The optimum comes from backward induction over all the arms together. Each "
                "policy's ties are broken in its favour."
            ),
        ]
        return Document("Policies compared", blocks)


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
        blocks: list[Block] = [
            Para(
                f"Simulated: {counted(self.runs, 'run')} of {counted(self.rounds, 'round')} at the discount ",
                shown(self.discount),
                f", with the arms' true chances drawn from {_beta_laws(self.priors)} (seed {self.seed}).",
            ),
            Table(["policy", "discounted value", "discounted regret", "total regret"], rows),
            Para("Regret is the loss against knowing the true chances. After ± stands one standard error."),
        ]
        return Document("Policies compared", blocks)


def _beta_laws(priors: tuple[tuple[Fraction, Fraction], ...]) -> str:
    return ", ".join(f"Beta({a}, {b})" for a, b in priors)
