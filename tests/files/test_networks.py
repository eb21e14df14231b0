from fractions import Fraction

import networkx as nx
import pytest

from symbolic.errors import InputError
from whyimitate.files.networks import read_network
from whyimitate.files.placements import read_placement

HALF = Fraction(1, 2)
PATH = {"1": {"2": 1}, "2": {"1": HALF, "10": HALF}, "10": {"2": 1}}


def by_name(network):
    rows = zip(network.nodes, network.sampling.rows, strict=True)
    return {node: {network.nodes[other]: chance for other, chance in row.items()} for node, row in rows}


@pytest.mark.parametrize(
    "content",
    [
        "1 2\n2 10\n",
        "1, 2\r2, 10\r",
        "# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n1\t2\n2\t10\n",
        "Source,Target,Type,Id\n1,2,Undirected,0\n2,10,Undirected,1\n",
        "Id;Target;Source\n0;2;1\n1;10;2\n",
        "My graph\n\nu,v\n1,2\n2,10\n",
        "1 2\n2 1\n2 10\n10 2\n",
        "1 2\n1 2\n2 2\n# a remark\n2 10\n",
        "1 2 1700000000\n2 10 1700000555\n",
        "1.0,2.0\n2E+00,1.0E+01\n",
        "1 2 {}\n2 10 {'colour': 'red', 'size': 3}\n",
        "source target weight\n1 2 0,5\n2 10 0,5\n1 10 0\n",
    ],
)
def test_edge_lists_as_people_save_them(saved, content):
    assert by_name(read_network(saved(content))) == PATH


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_a_file_and_its_graph_agree_with_the_normalised_adjacency_matrix(tmp_path, kind):
    graph = nx.gnm_random_graph(12, 40, seed=1, directed=kind is nx.DiGraph)
    nx.set_edge_attributes(graph, {(a, b): (1 + a * b % 4) / 4 for a, b in graph.edges}, "weight")
    nx.write_edgelist(graph, tmp_path / "graph.txt")
    weights = [[Fraction(w) for w in row] for row in nx.to_numpy_array(graph)]
    expected = {
        str(a): {str(b): w / sum(row) for b, w in enumerate(row) if w} for a, row in enumerate(weights)
    }
    network = read_network(graph)
    assert by_name(network) == expected
    assert by_name(read_network(tmp_path / "graph.txt", directed=graph.is_directed())) == expected


def test_the_reading_says_what_was_done(saved):
    network = read_network(saved("Ann Lee,Bo,7\nAnn Lee,Bo,8\nBo,Bo,9\n"), directed=True)
    assert by_name(network) == {"Ann Lee": {"Bo": 1}, "Bo": {}}
    for words in (
        "1 directed edge",
        "1 repeated edge",
        "1 self-loop",
        "nobody to sample",
        "ignored",
        "no header",
    ):
        assert words in network.reading


def test_names_that_look_like_slips_are_pointed_out(saved):
    assert "Ann and ANN are two nodes" in read_network(saved("Ann,Bo\nANN,Cy")).reading
    assert "NaN is the only node" in read_network(saved("1,2\n2,NaN")).reading


def test_a_flag_settles_a_mixed_list(saved):
    path = saved("1 2\n2 1\n2 10\n")
    assert by_name(read_network(path, undirected=True)) == PATH
    assert by_name(read_network(path, directed=True))["10"] == {}


def test_a_sampling_matrix_is_taken_as_it_is():
    network = read_network([[0, 1, 0], [0.5, 0, 0.5], [0, 1, 0]])
    assert network.directed
    assert by_name(network)["2"] == {"1": HALF, "3": HALF}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 2\n2 1\n2 10\n", "csv:3:1: the edge 2 – 10 is listed one way"),
        ("source,target,weight\na,b,1\na,b,2\n", "csv:3:1: the edge a – b has the weights 1 and 2"),
        ("source,target,weight\na,b,1\nb,a,2\n", "add --directed"),
        ("source,target,weight\na,b,-1\n", "negative weight -1"),
        ("source,target,weight\na,b,1\nb,c\n", "csv:3:1: the weight is missing"),
        ("1,2\n3\n2,4\n", "csv:2:1: the second node"),
        ("0,1,1\n1,0,0\n1,0,0\n", "adjacency matrix"),
        (",a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n", "adjacency matrix"),
        ("a b 0,5\nb c 1,5\n", "at commas or at spaces"),
        ("a,b\n#c,a\n", "a comment or a row"),
        ("1,1\n", "at least 2 nodes"),
    ],
)
def test_a_graph_that_cannot_serve_is_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_network(saved(content))


def test_placements(saved):
    nodes, arms = ["a", "b", "7"], ["safe", "risky"]
    for source in (saved("Arm;Node\nRisky;7\n1;a\nsafe;b"), {"a": 1, 7: 2, "b": "safe"}, [1, 1, 2]):
        assert read_placement(source, nodes, arms) == (0, 0, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("node,arm\na,1\nz,2", "csv:3:1: the graph has no node 'z'"),
        ("a,0\nb,1", "node a plays '0', but the arms are 1, 2"),
        ("a,1\nb,1\na,2", "placed on two arms"),
        ("a,1", "no arm for node b"),
    ],
)
def test_a_placement_that_cannot_serve_is_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_placement(saved(content), ["a", "b"], ["1", "2"])


def test_too_many_edges_are_refused(saved):
    with pytest.raises(InputError, match="limit of 2,000,000 lines"):
        read_network(saved("1,2\n" * 2_000_001))
