"""A table with a row for each edge."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import cache
from itertools import chain
from unicodedata import normalize

from symbolic.errors import InputError
from symbolic.language.reading import read_fraction
from whyimitate.files.graphs.attributes import attribute, is_dictionary
from whyimitate.files.graphs.edges import UNIT_WEIGHT, Edges, Weight, node_name
from whyimitate.files.layout import NO_COLUMN
from whyimitate.files.numerals import read_numeral
from whyimitate.files.table import NO_HEADER, Body

_DIRECTIONS = {"directed", "undirected", "mutual"}
"""What Gephi writes in its column Type."""


def listed_edges(body: Body) -> Edges:
    table, rows = body.table, body.rows
    first = table.entries(rows, body.columns["source"], "the first node of this edge")
    second = table.entries(rows, body.columns["target"], "the second node of this edge")
    positions: dict[str, int] = {}
    position_of_cell = {
        cell: positions.setdefault(node_name(cell), len(positions))
        for cell in dict.fromkeys(chain.from_iterable(zip(first, second, strict=True)))
    }
    edges = Edges(
        tuple(positions),
        [position_of_cell[cell] for cell in first],
        [position_of_cell[cell] for cell in second],
        _weights(body),
        directed=None,
        remarks=[*_header_remarks(body), *_doubtful_names(positions)],
        lists_every_node=False,
        error=lambda edge, cause, hint: table.error(rows[edge], cause, hint=hint),
    )
    if body.header == NO_HEADER and is_dictionary(rows[0].cells[-1]):
        _require_no_parallel_edges(edges)
    return _with_directions(edges, body) if "type" in body.columns else edges


def _header_remarks(body: Body) -> list[str]:
    first = body.rows[0] if body.header == NO_HEADER else body.header
    source, target = first.cell(body.columns["source"]), first.cell(body.columns["target"])
    if body.header == NO_HEADER:
        remarks = [f"There is no header: the first edge is {source} – {target}, on line {first.line}."]
        if len(first.cells) - is_dictionary(first.cells[-1]) > len(body.columns):
            remarks.append("The other columns are ignored.")
        return remarks
    if (source.casefold(), target.casefold()) == ("source", "target"):
        return body.unused()
    return [f"Line {first.line} is taken as the header: edges join {source} to {target}.", *body.unused()]


def _weights(body: Body) -> list[Weight]:
    table = body.table
    if "weight" in body.columns:
        return [
            table.fraction(row, body.columns["weight"], "the weight").as_integer_ratio() for row in body.rows
        ]
    name = table.layout.columns.get("weight", "weight")

    @cache
    def weight_in(dictionary: str) -> Weight:
        if name == NO_COLUMN or (written := attribute(dictionary, name)) is None:
            return UNIT_WEIGHT
        table.layout.roles_found.add("weight")
        return read_fraction(read_numeral(written, "the weight").value, "the weight").as_integer_ratio()

    weights = []
    for row in body.rows:
        try:
            weights.append(weight_in(row.cells[-1]) if is_dictionary(row.cells[-1]) else UNIT_WEIGHT)
        except InputError as error:
            raise table.error(row, error.cause, len(row.cells) - 1) from None
    return weights


def _require_no_parallel_edges(edges: Edges) -> None:
    """NetworkX repeats an edge only in a multigraph, where it counts twice. In other lists it counts once."""
    seen = set()
    for edge, ends in enumerate(zip(edges.sources, edges.targets, strict=True)):
        if ends in seen and ends[0] != ends[1]:
            hint = "List it once, with its whole weight, or save the multigraph as GraphML."
            raise edges.error(edge, "this edge is repeated, and could count once or twice", hint)
        seen.add(ends)


def _with_directions(edges: Edges, body: Body) -> Edges:
    """As the column Type says, if it is Gephi's. Among directed edges, an undirected one runs both ways."""
    column = body.columns["type"]
    kinds = [row.cell(column).casefold() for row in body.rows]
    if _DIRECTIONS.isdisjoint(kinds):
        return edges
    for row, kind in zip(body.rows, kinds, strict=True):
        if kind not in _DIRECTIONS:
            raise body.table.error(row, "the type of this edge must be Directed or Undirected", column)
    if "directed" not in kinds:
        return replace(edges, directed=False)
    both_ways = [edge for edge, kind in enumerate(kinds) if kind != "directed"]
    origins = [*range(len(kinds)), *both_ways]
    return replace(
        edges,
        sources=[*edges.sources, *(edges.targets[edge] for edge in both_ways)],
        targets=[*edges.targets, *(edges.sources[edge] for edge in both_ways)],
        weights=[edges.weights[edge] for edge in origins],
        directed=True,
        error=lambda edge, cause, hint: edges.error(origins[edge], cause, hint),
    )


def _doubtful_names(names: Collection[str]) -> list[str]:
    """Names are taken as they are written, with a word on those that look like slips."""
    words = [name for name in names if not name.isdigit()]
    if len(words) == 1 and len(names) > 2:
        return [f"Note that {words[0]} is the only node that is not a number."]
    spellings: dict[str, str] = {}
    for name in names:
        other = spellings.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
        if other != name:
            return [f"Note that {other} and {name} are two nodes."]
    return []
