"""Which arm each node of a graph plays."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from os import PathLike
from typing import TypeAlias

from symbolic.errors import InputError
from whyimitate.files.bandits import ARM_HEADINGS
from whyimitate.files.networks import node_name
from whyimitate.files.table import Table, read_table

_NODE_HEADINGS = {"nodes", "id", "nodeid", "name", "vertex", "individual", "agent"}

_Seat: TypeAlias = tuple[str, str, Callable[[str], InputError]]
"""A node, its arm, and the way to make an error that points at them."""


def read_placement(source: object, nodes: Sequence[str], arms: Sequence[str]) -> tuple[int, ...]:
    """Each node's arm, from 0. The source is a table, a mapping, or a list in the order of the nodes.

    An arm is given by its name or, unless the names are numbers themselves, by its position from 1.
    """
    known = set(nodes)
    positions = {} if any(map(str.isdigit, arms)) else {str(arm + 1): arm for arm in range(len(arms))}
    positions |= {name.casefold(): arm for arm, name in enumerate(arms)}
    placed: dict[str, int] = {}
    for written, name, error in _seats(source, nodes):
        node, arm = (
            written if written in known else node_name(written),
            positions.get(node_name(name).casefold()),
        )
        if node not in known:
            raise error(f"the graph has no node {node!r}")
        if arm is None:
            raise error(f"node {node} plays {name!r}, but the arms are {', '.join(arms)}")
        if placed.setdefault(node, arm) != arm:
            raise error(f"node {node} is placed on two arms, {arms[placed[node]]} and {arms[arm]}")
    if missing := [node for node in nodes if node not in placed]:
        others = f", nor for {len(missing) - 1:,} more" * (len(missing) > 1)
        raise InputError(f"the placement has no arm for node {missing[0]}{others}")
    return tuple(placed[node] for node in nodes)


def _seats(source: object, nodes: Sequence[str]) -> Iterable[_Seat]:
    if isinstance(source, str | PathLike):
        return _seats_in(read_table(source), nodes)
    if isinstance(source, Mapping):
        return [(str(node), str(arm), InputError) for node, arm in source.items()]
    if not isinstance(source, Iterable) or len(arms := list(source)) != len(nodes):
        raise InputError(f"a placement must give an arm for each of the {len(nodes):,} nodes")
    return [(node, str(arm), InputError) for node, arm in zip(nodes, arms, strict=True)]


def _seats_in(table: Table, nodes: Sequence[str]) -> Iterable[_Seat]:
    body = table.under_header({"node": _NODE_HEADINGS, "arm": ARM_HEADINGS})
    if body is None:
        rows = table.untitled().rows
        if node_name(rows[0].cells[0]) not in nodes:
            raise table.error(rows[0], "this is neither the header node, arm nor a node of the graph")
        body = table.headerless(rows, ("node", "arm"))
    for row in body.rows:
        node, arm = (table.entry(row, body.columns[key], f"the {key}") for key in ("node", "arm"))
        yield node, arm, partial(table.error, row)
