"""Whatever NetworkX writes gives the graph back or is refused. It is never read as another graph."""

import csv
import json
import random
from fractions import Fraction
from functools import partial

import networkx as nx
import pytest
from scipy.io import mmwrite

from symbolic.errors import InputError
from whyimitate.files.networks import read_network

NAMES = {
    "numbers": lambda n: n,
    "tuples": lambda n: divmod(n, 3),
    "nested": lambda n: ((n, "a"), 1),
    "spaced": lambda n: f"Node {n}",
    "people": lambda n: ["Ana Li", "Bo", "Cy de Ng", "O'Day", "Éa", "Fu, Gil", "#hal", "u", "v"][n],
    "like headings": lambda n: ["V1", "V2", "V3", "from", "to", "node1", "node2", "w", "id"][n],
    "flows": lambda n: ["a", "target", "b", "weight", "source", "c", "d", "e", "f"][n],
    "words and numbers": lambda n: ["a", "b", 1, "Cy", 2, 3, "Di", 4, 5][n],
    "commas": lambda n: f"Cy Ng, B{n}",
    "hashtags": lambda n: ["#a", "#b", 1, 2, "%c", 3, "//d", 4, 5][n],
    "letters": lambda n: "uvijabwxy"[n],
    "floats": lambda n: n + 0.5,
}


def random_graph(rng, name):
    graph = rng.choice([nx.Graph, nx.DiGraph])()
    size, weights = rng.randint(3, 9), rng.choice([None, [1, 2, 3], [0.25, 1.234, 1e-7]])
    nodes = [name(n) for n in rng.sample(range(size), size)]
    graph.add_nodes_from(nodes)
    graph.add_edge(*nodes[:2])
    graph.add_edges_from(rng.choices(nodes, k=2) for _ in range(rng.randint(1, 2 * size)))
    kind = rng.choice([{}, {"kind": "next of kin, once"}])
    for _, _, data in graph.edges(data=True):
        data.update(kind, **({"weight": rng.choice(weights)} if weights else {}))
    return graph


def as_json(convert):
    return lambda graph, path: path.write_text(json.dumps(convert(graph)))


def as_csv(rows):
    def write(graph, path):
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows(graph))

    return write


def edge_frame(graph):
    """As pandas saves `to_pandas_edgelist`."""
    edges = graph.edges(data="weight", default=1)
    return [["", "source", "target", "weight"], *([n, *edge] for n, edge in enumerate(edges))]


def adjacency_frame(graph):
    """As pandas saves `to_pandas_adjacency`."""
    return [["", *graph], *([node, *row] for node, row in zip(graph, nx.to_numpy_array(graph), strict=True))]


def matrix_market(graph, path):
    with path.open("wb") as file:
        mmwrite(file, nx.to_scipy_sparse_array(graph))


# What each format keeps: w for weights, d for directions, i for isolated nodes and n for names.
# A format with ! is never refused.
WRITERS = {
    **{
        f"edgelist {delimiter!r} {data}": (
            partial(nx.write_edgelist, delimiter=delimiter, data=data),
            "wn" if data else "n",
        )
        for delimiter in [" ", ",", "\t", ";", "|", ", "]
        for data in [True, False, ["weight"]]
    },
    "weighted edgelist": (nx.write_weighted_edgelist, "wn"),
    "adjlist": (nx.write_adjlist, "in"),
    "multiline adjlist": (nx.write_multiline_adjlist, "win"),
    "GML": (partial(nx.write_gml, stringizer=str), "wdin!"),
    "GraphML": (nx.write_graphml, "wdin!"),
    "GEXF": (nx.write_gexf, "wdin!"),
    "Pajek": (nx.write_pajek, "wdin"),
    "node-link JSON": (as_json(partial(nx.node_link_data, edges="links")), "wdin"),
    "adjacency JSON": (as_json(nx.adjacency_data), "wdin"),
    "Cytoscape JSON": (as_json(nx.cytoscape_data), "wdin"),
    "pandas edge list": (as_csv(edge_frame), "wn"),
    "pandas adjacency": (as_csv(adjacency_frame), "wdin"),
    "NumPy adjacency": (as_csv(nx.to_numpy_array), "wdi"),
    "Matrix Market": (matrix_market, "wdi!"),
}


def chances(graph, keeps):
    """Who samples whom, straight from the definition."""
    names = {node: squeezed(node if "n" in keeps else n) for n, node in enumerate(graph, start=1)}
    rows = {}
    for node in graph:
        if "i" in keeps or graph.degree(node):
            weights = {
                names[other]: Fraction(str(data.get("weight", 1))) if "w" in keeps else Fraction(1)
                for other, data in graph[node].items()
                if other != node
            }
            rows[names[node]] = {other: weight / sum(weights.values()) for other, weight in weights.items()}
    return rows


def squeezed(name):
    """GML leaves the spaces out of a tuple."""
    return str(name).replace(" ", "")


def read_back(path, directed):
    network = read_network(path, directed=directed)
    nodes = list(map(squeezed, network.nodes))
    rows = zip(nodes, network.sampling.rows, strict=True)
    return {node: {nodes[other]: chance for other, chance in row.items()} for node, row in rows}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_written_graph_comes_back_or_is_refused(tmp_path, writer):
    write, keeps = WRITERS[writer]
    rng, path, returned = random.Random(writer), tmp_path / "graph", 0
    for name in [*NAMES.values()] * 4:
        graph = random_graph(rng, name)
        write(graph, path)
        try:
            found = read_back(path, directed=graph.is_directed() and "d" not in keeps)
        except InputError:
            assert "!" not in keeps
            continue
        assert found == chances(graph, keeps), path.read_text()
        returned += 1
    assert returned or writer.endswith(("adjlist", "Cytoscape JSON", "['weight']", "weighted edgelist"))


@pytest.mark.parametrize("write", [nx.write_graph6, nx.write_sparse6])
def test_graph6_comes_back(tmp_path, write):
    graph = nx.gnm_random_graph(12, 30, seed=1)
    write(graph, tmp_path / "graph")
    assert read_back(tmp_path / "graph", directed=False) == chances(graph, "in")
