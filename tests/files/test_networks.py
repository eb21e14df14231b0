from fractions import Fraction

import networkx as nx
import pytest

import whyimitate
from symbolic.errors import InputError
from whyimitate.files.layout import Layout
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
        "person,friend\n1,2\n2,10\n",
        "time,sender,receiver\n5,1,2\n6,2,10\n",
        "id_1,id_2\n1,2\n2,10\n",
        "1 2 1.0\n2 10 1.0\n",
        "1,2,2024-05-01\n2,10,2024-06-01\n",
        "My graph\n1,2\n2,10\n",
        "id,u,v\n0,1,2\n1,2,10\n",
        ",0,1\n0,1,2\n1,2,10\n2,2,2\n",
        '"","V1","V2"\n"1","1","2"\n"2","2","10"\n',
        '"from" "to"\n"a" 1 2\n"b" 2 10\n',
        "Unnamed: 0,a,b\n0,1,2\n1,2,10\n",
        "# My graph\n1 2\n2 10\n",
        ",1,2,10\n1,0,1,0\n2,1,0,1\n10,0,1,0\n",
        "node;10;1;2\n1;FALSE;TRUE;TRUE\n2;TRUE;TRUE;TRUE\n10;TRUE;FALSE;TRUE\n",
        "*Vertices 3\n1 1\n2 2\n3 10\n*Arcs\n*Edges 2\n% a remark\n1 2\n2 3 1.0\n",
        "*Vertices 3\n3 10\n*Edgeslist\n2 1 3\n",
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
    network = read_network(
        saved("Ann Lee,Bo,7\nAnn Lee,Bo,8\nBo,Bo,9\n"), directed=True, layout=Layout("weight=none")
    )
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


def test_a_column_of_words_can_be_declared_to_hold_no_weights(saved):
    network = read_network(saved("Ada,Ben,friend\nAda,Cy,kin\n"), layout=Layout("weight=none"))
    assert by_name(network)["Ada"] == {"Ben": HALF, "Cy": HALF}


def test_no_option_makes_names_with_spaces_into_columns(saved):
    with pytest.raises(InputError, match="A name may hold spaces"):
        read_network(saved("Ana Li Bo Yu {}\nAna Li Cy Ng {}\n"), layout=Layout("weight=none"))


def test_names_that_look_like_slips_are_pointed_out(saved):
    assert "Ann and ANN are two nodes" in read_network(saved("Ann,Bo\nANN,Bo")).reading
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
        ("1,1,0\n1,1,1\n0,1,1\n", "an adjacency matrix or a list of edges"),
        (",0,1\n0,0,1\n1,2,0\n", "an adjacency matrix or a list of edges"),
        (",a,b\na,0,x\nb,1,0\n", "csv:2:5: the weight must be a number"),
        ("1 2 1700000000\n2 10 1700000555\n", "add --columns weight=3"),
        ("Ana Li Bo Yu {}\nAna Li Cy Ng {}\n", "5 entries"),
        ("who,whom\nAna,Bo\nBo,Cy\n", "a header or an edge"),
        ("Ana Bo\n1 2\n2 3\n", "a header or an edge"),
        ("u v\nw x\nx y\n", "a header or an edge"),
        ("0 2\n3 0\n", "an adjacency matrix or a list of edges"),
        ("0,0.5\n0.5,0\n", "an adjacency matrix or a list of edges"),
        ("Fu, Gil,Ana\nFu, Gil,Bo\n", "3 entries"),
        ("1 2 0\n2 10 0\n", "add --columns weight=3"),
        ("V1,V2\nV3,V4\nV4,V5\n", "a header or an edge"),
        ("source,target\nsource,a\na,target\n", "a header or an edge"),
        ("V1,V2,V3\n1,2,5\n2,3,7\n", "any two of these columns"),
        ("time,who,whom\n1,2,3\n2,3,1\n", "any two of these columns"),
        ("#a,b\nb,c\nc,#a\n", "csv:1:1: this line could be a comment or a row"),
        ("a b {}\na b {}\nb c {}\n", "once or twice"),
        ("a b {'weight': print(1)}\n", "csv:1:5"),
        ("Source,Target,Type\na,b,Directed\nb,c,\n", "csv:3:1: the type of this edge"),
        ('<?xml version="1.0"?><!DOCTYPE g [<!ENTITY a "b">]><graphml>&a;</graphml>', "DOCTYPE"),
        ("<graphml><graph/><graph/></graphml>", "more than one graph"),
        ("<graphml><graph>", "cannot be read as GraphML"),
        ("graph [ node [ id 0 ] edge [ source 0 target 1 ] ]", "undefined target"),
        ("*Vertices 2\n1 a\n2 a\n*Edges\n1 2\n", "same label"),
        ("*Vertices 2\n*Edges\n1 3\n", "the vertices are 1 to 2"),
        ("*Vertices 2\n*Edges\n1 2 0,5\n", "a weight"),
        ("*Vertices 9999999999\n", "limit"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 0,5\n", "'1 2 0,5' is no entry"),
        ("%%MatrixMarket matrix coordinate real general\n2 3 1\n1 2 1\n", "square"),
        ("%%MatrixMarket matrix array real general\n99999 99999\n1\n", "limit"),
        ('{"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": 0, "target": 1}]}', "not listed"),
        ("a b 0,5\nb c 1,5\n", "at commas or at spaces"),
        ("a,b\n#c,a\n", "a comment or a row"),
        ("1,1\n", "at least 2 nodes"),
        ("source|target|1\na|b|1\nb|c|1\n", "a header or an edge"),
        ("source,target,2019\n1,2,5\n2,10,7\n", "add --columns weight=3"),
        ("#My graph\n1 2\n2 10\n", "csv:1:1: this line could be a comment or a row"),
        ("d,#a\nd,# b\n# b,c\n", "csv:3:1: this line could be a comment or a row"),
        ("Bo Fu, Gil\nFu, Gil Di\nAl Fu, Gil\n", "at commas or at spaces"),
        (",1,2,10,remark\n1,0,1,0,\n2,1,0,1,the hub\n10,0,1,0,\n", "any two of these columns"),
        ("a,b,c\n0,1,1\n1,0,1\n1,1,0\n", "an adjacency matrix or a list of edges"),
    ],
)
def test_a_graph_that_cannot_serve_is_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_network(saved(content))


THIRD = Fraction(1, 3)
WEIGHTED = {"1": {"2": 1}, "2": {"1": THIRD, "3": 2 * THIRD}, "3": {"2": 1}}
GRAPHML = """<graphml><key id="w" for="edge" attr.name="Weight" attr.type="double"><default>2</default></key>
<graph edgedefault="undirected"><edge source="1" target="2"><data key="w">1</data></edge>
<edge source="2" target="3"/></graph></graphml>"""


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("1 2 0.5\n2 3 1\n", "weight=3"),
        ("# a b weight\n1 2 0.5\n2 3 1\n", None),
        ("1,2,{'weight': 9, 'kind': 'kin'}\n2,3,{'kind': \"'weight': 1\", 'weight': np.int64(18)}\n", None),
        ("1 2 {'calls': Fraction(1, 2), 'weight': 7}\n2 3 {}\n", "weight=calls"),
        ("calls,who,whom\n1,1,2\n2,2,3\n", "source=who,target=whom,weight=calls"),
        ("who,whom,calls\n1,2,1\n2,3,2\n", {"weight": "calls"}),
        (",0,1,2\n0,1,2,1\n1,2,3,2\n", "source=0,target=1,weight=2"),
        ("source,target,weight\n1,2,1\n2,3,2\n3,3,9\n", None),
        ("*Vertices 3\n*Matrix\n0 1 0\n1 0 2\n0 2 0\n", None),
        ("0 1 0\n1 0 2\n0 2 0\n", None),
        ("%%MatrixMarket matrix coordinate integer symmetric\n%\n3 3 2\n2 1 1\n3 2 2\n", None),
        ("%%MatrixMarket matrix array real general\n3 3\n0\n.1\n0\n.1\n0\n2E-1\n0\n.2\n0\n", None),
        (GRAPHML, None),
    ],
)
def test_weights_wherever_they_are_kept(saved, content, columns):
    with Layout(columns) as layout:
        assert by_name(read_network(saved(content), layout=layout)) == WEIGHTED


def test_parallel_edges_add_their_weights():
    assert by_name(read_network(nx.MultiGraph([(1, 2), (2, 3), (3, 2)]))) == WEIGHTED


@pytest.mark.parametrize(
    "content",
    [
        "Source,Target,Type\n1,2,Directed\n2,3,Undirected\n",
        "*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n",
        "0,1,0\n0,0,1\n0,1,0\n",
        "%%MatrixMarket matrix coordinate pattern general\n3 3 3\n1 2\n2 3\n3 2\n",
    ],
)
def test_a_file_that_states_directions_needs_no_flag(saved, content):
    assert by_name(read_network(saved(content))) == {"1": {"2": 1}, "2": {"3": 1}, "3": {"2": 1}}


def test_floats_that_stand_for_thirds_make_a_sampling_matrix():
    matrix = [[0 if a == b else 1 / 3 for b in range(4)] for a in range(4)]
    assert read_network(matrix).sampling == read_network(nx.complete_graph(4)).sampling
    with pytest.raises(InputError, match="sums to"):
        read_network([[0, 0.999], [1, 0]])


def test_floats_that_stand_for_thirds_make_an_arm_and_a_population():
    result = whyimitate.evaluate("y", [{0: 1 / 3, 0.5: 1 / 3, 1: 1 / 3}, 0, 1], shares=[1 / 3] * 3)
    assert (result.arms.means[0], result.shares) == (HALF, (THIRD,) * 3)


def test_a_placement_adds_the_isolated_nodes_that_an_edge_list_cannot_name(saved):
    placement = saved("node,arm\nAna,1\nBo,2\nCy,1\n", name="placement.csv")
    result = whyimitate.evaluate("max(y - x, 0)", [0, 1], graph=saved("Ana,Bo\n"), placement=placement)
    assert result.expected_improvement == THIRD
    with pytest.raises(InputError, match="no node 'Cy'"):
        read_placement(placement, read_network(nx.Graph([("Ana", "Bo")])), ["1", "2"])
    with pytest.raises(InputError, match="no node 'Bo'"):
        read_placement(placement, read_network(saved("Ana,Bob\n")), ["1", "2"])


def test_a_graph_whose_nodes_carry_their_arms_is_a_placement(tmp_path):
    graph = nx.path_graph(3)
    nx.set_node_attributes(graph, {0: 2, 1: 1, 2: 2}, "plays")
    nx.write_graphml(graph, file := tmp_path / "net.graphml")
    for source in (graph, file):
        result = whyimitate.evaluate("y", [0, 1], graph=source, placement=source, columns="arm=plays")
        assert result.placement == {"0": 2, "1": 1, "2": 2}
    with pytest.raises(InputError, match="The nodes have: plays"):
        whyimitate.evaluate("y", [0, 1], graph=file, placement=file)


@pytest.mark.parametrize("arms", [["B = normal(1, 2)", "A=0"], {"B": "normal(1, 2)", "A": 0}])
def test_a_placement_may_use_the_names_of_typed_arms(arms):
    result = whyimitate.evaluate("y > x", arms, graph=nx.path_graph(3), placement=["A", "A", "B"])
    assert (result.arm_names, result.counts, result.arms.means) == (("B", "A"), (1, 2), (1, 0))


@pytest.mark.parametrize("arms", [["A=0", "1"], ["A=0", "a=1"]])
def test_names_of_arms_must_tell_them_apart(arms):
    with pytest.raises(InputError, match="a name of its own"):
        whyimitate.evaluate("y", arms, [1, 1])


def test_placements(saved):
    network, arms = read_network(nx.path_graph(["a", "b", "7"])), ["safe", "risky"]
    for source in (saved("Arm;Node\nRisky;7\n1;a\nsafe;b"), {"a": 1, 7: 2, "b": "safe"}, [1, 1, 2]):
        assert read_placement(source, network, arms) == (network, (0, 0, 1))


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
        read_placement(saved(content), read_network(nx.path_graph("ab")), ["1", "2"])


def test_too_many_edges_are_refused(saved):
    with pytest.raises(InputError, match="limit of 2,000,000 lines"):
        read_network(saved("1,2\n" * 2_000_001))
