"""A function's net switching on a few payoffs, as plain data in which a worker process can search."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement, product

from counterexamples.candidates.lotteries import Pair, PayoffGrid, pair_size, worse_first
from counterexamples.floats.probe import NUDGE, FloatPair, Probe
from counterexamples.floats.scan import Slopes
from counterexamples.search.walk import Walk
from symbolic.deadline import Deadline
from symbolic.language.reals import Number

_TRIES = 1_500


@dataclass(frozen=True)
class NetSwitchingTable:
    payoffs: Sequence[Number]
    most_net: Mapping[FloatPair, float]
    """The greatest net switching near each pair of payoffs."""
    margin: float
    least_gap: float

    @classmethod
    def of(cls, probe: Probe, payoffs: Sequence[Number]) -> NetSwitchingTable:
        most_net = {}
        for x, y in combinations_with_replacement(map(float, payoffs), 2):
            least, most = probe.net_range(x, y)
            most_net[x, y], most_net[y, x] = most, -least
        return cls(payoffs, most_net, probe.margin, 4 * NUDGE * probe.margin * (probe.high - probe.low))

    @property
    def is_nonlinear(self) -> bool:
        """If not, Theorem 1 says that a search would be in vain."""
        slopes = Slopes(self.margin)
        for x, y in combinations(sorted(map(float, self.payoffs)), 2):
            slopes.narrow(x, y, (-self.most_net[y, x], self.most_net[x, y]))
        return slopes.is_empty

    def is_violated_by(self, pair: Pair) -> bool:
        """Whether the worse arm stays worse, and gains by the margin, however each payoff is nudged."""
        worse, better = worse_first(pair)
        cases = product(worse.outcomes, better.outcomes)
        net = sum(float(p) * float(q) * self.most_net[float(x), float(y)] for (x, p), (y, q) in cases)
        return net < -self.margin and float(better.mean - worse.mean) > self.least_gap


def search_table(table: NetSwitchingTable, seed: int, deadline: Deadline) -> Pair | None:
    """A small pair that violates the table, worse arm first. For a worker process."""
    from counterexamples.search.drawing import pairs, shrunk_example

    grid = PayoffGrid(table.payoffs, closed=True)
    found = shrunk_example(pairs(grid), table.is_violated_by, _TRIES, seed, deadline)
    if found is None:
        return None
    walk = Walk(grid.neighbours, table.is_violated_by, pair_size, worse_first)
    return worse_first(walk.smallest(found, 1, deadline)[0])
