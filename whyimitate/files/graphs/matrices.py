"""An adjacency matrix in a table. The entry in row a and column b is the weight with which a samples b."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from whyimitate.files.graphs.edges import Edges, node_name
from whyimitate.files.numerals import is_numeral, is_value
from whyimitate.files.rows import Row
from whyimitate.files.table import Table, is_index_heading

_EDGE_LIST_WIDTH = 3
"""Source, target and weight."""
_ZEROS = {"0", "false"}


class _Matrix(NamedTuple):
    nodes: Sequence[str]
    rows: Sequence[Row]
    columns: Sequence[int]
    """In the order of the nodes."""

    def cells(self) -> list[list[str]]:
        return [[row.cell(column) for column in self.columns] for row in self.rows]


def matrix_edges(table: Table, rows: Sequence[Row]) -> Edges | None:
    """None if the table is no matrix."""
    top = list(map(node_name, rows[0].cells))
    if matrix := _named_twice(top, rows[1:]):
        if is_index_heading(top[0]) and top[1:] in (["0", "1"], ["0", "1", "2"]):  # as pandas heads any table
            return _unless_a_list(table, matrix, "source=0,target=1")
        return _edges(table, matrix)
    size = len(top)
    if size < _EDGE_LIST_WIDTH or any(len(row.cells) != size for row in rows):
        return None
    if len(rows) == size:
        numbers = [str(node + 1) for node in range(size)]
        return _unless_a_list(table, _Matrix(numbers, rows, range(size)), "source=1,target=2")
    if len(rows) == len(set(top)) + 1 == size + 1 and not any(map(is_numeral, top)):
        named_above = _Matrix(top, rows[1:], range(size))
        return _edges(table, named_above) if _is_plainly_a_matrix(named_above.cells()) else None
    return None


def _named_twice(header: Sequence[str], rows: Sequence[Row]) -> _Matrix | None:
    """With the same names above the columns and beside the rows, in any order or letter case."""
    if is_numeral(header[0]) or not 2 <= len(rows) < len(header):
        return None
    nodes, titles = [node_name(row.cells[0]) for row in rows], header[1 : len(rows) + 1]
    if any(
        is_value(cell) for row in rows for cell in row.cells[len(rows) + 1 :]
    ):  # other columns are remarks
        return None
    for spelling in (str, str.casefold):
        column_of = {spelling(title): column for column, title in enumerate(titles, start=1)}
        if sorted(column_of) == sorted(map(spelling, nodes)):
            return _Matrix(nodes, rows, [column_of[spelling(node)] for node in nodes])
    return None


def _unless_a_list(table: Table, matrix: _Matrix, ends: str) -> Edges | None:
    """For a square table with no names of nodes, which a short list of edges can be too."""
    cells = matrix.cells()
    if not all(map(is_value, {cell for row in cells for cell in row})):
        return None
    if _is_plainly_a_matrix(cells):
        return _edges(table, matrix)
    hint = (
        "For a matrix, name the nodes above the columns and beside the rows, with node in the corner. "
        f"For edges, add --columns {ends}, and any weight's column."
    )
    raise table.error(table.first_row(), "this could be an adjacency matrix or a list of edges", hint=hint)


def _is_plainly_a_matrix(written: Sequence[Sequence[str]]) -> bool:
    """It has zeros down its diagonal. One as narrow as an edge list is symmetric too, or all 0 and 1."""
    plain = cache(lambda cell: node_name(cell).lower())  # NumPy writes 0 as 0.0 or 0.000e+00
    matrix = [list(map(plain, row)) for row in written]
    if any(row[node] not in _ZEROS for node, row in enumerate(matrix)):
        return False
    if len(matrix) > _EDGE_LIST_WIDTH:
        return True
    is_symmetric = matrix == [list(column) for column in zip(*matrix, strict=True)]
    return is_symmetric or {cell for row in matrix for cell in row} <= {*_ZEROS, "1", "true"}


def _edges(table: Table, matrix: _Matrix) -> Edges:
    nodes, rows, columns = matrix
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
        error=lambda edge, cause, hint: table.error(rows[sources[edge]], cause, columns[targets[edge]], hint),
    )
