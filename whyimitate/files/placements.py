"""Which arm each node of a graph plays."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from os import PathLike
from typing import Any, NamedTuple

from symbolic.errors import InputError
from whyimitate.files.bandits import ARM_HEADINGS
from whyimitate.files.graphs.edges import node_name
from whyimitate.files.graphs.formats import read_graph_format
from whyimitate.files.layout import Layout
from whyimitate.files.networks import Network
from whyimitate.files.rows import heading
from whyimitate.files.table import TableFile

_NODE_HEADINGS = {"nodes", "id", "nodeid", "name", "vertex", "individual", "agent"}


class _Entry(NamedTuple):
    node: str
    arm: str
    error: Callable[[str], InputError]
    """It makes an error that points at this entry."""


def read_placement(
    source: object, network: Network, arms: Sequence[str], layout: Layout | None = None
) -> tuple[Network, tuple[int, ...]]:
    """The graph, with any isolated nodes that only the placement names, and each node's arm from 0.

    The source is a table, a graph whose nodes carry their arms, a mapping, or a list in the order of the
    nodes. An arm is given by its name or, unless the names are numbers themselves, by its position from 1.
    """
    known = dict.fromkeys(network.nodes)
    positions = {} if any(map(str.isdigit, arms)) else {str(arm + 1): arm for arm in range(len(arms))}
    positions |= {name.casefold(): arm for arm, name in enumerate(arms)}
    placed: dict[str, int] = {}
    unknown: dict[str, _Entry] = {}
    for entry in _entries(source, known, layout or Layout()):
        node = entry.node if entry.node in known else node_name(entry.node)
        arm = positions.get(node_name(entry.arm).casefold())
        if arm is None:
            raise entry.error(f"node {node} plays {entry.arm!r}, but the arms are {', '.join(arms)}")
        if placed.setdefault(node, arm) != arm:
            raise entry.error(f"node {node} is placed on two arms, {arms[placed[node]]} and {arms[arm]}")
        if node not in known:
            unknown.setdefault(node, entry)
    missing = [node for node in known if node not in placed]
    if unknown and (missing or network.lists_every_node):
        node, entry = next(iter(unknown.items()))
        raise entry.error(f"the graph has no node {node!r}")
    if missing:
        others = f", nor for {len(missing) - 1:,} more" if len(missing) > 1 else ""
        raise InputError(f"the placement has no arm for node {missing[0]}{others}")
    if unknown:
        network = network.with_isolated(list(unknown))
    return network, tuple(placed[node] for node in network.nodes)


def _entries(source: object, nodes: Collection[str], layout: Layout) -> Iterable[_Entry]:
    if isinstance(source, str | PathLike):
        file = layout.open(source)
        if (source := read_graph_format(file)) is None:
            return _entries_of_table(TableFile(file, layout), nodes)
    if hasattr(source, "is_directed"):  # NetworkX
        return _entries_of_graph(source, layout)
    if isinstance(source, Mapping):
        return [_Entry(str(node), str(arm), InputError) for node, arm in source.items()]
    arms = list(source) if isinstance(source, Iterable) else []
    if len(arms) != len(nodes):
        raise InputError(f"a placement must give an arm for each of the {len(nodes):,} nodes")
    return [_Entry(node, str(arm), InputError) for node, arm in zip(nodes, arms, strict=True)]


def _entries_of_graph(graph: Any, layout: Layout) -> Iterable[_Entry]:
    defaults = graph.graph.get("node_default", {})  # where NetworkX keeps those of GraphML and GEXF
    attributes = {str(key): key for data in (defaults, *graph.nodes.values()) for key in data}
    given = layout.names(["arm"]).get("arm")
    found = [name for name in attributes if heading(name) in {"arm", *ARM_HEADINGS}]
    if given is not None and given in attributes:
        found = [given]
        layout.roles_found.add("arm")
    if len(found) != 1:
        hint = (
            f"Name it, as in --columns arm=NAME. The nodes have: {', '.join(attributes) or 'no attribute'}."
        )
        raise InputError("it is not clear which attribute of a node is its arm", hint=hint)
    key = attributes[found[0]]
    arms = graph.nodes(data=key, default=defaults.get(key))
    return [_Entry(str(node), str(arm), InputError) for node, arm in arms if arm is not None]


def _entries_of_table(table: TableFile, nodes: Collection[str]) -> Iterable[_Entry]:
    body = table.under_header({"node": _NODE_HEADINGS, "arm": ARM_HEADINGS})
    if body is None:
        first, numbered = table.first_row(), table.numbered(["node", "arm"])
        columns = numbered if "node" in numbered and "arm" in numbered else {"node": 0, "arm": 1}
        if node_name(first.cell(columns["node"])) not in nodes:
            hint = "Head the columns node and arm, or name yours as in --columns node=person,arm=plays."
            raise table.error(
                first, "this is neither the header node, arm nor a node of the graph", hint=hint
            )
        body = table.headerless(columns, len(first.cells) if columns is numbered else 2)
    for row in body:
        node = table.entry(row, body.columns["node"], "the node")
        yield _Entry(node, table.entry(row, body.columns["arm"], "the arm"), partial(table.error, row))
