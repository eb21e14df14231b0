"""A graph's table is a matrix, edges below a header, or edges alone. If it could be two of these, we ask."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import chain

from symbolic.errors import InputError
from whyimitate.files.graphs.attributes import is_dictionary
from whyimitate.files.graphs.edge_lists import listed_edges
from whyimitate.files.graphs.edges import Edges, node_name
from whyimitate.files.graphs.matrices import find_matrix
from whyimitate.files.layout import NO_COLUMN
from whyimitate.files.numerals import is_numeral
from whyimitate.files.rows import Row
from whyimitate.files.table import Body, TableFile, is_index_heading

_NOUNS = ("node", "vertex", "id", "user", "person", "agent", "name", "var")
_USUAL_HEADINGS = [
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("source", "dest"),
    ("origin", "destination"),
    ("fromnode", "tonode"),
    ("fromnodeid", "tonodeid"),
    ("sourceid", "targetid"),
    ("sourcenode", "targetnode"),
    ("ego", "alter"),
    ("sender", "receiver"),
    ("person", "friend"),
    ("u", "v"),
    ("i", "j"),
    ("v1", "v2"),
    *((noun + first, noun + second) for noun in _NOUNS for first, second in ("12", "ab")),
]
_ENDS = {"source": {first for first, _ in _USUAL_HEADINGS}, "target": {last for _, last in _USUAL_HEADINGS}}
_WEIGHT = {"weight": {"weights", "edgeweight", "w"}}
_SPLIT_NAMES = (
    "A name may hold spaces, or the separator. If so, save the file with commas, and with quotes round "
    "each name that has a comma."
)
_ADJACENCY_LIST_STAMP = re.compile(r"([#%/]+).*\n\1 GMT \w{3} \w{3} ")


def table_edges(table: TableFile) -> Edges:
    if _ADJACENCY_LIST_STAMP.match(table.rows.source.text):
        hint = "It does not show where names end or whether edges are directed. Use write_graphml."
        raise table.error(Row(2, ()), "NetworkX's adjacency lists are not read", hint=hint)
    usual = table.under_header(_ENDS, _WEIGHT | {"type": set()})
    if usual and _is_named_by_user(usual):
        return listed_edges(replace(usual, may_repeat_header=_nodes(usual).isdisjoint(_titles(usual))))
    headed = usual if usual and _stands_apart(usual) else None
    numbered = table.numbered([*_ENDS, *_WEIGHT])
    if not numbered and (matrix := find_matrix(table)):
        if not (headed or matrix.or_edges):
            return matrix.edges()
        ends = "source={},target={}".format(*_titles(headed)) if headed else matrix.or_edges
        hint = (
            "For a matrix, name the nodes above the columns and beside the rows, with node in the corner. "
            f"For edges, add --columns {ends}, and any weight's column."
        )
        raise table.error(
            table.first_row(), "this could be an adjacency matrix or a list of edges", hint=hint
        )
    return listed_edges(headed or _without_usual_header(table, usual, numbered))


def _without_usual_header(table: TableFile, usual: Body | None, numbered: dict[str, int]) -> Body:
    rows = table.untitled()
    if len(rows) == 1 or is_dictionary(rows[0].cells[-1]):
        return _headerless(table, rows, numbered)
    if body := _under_own_header(table, rows, numbered):
        return body
    if numbered or not _could_be_header(rows, usual):
        return _headerless(table, rows, numbered)
    if any(map(is_numeral, rows[0].cells[2:])):
        _headerless(table, rows, numbered)  # whether those are weights is the first question
    raise _header_or_edge(table, rows[0])


def _titles(body: Body) -> list[str]:
    return [body.header.cell(body.columns[end]) for end in _ENDS]


def _nodes(body: Body) -> set[str]:
    columns = [body.columns[end] for end in _ENDS]
    return {row.cell(column) for row in body.rows for column in columns}


def _is_named_by_user(body: Body) -> bool:
    given = [body.table.layout.columns.get(end, "").casefold() for end in _ENDS]
    return any(name == title.casefold() for name, title in zip(given, _titles(body), strict=True))


def _stands_apart(body: Body) -> bool:
    """Whether the headings are unlike all around them. Near V3, or before a weight, V1 and V2 are nodes."""
    header, titles, nodes = body.header, _titles(body), _nodes(body)
    if is_dictionary(header.cells[-1]) or is_numeral(header.cells[-1]):
        return False
    above = {cell for row in body.table.rows.top if row.line < header.line for cell in row.cells}
    beside = {cell for column, cell in enumerate(header.cells) if column not in body.columns.values()}
    is_below_edges = not all(map(is_numeral, above & nodes))
    around = above | beside | nodes | {row.cells[0] for row in body.rows}
    return not is_below_edges and _series(titles).isdisjoint(_series(around))


def _series(names: Iterable[str]) -> set[str]:
    """V1 and V7 are of one series, and so are all single letters."""
    return {"a" if len(name) == 1 and name.isalpha() else name.rstrip("0123456789") for name in names}


def _under_own_header(table: TableFile, rows: Sequence[Row], numbered: dict[str, int]) -> Body | None:
    """An index or a heading of weights marks a header. The ends are the two columns that are left."""
    header, known, width = rows[0], numbered, max(len(row.cells) for row in rows[1:])
    weighted = table.under_header(_WEIGHT) if len(header.cells) > 2 else None
    if weighted and weighted.header == header and not any(map(is_numeral, header.cells)):
        known = {**weighted.columns, **numbered}
    elif weighted and weighted.header in table.rows.comments and _is_plain_triple(weighted):
        header, known = weighted.header, {"weight": 2} | numbered
    elif not is_index_heading(header.cells[0]):
        return None
    headed = [column for column, cell in enumerate(header.cells[:width]) if not is_index_heading(cell)]
    left = [column for column in headed if column not in known.values()]
    unplaced = [role for role in _ENDS if role not in known]
    if len(left) < len(unplaced):
        raise table.error(header, "an edge needs two columns of nodes")
    if unplaced and len(left) > len(unplaced):
        raise _which_ends(table, header, [header.cells[column] for column in left])
    return table.below(header, dict(zip(unplaced, left, strict=False)) | known)


def _is_plain_triple(body: Body) -> bool:
    """As in `# a b weight`, and unlike a remark that mentions weights."""
    return body.width == 3 and body.columns == {"weight": 2}


def _could_be_header(rows: Sequence[Row], usual: Body | None) -> bool:
    """Not if a name in the first row comes again, unless it is a word such as source; nor among numbers."""
    names = rows[0].cells[:2]
    if usual and usual.header == rows[0] and all(name.isalpha() and len(name) > 2 for name in names):
        return True
    others = set(map(node_name, {cell for row in rows[1:] for cell in row.cells[:2]}))
    return others.isdisjoint(map(node_name, names)) and not all(map(is_numeral, chain(names, others)))


def _header_or_edge(table: TableFile, row: Row) -> InputError:
    if len(row.cells) > 2 and not any(map(is_numeral, row.cells)):
        return _which_ends(table, row, row.cells)
    fix = f"add --columns source={row.cells[0]},target={row.cells[1]}"
    if any(name.isdecimal() or "," in name for name in row.cells[:2]):
        fix = "change it to source, target"
    hint = f"If it is a header, {fix}. If it is an edge, add --columns source=1,target=2."
    return table.error(row, "this row could be a header or an edge", hint=hint)


def _which_ends(table: TableFile, header: Row, names: Sequence[str]) -> InputError:
    hint = (
        f"Say which, as in --columns source={names[0]},target={names[1]}, or by their numbers. "
        "An adjacency matrix has the same names above its columns as beside its rows."
    )
    return table.error(header, "any two of these columns could be the ends of an edge", hint=hint)


def _headerless(table: TableFile, rows: Sequence[Row], numbered: dict[str, int]) -> Body:
    """With no header to check it by, every line must be plainly an edge."""
    columns = {"source": 0, "target": 1} | numbered
    body = table.headerless(columns, max(len(row.cells) for row in rows))
    nodes = {row.cell(columns[end]) for row in rows for end in _ENDS}
    widths = {len(row.cells) - is_dictionary(row.cells[-1]): row for row in reversed(rows)}
    if max(widths) > 2:
        widest, is_even = widths[max(widths)], len(widths) == 1
        cause = f"this row has {len(widest.cells)} entries, and no header says what they are"
        if table.rows.separator == " " and (is_dictionary(widest.cells[-1]) or not is_even):
            raise table.error(widest, cause, hint=_SPLIT_NAMES)
        is_told = numbered or table.layout.columns.get("weight") == NO_COLUMN
        if not (is_told or (is_even and _has_idle_columns(table, rows, nodes))):
            hint = "add --columns weight=3 if the third is the weight, or --columns weight=none to ignore it."
            raise table.error(widest, cause, hint=f"{_SPLIT_NAMES}\nIf none does, {hint}")
    if broken := {name for name in nodes if "{" in name or name.count("(") != name.count(")")}:
        row = next(row for row in rows if not broken.isdisjoint(row.cells))
        hint = "Separate the columns with commas or tabs, or add the header source, target."
        raise table.error(row, "a name here has a brace or half a bracket", hint=hint)
    if not numbered and all(table.rows.could_be_spaced(row) for row in rows):
        hint = "If it is at commas, add the header source, target. If not, put quotes round each name."
        raise table.error(rows[0], "the names could be split at commas or at spaces", hint=hint)
    table.rows.require_no_hidden_edge(nodes)
    title = table.rows.top[0]
    if title != rows[0] and (is_numeral(title.cells[-1]) or not all(map(is_numeral, nodes))):
        hint = "Start a title with # and a space, or put the header source, target below it."
        raise table.error(title, "this row could be a title, or an edge that lacks a node", hint=hint)
    return body


def _has_idle_columns(table: TableFile, rows: Sequence[Row], nodes: Collection[str]) -> bool:
    """Whether what follows the two ends can be neither weights that differ nor the rest of a name."""
    rest = {row.cells[2:] for row in rows}
    if not any(is_numeral(cell) or is_dictionary(cell) for cells in rest for cell in cells):
        return table.rows.separator not in ", " or all(map(is_numeral, nodes))
    is_one_number = len(rest) == 1 and len(rows[0].cells) == 3 and is_numeral(rows[0].cells[2])
    return is_one_number and table.number(rows[0], 2, "the weight") > 0
