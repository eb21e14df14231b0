"""Who samples whom: from an edge list, a NetworkX graph or a sampling matrix."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from os import PathLike
from typing import Any, NamedTuple
from unicodedata import normalize

from symbolic.errors import InputError
from symbolic.language.reading import read_fraction
from symbolic.model.population import MatrixSampling
from whyimitate.files.numerals import is_numeral
from whyimitate.files.table import Body, Row, Table, heading, read_table

_ENDS = {
    "source": {"from", "src", "fromnodeid", "fromnode", "sourceid", "sourcenode", "node1", "nodea", "ego"},
    "target": {"to", "dst", "tonodeid", "tonode", "targetid", "targetnode", "node2", "nodeb", "alter"},
}
_WEIGHT = {"weights", "edgeweight", "w"}
_NETWORKX_WEIGHT = re.compile(r"""['"]weight['"]: *(?:np\.\w+\()?([^,)}]*)""")
_WHOLE_AS_FLOAT = re.compile(r"[0-9]{1,15}[.,]0{1,2}|[0-9]([.,][0-9]{1,20})?[eE]\+[01][0-9]")


@dataclass(frozen=True)
class Network:
    nodes: tuple[str, ...]
    sampling: MatrixSampling
    degrees: tuple[Fraction, ...]
    """By node, the total weight of those whom she can sample."""
    directed: bool
    reading: str
    """How the graph was read, in a few sentences."""


class _Edge(NamedTuple):
    source: int
    target: int
    weight: Fraction | int
    origin: Any
    """Where it stands in the input, for an error."""


def read_network(source: object, *, directed: bool = False, undirected: bool = False) -> Network:
    """Time and memory are linear in the edges."""
    if directed and undirected:
        raise InputError("a graph cannot be both --directed and --undirected")
    direction = directed if directed or undirected else None
    if isinstance(source, Network):
        return source
    if isinstance(source, str | PathLike):
        return _from_table(read_table(source), direction)
    if hasattr(source, "is_directed"):  # NetworkX, which is not imported for the sake of this test
        return _from_networkx(source, direction)
    if direction is not None:
        raise InputError("a sampling matrix is taken as it is, so directed and undirected do not apply")
    sampling = source if isinstance(source, MatrixSampling) else MatrixSampling.read(source)
    nodes = tuple(str(node + 1) for node in range(len(sampling.rows)))
    degrees = tuple(Fraction(bool(row)) for row in sampling.rows)
    reading = f"The sampling matrix has {len(nodes):,} individuals, each of whom samples by her row."
    return Network(nodes, sampling, degrees, not sampling.is_symmetric, reading)


def node_name(cell: str) -> str:
    """A spreadsheet, a data frame or NumPy may write the node 7 as 7.0 or 7E+00."""
    if _WHOLE_AS_FLOAT.fullmatch(cell) and (value := Fraction(cell.replace(",", "."))).denominator == 1:
        return str(value)
    return cell


def _from_networkx(graph: Any, directed: bool | None) -> Network:
    positions: dict[Hashable, int] = {node: position for position, node in enumerate(graph)}
    nodes = tuple(map(str, positions))
    if len(set(nodes)) < len(nodes):
        raise InputError(f"two nodes of the graph are both written {Counter(nodes).most_common(1)[0][0]}")
    edges = [
        _Edge(positions[a], positions[b], 1 if w == 1 else read_fraction(w, f"the weight of {a} – {b}"), None)
        for a, b, w in graph.edges(data="weight", default=1)
    ]
    if directed and not graph.is_directed():
        raise InputError("an undirected NetworkX graph cannot be read as directed", hint="Use a DiGraph.")
    direction = graph.is_directed() if directed is None else directed
    return _network(nodes, edges, direction, lambda _, cause, hint: InputError(cause, hint=hint), [])


def _from_table(table: Table, directed: bool | None) -> Network:
    body, remarks = _edge_rows(table)
    first, second = body.columns["source"], body.columns["target"]
    positions: dict[str, int] = {}

    @cache
    def position(cell: str) -> int:
        return positions.setdefault(node_name(cell), len(positions))

    edges = [
        _Edge(
            position(table.entry(row, first, "the first node of this edge")),
            position(table.entry(row, second, "the second node of this edge")),
            _weight(table, row, body.columns.get("weight")),
            row,
        )
        for row in body.rows
    ]
    remarks += _doubtful_names(positions)
    return _network(
        tuple(positions),
        edges,
        directed,
        lambda row, cause, hint: table.error(row, cause, hint=hint),
        remarks,
    )


def _doubtful_names(names: Collection[str]) -> list[str]:
    """Names are taken as they are written, with a word on those that look like slips."""
    words = [name for name in names if not name.isdigit()]
    if len(words) == 1 < len(names) - 1:
        return [f"Note that {words[0]} is the only node that is not a number."]
    spellings: dict[str, str] = {}
    for name in names:
        if (other := spellings.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)) != name:
            return [f"Note that {other} and {name} are two nodes."]
    return []


def _weight(table: Table, row: Row, column: int | None) -> Fraction | int:
    if column is not None:
        return table.fraction(row, column, "the weight")
    if row.cells[-1][0] == "{" and (found := _NETWORKX_WEIGHT.search(row.cells[-1])):
        return table.fraction(Row(row.line, (found[1],)), 0, "the weight")
    return 1


def _edge_rows(table: Table) -> tuple[Body, list[str]]:
    if body := table.under_header(_ENDS, {"weight": _WEIGHT}):
        return body, body.unused()
    rows = table.untitled().rows
    if heading(rows[0].cell(1)) == "weight":
        raise table.error(rows[0], "an edge needs two columns of nodes before its weight")
    if _is_adjacency_matrix(rows):
        hint = "List one edge on each line. If this is such a list, give it the header source, target."
        raise table.error(rows[0], "this looks like an adjacency matrix, not a list of edges", hint=hint)
    if header := _unfamiliar_header(table, rows):
        weights = [
            n for n, cell in enumerate(header.cells) if n > 1 and heading(cell) in {"weight", *_WEIGHT}
        ]
        start = int(not header.cells[0])  # a data frame's index
        columns = {"source": start, "target": start + 1} | ({"weight": weights[0]} if weights else {})
        body = table.below(header, columns)
        return body, [f"Line {header.line} is taken as the header.", *body.unused()]
    remarks = [
        f"There is no header: the first edge is {' – '.join(rows[0].cells[:2])}, on line {rows[0].line}."
    ]
    if any(len(row.cells) > 2 and row.cells[2][:1] != "{" for row in rows):
        remarks.append("Columns after the second are ignored; to use one, name it weight in a header.")
    return Body(Row(0, ()), {"source": 0, "target": 1}, rows), remarks


def _unfamiliar_header(table: Table, rows: Sequence[Row]) -> Row | None:
    """The last of a few rows of words above numbered nodes, or a row that names a weight or one end."""
    for row in (*rows[:1], *reversed(table.comments)):
        familiar = "weight" in map(heading, row.cells[2:]) or heading(row.cell(0)) in ("source", "from")
        if familiar and len(row.cells) == len(rows[-1].cells) and ":" not in row.cell(0):
            return row
    numbered = [all(map(is_numeral, row.cells[:2])) for row in rows[:1000]]
    start = numbered.index(True) if True in numbered else 0
    if not (0 < start <= 3 and all(numbered[start:])):
        return None
    words = Counter(cell for row in rows[:start] for cell in row.cells[:2])
    is_edge = max(words.values()) > 1 or any(map(is_numeral, rows[start - 1].cells[:2]))
    return None if is_edge else rows[start - 1]


def _is_adjacency_matrix(rows: Sequence[Row]) -> bool:
    """Square, but for any labels, with zeros down the diagonal."""
    labelled = int(not is_numeral(rows[0].cells[0]) or len(rows) > len(rows[0].cells))
    matrix = [row.cells[1 - len(rows) :] if labelled else row.cells for row in rows[labelled:][:1000]]
    return len(matrix) > 2 and all(
        len(cells) == len(rows) - labelled and node_name(cells[n]) == "0" for n, cells in enumerate(matrix)
    )


def _network(
    nodes: tuple[str, ...],
    edges: Iterable[_Edge],
    directed: bool | None,
    error: Callable[[Any, str, str], InputError],
    remarks: Sequence[str],
) -> Network:
    """`directed` is None where the edges must tell."""
    if len(nodes) < 2:
        raise InputError(f"a graph needs at least 2 nodes, not {len(nodes)}")
    listed: dict[tuple[int, int], _Edge] = {}
    dropped: Counter[str] = Counter()

    def named(edge: _Edge) -> str:
        return f"{nodes[edge.source]} {'→' if directed else '–'} {nodes[edge.target]}"

    def require_same_weight(edge: _Edge, other: _Edge, hint: str) -> None:
        if edge is not other and edge.weight != other.weight:
            cause = f"the edge {named(edge)} has the weights {other.weight} and {edge.weight}"
            raise error(edge.origin, cause, hint)

    for edge in edges:
        if edge.weight.numerator < 0:
            raise error(edge.origin, f"the edge {named(edge)} has the negative weight {edge.weight}", "")
        if edge.source == edge.target:
            dropped["self-loop"] += 1
        elif (earlier := listed.setdefault(edge[:2], edge)) is not edge:
            require_same_weight(edge, earlier, "List it once.")
            dropped["repeated edge"] += 1
    if not directed:
        one_way = [edge for (a, b), edge in listed.items() if (b, a) not in listed]
        if directed is None and 0 < len(one_way) < len(listed):
            cause = f"the edge {named(one_way[0])} is listed one way, but others both ways"
            hint = "Add --directed if the first column samples the second, or else --undirected."
            raise error(one_way[0].origin, cause, hint)
        for (a, b), edge in listed.items():
            require_same_weight(
                listed.get((b, a), edge), edge, "If each direction has its own, add --directed."
            )

    neighbours: list[dict[int, Fraction | int]] = [{} for _ in nodes]
    for (a, b), edge in listed.items():
        if not edge.weight:
            dropped["weightless edge"] += 1
            continue
        neighbours[a][b] = edge.weight
        if not directed:
            neighbours[b][a] = edge.weight
    share = cache(Fraction)  # most rows of most graphs repeat a few values
    rows, degrees = [], []
    for row in neighbours:
        scale = math.lcm(*(weight.denominator for weight in row.values()))
        wholes = {b: weight.numerator * (scale // weight.denominator) for b, weight in row.items()}
        degree = sum(wholes.values())
        rows.append({b: share(whole, degree) for b, whole in wholes.items()})
        degrees.append(share(degree, scale))
    reading = " ".join([*_described(neighbours, bool(directed), dropped), *remarks])
    return Network(nodes, MatrixSampling(tuple(rows)), tuple(degrees), bool(directed), reading)


def _described(
    neighbours: Sequence[dict[int, Fraction | int]], directed: bool, dropped: Counter[str]
) -> Iterable[str]:
    edges = _counted(
        sum(map(len, neighbours)) // (1 if directed else 2), f"{'un' * (not directed)}directed edge"
    )
    weighted = any(weight != 1 for row in neighbours for weight in row.values())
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
    return f"{count:,} {noun}{'s' * (count != 1)}"
