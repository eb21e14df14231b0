"""Who samples whom: from an edge list, a NetworkX graph or a sampling matrix."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import chain
from os import PathLike
from typing import Any, NamedTuple, TypeAlias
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
    directed: bool
    reading: str
    """How the graph was read, in a few sentences."""


_Weight: TypeAlias = tuple[int, int]
"""A numerator and a denominator, which compare and scale many times sooner than a `Fraction`."""
_UNIT_WEIGHT = (1, 1)
_REPEATED_DEGREES = 1_000
"""Below this total weight, the same chances come up so often that they are worth remembering."""


class _Edges(NamedTuple):
    """Column by column, in the order of the input."""

    sources: Sequence[int]
    targets: Sequence[int]
    weights: Sequence[_Weight]
    error: Callable[[int, str, str], InputError]
    """From an edge's position, a cause and a hint."""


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
    reading = f"The sampling matrix has {len(nodes):,} individuals, each of whom samples by her row."
    return Network(nodes, sampling, not sampling.is_symmetric, reading)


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
    listed = list(graph.edges(data="weight", default=1))
    edges = _Edges(
        [positions[a] for a, _, _ in listed],
        [positions[b] for _, b, _ in listed],
        [
            _UNIT_WEIGHT if w == 1 else read_fraction(w, f"the weight of {a} – {b}").as_integer_ratio()
            for a, b, w in listed
        ],
        lambda _, cause, hint: InputError(cause, hint=hint),
    )
    if directed and not graph.is_directed():
        raise InputError("an undirected NetworkX graph cannot be read as directed", hint="Use a DiGraph.")
    direction = graph.is_directed() if directed is None else directed
    return _network(nodes, edges, direction, [])


def _from_table(table: Table, directed: bool | None) -> Network:
    body, remarks = _edge_rows(table)
    ends = [
        table.entries(body.rows, body.columns[key], f"the {which} node of this edge")
        for key, which in (("source", "first"), ("target", "second"))
    ]
    positions: dict[str, int] = {}
    by_cell = {
        cell: positions.setdefault(node_name(cell), len(positions))
        for cell in dict.fromkeys(chain.from_iterable(zip(*ends, strict=True)))
    }
    sources, targets = ([by_cell[cell] for cell in cells] for cells in ends)
    edges = _Edges(
        sources,
        targets,
        _weights(table, body),
        lambda edge, cause, hint: table.error(body.rows[edge], cause, hint=hint),
    )
    return _network(tuple(positions), edges, directed, [*remarks, *_doubtful_names(positions)])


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


def _weights(table: Table, body: Body) -> list[_Weight]:
    if (column := body.columns.get("weight")) is not None:
        return [table.fraction(row, column, "the weight").as_integer_ratio() for row in body.rows]
    return [
        table.fraction(Row(row.line, (found[1],)), 0, "the weight").as_integer_ratio()
        if row.cells[-1][0] == "{" and (found := _NETWORKX_WEIGHT.search(row.cells[-1]))
        else _UNIT_WEIGHT
        for row in body.rows
    ]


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


def _network(nodes: tuple[str, ...], edges: _Edges, directed: bool | None, remarks: Sequence[str]) -> Network:
    """`directed` is None where the edges must tell."""
    if len(nodes) < 2:
        raise InputError(f"a graph needs at least 2 nodes, not {len(nodes)}")
    neighbours, dropped = _neighbours(nodes, edges, directed)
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
    reading = " ".join([*_described(neighbours, bool(directed), dropped), *remarks])
    return Network(nodes, MatrixSampling(tuple(rows)), bool(directed), reading)


def _neighbours(
    nodes: Sequence[str], edges: _Edges, directed: bool | None
) -> tuple[list[dict[int, _Weight]], Counter[str]]:
    """By node, the weight of each whom she can sample; and how many edges of each kind were dropped."""
    sources, targets, weights, _ = edges
    listed: list[dict[int, _Weight]] = [{} for _ in nodes]
    dropped: Counter[str] = Counter()

    def error(edge: int, fault: str, hint: str = "") -> InputError:
        named = f"{nodes[sources[edge]]} {'→' if directed else '–'} {nodes[targets[edge]]}"
        return edges.error(edge, f"the edge {named} {fault}", hint)

    def clash(edge: int, other: _Weight, hint: str) -> InputError:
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
        for edge in reversed(kept) if len(one_way) < len(kept) else ():
            if (other := listed[targets[edge]].get(sources[edge], weights[edge])) != weights[edge]:
                raise clash(edge, other, "If each direction has its own, add --directed.")
        for edge in one_way:
            listed[targets[edge]][sources[edge]] = weights[edge]
    for edge in [edge for edge in kept if not weights[edge][0]]:
        dropped["weightless edge"] += 1
        listed[sources[edge]].pop(targets[edge], None)
        if not directed:
            listed[targets[edge]].pop(sources[edge], None)
    return listed, dropped


def _described(
    neighbours: Sequence[dict[int, _Weight]], directed: bool, dropped: Counter[str]
) -> Iterable[str]:
    edges = _counted(
        sum(map(len, neighbours)) // (1 if directed else 2), f"{'un' * (not directed)}directed edge"
    )
    weighted = any(weight != _UNIT_WEIGHT for row in neighbours for weight in row.values())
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
