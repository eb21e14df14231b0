"""An adjacency matrix in a table. The entry in row a and column b is the weight with which a samples b."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from whyimitate.files.graphs.edges import Edges, node_name
from whyimitate.files.numerals import is_numeral, is_value
from whyimitate.files.rows import Row
from whyimitate.files.table import TableFile, is_index_heading

_ZEROS, _ONES = {"0", "false"}, {"1", "true"}


class AdjacencyMatrix(NamedTuple):
    table: TableFile
    nodes: Sequence[str]
    rows: Sequence[Row]
    columns: Sequence[int]
    """In the order of the nodes."""
    or_edges: str = ""
    """If the table could as well be a list of edges, the `--columns` that says so."""

    def edges(self) -> Edges:
        table, nodes, rows, columns, _ = self
        weights = {}
        for source, row in enumerate(rows):
            for target, column in enumerate(columns):
                if row.cell(column) != "0" and (weight := table.fraction(row, column, "the weight")):
                    weights[source, target] = weight.as_integer_ratio()
        sources, targets = [a for a, _ in weights], [b for _, b in weights]
        return Edges(
            tuple(nodes),
            sources,
            targets,
            list(weights.values()),
            directed=any(weights.get((b, a)) != weight for (a, b), weight in weights.items()),
            remarks=["The table is an adjacency matrix."],
            error=lambda n, cause, hint: table.error(rows[sources[n]], cause, columns[targets[n]], hint),
        )


def find_matrix(table: TableFile) -> AdjacencyMatrix | None:
    first = table.first_row()
    top, size = list(map(node_name, first.cells)), len(first.cells)
    below = list(islice((row for row in table.rows if row.line > first.line), size + 1))
    if named := _named_twice(table, top, below):
        is_any_frame = is_index_heading(top[0]) and top[1:] in (["0", "1"], ["0", "1", "2"])  # pandas' names
        return _by_its_entries(named, "source=0,target=1") if is_any_frame else named
    if any(len(row.cells) != size for row in below):
        return None
    if len(below) == size - 1:
        numbers = [str(node + 1) for node in range(size)]
        unnamed = AdjacencyMatrix(table, numbers, [first, *below], range(size))
        return _by_its_entries(unnamed, "source=1,target=2")
    if len(below) == len(set(top)) == size > 2 and not any(map(is_numeral, top)):
        named = _by_its_entries(AdjacencyMatrix(table, top, below, range(size)), "source,target")
        if named and not named.or_edges:  # its entries fit, but its rows have no names
            return named._replace(or_edges=f"source={top[0]},target={top[1]}")
    return None


def _named_twice(table: TableFile, header: Sequence[str], rows: Sequence[Row]) -> AdjacencyMatrix | None:
    """With the same names above the columns and beside the rows, in any order or letter case."""
    nodes = [node_name(row.cells[0]) for row in rows]
    if is_numeral(header[0]) or len(rows) < 2 or any(len(row.cells) > len(header) for row in rows):
        return None
    for spelling in (str, str.casefold):
        column_of = {spelling(title): column for column, title in enumerate(header[1:], start=1)}
        if sorted(column_of) == sorted(map(spelling, nodes)):
            return AdjacencyMatrix(table, nodes, rows, [column_of[spelling(node)] for node in nodes])
    return None


def _by_its_entries(matrix: AdjacencyMatrix, or_edges: str) -> AdjacencyMatrix | None:
    """A square of numbers is a matrix if its diagonal is 0 and it is too wide or too regular to be edges."""
    plain = cache(lambda cell: node_name(cell).lower())  # NumPy writes 0 as 0.0 or 0.000e+00
    entries = [[plain(row.cell(column)) for column in matrix.columns] for row in matrix.rows]
    values, size = {entry for row in entries for entry in row}, len(entries)
    has_no_loops = all(row[node] in _ZEROS for node, row in enumerate(entries))
    if not all(map(is_value, values)):
        return None
    if size == 2:  # two edges, such as 1 2 and 2 3; 0 1 and 1 0 are one graph either way
        is_doubtful = has_no_loops and entries != [["0", "1"], ["1", "0"]]
        return matrix._replace(or_edges=or_edges) if is_doubtful else None
    is_symmetric = entries == [list(column) for column in zip(*entries, strict=True)]
    is_plain = has_no_loops and (size > 3 or is_symmetric or values <= _ZEROS | _ONES)
    return matrix if is_plain else matrix._replace(or_edges=or_edges)
