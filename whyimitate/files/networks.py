"""Who samples whom: from a graph's file, a NetworkX graph or a sampling matrix."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from os import PathLike

from symbolic.errors import InputError
from symbolic.model.population import MatrixSampling
from whyimitate.files.graphs.edges import UNIT_WEIGHT, Edges, Weight
from whyimitate.files.graphs.formats import read_graph_format
from whyimitate.files.graphs.objects import edges_of_graph
from whyimitate.files.graphs.tables import table_edges
from whyimitate.files.layout import Layout
from whyimitate.files.table import TableFile

_REPEATED_DEGREES = 1_000
"""Below this total weight, the same chances come up so often that they are worth remembering."""
_MOST_NODES_NAMED = 5


@dataclass(frozen=True)
class Network:
    nodes: tuple[str, ...]
    sampling: MatrixSampling
    directed: bool
    reading: str
    """How the graph was read, in a few sentences."""
    lists_every_node: bool = True
    """A list of edges has no way to name an isolated node."""

    @property
    def chances(self) -> dict[str, dict[str, Fraction]]:
        """That each node samples each other, as a result saves them."""
        nodes, rows = self.nodes, self.sampling.rows
        return {node: {nodes[d]: p for d, p in row.items()} for node, row in zip(nodes, rows, strict=True)}

    def with_isolated(self, nodes: Sequence[str]) -> Network:
        """With more nodes, which a placement names."""
        named = ", ".join(nodes[:_MOST_NODES_NAMED]) + (", ..." if len(nodes) > _MOST_NODES_NAMED else "")
        remark = f"The placement adds {_counted(len(nodes), 'node')} with no edge, never switching: {named}."
        sampling = MatrixSampling((*self.sampling.rows, *({} for _ in nodes)))
        return replace(
            self, nodes=(*self.nodes, *nodes), sampling=sampling, reading=f"{self.reading} {remark}"
        )


def read_network(
    source: object, *, directed: bool = False, undirected: bool = False, layout: Layout | None = None
) -> Network:
    """Time and memory are linear in the edges."""
    if directed and undirected:
        raise InputError("a graph cannot be both --directed and --undirected")
    direction = directed if directed or undirected else None
    layout = layout or Layout()
    if isinstance(source, Network):
        return source
    if isinstance(source, str | PathLike):
        file = layout.open(source)
        source = read_graph_format(file)
        if source is None:
            return _network(table_edges(TableFile(file, layout)), direction)
    if hasattr(source, "is_directed"):  # NetworkX, which is not imported for the sake of this test
        return _network(edges_of_graph(source, layout, direction), direction)
    if direction is not None:
        raise InputError("a sampling matrix is taken as it is, so directed and undirected do not apply")
    sampling = source if isinstance(source, MatrixSampling) else MatrixSampling.read(source)
    nodes = tuple(str(node + 1) for node in range(len(sampling.rows)))
    reading = f"The sampling matrix has {len(nodes):,} individuals, each of whom samples by her row."
    return Network(nodes, sampling, not sampling.is_symmetric, reading)


def _network(edges: Edges, direction: bool | None) -> Network:
    """The user's `direction`, if she gives one, goes before what the source says."""
    nodes, directed = edges.nodes, edges.directed if direction is None else direction
    if len(nodes) < 2:
        raise InputError(f"a graph needs at least 2 nodes, not {len(nodes)}")
    neighbours, dropped = _neighbours(edges, directed)
    share = cache(Fraction)
    rows = []
    for row in neighbours:
        if len(set(row.values())) == 1:
            rows.append(dict.fromkeys(row, share(1, len(row))))
            continue
        scale = math.lcm(*[denominator for _, denominator in row.values()])
        wholes = [numerator * (scale // denominator) for numerator, denominator in row.values()]
        degree = sum(wholes)
        chance = share if degree < _REPEATED_DEGREES else Fraction
        rows.append({b: chance(whole, degree) for b, whole in zip(row, wholes, strict=True)})
    reading = " ".join([*_described(neighbours, bool(directed), dropped), *edges.remarks])
    return Network(nodes, MatrixSampling(tuple(rows)), bool(directed), reading, edges.lists_every_node)


def _neighbours(edges: Edges, directed: bool | None) -> tuple[list[dict[int, Weight]], Counter[str]]:
    """By node, the weight of each whom she can sample; and how many edges of each kind were dropped."""
    nodes, sources, targets, weights = edges.nodes, edges.sources, edges.targets, edges.weights
    listed: list[dict[int, Weight]] = [{} for _ in nodes]
    dropped: Counter[str] = Counter()

    def error(edge: int, fault: str, hint: str = "") -> InputError:
        named = f"{nodes[sources[edge]]} {'→' if directed else '–'} {nodes[targets[edge]]}"
        return edges.error(edge, f"the edge {named} {fault}", hint)

    def clash(edge: int, other: Weight, hint: str) -> InputError:
        return error(edge, f"has the weights {Fraction(*other)} and {Fraction(*weights[edge])}", hint)

    kept = []
    for edge, (a, b, weight) in enumerate(zip(sources, targets, weights, strict=True)):
        if weight[0] < 0:
            raise error(edge, f"has the negative weight {Fraction(*weight)}")
        if a == b:
            dropped["self-loop"] += 1
        elif b not in listed[a]:
            listed[a][b] = weight
            kept.append(edge)
        elif listed[a][b] == weight:
            dropped["repeated edge"] += 1
        else:
            raise clash(edge, listed[a][b], "List it once.")
    if not directed:
        one_way = [edge for edge in kept if sources[edge] not in listed[targets[edge]]]
        if directed is None and 0 < len(one_way) < len(kept):
            hint = "Add --directed if the first column samples the second, or else --undirected."
            raise error(one_way[0], "is listed one way, but others both ways", hint)
        for edge in reversed(kept):
            back = listed[targets[edge]].get(sources[edge], weights[edge])
            if back != weights[edge]:
                raise clash(edge, back, "If each direction has its own, add --directed.")
        for edge in one_way:
            listed[targets[edge]][sources[edge]] = weights[edge]
    for edge in [edge for edge in kept if not weights[edge][0]]:
        dropped["weightless edge"] += 1
        listed[sources[edge]].pop(targets[edge], None)
        if not directed:
            listed[targets[edge]].pop(sources[edge], None)
    return listed, dropped


def _described(
    neighbours: Sequence[dict[int, Weight]], directed: bool, dropped: Counter[str]
) -> Iterable[str]:
    ends = sum(map(len, neighbours))
    edges = _counted(ends, "directed edge") if directed else _counted(ends // 2, "undirected edge")
    weighted = any(weight != UNIT_WEIGHT for row in neighbours for weight in row.values())
    yield (
        f"The graph has {_counted(len(neighbours), 'node')} and {edges}. Each node samples "
        f"{'a node that it points to' if directed else 'a neighbour'}, "
        f"{'in proportion to the weights' if weighted else 'uniformly'}."
    )
    if dropped:
        yield f"Dropped: {', '.join(_counted(count, kind) for kind, count in dropped.items())}."
    if loners := neighbours.count({}):
        yield f"Never switching, with nobody to sample: {_counted(loners, 'node')}."


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
