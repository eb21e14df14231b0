"""Graphs in formats of their own, each read by its library. A format is known by how its text starts."""

from __future__ import annotations

import io
import json
import re
import warnings
from collections.abc import Callable
from typing import Any

from symbolic.errors import InputError
from whyimitate.files.graphs.pajek import read_pajek
from whyimitate.files.text import MAX_LINES, Source

_CHARACTERS_SAMPLED = 20_000
_REAL = r"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?\d++)?+"


def read_graph_format(source: Source) -> Any | None:
    """A NetworkX graph, or None if the text is in none of these formats."""
    start = source.text[:_CHARACTERS_SAMPLED].lstrip()
    for name, signature, read in _FORMATS:
        if re.match(signature, start) or (name == "graph6" and source.name.endswith((".g6", ".s6"))):
            return _read_with(read, name, source)
    return None


def _read_with(read: Callable[[str], Any], name: str, source: Source) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # about ports, colours and the like
            return read(source.text.strip())
    except InputError as error:
        raise InputError(f"{source.name}: {error.cause}", hint=error.hint) from None
    except Exception as error:  # on a damaged file, these libraries raise errors of any kind
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error) or "it ends too soon"
        raise InputError(f"{source.name} cannot be read as {name}: {cause}") from None


def _read_gml(text: str) -> Any:
    import networkx as nx

    graph = nx.parse_gml(text, label=None)
    labels = {node: str(label) for node, label in graph.nodes(data="label") if label is not None}
    return nx.relabel_nodes(graph, labels) if len(set(labels.values())) == len(graph) else graph


def _read_xml(text: str) -> Any:
    import networkx as nx

    if "<!DOCTYPE" in text:  # it is the only place where entities and outside files can be declared
        raise InputError("XML with a DOCTYPE is not read", hint="Delete the <!DOCTYPE ...> declaration.")
    if len(re.findall(r"<(?:\w+:)?graph[\s/>]", text)) > 1:
        raise InputError("there is more than one graph in it", hint="Save one, with no graphs nested in it.")
    return nx.read_gexf(io.StringIO(text)) if re.search(r"<(?:\w+:)?gexf\b", text) else nx.parse_graphml(text)


def _read_json(text: str) -> Any:
    import networkx as nx

    data = json.loads(text)
    keys = data.keys() if isinstance(data, dict) and "nodes" in data else ()
    if "adjacency" in keys:
        graph = nx.adjacency_graph(data)
    elif "edges" in keys or "links" in keys:
        graph = nx.node_link_graph(data, edges="edges" if "edges" in keys else "links")
    else:
        hint = "Write it with NetworkX's node_link_data or adjacency_data."
        raise InputError("this JSON has no lists of nodes and edges", hint=hint)
    if len(graph) != len(data["nodes"]):
        raise InputError("a node is listed twice, or an edge ends at a node that is not listed")
    return graph


def _read_graph6(text: str) -> Any:
    import networkx as nx

    code = re.sub(">>(graph|sparse)6<<", "", text)
    if len(code.split()) > 1:
        raise InputError("there is more than one graph in it")
    if code.startswith(":~~"):
        raise InputError("it has more than the limit of 258,047 nodes for sparse6")
    read = nx.from_sparse6_bytes if code.startswith(":") else nx.from_graph6_bytes
    return read(code.encode())


def _read_matrix_market(text: str) -> Any:
    import networkx as nx
    from scipy.io import mminfo, mmread
    from scipy.sparse import coo_array

    data = f"{text}\n".encode()
    size, columns, entries, storage, field, symmetry = mminfo(io.BytesIO(data))
    if size != columns:
        raise InputError(f"an adjacency matrix is square, but this is {size:,} by {columns:,}")
    if size > MAX_LINES or entries > 2 * MAX_LINES:
        raise InputError(f"it has more than the limit of {MAX_LINES:,} nodes or edges")
    if field == "complex" or symmetry == "skew-symmetric":
        raise InputError("weights cannot be complex or negative")
    _require_whole_entries(text, storage, field)
    matrix = coo_array(mmread(io.BytesIO(data)))
    matrix.sum_duplicates()
    graph = nx.DiGraph() if (matrix != matrix.T).nnz else nx.Graph()
    graph.add_nodes_from(range(1, size + 1))
    ends = (matrix.row + 1).tolist(), (matrix.col + 1).tolist()
    graph.add_weighted_edges_from(edge for edge in zip(*ends, matrix.data.tolist(), strict=True) if edge[2])
    return graph


def _require_whole_entries(text: str, storage: str, field: str) -> None:
    """SciPy reads as much of a line as it expects and drops the rest, so that 0,5 would be 0."""
    ends = [r"\d+", r"\d+"] if storage == "coordinate" else []
    value = [] if field == "pattern" else [r"[-+]?\d+" if "integer" in field else _REAL]
    entry = re.compile(r"\s+".join(ends + value))
    lines = [line.strip() for line in text.split("\n") if line.strip() and not line.startswith("%")]
    for line in lines[1:]:
        if not entry.fullmatch(line):
            raise InputError(f"the line {line[:60]!r} is no entry of a {storage} {field} matrix")


_FORMATS: list[tuple[str, str, Callable[[str], Any]]] = [
    ("Matrix Market", r"(?i)%%?MatrixMarket", _read_matrix_market),
    ("GraphML or GEXF", r"<(\?xml|!|graphml|gexf)", _read_xml),
    ("GML", r'(?:(?:#.*|\w+[ \t]+(?:".*"|[\d.]+))\s+)*+graph\s*\[', _read_gml),
    ("Pajek", r"(?i)(?:%.*\s+)*+\*(network|vertices)\b", read_pajek),
    ("JSON", r'\{\s*"|\[\s*[\[{]', _read_json),
    ("graph6", r">>(graph|sparse)6<<", _read_graph6),
]
