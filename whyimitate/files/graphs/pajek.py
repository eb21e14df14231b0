"""Pajek's .net files.

NetworkX takes all that follows `*Arcs` or `*Edges` for edges of that kind, and passes over what it cannot
read. So it is given one section at a time, and what it returns is counted.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

from symbolic.errors import InputError
from whyimitate.files.text import MAX_LINES


def read_pajek(text: str) -> Any:
    import networkx as nx

    sections = [section for section in _sections(text) if section[0] != "network"]
    (kind, remark, vertices), *lists = sections
    if kind != "vertices":
        raise InputError(f"*{kind} comes before *Vertices")
    size = int(remark.split()[0])
    if size > MAX_LINES:
        raise InputError(f"it has more than the limit of {MAX_LINES:,} nodes")
    labels = _labels(vertices, size)
    parts = [_edges(kind, lines, labels) for kind, _, lines in lists if lines]
    directed = any(part.is_directed() for part in parts)
    graph = nx.MultiDiGraph() if directed else nx.MultiGraph()
    graph.add_nodes_from(labels.values())
    for part in parts:
        edges = (part.to_directed() if directed else part).edges(data="weight", default=1)
        graph.add_weighted_edges_from((labels[a], labels[b], weight) for a, b, weight in edges)
    return graph


def _sections(text: str) -> list[tuple[str, str, list[str]]]:
    """Each one's kind, the rest of its first line, and its other lines."""
    sections: list[tuple[str, str, list[str]]] = []
    for line in map(str.strip, text.split("\n")):
        if start := re.match(r"\*(\w+)(.*)", line):
            sections.append((start[1].lower(), start[2], []))
        elif line and not line.startswith("%"):
            sections[-1][2].append(line)
    return sections


def _labels(lines: list[str], size: int) -> dict[str, str]:
    """By the vertex's number, which is its name too if it has no label."""
    import networkx as nx

    labelled = [line for line in lines if len(line.split()) > 1]
    listed = nx.parse_pajek([f"*vertices {len(labelled)}", *labelled])
    labels = {str(number): str(number) for number in range(1, size + 1)}
    labels |= {number: label for label, number in listed.nodes(data="id")}
    if len(listed) < len(labelled) or len(set(labels.values())) < len(labels):
        raise InputError("two vertices have the same label", hint="Give each its own.")
    if len(labels) > size:
        raise InputError(f"the vertices are not numbered from 1 to {size}")
    return labels


def _edges(kind: str, lines: list[str], numbers: Collection[str]) -> Any:
    """One section, as a graph on the vertices' numbers."""
    import networkx as nx

    size = len(numbers)
    if kind in ("edgeslist", "arcslist"):  # a vertex, and then its neighbours
        lines = [f"{first} {other}" for first, *others in map(str.split, lines) for other in others]
        kind = kind.removesuffix("list")
    if kind not in ("edges", "arcs", "matrix"):
        raise InputError(f"the section *{kind} is not read", hint="Save the network alone, as a .net file.")
    if kind == "matrix" and [len(line.split()) for line in lines] != [size] * size:
        raise InputError(f"the matrix is not {size} by {size}")
    vertices = [f"{number} {number}" for number in numbers] if kind == "matrix" else []
    part = nx.parse_pajek([f"*vertices {len(vertices)}", *vertices, f"*{kind}", *lines])
    if strangers := [end for end in part if end not in numbers]:
        raise InputError(f"an edge ends at {strangers[0]}, but the vertices are 1 to {size}")
    weighted = sum("weight" in data for _, _, data in part.edges(data=True))
    expected = len(lines), sum(len(line.split()) > 2 for line in lines)
    if kind != "matrix" and (part.number_of_edges(), weighted) != expected:
        raise InputError(f"a line under *{kind} is not two vertices and, if anything more, a weight")
    return part
