"""The edges of a NetworkX graph."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from typing import Any

from symbolic.errors import InputError
from symbolic.language.reading import read_fraction
from whyimitate.files.graphs.edges import UNIT_WEIGHT, Edges, Weight
from whyimitate.files.layout import NO_COLUMN, Layout

_BOOKKEEPING = {"id", "key", "label"}


def edges_of_graph(graph: Any, layout: Layout, directed: bool | None) -> Edges:
    """Parallel edges add their weights, as they do in NetworkX's adjacency matrix."""
    if directed and not graph.is_directed():
        hint = "Leave out --directed: every edge of this graph runs both ways."
        raise InputError("an undirected graph cannot be read as directed", hint=hint)
    positions: dict[Hashable, int] = {node: position for position, node in enumerate(graph)}
    nodes = tuple(map(str, positions))
    if len(set(nodes)) < len(nodes):
        raise InputError(f"two nodes of the graph are both written {Counter(nodes).most_common(1)[0][0]}")
    defaults = graph.graph.get("edge_default", {})  # where NetworkX keeps those of GraphML and GEXF
    attributes = {key for _, _, data in graph.edges(data=True) for key in data} | set(defaults)
    attribute = _weight_attribute(attributes, layout)
    weights: dict[tuple[int, int], Weight] = {}
    for a, b, data in graph.edges(data=True):
        value = 1 if attribute is None else data.get(attribute, defaults.get(attribute, 1))
        weight = (
            UNIT_WEIGHT if value == 1 else read_fraction(value, f"the weight of {a} – {b}").as_integer_ratio()
        )
        ends = positions[a], positions[b]
        if weight[0] < 0:
            raise InputError(f"the edge {a} – {b} has the negative weight {Fraction(*weight)}")
        if ends in weights:
            weight = (Fraction(*weights[ends]) + Fraction(*weight)).as_integer_ratio()
        weights[ends] = weight
    remarks = []
    if len(weights) < graph.number_of_edges():
        remarks.append("Parallel edges add their weights.")
    if ignored := sorted(map(str, attributes - {attribute} - _BOOKKEEPING)):
        remarks.append(f"Edge attributes ignored: {', '.join(ignored)}.")
    sources, targets = [a for a, _ in weights], [b for _, b in weights]
    return Edges(nodes, sources, targets, list(weights.values()), graph.is_directed(), remarks)


def _weight_attribute(attributes: set[Hashable], layout: Layout) -> Hashable | None:
    name = layout.names(["weight"]).get("weight", "weight")
    matches = [key for key in attributes if str(key).casefold() == name.casefold()]
    if name == NO_COLUMN or not matches:
        return None
    layout.roles_found.add("weight")
    return name if name in attributes else min(matches, key=str)
